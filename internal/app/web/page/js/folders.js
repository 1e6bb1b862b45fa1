// The folder filter. It offers the indexed folders, and those below them that results have shown.

import { watchStatus } from "./collection.js";
import { byId, fill, h } from "./dom.js";
import { baseName, parentOf, separatorOf } from "./format.js";
import { search, update, watch } from "./search.js";
import { session } from "./session.js";

const field = byId("folder", HTMLInputElement);
const mostOffered = 500;
/** @type {PromiseWithResolvers<void>} */
const rootsKnown = Promise.withResolvers();

/** @type {string[]} */
let roots = [];
/** @type {Set<string>} */
const seen = new Set();

/** A folder's path from its indexed folder's own name on. @param {string} path */
function shorten(path) {
  const root = roots.find((root) => path === root || path.startsWith(root + separatorOf(root)));
  const ambiguous = root && roots.some((other) => other !== root && baseName(other) === baseName(root));
  return root && !ambiguous ? baseName(root) + path.slice(root.length) : path;
}

/** @param {string} typed */
function expand(typed) {
  if (/^([a-z]:)?[/\\]|^$/i.test(typed) || roots.length === 0) return typed;
  const root = roots.find((root) => typed.split(/[/\\]/)[0] === baseName(root));
  return root ? root + typed.slice(baseName(root).length) : roots[0] + separatorOf(roots[0]) + typed;
}

/** @param {import("./types.js").Hit[]} hits */
export function noteFolders(hits) {
  for (const { path } of hits) if (path && seen.size < mostOffered) seen.add(parentOf(path));
}

/** @param {import("./types.js").Status} status */
function learnRoots(status) {
  roots = session.folders ?? status.folders?.map(({ path }) => path) ?? [];
  byId("folder-filter").hidden = session.access === "public";
  if (field.value === search.folder) field.value = shorten(search.folder);
  rootsKnown.resolve();
}

export function startFolders() {
  watchStatus(learnRoots);
  field.addEventListener("focus", () => {
    const names = [...new Set([...roots, ...seen])].map(shorten).sort();
    fill(byId("folders"), ...names.map((value) => h("option", { value })));
  });
  field.addEventListener("change", () => rootsKnown.promise.then(() => update({ folder: expand(field.value.trim()) })));
  watch(["folder"], () => (field.value = shorten(search.folder)));
}
