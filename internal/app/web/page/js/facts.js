// What the detail view says about a picture: why it matched, its palette, its file and its tags.

import { dot, tint } from "./color.js";
import { button, h, icon, named } from "./dom.js";
import { counted, digits, fileSize, parentOf, percent } from "./format.js";
import { searchColor, searchPalette } from "./parts.js";
import { search, update } from "./search.js";
import { session } from "./session.js";
import { changeTag, openTagger } from "./tagger.js";
import { joinTag } from "./tags.js";
import { copy } from "./toast.js";

/** @import { Hit, Reason, Swatch } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{rank: number, method: string}} Standing */

/** @type {Record<string, (palette: Swatch[]) => string>} */
const notations = {
  Hex: (palette) => palette.map(({ hex }) => hex).join(", "),
  CSS: (palette) => palette.map(({ hex, name }, at) => `--color-${at + 1}: ${hex}; /* ${name} */`).join("\n"),
  JSON: (palette) => JSON.stringify({ colors: palette }, null, 2),
};

/**
 * @param {string} title
 * @param {Child} aside
 * @param {Child[]} children
 */
const section = (title, aside, ...children) =>
  h("section", {}, h("header", {}, h("h3", {}, title), aside), ...children);

/** @param {Reason["colors"][number]} answer */
const answerLine = ({ hex, name, share, place }) => h("p", {}, dot(hex), `${name} (${percent(share)}) ${place}`);

/** @param {Reason} reason */
function reasonItem({ part, score, colors }) {
  const answers = colors.map(answerLine);
  if (answers.length === 0) answers.push(h("p", {}, "None of its colors is close."));
  const meter = h("i", { class: "meter" });
  meter.style.setProperty("--score", `${100 * score}%`);
  const hex = /^#[0-9a-f]{6}/.exec(part)?.[0];
  return h("li", {}, h("div", {}, hex && dot(hex), h("b", {}, part), meter, h("span", {}, percent(score))), ...answers);
}

/** An example is matched as a whole, so its colors have no scores of their own. @param {Reason[]} reasons */
function sharedColors(reasons) {
  const colors = new Map(reasons.flatMap(({ colors }) => colors).map((color) => [color.hex, color]));
  const items = [...colors.values()].map(answerLine);
  const which = search.like.length > 1 ? "the first example" : "the example";
  return items.length ? [h("li", {}, h("b", {}, `Colors that ${which} has too`), ...items)] : [];
}

/**
 * @param {Hit} hit
 * @param {Standing} standing
 */
function whySection({ score = 0, distance, similarity, why = [] }, { rank, method }) {
  const measures = [
    `Result ${digits(rank)} by the method ${method}`,
    distance !== undefined && `distance ${distance.toPrecision(4)}`,
    similarity !== undefined && `similarity ${similarity.toPrecision(4)}`,
  ];
  return section(
    "Why it matched",
    h("span", { class: "note" }, `score ${percent(score)}`),
    h("ul", { class: "why" }, ...(search.q.trim() || search.sketch ? why.map(reasonItem) : sharedColors(why))),
    h("p", { class: "note" }, measures.filter(Boolean).join(", ")),
  );
}

/** The main color and the backdrop, which come from a call of their own. @param {import("./types.js").Palette} colors */
export function roleRows({ main, backdrop }) {
  /** @type {(swatch: Swatch, words: string) => HTMLElement} */
  const worded = ({ hex }, words) => h("span", { class: "row" }, dot(hex), words);
  return table([
    ["Main color", main && worded(main, main.name.endsWith(main.basic) ? main.name : `${main.name} (${main.basic})`)],
    ["Backdrop", backdrop && worded(backdrop, `${backdrop.name}, ${percent(backdrop.share)} of the picture`)],
  ]);
}

/** @param {Hit} hit */
function groupSection({ others, tags }) {
  if (!others) return undefined;
  const name = Object.keys(tags).find((name) => name.toLowerCase() === search.group_by.toLowerCase());
  /** @param {string} name */
  const showAll = (name) => update({ tag: [...search.tag, joinTag(name, tags[name][0])], group_by: "", view: "" });
  const action =
    name &&
    h(
      "span",
      { class: "note" },
      button({ class: "link show-group" }, () => showAll(name), "Show them"),
    );
  return section(`${counted(others, "more picture")} in its group`, action);
}

/** @param {Swatch[]} palette */
function paletteSection(palette) {
  const rows = palette.map((swatch) => {
    const { hex, name, share } = swatch;
    const words = [h("code", {}, hex), h("span", {}, name), h("small", {}, percent(share))];
    return h(
      "li",
      {},
      button(
        { class: "copy", title: `Copy ${hex}` },
        () => copy(hex, hex),
        tint(h("i", {}, icon("copy")), hex),
        ...words,
      ),
      button(
        { class: "round", ...named(`Search for ${name}, ${hex}`) },
        (click) => searchColor(hex, click),
        icon("search"),
      ),
    );
  });
  const copiers = Object.entries(notations).map(([name, write]) =>
    button(
      { class: "link", ...named(`Copy the palette as ${name}`) },
      () => copy(write(palette), `the palette as ${name}`),
      name,
    ),
  );
  return section(
    "Palette",
    h("span", { class: "note" }, "Copy", ...copiers),
    h("ul", { class: "palette" }, ...rows),
    h("div", { id: "roles" }),
    button({ class: "button" }, () => searchPalette(palette), icon("search"), "Search by this palette"),
  );
}

/** @param {[string, ...Child[]][]} rows Those without a value are left out. */
const table = (rows) =>
  h(
    "dl",
    {},
    ...rows.filter((row) => row[1]).flatMap(([name, ...value]) => [h("dt", {}, name), h("dd", {}, ...value)]),
  );

/** The index has only a small copy of an imported picture. @param {string | undefined} address */
function sourceLink(address) {
  if (!address || !/^https?:\/\//i.test(address)) return undefined;
  return h("a", { href: address, target: "_blank", rel: "noreferrer", title: address }, "Open the original");
}

/** @param {Hit} hit */
function fileSection({ path, key, source, source_path, width, height, format, bytes, taken, offline }) {
  const actions =
    path &&
    h(
      "span",
      { class: "note" },
      button({ class: "link" }, () => copy(path, "the path"), "Copy path"),
      button({ class: "link" }, () => update({ folder: parentOf(path), view: "" }), "Only this folder"),
    );
  const rows = table([
    ["Path", path && h("bdi", {}, path), offline && " (offline)"],
    ["Key", key],
    ["Source", sourceLink(source) ?? source_path],
    ["Size", `${digits(width)} × ${digits(height)} px`],
    ["Type", `${format.toUpperCase()}, ${fileSize(bytes)}`],
    ["Taken", taken?.slice(0, 16).replace("T", " ")],
  ]);
  return section("File", actions, rows);
}

/** @param {Hit} hit */
function tagSection(hit) {
  const writes = session.access === "write";
  /** @type {(name: string, value: string | number) => HTMLElement} */
  const valueOf = (name, value) => {
    const filter = () => update({ tag: [...new Set([...search.tag, joinTag(name, value)])], view: "" });
    const remove = () => changeTag([hit], { action: "remove", name, value: String(value) });
    return h(
      "span",
      { class: "value" },
      button({ class: "choice", title: "Show only pictures with this tag" }, filter, String(value)),
      writes && button({ class: "round", ...named(`Remove ${name}: ${value}`) }, remove, icon("close")),
    );
  };
  const tags = Object.entries(hit.tags);
  return (
    (writes || tags.length > 0) &&
    section(
      "Tags",
      writes &&
        h(
          "span",
          { class: "note" },
          button({ class: "link add-tag" }, () => openTagger([hit]), "Add or change"),
        ),
      tags.length > 0 && table(tags.map(([name, values]) => [name, ...values.map((value) => valueOf(name, value))])),
    )
  );
}

/**
 * @param {Hit} hit
 * @param {Standing | undefined} standing Its place in a ranking.
 */
export function factsOf(hit, standing) {
  return [
    hit.palette?.length ? paletteSection(hit.palette) : undefined,
    standing && whySection(hit, standing),
    groupSection(hit),
    fileSection(hit),
    tagSection(hit),
  ];
}
