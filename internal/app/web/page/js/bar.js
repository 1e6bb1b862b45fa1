// The proportion bar: the search's colors side by side, with dividers that set their shares.

import { tint } from "./color.js";
import { button, byId, clamp, fill, h, icon } from "./dom.js";
import { arrows, hasModifier, onDrag, positionIn } from "./input.js";
import {
  editText,
  isProportion,
  parts,
  removePart,
  selected,
  toggleSelection,
  watchParts,
  whenParsed,
} from "./parts.js";
import { revealTool } from "./tools.js";

const bar = byId("bar");
const rest = h("div", { class: "segment rest" });

/** How wide the bar draws amounts that are given in words. @type {Partial<Record<string, number>>} */
const nominal = { mostly: 70, touch: 10 };

/** @type {ReturnType<typeof makeSlot>[]} */
const slots = [];

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const shownParts = () => parts.filter(isProportion);

/** Each color's whole percent. Those with no amount divide what the others leave. */
function percents() {
  const stated = shownParts().map((part) => (part.share ? 100 * part.share : (nominal[part.amount] ?? 0)));
  const each = Math.max(5, (100 - sum(stated)) / stated.filter((percent) => !percent).length);
  const wanted = stated.map((percent) => percent || each);
  const scale = Math.min(1, 100 / sum(wanted));
  const edges = wanted.map((_, at) => Math.round(scale * sum(wanted.slice(0, at + 1))));
  return edges.map((edge, at) => Math.max(1, edge - (edges[at - 1] ?? 0)));
}

/**
 * Trades shares between the colors on both sides of a divider, and so states all shares.
 * @param {number} at
 * @param {(edge: number) => number} move From the divider's place, in percent, to its new one.
 */
function moveDivider(at, move) {
  const shares = percents();
  if (at >= shares.length) return;
  const before = sum(shares.slice(0, at));
  const isLast = at === shares.length - 1;
  const most = isLast ? 100 - before : shares[at] + shares[at + 1] - 1;
  const share = clamp(Math.round(move(before + shares[at])) - before, 1, most);
  if (share === shares[at]) return;
  if (!isLast) shares[at + 1] += shares[at] - share;
  shares[at] = share;
  const shown = shownParts();
  const all = parts.map((part) => String(shares[shown.indexOf(part)] ?? 0));
  editText({ share: all }, { cause: "drag", select: selected });
}

/** Slots outlive changes of the text, so their controls keep the pointer and the focus. @param {number} at */
function makeSlot(at) {
  const adjust = () => {
    if (parts[selected] !== shownParts()[at]) revealTool("colors");
    toggleSelection(shownParts()[at]);
  };
  const [name, share] = [h("b"), h("span")];
  const label = button({ class: "label", title: "Adjust this color" }, adjust, name, share);
  const remove = button({ class: "remove" }, () => removePart(shownParts()[at]), icon("close"));
  const divider = h("div", { class: "divider", role: "slider", tabindex: 0, "aria-valuemin": 1, "aria-valuemax": 100 });
  onDrag(divider, (event, first) => {
    if (!first) whenParsed(() => moveDivider(at, () => 100 * positionIn(event, bar)[0]), "drag");
  });
  divider.addEventListener("keydown", (event) => {
    const [x, y] = arrows[event.key] ?? [0, 0];
    const step = { Home: -100, End: 100 }[event.key] ?? (x - y) * (event.shiftKey ? 1 : 5);
    if (!step || hasModifier(event)) return;
    event.preventDefault();
    whenParsed(() => moveDivider(at, (edge) => edge + step));
  });
  return { segment: h("div", { class: "segment" }, label, remove), label, name, share, remove, divider };
}

/** @param {number} count */
function setSlotCount(count) {
  const hadFocus = bar.contains(document.activeElement);
  for (const { segment, divider } of slots.splice(count)) [segment, divider].forEach((element) => element.remove());
  while (slots.length < count) {
    const slot = makeSlot(slots.length);
    slots.push(slot);
    rest.before(slot.segment, slot.divider);
  }
  if (hadFocus && !bar.contains(document.activeElement)) (slots.at(-1)?.label ?? byId("choose")).focus();
}

function render() {
  const shown = shownParts();
  const shares = percents();
  bar.hidden = shown.length === 0;
  setSlotCount(shown.length);
  shown.forEach((part, at) => {
    const { segment, label, name, share, remove, divider } = slots[at];
    const isSelected = parts[selected] === part;
    const amount = { about: `${shares[at]}%`, mostly: "mostly", touch: "a touch" }[part.amount];
    tint(segment, part.hex ?? "").style.flexGrow = String(shares[at]);
    name.textContent = part.color;
    share.textContent = [amount, part.place].filter(Boolean).join(" ");
    label.ariaPressed = String(isSelected);
    remove.ariaLabel = remove.title = `Remove ${part.color}`;
    divider.ariaLabel = `Share of ${part.color}`;
    divider.ariaValueNow = String(shares[at]);
    divider.ariaValueText = `${shares[at]}%`;
  });
  const left = 100 - sum(shares);
  rest.hidden = left <= 0;
  rest.style.flexGrow = String(left);
  fill(rest, h("span", { class: "label" }, h("b", {}, "anything"), h("span", {}, `${left}%`)));
}

export function startBar() {
  bar.append(rest);
  watchParts(render);
}
