// The table of colors to add to the search with a click.

import { tint } from "./color.js";
import { button, byId, fill, named } from "./dom.js";
import { roveFocus } from "./input.js";
import { editText, parts, watchParts, whenParsed } from "./parts.js";

const tones = ["pale", "light", "", "deep", "dark"];

const families = {
  red: ["#f9d0cc", "#f08a80", "#d92b2b", "#a31621", "#5e1015"],
  orange: ["#fddcbd", "#fbad68", "#f27a1a", "#bf5012", "#73300f"],
  yellow: ["#fdf2c0", "#fbe272", "#f5c518", "#c4960c", "#77600f"],
  lime: ["#e6f2c2", "#c2de78", "#8fbc2e", "#648a1e", "#3d4f17"],
  green: ["#cdebd0", "#84cc8f", "#35a04e", "#1f7038", "#143f24"],
  teal: ["#c6ece8", "#72cfc6", "#17a398", "#0f766e", "#0c4545"],
  blue: ["#cfe4f8", "#7db8ee", "#2b7bd9", "#1c4fa3", "#142852"],
  purple: ["#e2d6f5", "#b398e6", "#8150cc", "#5b2f9c", "#331a59"],
  pink: ["#fbd9e8", "#f59ec4", "#e8549a", "#b32470", "#661442"],
  brown: ["#efe3d0", "#d2b48c", "#a0744a", "#6f4a2c", "#3f2a1a"],
  gray: ["#ffffff", "#c8c8c8", "#8c8c8c", "#4d4d4d", "#000000"],
};

/** @type {Partial<Record<string, string>>} */
const ownNames = { "#ffffff": "white", "#000000": "black" };

/** @param {string} hex */
const partOf = (hex) => parts.find((part) => part.color === hex || (part.hex === hex && part.amount !== "none"));

export function startSwatches() {
  const swatches = tones.flatMap((tone, row) =>
    Object.entries(families).map(([family, shades]) => {
      const hex = shades[row];
      const name = ownNames[hex] ?? `${tone} ${family}`.trim();
      const toggle = () =>
        whenParsed(() => {
          const part = partOf(hex);
          editText(part ? { remove: parts.indexOf(part) + 1 } : { add: hex });
        });
      return { hex, element: tint(button({ class: "swatch", ...named(`${name}, ${hex}`) }, toggle), hex) };
    }),
  );
  fill(byId("swatches"), ...swatches.map(({ element }) => element));
  roveFocus(byId("swatches"), Object.keys(families).length);
  watchParts(() => swatches.forEach(({ hex, element }) => (element.ariaPressed = String(Boolean(partOf(hex))))));
}
