"""What a tab runs in its page. Each script returns one string, and an action starts only after it has."""

# Before the page's own scripts: keep count of what it waits for, since results may still come of it.
PREPARE = """(() => {
  const pending = new Set(), {setTimeout: set, clearTimeout: clear} = window;
  window[Symbol.for("deepweave")] = {pending, later: action => set(action)};
  window.setTimeout = (action, delay, ...rest) => {
    const id = set(action, delay, ...rest);
    if (!(delay > 3000)) { pending.add(id); set(() => pending.delete(id), delay); }
    return id;
  };
  window.clearTimeout = id => { pending.delete(id); clear(id); };
  const wait = () => { const mark = {}; pending.add(mark); return () => pending.delete(mark); };
  const {fetch} = window, {send} = XMLHttpRequest.prototype;
  window.fetch = (...given) => fetch(...given).finally(wait());
  XMLHttpRequest.prototype.send = function (body) {
    this.addEventListener("loadend", wait());
    return send.call(this, body);
  };
  addEventListener("beforeunload", () => set(wait(), 3000));
})()"""

STATE = """() => JSON.stringify([
  document.readyState != "complete" || window[Symbol.for("deepweave")].pending.size > 0,
  location.href, document.all.length, document.body?.textContent.length,
])"""

# The copy is made in a document without a window, where it loads nothing and runs nothing.
SNAPSHOT = """limit => {
  const root = document.documentElement;
  const copy = document.implementation.createHTMLDocument().importNode(root, true);
  const elements = window[Symbol.for("deepweave")].elements = [...root.querySelectorAll("*")];
  copy.querySelectorAll("*").forEach((twin, place) => {
    const element = elements[place];
    if (element.localName == "noscript") twin.remove();
    else if (element.localName == "input" && ["text", "search"].includes(element.type) && element.value)
      twin.setAttribute("value", element.value);
    else if (element.parentElement.checkVisibility() && document.body?.contains(element)
        && !element.matches("script, style, link, template, input, option, datalist")
        && getComputedStyle(element).display == "none")
      twin.setAttribute("hidden", "");
  });
  const html = (document.doctype ? "<!DOCTYPE html>" : "") + copy.outerHTML;
  return JSON.stringify([html.slice(0, limit + 1), document.characterSet, location.href]);
}"""

# A place is a tag and a number: the element is that one among those of its tag in the last snapshot.
ACT = """({fills, press, form}) => {
  const state = window[Symbol.for("deepweave")];
  const at = place => place && state.elements?.filter(each => each.localName == place[0])[place[1]];
  const fire = (element, type) => element.dispatchEvent(new Event(type, {bubbles: true}));
  state.later(() => {
    let box;
    for (const [place, values] of fills) {
      const element = at(place);
      if (!element) continue;
      if (["radio", "checkbox"].includes(element.type)) {
        const wanted = values.includes(element.value);
        if (element.checked != wanted && (wanted || element.type == "checkbox")) element.click();
        continue;
      }
      if (element.options) {
        for (const option of element.options) option.selected = values.includes(option.value);
      } else {
        // Through the prototype, or a framework that watches the property takes it for its own doing.
        box = element;
        Reflect.set(Object.getPrototypeOf(box), "value", values[0] ?? "", box);
      }
      fire(element, "input");
      fire(element, "change");
    }
    state.later(() => {
      const target = at(press), sent = at(form);
      for (const each of [target?.closest("a"), target?.form, sent]) each?.setAttribute("target", "_self");
      if (target) {
        target.scrollIntoView();
        target.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, composed: true}));
      } else if (sent) {
        const enter = {key: "Enter", keyCode: 13, which: 13, bubbles: true, cancelable: true};
        const isTaken = type => box?.dispatchEvent(new KeyboardEvent(type, enter)) === false;
        const taken = ["keydown", "keypress", "keyup"].filter(isTaken);
        if (!taken.length && sent.localName == "form") HTMLFormElement.prototype.requestSubmit.call(sent);
      }
    });
  });
  return "started";
}"""

# Up first, so that what watches the list's end sees it come into view again; a screen at a time, so that
# it is not skipped for a tall footer.
SCROLL = """() => {
  const state = window[Symbol.for("deepweave")], frame = () => new Promise(requestAnimationFrame);
  const scrolls = each =>
    each.scrollHeight > each.clientHeight + 50 && /auto|scroll/.test(getComputedStyle(each).overflowY);
  state.pending.add("scroll");
  state.later(async () => {
    const panes = [...document.querySelectorAll("body, body *")].filter(scrolls).slice(0, 5);
    for (const pane of [document.scrollingElement, ...panes]) {
      const end = pane.scrollHeight, step = Math.max(pane.clientHeight * 0.9, (end - pane.scrollTop) / 40);
      for (let top = pane.scrollTop - 2 * step; top < end; top += step) {
        pane.scrollTo({top, behavior: "instant"});
        await frame();
      }
    }
    dispatchEvent(new Event("scroll"));  // a list shorter than the window cannot move
    state.pending.delete("scroll");
  });
  return "started";
}"""
