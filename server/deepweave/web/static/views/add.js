// Pages are dropped in, read without storing anything, and then kept.

import { go, here, isVisitor, mayWrite, refresh, state, there } from "../address.js";
import { send } from "../api.js";
import { button, field, fill, h, select, table } from "../dom.js";
import { count, label, sentence } from "../format.js";
import { announce, change, empty, problem, readOnlyNote } from "../parts.js";

const OPEN_PAGES = 3;
export const UNNAMED_SOURCE = /^input\b(?!\.)/;

let files = []; // they wait here while another view is shown

export function receive(more) {
  const isNew = (file) =>
    !files.some((each) => ["name", "size", "lastModified"].every((key) => each[key] === file[key]));
  files.push(...[...more].filter(isNew));
  refresh();
}

export function render({ domains, builtin }) {
  if (isVisitor)
    return [h("h1", "Add pages"), empty("This is a public view", "Only its publisher can add pages.")];
  const names = [...new Set([...domains.map((each) => each.name), ...builtin])];
  const onchange = ({ target }) => go(here({ [target.id]: target.value.trim() }), { replace: true });
  const picker = h("input.unseen", {
    id: "files",
    type: "file",
    multiple: true,
    onchange: () => receive(picker.files),
  });
  return [
    h("h1", "Add pages"),
    h(
      "p.lede",
      "Save pages of search results from your browser. You see their records before anything is stored.",
    ),
    h(
      files.length ? "label.drop.slim" : "label.drop",
      picker,
      h("b", "Drop saved pages here"),
      h("span.muted", "or choose files: HTML or MHTML"),
    ),
    h(
      "div.row",
      field("Domain", select({ id: "as", onchange }, [["", "Whichever fits"], ...names], state().get("as"))),
      field(
        "Source",
        h("input", {
          id: "source",
          value: state().get("source"),
          placeholder: "Each page's own site",
          onchange,
        }),
      ),
    ),
    files.length > 0 && reading(),
  ];
}

function upload(domain) {
  const data = new FormData();
  for (const file of files) data.append("pages", file);
  data.set("domain", domain ?? "");
  data.set("source", state().get("source") ?? "");
  return data;
}

function reading() {
  const bar = h("progress", { "aria-label": "Progress" });
  const found = h("div", h("p.muted", `Reading ${count(files.length, "page")}…`), bar);
  send("POST", "extract", upload(state().get("as")), bar).then(
    (result) => fill(found, preview(result)),
    (error) => fill(found, problem(error, discard())),
  );
  return found;
}

const discard = () =>
  button("", "Discard", () => {
    files = [];
    refresh();
  });

function preview({ domain, suggested, pages }) {
  const total = pages.reduce((sum, page) => sum + page.records.length, 0);
  const isUnnamed = pages.some((page) => page.records.length && UNNAMED_SOURCE.test(page.source));
  const outlet = h("div");
  const keep = () => change(outlet, ["POST", "ingest", upload(domain)], kept);
  const advice = domain
    ? `${suggested ? "They look like" : "Read as"} ${domain}. Nothing is stored yet.`
    : "No domain clearly fits. Choose one above to keep them.";
  const verdict = h(
    "div",
    { role: "status" },
    h("h2", `${count(total, "record")} on ${count(pages.length, "page")}`),
    h("span.muted", advice),
  );
  const keeping = button(".primary", `Keep ${count(total, "record")}`, keep, {
    disabled: !mayWrite || !domain || !total,
  });
  return [
    h(
      "div.card.verdict",
      h("div.row", verdict, h("div.row.end", discard(), keeping)),
      isUnnamed &&
        h(
          "p.notice",
          "A page does not say which site it is from. Add one site's pages at a time, and name it under Source.",
        ),
      readOnlyNote("keep them"),
      outlet,
    ),
    pages.map((page, place) => pagePreview(page, place < OPEN_PAGES)),
  ];
}

export const lackingNote = (domain, fields) =>
  fields.length > 0 &&
  h(
    "p",
    `${domain} has no attribute ${fields.join(", ")}. Those values are kept, and appear once it has one.`,
  );

export function kept({
  domain,
  records,
  records_set_aside: setAside,
  failures,
  lacking,
  learned,
  proposals,
}) {
  files = [];
  announce(
    h("p", records ? `Kept ${count(records, "record")}.` : "No record is new."),
    lackingNote(domain, lacking),
    setAside > 0 &&
      h("p", h("a", { href: there("sources", { tab: "aside" }) }, `${count(setAside, "record")} set aside`)),
    failures.length > 0 &&
      h(
        "p",
        `${count(failures.length, "page")} could not be stored. ${failures[0].page}: ${failures[0].error}`,
      ),
    learned.length > 0 &&
      h(
        "p",
        h(
          "a",
          { href: there("ontology", { domain, tab: "versions" }) },
          `${count(learned.length, "change")} learned`,
        ),
      ),
    proposals > 0 &&
      h(
        "p",
        h(
          "a",
          { href: there("ontology", { domain, tab: "proposals" }) },
          `${count(proposals, "proposal")} to review`,
        ),
      ),
  );
  go(there("table", { domain }));
}

export function pagePreview({ page, source, records, why_empty: whyEmpty, error }, open) {
  if (error) return h("p.notice.danger", h("b", page), `: ${error}`);
  if (!records.length) return h("p.notice", h("b", page), ` has no records. ${sentence(whyEmpty ?? "")}`);
  const names = [...new Set(records.flatMap((record) => Object.keys(record.fields)))];
  const cell = (record, name) =>
    h("span.clipped", { dir: "auto" }, [record.fields[name] ?? []].flat().join("; "));
  return h(
    "details.preview",
    { open },
    h("summary", h("b", page), h("span.muted", ` ${source}, ${count(records.length, "record")}`)),
    table(
      `Records of ${page}`,
      names.map(label),
      records.map((record) => names.map((name) => cell(record, name))),
    ),
  );
}
