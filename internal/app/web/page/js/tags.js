// A chosen tag value, as the address keeps it: name=value. In the name, = and % are escaped.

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

/**
 * Returns conditions that must all hold. Values of one name are alternatives.
 * @param {string[]} tags
 */
export function tagConditions(tags) {
  const byName = Map.groupBy(tags.map(splitTag), ({ name }) => name);
  return [...byName.values()].map((values) => values.map(conditionOf).join(" or "));
}
