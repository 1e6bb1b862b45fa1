// The tools' panel: a sidebar on a wide screen, and a sheet with tabs on a narrow one.

import { button, byId, fill, icon } from "./dom.js";
import { search } from "./search.js";

const labels = { colors: "Colors", sketch: "Sketch", filters: "Filters", methods: "Method" };
const narrow = matchMedia("(max-width: 800px)"); // as in frame.css

/** @param {string} name */
const sectionOf = (name) => byId(`${name}-tool`, HTMLDetailsElement);

/** @param {keyof typeof labels} name */
export function revealTool(name) {
  sectionOf(name).open = true;
  sectionOf(name).scrollIntoView({ block: "nearest" });
}

function arrange() {
  const comparing = Boolean(search.method || search.versus);
  const open = narrow.matches ? [] : comparing ? ["colors", "methods"] : ["colors", "sketch"];
  for (const name of Object.keys(labels)) {
    sectionOf(name).open = open.includes(name);
    sectionOf(name).name = narrow.matches ? "sheet" : ""; // Of those that share a name, one is open.
  }
}

export function startTools() {
  const tabs = Object.entries(labels).map(([name, label]) => {
    const section = sectionOf(name);
    const attributes = { "aria-controls": section.id, "aria-expanded": false };
    const tab = button(attributes, () => (section.open = !section.open), icon(name), label);
    section.addEventListener("toggle", () => (tab.ariaExpanded = String(section.open)));
    section
      .querySelector("summary")
      ?.addEventListener("click", () => requestAnimationFrame(() => section.scrollIntoView({ block: "nearest" })));
    return tab;
  });
  fill(byId("tabs"), ...tabs);
  narrow.addEventListener("change", arrange);
  arrange();
}
