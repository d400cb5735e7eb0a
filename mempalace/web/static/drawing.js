// Draws the graph that kg_graph gives, and lets it be moved and zoomed.

import { h, put, svg } from "./dom.js";
import { address } from "./places.js";

const MARGIN = 70, LEAST_WIDTH = 900, LEAST_HEIGHT = 460;
const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const words = (fact) => `${fact.subject} ${fact.predicate} ${fact.object}`;

function edges(graph, changes, spots) {
  const tones = new Map(changes.filter((each) => each.now).map((each) => [each.now.id, each.tone]));
  const isLink = (fact) => !graph.captions.includes(fact.predicate) && spots.has(fact.subject) && spots.has(fact.object);
  const gone = changes.filter((each) => each.before && isLink(each.before)).map((each) => [each.before, "ended"]);
  return [...gone, ...graph.links.map((fact) => [fact, tones.get(fact.id) ?? ""])];
}

function node(spot, { attributes, tone, isPresent, isCentre }) {
  const caption = attributes.find((fact) => /version/i.test(fact.predicate)) ?? attributes[0];
  const classes = ["node", tone, !isPresent && "absent", isCentre && "centre"].filter(Boolean).join(" ");
  return svg("a", { class: classes, href: address("entity", { name: spot.name }), tabindex: isPresent ? 0 : -1, "aria-label": spot.name, transform: `translate(${spot.x} ${spot.y})` },
    svg("title", {}, [spot.name, ...attributes.map((fact) => `${fact.predicate} ${fact.object}`)].join("\n")),
    svg("rect", { x: -49, y: -20, width: 98, height: 40, rx: 9 }),
    svg("text", { y: caption ? -2 : 5, class: spot.name.length > 11 && "long" }, short(spot.name, 16)),
    caption && svg("text", { y: 13, class: "caption" }, short(caption.object, 15)));
}

export function drawing() {
  const canvas = svg("svg", { role: "group", "aria-label": "The network" });
  let box, whole, dragged = 0;
  const look = (next) => canvas.setAttribute("viewBox", (box = next).join(" "));
  const zoom = (by) => look([box[0] + (box[2] * (1 - by)) / 2, box[1] + (box[3] * (1 - by)) / 2, box[2] * by, box[3] * by]);
  canvas.addEventListener("pointerdown", () => (dragged = 0));
  canvas.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const scale = canvas.getScreenCTM().a;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    look([box[0] - event.movementX / scale, box[1] - event.movementY / scale, box[2], box[3]]);
  };
  canvas.addEventListener("click", (event) => dragged > 5 && event.detail && event.preventDefault());
  const button = (text, label, onclick) => h("button", { "aria-label": label, onclick }, text);
  const buttons = h("div", { class: "zoom actions" }, button("+", "Zoom in", () => zoom(0.7)), button("−", "Zoom out", () => zoom(1 / 0.7)), button("Fit", "Fit to the window", () => look(whole)));

  function draw(graph, changes) {
    const spots = new Map(graph.nodes.map((spot) => [spot.name, spot]));
    const [right, bottom] = ["x", "y"].map((axis) => Math.max(...graph.nodes.map((spot) => spot[axis])));
    const width = Math.max(right + 2 * MARGIN, LEAST_WIDTH), height = Math.max(bottom + MARGIN, LEAST_HEIGHT);
    const frame = [(right - width) / 2, (bottom - height) / 2, width, height];
    if (String(frame) !== String(whole)) look((whole = frame));
    const lines = edges(graph, changes, spots);
    const tonesAt = (name) => lines.filter(([fact]) => fact.subject === name || fact.object === name).map(([, tone]) => tone);
    put(canvas,
      lines.map(([fact, tone]) => {
        const [from, to] = [spots.get(fact.subject), spots.get(fact.object)];
        return svg("line", { class: `link ${tone}`, x1: from.x, y1: from.y, x2: to.x, y2: to.y }, svg("title", {}, words(fact)));
      }),
      graph.nodes.map((spot) => {
        const attributes = graph.attributes.filter((fact) => fact.subject === spot.name);
        const own = changes.filter(({ before, now }) => (now ?? before).subject === spot.name && graph.captions.includes((now ?? before).predicate));
        const tones = [...tonesAt(spot.name), ...attributes.map((fact) => own.find((each) => each.now?.id === fact.id)?.tone ?? ""), ...own.filter((each) => !each.now).map(() => "ended")];
        const tone = tones.length && tones.every((each) => each === tones[0]) && tones[0] ? tones[0] : own.length > 0 && "changed";
        return node(spot, { attributes, tone, isPresent: tones.length > 0, isCentre: spot.name === graph.centre });
      }));
  }
  return { element: h("div", { class: "drawing" }, canvas, buttons), draw };
}
