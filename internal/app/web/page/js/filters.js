// The filters on a picture's file, the backdrop switch, and the tags' values to choose from.

import { call, doWithout, latestOnly } from "./api.js";
import { watchCollection } from "./collection.js";
import { button, byId, fill, h, refill } from "./dom.js";
import { digits } from "./format.js";
import { filterFields } from "./request.js";
import { keysOf, noFilters, search, toggled, update, watch } from "./search.js";
import { joinTag } from "./tags.js";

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
const mostTags = 8;
const mostValues = 12;

const section = byId("filters-tool", HTMLDetailsElement);
const nextSignal = latestOnly();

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

/** Counts leave the chosen values out of the filter, so that their alternatives stay on offer. */
async function showFacets() {
  if (!section.open) return;
  const signal = nextSignal();
  const tag = (await call("tags", {}, { signal }).catch(doWithout))?.names.slice(0, mostTags);
  if (!tag) return;
  const fields = { ...filterFields({ ...search, tag: [] }), tag, values: mostValues };
  /** @type {import("./types.js").Counts | undefined} */
  const counts = tag.length ? await call("counts", fields, { signal }).catch(doWithout) : { pictures: 0, tags: {} };
  if (!counts) return;
  const facets = Object.entries(counts.tags).map(([name, values]) => {
    const choices = values.map(({ value, pictures }) => {
      const pair = joinTag(name, value);
      const choose = () => update({ tag: toggled(search.tag, pair) });
      return button(
        { class: "choice", "aria-pressed": search.tag.includes(pair) },
        choose,
        h("span", {}, String(value)),
        h("small", {}, digits(pictures)),
      );
    });
    return (
      values.length > 0 &&
      h("fieldset", { class: "field" }, h("legend", {}, name), h("div", { class: "choices" }, ...choices))
    );
  });
  refill(byId("facets"), ...facets);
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

  section.addEventListener("toggle", showFacets);
  watchCollection(showFacets);
  watch(keysOf(noFilters), () => {
    byId("filter-count").textContent = String(keysOf(noFilters).filter((key) => search[key].length).length || "");
    showFacets();
  });
}
