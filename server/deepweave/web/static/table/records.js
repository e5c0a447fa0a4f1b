// The table's rows, alone or grouped by entity, with joining and splitting.

import { go, here, isVisitor, mayWrite, refresh, state, url } from "../address.js";
import { button, fill, h, outward, scrolling } from "../dom.js";
import { count, label, SOURCE, typed } from "../format.js";
import { announce, change } from "../parts.js";

const WORDY = ["name", "text", "person", "organization", "link", "image"];
const ORIGIN = { name: SOURCE };
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// The entities to join, each with one of its records. The choice outlasts a search.
const chosen = new Map();
let chosenIn;
const bar = h("div.row.joining");
const outlet = h("div");

const lastPart = (iri) => iri.slice(iri.lastIndexOf("/") + 1);

export function records(page, shown) {
  const link = page.columns.find((column) => column.kind === "link")?.name;
  const headline = shown.find((column) => column.kind === "name");
  const naming = headline ? [headline] : shown.slice(0, 2);
  const amounts = shown.filter((column) => column.kind === "money");
  // What it is, what it costs and where come first, so that a narrow screen shows them.
  const columns = [...new Set([...naming, ...amounts, ORIGIN, ...shown])];
  const marked = amounts[0] ?? shown[0];
  const row = (record, group) =>
    h(
      "tr",
      columns.map((column) =>
        column === ORIGIN ? origin(record, link, group) : cell(record, column, column === marked),
      ),
    );
  const headings = columns.map(columnHeading);
  const bodies = page.groups?.map((group) =>
    h(
      "tbody",
      groupHeading(group, naming, headings.length),
      group.rows.map((record) => row(record, group)),
    ),
  );
  const element = h(
    "table.records",
    { onkeydown: moveFocus },
    !isVisitor &&
      h("caption.unseen", "Arrow keys move between values. Enter shows a value in its saved page."),
    h("thead", h("tr", headings)),
    bodies ??
      h(
        "tbody",
        page.rows.map((record) => row(record)),
      ),
  );
  element.querySelector(".value")?.setAttribute("tabindex", 0);
  return scrolling("Records", element);
}

function columnHeading({ name, numeric }) {
  const sort = state().get("sort");
  const order = (sort === name && "ascending") || (sort === `-${name}` && "descending");
  const next = { ascending: `-${name}`, descending: null, false: name }[order];
  return h(
    numeric ? "th.number" : "th",
    { scope: "col", "aria-sort": order },
    button("", label(name), () => go(here({ sort: next, page: null })), { id: `sort-${name}` }),
  );
}

/** A value leads to its saved page or, for the public, to the record's provenance. */
function cell(record, { name, kind, unit, numeric }, isMarked) {
  const value = record.fields[name];
  const unitName = record.fields[unit];
  const text = value != null && typed(value, kind, unitName);
  const href = isVisitor ? url(`record/${record.id}`) : here({ record: record.id, attribute: name });
  return h(
    numeric ? "td.number" : WORDY.includes(kind) ? `td.wordy.${kind}` : "td",
    text &&
      h(
        "a.value",
        { href, id: `${record.id}-${name}`, tabindex: -1, dir: "auto" },
        text,
        unitName && h("small.muted", ` ${unitName}`),
      ),
    isMarked && record.marks.map((mark) => h("span.tag.warning", mark)),
  );
}

function origin(record, link, group) {
  return h(
    "td.source",
    record.source,
    outward(record.fields[link], " ↗", { "aria-label": `Open on ${record.source}`, tabindex: -1 }),
    group?.records > 1 && h("small.reason", record.reason, " ", mayWrite && splitButton(record)),
  );
}

/** The values are one stop for Tab, and the arrow keys move among them. */
function moveFocus(event) {
  const step = STEPS[event.key];
  if (!step || event.altKey || event.metaKey || !event.target.matches("td a")) return;
  const { rows } = event.currentTarget;
  let [row, column] = [event.target.closest("tr").rowIndex, event.target.closest("td").cellIndex];
  let next;
  do {
    [row, column] = [row + step[0], column + step[1]];
    next = rows[row]?.cells[column]?.querySelector("td > a");
  } while (!next && rows[row] && column >= 0 && column < rows[0].cells.length);
  if (!next) return;
  event.preventDefault();
  event.currentTarget.querySelector("a[tabindex='0']").tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}

function groupHeading({ entity, records, sources, rows }, naming, span) {
  const name = naming.flatMap((column) => rows[0].fields[column.name] ?? []).join(" ") || "Unnamed";
  const onchange = ({ target }) => {
    if (target.checked) chosen.set(entity, rows[0].id);
    else chosen.delete(entity);
    drawBar();
  };
  const content = h(
    "div.row",
    mayWrite &&
      entity &&
      h("input", {
        type: "checkbox",
        checked: chosen.has(entity),
        onchange,
        "aria-label": `Choose ${name} to join`,
      }),
    entity ? h("a", { href: url(`entity/${lastPart(entity)}`) }, name) : name,
    records > 1 && h("span.tag", `${count(records, "record")}, ${count(sources, "source")}`),
    records > rows.length && h("small.muted", `The first ${rows.length} are shown.`),
  );
  return h("tr.group", h("th", { colspan: span, scope: "rowgroup" }, content));
}

function splitButton(record) {
  const split = () =>
    change(outlet, ["POST", "entities/split", { record: record.id }], () =>
      announce("The record is now an entity of its own."),
    );
  return button(".quiet", "Split off", split, { "aria-label": `Split off the record of ${record.source}` });
}

function drawBar() {
  const join = () =>
    change(outlet, ["POST", "entities/join", { records: [...chosen.values()] }], () => {
      announce(`Joined ${chosen.size} entities.`);
      chosen.clear();
    });
  const forget = () => {
    chosen.clear();
    refresh();
  };
  fill(
    bar,
    h(
      "span.muted",
      chosen.size
        ? `${count(chosen.size, "entity", "entities")} chosen`
        : "Tick entities that are the same thing, to join them.",
    ),
    chosen.size > 0 && [
      button(".small.primary", "Join", join, { disabled: chosen.size < 2 }),
      button(".small", "Cancel", forget),
    ],
  );
}

export function joinBar(domain) {
  if (chosenIn !== domain.name) chosen.clear();
  chosenIn = domain.name;
  drawBar();
  return mayWrite && h("div.pinned", bar, fill(outlet));
}
