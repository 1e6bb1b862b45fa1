// A justified grid that scrolls without end. Only the tiles near the screen exist.

import { byId, clamp, h } from "./dom.js";
import { arrows, hasModifier } from "./input.js";
import { justify } from "./justify.js";
import { judge } from "./search.js";
import { select, selecting, watchSelection } from "./selection.js";
import { postpone } from "./thumbnails.js";
import { Tile } from "./tile.js";

/** @import { Feed } from "./feed.js" */
/** @import { Box } from "./justify.js" */

const zoom = byId("zoom", HTMLInputElement);

/** @type {Partial<Record<string, "like" | "unlike">>} */
export const verdictKeys = { m: "like", l: "unlike" };

export class Grid {
  element = h("div", { class: "grid", role: "list" });
  /** @type {Feed | undefined} */
  feed;
  /** @type {Box[]} */
  #boxes = [];
  /** @type {Map<string, {tile: Tile, box?: Box}>} */
  #tiles = new Map();
  /** The position of the tile that Tab stops at. */
  #current = 0;
  #width = 0;
  #scored = false;
  #open;
  /** How far beyond the screen tiles exist, in screens. It is 0 at first, to show the screen sooner. */
  #reach = 0;
  #widening = 0;

  /** @param {(grid: Grid, id: string) => void} open */
  constructor(open) {
    this.#open = open;
    addEventListener("scroll", () => this.#render(), { passive: true });
    addEventListener("resize", () => (this.element.clientWidth === this.#width ? this.#render() : this.#rearrange()));
    watchSelection(() => this.#tiles.forEach(({ tile }) => tile.showSelection()));
    zoom.addEventListener("input", () => this.#rearrange());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("focusin", (event) => {
      const rank = event.target instanceof Element && event.target.closest(".tile")?.ariaPosInSet;
      if (rank) this.#setCurrent(Number(rank) - 1);
    });
  }

  /**
   * @param {Feed | undefined} feed
   * @param {{scored: boolean, top?: number}} options Scored shows ranks and scores; top is where to scroll.
   */
  show(feed, { scored, top }) {
    this.feed = feed;
    this.#scored = scored;
    this.#reach = 0;
    this.#current = top === 0 ? 0 : Math.min(this.#current, Math.max(0, (feed?.hits.length ?? 0) - 1));
    this.#layOut();
    if (top !== undefined) scrollTo(0, top);
    this.#render();
    clearTimeout(this.#widening);
    this.#widening = setTimeout(() => {
      this.#reach = 1;
      this.#render();
    }, 300);
  }

  /** @param {number} [position] */
  focus(position = this.#current) {
    if (position >= this.#boxes.length) this.#layOut(); // The detail view may have fetched more.
    if (this.#boxes.length === 0) return;
    this.#setCurrent(clamp(position, 0, this.#boxes.length - 1));
    this.#render();
    const tile = this.#currentTile();
    tile?.link.focus({ preventScroll: true });
    tile?.element.scrollIntoView({ block: "nearest" });
  }

  /** Puts the focus on the first picture that starts on the screen. */
  focusInView() {
    const top = byId("top").getBoundingClientRect().bottom - this.element.getBoundingClientRect().top;
    this.focus(
      Math.max(
        0,
        this.#boxes.findIndex((box) => box.top >= top),
      ),
    );
  }

  #currentTile() {
    return this.#tiles.get(this.feed?.hits[this.#current]?.id ?? "")?.tile;
  }

  /** @param {number} position */
  #setCurrent(position) {
    this.#currentTile()?.setCurrent(false);
    this.#current = position;
    this.#currentTile()?.setCurrent(true);
  }

  #layOut() {
    const width = (this.#width = this.element.clientWidth);
    const target = Math.min(zoom.valueAsNumber * (this.#scored ? 0.7 : 1), width / 2.8);
    const options = { width, target, gap: width < 480 ? 4 : 8, complete: this.feed?.complete ?? true };
    this.#boxes = width ? justify(this.feed?.hits ?? [], options) : [];
    const last = this.#boxes.at(-1);
    this.element.style.height = `${last ? last.top + last.height : 0}px`;
  }

  /** Lays out anew, keeping the first picture on the screen where it is. */
  #rearrange() {
    const scrolled = -this.element.getBoundingClientRect().top;
    const anchor = scrolled > 0 ? this.#boxes.findIndex((box) => box.top >= scrolled) : -1;
    const before = this.#boxes[anchor];
    const from = scrollY;
    this.#layOut();
    if (before && this.#boxes[anchor]) scrollTo(0, from + this.#boxes[anchor].top - before.top);
    this.#render();
  }

  #render() {
    const hits = this.feed?.hits ?? [];
    const top = -this.element.getBoundingClientRect().top;
    const screen = innerHeight;
    /** @type {(box: Box, screens: number) => boolean} */
    const within = (box, screens) =>
      box.top + box.height > top - screens * screen && box.top < top + (1 + screens) * screen;
    const hadFocus = this.element.contains(document.activeElement);

    /** @type {Map<string, number>} */
    const wanted = new Map();
    this.#boxes.forEach((box, at) => (within(box, this.#reach) || at === this.#current) && wanted.set(hits[at].id, at));
    for (const [id, { tile }] of this.#tiles) {
      const at = wanted.get(id);
      if (at !== undefined && tile.suits(hits[at])) continue;
      tile.remove();
      this.#tiles.delete(id);
    }
    const tiles = [...wanted.values()].map((at) => ({ tile: this.#tileAt(at), visible: within(this.#boxes[at], 0) }));
    tiles.forEach(({ tile, visible }, at) => {
      if (this.element.children[at] !== tile.element)
        this.element.insertBefore(tile.element, this.element.children[at] ?? null);
      if (!visible) postpone(tile.image);
    });
    if (hadFocus && !this.element.contains(document.activeElement))
      this.#currentTile()?.link.focus({ preventScroll: true });

    if ((this.#boxes.at(-1)?.top ?? 0) < top + (1 + 2 * this.#reach) * screen) this.#extend();
  }

  /** @param {number} at */
  #tileAt(at) {
    const hit = /** @type {Feed} */ (this.feed).hits[at];
    const entry = this.#tiles.get(hit.id) ?? { tile: new Tile(hit, (click) => this.#onClick(hit.id, click)) };
    this.#tiles.set(hit.id, entry);
    if (entry.box !== this.#boxes[at]) {
      entry.box = this.#boxes[at];
      entry.tile.place(hit, entry.box, { rank: at + 1, scored: this.#scored });
      entry.tile.setCurrent(at === this.#current);
    }
    return entry.tile;
  }

  /**
   * @param {string} id
   * @param {MouseEvent} click
   */
  #onClick(id, click) {
    if (selecting || click.shiftKey) select(this.feed?.hits ?? [], id, click.shiftKey);
    else this.#open(this, id);
  }

  async #extend() {
    const { feed } = this;
    const laidOut = this.#boxes;
    const grown = (await feed?.more()) || (feed?.complete && laidOut.length < feed.hits.length && this.#width > 0);
    if (!grown || laidOut !== this.#boxes) return;
    this.#layOut();
    this.#render();
  }

  /** The tile straight above or below the current one. @param {number} direction */
  #across(direction) {
    const from = this.#boxes[this.#current];
    const middle = from.left + from.width / 2;
    let [best, row] = [this.#current, from.top];
    for (let at = this.#current; this.#boxes[at]; at += direction) {
      const box = this.#boxes[at];
      if (box.top === from.top) continue;
      if (row !== from.top && box.top !== row) break;
      [best, row] = [at, box.top];
      if (direction > 0 ? box.left + box.width >= middle : box.left <= middle) break;
    }
    return best;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = arrows[event.key];
    const verdict = verdictKeys[event.key.toLowerCase()];
    const tile = this.#currentTile();
    if (hasModifier(event) || !tile) return;
    if (step) this.focus(step[1] ? this.#across(step[1]) : this.#current + step[0]);
    else if (event.key === "Home") this.focus(0);
    else if (event.key === " " && event.target === tile.link)
      select(this.feed?.hits ?? [], tile.hit.id, event.shiftKey);
    else if (verdict && !event.repeat) judge(verdict, tile.hit.id);
    else return;
    event.preventDefault();
  }
}
