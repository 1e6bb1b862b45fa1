// The review of duplicates: each group's best beside one of the others, with the differences marked.

import { ApiError, call, doWithout, latestOnly } from "./api.js";
import { refreshAll } from "./collection.js";
import { button, byId, fill, h } from "./dom.js";
import { counted, digits, fileSize, nameOf, sentence } from "./format.js";
import { filterFields } from "./request.js";
import { search } from "./search.js";
import { session } from "./session.js";
import { cheapSize, loadThumbnail, sizeFor } from "./thumbnails.js";
import { copy, toast } from "./toast.js";

/** @import { Hit } from "./types.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Region In shares of a picture's sides. */

/**
 * @typedef {object} Place What a picture is in its group.
 * @property {string} relation
 * @property {string} [of]
 * @property {string} [reason]
 * @property {Hit[]} [links]
 * @property {Record<string, (string | number)[]>} [extra_tags]
 * @property {string[]} [changes]
 * @property {Region} [frame]
 * @property {Region[]} [differences]
 */
/** @typedef {Hit & Place} Member */
/** @typedef {{pictures: Member[]}} Group */
/** @typedef {{groups: Group[], versions?: Group[], unconfirmed?: Group[], uncovered?: number}} Found */

const listedAtOnce = 10;
const mostChoices = 24;
const dialog = byId("duplicates", HTMLDialogElement);
const edits = byId("duplicates-edits", HTMLInputElement);
const nextSignal = latestOnly();

/** @type {Record<string, string>} */
const titles = {
  best: "Best",
  same_bytes: "Same bytes",
  same_pixels: "Same pixels",
  recompressed: "Recompressed",
  resized: "Resized",
  version: "Version",
  unconfirmed: "Unconfirmed",
};

/**
 * @param {Region} region
 * @param {string} kind
 */
function outline({ x, y, width, height }, kind) {
  const element = h("span", { class: kind });
  for (const [name, share] of Object.entries({ left: x, top: y, width, height })) {
    element.style.setProperty(name, `${100 * share}%`);
  }
  return element;
}

/**
 * @param {Member} member
 * @param {Group} group
 */
function verdictOn({ relation, of, reason, changes = [] }, { pictures }) {
  const twin = pictures.slice(1).find(({ id }) => id === of);
  const title = titles[relation] + (twin ? ` as ${nameOf(twin)}` : "");
  const words = [...changes, reason].filter(Boolean).join(", ");
  return h("p", {}, h("b", {}, title), words && `: ${words}`);
}

/**
 * @param {Member} member
 * @param {Group} group
 * @param {HTMLElement[]} marks
 */
function figureOf(member, group, marks) {
  const image = h("img", { alt: nameOf(member) });
  loadThumbnail(image, member, sizeFor(member, { width: 480, height: 360 }));
  const marked = h("div", { class: "marked" }, image, ...marks);
  marked.style.setProperty("--aspect", String(member.width / member.height));
  const tags = Object.entries(member.extra_tags ?? {}).map(([name, values]) => `${name}: ${values.join(", ")}`);
  return h(
    "figure",
    {},
    h("div", { class: "mat" }, marked),
    h(
      "figcaption",
      {},
      verdictOn(member, group),
      h("p", {}, `${member.width} × ${member.height}, ${member.format.toUpperCase()}, ${fileSize(member.bytes)}`),
      h("p", {}, h("bdi", {}, member.path ?? nameOf(member))),
      ...(member.links ?? []).map((link) => h("p", {}, "Also named ", h("bdi", {}, link.path))),
      tags.length > 0 && h("p", { class: "lacking" }, `Tags that the best lacks: ${tags.join("; ")}`),
    ),
  );
}

/** The best and one other picture, with what tells them apart. @param {Group} group @param {Member} other */
function pairOf(group, other) {
  const { frame, differences = [], changes = [] } = other;
  const marks = () => differences.map((region) => outline(region, "difference"));
  const isVersion = other.relation === "version";
  const onBest = isVersion ? [] : marks();
  if (frame && changes.includes("cropped")) onBest.push(outline(frame, "kept"));
  const legend = isVersion ? "The boxes show what was drawn on it." : "The box shows where the two differ most.";
  return [
    figureOf(group.pictures[0], group, onBest),
    figureOf(other, group, marks()),
    differences.length > 0 && h("p", { class: "note" }, legend),
  ];
}

/** @param {Group} group */
function rowOf(group) {
  const others = group.pictures.slice(1);
  const pair = h("div", { class: "pair" }, ...pairOf(group, others[0]));
  if (others.length === 1) return h("section", {}, pair);
  const choices = others.slice(0, mostChoices).map((other, i) => {
    const image = h("img", { alt: "" });
    loadThumbnail(image, other, cheapSize(other));
    const label = `${nameOf(other)}: ${other.changes?.join(", ") ?? titles[other.relation]}`;
    const choose = () => {
      choices.forEach((choice, j) => choice.setAttribute("aria-pressed", String(i === j)));
      fill(pair, ...pairOf(group, other));
    };
    return button({ "aria-label": label, title: label, "aria-pressed": i === 0 }, choose, image);
  });
  const more = others.length > mostChoices && h("span", { class: "note" }, `and ${others.length - mostChoices} more`);
  return h(
    "section",
    {},
    pair,
    h("div", { class: "choices", role: "group", "aria-label": "Compare" }, ...choices, more),
  );
}

/**
 * A long list comes a part at a time.
 * @param {string} title
 * @param {string} advice
 * @param {Group[]} groups
 */
function listOf(title, advice, groups = []) {
  if (groups.length === 0) return [];
  const list = h("div");
  const more = button({ class: "button" }, extend);
  function extend() {
    list.append(...groups.slice(list.children.length, list.children.length + listedAtOnce).map(rowOf));
    const left = groups.length - list.children.length;
    more.textContent = `Show more (${digits(left)} left)`;
    more.hidden = left === 0;
  }
  extend();
  const heading = h("h3", {}, title, " ", h("span", { class: "count" }, digits(groups.length)));
  return [heading, h("p", { class: "note" }, advice), list, more];
}

/** @param {Found} found */
function show({ groups, versions, unconfirmed, uncovered }) {
  const spare = groups.flatMap(({ pictures }) => pictures.slice(1));
  const bytes = spare.reduce((sum, picture) => sum + picture.bytes, 0);
  // A name that is not plain text on one line could be taken for another file's.
  const paths = spare
    .flatMap((picture) => [picture, ...(picture.links ?? [])])
    .flatMap((name) => (name.path && !("path_bytes" in name) && !/\p{Cc}/u.test(name.path) ? [name.path] : []));
  const tagged = spare.some((picture) => picture.extra_tags) && session.access === "write";
  byId("duplicates-status").textContent =
    (spare.length ? `${counted(spare.length, "spare picture")}, ${fileSize(bytes)}.` : "No confirmed copies.") +
    (uncovered ? ` ${counted(uncovered, "picture")} could not be looked at yet.` : "");
  fill(
    byId("duplicates-actions"),
    tagged && button({ class: "button" }, mergeTags, "Carry tags over to the best"),
    paths.length > 0 &&
      button({ class: "button" }, () => copy(paths.join("\n"), counted(paths.length, "path")), "Copy the spare paths"),
  );
  fill(
    byId("duplicates-list"),
    ...listOf("Copies", "Each was confirmed against the best. huedex deletes no file.", groups),
    ...listOf("Versions", "These are edits, not copies.", versions),
    ...listOf("Unconfirmed", "These may be copies, but could not be checked.", unconfirmed),
  );
}

/** @param {string} [method] PATCH merges the tags first. */
async function load(method) {
  const signal = nextSignal();
  const status = byId("duplicates-status");
  status.textContent = "Comparing pictures. The first time, this can take minutes…";
  fill(byId("duplicates-actions"));
  fill(byId("duplicates-list"));
  try {
    if (method) {
      const { tags_merged = 0 } = await call("duplicates", filterFields(search), { signal, method });
      toast(`Carried tags over to ${counted(tags_merged, "picture")}`);
      refreshAll();
    }
    show(await call("duplicates", { ...filterFields(search), edits: edits.checked }, { signal }));
  } catch (error) {
    doWithout(error);
    if (error instanceof ApiError) status.textContent = sentence(error.message);
  }
}

function mergeTags() {
  edits.focus(); // The pressed button is about to go.
  load("PATCH");
}

/** Offers the review to those who may see paths. It needs a session. */
export function startDuplicates() {
  const opener = byId("show-duplicates");
  opener.hidden = session.access === "public";
  opener.addEventListener("click", () => {
    dialog.showModal();
    load();
  });
  edits.addEventListener("change", () => load());
  // The server stops, and keeps what it has compared so far.
  dialog.addEventListener("close", nextSignal);
}
