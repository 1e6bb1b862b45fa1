// The choice of how the hits are arranged.

import { byId } from "./dom.js";
import { ranks } from "./request.js";
import { keysOf, noQuery, search, update, watch } from "./search.js";

export function startOrder() {
  const choice = byId("order", HTMLSelectElement);
  choice.addEventListener("change", () => update({ sort: choice.value }));
  watch(["sort", ...keysOf(noQuery)], () => {
    choice.value = search.sort;
    choice.hidden = !search.sort && !ranks(search);
  });
}
