// Where the records come from, what failed validation, and the corrections in force.

import { isVisitor, mayWrite, state, there, url } from "../address.js";
import { get, wrapperPath } from "../api.js";
import { button, h, table } from "../dom.js";
import { count, label, number, time } from "../format.js";
import { announce, change, confirmed, empty, emptyStore, pager, tabs } from "../parts.js";

const PAGE_SIZE = 50;
const MOST_EXAMPLES = 3;

export async function render({ domain }) {
  if (!domain) return emptyStore();
  const [links, tab] = tabs({
    all: "All sources",
    aside: !isVisitor && "Set aside",
    corrections: !isVisitor && "Corrections",
  });
  const outlet = h("div");
  const content = await { all: sources, aside: setAside, corrections }[tab](outlet);
  return h(
    "div",
    h("h1", "Sources"),
    h("p.lede", "The sites that the records come from."),
    links,
    outlet,
    content,
  );
}

async function sources(outlet) {
  const [{ sources: all }, { wrappers }] = await Promise.all([
    get("sources"),
    isVisitor ? { wrappers: [] } : get("wrappers"),
  ]);
  const remove = async ({ name, records }) => {
    const loss = `Its ${count(records, "record")}, saved pages, history and corrections are deleted. This cannot be undone.`;
    if (await confirmed(`Remove ${name}?`, loss, "Remove"))
      change(outlet, ["DELETE", `sources/${encodeURIComponent(name)}`], () => announce(`Removed ${name}.`));
  };
  const row = (source) => [
    h("a", { href: url("lookup", { iri: source.iri }) }, source.name),
    source.domains.map((domain) => [
      h("a", { href: there("table", { domain, source: source.name }) }, domain),
      " ",
    ]),
    h("td.number", number(source.records)),
    h("td.number", number(source.pages)),
    h("td.short", time(source.last_captured)),
    h("td.short", !isVisitor && wrapperLinks(source.name, wrappers, outlet)),
    h(
      "td.number",
      mayWrite &&
        button(".small.danger", "Remove", () => remove(source), { "aria-label": `Remove ${source.name}` }),
    ),
  ];
  const headings = [
    "Source",
    "Tables",
    h("th.number", "Records"),
    h("th.number", "Pages"),
    "Last captured",
    isVisitor ? h("td") : "Wrapper",
    h("td"),
  ];
  return all.length ? table("Sources", headings, all.map(row)) : empty("No source yet");
}

function wrapperLinks(source, wrappers, outlet) {
  const own = ({ domain }) => {
    const path = wrapperPath(source, domain);
    const effect =
      "Its stored pages are annotated again, and so are later ones. To keep the wrapper, download it first.";
    const forget = async () => {
      if (await confirmed(`Forget the wrapper of ${source}?`, effect, "Forget"))
        change(outlet, ["DELETE", `${path}&annotate=true`], () =>
          announce(`${source} is read without a wrapper.`),
        );
    };
    return [
      h("a", { href: url(`api/${path}`), download: `${source}.wrapper` }, "Download"),
      mayWrite && button(".small", "Forget", forget, { "aria-label": `Forget the wrapper of ${source}` }),
    ];
  };
  return h(
    "div.row",
    h("a", { href: there("teach", { source }), "aria-label": `Teach ${source}` }, "Teach"),
    wrappers.filter((each) => each.source === source).map(own),
  );
}

async function setAside() {
  const page = Number(state().get("page") ?? 1);
  const { total, rows } = await get("set-aside", { page, size: PAGE_SIZE });
  if (!total)
    return empty(
      "Nothing is set aside",
      "A value or record that fails validation is listed here, with the reason.",
    );
  const row = ({ source, page: file, attribute, shown, reason, text, record }) => [
    [source, h("div.muted", file)],
    attribute && label(attribute),
    shown,
    reason,
    h(
      "a.clipped",
      { href: there("sources", { tab: "aside", page, record: record.split("/").at(-1), attribute }) },
      text,
    ),
  ];
  return [
    table("Set aside", ["Page", "Attribute", "Value", "Reason", "Record"], rows.map(row)),
    pager(page, Math.ceil(total / PAGE_SIZE)),
  ];
}

async function corrections(outlet) {
  const { corrections: all } = await get("corrections");
  if (!all.length)
    return empty("No column is corrected", "Click a value in the table to say what its column really is.");
  const undo = (id) =>
    change(outlet, ["DELETE", `corrections/${id}`], () => announce("The correction is undone."));
  const row = ({ id, source, attribute, to, examples, time: made, is_probed }) => [
    source,
    attribute ? label(attribute) : "No attribute",
    [to ? label(to) : "No attribute", is_probed && [" ", h("span.tag", "Query Reset")]],
    examples.slice(0, MOST_EXAMPLES).join("; "),
    h("td.short", time(made)),
    h("td.number", mayWrite && button(".small", "Undo", () => undo(id))),
  ];
  return table("Corrections", ["Source", "Was read as", "Is", "Values", "Corrected", h("td")], all.map(row));
}
