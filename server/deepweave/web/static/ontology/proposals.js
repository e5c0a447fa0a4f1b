// The changes that wait for a person's word, each with its evidence.

import { go, here, mayWrite, state, there } from "../address.js";
import { get } from "../api.js";
import { button, facts, field, form, h } from "../dom.js";
import { count, sentence } from "../format.js";
import { announce, change, empty, readOnlyNote } from "../parts.js";
import { announceOutcome } from "./versions.js";

const WAIVABLE = ["aliases", "synonymy", "dependence", "records"];

export async function proposals(domain) {
  const decided = state().has("decided");
  const { proposals: all } = await get(`domains/${domain.name}/proposals`, { decided });
  const onchange = () => go(here({ decided: !decided }));
  return [
    h(
      "label.check",
      h("input", { type: "checkbox", id: "decided", checked: decided, onchange }),
      "Also those that were rejected or undone",
    ),
    all.length
      ? [readOnlyNote("accept or reject them"), h("div.cards", all.map(card))]
      : empty(
          "No proposal waits",
          "New pages and your corrections suggest changes. Those that need your word appear here.",
        ),
  ];
}

function card({ id, domain, kind, summary, state: standing, doubt, evidence }) {
  const path = `domains/${domain}/proposals/${id}`;
  const outlet = h("div");
  const accept = (body) =>
    change(outlet, ["POST", `${path}/accept`, body], announceOutcome, ({ conflicts }) => {
      const despite = (conflicts ?? []).map((conflict) => conflict.check);
      const isWaivable = despite.length > 0 && despite.every((check) => WAIVABLE.includes(check));
      return (
        isWaivable &&
        button(".small", "Accept anyway", () =>
          accept({ ...body, despite: [...(body.despite ?? []), ...despite] }),
        )
      );
    });
  const reject = () =>
    change(outlet, ["POST", `${path}/reject`, {}], () => announce("Rejected. It is not proposed again."));
  return h(
    "article.card",
    { "aria-label": summary },
    h("h3", summary),
    h(
      "p.words",
      h("span.tag", kind),
      standing !== "waiting"
        ? h("span.tag.danger", standing)
        : !doubt && h("span.tag.good", "well supported"),
    ),
    facts([
      ["Doubt", doubt && sentence(doubt)],
      ["Seen in", evidence.records > 0 && count(evidence.records, "record")],
      [
        "Sources",
        evidence.sources.map((source) =>
          h("div", h("a", { href: there("table", { domain, source }) }, source)),
        ),
      ],
      ["Examples", evidence.examples.map((example) => `“${example}”`).join(", ")],
      ["Confidence", evidence.confidence != null && `${Math.round(100 * evidence.confidence)}%`],
    ]),
    mayWrite &&
      form(
        ".row",
        (data) => accept({ name: data.get("name")?.trim() || undefined }),
        kind === "attribute" && field("Another name", h("input", { name: "name", size: 14 })),
        h("button.primary", "Accept"),
        standing === "waiting" && button("", "Reject", reject),
      ),
    outlet,
  );
}
