// One record beside its saved page, with a value highlighted. A wrong column is corrected here.

import { go, here, isVisitor, mayWrite, state, there, url } from "./address.js";
import { get, newestOntology } from "./api.js";
import { button, facts, field, fill, form, h, outward, select } from "./dom.js";
import { count, label, time } from "./format.js";
import { announce, change, problem, readOnlyNote } from "./parts.js";

const closed = () => here({ record: null, attribute: null });
const dialog = h("dialog.evidence", {
  "aria-labelledby": "evidence-title",
  onclose: () => state().has("record") && !dialog.open && go(closed()),
  onclick: (event) => event.target === dialog && dialog.close(),
});
document.body.append(dialog);

export async function showEvidence() {
  const id = state().get("record");
  if (!id || isVisitor) return dialog.close();
  const focused = dialog.contains(document.activeElement) && document.activeElement.id;
  try {
    const record = await get(`records/${encodeURIComponent(id)}`);
    const ontology = await newestOntology(record.domain);
    fill(dialog, content(record, state().get("attribute"), ontology.attributes));
  } catch (error) {
    if (error.name === "AbortError") throw error;
    fill(dialog, heading("The record cannot be shown"), h("aside", problem(error)));
  }
  if (!dialog.open) dialog.showModal();
  if (focused) document.getElementById(focused)?.focus();
}

const heading = (...title) =>
  h(
    "header.row",
    h("h2", { id: "evidence-title" }, title),
    button(".end", "Close", () => dialog.close()),
  );

function content(record, attribute, attributes) {
  const values = Object.hasOwn(record.values, attribute) ? record.values[attribute] : [];
  const page = `${url(`api/records/${record.id}/page`, { attribute: values.length > 0 && attribute })}#dw-value`;
  const about = facts([
    ["Page", record.page],
    ["Address", outward(record.address)],
    ["Captured", time(record.captured)],
    ["Unnamed text", record.leftover.join(" · ")],
    ["Linked data", h("a", { href: url(`record/${record.id}`) }, "This record")],
  ]);
  return [
    heading(values.length ? label(attribute) : "A record", h("span.muted", ` on ${record.source}`)),
    h(
      "aside",
      h(
        "ul.values",
        Object.entries(record.values).map(([name, each]) => valueItem(name, each, name === attribute)),
      ),
      values.some((value) => !value.on_page) &&
        h("p.notice", "This value is not in the page's visible text, so it is not highlighted."),
      values.length > 0 &&
        (mayWrite ? correction(record, attribute, attributes) : readOnlyNote("correct this column")),
      about,
    ),
    h("iframe", { src: page, sandbox: true, title: "The saved page", referrerpolicy: "no-referrer" }),
  ];
}

function valueItem(name, values, isCurrent) {
  const confidence = Math.min(...values.map((value) => value.confidence));
  const choose = () => go(here({ attribute: name }), { replace: true });
  const parts = [
    h("span.muted", label(name)),
    h("span.shown", values.map((value) => value.shown || value.value).join("; ")),
    h("small.muted", { title: "Confidence" }, `${Math.round(100 * confidence)}%`),
  ];
  return h("li", button("", parts, choose, { id: `value-${name}`, "aria-current": isCurrent && "true" }));
}

function correction(record, attribute, attributes) {
  const outlet = h("div");
  const swap = h("div");
  const others = attributes.filter(({ name, kind }) => name !== attribute && kind !== "unit");
  const offerSwap = ({ target: { value } }) =>
    fill(
      swap,
      Object.hasOwn(record.values, value) &&
        h(
          "label.check",
          h("input", { type: "checkbox", name: "swap" }),
          `And what is now ${label(value)} is ${label(attribute)}`,
        ),
    );
  const options = [["", "Choose…"], ...others.map(({ name }) => [name, label(name)]), [" ", "None of these"]];
  const submit = (data) => {
    const body = { record: record.id, attribute, to: data.get("to").trim() || null, swap: data.has("swap") };
    change(outlet, ["POST", "corrections", body], ({ records, proposals }) => {
      dialog.close();
      const review = h(
        "a",
        { href: there("ontology", { domain: record.domain, tab: "proposals" }) },
        "Review the proposal",
      );
      announce(`Mended ${count(records, "record")} of ${record.source}. `, proposals.length > 0 && review);
    });
  };
  return form(
    ".correction",
    submit,
    h("h3", `Not the ${label(attribute).toLowerCase()}?`),
    h("p.muted", `One correction mends the records of ${record.source}, and holds for its later pages.`),
    h(
      "div.row",
      field("This column is", select({ name: "to", required: true, onchange: offerSwap }, options)),
      h("button.primary", "Correct"),
    ),
    swap,
    outlet,
  );
}
