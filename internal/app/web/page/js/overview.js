// The size and the main colors of the pictures that pass the filters.

import { call, doWithout, latestOnly } from "./api.js";
import { watchCollection } from "./collection.js";
import { tint } from "./color.js";
import { button, byId, h, named, refill } from "./dom.js";
import { counted, describeSwatch, percent } from "./format.js";
import { roveFocus } from "./input.js";
import { addColor, parts, watchParts } from "./parts.js";
import { filterFields, ranks } from "./request.js";
import { keysOf, noFilters, noQuery, search, watch } from "./search.js";

const nextSignal = latestOnly();

/** @type {number | undefined} */
let pictures;

function showHeading() {
  const all = pictures === undefined ? "Pictures" : counted(pictures, "picture");
  byId("heading").textContent =
    pictures && ranks({ ...search, q: parts.length ? search.q : "" }) ? `Best of ${all}` : all;
}

/** @param {import("./types.js").Swatch} swatch */
function segmentOf(swatch) {
  const label = h("span", { class: "label" }, h("b", {}, swatch.name), h("span", {}, percent(swatch.share)));
  const segment = button(
    { class: "segment", ...named(`Search for ${describeSwatch(swatch)}`) },
    () => addColor(swatch.hex),
    label,
  );
  segment.style.flexGrow = String(100 * swatch.share);
  return tint(segment, swatch.hex);
}

async function load() {
  const signal = nextSignal();
  const fields = { ...filterFields(search), background: search.background };
  const [counts, palette] = await Promise.all([
    call("counts", fields, { signal }).catch(doWithout),
    call("palette", { ...fields, colors: 10 }, { signal }).catch(doWithout),
  ]);
  if (signal.aborted) return;
  pictures = counts?.pictures;
  showHeading();
  refill(byId("overview"), ...(palette?.colors ?? []).map(segmentOf));
}

export function startOverview() {
  roveFocus(byId("overview"), 0);
  let loading = Promise.resolve();
  watch([...keysOf(noFilters), "background"], () => (loading = load()));
  watch(keysOf(noQuery), showHeading);
  watchParts(showHeading);
  watchCollection(() => (loading = loading.then(load)));
}
