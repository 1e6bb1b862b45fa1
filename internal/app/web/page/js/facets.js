// The tags' values to filter by, each with the number of results that choosing it would give.

import { call, doWithout, latestOnly } from "./api.js";
import { watchCollection } from "./collection.js";
import { dot } from "./color.js";
import { button, byId, fill, h, refill } from "./dom.js";
import { digits } from "./format.js";
import { requestOf } from "./request.js";
import { keysOf, noFilters, search, toggled, update, watch } from "./search.js";
import { joinTag, labelOf, mainColor, splitTag } from "./tags.js";

/** @import { Counts } from "./types.js" */
/** @typedef {Counts["tags"][string]} Values */

const shownAtFirst = 5;
const fewValues = 12;
const manyValues = 200;

const section = byId("filters-tool", HTMLDetailsElement);
const grouping = byId("group_by", HTMLSelectElement);
const nextSignal = latestOnly();
/** The tags that the viewer has asked to see. @type {Set<string>} */
const added = new Set();
/** The tags of which they want many values. @type {Set<string>} */
const expanded = new Set();

/** @param {string} pair */
const nameIn = (pair) => splitTag(pair).name;

/**
 * @param {string[]} pairs
 * @param {string} name
 */
const without = (pairs, name) => pairs.filter((pair) => nameIn(pair) !== name);

/**
 * A tag's counts follow the whole search but its own choices, so that their alternatives stay on offer.
 * @param {string[]} names
 * @param {string} own
 * @param {AbortSignal} signal
 * @returns {Promise<Counts | undefined>}
 */
async function count(names, own, signal) {
  const others = { ...search, tag: without(search.tag, own), range: without(search.range, own) };
  const { fields, body } = await requestOf(others);
  const values = expanded.size ? manyValues : fewValues + 1;
  return call("counts", { ...fields, tag: names, values }, { body, signal }).catch(doWithout);
}

/** @param {string} name */
function rangeOf(name) {
  const chosen = search.range.map(splitTag).find((pair) => pair.name === name);
  const ends = chosen?.value.split("..") ?? [];
  const fields = ["from", "to"].map((end, at) =>
    h("input", {
      type: "number",
      step: "any",
      placeholder: end,
      "aria-label": `${name} ${end}`,
      value: ends[at] ?? "",
    }),
  );
  const row = h("div", { class: "row" }, ...fields);
  row.addEventListener("change", () => {
    fields.forEach((field) => (field.defaultValue = field.value));
    const range = fields.map((field) => (field.value ? field.valueAsNumber : "")).join("..");
    update({ range: [...without(search.range, name), ...(range === ".." ? [] : [joinTag(name, range)])] });
  });
  return row;
}

/**
 * @param {string} name
 * @param {Values} values
 */
function choicesOf(name, values) {
  const shown = expanded.has(name) ? values : values.slice(0, fewValues);
  const choices = shown.map(({ value, pictures }) => {
    const pair = joinTag(name, value);
    return button(
      { class: "choice", "aria-pressed": search.tag.includes(pair) },
      () => update({ tag: toggled(search.tag, pair) }),
      name === mainColor && dot(value === "brown" ? "#7d5637" : String(value)), // The brown of CSS is a red.
      h("span", {}, String(value)),
      h("small", {}, digits(pictures)),
    );
  });
  const more = button({ class: "link" }, () => expanded.add(name) && showFacets(), "More");
  return h("div", { class: "choices" }, ...choices, shown.length < values.length && more);
}

/**
 * Numbers get a range, and if there are only a few, a button each as well.
 * @param {string} name
 * @param {Values} values
 */
function facetOf(name, values) {
  const ranged = search.range.map(nameIn).includes(name);
  const numeric = ranged || (values.length > 1 && values.every(({ value }) => typeof value === "number"));
  if (!values.length && !ranged && !added.has(name)) return false;
  return h(
    "fieldset",
    { class: "field", "data-tag": name },
    h("legend", {}, labelOf(name)),
    numeric && rangeOf(name),
    !(numeric && values.length > fewValues) && choicesOf(name, values),
    values.length === 0 && "None of the results has it.",
  );
}

/** @param {string[]} names */
function menuOf(names) {
  const options = names.map((value) => h("option", { value }, value));
  const menu = h("select", { "aria-label": "Filter by another tag" }, h("option", {}, "Another tag…"), ...options);
  menu.addEventListener("change", () => added.add(menu.value) && showFacets());
  return names.length > 0 && menu;
}

/** The facet in which a number is being typed, which a new one must not replace. */
function facetInUse() {
  const field = document.activeElement;
  return field instanceof HTMLInputElement && field.value !== field.defaultValue ? field.closest("fieldset") : null;
}

/**
 * Whether a tag has many texts, none of them common, as titles do. It is then shown only on request.
 * @param {Values} values
 * @param {number} pictures
 */
const isScattered = (values, pictures) =>
  values.length > fewValues && typeof values[0].value === "string" && values[0].pictures < Math.max(2, pictures / 50);

/** @param {string[]} names */
function showGroupings(names) {
  const tags = new Set([...names, search.group_by].filter((name) => name && name !== "file.hash").sort());
  const options = [["", "Picture"], ["file.hash", "Set of exact copies"], ...[...tags].map((name) => [name, name])];
  fill(grouping, ...options.map(([value, label]) => h("option", { value }, label)));
  grouping.value = search.group_by;
}

async function showFacets() {
  if (!section.open) return;
  const signal = nextSignal();
  /** @type {string[] | undefined} */
  const useful = (await call("tags", { order: "useful" }, { signal }).catch(doWithout))?.names;
  if (!useful) return;
  showGroupings(useful);
  const chosen = [...new Set([...search.tag, ...search.range].map(nameIn))];
  const names = [...new Set([mainColor, ...useful.slice(0, shownAtFirst), ...added, ...chosen])];
  const free = names.filter((name) => !chosen.includes(name));
  const parts = await Promise.all([count(free, "", signal), ...chosen.map((name) => count([name], name, signal))]);
  if (parts.includes(undefined) || signal.aborted) return;
  /** @type {Counts["tags"]} */
  const counts = Object.assign({}, ...parts.map((part) => part?.tags));
  const inUse = facetInUse();
  const shown = names.filter(
    (name) => chosen.includes(name) || added.has(name) || !isScattered(counts[name] ?? [], parts[0]?.pictures ?? 0),
  );
  const facets = shown.map((name) => (inUse?.dataset.tag === name ? inUse : facetOf(name, counts[name] ?? [])));
  refill(byId("facets"), ...facets, menuOf(useful.filter((name) => !shown.includes(name))));
}

export function startFacets() {
  section.addEventListener("toggle", showFacets);
  grouping.addEventListener("change", () => update({ group_by: grouping.value }));
  watchCollection(showFacets);
  watch([...keysOf(noFilters), "q", "like", "unlike", "background", "group_by"], showFacets);
}
