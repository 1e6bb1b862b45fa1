// What to offer for the words before the caret.

/** @import { Word } from "./types.js" */

const mostOffers = 7;
const longestPhrase = 3;

/** @type {Word[]} */
const examples = [
  { text: "teal 60%, coral 20%", kind: "shares" },
  { text: "blue on top, green at the bottom", kind: "places" },
  { text: "mostly white, a touch of red", kind: "an accent" },
  { text: "warm, no green", kind: "an exclusion" },
  { text: "black and white", kind: "a mood" },
];

/** @param {string} text */
const squeezed = (text) => text.toLowerCase().replaceAll(" ", "");

/** Moves a word ahead of those that extend it: peach before peachpuff. @param {Word[]} words */
function shorterFirst(words) {
  /** @param {Word} word */
  const firstUse = (word) => words.findIndex(({ text }) => text.startsWith(word.text));
  return words.toSorted((a, b) => firstUse(a) - firstUse(b) || a.text.length - b.text.length);
}

/**
 * @param {Word[]} vocabulary
 * @param {string} text
 * @param {number} caret
 * @returns {{start: number, offers: Word[]}} An offer replaces the text from start to the caret.
 */
export function complete(vocabulary, text, caret) {
  if (text === "") return { start: 0, offers: examples };
  const phrase = /[a-z ]*[a-z]$/i.exec(text.slice(0, caret));
  if (phrase && !/^\w/.test(text.slice(caret))) {
    for (const word of [...phrase[0].matchAll(/[a-z]+/gi)].slice(-longestPhrase)) {
      const start = phrase.index + word.index;
      if (/[#\d]/.test(text.charAt(start - 1))) continue; // the end of a hex value
      const typed = squeezed(text.slice(start, caret));
      const offers = vocabulary.filter((known) => squeezed(known.text).startsWith(typed));
      if (offers.some((known) => squeezed(known.text) === typed)) break;
      if (offers.length) return { start, offers: shorterFirst(offers).slice(0, mostOffers) };
    }
  }
  return { start: caret, offers: [] };
}
