// Elements are built from nodes and text, never from markup, so text from pages stays text.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const isProperties = (value) => value?.constructor === Object;

/** h("a.button", {href, onclick}, "text", [more]). Absent children and false properties are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(isProperties(children[0]) ? children.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export const button = (selector, label, onclick, properties) =>
  h(`button${selector}`, { type: "button", onclick, ...properties }, label);

/** Each option is a value, or a value and its label. */
export function select(properties, options, chosen) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const option = ([value, label]) =>
    h("option", { value, selected: String(value) === String(chosen) }, label);
  return h("select", properties, pairs.map(option));
}

export function form(selector, onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(new FormData(event.target), event.submitter);
  };
  return h(`form${selector}`, { onsubmit }, children);
}

export const field = (label, control) => h("label.field", h("span", label), control);

/** Headings and cells are th and td elements, or else their content. */
export function table(label, headings, rows) {
  const cell = (tag) => (content) => (content instanceof HTMLTableCellElement ? content : h(tag, content));
  return scrolling(
    label,
    h(
      "table",
      h("thead", h("tr", headings.map(cell("th")))),
      h(
        "tbody",
        rows.map((row) => h("tr", row.map(cell("td")))),
      ),
    ),
  );
}

export const scrolling = (label, content) =>
  h("div.scrolls", { role: "region", "aria-label": label, tabindex: 0 }, content);

/** A list of terms, without those that have nothing to say. */
export function facts(pairs) {
  const stated = pairs.filter(([, value]) => present([value]).length);
  return h(
    "dl.facts",
    stated.map(([term, value]) => [h("dt", term), h("dd", value)]),
  );
}

/** A link out of deepweave. Any other scheme could run a script. */
export function outward(address, label = address, properties = {}) {
  if (!/^https?:\/\//i.test(address ?? "")) return null;
  return h("a", { href: address, rel: "noreferrer", target: "_blank", ...properties }, label);
}
