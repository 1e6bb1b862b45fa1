// The search's text as a list of parts. The server parses it, so the language is defined once.

import { ApiError, call, doWithout, latestOnly } from "./api.js";
import { noQuery, search, update, watch } from "./search.js";

/** @import { Part } from "./types.js" */
/** @import { Cause } from "./search.js" */

/** The parts of the last text that made sense. @type {Part[]} */
export let parts = [];
/** What is wrong with the text now. @type {ApiError | undefined} */
export let textError;
/** The position of the part that the color picker changes, or -1. */
export let selected = -1;

/** @type {(() => void)[]} */
const listeners = [];
const nextSignal = latestOnly();
let parsedText = "";
/** The last text that was parsed or refused. */
let judgedText = "";
/** @type {(() => void)[]} */
const waitingEdits = [];

/** @param {() => void} listener */
export function watchParts(listener) {
  listeners.push(listener);
  listener();
}

/**
 * @param {Part[]} next
 * @param {number} position
 */
function adopt(next, position) {
  [parts, selected, textError] = [next, position, undefined];
  listeners.forEach((listener) => listener());
}

export async function parseText() {
  const signal = nextSignal();
  const text = search.q;
  if (text !== parsedText || textError) {
    try {
      const next = text.trim() ? (await call("query", { q: text }, { signal })).parts : [];
      parsedText = text;
      adopt(next, -1);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 400)) return doWithout(error);
      textError = error;
      listeners.forEach((listener) => listener());
    }
  }
  judgedText = text;
  waitingEdits.splice(0).forEach((edit) => edit());
}

/**
 * Runs an edit once the parts are those of the present text. Any sooner, it would bring back the text before.
 * @param {() => void} edit
 */
export function whenParsed(edit) {
  if (search.q === judgedText) edit();
  else waitingEdits.push(edit);
}

export function startParts() {
  watch(["q"], (cause) => {
    if (cause !== "type") waitingEdits.length = 0; // They were meant for a search that has been left.
    parseText();
  });
}

/**
 * Edits a part that is on show, if the text still has it once it is parsed.
 * @param {Part} part
 * @param {(position: number) => void} edit
 */
function whenFound(part, edit) {
  whenParsed(() => {
    const at = parts.includes(part) ? parts.indexOf(part) : parts.findIndex(({ text }) => text === part.text);
    if (at >= 0) edit(at);
  });
}

/** @param {Part} part */
export const toggleSelection = (part) => whenFound(part, (at) => adopt(parts, at === selected ? -1 : at));

/**
 * @param {Part[]} next
 * @param {Cause} [cause]
 * @param {number} [position] The part to select.
 */
export function setParts(next, cause, position = -1) {
  parsedText = next.map((part) => part.text).join(", ");
  adopt(next, position);
  update({ q: parsedText, view: "" }, cause);
}

/**
 * @param {Part} part
 * @param {number} percent
 * @returns {Part}
 */
export function withShare(part, percent) {
  const text = `${part.color} ${percent}% ${part.place ?? ""}`.trim();
  return { ...part, amount: "about", share: percent / 100, text };
}

/**
 * @param {Part} part
 * @param {string} hex
 * @returns {Part}
 */
export const withColor = (part, hex) => ({ ...part, color: hex, hex, text: part.text.replace(part.color, hex) });

/** Whether a part has a place in the proportion bar. Moods and filters have none. @param {Part} part */
export const isProportion = (part) => Boolean(part.hex) && ["any", "about", "mostly", "touch"].includes(part.amount);

/**
 * Adds a color. If the stated shares leave it no room, they shrink.
 * @param {string} hex
 * @param {{cause?: Cause, selecting?: boolean}} [options]
 */
export function addColor(hex, { cause, selecting } = {}) {
  /** @param {Part} part */
  const stated = (part) => (isProportion(part) && part.share) || 0;
  whenParsed(() => {
    const total = parts.reduce((sum, part) => sum + stated(part), 0);
    const count = parts.filter(isProportion).length;
    const scale = (100 * count) / (count + 1) / total;
    const others = parts.map((part) =>
      total > 0.9 && stated(part) ? withShare(part, Math.max(1, Math.floor(stated(part) * scale))) : part,
    );
    setParts([...others, { text: hex, color: hex, hex, amount: "any" }], cause, selecting ? others.length : -1);
  });
}

/** @param {Part} part */
export const removePart = (part) => whenFound(part, (at) => setParts(parts.toSpliced(at, 1)));

/**
 * Starts a search for one color, or with Shift adds it to this one.
 * @param {string} hex
 * @param {MouseEvent} click
 */
export const searchColor = (hex, click) => (click.shiftKey ? addColor(hex) : update({ ...noQuery, q: hex, view: "" }));
