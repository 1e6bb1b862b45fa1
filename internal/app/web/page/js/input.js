// Dragging and arrow keys, as several controls use them.

import { clamp } from "./dom.js";
import { whenParsed } from "./parts.js";
import { endGesture } from "./search.js";

/** @type {Partial<Record<string, [number, number]>>} */
export const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {KeyboardEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** Whether a key goes into a field. @param {KeyboardEvent} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("input:is([type=text], [type=number], [type=date]), select");

/**
 * Where a pointer is, from 0 to 1 inside an element.
 * @param {MouseEvent} event
 * @param {Element} element
 * @returns {[number, number]}
 */
export function positionIn(event, element) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

/**
 * Follows a mouse, pen or finger from where it is pressed. One drag is one step of Back.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent, first: boolean) => void} onMove
 */
export function onDrag(element, onMove) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    element.setPointerCapture(event.pointerId);
    onMove(event, true);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.isPrimary && element.hasPointerCapture(event.pointerId)) onMove(event, false);
  });
  for (const type of ["lostpointercapture", "blur"]) element.addEventListener(type, () => whenParsed(endGesture));
}

/**
 * Makes a table of buttons one stop for Tab, with arrow keys inside.
 * @param {HTMLElement} toolbar
 * @param {number} columns
 */
export function roveFocus(toolbar, columns) {
  const buttons = () => [...toolbar.querySelectorAll("button")];
  /** @param {EventTarget | null} current */
  const rest = (current) => buttons().forEach((each) => (each.tabIndex = each === current ? 0 : -1));
  const settle = () => rest(toolbar.querySelector(":focus") ?? buttons()[0]);
  settle();
  new MutationObserver(settle).observe(toolbar, { childList: true });
  toolbar.addEventListener("focusin", (event) => rest(event.target));
  toolbar.addEventListener("keydown", (event) => {
    const step = arrows[event.key];
    if (!step || hasModifier(event)) return;
    event.preventDefault();
    const all = buttons();
    const at = all.findIndex((each) => each === event.target);
    all[clamp(at + step[0] + columns * step[1], 0, all.length - 1)].focus();
  });
}
