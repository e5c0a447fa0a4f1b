// A saved page in a frame, whose values are picked with the mouse or the keyboard. It runs no script itself.

import { url } from "../address.js";
import { h } from "../dom.js";

const PICKABLE = "dw-text, img[data-dw-address]";
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, PageDown: 20, PageUp: -20 };

const tidy = (text) => text.replace(/\s+/g, " ").trim();
const nodeOf = (element) => Number(element.dataset.dwNode);

/** `onPick` gets a value, its link if it has one, and the event. `onLeave` follows Escape. */
export function pageFrame(page, { onPick, onLeave, onLoad }) {
  const frame = h("iframe", {
    name: "taught-page",
    title: "The saved page. Arrow keys move between its values, Enter picks one and Escape leaves.",
    sandbox: "allow-same-origin",
    src: page.file ? null : url(`api/pages/${page.id}/copy`),
    onload: listen,
  });
  let stops = [];
  let place = 0;

  function listen() {
    const copy = frame.contentDocument;
    if (!copy) return;
    stops = [...copy.querySelectorAll(PICKABLE)].filter((each) => each.getClientRects().length);
    for (const each of copy.querySelectorAll("a, button, input, select, textarea, summary, dw-text, img"))
      each.tabIndex = -1;
    if (stops.length) stops[0].tabIndex = 0;
    copy.addEventListener("dragstart", (event) => event.preventDefault());
    for (const link of copy.links) link.draggable = false; // so that a drag selects part of its text
    copy.addEventListener("click", (event) => {
      event.preventDefault();
      const target = event.target.closest(PICKABLE);
      const value = (!event.shiftKey && selected(copy)) || (target && valueOf(target));
      copy.getSelection().removeAllRanges();
      if (target) moveTo(stops.indexOf(target));
      if (value) onPick(value, linkOf(event.target), event);
    });
    copy.addEventListener("keydown", (event) => {
      if (event.key in STEPS) moveTo(place + STEPS[event.key]);
      else if (event.key === "Enter") onPick(valueOf(stops[place]), linkOf(stops[place]), event);
      else if (event.key === "Escape") onLeave();
      else return;
      event.preventDefault();
    });
    onLoad();
  }

  function moveTo(next) {
    if (!stops.length) return;
    stops[place].tabIndex = -1;
    place = Math.max(0, Math.min(next, stops.length - 1));
    stops[place].tabIndex = 0;
    stops[place].focus();
  }

  return {
    element: frame,
    enter: () => moveTo(place),
    /** Once the frame is in the document. An upload is posted to it, so the server keeps nothing. */
    open() {
      if (!page.file) return;
      const files = new DataTransfer();
      files.items.add(page.file);
      const input = Object.assign(h("input", { type: "file", name: "pages" }), { files: files.files });
      const properties = { method: "post", enctype: "multipart/form-data", target: frame.name, hidden: true };
      const upload = h("form", { ...properties, action: url("api/copy") }, input);
      frame.after(upload);
      upload.submit();
    },
    mark(kind, nodes) {
      const wanted = new Set(nodes);
      for (const each of stops) each.toggleAttribute(`data-dw-${kind}`, wanted.has(nodeOf(each)));
    },
  };
}

const addressOf = (element) => element && { text: element.dataset.dwAddress, node: nodeOf(element) };
const linkOf = (element) => addressOf(element.closest("a[data-dw-address]"));

/** A title is taken whole, though the site has stressed the query's words in it. */
function valueOf(element) {
  if (element.matches("img")) return addressOf(element);
  const title = element.closest("a, h1, h2, h3, h4");
  const whole = title && !title.querySelector(":not(dw-text, b, em, mark, strong)") ? title : element;
  return { text: tidy(whole.textContent), node: nodeOf(whole.querySelector("dw-text") ?? element) };
}

function selected(copy) {
  const selection = copy.getSelection();
  const text = tidy(String(selection));
  const first =
    text && [...copy.querySelectorAll("dw-text")].find((each) => selection.containsNode(each, true));
  return first && { text, node: nodeOf(first) };
}
