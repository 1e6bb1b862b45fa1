// Pointing at the open picture: a click adds the color there, and a box searches by that region.

import { byId, clamp, h } from "./dom.js";
import { addColor } from "./parts.js";
import { noQuery, update } from "./search.js";
import { toast } from "./toast.js";

/** @typedef {{x: number, y: number}} Point In percent of the picture. */

const toggle = byId("detail-point");
/** A box with a shorter side, in percent, is taken for a click. */
const smallestSide = 2;
/** How far an arrow key moves, in percent. */
const keyStep = 4;
/** @type {Record<string, Point | undefined>} */
const arrows = {
  ArrowLeft: { x: -keyStep, y: 0 },
  ArrowRight: { x: keyStep, y: 0 },
  ArrowUp: { x: 0, y: -keyStep },
  ArrowDown: { x: 0, y: keyStep },
};

const isPointing = () => toggle.ariaPressed === "true";

/** @param {boolean} on */
function setPointing(on) {
  toggle.ariaPressed = String(on);
  byId("point-hint").hidden = !on;
  const surface = document.getElementById("point-surface");
  if (surface) surface.hidden = !on;
  if (on) surface?.focus();
}

/**
 * @param {HTMLImageElement} image
 * @param {Point} point
 */
async function addColorAt(image, { x, y }) {
  await image.decode().catch(() => {}); // The sharp picture may just be taking the small one's place.
  const context = h("canvas", { width: 1, height: 1 }).getContext("2d");
  if (!context || !image.naturalWidth) return;
  const pixel = (/** @type {number} */ percent, /** @type {number} */ size) =>
    Math.min(Math.floor((percent * size) / 100), size - 1);
  context.drawImage(image, pixel(x, image.naturalWidth), pixel(y, image.naturalHeight), 1, 1, 0, 0, 1, 1);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  if (alpha === 0) return toast("The picture is transparent there.");
  addColor(`#${[red, green, blue].map((level) => level.toString(16).padStart(2, "0")).join("")}`);
}

/**
 * @param {Point} from
 * @param {Point} to
 */
const boxOf = (from, to) => ({
  left: Math.min(from.x, to.x),
  top: Math.min(from.y, to.y),
  width: Math.abs(to.x - from.x),
  height: Math.abs(to.y - from.y),
});

/**
 * Returns the surface that lies over a picture while the user points at it.
 * @param {string} id
 * @param {HTMLImageElement} image
 */
export function pointingSurface(id, image) {
  const outline = h("i");
  const surface = h(
    "div",
    { id: "point-surface", tabindex: 0, role: "application", "aria-labelledby": "point-hint" },
    outline,
  );
  surface.hidden = !isPointing();
  let from = { x: 50, y: 50 };
  let to = from;
  let pressed = false;

  /**
   * @param {Point} point
   * @param {boolean} extend Whether the box keeps its first corner.
   */
  function moveTo({ x, y }, extend) {
    // Halves of a percent add up exactly, so a box never passes the edge.
    to = { x: clamp(Math.round(2 * x) / 2, 0, 100), y: clamp(Math.round(2 * y) / 2, 0, 100) };
    if (!extend) from = to;
    for (const [side, percent] of Object.entries(boxOf(from, to))) outline.style.setProperty(side, `${percent}%`);
  }

  /** @param {PointerEvent} event */
  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = surface.getBoundingClientRect();
    return { x: (100 * (clientX - left)) / width, y: (100 * (clientY - top)) / height };
  }

  function finish() {
    const box = boxOf(from, to);
    if (Math.min(box.width, box.height) < smallestSide) return addColorAt(image, from);
    const numbers = Object.values(box).map((percent) => `${percent}%`);
    return update({ ...noQuery, like: [id], region: `${id}:${numbers.join(",")}`, view: "" });
  }

  surface.addEventListener("pointerdown", (event) => {
    event.stopPropagation(); // It is no swipe.
    pressed = event.button === 0;
    surface.setPointerCapture(event.pointerId);
    moveTo(pointOf(event), false);
  });
  surface.addEventListener("pointermove", (event) => moveTo(pointOf(event), pressed));
  surface.addEventListener("pointercancel", () => (pressed = false));
  surface.addEventListener("pointerup", (event) => {
    event.stopPropagation();
    if (pressed) finish();
    pressed = false;
  });
  surface.addEventListener("keydown", (event) => {
    const arrow = arrows[event.key];
    if (arrow) moveTo({ x: to.x + arrow.x, y: to.y + arrow.y }, event.shiftKey);
    else if (event.key === "Enter") finish();
    else return;
    event.preventDefault();
    event.stopPropagation(); // The arrows do not turn to another picture.
  });
  moveTo(from, false);
  return surface;
}

export function startPointing() {
  toggle.addEventListener("click", () => setPointing(!isPointing()));
  byId("detail").addEventListener("close", () => setPointing(false));
}
