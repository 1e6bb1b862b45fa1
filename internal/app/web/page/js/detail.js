// The detail view: one picture, large, with a way to its neighbors.

import { ApiError, call, doWithout } from "./api.js";
import { stripes } from "./color.js";
import { byId, fill, h, refill } from "./dom.js";
import { factsOf, roleRows } from "./facts.js";
import { nameOf, sentence } from "./format.js";
import { verdictKeys } from "./grid.js";
import { hasModifier, isTyping } from "./input.js";
import { pointingSurface } from "./pointing.js";
import { ranks } from "./request.js";
import { endGesture, judge, search, update, watch } from "./search.js";
import { cheapSize, sizeFor, thumbnailAddress } from "./thumbnails.js";
import { toast } from "./toast.js";

/** @import { Grid } from "./grid.js" */
/** @import { Hit } from "./types.js" */

const dialog = byId("detail", HTMLDialogElement);
const stage = byId("stage");
const swipeLength = 50;

/** The grid that previous and next go through. @type {Grid | undefined} */
let grid;
let shownId = "";
let shownHash = "";
/** @type {HTMLImageElement | undefined} */
let lastSharp;
/** Whether the entry before this one in the history is the grid. */
let openedHere = false;

const hits = () => grid?.feed?.hits ?? [];
/** @param {string} id */
const positionOf = (id) => hits().findIndex((hit) => hit.id === id);

/**
 * @param {Grid} source
 * @param {string} id
 */
export function openDetail(source, id) {
  grid = source;
  endGesture();
  update({ view: id }, "view");
}

/** Tells the view of new results. @param {Grid} source */
export function setDetailGrid(source) {
  grid = source;
  if (search.view) render();
}

/** @param {Hit} hit */
function sharpAddress(hit) {
  const scale = Math.min(stage.clientWidth / hit.width, stage.clientHeight / hit.height);
  return thumbnailAddress(hit, sizeFor(hit, { width: scale * hit.width, height: scale * hit.height }));
}

/** The grid's thumbnail shows at once, and the sharp one takes its place. @param {Hit} hit */
function showPicture(hit) {
  const image = h("img", {
    src: thumbnailAddress(hit, cheapSize(hit)),
    alt: nameOf(hit),
    class: hit.format === "jpeg" ? "" : "checkered",
  });
  const frame = h("div", { class: "frame" }, image, pointingSurface(hit.id, image));
  frame.style.setProperty("--aspect", String(hit.width / hit.height));
  frame.style.setProperty("--most", `${2 * hit.width}px`);
  image.addEventListener("error", () => {
    frame.style.background = stripes(hit.palette ?? []);
    fill(
      frame,
      h(
        "p",
        { class: "pill" },
        hit.offline ? "This picture is offline. These are its colors." : "This picture cannot be read now.",
      ),
    );
  });
  fill(byId("large"), frame);
  const sharp = h("img", { src: sharpAddress(hit) });
  lastSharp?.removeAttribute("src"); // When pictures are flipped through, the server need not finish each.
  lastSharp = sharp;
  sharp.decode().then(
    () => {
      image.src = sharp.src;
      const next = hits()[positionOf(hit.id) + 1];
      if (next && !next.offline && frame.isConnected) h("img", { src: sharpAddress(next) });
    },
    () => {}, // The small one stays.
  );
}

/**
 * A bookmark can name a picture that is not among the hits.
 * @param {string} id
 * @returns {Promise<Hit | undefined>}
 */
async function fetchPicture(id) {
  try {
    const hit = await call(`pictures/${encodeURIComponent(id)}`);
    const palette = await call("palette", { id, background: search.background }).catch(() => undefined);
    return { ...hit, palette: palette?.colors };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(sentence(error.message));
    return undefined;
  }
}

/**
 * Arranged hits are not in the order of their scores.
 * @param {Hit} hit
 * @param {number} position
 */
const rankOf = (hit, position) =>
  1 + (search.sort ? hits().filter((other) => (other.score ?? 0) > (hit.score ?? 0)).length : position);

async function render() {
  const id = search.view;
  if (!grid) return;
  if (!id) {
    dialog.close();
    if (positionOf(shownId) >= 0) grid.focus(positionOf(shownId));
    shownId = "";
    return;
  }
  const position = positionOf(id);
  const hit = hits()[position] ?? (await fetchPicture(id));
  const closing = id === shownId && !dialog.open; // The address has yet to follow.
  if (!hit || id !== search.view || closing) return;
  const isAnother = id !== shownId;
  shownId = id;
  byId("detail-name").textContent = nameOf(hit);
  refill(
    byId("facts"),
    ...factsOf(
      hit,
      position >= 0 && ranks(search) ? { rank: rankOf(hit, position), method: grid.feed?.method ?? "" } : undefined,
    ),
  );
  byId("previous").ariaDisabled = String(position <= 0);
  byId("next").ariaDisabled = String(position < 0 || (position === hits().length - 1 && grid.feed?.complete));
  if (!dialog.open) {
    dialog.showModal();
    byId("detail-close").focus();
  }
  if (isAnother) for (const scroller of [dialog, byId("about")]) scroller.scrollTop = 0;
  if (isAnother || hit.hash !== shownHash) showPicture(hit);
  shownHash = hit.hash;
  const colors = await call("palette", { id }).catch(doWithout);
  if (colors && id === shownId) document.getElementById("roles")?.replaceChildren(roleRows(colors));
}

/** @param {number} direction */
async function step(direction) {
  const from = search.view;
  if (positionOf(from) + direction === hits().length) await grid?.feed?.more();
  const position = positionOf(from);
  const hit = hits()[position + direction];
  if (position >= 0 && hit && search.view === from) update({ view: hit.id }, "view");
}

/** Closing undoes the step that opened the view, so Back does not open it again. */
function onClose() {
  if (!search.view || dialog.open) return;
  endGesture();
  if (openedHere) history.back();
  else update({ view: "" });
}

export function startDetail() {
  dialog.addEventListener("close", onClose);
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("detail-more").addEventListener("click", () => judge("like", search.view));
  byId("detail-less").addEventListener("click", () => judge("unlike", search.view));
  byId("large").addEventListener("click", (event) => event.target === event.currentTarget && dialog.close());
  addEventListener("keydown", (event) => {
    if (!dialog.open || document.querySelector("dialog[open]:not(#detail)") || hasModifier(event) || isTyping(event))
      return;
    const verdict = verdictKeys[event.key.toLowerCase()];
    if (verdict) judge(verdict, search.view);
    else if (event.key === "ArrowLeft") step(-1);
    else if (event.key === "ArrowRight") step(1);
  });

  let touchedAt = 0;
  stage.addEventListener("pointerdown", (event) => (touchedAt = event.clientX));
  stage.addEventListener("pointerup", (event) => {
    const moved = touchedAt - event.clientX;
    if (event.pointerType === "touch" && Math.abs(moved) > swipeLength) step(Math.sign(moved));
  });

  watch(["view"], (cause) => {
    openedHere = cause === "view" && (openedHere || !dialog.open);
    render();
  });
}
