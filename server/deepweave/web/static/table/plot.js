// Prices by source as box plots. Each currency has an axis of its own.

import { go, here } from "../address.js";
import { h, select } from "../dom.js";
import { count, label, money } from "../format.js";

const MOST_SOURCES = 15;
const LOGARITHMIC_RATIO = 200;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

export function plot({ attribute, units }, amounts) {
  const onchange = (event) => go(here({ plot: event.target.value }));
  const options = amounts.map(({ name }) => [name, label(name)]);
  return h(
    "section.card.plot",
    { "aria-label": "Price plot" },
    h(
      "div.row",
      h("h3", `${label(attribute ?? "price")} by source`),
      options.length > 1 &&
        select({ id: "plotted", "aria-label": "Amount to plot", onchange }, options, attribute),
      h("small.muted.end", "Line: lowest to highest. Box: the middle half. Mark and figure: the median."),
    ),
    units.length ? h("div.axes", units.map(figure)) : h("p.muted", "No matching record has this amount."),
  );
}

function figure({ unit, count: total, sources }) {
  const shown = sources
    .toSorted((a, b) => b.count - a.count)
    .slice(0, MOST_SOURCES)
    .sort((a, b) => a.median - b.median);
  const { ticks, place, isLogarithmic } = scale(
    Math.min(...shown.map((each) => each.min)),
    Math.max(...shown.map((each) => each.max)),
  );
  const span = (selector, from, to) =>
    h(selector, { style: { left: `${place(from)}%`, width: `${place(to) - place(from)}%` } });
  const amount = (value) => money(Number(value.toFixed(2)), unit);
  const row = ({ source, count: records, min, q1, median, q3, max }) => {
    const title = `${count(records, "record")} from ${amount(min)} to ${amount(max)}`;
    const track = h(
      "div.track",
      { role: "img", "aria-label": title, title },
      span("i.whisker", min, max),
      span("i.box", q1, q3),
      span("i.median", median, median),
    );
    return [h("span.name", { title: source }, source), track, h("span.number", amount(median))];
  };
  const notes = [
    count(total, "record"),
    isLogarithmic && "logarithmic scale",
    sources.length > shown.length && `the ${shown.length} largest of ${sources.length} sources`,
  ];
  return h(
    "figure",
    h("figcaption", h("b", unit ?? "No currency"), h("span.muted", ` ${notes.filter(Boolean).join(", ")}`)),
    shown.map(row),
    h(
      "div.axis",
      { "aria-hidden": "true" },
      ticks.map((tick) => h("span", { style: { left: `${place(tick)}%` } }, compact.format(tick))),
    ),
  );
}

/** Round ticks that cover the amounts, and each amount's place between them in percent. */
function scale(low, high) {
  const isLogarithmic = low > 0 && high / low > LOGARITHMIC_RATIO;
  const measure = isLogarithmic ? Math.log10 : Number;
  const [from, to] = isLogarithmic
    ? [measure(low), measure(high)]
    : [Math.min(low, 0), Math.max(high, 0) || 1];
  const rough = Math.max((to - from) / 4, isLogarithmic ? 1 : 0);
  const step = [1, 2, 5, 10]
    .map((factor) => factor * 10 ** Math.floor(Math.log10(rough)))
    .find((each) => each >= rough);
  const [first, last] = [Math.floor(from / step), Math.ceil(to / step)];
  const marks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  return {
    isLogarithmic,
    ticks: isLogarithmic ? marks.map((power) => 10 ** power) : marks,
    place: (value) => (100 * (measure(value) / step - first)) / (last - first),
  };
}
