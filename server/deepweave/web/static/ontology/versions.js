// The timeline of versions, two of them side by side, and rollback.

import { go, here, mayWrite, state, url } from "../address.js";
import { get } from "../api.js";
import { button, field, h, scrolling, select } from "../dom.js";
import { count, sentence, time } from "../format.js";
import { announce, change, confirmed, empty } from "../parts.js";
import { constraints, WORD_LISTS } from "./attributes.js";

const FIRST_CHANGES = 12;
const SHARED_WORDS = 4;

export function announceOutcome({ version, is_new: isNew, pages, notes }) {
  const summary = isNew
    ? `Version ${version} is made, and ${count(pages, "page")} read again.`
    : "Nothing had to change.";
  announce([summary, ...notes].map((line) => h("p", sentence(line))));
}

export async function versions(domain) {
  const path = `domains/${domain.name}`;
  const to = Number(state().get("to") ?? domain.version);
  const from = Number(state().get("from") ?? Math.max(1, to - 1));
  const [{ versions: log }, { changes }, before, after] = await Promise.all([
    get(`${path}/versions`),
    get(`${path}/diff`, { from, to }),
    get(`${path}/versions/${from}`),
    get(`${path}/versions/${to}`),
  ]);
  const outlet = h("div");
  const rollBack = async (version) => {
    const effect = `This adds a version equal to version ${version}, and reads the saved pages again. No version is lost.`;
    if (!(await confirmed(`Roll back to version ${version}?`, effect, "Roll back"))) return;
    change(outlet, ["POST", `${path}/rollback`, { version }], (outcome) => {
      announceOutcome(outcome);
      go(here({ from: null, to: null }));
    });
  };
  const entry = ({ number, time: made, reason, changes: own }) =>
    h(
      "li",
      { "aria-current": number === to && "true" },
      h("a", { id: `version-${number}`, href: here({ from: null, to: number }) }, `Version ${number}`),
      " ",
      own.some((each) => each.breaks_data || each.breaks_queries) && h("span.tag.warning", "breaking"),
      h("div", reason ? sentence(reason) : own[0]?.summary),
      h("small.muted", time(made), own.length > 0 && ` · ${count(own.length, "change")}`),
      mayWrite &&
        number < domain.version &&
        h(
          "div",
          button(".small", "Roll back", () => rollBack(number), {
            "aria-label": `Roll back to version ${number}`,
          }),
        ),
    );
  const side = (name, number) => {
    const onchange = (event) => go(here({ from, to, [name]: event.target.value }));
    return field(
      sentence(name),
      select(
        { id: name, onchange },
        log.map((each) => [each.number, `Version ${each.number}`]),
        number,
      ),
    );
  };
  const evidence = new Map(
    log
      .slice(from, to)
      .flatMap((each) => each.changes)
      .map((each) => [each.summary, each.evidence]),
  );
  const comparison = [
    h(
      "div.row",
      side("from", from),
      side("to", to),
      h(
        "a.end",
        { href: url(`ontology/${domain.name}/${to}`, { format: "turtle" }) },
        `Version ${to} as Turtle`,
      ),
    ),
    changes.length
      ? [changeList(changes, evidence), sideBySide(before, after, changes)]
      : empty("No difference", "These versions are equal."),
  ];
  const alone = empty(
    "One version so far",
    "A version is added when the ontology learns from pages, or when you accept a proposal.",
  );
  return h(
    "div",
    outlet,
    h(
      "div.beside",
      h("ol.timeline", log.toReversed().map(entry)),
      h("section", log.length > 1 ? comparison : alone),
    ),
  );
}

function changeList(changes, evidence) {
  const item = ({ summary, breaks_data: data, breaks_queries: queries }) =>
    h(
      "li",
      summary,
      evidence.get(summary) && h("div.muted", evidence.get(summary)),
      data && h("div", h("span.tag.warning", "breaks data"), ` ${data}`),
      queries && h("div", h("span.tag.warning", "breaks queries"), ` ${queries}`),
    );
  return h(
    "details.changes",
    { open: changes.length <= FIRST_CHANGES },
    h("summary", count(changes.length, "change")),
    h("ul", changes.map(item)),
  );
}

/** What is said of an attribute, as lists of words. */
const aspects = (attribute) => ({
  Name: [attribute.name],
  Kind: [attribute.kind],
  Description: attribute.description ? [attribute.description] : [],
  Constraints: constraints(attribute),
  Probability: [String(attribute.probability)],
  ...Object.fromEntries(Object.entries(WORD_LISTS).map(([key, title]) => [title, attribute[key]])),
});

function sideBySide(before, after, changes) {
  const renamed = new Map(
    changes.filter((each) => each.action === "rename-attribute").map((each) => [each.attribute, each.to]),
  );
  const old = new Map(before.attributes.map((each) => [renamed.get(each.name) ?? each.name, aspects(each)]));
  const fresh = new Map(after.attributes.map((each) => [each.name, aspects(each)]));
  const bodies = [...new Set([...fresh.keys(), ...old.keys()])].map((name) => {
    const [a, b] = [old.get(name), fresh.get(name)];
    const rows = Object.keys(a ?? b).map((aspect) =>
      aspectRow(aspect, new Set(a?.[aspect]), new Set(b?.[aspect])),
    );
    const fate = (!a && h("span.tag.good", "added")) || (!b && h("span.tag.danger", "removed"));
    return (
      rows.some(Boolean) &&
      h("tbody", h("tr.group", h("th", { colspan: 3, scope: "rowgroup" }, name, " ", fate)), rows)
    );
  });
  const headings = h(
    "thead",
    h("tr", h("td"), h("th", `Version ${before.version}`), h("th", `Version ${after.version}`)),
  );
  return bodies.some(Boolean) && scrolling("The versions side by side", h("table.diff", headings, bodies));
}

function aspectRow(aspect, left, right) {
  const shared = [...left].filter((word) => right.has(word));
  const cell = (words, other, mark) =>
    h(
      "td.words",
      shared.slice(0, SHARED_WORDS).map((word) => h("span.tag", word)),
      shared.length > SHARED_WORDS && h("small.muted", `+${shared.length - SHARED_WORDS} `),
      [...words].filter((word) => !other.has(word)).map((word) => h(mark, word)),
    );
  const differs = shared.length < Math.max(left.size, right.size);
  return (
    differs &&
    h(
      "tr",
      h("th", { scope: "row" }, aspect),
      cell(left, right, "del.tag.danger"),
      cell(right, left, "ins.tag.good"),
    )
  );
}
