// Changing the tags of one picture or many, and taking changes back.

import { ApiError, call, doWithout } from "./api.js";
import { refreshAll } from "./collection.js";
import { byId, fill, h } from "./dom.js";
import { counted, nameOf, sentence } from "./format.js";
import { isTyping } from "./input.js";
import { toast } from "./toast.js";

/** @import { Hit } from "./types.js" */

/** The most pictures that the server changes in one call. */
const batchSize = 1000;

const dialog = byId("tagger", HTMLDialogElement);
const nameField = byId("tag-name", HTMLInputElement);
const valueField = byId("tag-value", HTMLInputElement);
const undoButtons = [byId("undo-tags"), byId("detail-undo")];

/** The pictures that the dialog is open for. @type {Hit[]} */
let targets = [];
/** For each change, the requests that take it back, as the server wrote them. @type {string[][]} */
const undoable = [];
/** Changes are made one after another, so that they are undone in order. */
let queue = Promise.resolve();

/** @param {() => Promise<string>} change It returns what to say. */
function enqueue(change) {
  queue = queue.then(async () => {
    try {
      toast(await change());
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(sentence(error.message));
    }
    for (const button of undoButtons) button.hidden = undoable.length === 0;
    refreshAll();
  });
}

/**
 * @param {Hit[]} hits
 * @param {{action: string, name: string, value: string}} action
 */
export function changeTag(hits, action) {
  enqueue(async () => {
    /** @type {string[]} */
    const requests = [];
    let changed = 0;
    for (let start = 0; start < hits.length; start += batchSize) {
      const ids = hits.slice(start, start + batchSize).map(({ id }) => id);
      const reply = await call("tags", {}, { method: "PATCH", body: JSON.stringify({ ...action, ids }) });
      if (!reply.changed) continue;
      // It is listed at once, so that it can be undone even if a later batch fails.
      if (requests.length === 0) undoable.push(requests);
      requests.push(reply.undo);
      changed += reply.changed;
    }
    return changed ? `Changed ${action.name} of ${counted(changed, "picture")}.` : "Nothing needed to change.";
  });
}

function undo() {
  enqueue(async () => {
    const requests = undoable.at(-1);
    if (!requests) return "There is nothing to undo.";
    for (const body of requests) await call("pictures", {}, { method: "PATCH", body });
    undoable.pop();
    return "The last change of tags is undone.";
  });
}

/**
 * @param {string} list
 * @param {(string | number)[]} values
 */
const suggest = (list, values) => fill(byId(list), ...values.map((value) => h("option", { value })));

async function suggestValues() {
  const name = nameField.value.trim();
  /** @type {import("./types.js").Counts | undefined} */
  const counts = name ? await call("counts", { tag: name }).catch(doWithout) : undefined;
  suggest("tag-values", counts?.tags[name]?.map(({ value }) => value) ?? []);
}

/** @param {Hit[]} hits */
export async function openTagger(hits) {
  targets = hits;
  byId("tagger-title").textContent = `Tag ${hits.length === 1 ? nameOf(hits[0]) : counted(hits.length, "picture")}`;
  dialog.showModal();
  nameField.focus();
  nameField.select();
  suggest("tag-names", (await call("tags", { order: "useful" }).catch(doWithout))?.names ?? []);
}

export function startTagger() {
  nameField.addEventListener("change", suggestValues);
  byId("tagger-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const action = event.submitter?.getAttribute("value") ?? "add";
    if (action !== "remove" && !valueField.value.trim()) return valueField.focus();
    changeTag(targets, { action, name: nameField.value.trim(), value: valueField.value });
    dialog.close();
  });
  for (const button of undoButtons) button.addEventListener("click", undo);
  addEventListener("keydown", (event) => {
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
    if (isUndo && undoable.length && !event.defaultPrevented && !isTyping(event)) undo();
  });
}
