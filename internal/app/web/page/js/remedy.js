// Finds the one part that keeps a search from running, by trying the search without each.

import { callAtOnce, doWithout } from "./api.js";
import { wordings } from "./chips.js";
import { requestOf } from "./request.js";
import { keysOf, noFilters, search, toggled } from "./search.js";

/** @import { Feed } from "./feed.js" */

/** The changes to try, the smallest first. @param {"method" | "versus"} slot */
function candidates(slot) {
  const spec = search[slot];
  const [name, options] = spec.split(/:(.*)/);
  /** @type {NonNullable<Feed["remedy"]>[]} */
  const all = [];
  if (options && !spec.includes("+")) all.push({ label: `Use ${name} without its options`, changes: { [slot]: name } });
  if (spec) all.push({ label: `Go without ${spec}`, changes: { [slot]: "" } });
  for (const key of [
    ...keysOf(noFilters),
    ...keysOf({ region: "", like: [], unlike: [], sketch: "", background: "", group_by: "" }),
  ]) {
    const current = search[key];
    for (const value of [current].flat().filter(Boolean)) {
      const wording = wordings[key]?.(value);
      const part = wording ? `“${wording}”` : `the ${Array.isArray(current) ? "picture" : key}`;
      all.push({
        label: `Go without ${part}`,
        changes: { [key]: Array.isArray(current) ? toggled(current, value) : "" },
      });
    }
  }
  return all;
}

/**
 * @param {Feed} feed One that the server refused.
 * @param {AbortSignal} signal
 */
export async function findRemedy(feed, signal) {
  if (![400, 403, 404, 409].includes(feed.error?.status ?? 0)) return;
  const slot = feed.spec === search.method ? "method" : "versus";
  for (const remedy of candidates(slot)) {
    const tried = { ...search, ...remedy.changes };
    const { fields, body } = await requestOf(tried);
    if (await callAtOnce("search", { ...fields, method: tried[slot], top: 1 }, { body, signal }).catch(doWithout)) {
      feed.remedy = remedy;
      return;
    }
  }
}
