// Draws the view that the address names, and follows the page's own links without a reload.

import { changed, currentView, go, isOwn, state, there } from "./address.js";
import { abandonReads, get } from "./api.js";
import { button, fill, h } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { announce, problem } from "./parts.js";

const TITLES = {
  table: "Table",
  add: "Add pages",
  teach: "Teach a site",
  sources: "Sources",
  ontology: "Ontology",
  query: "SPARQL",
};

const app = document.getElementById("app");
let overview; // the store's domains
let drawn = {}; // the view on the screen, and its state

async function draw() {
  const view = currentView();
  const key = String(changed(state(), { record: null, attribute: null }));
  const isNewView = drawn.view !== view;
  abandonReads();
  app.ariaBusy = "true";
  try {
    if (isNewView || drawn.key !== key || drawn.isStale) {
      const [{ render }, known] = await Promise.all([
        import(`./views/${view}.js`),
        isNewView || drawn.isStale ? get("domains") : overview,
      ]);
      overview = known;
      const named = state().get("domain");
      const domain = named ? overview.domains.find((each) => each.name === named) : largest(overview.domains);
      if (named && !domain) throw new Error(`The store has no domain called “${named}”.`);
      const restorePlace = isNewView ? drawn.view && arrive : keepPlace(drawn.key === key);
      const content = await render({ ...overview, domain });
      if (view !== currentView()) return;
      if (content !== app.firstChild) fill(app, content);
      markNavigation(view, named);
      restorePlace?.();
      drawn = { view, key };
    }
    await showEvidence();
  } catch (error) {
    if (error.name === "AbortError") return;
    drawn = {};
    const ways = h(
      "p.row",
      button("", "Try again", draw),
      location.search && h("a", { href: there(view) }, "Start afresh"),
    );
    fill(app, h("h1", TITLES[view]), problem(error, ways));
  }
  app.ariaBusy = "false";
}

const largest = (domains) => domains.toSorted((a, b) => b.records - a.records)[0];

/** Gives a function that brings the focus, the caret and the scrolling over to the new elements. */
function keepPlace(isSameState) {
  const focused = document.activeElement;
  const panes = () => [...app.querySelectorAll(".scrolls, .editor")];
  const offsets = panes().map((pane) => [
    pane.scrollLeft,
    isSameState || pane.matches(".editor") ? pane.scrollTop : 0,
  ]);
  return () => {
    panes().forEach((pane, place) => pane.scrollTo(...(offsets[place] ?? [0, 0])));
    if (focused.isConnected) return;
    const successor = document.getElementById(focused.id);
    (successor && !successor.disabled ? successor : app.parentElement).focus({ preventScroll: true });
    if (successor?.matches("textarea"))
      successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  };
}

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
  for (const menu of document.querySelectorAll(".menu[open]"))
    menu.open = !link && menu.contains(event.target);
  if (
    link &&
    isOwn(link) &&
    !link.hash &&
    !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
  ) {
    event.preventDefault();
    go(link.href);
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.closest(".menu[open]")?.querySelector("summary").click();
});

// Pages can be dropped on any view.
const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  app.classList.add("dragging");
});
addEventListener("dragleave", () => app.classList.remove("dragging"));
addEventListener("drop", async (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  app.classList.remove("dragging");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory).map((item) => item.getAsFile());
  if (files.length < items.length) announce("A folder is left out. Drop the pages that are in it.");
  if (!["add", "teach"].includes(currentView())) go(there("add"));
  (await import(`./views/${currentView()}.js`)).receive(files);
});

addEventListener("popstate", draw);
addEventListener("refresh", () => {
  drawn.isStale = true;
  draw();
});
draw();
