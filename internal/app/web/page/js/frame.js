// What belongs to the page as a whole: its dialogs, its shortcuts and the viewer's preferences.

import { byId } from "./dom.js";
import { arrows, hasModifier } from "./input.js";
import { recall, remember } from "./preferences.js";
import { focusResults } from "./results.js";
import { blank, update } from "./search.js";
import { switchTheme } from "./theme.js";

const help = byId("help", HTMLDialogElement);

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing =
    event.target instanceof Element &&
    event.target.matches("input[type=text], input[type=number], input[type=date], select");
  if (typing || hasModifier(event) || document.querySelector("dialog[open]")) return;
  if (event.key === "/") byId("text", HTMLInputElement).select();
  else if (event.key === "?") help.showModal();
  else if (arrows[event.key]?.[0] && event.target === document.body) focusResults();
  else return;
  event.preventDefault();
}

export function startFrame() {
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
    if (close) dialog.setAttribute("closedby", "any");
  }

  const zoom = byId("zoom", HTMLInputElement);
  zoom.value = recall("zoom") || zoom.value;
  zoom.addEventListener("change", () => remember("zoom", zoom.value));
}
