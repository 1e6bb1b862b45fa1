// The canvas to paint a layout on.

import { tint } from "./color.js";
import { button, byId, clamp, fill, named } from "./dom.js";
import { arrows, onDrag, positionIn, roveFocus } from "./input.js";
import { decode, draw, encode, height, stroke, width } from "./raster.js";
import { blank, endGesture, keysOf, lastStepChanged, search, update, watch } from "./search.js";

const paints = {
  "sky blue": "#5aa9e6",
  navy: "#1b2f66",
  green: "#4c9a3f",
  yellow: "#f5cf3d",
  orange: "#f28330",
  red: "#d3302f",
  pink: "#f08fb8",
  purple: "#7a4bb8",
  brown: "#7d5637",
  white: "#ffffff",
  black: "#111111",
};

const canvas = byId("canvas", HTMLCanvasElement);
const paint = byId("paint", HTMLInputElement);
const size = byId("brush-size", HTMLInputElement);
const undoButton = byId("undo", HTMLButtonElement);

/** @type {[number, number]} */
let brush = [width / 2, height / 2];
let erasing = false;

/** @param {[number, number]} to */
function moveBrush(to) {
  brush = to;
  const { style } = byId("brush");
  style.left = `${(100 * to[0]) / width}%`;
  style.top = `${(100 * to[1]) / height}%`;
  style.width = `${(200 * size.valueAsNumber) / width}%`;
}

/**
 * @param {[number, number]} to
 * @param {boolean} first Whether the stroke starts there.
 */
function paintTo(to, first) {
  if (first) endGesture();
  const raster = decode(search.sketch);
  stroke(raster, first ? to : brush, to, size.valueAsNumber, erasing ? "" : paint.value);
  moveBrush(to);
  update({ sketch: encode(raster) }, "drag");
}

/**
 * @param {PointerEvent} event
 * @returns {[number, number]}
 */
function pixelAt(event) {
  const [x, y] = positionIn(event, canvas);
  return [x * width, y * height];
}

/** Undo is Back, for as long as that takes back a stroke, so the two never disagree. */
function undo() {
  if (undoButton.ariaDisabled === "true") return;
  undoButton.ariaDisabled = "true"; // until the browser has gone back
  endGesture();
  history.back();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = arrows[event.key];
  if (step) {
    /** @type {[number, number]} */
    const to = [clamp(brush[0] + 4 * step[0], 0, width), clamp(brush[1] + 4 * step[1], 0, height)];
    if (event.shiftKey) paintTo(to, !event.repeat);
    else moveBrush(to);
  } else if (event.key === " " || event.key === "Enter") {
    paintTo(brush, true);
  } else if (event.key === "z" && (event.ctrlKey || event.metaKey)) {
    undo();
  } else {
    return;
  }
  event.preventDefault();
}

export function startSketch() {
  const pots = Object.entries(paints).map(([name, hex]) => ({
    hex,
    element: tint(
      button({ class: "swatch", ...named(`Paint in ${name}`) }, () => choose(hex, false)),
      hex,
    ),
  }));
  /**
   * @param {string} color
   * @param {boolean} erase
   */
  function choose(color, erase) {
    [paint.value, erasing] = [color, erase];
    byId("eraser").ariaPressed = String(erase);
    for (const { hex, element } of pots) element.ariaPressed = String(!erase && hex === color);
  }
  fill(byId("paints"), ...pots.map(({ element }) => element));
  roveFocus(byId("paints"), 1);
  choose(paint.value, false);
  moveBrush(brush);

  paint.addEventListener("input", () => choose(paint.value, false));
  size.addEventListener("input", () => moveBrush([width / 2, height / 2]));
  byId("eraser").addEventListener("click", () => choose(paint.value, !erasing));
  undoButton.addEventListener("click", undo);
  byId("wipe").addEventListener("click", () => update({ sketch: "" }));
  onDrag(canvas, (event, first) => paintTo(pixelAt(event), first));
  canvas.addEventListener("pointermove", (event) => event.isPrimary && moveBrush(pixelAt(event)));
  canvas.addEventListener("keydown", onKey);

  watch(["sketch"], () => {
    draw(search.sketch, canvas);
    byId("easel-hint").hidden = Boolean(search.sketch);
    byId("wipe").ariaDisabled = String(!search.sketch);
  });
  watch(keysOf(blank), () => (undoButton.ariaDisabled = String(!lastStepChanged("sketch"))));
}
