// The list of files that gave no picture.

import { ApiError, call } from "./api.js";
import { progress } from "./collection.js";
import { byId, fill, h } from "./dom.js";
import { digits, sentence } from "./format.js";
import { toast } from "./toast.js";

const mostListed = 500;

async function show() {
  /** @type {{path: string, kind: string, reason: string}[]} */
  const files = (await call("skipped", { top: mostListed })).skipped;
  const groups = [...Map.groupBy(files, ({ kind }) => kind)].flatMap(([kind, same]) => [
    h("h3", {}, kind, " ", h("span", { class: "count" }, digits(same.length))),
    h(
      "ul",
      {},
      ...same.map(({ path, reason }) => h("li", {}, h("bdi", {}, path), reason !== kind && h("small", {}, reason))),
    ),
  ]);
  const all = progress?.skipped ?? 0;
  fill(
    byId("skipped-list"),
    all > files.length && h("p", {}, `The first ${files.length} of ${digits(all)}.`),
    ...groups,
  );
  byId("skipped", HTMLDialogElement).showModal();
}

export function startSkipped() {
  byId("show-skipped").addEventListener("click", () =>
    show().catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      toast(sentence(error.message));
    }),
  );
}
