// Short messages that go away by themselves.

import { byId } from "./dom.js";

const element = byId("toast");
let timer = 0;

/** @param {string} message */
export function toast(message) {
  element.hidePopover(); // Showing it anew lifts it above a dialog that opened since.
  element.showPopover();
  element.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => element.hidePopover(), 1500 + 50 * message.length);
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
  } catch {
    // Over plain HTTP from another machine, browsers offer no clipboard.
    prompt(`Copy ${what}:`, text);
  }
}
