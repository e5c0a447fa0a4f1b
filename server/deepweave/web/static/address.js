// The page's state is its address: /app/VIEW?name=value.

const { root, role } = document.getElementById("app").dataset;

export const mayWrite = role === "writer";
export const isVisitor = role === "visitor";

export const state = () => new URLSearchParams(location.search);
export const currentView = () => location.pathname.slice(`${root}app/`.length) || "table";
export const isOwn = (link) =>
  link.origin === location.origin && (link.pathname === root || link.pathname.startsWith(`${root}app/`));

/** A copy of the parameters, in which a list repeats its name and an empty value removes it. */
export function changed(parameters, changes) {
  const result = new URLSearchParams(parameters);
  for (const [name, values] of Object.entries(changes)) {
    result.delete(name);
    for (const value of [values].flat()) if (value || value === 0) result.append(name, value);
  }
  return result;
}

/** A path on this server, which may lie under a proxy's prefix. */
export function url(path, parameters = {}) {
  const query = String(parameters instanceof URLSearchParams ? parameters : changed("", parameters));
  return root + path + (query && `?${query}`);
}

export const here = (changes) => url(`app/${currentView()}`, changed(state(), changes));
export const there = (view, parameters) => url(`app/${view}`, parameters);

export function go(address, { replace = false } = {}) {
  const isSame = new URL(address, location).href === location.href;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("popstate"));
}

/** Draws the view again after the store has changed. */
export const refresh = () => dispatchEvent(new Event("refresh"));
