// A text area for SPARQL: its transparent text lies over a coloured copy.

import { fill, h } from "../dom.js";

const TOKEN =
  /(?<comment>#.*)|(?<literal>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b\d[\d.]*)|(?<term><[^\s<>"]*>|\b[\w-]*:[\w-]*)|(?<variable>[?$]\w+)|(?<keyword>\b[A-Za-z_]\w*)|[^]/g;

export function editor(text) {
  const copy = h("pre", { "aria-hidden": "true" });
  const colour = () => {
    const pieces = [...area.value.matchAll(TOKEN)].map(({ 0: piece, groups }) => {
      const kind = Object.keys(groups).find((name) => groups[name]);
      return kind ? h(`span.${kind}`, piece) : piece;
    });
    fill(copy, h("span", pieces), "\n");
    copy.dataset.lines = area.value
      .split("\n")
      .map((_, index) => index + 1)
      .join("\n");
  };
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && area.form.requestSubmit();
  const properties = {
    id: "query",
    name: "query",
    "aria-label": "Query",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    required: true,
  };
  const area = h("textarea", { ...properties, oninput: colour, onkeydown }, text);
  colour();
  return h("div.editor", copy, area);
}
