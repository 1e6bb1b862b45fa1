// The light or dark theme. This runs before the first paint, so that the other one never flashes.

import { recall, remember } from "./preferences.js";

const root = document.documentElement;
root.style.colorScheme = recall("theme");

/** Switches to the other theme. Choosing the system's own goes back to following the system. */
export function switchTheme() {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.style.colorScheme = root.style.colorScheme === opposite ? "" : opposite;
  remember("theme", root.style.colorScheme);
}
