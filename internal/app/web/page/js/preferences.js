// What this browser remembers. One that forbids storage remembers until the page is left.

/** @type {Map<string, string>} */
const unsaved = new Map();

/** Servers under different paths of one site each have their own token and settings. @param {string} name */
const keyOf = (name) => `huedex.${name}${location.pathname === "/" ? "" : location.pathname}`;

/** @param {string} name */
export function recall(name) {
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
  try {
    localStorage.setItem(keyOf(name), value);
  } catch {
    unsaved.set(name, value);
  }
}
