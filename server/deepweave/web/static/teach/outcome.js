// The records that the wrapper finds, and what can be done with it.

import { go, mayWrite, there } from "../address.js";
import { wrapperPath } from "../api.js";
import { button, field, h, select } from "../dom.js";
import { count } from "../format.js";
import { announce, change, confirmed, readOnlyNote } from "../parts.js";
import { kept, lackingNote, pagePreview, UNNAMED_SOURCE } from "../views/add.js";

/** `pages` are those that were sent, the one on the screen first. */
export function outcome(lesson, pages, domains) {
  const [page] = pages;
  const results = lesson.pages.toSorted((a, b) => (b.page === page.name) - (a.page === page.name));
  const total = results.reduce((sum, each) => sum + each.records.length, 0);
  const site = UNNAMED_SOURCE.test(results[0].source ?? "input")
    ? page.name.split(".")[0]
    : results[0].source;
  const source = h("input", { value: page.source ?? site });
  const file = () =>
    new File([lesson.wrapper], `${source.value.trim().replace(/[^\p{L}\p{N}]+/gu, "-") || "site"}.wrapper`);
  const outlet = h("div");
  return [
    h(
      "div.card.verdict",
      h(
        "div.row",
        h("h2", { role: "status" }, `${count(total, "record")} on ${count(results.length, "page")}`),
        h(
          "div.row.end",
          button("", "Download wrapper", () => download(file())),
          page.file ? keeping(pages, source, domains, file, outlet) : using(page, file, outlet),
        ),
      ),
      lesson.misses.map((miss) => h("p.notice", miss.message)),
      readOnlyNote("use the wrapper here"),
      outlet,
    ),
    results.map((each, place) => pagePreview(each, !place)),
  ];
}

function download(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

function withWrapper(file) {
  const data = new FormData();
  data.set("wrapper", file);
  return data;
}

function using({ source, domain }, file, outlet) {
  const path = wrapperPath(source, domain);
  const done = ({ records, pages, failures, lacking }) => {
    announce(
      h(
        "p",
        `The wrapper read ${count(records, "record")} on ${count(pages, "page")}, and will read later ones.`,
      ),
      failures.length > 0 && h("p", `It does not fit ${count(failures.length, "page")}, whose records stay.`),
      lackingNote(domain, lacking),
    );
    go(there("table", { domain, source }));
  };
  const use = async () => {
    const effect =
      "Its stored records will have the wrapper's fields, and no others. Later pages are read the same way.";
    if (await confirmed(`Use the wrapper for ${source}?`, effect, "Use it"))
      change(outlet, ["PUT", path, withWrapper(file())], done);
  };
  return button(".primary", `Use for ${source}`, use, { disabled: !mayWrite });
}

function keeping(pages, source, domains, file, outlet) {
  const domain = select({}, [["", "A new one, of these fields"], ...domains]);
  const keep = () => {
    const data = withWrapper(file());
    for (const page of pages) if (page.file) data.append("pages", page.file);
    data.set("source", source.value);
    data.set("domain", domain.value);
    change(outlet, ["POST", "ingest", data], kept);
  };
  return [
    field("Source", source),
    field("Domain", domain),
    button(".primary", "Keep records and wrapper", keep, { disabled: !mayWrite }),
  ];
}
