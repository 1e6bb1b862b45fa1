// The choice of a method and its options, and of a second one to show beside it.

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

/** Reads a spec such as "hist:bins=8x2x2,metric=l2". @param {string} spec */
function parseSpec(spec) {
  const [name, options = ""] = spec.split(":");
  return { name, options: new URLSearchParams(options.replaceAll(",", "&")) };
}

/**
 * @param {string} spec
 * @param {MethodOption} option
 * @param {string} value
 */
function withOption(spec, option, value) {
  const { name, options } = parseSpec(spec);
  if (value && value !== option.choices[0]) options.set(option.name, value);
  else options.delete(option.name);
  return [name, [...options].map((pair) => pair.join("=")).join()].filter(Boolean).join(":");
}

/**
 * @param {"method" | "versus"} key
 * @param {MethodOption} option
 */
function optionField(key, option) {
  const list = `${key}-${option.name}`;
  const choices = option.choices.map((value) => h("option", { value }, value));
  const control = option.open ? h("input", { type: "text", list }) : h("select", {}, ...choices);
  control.value = parseSpec(search[key]).options.get(option.name) ?? option.choices[0];
  control.addEventListener("change", () => {
    // These marks separate the options of a method.
    control.setCustomValidity(
      /[,:=&]/.test(control.value) ? `Write it without , : = or &, as in ${option.choices[0]}` : "",
    );
    if (control.reportValidity()) update({ [key]: withOption(search[key], option, control.value.trim()) });
  });
  return h(
    "label",
    { class: "option", title: sentence(option.summary) },
    option.name,
    control,
    option.open && h("datalist", { id: list }, ...choices),
  );
}

/** @type {Method[]} */
let methods = [];
/** The names of the methods that the index stores. @type {string[] | undefined} */
let stored;

/** @param {typeof slots[number]} slot */
function render({ key, label, none }) {
  const options = methods.map(({ name }) =>
    h("option", { value: name }, stored?.includes(name) === false ? `${name} (not indexed)` : name),
  );
  const select = h("select", {}, h("option", { value: "" }, none), ...options);
  select.value = parseSpec(search[key]).name;
  select.addEventListener("change", () => update({ [key]: select.value }));
  const method = methods.find(({ name }) => name === select.value);
  refill(
    byId(key),
    h("label", { class: "field" }, label, select),
    method && h("p", { class: "note" }, sentence(method.summary)),
    ...(method?.options ?? []).map((option) => optionField(key, option)),
  );
}

export function startMethods() {
  for (const slot of slots) watch([slot.key], () => render(slot));
  watchStatus(async (status) => {
    const names = status.methods.map(({ method }) => parseSpec(method).name);
    if (methods.length && String(names) === String(stored)) return;
    if (!methods.length) methods = (await call("methods").catch(doWithout))?.methods ?? [];
    stored = names;
    slots.forEach(render);
  });
}
