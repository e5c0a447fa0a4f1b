// One search box across a domain's live sources. A search is a job of the server, named in the address.

import { go, mayWrite, refresh, state, there } from "../address.js";
import { begin, get, progressOf } from "../api.js";
import { fill, form, h, select } from "../dom.js";
import { count, sentence } from "../format.js";
import { problem } from "../parts.js";

const WALLS = { login: "log-in wall", captcha: "CAPTCHA", robots: "robots.txt" };

// These stay on the screen while the table is drawn again, so that typing is not disturbed.
const box = h("input", {
  type: "search",
  name: "query",
  required: true,
  "aria-label": "Search the live sources",
});
const [choice, outlet] = [h("span"), h("div", { role: "status" })];
const asking = form(".row", submit, choice, box, h("button.primary", "Search"));
const panel = h("section.card.live", asking, outlet);
let followed; // the id of the job that the outlet shows
let named; // and of the one in the address
let domainShown;

/** The box, if the domain has live sources. A domain that has nothing else yet is offered too. */
export async function liveSearch(domain, stored) {
  if (!mayWrite) return null;
  let sources;
  try {
    ({ sources } = await get("live-sources"));
  } catch (error) {
    if (error.name === "AbortError") throw error;
    return problem(error); // a faulty sources file must not cost the table
  }
  const isOffered = (name) => name === domain?.name || !stored.some((each) => each.name === name);
  const names = [...new Set(sources.map((each) => each.domain))].filter(isOffered);
  if (!names.length) return null;
  const describe = (name) => {
    const own = count(sources.filter((each) => each.domain === name).length, "live source");
    box.placeholder = `Search ${own} of ${name}: words, attribute=value, price<=20`;
  };
  const shown = String([domain?.name, names]);
  if (shown !== domainShown) {
    const first = names.includes(domain?.name) ? domain.name : names[0];
    const onchange = (event) => describe(event.target.value);
    const properties = { name: "domain", "aria-label": "Domain to search", onchange };
    fill(choice, select(properties, names.map((name) => [name, sentence(name)]), first));
    choice.hidden = names.length === 1;
    describe(first);
    domainShown = shown;
  }
  if (named !== state().get("search")) {
    named = state().get("search");
    if (named !== followed) follow(named, false);
  }
  return panel;
}

async function submit(fields) {
  try {
    const job = await (await begin("POST", "searches", Object.fromEntries(fields))).json();
    follow(job.id, true);
  } catch (error) {
    followed = null;
    fill(outlet, problem(error));
  }
}

/** Shows each source's progress, and draws the table again whenever more has arrived. */
async function follow(id, isNew) {
  followed = id;
  fill(outlet);
  let reported, drawn;
  try {
    for await (const { state: stage, result } of id ? progressOf(id) : []) {
      if (followed !== id) return;
      const ended = result.sources.filter(({ pages, status }) => pages && status !== "searching").length;
      if (!isNew && !reported) [box.value, drawn] = [result.query, stage + ended];
      if (reported !== JSON.stringify(result)) fill(outlet, h("ul", result.sources.map(report)));
      reported = JSON.stringify(result);
      // Until a source has ended, the store may lack the domain. A new drawing would cut one under way short.
      const isBusy = stage !== "done" && panel.closest("[aria-busy=true]");
      if (!ended || drawn === stage + ended || isBusy || !panel.isConnected) continue;
      refresh();
      if (isNew) go(there("table", { domain: result.domain, search: id }));
      [isNew, drawn] = [false, stage + ended];
    }
  } catch (error) {
    if (followed === id) fill(outlet, problem(error));
  }
}

function report({ name, status, failed, message, notes, pages, records }) {
  const tag = (kind, text) => h(`span.tag.${kind}`, text);
  const isOver = status !== "searching";
  const remarks = [message, ...notes].filter(Boolean);
  return h(
    "li",
    h("b", name),
    !isOver && [h("progress", { "aria-label": `Searching ${name}` }), pages > 0 && count(pages, "page")],
    isOver && pages > 0 && tag(records.length ? "good" : "", count(records.length, "record")),
    isOver && status !== "complete" && tag(failed ? "danger" : "warning", WALLS[status] ?? status),
    remarks.map((text) => h("small.muted", text)),
  );
}
