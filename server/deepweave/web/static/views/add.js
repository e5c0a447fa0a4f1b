// Pages are dropped in, read without storing anything, and then kept.

import { go, isVisitor, mayWrite, state, there } from "../address.js";
import { send } from "../api.js";
import { button, field, fill, h, select, table } from "../dom.js";
import { count, label, sentence } from "../format.js";
import { announce, change, empty, problem, readOnlyNote } from "../parts.js";

const OPEN_PAGES = 3;

let files = []; // they wait here while another view is shown
let latest; // the reading that is awaited

export function render({ domains, builtin }) {
  if (isVisitor) return [h("h1", "Add pages"), empty("This is a public view", "Only its publisher can add pages.")];
  const names = [...new Set([...domains.map((each) => each.name), ...builtin])];
  const found = h("div");
  const domain = select({ onchange: read }, [["", "Whichever fits"], ...names], state().get("domain"));
  const source = h("input", { placeholder: "Each page's own site", onchange: read });
  const picker = h("input.unseen", { type: "file", multiple: true, onchange: () => take(picker.files) });
  const zone = h("label.drop", picker, h("b", "Drop saved pages here"), h("span.muted", "or choose files: HTML or MHTML"));

  function take(more) {
    const isNew = (file) => !files.some((each) => ["name", "size", "lastModified"].every((key) => each[key] === file[key]));
    files.push(...[...more].filter(isNew));
    picker.value = "";
    read();
  }

  function upload(name) {
    const data = new FormData();
    for (const file of files) data.append("pages", file);
    if (name) data.set("domain", name);
    if (source.value.trim()) data.set("source", source.value.trim());
    return data;
  }

  async function read() {
    const own = (latest = Symbol());
    zone.classList.toggle("slim", files.length > 0);
    if (!files.length) return fill(found);
    const bar = h("progress", { "aria-label": "Progress" });
    fill(found, h("p.muted", `Reading ${count(files.length, "page")}…`), bar);
    const content = await send("POST", "extract", upload(domain.value), bar).then(preview, (error) => problem(error, discard()));
    if (own === latest) fill(found, content);
  }

  const discard = () =>
    button("", "Discard", () => {
      files = [];
      read();
      picker.focus();
    });

  function preview({ domain: name, suggested, pages }) {
    const total = pages.reduce((sum, page) => sum + (page.records?.length ?? 0), 0);
    const outlet = h("div");
    const keep = () => change(outlet, ["POST", "ingest", upload(name)], kept);
    const verdict = h(
      "div",
      { role: "status" },
      h("h2", `${count(total, "record")} on ${count(pages.length, "page")}`),
      h("span.muted", name ? `${suggested ? "They look like" : "Read as"} ${name}. Nothing is stored yet.` : "No domain clearly fits. Choose one above to keep them."),
    );
    const keeping = button(".primary", `Keep ${count(total, "record")}`, keep, { disabled: !mayWrite || !name || !total });
    return [
      h("div.card.verdict", h("div.row", verdict, h("div.row.end", discard(), keeping)), readOnlyNote("keep them"), outlet),
      pages.map((page, place) => pagePreview(page, place < OPEN_PAGES)),
    ];
  }

  const view = h(
    "div.adding",
    {
      ondragover: (event) => {
        event.preventDefault();
        zone.classList.add("over");
      },
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => {
        event.preventDefault();
        zone.classList.remove("over");
        take(event.dataTransfer.files);
      },
    },
    h("h1", "Add pages"),
    h("p.lede", "Save pages of search results from your browser. You see their records before anything is stored."),
    zone,
    h("div.row", field("Domain", domain), field("Source", source)),
    found,
  );
  read();
  return view;
}

function kept({ domain, records, records_set_aside: setAside, failures, learned, proposals }) {
  files = [];
  announce(
    h("p", records ? `Kept ${count(records, "record")}.` : "No record is new."),
    setAside > 0 && h("p", h("a", { href: there("sources", { tab: "aside" }) }, `${count(setAside, "record")} set aside`)),
    failures.length > 0 && h("p", `${count(failures.length, "page")} could not be stored. ${failures[0].page}: ${failures[0].error}`),
    learned.length > 0 && h("p", h("a", { href: there("ontology", { domain, tab: "versions" }) }, `${count(learned.length, "change")} learned`)),
    proposals > 0 && h("p", h("a", { href: there("ontology", { domain, tab: "proposals" }) }, `${count(proposals, "proposal")} to review`)),
  );
  go(there("table", { domain }));
}

function pagePreview({ page, source, records, why_empty: whyEmpty, error }, open) {
  if (error) return h("p.notice.danger", h("b", page), ` cannot be read: ${error}`);
  if (!records.length) return h("p.notice", h("b", page), ` has no records. ${sentence(whyEmpty ?? "")}`);
  const names = [...new Set(records.flatMap((record) => Object.keys(record.fields)))];
  const cell = (record, name) => h("span.clipped", { dir: "auto" }, [record.fields[name] ?? []].flat().join(", "));
  return h(
    "details.preview",
    { open },
    h("summary", h("b", page), h("span.muted", ` ${source}, ${count(records.length, "record")}`)),
    table(`Records of ${page}`, names.map(label), records.map((record) => names.map((name) => cell(record, name)))),
  );
}
