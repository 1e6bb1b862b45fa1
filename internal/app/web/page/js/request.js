// The search as the API takes it.

import { findDropped, isDropped } from "./dropped.js";
import { sketchFile } from "./raster.js";
import { rangeConditions, tagConditions } from "./tags.js";

/** @import { Search } from "./search.js" */
/** @typedef {{fields: import("./api.js").Fields, body?: FormData, sort: string}} Request */

/** @param {Search} search */
export function filterFields({ folder, type, min_width, min_height, orientation, taken, tag, range, where }) {
  return {
    folder,
    type,
    min_width,
    min_height,
    orientation,
    taken,
    where: [where.trim(), ...tagConditions(tag), ...rangeConditions(range)],
  };
}

/** Whether the search ranks pictures, and does not merely list them. @param {Search} search */
export const ranks = ({ q, like, unlike, sketch }) => Boolean(q.trim() || like.length || unlike.length || sketch);

/**
 * The picture of which only a region is meant, if the search still has it. The API crops its first picture, and
 * takes dropped ones first, so beside those there is no region.
 * @param {Search} search
 */
export function croppedExample({ region, like }) {
  const [id] = region.split(":");
  return like.includes(id) && !like.some(isDropped) ? id : undefined;
}

/**
 * @param {Search} search
 * @returns {Promise<Request>}
 */
export async function requestOf(search) {
  /** @type {Request["fields"]} */
  const fields = {
    ...filterFields(search),
    q: search.q.trim(),
    background: search.background,
    group_by: search.group_by,
  };
  const body = new FormData();
  for (const verdict of /** @type {const} */ (["like", "unlike"])) {
    fields[verdict] = search[verdict].filter((id) => !isDropped(id));
    for (const id of search[verdict].filter(isDropped)) {
      const dropped = await findDropped(id);
      if (dropped) body.append(verdict, dropped.file);
    }
  }
  const cropped = croppedExample(search);
  if (cropped) {
    fields.like = [cropped, ...search.like.filter((id) => id !== cropped)];
    fields.region = search.region.split(":")[1];
  }
  const sketch = sketchFile(search.sketch);
  if (sketch) body.append("sketch", sketch, "sketch.png");
  return { fields, body: body.keys().next().done ? undefined : body, sort: search.sort };
}
