// The integrated table. Its parameters in the address are those of the API.

import { changed, go, here, state, there, url } from "../address.js";
import { get } from "../api.js";
import { button, fill, form, h } from "../dom.js";
import { count, label, number } from "../format.js";
import { domainHeading, empty, emptyStore, menu, pager } from "../parts.js";
import { chips, facets, NO_FILTERS } from "../table/facets.js";
import { liveSearch } from "../table/live.js";
import { joinBar, records } from "../table/records.js";
import { plot } from "../table/plot.js";

const SELECTION = ["q", "search", "filter", "source", "min", "max", "unit", "sort"];
const USUAL_SHARE = 0.2; // of the records, for a column to be shown at first
const TYPING_MILLISECONDS = 200;
const TABLES = { csv: "CSV", xlsx: "Excel", parquet: "Parquet" };
const GRAPHS = { turtle: "Turtle", jsonld: "JSON-LD", schema: "schema.org" };

// The frame stays on the screen while its parts are drawn again, so that typing is not disturbed.
let typing;
let pageShown;
const search = () => {
  clearTimeout(typing);
  if (box.isConnected) go(here({ q: box.value, page: null }), { replace: state().has("q") });
};
const oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MILLISECONDS);
};
const box = h("input", {
  type: "search",
  placeholder: "Search the records",
  "aria-label": "Search the records",
  oninput,
});
addEventListener("popstate", () => (box.value = state().get("q") ?? ""));
box.value = state().get("q") ?? "";

const [heading, tools, filters, results] = [h("div"), h("div.row"), h("div"), h("div", { tabindex: -1 })];
const tally = h("p.lede", { role: "status" });
const sidebar = h(
  "details.filters",
  { open: matchMedia("(min-width: 64rem)").matches },
  h("summary", "Filters"),
  filters,
);
const live = h("div");
const frame = h(
  "div",
  live,
  h("div.row.toolbar", h("div", heading, tally), form(".search", search, box), tools),
  button(".skip", "Skip the filters", () => results.focus()),
  h("div.beside", sidebar, results),
);

export async function render({ domain, domains }) {
  const panel = await liveSearch(domain, domains);
  if (!domain) return [panel, emptyStore()];
  if (panel !== live.firstChild) fill(live, panel);
  const selection = new URLSearchParams([...state()].filter(([name]) => SELECTION.includes(name)));
  const path = `domains/${domain.name}`;
  const isPlotted = state().has("plot");
  const [page, prices] = await Promise.all([
    get(
      `${path}/table`,
      changed(state(), { domain: null, plot: null, column: null, record: null, attribute: null }),
    ),
    isPlotted && get(`${path}/plot`, changed(selection, { attribute: state().get("plot") })),
  ]);
  const available = page.columns.filter((column) => column.filled && column.kind !== "unit");
  const chosen = state().getAll("column");
  const isUsual = ({ kind, filled }) =>
    kind !== "link" && kind !== "image" && filled >= USUAL_SHARE * domain.records;
  const usual = available.some(isUsual) ? available.filter(isUsual) : available;
  const shown = chosen.length ? available.filter(({ name }) => chosen.includes(name)) : usual;
  const amounts = available.filter((column) => column.kind === "money");

  fill(heading, domainHeading(domain, domains));
  const isAll = page.total === domain.records;
  fill(
    tally,
    !isAll && `${number(page.total)} of `,
    count(domain.records, "record"),
    page.groups && `, ${count(page.entities, "entity", "entities")}`,
    isAll && !page.groups && ` from ${count(domain.sources, "source")}`,
  );
  const wasChoosing = tools.querySelector(".menu")?.open;
  fill(
    tools,
    toggle("Group by entity", "group", "entity", { page: null }),
    amounts.length > 0 && toggle("Price plot", "plot", amounts[0].name),
    Object.assign(columnMenu(available, shown), { open: wasChoosing }),
    downloads(changed(selection, { domain: domain.name }), domain),
  );
  fill(filters, facets(page, shown));
  fill(
    results,
    chips(),
    prices && page.total > 0 && plot(prices, amounts),
    page.groups && joinBar(domain),
    (page.groups ?? page.rows).length
      ? [records(page, shown), pager(page.page, page.pages)]
      : nothing(domain),
  );
  if (page.page !== pageShown && results.getBoundingClientRect().top < 0) results.scrollIntoView();
  pageShown = page.page;
  return frame;
}

function toggle(text, name, value, others) {
  const isOn = state().has(name);
  return button("", text, () => go(here({ [name]: !isOn && value, ...others })), {
    id: name,
    "aria-pressed": String(isOn),
  });
}

function columnMenu(available, shown) {
  const choice = (column) => {
    const checked = shown.includes(column);
    const after = available.filter((each) => (each === column ? !checked : shown.includes(each)));
    const onchange = () => go(here({ column: after.map((each) => each.name) }), { replace: true });
    return h(
      "label.check",
      h("input", { type: "checkbox", id: `column-${column.name}`, checked, onchange }),
      label(column.name),
    );
  };
  return menu(["Columns", h("small.muted", `${shown.length}/${available.length}`)], available.map(choice));
}

function downloads(selection, domain) {
  const links = (formats, parameters) =>
    Object.entries(formats).map(([format, text]) =>
      h("a", { href: url("export", changed(parameters, { format })) }, text),
    );
  return menu(
    "Download",
    h("small.muted", "The matching records"),
    links(TABLES, selection),
    h("small.muted", `All of ${domain.name}`),
    links(GRAPHS, { domain: domain.name }),
    h("a", { href: url("export") }, "More…"),
  );
}

function nothing(domain) {
  if (!domain.records)
    return empty("This domain has no records", h("a", { href: there("sources") }, "See the sources"));
  return empty("No record matches", h("a", { href: here({ ...NO_FILTERS, q: null }) }, "Show all records"));
}
