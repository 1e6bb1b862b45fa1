// A chosen tag value, as the address keeps it: name=value. In the name, = and % are escaped.
// A range of numbers is kept the same way, with low..high as its value; either end may be empty.

export const mainColor = "file.color";

/** @param {string} name */
export const labelOf = (name) => (name === mainColor ? "Main color" : name);

/**
 * @param {string} name
 * @param {string | number} value
 */
export const joinTag = (name, value) => `${name.replace(/[%=]/g, encodeURIComponent)}=${value}`;

/** @param {string} tag */
export function splitTag(tag) {
  const [name, value = ""] = tag.split(/=(.*)/s);
  return { name: name.replace(/%25|%3D/g, decodeURIComponent), value };
}

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Unquoted, a decimal matches both the number and the text. @param {{name: string, value: string}} tag */
const conditionOf = ({ name, value }) => `${quoted(name)}=${/^-?\d+(\.\d+)?$/.test(value) ? value : quoted(value)}`;

/** @param {string[]} ranges */
export function rangeConditions(ranges) {
  return ranges.map(splitTag).flatMap(({ name, value }) => {
    const [low, high] = value.split("..");
    return [low && `${quoted(name)}>=${Number(low)}`, high && `${quoted(name)}<=${Number(high)}`].filter(Boolean);
  });
}

/**
 * Returns conditions that must all hold. Values of one name are alternatives.
 * @param {string[]} tags
 */
export function tagConditions(tags) {
  const byName = Map.groupBy(tags.map(splitTag), ({ name }) => name);
  return [...byName.values()].map((values) => values.map(conditionOf).join(" or "));
}
