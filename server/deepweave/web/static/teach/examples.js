// The fields and the example records. One field of one example waits for the next value that is picked.

import { button, field, fill, form, h } from "../dom.js";
import { announce } from "../parts.js";

export class Examples {
  fields = [];
  records = []; // each has its page, and a Map of values by field; a value has its text and node
  #page;
  #waiting = {};
  #picked;
  #list = h("div");
  #suggestions = h("datalist", { id: "attributes" });
  #name = h("input", { id: "field", name: "name", list: "attributes", required: true, autocomplete: "off" });
  #link = h("input", { type: "checkbox" });

  onChange; // the view sets these two
  enterPage;

  constructor() {
    this.element = h(
      "section.examples",
      { "aria-label": "Examples" },
      form(
        ".row",
        () => this.#addField(),
        field("Field", this.#name),
        h("button", "Add field"),
        this.#suggestions,
      ),
      this.#list,
    );
  }

  /** The examples that have a value, as the API takes them. */
  given() {
    const filled = ({ values }) =>
      [...values]
        .map(([name, own]) => [name, own.filter((value) => value.text)])
        .filter(([, own]) => own.length);
    const part = (entries, key) =>
      Object.fromEntries(entries.map(([name, own]) => [name, own.map((each) => each[key])]));
    return this.records
      .map((record) => [record.page, filled(record)])
      .filter(([, entries]) => entries.length)
      .map(([page, entries]) => ({ page, fields: part(entries, "text"), nodes: part(entries, "node") }));
  }

  turnTo(page, attributes) {
    this.#page = page;
    fill(
      this.#suggestions,
      attributes.map((value) => h("option", { value })),
    );
    this.#start(this.#onPage()[0] ?? this.#addRecord());
  }

  /** With Shift the value joins the last one picked. A double click takes a word in its place. */
  pick(value, link, { shiftKey: isAnother, detail: clicks }) {
    const { record, name } = ((isAnother || clicks > 1) && this.#picked) || this.#waiting;
    if (!name) return (announce("Name a field first."), this.#name.focus());
    const taken = (this.#link.checked && link) || value;
    record.values.set(name, [...(isAnother ? (record.values.get(name) ?? []) : []), taken]);
    this.#link.checked = false;
    this.#picked = { record, name };
    this.#waiting = { record, name: this.fields.find((each) => !record.values.has(each)) ?? name };
    this.#draw();
    this.onChange();
  }

  focus = () => (this.#list.querySelector("[aria-current] input") ?? this.#name).focus();

  #onPage = () => this.records.filter((record) => record.page === this.#page);

  #addRecord() {
    this.records.push({ page: this.#page, values: new Map() });
    return this.records.at(-1);
  }

  #start(record) {
    this.#waiting = { record, name: this.fields[0] };
    this.#picked = null;
    this.#draw();
  }

  #addField() {
    const name = this.#name.value.trim();
    if (!name) return;
    if (!this.fields.includes(name)) this.fields.push(name);
    this.#name.value = "";
    this.#waiting.name = name;
    this.#draw();
    this.focus();
  }

  #removeField(name) {
    this.fields = this.fields.filter((each) => each !== name);
    for (const record of this.records) record.values.delete(name);
    this.#start(this.#waiting.record);
    this.focus();
    this.onChange();
  }

  #draw() {
    const another = () => (this.#start(this.#addRecord()), this.focus());
    const card = (record, place) =>
      h(
        "fieldset",
        h("legend", `Example ${place + 1}`),
        this.fields.map((name) => this.#row(record, name, place)),
      );
    fill(
      this.#list,
      this.fields.length
        ? [
            h(
              "p.muted",
              { role: "status" },
              "Click the ",
              h("b", this.#waiting.name),
              " in the page, or select part of a text. Shift-click adds a second value. With the keyboard, type the value, or press Enter to go into the page.",
            ),
            this.#onPage().map(card),
            h(
              "div.row",
              button("", "Another example", another),
              h("label.check", this.#link, "Take the link's address"),
            ),
          ]
        : h(
            "p.muted",
            "Name a field that you want, such as title or price. Then click its value in the page.",
          ),
    );
  }

  #row(record, name, place) {
    const values = record.values.get(name) ?? [{ text: "" }];
    const input = (value) =>
      h("input", {
        value: value.text,
        dir: "auto",
        "aria-label": `${name} of example ${place + 1}`,
        onfocus: () => {
          this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
          this.#list.querySelector("[role=status] b").textContent = name;
          row.ariaCurrent = "true";
          this.#waiting = { record, name };
        },
        onkeydown: (event) => event.key === "Enter" && !event.target.value && this.enterPage(),
        onchange: ({ target }) => {
          const text = target.value.trim();
          Object.assign(value, { text, node: value.text.includes(text) ? value.node : null });
          record.values.set(name, values);
          this.onChange();
        },
      });
    const isWaiting = this.#waiting.record === record && this.#waiting.name === name;
    const row = h(
      "div.given",
      { "aria-current": isWaiting && "true" },
      h("span", name),
      h("div", values.map(input)),
      !place &&
        button(".small", "×", () => this.#removeField(name), { "aria-label": `Remove the field ${name}` }),
    );
    return row;
  }
}
