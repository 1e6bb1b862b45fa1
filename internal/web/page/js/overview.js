// The size and the main colors of the pictures that pass the filters.

import { call, doWithout, latestOnly } from "./api.js";
import { watchCollection } from "./collection.js";
import { tint } from "./color.js";
import { button, byId, h, named, refill } from "./dom.js";
import { counted, describeSwatch, percent } from "./format.js";
import { addColor } from "./parts.js";
import { filterFields } from "./request.js";
import { keysOf, noFilters, search, watch } from "./search.js";

const nextSignal = latestOnly();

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
    call("palette", { ...fields, colors: 12 }, { signal }).catch(doWithout),
  ]);
  if (signal.aborted) return;
  byId("heading").textContent = counts ? counted(counts.pictures, "picture") : "Pictures";
  refill(byId("overview"), ...(palette?.colors ?? []).map(segmentOf));
}

export function startOverview() {
  let loading = Promise.resolve();
  watch([...keysOf(noFilters), "background"], () => (loading = load()));
  watchCollection(() => (loading = loading.then(load)));
}
