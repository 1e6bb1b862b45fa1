// The proportion bar: the search's colors side by side, with dividers that set their shares.

import { tint } from "./color.js";
import { button, byId, clamp, fill, h, icon } from "./dom.js";
import { arrows, hasModifier, onDrag, positionIn } from "./input.js";
import {
  isProportion,
  parts,
  removePart,
  select,
  selected,
  setParts,
  watchParts,
  whenParsed,
  withShare,
} from "./parts.js";
import { revealTool } from "./tools.js";

const bar = byId("bar");
const rest = h("div", { class: "segment rest" });

/** How wide the bar draws amounts that are given in words. @type {Partial<Record<string, number>>} */
const nominal = { mostly: 70, touch: 10 };

/** @type {ReturnType<typeof makeSlot>[]} */
let slots = [];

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
  const next = parts.map((part) => (isProportion(part) ? withShare(part, shares[shown.indexOf(part)]) : part));
  setParts(next, "drag", selected);
}

/** Slots outlive changes of the shares, so a divider keeps its pointer and focus. @param {number} at */
function makeSlot(at) {
  const position = () => parts.indexOf(shownParts()[at]);
  const label = button({ class: "label", title: "Adjust this color" }, () => {
    select(selected === position() ? -1 : position());
    if (selected >= 0) revealTool("colors");
  });
  const remove = button({ class: "remove" }, () => removePart(shownParts()[at]), icon("close"));
  const divider = h("div", { class: "divider", role: "slider", tabindex: 0, "aria-valuemin": 1, "aria-valuemax": 100 });
  onDrag(divider, (event, first) => first || whenParsed(() => moveDivider(at, () => 100 * positionIn(event, bar)[0])));
  divider.addEventListener("keydown", (event) => {
    const [x, y] = arrows[event.key] ?? [0, 0];
    const step = { Home: -100, End: 100 }[event.key] ?? (x - y) * (event.shiftKey ? 1 : 5);
    if (!step || hasModifier(event)) return;
    event.preventDefault();
    whenParsed(() => moveDivider(at, (edge) => edge + step));
  });
  return { segment: h("div", { class: "segment" }, label, remove), label, remove, divider };
}

function render() {
  const shown = shownParts();
  const shares = percents();
  bar.hidden = shown.length === 0;
  if (slots.length !== shown.length) {
    const hadFocus = bar.contains(document.activeElement);
    slots = shown.map((_, at) => makeSlot(at));
    fill(bar, ...slots.flatMap(({ segment, divider }) => [segment, divider]), rest);
    if (hadFocus) (slots[0]?.label ?? byId("choose")).focus();
  }
  shown.forEach((part, at) => {
    const { segment, label, remove, divider } = slots[at];
    const isSelected = parts[selected] === part;
    const amount = { about: `${shares[at]}%`, mostly: "mostly", touch: "a touch" }[part.amount];
    tint(segment, part.hex ?? "").style.flexGrow = String(shares[at]);
    fill(label, h("b", {}, part.color), h("span", {}, [amount, part.place].filter(Boolean).join(" ")));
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

export const startBar = () => watchParts(render);
