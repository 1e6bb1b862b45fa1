// The parts of the search that the proportion bar does not show, each with a way to remove it.

import { call, doWithout, latestOnly } from "./api.js";
import { dot, stripes } from "./color.js";
import { button, byId, h, icon, named, refill } from "./dom.js";
import { findDropped, isDropped } from "./dropped.js";
import { baseName, nameOf } from "./format.js";
import { isProportion, parts, removePart, watchParts } from "./parts.js";
import { draw } from "./raster.js";
import { croppedExample } from "./request.js";
import { addressOf, blank, keysOf, search, toggled, update, watch } from "./search.js";
import { labelOf, splitTag } from "./tags.js";
import { cheapSize, thumbnailAddress } from "./thumbnails.js";

/** @typedef {{name: string, preview?: HTMLElement, lost?: boolean}} Example */

/** @type {Map<string, Example>} */
const examples = new Map();
const nextSignal = latestOnly();

/**
 * @param {string} range Such as 10..80, ..80 or 10..
 * @param {string} upTo
 */
const inWords = (range, upTo) =>
  range
    .replace(/^\.\./, `${upTo} `)
    .replace(/(.*)\.\.$/, "from $1")
    .replace("..", " to ");

/** @type {Partial<Record<import("./search.js").Key, (value: string) => string>>} */
export const wordings = {
  folder: (path) => `In ${baseName(path)}`,
  type: (type) => type.toUpperCase(),
  orientation: (orientation) => orientation,
  min_width: (pixels) => `Width ≥ ${pixels}`,
  min_height: (pixels) => `Height ≥ ${pixels}`,
  taken: (days) => `Taken ${inWords(days, "until")}`,
  tag: (pair) => `${labelOf(splitTag(pair).name)}: ${splitTag(pair).value}`,
  range: (pair) => `${splitTag(pair).name} ${inWords(splitTag(pair).value, "up to")}`,
  where: (condition) => condition,
  group_by: (name) => (name === "file.hash" ? "No exact copies" : `One for each ${name}`),
  method: (spec) => `By ${spec}`,
  versus: (spec) => `Beside ${spec}`,
};

/**
 * @param {string} label
 * @param {() => void} remove
 * @param {{before?: Node, title?: string}} [options]
 */
function chip(label, remove, { before, title = label } = {}) {
  return h(
    "li",
    { class: "chip", title },
    before,
    h("bdi", {}, label),
    button(named(`Remove: ${title}`), remove, icon("close")),
  );
}

/**
 * A picture that the browser cannot show, such as a HEIC, shows its colors.
 * @param {string} address
 * @param {import("./types.js").Swatch[]} palette
 */
function previewOf(address, palette) {
  const image = h("img", { src: address, alt: "" });
  const preview = h("span", { class: "preview checkered" }, image);
  image.addEventListener("error", () => {
    image.remove();
    preview.style.background = stripes(palette);
  });
  return preview;
}

/** Looks up the examples that are new. */
async function learnExamples() {
  const signal = nextSignal();
  const unknown = [...search.like, ...search.unlike].filter((id) => !examples.has(id));
  if (unknown.length === 0) return;
  for (const id of unknown.filter(isDropped)) {
    const dropped = await findDropped(id);
    const example = dropped && {
      name: dropped.file.name,
      preview: previewOf(URL.createObjectURL(dropped.file), dropped.palette),
    };
    examples.set(id, example ?? { name: "Left out: a dropped picture that this browser does not have", lost: true });
  }
  const id = unknown.filter((id) => !isDropped(id));
  /** @type {import("./types.js").Hit[]} */
  const found = id.length ? ((await call("pictures", { id }, { signal }).catch(doWithout))?.pictures ?? []) : [];
  for (const hit of found)
    examples.set(hit.id, { name: nameOf(hit), preview: previewOf(thumbnailAddress(hit, cheapSize(hit)), []) });
  render();
}

/** @param {"like" | "unlike"} verdict */
function exampleChips(verdict) {
  const wholeLabel = verdict === "like" ? "More like" : "Less like";
  return search[verdict].map((id) => {
    const { name, preview, lost } = examples.get(id) ?? { name: `picture ${id}` };
    const isPart = verdict === "like" && id === croppedExample(search);
    const label = isPart ? "Like a part of" : wholeLabel;
    const remove = () => update({ [verdict]: toggled(search[verdict], id), region: isPart ? "" : search.region });
    if (lost) return chip(name, remove);
    const element = chip(label, remove, {
      before: preview ?? h("span", { class: "preview" }),
      title: `${label} ${name}`,
    });
    element.classList.add(verdict);
    return element;
  });
}

function render() {
  const settings = keysOf(blank).flatMap((key) => {
    const current = search[key];
    const wording = wordings[key];
    if (!wording || !current) return [];
    return [current]
      .flat()
      .map((value) =>
        chip(wording(value), () => update({ [key]: Array.isArray(current) ? toggled(current, value) : "" })),
      );
  });
  const sketch = search.sketch && h("span", { class: "preview checkered" }, draw(search.sketch));
  refill(
    byId("chips"),
    ...exampleChips("like"),
    ...exampleChips("unlike"),
    sketch ? chip("Sketch", () => update({ sketch: "" }), { before: sketch }) : undefined,
    ...parts.map(
      (part) =>
        !isProportion(part) &&
        chip(part.text, () => removePart(part), { before: part.hex ? dot(part.hex) : undefined }),
    ),
    ...settings,
    addressOf({ view: "" }) !== addressOf(blank) &&
      h(
        "li",
        {},
        button({ class: "link" }, () => update(blank), "Clear all"),
      ),
  );
}

export function startChips() {
  watch(
    keysOf(blank).filter((key) => key !== "view"),
    render,
  );
  watch(["like", "unlike"], learnExamples);
  watchParts(render);
}
