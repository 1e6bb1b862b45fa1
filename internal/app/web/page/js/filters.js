// The filters on a picture's file, and the backdrop switch.

import { button, byId, fill } from "./dom.js";
import { keysOf, noFilters, search, toggled, update, watch } from "./search.js";

const types = {
  jpeg: "JPEG",
  png: "PNG",
  heic: "HEIC",
  webp: "WebP",
  avif: "AVIF",
  gif: "GIF",
  tiff: "TIFF",
  bmp: "BMP",
};
const orientations = { landscape: "Landscape", portrait: "Portrait", square: "Square" };

/**
 * @param {string} id
 * @param {"type" | "orientation"} key
 * @param {Record<string, string>} labels
 */
function bindChoices(id, key, labels) {
  const choices = Object.entries(labels).map(([value, label]) => {
    const choose = () =>
      update(key === "type" ? { type: toggled(search.type, value) } : { [key]: search[key] === value ? "" : value });
    const choice = button({ class: "choice", value }, choose, label);
    watch([key], () => (choice.ariaPressed = String([search[key]].flat().includes(value))));
    return choice;
  });
  fill(byId(id), ...choices);
}

function bindDates() {
  const fields = [byId("taken-from", HTMLInputElement), byId("taken-until", HTMLInputElement)];
  for (const field of fields) {
    field.addEventListener("change", () => {
      if (field.value.startsWith("0")) return; // The year is still being typed.
      update({ taken: fields.some(({ value }) => value) ? fields.map(({ value }) => value).join("..") : "" }, "type");
    });
  }
  watch(["taken"], (cause) => {
    const days = search.taken.split("..").map((day) => (/^\d{4}-\d\d-\d\d$/.test(day) ? day : ""));
    if (cause !== "type") fields.forEach((field, at) => (field.value = days[at] ?? ""));
  });
}

export function startFilters() {
  bindChoices("types", "type", types);
  bindChoices("orientations", "orientation", orientations);
  bindDates();
  for (const key of /** @type {const} */ (["min_width", "min_height", "where"])) {
    const field = byId(key, HTMLInputElement);
    field.addEventListener("change", () => field.reportValidity() && update({ [key]: field.value.trim() }));
    watch([key], () => (field.value = search[key]));
  }

  const backdrop = byId("backdrop", HTMLInputElement);
  backdrop.addEventListener("change", () => update({ background: backdrop.checked ? "" : "keep" }));
  watch(["background"], () => (backdrop.checked = search.background !== "keep"));

  watch(keysOf(noFilters), () => {
    byId("filter-count").textContent = String(keysOf(noFilters).filter((key) => search[key].length).length || "");
  });
}
