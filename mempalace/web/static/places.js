// Addresses. All that a view shows is in its fragment, and the token never stays there.

import { h } from "./dom.js";

export function here() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || "network", state: Object.fromEntries(new URLSearchParams(query)) };
}

export function address(view, state = {}) {
  const query = new URLSearchParams(Object.entries(state).filter(([, value]) => value)).toString();
  return `#/${view}${query && "?"}${query}`;
}

export const link = (text, view, state) => h("a", { href: address(view, state) }, text);
export const entityLink = (name) => link(name, "entity", { name });
export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function go(view, state) {
  if (location.hash === address(view, state)) refresh();
  else location.hash = address(view, state);
}

export function filterForm(view, ...controls) {
  const onsubmit = (event) => {
    event.preventDefault();
    go(view, Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { class: "controls", onsubmit }, controls);
}

export function pager(view, state, size, total, key = "offset") {
  const from = Number(state[key] ?? 0);
  if (total <= size && !from) return null;
  const page = (text, offset) => link(text, view, { ...state, [key]: Math.max(offset, 0) });
  const range = h(
    "span",
    {},
    `${Math.min(from + 1, total)}–${Math.min(from + size, total)} of ${total.toLocaleString("en")}`,
  );
  return h(
    "p",
    { class: "pager" },
    from > 0 && page("← Newer", from - size),
    range,
    from + size < total && page("Older →", from + size),
  );
}

export const suggest = (names, make) =>
  names?.length > 0 && h("p", { class: "chips" }, "Did you mean", names.map(make));
