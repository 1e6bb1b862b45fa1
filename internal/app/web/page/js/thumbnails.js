// Addresses of thumbnails, and the order in which they load.

import { toParameters } from "./api.js";
import { session } from "./session.js";

/** @import { Hit } from "./types.js" */

/** A browser has six connections to a server, and a search must find one free. */
const mostAtOnce = 5;
/** Asking for no less lets all layouts share one cached size. */
const usualSize = 480;
/** A HEIC file embeds a copy of this size. Any larger one makes the server decode the whole photo. */
const embeddedSize = 320;

/** The size that is cheap to make, and likely to be cached. @param {Hit} hit */
export const cheapSize = (hit) => (hit.format === "heic" ? embeddedSize : usualSize);

/** @type {Map<HTMLImageElement, string>} */
const waiting = new Map();
/** @type {Set<HTMLImageElement>} */
const loading = new Set();
/** Addresses that the browser's cache will answer. @type {Set<string>} */
const loaded = new Set();

/**
 * The smallest size that is sharp when a picture covers a box, on this screen.
 * @param {Hit} hit
 * @param {{width: number, height: number}} box
 */
export function sizeFor(hit, box) {
  const scale = Math.min(1, devicePixelRatio * Math.max(box.width / hit.width, box.height / hit.height));
  const needed = Math.max(usualSize, 0.9 * scale * Math.max(hit.width, hit.height));
  return session.thumbnail_sizes.find((size) => size >= needed) ?? Math.max(...session.thumbnail_sizes);
}

/**
 * @param {Hit} hit
 * @param {number} size
 */
export function thumbnailAddress(hit, size) {
  return `v1/pictures/${hit.id}/thumbnail?${toParameters({ size, v: hit.hash, pass: session.thumbnail_pass })}`;
}

function advance() {
  for (const [image, address] of waiting) {
    if (loading.size >= mostAtOnce) return;
    if (loading.has(image)) continue;
    waiting.delete(image);
    loading.add(image);
    image.onload = image.onerror = (event) => {
      if (event instanceof Event && event.type === "load") loaded.add(address);
      loading.delete(image);
      advance();
    };
    image.src = address;
  }
}

/** Whether the server has a thumbnail in a few milliseconds, so that taking turns would only delay it. @param {Hit} hit */
const isQuick = ({ bytes, format }) => bytes < 500e3 && (format === "jpeg" || format === "png");

/**
 * @param {HTMLImageElement} image
 * @param {Hit} hit
 * @param {number} size
 */
export function loadThumbnail(image, hit, size) {
  const address = thumbnailAddress(hit, size);
  if ((isQuick(hit) || loaded.has(address)) && !loading.has(image)) image.src = address;
  else waiting.set(image, address);
  queueMicrotask(advance);
}

/**
 * Lets an image wait behind all others.
 * @param {HTMLImageElement} image
 */
export function postpone(image) {
  const address = waiting.get(image);
  if (address && waiting.delete(image)) waiting.set(image, address);
}

/** @param {HTMLImageElement} image */
export function cancel(image) {
  waiting.delete(image);
  loading.delete(image);
  image.onload = image.onerror = null;
  image.removeAttribute("src");
  queueMicrotask(advance);
}
