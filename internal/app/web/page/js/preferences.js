// What this browser remembers. One that forbids storage remembers until the page is left.

/** @type {Map<string, string>} */
const unsaved = new Map();
/** Another site could lure clicks onto a page in its frame, so there the page is always the public one. */
const framed = window.top !== window;

/** Servers under different paths of one site each have their own token and settings. @param {string} name */
const keyOf = (name) => `huedex.${name}${location.pathname === "/" ? "" : location.pathname}`;

/** @param {string} name */
export function recall(name) {
  if (name === "token" && framed) return "";
  try {
    return unsaved.get(name) ?? localStorage.getItem(keyOf(name)) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  if (name === "token" && framed) return;
  try {
    localStorage.setItem(keyOf(name), value);
  } catch {
    unsaved.set(name, value);
  }
}
