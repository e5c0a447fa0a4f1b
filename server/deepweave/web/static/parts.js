// Pieces that several views share.

import { currentView, go, here, isVisitor, mayWrite, refresh, state, there } from "./address.js";
import { send } from "./api.js";
import { button, fill, h, select } from "./dom.js";
import { number, sentence } from "./format.js";

const NEWS_MILLISECONDS = 12_000;
const MOST_BROKEN_RECORDS = 3;

export const empty = (title, ...advice) =>
  h(
    "div.empty",
    h("h2", title),
    advice.map((each) => each && h("p", each)),
  );

export const emptyStore = () => [
  h("h1.unseen", "deepweave"),
  empty(
    "No records yet",
    !isVisitor &&
      "Save a few pages of search results from your browser, and add them. Each site's records join one table.",
    !isVisitor && h("a.button.primary", { href: there("add") }, "Add your first pages"),
  ),
];

export const readOnlyNote = (action) =>
  !mayWrite &&
  !isVisitor &&
  h(
    "p.notice",
    `To ${action}, open the link that `,
    h("code", "deepweave serve"),
    " printed. It carries the token.",
  );

export function problem(error, ...more) {
  const records = (conflict) => (conflict.records ?? []).slice(0, MOST_BROKEN_RECORDS);
  const item = (conflict) =>
    h(
      "li",
      `${conflict.check}: ${conflict.message}`,
      records(conflict).map((record) => h("div.muted", record.text)),
    );
  const conflicts = error.conflicts ?? [];
  const message = conflicts.length
    ? "The change is refused, and nothing has changed."
    : error.message.replace(/^\p{L}+ /u, sentence); // a name at the start keeps its case
  return h(
    "div.notice.danger",
    { role: "alert" },
    h("p", message),
    conflicts.length > 0 && h("ul", conflicts.map(item)),
    more,
  );
}

/** The heading of a view of one domain, with a choice if the store has several. */
export function domainHeading(domain, domains) {
  const onchange = (event) =>
    go(there(currentView(), { domain: event.target.value, tab: state().get("tab") }));
  const options = domains.map(({ name }) => [name, sentence(name)]);
  const choice =
    options.length > 1 && select({ id: "domain", "aria-label": "Domain", onchange }, options, domain.name);
  return h("h1", choice || sentence(domain.name));
}

/** Links to a view's parts, and the name of the one in the address. The first is the default. */
export function tabs(labels, keep = {}) {
  const names = Object.keys(labels).filter((name) => labels[name]);
  const current = names.find((name) => name === state().get("tab")) ?? names[0];
  const link = (tab) =>
    h(
      "a",
      {
        id: `tab-${tab}`,
        href: there(currentView(), { ...keep, tab }),
        "aria-current": tab === current && "page",
      },
      labels[tab],
    );
  return [h("nav.tabs.parts", { "aria-label": "Parts" }, names.map(link)), current];
}

export function pager(page, pages) {
  const step = (text, to) =>
    button("", text, () => go(here({ page: to > 1 && to })), { id: text, disabled: to < 1 || to > pages });
  return (
    pages > 1 &&
    h(
      "nav.row.pager",
      { "aria-label": "Pages" },
      step("Previous", page - 1),
      `Page ${number(page)} of ${number(pages)}`,
      step("Next", page + 1),
    )
  );
}

/** A button that opens a list below it. */
export const menu = (text, ...items) => h("details.menu", h("summary.button", text), h("div.card", items));

let newsTimer;

export function announce(...content) {
  const news = document.getElementById("news");
  fill(news, h("div.card", content));
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => fill(news), NEWS_MILLISECONDS);
}

export function confirmed(title, explanation, action) {
  const choices = h(
    "form.row.end",
    { method: "dialog" },
    h("button", "Cancel"),
    h("button.primary", { value: "yes" }, action),
  );
  const dialog = h(
    "dialog.card.question",
    { "aria-label": title },
    h("h2", title),
    h("p", explanation),
    choices,
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/**
 * Sends a change, with its progress and any failure shown in `outlet`, and the buttons around it disabled.
 * `onDone` gets the result, and the view is then drawn again. `remedy` may offer a way past a failure.
 */
export async function change(outlet, [method, path, body], onDone, remedy) {
  const bar = h("progress", { "aria-label": "Progress" });
  fill(outlet, bar);
  const buttons = [...outlet.parentElement.querySelectorAll("button:enabled")];
  for (const each of buttons) each.disabled = true;
  try {
    const result = await send(method, path, body, bar);
    fill(outlet);
    onDone(result);
    refresh();
  } catch (error) {
    fill(outlet, problem(error, remedy?.(error)));
    outlet.scrollIntoView({ block: "nearest" });
  } finally {
    for (const each of buttons) each.disabled = false;
  }
}
