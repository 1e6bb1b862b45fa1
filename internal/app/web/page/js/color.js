// Colors as the controls show them. Matching colors is the server's business.

import { h } from "./dom.js";

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @typedef {{hue: number, saturation: number, value: number}} HSV Degrees, and two fractions. */

/** @param {HSV} color */
export function hexOf({ hue, saturation, value }) {
  const bytes = [5, 3, 1].map((offset) => {
    const sector = (offset + hue / 60) % 6;
    return Math.round(255 * value * (1 - saturation * Math.max(0, Math.min(sector, 4 - sector, 1))));
  });
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {string} hex
 * @returns {HSV}
 */
export function hsvOf(hex) {
  const [r, g, b] = channels(hex);
  const most = Math.max(r, g, b);
  const range = most - Math.min(r, g, b);
  const sector = range && (most === r ? (g - b) / range : most === g ? 2 + (b - r) / range : 4 + (r - g) / range);
  return { hue: 60 * ((sector + 6) % 6), saturation: most && range / most, value: most / 255 };
}

/**
 * Gives an element a color, and text in whichever of black and white has the higher WCAG contrast.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {string} hex
 */
export function tint(element, hex) {
  const [r, g, b] = channels(hex).map((channel) => (channel / 255) ** 2.2);
  element.style.backgroundColor = hex;
  element.style.color = 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.18 ? "#000" : "#fff";
  return element;
}

/** @param {string} hex */
export const dot = (hex) => tint(h("i", { class: "dot" }), hex);

/**
 * A palette as a CSS background, to stand in for a picture.
 * @param {import("./types.js").Swatch[]} palette
 */
export function stripes(palette) {
  const total = palette.reduce((sum, { share }) => sum + share, 0);
  let reached = 0;
  const stops = palette.map(({ hex, share }) => `${hex} 0 ${(100 * (reached += share)) / total}%`);
  return stops.length ? `linear-gradient(90deg, ${stops.join()})` : "";
}
