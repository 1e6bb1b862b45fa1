// The choice of a method and its options, or of several to combine, and of a second one to show beside it.

import { call, doWithout } from "./api.js";
import { watchStatus } from "./collection.js";
import { byId, h, refill } from "./dom.js";
import { sentence } from "./format.js";
import { search, update, watch } from "./search.js";

/** @import { Method, MethodOption } from "./types.js" */

const slots = /** @type {const} */ ([
  { key: "method", label: "Rank by", none: "The default" },
  { key: "versus", label: "Compare with", none: "Nothing" },
]);

/** One method of a spec such as "look+2*hist:bins=8x2x2,metric=l2". @typedef {ReturnType<typeof parsePiece>} Piece */

/** @param {string} text */
function parsePiece(text) {
  const [, weight = "1", name, options = ""] = /^(?:(.*)\*)?([^:]*)(?::(.*))?$/s.exec(text.trim()) ?? [];
  return { weight, name, options: new URLSearchParams(options.replaceAll(",", "&")) };
}

/** @param {Piece} piece */
function writePiece({ weight, name, options }) {
  const spec = [name, [...options].map((pair) => pair.join("=")).join()].filter(Boolean).join(":");
  return weight === "1" ? spec : `${weight}*${spec}`;
}

/**
 * @param {string} id
 * @param {MethodOption} option
 * @param {Piece} piece
 * @param {() => void} save
 */
function optionField(id, option, piece, save) {
  const choices = option.choices.map((value) => h("option", { value }, value));
  const control = option.open ? h("input", { type: "text", list: id }) : h("select", {}, ...choices);
  control.value = piece.options.get(option.name) ?? option.choices[0];
  control.addEventListener("change", () => {
    const value = control.value.trim();
    // These marks separate methods and their options.
    control.setCustomValidity(
      /[,:=&+*]/.test(value) ? `Write it without , : = & + or *, as in ${option.choices[0]}` : "",
    );
    if (!control.reportValidity()) return;
    if (value && value !== option.choices[0]) piece.options.set(option.name, value);
    else piece.options.delete(option.name);
    save();
  });
  const attributes = { class: "option", title: sentence(option.summary) };
  return h("label", attributes, option.name, control, option.open && h("datalist", { id }, ...choices));
}

/**
 * @param {Piece} piece
 * @param {() => void} save
 */
function weightField(piece, save) {
  const field = h("input", { type: "number", min: 0.001, max: 1000, step: "any", value: piece.weight, required: "" });
  field.addEventListener("change", () => {
    piece.weight = field.value;
    if (field.reportValidity()) save();
  });
  return h("label", { class: "option", title: "How much this method counts beside the others." }, "weight", field);
}

/** @type {Method[]} */
let methods = [];
/** The names of the methods that the index stores. @type {string[] | undefined} */
let stored;

/**
 * @param {string} label
 * @param {string} none
 * @param {Piece} piece
 * @param {() => void} save
 */
function nameField(label, none, piece, save) {
  const options = methods.map(({ name }) =>
    h("option", { value: name }, stored?.includes(name) === false ? `${name} (not indexed)` : name),
  );
  const select = h("select", {}, h("option", { value: "" }, none), ...options);
  select.value = piece.name;
  select.addEventListener("change", () => {
    Object.assign(piece, parsePiece(select.value));
    save();
  });
  return h("label", { class: "field" }, label, select);
}

/** @param {typeof slots[number]} slot */
function render({ key, label, none }) {
  // The last piece is always empty, for one more method.
  const pieces = [...search[key].split("+").filter(Boolean), ""].map(parsePiece);
  const save = () =>
    update({
      [key]: pieces
        .filter(({ name }) => name)
        .map(writePiece)
        .join("+"),
    });
  const fields = pieces.flatMap((piece, at) => {
    const method = methods.find(({ name }) => name === piece.name);
    return [
      nameField(at ? "Combined with" : label, at ? "Nothing" : none, piece, save),
      method && h("p", { class: "note" }, sentence(method.summary)),
      method && pieces.length > 2 && weightField(piece, save),
      ...(method?.options ?? []).map((option) => optionField(`${key}-${at}-${option.name}`, option, piece, save)),
    ];
  });
  refill(byId(key), ...fields);
}

export function startMethods() {
  for (const slot of slots) watch([slot.key], () => render(slot));
  watchStatus(async (status) => {
    const names = status.methods.map(({ method }) => parsePiece(method).name);
    if (methods.length && String(names) === String(stored)) return;
    if (!methods.length) methods = (await call("methods").catch(doWithout))?.methods ?? [];
    stored = names;
    slots.forEach(render);
  });
}
