// The dialogs that write. Each sends its fields to one tool, and reports what the tool said.

import { call } from "./api.js";
import { failure, field, h, put, select } from "./dom.js";
import { link, refresh } from "./places.js";

const KINDS = ["knowledge", "decision", "goal", "preference", "correction", "schema-gap"];
const input = (label, name, more = {}) => field(label, h("input", { name, autocomplete: "off", ...more }));
const date = (label, name, placeholder) => input(label, name, { placeholder });
const words = (fact) => `${fact.subject} → ${fact.predicate} → ${fact.object}`;

function report(result, done) {
  const conflicts = (result.conflicts ?? []).map(
    (each) => `It conflicts with ${words(each)}; end or correct one of them.`,
  );
  const remarks = [result.note, result.warning, ...conflicts].filter(Boolean);
  const isUnchanged = result.changed === false || result.reason === "already_exists";
  const subject = result.drawer_id ? link("this drawer", "drawer", { id: result.drawer_id }) : result.fact;
  const line = h(
    "p",
    { class: remarks.length || isUnchanged ? "notice" : "notice good" },
    isUnchanged ? "Nothing changed: " : `${done} `,
    subject,
    ". ",
    remarks.join(" "),
  );
  put(document.getElementById("outcome"), line);
}

function ask({ title, about, tool, fixed, action, done }, ...fields) {
  const problem = h("div");
  const submit = h("button", { class: "primary" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      report(await call(tool, { ...fixed, ...Object.fromEntries(new FormData(event.target)) }), done);
      dialog.close();
      refresh();
    } catch (error) {
      put(problem, failure(error));
    }
    submit.disabled = false;
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h(
    "form",
    { onsubmit },
    h("h2", {}, title),
    about && h("p", {}, about),
    fields,
    problem,
    h("div", { class: "actions" }, cancel, submit),
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

export const fileDrawer = ({ wing, room }) =>
  ask(
    { title: "File a drawer", tool: "add_drawer", fixed: { added_by: "web" }, action: "File", done: "Filed" },
    input("Wing", "wing", { required: true, value: wing, placeholder: "A site or project" }),
    input("Room", "room", { required: true, value: room, placeholder: "A topic" }),
    field("Text", h("textarea", { name: "content", required: true, rows: 7 }), "wide"),
    field("Kind", select({ name: "kind" }, KINDS.slice(1), null, KINDS[0])),
    date("Happened", "occurred_at", "Now"),
  );

export const addFact = (subject) =>
  ask(
    { title: "Add a fact", tool: "kg_add", action: "Add", done: "Added" },
    input("Subject", "subject", { required: true, value: subject, placeholder: "edge-1" }),
    input("Predicate", "predicate", { required: true, placeholder: "runs_version" }),
    input("Object", "object", { required: true, placeholder: "17.12.1" }),
    input("Source", "source_file"),
    date("From", "valid_from", "Unknown, unless given"),
    date("Until", "valid_to", "Still true"),
  );

export const endFact = ({ subject, predicate, object }) =>
  ask(
    {
      title: "End a fact",
      about: `${words({ subject, predicate, object })} was true, and no longer is.`,
      tool: "kg_invalidate",
      fixed: { subject, predicate, object },
      action: "End",
      done: "Ended",
    },
    date("Ended", "ended", "Now"),
    input("Reason", "reason"),
  );

export const correctFact = (fact) =>
  ask(
    {
      title: "Correct a fact",
      about: `${words(fact)} was recorded wrongly. Fill in only what was wrong.`,
      tool: "kg_correct",
      fixed: { fact_id: fact.id },
      action: "Correct",
      done: "Corrected",
    },
    input("Object", "object", { placeholder: fact.object }),
    input("Reason", "reason"),
    date("From", "valid_from", fact.valid_from ?? "unknown"),
    date("Until", "valid_to", fact.valid_to ?? "open"),
    field("It was never true", h("input", { type: "checkbox", name: "retract", value: "true" }), "check"),
  );
