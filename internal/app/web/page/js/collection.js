// Keeps in touch with the server: its progress, its troubles, and changes of the collection.

import { ApiError, call, callAtOnce, doWithout, patience, watchLosses } from "./api.js";
import { byId } from "./dom.js";
import { counted, digits, sentence } from "./format.js";
import { signIn } from "./session.js";

/** @type {import("./types.js").Progress | undefined} */
export let progress;

/** @type {((own: boolean) => unknown)[]} */
const listeners = [];
/** Set when a call got no answer, so that what is on show may be out of date. */
let missedReply = false;
const pause = () =>
  new Promise((resolve) => setTimeout(resolve, progress?.indexing && !progress.pictures ? 250 : 1000));

/**
 * Calls a listener when results may differ, which includes the server's return. The next poll waits for it.
 * @param {(own: boolean) => unknown} listener Own is set for a change that this page has made.
 */
export function watchCollection(listener) {
  listeners.push(listener);
}

/** @param {import("./types.js").Progress} state */
function render({ indexing, counting, done, total, skipped = 0, offline = [], error }) {
  const meter = byId("progress", HTMLProgressElement);
  meter.hidden = !indexing;
  meter.value = total && done / total;
  const amount = total ? ` ${digits(done)} of ${digits(total)}${counting ? "+" : ""}` : "…";
  byId("indexing").textContent = indexing ? `Indexing${amount}` : "";
  byId("show-skipped").hidden = skipped === 0;
  byId("show-skipped").textContent = `${counted(skipped, "file")} skipped`;
  const troubles = [
    error && sentence(`indexing stopped: ${error}`),
    offline?.length && `Offline, but still searched: ${offline.join(", ")}`,
  ].filter(Boolean);
  byId("trouble").hidden = troubles.length === 0;
  if (byId("trouble").textContent !== troubles.join(" ")) byId("trouble").textContent = troubles.join(" ");
}

/** The open picture covers the page, so it has a notice of its own. @param {string} message Empty hides it. */
function showGone(message) {
  for (const notice of [byId("gone"), byId("detail-gone")]) {
    notice.textContent = message && `${sentence(message)} This page carries on when huedex is back.`;
    notice.hidden = !message;
  }
}

watchLosses(() => {
  missedReply = true;
  showGone("the server does not answer");
});

/** Waits until the server lets this page in. */
export async function connect() {
  for (;;) {
    try {
      await signIn();
      showGone("");
      return;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      showGone(error.message);
      await pause();
    }
  }
}

/** @returns {Promise<import("./types.js").Progress | undefined>} */
const askProgress = () => callAtOnce("progress", {}, { signal: AbortSignal.timeout(patience) }).catch(doWithout);

/** Notes the collection's state. A search that starts after this misses no change. */
export async function firstLook() {
  progress = await askProgress();
  if (progress) render(progress);
}

/** @type {((status: import("./types.js").Status) => void)[]} */
const statusListeners = [];

/** Calls a listener with the index's folders and methods, whenever they may differ. @param {typeof statusListeners[0]} listener */
export const watchStatus = (listener) => statusListeners.push(listener);

export async function loadStatus() {
  const status = await call("status").catch(doWithout);
  if (status) statusListeners.forEach((listener) => listener(status));
}

/** Shows a change that this page has just made, without waiting for the next poll. */
export async function refreshAll() {
  await firstLook();
  listeners.forEach((listener) => listener(true));
}

/** Polls for as long as the page is open. */
export async function followCollection() {
  for (;;) {
    await pause();
    if (document.hidden) continue;
    const before = progress;
    progress = await askProgress();
    if (!progress) {
      await connect();
      continue;
    }
    render(progress);
    showGone("");
    if (missedReply || progress.changes !== before?.changes || progress.indexing !== before.indexing) {
      missedReply = false;
      // If the server hangs in the middle of these, the next poll must still come.
      const tooLong = new Promise((resolve) => setTimeout(resolve, patience));
      await Promise.race([Promise.all(listeners.map((listener) => listener(false))), tooLong]);
    }
  }
}
