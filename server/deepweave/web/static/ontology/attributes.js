// The attributes of the newest version, and how many of each source's records have them.

import { there, url } from "../address.js";
import { get } from "../api.js";
import { facts, h, table } from "../dom.js";
import { count, label, number } from "../format.js";
import { empty } from "../parts.js";

const FLAGS = { required: "required", many: "many values", identifies: "identifies" };

export const WORD_LISTS = {
  aliases: "Aliases",
  instances: "Instances",
  units: "Units",
  markers: "Markers",
  patterns: "Patterns",
};

export const constraints = (attribute) =>
  [
    ...Object.keys(FLAGS).map((flag) => attribute[flag] && FLAGS[flag]),
    attribute.minimum != null && `at least ${attribute.minimum}`,
    attribute.maximum != null && `at most ${attribute.maximum}`,
    attribute.unit_of && `unit of ${attribute.unit_of}`,
  ].filter(Boolean);

/** Only none is 0%, and only all is 100%. */
function percent(part, whole) {
  if (!part) return "0%";
  return `${part === whole ? 100 : Math.max(1, Math.min(99, Math.round((100 * part) / whole)))}%`;
}

export async function attributes(domain) {
  const [ontology, { sources }] = await Promise.all([
    get(`domains/${domain.name}/versions/${domain.version}`),
    get(`domains/${domain.name}/coverage`),
  ]);
  const row = (attribute) => {
    const filled = sources.reduce((sum, source) => sum + (source.counts[attribute.name] ?? 0), 0);
    const share = percent(filled, domain.records);
    return [
      h(
        "td.definition",
        h("a", { href: url(`ontology/${domain.name}/${attribute.name}`) }, attribute.name),
        h("div.muted", attribute.description),
      ),
      h(
        "td.words.kind",
        h("span.tag.good", attribute.kind),
        constraints(attribute).map((text) => h("span.tag", text)),
      ),
      h("td.definition", vocabulary(attribute)),
      h("td.number", share, h("div.share", h("i", { style: { width: share } }))),
    ];
  };
  return [
    table(
      "Attributes",
      ["Attribute", "Kind", "Known by", h("th.number", "Filled")],
      ontology.attributes.map(row),
    ),
    ontology.retired.length > 0 && [
      h("h2", "Retired"),
      facts(
        ontology.retired.map(({ name, successor }) => [
          name,
          successor ? `now ${successor}` : "without a successor",
        ]),
      ),
    ],
  ];
}

function vocabulary(attribute) {
  const all = Object.entries(WORD_LISTS).map(([key, title]) => [title, [...new Set(attribute[key])]]);
  const lists = all.filter(([, words]) => words.length);
  const sizes = lists.map(([title, words]) => `${title} (${number(words.length)})`);
  const listed = lists.map(([title, words]) => [title, words.map((word) => h("bdi.tag", word))]);
  return lists.length > 0 && h("details.words", h("summary", sizes.join(", ")), facts(listed));
}

export async function coverage(domain) {
  const { attributes: all, sources } = await get(`domains/${domain.name}/coverage`);
  const names = all.filter((name) => sources.some((source) => source.counts[name]));
  const absent = all.filter((name) => !names.includes(name));
  if (!sources.length) return empty("This domain has no records");
  const cell = (filled, records) => {
    const element = h(
      "td.heat",
      { title: `${number(filled)} of ${count(records, "record")}` },
      filled ? percent(filled, records) : h("span.muted", "–"),
    );
    element.style.setProperty("--share", filled / records);
    return element;
  };
  const row = ({ source, records, counts }) => [
    h(
      "th.short",
      { scope: "row" },
      h("a", { href: there("table", { domain: domain.name, source }) }, source),
    ),
    h("td.number", number(records)),
    ...names.map((name) => cell(counts[name] ?? 0, records)),
  ];
  const headings = ["Source", h("th.number", "Records"), ...names.map((name) => h("th.heat", label(name)))];
  return [
    h("p.muted", "The share of each source's records that have each attribute."),
    table("Coverage", headings, sources.map(row)),
    absent.length > 0 && h("p.muted", `No source has: ${absent.map(label).join(", ")}.`),
  ];
}
