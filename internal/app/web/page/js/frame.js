// What belongs to the page as a whole: its dialogs, its shortcuts and the viewer's preferences.

import { byId } from "./dom.js";
import { arrows, hasModifier, isTyping, positionIn } from "./input.js";
import { recall, remember } from "./preferences.js";
import { focusResults } from "./results.js";
import { blank, update } from "./search.js";
import { switchTheme } from "./theme.js";

const help = byId("help", HTMLDialogElement);

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isTyping(event) || hasModifier(event) || document.querySelector("dialog[open]")) return;
  if (event.key === "/") byId("text", HTMLInputElement).select();
  else if (event.key === "?") help.showModal();
  else if (arrows[event.key]?.[0] && event.target === document.body) focusResults();
  else return;
  event.preventDefault();
}

/** The first click of two changes what lies under the pointer, so the second would hit something else. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  const { target } = event;
  if (event.detail < 2 || !(target instanceof Element) || !target.closest("#results, #detail, #chips")) return;
  if (target.closest("#previous, #next, input, .selecting")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A press and a release on the backdrop close a dialog. Safari has no closedby to do it. @param {HTMLDialogElement} dialog */
function closeOnBackdrop(dialog) {
  /** @param {MouseEvent} event */
  const isOutside = (event) => event.target === dialog && positionIn(event, dialog).some((at) => at < 0 || at > 1);
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => (pressedOutside = isOutside(event)));
  dialog.addEventListener("click", (event) => pressedOutside && isOutside(event) && dialog.close());
}

export function startFrame() {
  addEventListener("click", ignoreSecondClick, { capture: true });
  addEventListener("keydown", onKey);
  byId("skip").addEventListener("click", focusResults);
  byId("theme").addEventListener("click", switchTheme);
  byId("show-help").addEventListener("click", () => help.showModal());
  byId("home").addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    update(blank);
    scrollTo(0, 0);
  });
  for (const dialog of document.querySelectorAll("dialog")) {
    const close = dialog.querySelector(".close");
    close?.addEventListener("click", () => dialog.close());
    if (close) closeOnBackdrop(dialog);
  }

  const zoom = byId("zoom", HTMLInputElement);
  zoom.value = recall("zoom") || zoom.value;
  zoom.addEventListener("change", () => remember("zoom", zoom.value));
}
