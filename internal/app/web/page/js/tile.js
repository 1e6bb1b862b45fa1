// One picture in the grid.

import { stripes } from "./color.js";
import { button, fill, h, icon, named } from "./dom.js";
import { describeSwatch, nameOf, percent } from "./format.js";
import { searchColor } from "./parts.js";
import { addressOf, judge } from "./search.js";
import { selecting, selection } from "./selection.js";
import { cancel, cheapSize, loadThumbnail, sizeFor } from "./thumbnails.js";

/** @import { Hit } from "./types.js" */

export class Tile {
  image = h("img", { alt: "", draggable: false });
  link = h("a", { class: "picture", draggable: false }, this.image);
  #strip = h("div", { class: "strip" });
  #badge = h("span", { class: "badge" });
  element = h("div", { class: "tile", role: "listitem" }, this.link, this.#badge, this.#strip);
  #size = 0;
  #colors = "";
  /** @type {HTMLElement | undefined} */
  #actions;
  #current = false;

  /**
   * @param {Hit} hit
   * @param {(click: MouseEvent) => void} open
   */
  constructor(hit, open) {
    this.hit = hit;
    this.element.dataset.id = hit.id;
    this.link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      open(event);
    });
    this.image.classList.toggle("checkered", hit.format !== "jpeg");
    this.image.addEventListener("load", () => this.element.classList.add("loaded"));
    this.image.addEventListener("error", () => {
      this.element.classList.remove("loaded");
      this.element.classList.add("failed");
      this.link.style.background = stripes(this.hit.palette ?? []);
    });
    // Few tiles are ever pointed at, so the others do without buttons.
    for (const type of ["pointerenter", "focusin"]) this.element.addEventListener(type, () => this.#addActions());
    if (matchMedia("(hover: none)").matches) this.#addActions();
  }

  /** Whether it can go on showing a hit of a new search. @param {Hit} hit */
  suits(hit) {
    return hit.hash === this.hit.hash && (!this.element.classList.contains("failed") || hit === this.hit);
  }

  /**
   * @param {Hit} hit
   * @param {import("./justify.js").Box} box
   * @param {{rank: number, scored: boolean}} options
   */
  place(hit, box, { rank, scored }) {
    this.hit = hit;
    const { style } = this.element;
    for (const [side, pixels] of Object.entries(box)) style.setProperty(side, `${pixels}px`);
    const palette = hit.palette ?? [];
    const colorNames = [...new Set(palette.slice(0, 3).map(({ name }) => name))];
    this.element.ariaPosInSet = String(rank);
    this.link.href = addressOf({ view: hit.id });
    this.link.ariaLabel = [nameOf(hit), ...colorNames, hit.offline && "offline"].filter(Boolean).join(", ");
    this.showSelection();
    const badge = [
      scored && `${rank} · ${percent(hit.score ?? 0)}`,
      hit.others && `+${hit.others}`,
      hit.offline && "Offline",
    ];
    this.#badge.textContent = badge.filter(Boolean).join(" · ");
    if (stripes(palette) !== this.#colors) this.#showPalette(palette);

    const size = hit.format === "heic" ? cheapSize(hit) : sizeFor(hit, box);
    if (size <= this.#size) return;
    this.#size = size;
    loadThumbnail(this.image, hit, size);
    if (this.image.naturalWidth) this.element.classList.add("loaded");
  }

  showSelection() {
    const selected = selection.has(this.hit.id);
    this.element.classList.toggle("selected", selected);
    this.link.role = selecting ? "checkbox" : null;
    this.link.ariaChecked = selecting ? String(selected) : null;
  }

  /** Tab stops at one tile of a grid. @param {boolean} current */
  setCurrent(current) {
    this.#current = current;
    for (const control of [this.link, ...this.element.querySelectorAll("button")]) control.tabIndex = current ? 0 : -1;
  }

  remove() {
    cancel(this.image);
    this.element.remove();
  }

  /** @param {import("./types.js").Swatch[]} palette */
  #showPalette(palette) {
    this.#colors = this.#strip.style.backgroundImage = stripes(palette);
    this.link.style.backgroundColor = palette[0]?.hex ?? "";
    if (this.#actions) this.#addSwatches();
  }

  #addSwatches() {
    const swatches = (this.hit.palette ?? []).map((swatch) => {
      const element = button(named(`Search for ${describeSwatch(swatch)}`), (click) => searchColor(swatch.hex, click));
      element.style.backgroundColor = swatch.hex;
      element.style.flexGrow = String(100 * swatch.share);
      return element;
    });
    fill(this.#strip, ...swatches);
    this.setCurrent(this.#current);
  }

  #addActions() {
    if (this.#actions) return;
    const { id } = this.hit;
    this.#actions = h(
      "div",
      { class: "actions" },
      button(
        { class: "more", ...named("More like this") },
        () => judge("like", id),
        icon("plus"),
        h("span", {}, "More like this"),
      ),
      button({ class: "less", ...named("Less like this") }, () => judge("unlike", id), icon("minus")),
      h("bdi", { class: "name", "aria-hidden": true }, nameOf(this.hit)),
    );
    this.#strip.before(this.#actions);
    this.#addSwatches();
  }
}
