// Keeps in touch with the server: its progress, its troubles, and changes of the collection.

import { ApiError, callAtOnce, doWithout } from "./api.js";
import { byId } from "./dom.js";
import { counted, digits, sentence } from "./format.js";
import { signIn } from "./session.js";

/** @type {import("./types.js").Progress | undefined} */
export let progress;

/** @type {(() => unknown)[]} */
const listeners = [];
const pause = () =>
  new Promise((resolve) => setTimeout(resolve, progress?.indexing && !progress.pictures ? 250 : 1000));

/**
 * Calls a listener when results may differ, which includes the server's return. The next poll waits for it.
 * @param {() => unknown} listener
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

/** Waits until the server lets this page in. */
export async function connect() {
  for (;;) {
    try {
      await signIn();
      byId("gone").hidden = true;
      return;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      byId("gone").textContent = `${sentence(error.message)} This page carries on when huedex is back.`;
      byId("gone").hidden = false;
      await pause();
    }
  }
}

/** @returns {Promise<import("./types.js").Progress | undefined>} */
const askProgress = () => callAtOnce("progress").catch(doWithout);

/** Notes the collection's state. A search that starts after this misses no change. */
export async function firstLook() {
  progress = await askProgress();
  if (progress) render(progress);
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
    if (progress.changes !== before?.changes || progress.indexing !== before.indexing) {
      await Promise.all(listeners.map((listener) => listener()));
    }
  }
}
