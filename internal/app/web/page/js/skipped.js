// The list of files that gave no picture.

import { ApiError, call } from "./api.js";
import { progress } from "./collection.js";
import { button, byId, fill, h } from "./dom.js";
import { digits, sentence } from "./format.js";
import { toast } from "./toast.js";

const mostFetched = 100_000;
const listedAtOnce = 500;

/** @typedef {{path: string, kind: string, reason: string}} Skipped */

/** A long list comes a part at a time. @param {Skipped[]} files */
function listOf(files) {
  const list = h("ul");
  const more = button({ class: "button" }, extend);
  function extend() {
    for (const { path, kind, reason } of files.slice(list.children.length, list.children.length + listedAtOnce)) {
      list.append(h("li", {}, h("bdi", {}, path), reason !== kind && h("small", {}, reason)));
    }
    const left = files.length - list.children.length;
    more.textContent = `Show more (${digits(left)} left)`;
    more.hidden = left === 0;
  }
  extend();
  return [list, more];
}

async function show() {
  /** @type {Skipped[]} */
  const files = (await call("skipped", { top: mostFetched })).skipped;
  const groups = [...Map.groupBy(files, ({ kind }) => kind)].flatMap(([kind, same]) => [
    h("h3", {}, kind, " ", h("span", { class: "count" }, digits(same.length))),
    ...listOf(same),
  ]);
  const all = progress?.skipped ?? 0;
  fill(
    byId("skipped-list"),
    all > files.length &&
      h("p", {}, `The first ${digits(files.length)} of ${digits(all)}. For all: huedex status --skipped`),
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
