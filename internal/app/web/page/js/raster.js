// A sketch's pixels, and the short text that carries them in the address.

import { channels } from "./color.js";

export const width = 96;
export const height = 64;

/** @typedef {string[]} Raster A hex color for each pixel, row by row; empty where it is transparent. */

const letters = "abcdefghij";

/**
 * Writes the colors, a dot, and then runs: a color's number with letters for digits, and a length.
 * Number 0 is transparent, so "ff0000.a96b192" is two red rows below an empty one.
 * @param {Raster} raster
 */
export function encode(raster) {
  const colors = [...new Set(["", ...raster])];
  if (colors.length === 1) return "";
  let runs = "";
  for (let start = 0, end = 0; start < raster.length; start = end) {
    while (raster[end] === raster[start]) end++;
    runs += String(colors.indexOf(raster[start])).replace(/\d/g, (digit) => letters[Number(digit)]) + (end - start);
  }
  return `${colors.join("").replaceAll("#", "")}.${runs}`;
}

/**
 * What a damaged text lacks is transparent.
 * @param {string} text
 * @returns {Raster}
 */
export function decode(text) {
  const [head, runs = ""] = text.split(".");
  const colors = ["", ...(head.match(/[0-9a-f]{6}/g) ?? []).map((hex) => `#${hex}`)];
  const raster = new Array(width * height).fill("");
  let start = 0;
  for (const [, name, length] of runs.matchAll(/([a-j]+)(\d+)/g)) {
    const color = colors[Number(name.replace(/./g, (letter) => String(letters.indexOf(letter))))];
    raster.fill(color ?? "", start, (start += Number(length)));
  }
  return raster;
}

/**
 * Paints all within a radius of a line.
 * @param {Raster} raster
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {number} radius
 * @param {string} color
 */
export function stroke(raster, [x0, y0], [x1, y1], radius, color) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  for (let at = 0; at < raster.length; at++) {
    const [x, y] = [(at % width) + 0.5 - x0, Math.floor(at / width) + 0.5 - y0];
    const along = Math.min(Math.max((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 1);
    if (Math.hypot(x - along * dx, y - along * dy) <= radius) raster[at] = color;
  }
}

/**
 * @param {string} text
 * @param {HTMLCanvasElement} [canvas]
 */
export function draw(text, canvas = document.createElement("canvas")) {
  const pixels = new ImageData(width, height);
  decode(text).forEach((hex, at) => hex && pixels.data.set([...channels(hex), 255], 4 * at));
  Object.assign(canvas, { width, height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(pixels, 0, 0);
  return canvas;
}

/**
 * A sketch as a PNG, unless it is empty. toBlob would wait for idle time, which a drag does not leave.
 * @param {string} text
 */
export function sketchFile(text) {
  if (!text || !decode(text).some(Boolean)) return undefined;
  const bytes = atob(draw(text).toDataURL().split(",")[1]);
  return new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], { type: "image/png" });
}
