// A site is taught by clicks on its saved pages, and the wrapper is learned again after each.

import { go, here, isVisitor, refresh, state } from "../address.js";
import { get, newestOntology, send } from "../api.js";
import { field, fill, h, select } from "../dom.js";
import { empty, problem } from "../parts.js";
import { Examples } from "../teach/examples.js";
import { pageFrame } from "../teach/frame.js";
import { outcome } from "../teach/outcome.js";

const PAUSE_MILLISECONDS = 400;

// The work waits here while another view is shown.
const uploads = new Map(); // by name
const lessons = new Map(); // the examples of each stored source, and under "" those of uploads
const storedPages = new Map(); // by id, so that an example's page stays the same object
let latest; // the newest request to learn; answers to earlier ones are dropped

export function receive(files) {
  for (const file of files) uploads.set(file.name, { id: file.name, name: file.name, file });
  if (files.length) go(here({ source: null, page: files[0].name }), { replace: true });
  refresh();
}

export async function render({ domains, builtin }) {
  if (isVisitor)
    return [h("h1", "Teach a site"), empty("This is a public view", "Only its publisher can teach.")];
  const source = state().get("source") ?? "";
  const [{ sources }, pages] = await Promise.all([
    get("sources"),
    source ? pagesOf(source) : [...uploads.values()],
  ]);
  const page =
    pages.find((each) => each.id === state().get("page")) ??
    pages.toSorted((a, b) => b.records - a.records)[0];
  const choose = (changes) => go(here(changes), { replace: true });
  const picker = h("input.unseen", {
    id: "files",
    type: "file",
    multiple: true,
    onchange: () => receive([...picker.files]),
  });
  const sites = [["", "Saved pages of mine"], ...sources.map((each) => each.name)];
  const names = [...new Set([...domains.map((each) => each.name), ...builtin])];
  return [
    h("h1", "Teach a site"),
    h("p.lede", "Show the values that you want in one record, and get them from all of the site's pages."),
    h(
      "div.row",
      field(
        "Site",
        select(
          { id: "site", onchange: ({ target }) => choose({ source: target.value, page: null }) },
          sites,
          source,
        ),
      ),
      page &&
        field(
          "Page",
          select(
            { id: "page", onchange: ({ target }) => choose({ page: target.value }) },
            pages.map((each) => [each.id, each.name]),
            page.id,
          ),
        ),
      page?.file && h("label.button", picker, "More pages"),
    ),
    !page &&
      h(
        "label.drop",
        picker,
        h("b", "Drop pages of one site here"),
        h("span.muted", "or choose files: HTML or MHTML"),
      ),
    page && bench(page, source, await attributesOf(page.domain), names),
  ];
}

async function pagesOf(source) {
  const { pages } = await get("pages", { source });
  for (const page of pages)
    if (!storedPages.has(page.id)) storedPages.set(page.id, { ...page, name: page.page });
  return pages.map((page) => storedPages.get(page.id));
}

async function attributesOf(domain) {
  if (!domain) return [];
  const { attributes } = await newestOntology(domain);
  return attributes.filter((each) => each.kind !== "unit").map((each) => each.name);
}

function bench(page, source, attributes, domains) {
  if (!lessons.has(source)) lessons.set(source, new Examples());
  const examples = lessons.get(source);
  const found = h("div");
  const frame = pageFrame(page, {
    onPick: (...picked) => examples.pick(...picked),
    onLeave: examples.focus,
    onLoad: learn,
  });
  Object.assign(examples, { onChange: learn, enterPage: frame.enter });
  examples.turnTo(page, attributes);

  async function learn() {
    const request = (latest = {});
    const given = examples.given();
    frame.mark(
      "given",
      given.filter((each) => each.page === page).flatMap((each) => Object.values(each.nodes).flat()),
    );
    frame.mark("found", []);
    const bar = h("progress", { "aria-label": "Learning" });
    found.inert = true; // what it shows is out of date
    found.prepend(bar);
    await new Promise((resume) => setTimeout(resume, PAUSE_MILLISECONDS));
    const pages = [...new Set([page, ...given.map((each) => each.page)])];
    const lesson =
      request === latest &&
      given.length &&
      (await send("POST", "learn", upload(given, pages), bar).catch((error) => error));
    if (request !== latest) return bar.remove();
    found.inert = false;
    fill(found, lesson instanceof Error ? problem(lesson) : lesson ? outcome(lesson, pages, domains) : null);
    frame.mark("found", lesson.pages?.find((each) => each.page === page.name)?.nodes);
  }

  const whole = h("div", h("div.bench", examples.element, frame.element), found);
  requestAnimationFrame(() => whole.isConnected && frame.open());
  return whole;
}

function upload(given, pages) {
  const data = new FormData();
  data.set("examples", JSON.stringify(given.map((each) => ({ ...each, page: each.page.id }))));
  for (const page of pages) data.append(page.file ? "pages" : "stored", page.file ?? page.id);
  return data;
}
