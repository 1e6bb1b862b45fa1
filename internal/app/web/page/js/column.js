// A column of results: a grid, or in its place the reason why there is none.

import { progress } from "./collection.js";
import { button, fill, h, icon } from "./dom.js";
import { arrangedPage } from "./feed.js";
import { counted, sentence } from "./format.js";
import { Grid } from "./grid.js";
import { ranks } from "./request.js";
import { blank, keysOf, noFilters, search, update } from "./search.js";

/** @import { Feed } from "./feed.js" */

const comparedTop = 20;

/**
 * @param {string} title
 * @param {string} advice
 * @param {string} [action]
 * @param {Partial<import("./search.js").Search>} [changes]
 */
function emptyState(title, advice, action, changes = blank) {
  const remedy = action && button({ class: "button" }, () => update(changes), action);
  return h("div", { class: "empty" }, icon("picture"), h("h2", {}, title), h("p", {}, advice), remedy);
}

/** @param {Feed} feed */
function whyEmpty({ error, remedy }) {
  const filtered = keysOf(noFilters).some((key) => search[key].length);
  if (error) {
    return emptyState(
      "This search cannot run",
      sentence(error.message),
      remedy?.label ?? "Start over",
      remedy?.changes,
    );
  }
  if (progress?.indexing && !progress.pictures)
    return emptyState("Reading your pictures", "They appear here as they are indexed.");
  if (filtered)
    return emptyState("No picture matches", "The filters may be too narrow.", "Clear the filters", noFilters);
  if (ranks(search) && progress?.pictures)
    return emptyState("No picture matches", "Try fewer colors, or drop a “no” or an “at least”.", "Start over");
  return emptyState(
    "No pictures yet",
    "Put pictures into the folder that huedex serves, or start it on another: huedex serve ~/Pictures",
  );
}

/**
 * @param {Feed} feed
 * @param {Feed} rival
 */
function headingOf(feed, rival) {
  const [own, other] = [feed, rival].map(({ hits }) => hits.slice(0, comparedTop).map((hit) => hit.id));
  const shared = own.filter((id) => other.includes(id)).length;
  const overlap = own.length && other.length ? `${shared} of the top ${own.length} in common` : "";
  const note = ranks(search) ? overlap : "Choose “more like this” on a picture to compare";
  return h("header", {}, h("h2", {}, feed.spec || feed.method || "default"), h("span", { class: "note" }, note));
}

export class Column {
  #above = h("div");

  /** @param {(grid: Grid, id: string) => void} open */
  constructor(open) {
    this.grid = new Grid(open);
    this.element = h("section", { class: "column", hidden: "" }, this.#above, this.grid.element);
  }

  /**
   * @param {Feed | undefined} feed
   * @param {Feed | undefined} rival The feed beside it.
   * @param {number | undefined} top Where to scroll.
   */
  show(feed, rival, top) {
    const uncovered = feed?.uncovered ?? 0;
    fill(
      this.#above,
      feed && rival && headingOf(feed, rival),
      feed?.reading && !rival && h("p", { class: "reading" }, `Read as: ${feed.reading}`),
      feed?.cutShort && h("p", { class: "reading" }, `These are the first ${arrangedPage}, by ${search.sort}.`),
      uncovered > 0 &&
        h("p", { class: "notice" }, `Left out, as not yet indexed for this method: ${counted(uncovered, "picture")}.`),
      feed?.hits.length === 0 && whyEmpty(feed),
    );
    this.grid.element.ariaLabel = rival ? `Pictures by ${feed?.method}` : "Pictures";
    this.grid.show(feed, { scored: Boolean(rival), top });
  }
}
