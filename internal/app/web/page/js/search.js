// The search: the one state that all controls read and write, kept in the address.

import { toParameters } from "./api.js";

export const noFilters = {
  folder: "",
  type: /** @type {string[]} */ ([]),
  min_width: "",
  min_height: "",
  orientation: "",
  taken: "",
  tag: /** @type {string[]} */ ([]),
  range: /** @type {string[]} */ ([]),
  where: "",
};

export const noQuery = {
  q: "",
  like: /** @type {string[]} */ ([]),
  unlike: /** @type {string[]} */ ([]),
  /** The part of a liked picture that is meant, as in "7:10%,10%,50%,50%". */
  region: "",
  sketch: "",
};

export const blank = {
  ...noQuery,
  ...noFilters,
  background: "",
  group_by: "",
  method: "",
  versus: "",
  sort: "",
  view: "",
};

/** @typedef {typeof blank} Search */
/** @typedef {keyof Search} Key */

/**
 * What changed the search. Changes of one gesture in a row make one step of Back.
 * @typedef {"click" | "history" | "type" | "drag" | "view"} Cause
 */

/** @param {Partial<Search>} fields */
export const keysOf = (fields) => /** @type {Key[]} */ (Object.keys(fields));

export let search = readAddress();

/** @type {{keys: Key[], listener: (cause: Cause, changed: Key[]) => unknown}[]} */
const watchers = [];
/** @type {Cause | undefined} */
let gesture;
let pendingWrite = 0;
/** Tells the index from others. An address that has ids has this too. */
let index = new URLSearchParams(location.search).get("index") ?? "";

/** @param {string} name */
export const setIndex = (name) => (index = name);

function readAddress() {
  const parameters = new URLSearchParams(location.search);
  const entries = keysOf(blank).map((key) => [
    key,
    Array.isArray(blank[key]) ? parameters.getAll(key) : (parameters.get(key) ?? ""),
  ]);
  return /** @type {Search} */ (Object.fromEntries(entries));
}

/** @param {Partial<Search>} changes */
export function addressOf(changes) {
  const next = { ...search, ...changes };
  const hasIds = next.view || next.like.length || next.unlike.length;
  const parameters = String(toParameters({ ...next, index: hasIds ? index : "" }));
  return location.pathname + (parameters && `?${parameters}`);
}

function writePending() {
  if (!pendingWrite) return;
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history.replaceState(history.state, "", addressOf({}));
}

/** @param {Search} next */
const changesTo = (next) => keysOf(blank).filter((key) => String(next[key]) !== String(search[key]));

/**
 * @param {Search} next
 * @param {Cause} cause
 */
function adopt(next, cause) {
  const changed = changesTo(next);
  search = next;
  for (const { keys, listener } of watchers) {
    if (keys.some((key) => changed.includes(key))) listener(cause, changed);
  }
}

/**
 * @param {Partial<Search>} changes
 * @param {Cause} [cause]
 */
export function update(changes, cause = "click") {
  if (addressOf(changes) === addressOf({})) return;
  if (cause === gesture && cause !== "click") {
    pendingWrite ||= setTimeout(writePending, 250); // Browsers limit how often the address may change.
  } else {
    writePending();
    history.pushState(String(changesTo({ ...search, ...changes })), "", addressOf(changes));
  }
  gesture = cause;
  adopt({ ...search, ...changes }, cause);
}

/** Corrects the search, with no step of Back. @param {Partial<Search>} changes */
export function replaceSearch(changes) {
  history.replaceState(history.state, "", addressOf(changes));
  adopt({ ...search, ...changes }, "history");
}

/** Whether the step that Back would undo changed this field and no other. @param {Key} key */
export const lastStepChanged = (key) => history.state === key;

export function endGesture() {
  writePending();
  gesture = undefined;
}

/**
 * Calls a listener now, and whenever one of some fields changes.
 * @param {Key[]} keys
 * @param {(cause: Cause, changed: Key[]) => unknown} listener
 */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
  listener("history", keys);
}

/**
 * @param {string[]} list
 * @param {string} item
 */
export const toggled = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);

/**
 * Asks for more, or less, like a picture.
 * @param {"like" | "unlike"} verdict
 * @param {string} id
 */
export function judge(verdict, id) {
  const [like, unlike] = [search.like, search.unlike].map((ids) => ids.filter((other) => other !== id));
  (verdict === "like" ? like : unlike).push(id);
  update({ like, unlike, view: "" });
}

addEventListener("popstate", () => {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  gesture = undefined;
  adopt(readAddress(), "history");
});
