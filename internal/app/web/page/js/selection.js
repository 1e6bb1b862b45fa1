// Choosing several pictures, and what can be done with them together.

import { ApiError, call } from "./api.js";
import { byId, h } from "./dom.js";
import { largestPage } from "./feed.js";
import { counted, digits, sentence } from "./format.js";
import { hasModifier, isTyping } from "./input.js";
import { session } from "./session.js";
import { openTagger } from "./tagger.js";
import { copy, toast } from "./toast.js";

/** @import { Feed } from "./feed.js" */
/** @import { Hit } from "./types.js" */

const mostSelected = 10_000;

/** It outlives a search, so that pictures can be gathered from several. @type {Map<string, Hit>} */
export const selection = new Map();
/** While it is set, a click selects a picture instead of opening it. */
export let selecting = false;
/** The id of the picture that a range starts from. */
let anchor = "";

/** @type {(() => void)[]} */
const listeners = [];
/** @param {() => void} listener */
export const watchSelection = (listener) => listeners.push(listener);

/** @param {boolean} on */
function setSelecting(on) {
  selecting = on;
  if (!on) selection.clear();
  byId("selection").hidden = !on;
  byId("select").ariaPressed = String(on);
  byId("results").classList.toggle("selecting", on);
  byId("selected").textContent = `${digits(selection.size)} selected`;
  byId("tag-selected").hidden = session?.access !== "write";
  byId("export-selected").hidden = session?.access === "public";
  byId("copy-selected").textContent =
    ![...selection.values()].some(({ path }) => path) && selection.size ? "Copy keys" : "Copy paths";
  for (const action of byId("selection").querySelectorAll(".button")) action.ariaDisabled = String(!selection.size);
  listeners.forEach((listener) => listener());
}

/**
 * Selects a picture or lets it go. With range, it selects all from the one before to this one.
 * @param {Hit[]} hits
 * @param {string} id
 * @param {boolean} range
 */
export function select(hits, id, range) {
  const [from, to] = [anchor, id].map((end) => hits.findIndex((hit) => hit.id === end));
  if (range && from >= 0 && selection.size) {
    for (const hit of hits.slice(Math.min(from, to), Math.max(from, to) + 1)) selection.set(hit.id, hit);
  } else if (!selection.delete(id)) {
    selection.set(id, hits[to]);
  }
  anchor = id;
  setSelecting(true);
}

/** @param {Feed | undefined} feed */
async function selectAll(feed) {
  if (!feed) return;
  byId("selected").textContent = "Selecting…";
  let more = true;
  while (selecting && more && feed.hits.length < mostSelected) more = await feed.more(largestPage);
  if (!selecting) return;
  for (const hit of feed.hits) selection.set(hit.id, hit);
  if (!feed.complete) toast(`Only the first ${counted(feed.hits.length, "result")} are selected.`);
  setSelecting(true);
}

function copyNames() {
  const names = [...selection.values()].map(({ path, key, id }) => path ?? key ?? id);
  if (names.length) copy(names.join("\n"), counted(names.length, "line"));
}

async function exportTable() {
  if (!selection.size) return;
  try {
    const href = URL.createObjectURL(await call("export", { id: [...selection.keys()] }, { asFile: true }));
    h("a", { href, download: "pictures.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(sentence(error.message));
  }
}

/** @param {() => Feed | undefined} shownFeed */
export function startSelection(shownFeed) {
  byId("select").addEventListener("click", () => setSelecting(!selecting));
  byId("select-all").addEventListener("click", () => selectAll(shownFeed()));
  byId("select-none").addEventListener("click", () => {
    setSelecting(false);
    byId("select").focus();
  });
  byId("tag-selected").addEventListener("click", () => selection.size && openTagger([...selection.values()]));
  byId("export-selected").addEventListener("click", exportTable);
  byId("copy-selected").addEventListener("click", copyNames);
  addEventListener("keydown", (event) => {
    if (!selecting || isTyping(event) || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") setSelecting(false);
    else if (event.key === "a" && hasModifier(event)) selectAll(shownFeed());
    else if (event.key === "t" && !hasModifier(event) && !byId("tag-selected").hidden) byId("tag-selected").click();
    else return;
    event.preventDefault();
  });
}
