// Numbers and names as people read them.

/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

/** @param {number} count */
export const digits = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export const fileSize = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/**
 * The server's messages are written to follow a colon.
 * @param {string} message
 */
export const sentence = (message) => message.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");

/** @param {string} path An absolute path of the server's system. */
export const separatorOf = (path) => (path.startsWith("/") ? "/" : "\\");

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf(separatorOf(path)) + 1) || path;

/** @param {string} path */
export const parentOf = (path) => path.slice(0, path.lastIndexOf(separatorOf(path))) || "/";

/** @param {import("./types.js").Hit} hit */
export const nameOf = (hit) => (hit.path ? baseName(hit.path) : (hit.key ?? `Picture ${hit.id}`));

/** @param {import("./types.js").Swatch} swatch */
export const describeSwatch = ({ name, hex, share }) => `${name}, ${hex}, ${percent(share)}`;
