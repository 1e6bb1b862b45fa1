// The search's text as a list of parts. The server reads and writes the text, so the language is defined once.

import { ApiError, call, doWithout, latestOnly } from "./api.js";
import { sentence } from "./format.js";
import { noQuery, search, update, watch } from "./search.js";
import { toast } from "./toast.js";

/** @import { Part } from "./types.js" */
/** @import { Cause, Search } from "./search.js" */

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
/** @type {{task: () => unknown, kind?: string}[]} */
const waiting = [];
let editing = false;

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
  parts = next;
  selected = position;
  textError = undefined;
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
  runWaiting();
}

function runWaiting() {
  while (waiting.length && !editing && search.q === judgedText) waiting.shift()?.task();
}

/**
 * Runs a task once the parts are those of the present text, and earlier edits are made.
 * @param {() => unknown} task
 * @param {string} [kind] It replaces a task of this kind that is still waiting, as each move of a drag does.
 */
export function whenParsed(task, kind) {
  if (kind && waiting.at(-1)?.kind === kind) waiting.pop();
  waiting.push({ task, kind });
  runWaiting();
}

export function startParts() {
  watch(["q"], (cause) => {
    const edited = editing && cause !== "history" && search.q === parsedText;
    if (cause !== "type" && !edited) waiting.length = 0; // They were meant for a search that has been left.
    parseText();
  });
}

/**
 * Has the server edit the text. Call it only through whenParsed.
 * @param {import("./api.js").Fields} edit Parameters of /v1/query.
 * @param {{cause?: Cause, select?: number, also?: Partial<Search>}} [options] Also is what else changes in the search.
 */
export async function editText(edit, options = {}) {
  const before = search.q;
  if (textError && edit.q !== "") {
    // The parts on show are those of an earlier text, and writing them out would lose what was typed since.
    return toast(`First mend the text: ${sentence(textError.message)}`);
  }
  editing = true;
  try {
    const reply = await call("query", { q: before, ...edit });
    if (search.q === before) {
      parsedText = judgedText = reply.text;
      adopt(reply.parts, options.select ?? -1);
      update({ ...options.also, q: reply.text, view: "" }, options.cause);
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // With no server, the edit waits for its return.
    if (error.status === 0) return void waiting.unshift({ task: () => editText(edit, options) });
    toast(sentence(error.message));
  } finally {
    editing = false;
  }
  runWaiting();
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

/** @param {Part} part */
export const removePart = (part) => whenFound(part, (at) => editText({ remove: at + 1 }));

/** @param {string} hex */
export const addColor = (hex) => whenParsed(() => editText({ add: hex }));

/** Whether a part has a place in the proportion bar. Moods and filters have none. @param {Part} part */
export const isProportion = (part) => Boolean(part.hex) && ["any", "about", "mostly", "touch"].includes(part.amount);

/**
 * Starts a search for one color, or with Shift adds it to this one.
 * @param {string} hex
 * @param {MouseEvent} click
 */
export const searchColor = (hex, click) => (click.shiftKey ? addColor(hex) : update({ ...noQuery, q: hex, view: "" }));

/** Starts a search for a palette's colors and shares. @param {import("./types.js").Swatch[]} palette */
export function searchPalette(palette) {
  const add = palette.map(({ hex }) => hex);
  const share = palette.map(({ share }) => String(Math.max(1, Math.round(100 * share))));
  whenParsed(() => editText({ q: "", add, share }, { also: noQuery }));
}
