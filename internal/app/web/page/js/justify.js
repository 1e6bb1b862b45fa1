// Lays pictures out in rows that fill a width.

import { clamp } from "./dom.js";

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** Strips and banners are cropped, so that they neither vanish nor flatten their row. @param {{width: number, height: number}} picture */
const aspectOf = ({ width, height }) => clamp(width / height || 1, 0.5, 3.2);

/**
 * Ends each row where its height comes nearest to the target.
 * @param {{width: number, height: number}[]} pictures
 * @param {{width: number, target: number, gap: number, complete: boolean}} options
 *   Unless the list is complete, a last row that is not full waits for more.
 * @returns {Box[]}
 */
export function justify(pictures, { width, target, gap, complete }) {
  const aspects = pictures.map(aspectOf);
  /** @type {Box[]} */
  const boxes = [];
  for (let start = 0, top = 0; start < aspects.length;) {
    let [end, total, height] = [start, 0, Infinity];
    while (end < aspects.length && height > target) {
      const lower = (width - gap * (end - start)) / (total + aspects[end]);
      if (target / lower > height / target) break;
      [total, height] = [total + aspects[end++], lower];
    }
    if (end === aspects.length && height > target) {
      if (!complete) break;
      if (height > 1.2 * target) height = target;
    }
    let left = 0;
    for (; start < end; start++) {
      const right = left + aspects[start] * height;
      boxes.push({
        left: Math.round(left),
        top,
        width: Math.round(right) - Math.round(left),
        height: Math.round(height),
      });
      left = right + gap;
    }
    top += Math.round(height) + gap;
  }
  return boxes;
}
