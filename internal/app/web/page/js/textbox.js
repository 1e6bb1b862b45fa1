// The search text, with its list of completions and its errors.

import { call, doWithout } from "./api.js";
import { dot } from "./color.js";
import { complete } from "./completion.js";
import { button, byId, fill, h, icon, refill } from "./dom.js";
import { sentence } from "./format.js";
import { textError, watchParts, whenParsed } from "./parts.js";
import { endGesture, search, update, watch } from "./search.js";

/** @import { Word } from "./types.js" */

const input = byId("text", HTMLInputElement);
const list = byId("completions");
const underline = byId("underline");
const message = byId("fault");

/** @type {Word[]} */
let vocabulary = [];
let offered = { start: 0, offers: /** @type {Word[]} */ ([]) };
let active = -1;
/** A timer that runs until typing pauses. */
let typing = 0;

const caret = () => input.selectionStart ?? input.value.length;

/**
 * @param {number} start
 * @param {number} end
 * @param {string} words
 */
function replace(start, end, words) {
  input.focus();
  input.setRangeText(words, start, end, "end");
  closeList();
  onTyped();
}

function onTyped() {
  clearTimeout(typing);
  typing = setTimeout(onPause, 600);
  update({ q: input.value, view: "" }, "type");
}

function onPause() {
  clearTimeout(typing);
  typing = 0;
  showError();
}

/** @param {Word} word */
function accept({ text, kind }) {
  replace(offered.start, caret(), kind === "tone" || kind === "amount" ? `${text} ` : text);
}

function showList() {
  const options = offered.offers.map((word, at) => {
    const attributes = { id: `completion-${at}`, role: "option", "aria-selected": at === active };
    const option = h("li", attributes, word.hex ? dot(word.hex) : icon("search"), word.text, h("small", {}, word.kind));
    option.addEventListener("click", () => accept(word));
    return option;
  });
  fill(list, ...options);
  list.hidden = options.length === 0;
  input.ariaExpanded = String(!list.hidden);
  input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  showError();
}

function openList() {
  offered = complete(vocabulary, input.value, caret());
  active = -1;
  showList();
}

function closeList() {
  offered.offers = [];
  active = -1;
  showList();
}

/** Where an error lies in the text. The server counts bytes. @param {import("./api.js").ApiError} error */
function spanOf(error) {
  const bytes = new TextEncoder().encode(input.value);
  const { start = 0, end = bytes.length } = error.fault ?? {};
  return [start, end].map((offset) => new TextDecoder().decode(bytes.subarray(0, offset)).length);
}

/** The suggestion on show may be for an earlier text, and then counts only if this one gets it too. @param {string} suggestion */
function takeSuggestion(suggestion) {
  const text = search.q;
  whenParsed(() => {
    if (search.q !== text || textError?.fault?.suggestion !== suggestion) return;
    const [from, to] = spanOf(textError);
    replace(from, to, suggestion);
  });
}

/** A phrase that is being typed, or a word that can still be completed, is no error yet. */
function showError() {
  const error = list.hidden && !(typing && message.hidden) ? textError : undefined;
  message.hidden = !error;
  input.ariaInvalid = String(Boolean(error));
  if (!error) return fill(underline);
  const suggestion = error.fault?.suggestion ?? "";
  const [from, to] = spanOf(error);
  fill(underline, input.value.slice(0, from), h("mark", {}, input.value.slice(from, to)), input.value.slice(to));
  underline.scrollLeft = input.scrollLeft;
  refill(
    message,
    h("span", {}, sentence(error.message.replace(/; did you mean .*$/, ""))),
    suggestion && button({ class: "button" }, () => takeSuggestion(suggestion), `Use “${suggestion}”`),
  );
}

/** Enter leaves text that makes sense as it is. It only finishes a word that is cut short. */
function onEnter() {
  const text = input.value;
  const [completion] = offered.offers;
  closeList();
  onPause();
  endGesture();
  whenParsed(() => {
    if (input.value !== text) return;
    if (textError && completion) accept(completion);
    else if (!textError && matchMedia("(pointer: coarse)").matches) input.blur(); // The keyboard covers the results.
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const count = offered.offers.length;
  if (event.isComposing) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (count === 0) return openList();
    active = event.key === "ArrowDown" ? (active + 1) % count : (Math.max(active, 0) + count - 1) % count;
    showList();
  } else if (
    count &&
    (event.key === "Enter" ? active >= 0 : event.key === "Tab" && !event.shiftKey && (active >= 0 || input.value))
  ) {
    accept(offered.offers[Math.max(active, 0)]);
  } else if (event.key === "Enter") {
    onEnter();
  } else if (event.key === "Escape") {
    if (count) closeList();
    else input.blur();
  } else {
    return;
  }
  event.preventDefault();
}

export async function startTextbox() {
  input.addEventListener("input", () => {
    onTyped();
    openList();
  });
  input.addEventListener("click", openList);
  input.addEventListener("keydown", onKey);
  input.addEventListener("scroll", () => (underline.scrollLeft = input.scrollLeft));
  input.addEventListener("blur", () => {
    closeList();
    endGesture();
  });
  // The field keeps the focus, or the list would close before the click.
  for (const popup of [list, message]) popup.addEventListener("mousedown", (event) => event.preventDefault());
  byId("clear-text").addEventListener("click", () => {
    update({ q: "" });
    input.focus();
  });

  if (input.value) update({ q: input.value }, "type"); // typed while the page was loading
  watch(["q"], () => {
    if (input.value !== search.q) {
      input.value = search.q;
      closeList();
    }
    byId("clear-text").hidden = !search.q;
    document.title = search.q.trim() ? `${search.q} – huedex` : "huedex";
  });
  watchParts(showError);
  vocabulary = (await call("vocabulary").catch(doWithout))?.words ?? [];
  if (input.value && document.activeElement === input) openList();
}
