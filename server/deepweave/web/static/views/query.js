// The SPARQL editor. The address holds the query, or a saved query's name and arguments.

import { go, refresh, state, there, url } from "../address.js";
import { get, read } from "../api.js";
import { button, field, fill, form, h } from "../dom.js";
import { label } from "../format.js";
import { announce, problem } from "../parts.js";
import { run } from "../query/answer.js";
import { editor } from "../query/editor.js";

const ARGUMENT = "param.";
const INPUT_TYPES = { integer: "number", decimal: "number", date: "date" };

export async function render({ domain }) {
  const all = await (await read(url("sparql/queries"))).json();
  const saved = all.find((each) => each.name === state().get("saved"));
  if (state().has("saved") && !saved) throw new Error(`No saved query is called “${state().get("saved")}”.`);
  const results = h("section.answer", { "aria-label": "Answer" });
  const fail = (error) => error.name !== "AbortError" && fill(results, problem(error));
  const given = saved && argumentsOf(saved, domain);
  const isReady = saved
    ? saved.parameters.every(({ name, required }) => !required || given[name])
    : state().has("query");
  let text = saved?.text ?? state().get("query") ?? (await example(domain));
  try {
    if (isReady && saved) text = await boundText(saved, given);
    if (isReady) run(text, results).catch(fail);
  } catch (error) {
    fail(error);
  }

  const item = ({ name }) =>
    h(
      "li",
      h(
        "a",
        { id: `saved-${name}`, href: show({ saved: name }), "aria-current": name === saved?.name && "page" },
        label(name),
      ),
    );
  const submit = (data) => visit({ query: data.get("query").replaceAll("\r\n", "\n") });
  return [
    h("h1", "SPARQL"),
    h(
      "p.lede",
      "The endpoint is ",
      h("code", location.origin + url("sparql")),
      ". The store's prefixes are already declared.",
    ),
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
          h(
            "div.row",
            h("button.primary", { id: "run" }, "Run"),
            h("small.muted", "Ctrl+Enter"),
            button(".end", "Copy link", (event) => copyLink(event.target.form)),
          ),
        ),
        results,
      ),
    ),
  ];
}

async function boundText({ name }, given) {
  return (await read(url(`sparql/queries/${name}`, { ...given, format: "sparql" }))).text();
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
    announce(
      field(
        "Copy this link",
        h("input", { value: link, readonly: true, onfocus: (event) => event.target.select() }),
      ),
    );
  }
}

function argumentsOf(saved, domain) {
  const value = ({ name, required, default: usual }) => {
    const isImplied = name === "domain" && (required || state().has("domain"));
    return state().get(ARGUMENT + name) ?? (isImplied ? domain?.name : usual);
  };
  return Object.fromEntries(saved.parameters.map((each) => [each.name, value(each)]));
}

function parameters(saved, given) {
  const input = ({ name, type, required, help }) =>
    h(
      "label.field",
      h("span", label(name)),
      h("input", {
        id: ARGUMENT + name,
        name: ARGUMENT + name,
        type: INPUT_TYPES[type],
        step: type === "decimal" && "any",
        value: String(given[name] ?? ""),
        required,
      }),
      h("small.muted", help),
    );
  const apply = (data) => visit({ domain: null, saved: saved.name, ...Object.fromEntries(data) });
  return h(
    "div.card.parameters",
    h("h3", label(saved.name)),
    h("p.muted", saved.description),
    saved.parameters.length > 0 &&
      form(".row", apply, saved.parameters.map(input), h("button", { id: "apply" }, "Apply")),
  );
}

/** A query for the attributes that most records have, with their units. */
async function example(domain) {
  if (!domain) return "SELECT * { ?subject ?predicate ?object }\nLIMIT 20";
  const {
    name: prefix,
    class_name: type,
    attributes,
  } = await get(`domains/${domain.name}/versions/${domain.version}`);
  const single = attributes.filter(({ name, many }) => !many && name !== "record" && name !== "source");
  const readable = single.filter(({ kind }) => !["link", "image", "unit"].includes(kind));
  const likeliest = readable
    .sort((a, b) => b.probability - a.probability)
    .slice(0, 4)
    .map((each) => each.name);
  const names = single
    .filter((each) => likeliest.includes(each.name) || likeliest.includes(each.unit_of))
    .map((each) => each.name);
  const variable = (name) => `?${name.replaceAll("-", "_")}`;
  return [
    `SELECT ${names.map(variable).join(" ")} ?source {`,
    `  ?record a ${prefix}:${type} ; dw:source/rdfs:label ?source .`,
    ...names.map((name) => `  OPTIONAL { ?record ${prefix}:${name} ${variable(name)} }`),
    "}",
    "LIMIT 20",
  ].join("\n");
}
