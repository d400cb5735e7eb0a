// Draws the graph that kg_graph gives, and lets it be moved and zoomed.

import { h, put, svg } from "./dom.js";
import { address } from "./places.js";

const MARGIN = 70,
  LEAST_WIDTH = 900,
  LEAST_HEIGHT = 460;
const BENDS = [0, 60, -60, 120, -120, 180, -180],
  STEPS = [0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85];

// Names differ in their ends, as in access-switch-01, and not in their domain.
function short(text, most) {
  const bare = text.length > most ? text.replace(/(\.[a-z][\w-]*){2,}$/i, "") : text;
  return bare.length > most ? `${bare.slice(0, 5)}…${bare.slice(6 - most)}` : bare;
}

// Bent as little as keeps it from passing behind another node, to which it would seem to lead.
function route(from, to, spots) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const pulls = BENDS.map((bend) => [
    (from.x + to.x) / 2 - (dy * bend) / length,
    (from.y + to.y) / 2 + (dx * bend) / length,
  ]);
  const isClear = ([x, y]) =>
    STEPS.every((t) => {
      const along = (start, pull, end) => (1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t ** 2 * end;
      const [atX, atY] = [along(from.x, x, to.x), along(from.y, y, to.y)];
      return !spots.some(
        (spot) => spot !== from && spot !== to && Math.abs(spot.x - atX) < 55 && Math.abs(spot.y - atY) < 26,
      );
    });
  return `M${from.x} ${from.y}Q${pulls.find(isClear) ?? pulls[0]} ${to.x} ${to.y}`;
}

const words = (fact) => `${fact.subject} ${fact.predicate} ${fact.object}`;

function edges(graph, changes, spots) {
  const tones = new Map(changes.filter((each) => each.now).map((each) => [each.now.id, each.tone]));
  const isLink = (fact) =>
    !graph.captions.includes(fact.predicate) && spots.has(fact.subject) && spots.has(fact.object);
  const gone = changes.filter((each) => each.before && isLink(each.before)).map((each) => [each.before, "ended"]);
  return [...gone, ...graph.links.map((fact) => [fact, tones.get(fact.id) ?? ""])];
}

function node(spot, { attributes, tone, isPresent, isCentre }) {
  const caption = attributes.find((fact) => /version/i.test(fact.predicate)) ?? attributes[0];
  const values = attributes.filter((fact) => fact.predicate === caption.predicate);
  const classes = ["node", tone, !isPresent && "absent", isCentre && "centre"].filter(Boolean).join(" ");
  return svg(
    "a",
    {
      class: classes,
      href: address("entity", { name: spot.name }),
      tabindex: isPresent ? 0 : -1,
      "aria-label": spot.name,
      transform: `translate(${spot.x} ${spot.y})`,
    },
    svg("title", {}, [spot.name, ...attributes.map((fact) => `${fact.predicate} ${fact.object}`)].join("\n")),
    svg("rect", { x: -49, y: -20, width: 98, height: 40, rx: 9 }),
    svg("text", { y: caption ? -2 : 5, class: spot.name.length > 11 && "long" }, short(spot.name, 14)),
    caption &&
      svg(
        "text",
        { y: 13, class: "caption" },
        short(values.length > 1 ? `${values.length} values` : caption.object, 14),
      ),
  );
}

export function drawing() {
  const canvas = svg("svg", { role: "group", "aria-label": "The network" });
  let box,
    whole,
    dragged = 0;
  const look = (next) => canvas.setAttribute("viewBox", (box = next).join(" "));
  const zoom = (by) =>
    look([box[0] + (box[2] * (1 - by)) / 2, box[1] + (box[3] * (1 - by)) / 2, box[2] * by, box[3] * by]);
  canvas.addEventListener("pointerdown", () => (dragged = 0));
  canvas.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const scale = canvas.getScreenCTM().a;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    look([box[0] - event.movementX / scale, box[1] - event.movementY / scale, box[2], box[3]]);
  };
  canvas.addEventListener("click", (event) => dragged > 5 && event.detail && event.preventDefault());
  const button = (text, label, onclick) => h("button", { "aria-label": label, onclick }, text);
  const buttons = h(
    "div",
    { class: "zoom actions" },
    button("+", "Zoom in", () => zoom(0.7)),
    button("−", "Zoom out", () => zoom(1 / 0.7)),
    button("Fit", "Fit to the window", () => look(whole)),
  );

  function draw(graph, changes) {
    const spots = new Map(graph.nodes.map((spot) => [spot.name, spot]));
    const [right, bottom] = graph.size;
    const width = Math.max(right + 2 * MARGIN, LEAST_WIDTH),
      height = Math.max(bottom + MARGIN, LEAST_HEIGHT);
    const frame = [(right - width) / 2, (bottom - height) / 2, width, height];
    if (String(frame) !== String(whole)) {
      const middle = spots.get(graph.centre) ?? { x: right / 2, y: bottom / 2 };
      const legible = Math.min(innerWidth, 1400) * 1.7;
      whole = frame;
      look(width > legible ? [middle.x - legible / 2, middle.y - legible / 4, legible, legible / 2] : whole);
    }
    const lines = edges(graph, changes, spots);
    const tonesAt = (name) =>
      lines.filter(([fact]) => fact.subject === name || fact.object === name).map(([, tone]) => tone);
    put(
      canvas,
      lines.map(([fact, tone]) =>
        svg(
          "path",
          { class: `link ${tone}`, d: route(spots.get(fact.subject), spots.get(fact.object), graph.nodes) },
          svg("title", {}, words(fact)),
        ),
      ),
      graph.nodes.map((spot) => {
        const attributes = graph.attributes.filter((fact) => fact.subject === spot.name);
        const own = changes.filter(
          ({ before, now }) =>
            (now ?? before).subject === spot.name && graph.captions.includes((now ?? before).predicate),
        );
        const tones = [
          ...tonesAt(spot.name),
          ...attributes.map((fact) => own.find((each) => each.now?.id === fact.id)?.tone ?? ""),
          ...own.filter((each) => !each.now).map(() => "ended"),
        ];
        const tone =
          tones.length && tones.every((each) => each === tones[0]) && tones[0] ? tones[0] : own.length > 0 && "changed";
        return node(spot, { attributes, tone, isPresent: tones.length > 0, isCentre: spot.name === graph.centre });
      }),
    );
  }
  return { element: h("div", { class: "drawing" }, canvas, buttons), draw };
}
