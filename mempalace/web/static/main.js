// Shows the view that the address names.

import { activity } from "./activity.js";
import { keepToken } from "./api.js";
import { diaries } from "./diaries.js";
import { empty, failure, field, h, put } from "./dom.js";
import { drawer } from "./drawers.js";
import { entity } from "./entity.js";
import { addFact, fileDrawer } from "./forms.js";
import { network } from "./network.js";
import { palace } from "./palace.js";
import { here, refresh } from "./places.js";
import { search } from "./search.js";

const VIEWS = new Map(Object.entries({ network, entity, search, palace, drawer, diaries, activity }));
const main = document.querySelector("main");
const root = document.documentElement;
let latest = 0;

function signIn() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(encodeURIComponent(input.value.split("token=").pop().trim()));
    refresh();
  };
  return h("form", { class: "controls", onsubmit }, field("Token", input), h("button", { class: "primary" }, "Open"));
}

async function show() {
  if (location.hash.startsWith("#token=")) {
    keepToken(location.hash.slice("#token=".length));
    history.replaceState(null, "", "#/network");
  }
  const { view, state } = here();
  const turn = ++latest;
  main.ariaBusy = "true";
  let content;
  try {
    content = VIEWS.has(view) ? await VIEWS.get(view)(state) : empty("There is no such view.", "Choose one above.");
  } catch (error) {
    content = [failure(error), error.code === "unauthorized" && signIn()];
  }
  if (turn !== latest) return;
  const focused = main.contains(document.activeElement) && document.activeElement.name;
  put(main, content);
  main.ariaBusy = "false";
  document.title = `${state.name ?? state.q ?? view} · mempalace`;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#/${view}` ? "page" : null;
  const next = (focused && main.querySelector(`[name="${focused}"]`)) || main.querySelector("[autofocus]");
  (next ?? (turn > 1 ? main : null))?.focus({ preventScroll: !next });
}

root.dataset.theme = localStorage.getItem("theme") ?? "";
document.getElementById("theme").onclick = () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
};
document.getElementById("add-fact").onclick = () => addFact(here().state.name);
document.getElementById("file-drawer").onclick = () => fileDrawer(here().state);
addEventListener("hashchange", (event) => {
  if (event.isTrusted) {
    put(document.getElementById("outcome"));
    scrollTo(0, 0);
  }
  show();
});
show();
