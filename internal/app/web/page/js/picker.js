// The color picker. It changes the color that is selected in the bar, or else adds one.

import { hexOf, hsvOf, tint } from "./color.js";
import { byId, clamp } from "./dom.js";
import { percent } from "./format.js";
import { arrows, hasModifier, onDrag, positionIn } from "./input.js";
import { editText, parts, selected, toggleSelection, watchParts, whenParsed } from "./parts.js";
import { endGesture } from "./search.js";
import { toast } from "./toast.js";

const shade = byId("shade");
const hue = byId("hue", HTMLInputElement);
const field = byId("hex", HTMLInputElement);

let color = hsvOf("#17a398");

function render() {
  const hex = hexOf(color);
  const knob = tint(byId("shade-knob"), hex);
  knob.style.left = `${100 * color.saturation}%`;
  knob.style.top = `${100 * (1 - color.value)}%`;
  byId("picker").style.setProperty("--hue", String(color.hue));
  shade.ariaValueNow = String(Math.round(100 * color.saturation));
  shade.ariaValueText = `saturation ${percent(color.saturation)}, brightness ${percent(color.value)}`;
  hue.value = String(color.hue);
  tint(byId("picked"), hex);
  if (document.activeElement !== field) field.value = hex;
}

/** @param {Partial<import("./color.js").HSV>} changes */
function pick(changes) {
  color = { ...color, ...changes };
  const hex = hexOf(color);
  whenParsed(() => {
    if (selected < 0) editText({ add: hex }, { cause: "drag", select: parts.length });
    else editText({ recolor: selected + 1, color: hex }, { cause: "drag", select: selected });
  }, "pick");
  render();
}

/**
 * @param {number} saturation
 * @param {number} value
 */
const pickShade = (saturation, value) => pick({ saturation: clamp(saturation, 0, 1), value: clamp(value, 0, 1) });

/** The picker lets go of a color that the search has already, so that the next one picked is added. */
function addPicked() {
  const hex = hexOf(color);
  if (!parts.some((part) => part.hex === hex)) return editText({ add: hex }, { select: parts.length });
  if (selected >= 0) toggleSelection(parts[selected]);
  toast(`${hex} is in the search. Pick another color to add it.`);
}

export function startPicker() {
  onDrag(shade, (event) => {
    const [x, y] = positionIn(event, shade);
    pickShade(x, 1 - y);
  });
  shade.addEventListener("keydown", (event) => {
    const step = arrows[event.key];
    if (!step || hasModifier(event)) return;
    event.preventDefault();
    pickShade(color.saturation + step[0] / 20, color.value - step[1] / 20);
  });
  hue.addEventListener("input", () => pick({ hue: hue.valueAsNumber }));
  hue.addEventListener("pointerup", () => whenParsed(endGesture));
  field.addEventListener("input", () => {
    if (field.value && field.validity.valid) pick(hsvOf(`#${field.value.trim().slice(-6)}`));
  });
  field.addEventListener("blur", render);
  byId("add-color").addEventListener("click", () => whenParsed(addPicked));
  watchParts(() => {
    // While the picker is in use, it is ahead of the text.
    const hex = parts[selected]?.hex;
    if (hex && hex !== hexOf(color) && !byId("picker").matches(":focus-within")) color = hsvOf(hex);
    render();
  });
}
