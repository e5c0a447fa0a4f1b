// The filters beside the table, and those in force above it.

import { go, here, state } from "../address.js";
import { button, form, h, select } from "../dom.js";
import { label, number, SOURCE } from "../format.js";

export const NO_FILTERS = Object.fromEntries(
  ["search", "filter", "source", "min", "max", "unit", "page"].map((name) => [name, null]),
);

const FIRST_VALUES = 6;
const expanded = new Set();

const without = (name, value) =>
  state()
    .getAll(name)
    .filter((each) => each !== value);
const bound = (name, attribute) =>
  state()
    .getAll(name)
    .find((each) => each.startsWith(`${attribute}:`));
const split = (pair) => pair.match(/^((?:dw:)?[^:]*):?(.*)$/s).slice(1);

export function facets(page, shown) {
  const ranges = shown.filter((column) => column.numeric);
  ranges.sort((a, b) => (b.kind === "money") - (a.kind === "money"));
  const [first, ...others] = page.facets.filter((each) => each.values.length).map(facet);
  const [firstRange, ...otherRanges] = ranges.map((column) => range(column, page));
  return [first, firstRange, others, otherRanges];
}

function facet({ attribute, values, more }) {
  const choice = ({ value, count, selected }) => {
    const [name, own] = attribute === SOURCE ? ["source", value] : ["filter", `${attribute}:${value}`];
    const onchange = () => go(here({ [name]: [...without(name, own), !selected && own], page: null }));
    const box = h("input", { type: "checkbox", id: `${name}-${own}`, checked: selected, onchange });
    return h("label.check", box, h("span", { title: value }, String(value)), h("small.muted", number(count)));
  };
  const isFirst = (value, place) =>
    place < FIRST_VALUES || value.selected || values.length === FIRST_VALUES + 1;
  const rest = values.filter((value, place) => !isFirst(value, place));
  const ontoggle = ({ target }) => (target.open ? expanded.add(attribute) : expanded.delete(attribute));
  return h(
    "fieldset",
    h("legend", label(attribute)),
    values.filter(isFirst).map(choice),
    rest.length > 0 &&
      h(
        "details",
        { open: expanded.has(attribute), ontoggle },
        h("summary", `${number(rest.length + more)} more`),
        rest.map(choice),
        more > 0 && h("small.muted", `Search to reach the other ${number(more)}.`),
      ),
  );
}

/** Bounds on amounts hold in one currency or unit. */
function range({ name, unit }, page) {
  const current = (part) => split(bound(part, name) ?? "")[1];
  const known = page.facets.find((each) => each.attribute === unit)?.values.map((each) => each.value) ?? [];
  const units = [...new Set([current("unit"), ...known])].filter(Boolean);
  const input = (part, placeholder) =>
    h("input", {
      type: "number",
      step: "any",
      name: part,
      id: `${part}-${name}`,
      value: current(part),
      placeholder,
      "aria-label": `${label(name)} ${placeholder}`,
    });
  const apply = (data) => {
    const isBounded = data.get("min") || data.get("max");
    const values = (part) => [
      ...without(part, bound(part, name)),
      isBounded && data.get(part) && `${name}:${data.get(part)}`,
    ];
    go(here({ min: values("min"), max: values("max"), unit: values("unit"), page: null }));
  };
  return h(
    "fieldset",
    h("legend", label(name)),
    form(
      ".range",
      apply,
      input("min", "from"),
      input("max", "to"),
      units.length > 0 &&
        select({ name: "unit", "aria-label": `Unit of ${label(name)}` }, units, current("unit")),
      h("button", { id: `range-${name}`, "aria-label": `Apply the range of ${label(name)}` }, "Apply"),
    ),
  );
}

export function chips() {
  const chip = (text, changes) =>
    button(".small.chip", [h("span", text), "×"], () => go(here({ ...changes, page: null })), {
      "aria-label": `Remove the filter ${text}`,
    });
  const bounded = new Set([...state().getAll("min"), ...state().getAll("max")].map((pair) => split(pair)[0]));
  const all = [
    ...(state().has("search") ? [chip("Found by the live search", { search: null })] : []),
    ...state()
      .getAll("source")
      .map((source) => chip(`Source: ${source}`, { source: without("source", source) })),
    ...state()
      .getAll("filter")
      .map((pair) =>
        chip(`${label(split(pair)[0])}: ${split(pair)[1]}`, { filter: without("filter", pair) }),
      ),
    ...[...bounded].map((name) => {
      const parts = Object.entries({ min: "from", max: "to", unit: "in" }).filter(([part]) =>
        bound(part, name),
      );
      const words = parts.map(([part, word]) => `${word} ${split(bound(part, name))[1]}`);
      return chip(
        `${label(name)} ${words.join(" ")}`,
        Object.fromEntries(parts.map(([part]) => [part, without(part, bound(part, name))])),
      );
    }),
  ];
  return (
    all.length > 0 &&
    h("div.row.chips", all, all.length > 1 && h("a", { href: here(NO_FILTERS) }, "Remove all"))
  );
}
