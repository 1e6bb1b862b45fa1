// The choice of a method and its options, and of a second one to show beside it.

import { call, doWithout } from "./api.js";
import { byId, h, refill } from "./dom.js";
import { sentence } from "./format.js";
import { search, update, watch } from "./search.js";

/** @import { Method, MethodOption, Status } from "./types.js" */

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
  control.addEventListener("change", () => update({ [key]: withOption(search[key], option, control.value.trim()) }));
  return h(
    "label",
    { class: "option", title: sentence(option.summary) },
    option.name,
    control,
    option.open && h("datalist", { id: list }, ...choices),
  );
}

/** @param {Promise<Status | undefined>} status */
export async function startMethods(status) {
  /** @type {Method[]} */
  const methods = (await call("methods").catch(doWithout))?.methods ?? [];
  const stored = (await status)?.methods.map(({ method }) => parseSpec(method).name);
  for (const { key, label, none } of slots) {
    watch([key], () => {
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
    });
  }
}
