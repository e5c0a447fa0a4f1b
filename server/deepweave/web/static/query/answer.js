// Runs a query, and shows its answer: rows, a graph, or yes or no.

import { url } from "../address.js";
import { read } from "../api.js";
import { fill, h, table } from "../dom.js";
import { count, number } from "../format.js";
import { empty, menu } from "../parts.js";

const MOST_ROWS = 500;
const MOST_CHARACTERS = 200_000;
const TABLES = { csv: "CSV", tsv: "TSV", json: "JSON", xml: "XML" };
const GRAPHS = { turtle: "Turtle", jsonld: "JSON-LD" };

export async function run(query, results) {
  fill(results, h("progress", { "aria-label": "Running" }));
  const headers = { Accept: "application/sparql-results+json, text/turtle;q=0.9" };
  const response = await read(url("sparql"), {
    method: "POST",
    body: new URLSearchParams({ query }),
    headers,
  });
  const heading = (text, formats) => {
    const link = ([format, name]) =>
      h("a", { href: url("sparql", { query, format }), download: `answer.${format}` }, name);
    return h(
      "div.row",
      h("b", { role: "status" }, text),
      h("div.end", menu("Download", Object.entries(formats).map(link))),
    );
  };
  if (!response.headers.get("Content-Type").includes("json")) {
    const turtle = await response.text();
    const title = turtle.length > MOST_CHARACTERS ? "The start of the graph" : "A graph";
    return fill(
      results,
      heading(title, GRAPHS),
      h("pre.card", { tabindex: 0 }, turtle.slice(0, MOST_CHARACTERS)),
    );
  }
  const answer = await response.json();
  if ("boolean" in answer) return fill(results, empty(answer.boolean ? "Yes" : "No"));
  const [names, rows] = [answer.head.vars, answer.results.bindings];
  if (!rows.length) return fill(results, empty("No rows", "The query ran, and nothing matches it."));
  const cells = rows.slice(0, MOST_ROWS).map((row) => names.map((name) => cell(row[name])));
  const headings = names.map((name, place) =>
    h(cells[0][place].matches(".number") ? "th.number" : "th", name),
  );
  const total =
    rows.length > MOST_ROWS
      ? `The first ${MOST_ROWS} of ${number(rows.length)} rows`
      : count(rows.length, "row");
  fill(results, heading(total, TABLES), table("Rows", headings, cells));
}

function cell(term) {
  if (!term) return h("td");
  const { type, value, datatype } = term;
  if (type === "uri") return h("td.iri", h("a", { href: url("lookup", { iri: value }) }, value));
  if (/#date/.test(datatype)) return h("td.short", value);
  if (type === "triple")
    return h(
      "td",
      Object.values(value).map((part) => `${part.value} `),
    );
  return h(
    /#(integer|decimal|double|float)$/.test(datatype) ? "td.number" : "td",
    { dir: "auto" },
    type === "bnode" ? `_:${value}` : value,
  );
}
