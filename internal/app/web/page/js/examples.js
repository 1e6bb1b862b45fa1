// Searching by a picture that is dropped, pasted or chosen.

import { ApiError, call, latestOnly } from "./api.js";
import { byId } from "./dom.js";
import { keepDropped, keptPictures } from "./dropped.js";
import { update, watch } from "./search.js";
import { toast } from "./toast.js";

/** Of reading pictures. A newer choice, or Back, overtakes it. */
const nextSignal = latestOnly();

/**
 * The server reads the file first, so one that is no picture leaves the search as it is.
 * @param {File} original
 */
async function admit(original) {
  try {
    // A copy, since the browser cannot send a file that has changed on disk.
    const file = new File([await original.arrayBuffer()], original.name, { type: original.type });
    const body = new FormData();
    body.append("picture", file);
    return [await keepDropped({ file, palette: (await call("palette", {}, { body })).colors })];
  } catch (error) {
    toast(
      `Cannot search by ${original.name}: ${error instanceof ApiError ? error.message : "it is not a readable file"}`,
    );
    return [];
  }
}

/** @param {FileList} files */
async function searchBy(files) {
  if (files.length > keptPictures) return toast(`Search by at most ${keptPictures} pictures at once.`);
  const signal = nextSignal();
  const like = (await Promise.all([...files].map(admit))).flat();
  if (like.length && !signal.aborted) update({ like, unlike: [], view: "" });
}

export function startExamples() {
  watch(["like"], nextSignal);
  addEventListener("popstate", nextSignal);

  const chooser = byId("file", HTMLInputElement);
  byId("choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files) searchBy(chooser.files);
    chooser.value = "";
  });

  addEventListener("paste", (event) => {
    if (!event.clipboardData?.files.length) return;
    event.preventDefault();
    searchBy(event.clipboardData.files);
  });

  const curtain = byId("drop");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    curtain.hidden = false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) curtain.hidden = true;
  });
  addEventListener("drop", (event) => {
    curtain.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    searchBy(event.dataTransfer.files);
  });
}
