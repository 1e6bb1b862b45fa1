// Small helpers for elements. Strings only ever become text nodes or attribute values.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** The button that a pointer is down on. @type {Element | null} */
let pressed = null;
/** @type {Map<Element, Child[]>} */
const postponed = new Map();

addEventListener(
  "pointerdown",
  ({ target }) => (pressed = target instanceof Element ? target.closest("button") : null),
);
for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => {
    pressed = null;
    setTimeout(() => postponed.forEach((children, element) => refill(element, ...children)));
  });
}

/**
 * Like fill, for a row of controls: the focus stays at the same position, and a button that is
 * being pressed stays until it has had its click.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  if (element.contains(pressed)) return void postponed.set(element, children);
  postponed.delete(element);
  const controls = () => [...element.querySelectorAll("button, input, select")];
  const focused = controls().findIndex((control) => control === document.activeElement);
  fill(element, ...children);
  const successor = focused >= 0 && (controls()[focused] ?? controls().at(-1));
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/**
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(event: MouseEvent) => unknown} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * The attributes that name a control which has no text.
 * @param {string} label
 */
export const named = (label) => ({ "aria-label": label, title: label });

/** @param {string} name A symbol of index.html. */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
