// The SPARQL editor. The address holds the query, or a saved query's name and arguments.

import { go, refresh, state, there, url } from "../address.js";
import { get, read } from "../api.js";
import { button, field, fill, form, h, table } from "../dom.js";
import { editor } from "../editor.js";
import { count, label, number } from "../format.js";
import { announce, empty, menu, problem } from "../parts.js";

const MOST_ROWS = 500;
const MOST_CHARACTERS = 200_000;
const ARGUMENT = "param.";
const INPUT_TYPES = { integer: "number", decimal: "number", date: "date" };
const TABLES = { csv: "CSV", tsv: "TSV", json: "JSON", xml: "XML" };
const GRAPHS = { turtle: "Turtle", jsonld: "JSON-LD" };

export async function render({ domain }) {
  const all = await (await read(url("sparql/queries"))).json();
  const saved = all.find((each) => each.name === state().get("saved"));
  if (state().has("saved") && !saved) throw new Error(`No saved query is called “${state().get("saved")}”.`);
  const results = h("section.answer", { "aria-label": "Answer" });
  const fail = (error) => error.name !== "AbortError" && fill(results, problem(error));
  const given = saved && argumentsOf(saved, domain);
  const isReady = saved ? saved.parameters.every(({ name, required }) => !required || given[name]) : state().has("query");
  let text = saved?.text ?? state().get("query") ?? (await example(domain));
  if (saved && isReady) {
    const bound = read(url(`sparql/queries/${saved.name}`, { ...given, format: "sparql" }));
    text = await bound.then((response) => response.text(), (error) => void fail(error)) ?? text;
  }
  if (isReady && !results.firstChild) run(text, results).catch(fail);

  const item = ({ name }) =>
    h("li", h("a", { id: `saved-${name}`, href: show({ saved: name }), "aria-current": name === saved?.name && "page" }, label(name)));
  const submit = (data) => visit({ query: data.get("query").replaceAll("\r\n", "\n") });
  return [
    h("h1", "SPARQL"),
    h("p.lede", "The endpoint is ", h("code", location.origin + url("sparql")), ". The store's prefixes are already declared."),
    h(
      "div.beside",
      h("nav.saved", { "aria-label": "Saved queries" }, h("h2", "Saved queries"), h("ul", all.map(item))),
      h(
        "div",
        saved && parameters(saved, given),
        form(
          "",
          submit,
          editor(saved ? text.replace(/^(#.*\n|\n)+/, "") : text),
          h("div.row", h("button.primary", { id: "run" }, "Run"), h("small.muted", "Ctrl+Enter"), button(".end", "Copy link", (event) => copyLink(event.target.form))),
        ),
        results,
      ),
    ),
  ];
}

const show = (parameters) => there("query", { domain: state().get("domain"), ...parameters });

/** The same query is run again, since the store may have changed. */
function visit(parameters) {
  if (show(parameters) === location.pathname + location.search) refresh();
  else go(show(parameters));
}

async function copyLink({ elements: { query } }) {
  const isAsSaved = state().has("saved") && query.value === query.defaultValue;
  const link = isAsSaved ? location.href : location.origin + show({ query: query.value });
  try {
    await navigator.clipboard.writeText(link);
    announce("The link is copied.");
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP.
    announce(field("Copy this link", h("input", { value: link, readonly: true, onfocus: (event) => event.target.select() })));
  }
}

function argumentsOf(saved, domain) {
  const value = ({ name, default: usual }) => state().get(ARGUMENT + name) ?? (name === "domain" ? domain?.name : null) ?? usual;
  return Object.fromEntries(saved.parameters.map((each) => [each.name, value(each)]));
}

function parameters(saved, given) {
  const input = ({ name, type, required, help }) =>
    h(
      "label.field",
      h("span", label(name)),
      h("input", { id: ARGUMENT + name, name: ARGUMENT + name, type: INPUT_TYPES[type], step: type === "decimal" && "any", value: String(given[name] ?? ""), required }),
      h("small.muted", help),
    );
  const apply = (data) => visit({ saved: saved.name, ...Object.fromEntries(data) });
  return h(
    "div.card.parameters",
    h("h3", label(saved.name)),
    h("p.muted", saved.description),
    saved.parameters.length > 0 && form(".row", apply, saved.parameters.map(input), h("button", { id: "apply" }, "Apply")),
  );
}

/** A query for the attributes that most records have, with their units. */
async function example(domain) {
  if (!domain) return "SELECT * { ?subject ?predicate ?object }\nLIMIT 20";
  const { name: prefix, class_name: type, attributes } = await get(`domains/${domain.name}/versions/${domain.version}`);
  const single = attributes.filter(({ name, many }) => !many && name !== "record" && name !== "source");
  const readable = single.filter(({ kind }) => !["link", "image", "unit"].includes(kind));
  const likeliest = readable.sort((a, b) => b.probability - a.probability).slice(0, 4).map((each) => each.name);
  const names = single.filter((each) => likeliest.includes(each.name) || likeliest.includes(each.unit_of)).map((each) => each.name);
  const variable = (name) => `?${name.replaceAll("-", "_")}`;
  return [
    `SELECT ${names.map(variable).join(" ")} ?source {`,
    `  ?record a ${prefix}:${type} ; dw:source/rdfs:label ?source .`,
    ...names.map((name) => `  OPTIONAL { ?record ${prefix}:${name} ${variable(name)} }`),
    "}",
    "LIMIT 20",
  ].join("\n");
}

async function run(query, results) {
  fill(results, h("progress", { "aria-label": "Running" }));
  const headers = { Accept: "application/sparql-results+json, text/turtle;q=0.9" };
  const response = await read(url("sparql"), { method: "POST", body: new URLSearchParams({ query }), headers });
  const heading = (text, formats) => {
    const link = ([format, name]) => h("a", { href: url("sparql", { query, format }), download: `answer.${format}` }, name);
    return h("div.row", h("b", { role: "status" }, text), h("div.end", menu("Download", Object.entries(formats).map(link))));
  };
  if (!response.headers.get("Content-Type").includes("json")) {
    const turtle = await response.text();
    const title = turtle.length > MOST_CHARACTERS ? "The start of the graph" : "A graph";
    return fill(results, heading(title, GRAPHS), h("pre.card", { tabindex: 0 }, turtle.slice(0, MOST_CHARACTERS)));
  }
  const answer = await response.json();
  if ("boolean" in answer) return fill(results, empty(answer.boolean ? "Yes" : "No"));
  const [names, rows] = [answer.head.vars, answer.results.bindings];
  if (!rows.length) return fill(results, empty("No rows", "The query ran, and nothing matches it."));
  const cells = rows.slice(0, MOST_ROWS).map((row) => names.map((name) => cell(row[name])));
  const headings = names.map((name, place) => h(cells[0][place].matches(".number") ? "th.number" : "th", name));
  const total = rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${number(rows.length)} rows` : count(rows.length, "row");
  fill(results, heading(total, TABLES), table("Rows", headings, cells));
}

function cell(term) {
  if (!term) return h("td");
  const { type, value, datatype } = term;
  if (type === "uri") return h("td.iri", h("a", { href: url("lookup", { iri: value }) }, value));
  if (type === "triple") return h("td", Object.values(value).map((part) => `${part.value} `));
  return h(/#(integer|decimal|double|float)$/.test(datatype) ? "td.number" : "td", { dir: "auto" }, type === "bnode" ? `_:${value}` : value);
}
