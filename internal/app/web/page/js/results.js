// Runs the search whenever it changes. The old results stay until the new ones are here.

import { doWithout, latestOnly } from "./api.js";
import { watchCollection } from "./collection.js";
import { Column } from "./column.js";
import { openDetail, setDetailGrid } from "./detail.js";
import { byId, clamp, fill } from "./dom.js";
import { Feed, firstPage, largestPage } from "./feed.js";
import { noteFolders } from "./folders.js";
import { counted } from "./format.js";
import { findRemedy } from "./remedy.js";
import { ranks, requestOf } from "./request.js";
import { addressOf, blank, keysOf, search, watch } from "./search.js";

const area = byId("results");
const columns = [new Column(openDetail), new Column(openDetail)];
const nextSignal = latestOnly();
const mostRemembered = 20;

/** Searches that Back may return to, by address. @type {Map<string, {feeds: Feed[], top: number}>} */
const visited = new Map();
/** It is stale once the collection has changed. @type {{address: string, feeds: Feed[], stale?: boolean}} */
let shown = { address: "", feeds: [] };
let dragging = false;
let running = Promise.resolve();

const currentAddress = () => addressOf({ view: "" });
const loadedCount = () => Math.max(0, ...shown.feeds.map((feed) => feed.hits.length));

/** The control that the keyboard reached last. @type {Element | undefined} */
let focused;

/** When a control has gone with its action, such as the last chip, the keyboard goes on from the results. */
function rescueFocus() {
  if (!focused || focused.checkVisibility() || ![document.body, focused].includes(document.activeElement ?? focused))
    return;
  const remedy = area.querySelector(".empty button");
  if (remedy instanceof HTMLElement) remedy.focus();
  else columns[0].grid.focusInView();
}

/**
 * @param {Feed[]} feeds
 * @param {string} address
 * @param {number | undefined} top
 */
function show(feeds, address, top) {
  if (shown.address !== address && !shown.stale) visited.set(shown.address, { feeds: shown.feeds, top: scrollY });
  if (visited.size > mostRemembered) visited.delete([...visited.keys()][0]);
  shown = { address, feeds };
  columns.forEach((column, at) => (column.element.hidden = !feeds[at]));
  columns.forEach((column, at) => column.show(feeds[at], feeds[1 - at], top));
  setDetailGrid(columns[0].grid);
  noteFolders(feeds[0].hits);
  byId("refresh").hidden = true;
  rescueFocus();
  if (top === undefined) return;
  const [{ hits, complete }] = feeds;
  byId("announcer").textContent =
    `${complete ? "" : "Over "}${counted(hits.length, "result")} for ${search.q || "this search"}`;
}

/**
 * @param {import("./search.js").Search} asked
 * @param {number} count
 * @param {AbortSignal} signal
 */
async function fetchFeeds(asked, count, signal) {
  const request = await requestOf(asked);
  const specs = asked.versus ? [asked.method, asked.versus] : [asked.method];
  return Promise.all(specs.map((spec) => new Feed(request, spec).start(count, signal)));
}

/** @param {boolean} keepPlace */
const run = (keepPlace) => (running = fetchAndShow(keepPlace));

/** @param {boolean} keepPlace */
async function fetchAndShow(keepPlace) {
  const signal = nextSignal();
  const address = currentAddress();
  const count = keepPlace ? clamp(loadedCount(), firstPage, largestPage) : firstPage;
  area.ariaBusy = "true";
  try {
    let feeds = await fetchFeeds(search, count, signal);
    // A mistyped word and a lost server are reported elsewhere.
    const [{ error }] = feeds;
    if (error?.fault && shown.feeds.length === 0) feeds = await fetchFeeds({ ...search, q: "" }, count, signal);
    else if (error && (error.fault || error.status === 0 || error.status === 401)) feeds = [];
    await Promise.all(feeds.map((feed) => feed.error && findRemedy(feed, signal)));
    signal.throwIfAborted();
    if (feeds.length) show(feeds, address, keepPlace ? undefined : 0);
    area.ariaBusy = String(address !== currentAddress());
  } catch (error) {
    doWithout(error);
  }
}

/** A drag changes the search faster than replies may come, so it lets each request finish. */
async function followDrag() {
  if (dragging) return;
  dragging = true;
  for (let asked = ""; dragging && asked !== currentAddress();) {
    asked = currentAddress();
    await run(false);
  }
  dragging = false;
}

/** @type {Parameters<typeof watch>[1]} */
function onSearch(cause, changed) {
  if (cause === "drag") return followDrag();
  dragging = false;
  // Back before the reply came leads to what is still on the screen.
  const onScreen = cause === "history" && shown.address === currentAddress();
  if (onScreen && shown.stale) return run(true);
  const earlier = onScreen ? { ...shown, top: scrollY } : cause === "history" && visited.get(currentAddress());
  if (!earlier) return run(cause === "click" && String(changed.filter((key) => key !== "view")) === "unlike");
  nextSignal();
  show(earlier.feeds, currentAddress(), earlier.top);
  area.ariaBusy = "false";
}

/** New pictures come in by themselves, unless that would shuffle what is being looked at. @param {boolean} own */
async function onCollection(own) {
  await running;
  visited.clear();
  shown.stale = true;
  if (area.ariaBusy === "true") return; // That search began after the change.
  const current = shown.address === currentAddress();
  const undisturbed = !search.view && (scrollY < 100 || (!ranks(search) && loadedCount() < largestPage));
  if (own || undisturbed || !current) await run(current);
  else byId("refresh").hidden = false;
}

/** Marks the picture under the pointer in the other column too. @param {PointerEvent} event */
function markTwin({ target }) {
  const tile = target instanceof Element ? target.closest(".tile") : null;
  for (const other of area.querySelectorAll(".tile")) {
    other.classList.toggle("twin", other !== tile && other.getAttribute("data-id") === tile?.getAttribute("data-id"));
  }
}

export const shownFeed = () => shown.feeds[0];
export const focusResults = () => columns[0].grid.focus();

export function startResults() {
  addEventListener("focusin", ({ target }) => {
    focused = target instanceof Element && target.matches(":focus-visible") ? target : undefined;
  });
  history.scrollRestoration = "manual";
  fill(area, ...columns.map((column) => column.element));
  area.addEventListener("pointerover", (event) => search.versus && markTwin(event));
  byId("refresh").addEventListener("click", () => run(true));
  watch(
    keysOf(blank).filter((key) => key !== "view"),
    onSearch,
  );
  watchCollection(onCollection);
}
