// Draws the view that the address names, and follows the page's own links without a reload.

import { changed, currentView, go, isOwn, state, there } from "./address.js";
import { abandonReads, get } from "./api.js";
import { button, fill, h } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { problem } from "./parts.js";

const TITLES = { table: "Table", add: "Add pages", sources: "Sources", ontology: "Ontology", query: "SPARQL" };

const app = document.getElementById("app");
let overview; // the store's domains
let drawn = {}; // the view on the screen, and its state

async function draw() {
  const view = currentView();
  const key = String(changed(state(), { record: null, attribute: null }));
  const focused = document.activeElement;
  const isNewView = drawn.view !== view;
  abandonReads();
  app.ariaBusy = "true";
  try {
    if (isNewView || drawn.key !== key) {
      if (isNewView || !overview) overview = await get("domains");
      const named = state().get("domain");
      const domain = named ? overview.domains.find((each) => each.name === named) : largest(overview.domains);
      if (named && !domain) throw new Error(`The store has no domain called “${named}”.`);
      const content = await (await import(`./views/${view}.js`)).render({ ...overview, domain });
      if (view !== currentView()) return;
      if (content !== app.firstChild) fill(app, content);
      markNavigation(view, named);
      if (isNewView && drawn.view) arrive();
      else if (!focused.isConnected) (document.getElementById(focused.id) ?? app.parentElement).focus({ preventScroll: true });
      drawn = { view, key };
    }
    await showEvidence();
  } catch (error) {
    if (error.name === "AbortError") return;
    drawn = {};
    const ways = h("p.row", button("", "Try again", draw), location.search && h("a", { href: there(view) }, "Start afresh"));
    fill(app, h("h1", TITLES[view]), problem(error, ways));
  }
  app.ariaBusy = "false";
}

const largest = (domains) => domains.toSorted((a, b) => b.records - a.records)[0];

function arrive() {
  scrollTo(0, 0);
  app.parentElement.focus({ preventScroll: true });
}

function markNavigation(view, domain) {
  document.title = `${TITLES[view]} · deepweave`;
  for (const link of document.querySelectorAll(".top .tabs a")) {
    link.ariaCurrent = link.pathname === there(view) ? "page" : null;
    link.search = changed("", { domain });
  }
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = !link && menu.contains(event.target);
  if (link && isOwn(link) && !link.hash && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    go(link.href);
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.closest(".menu[open]")?.querySelector("summary").click();
});
addEventListener("popstate", draw);
addEventListener("refresh", () => {
  overview = drawn.key = null;
  draw();
});
draw();
