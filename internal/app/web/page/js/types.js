// The shapes of the API's replies. Only the type checker reads this file.

/** @typedef {{hex: string, name: string, share: number}} Swatch */
/** @typedef {{part: string, score: number, colors: (Swatch & {place: string})[]}} Reason */

/**
 * @typedef {object} Hit A picture, with its score if a search found it.
 * @property {string} id
 * @property {string} [path]
 * @property {string} [key]
 * @property {string} [source]
 * @property {string} [source_path]
 * @property {boolean} [offline]
 * @property {string} format
 * @property {number} width
 * @property {number} height
 * @property {number} bytes
 * @property {string} hash
 * @property {string} [taken]
 * @property {Record<string, (string | number)[]>} tags
 * @property {number} [score]
 * @property {number} [others]
 * @property {number} [distance]
 * @property {number} [similarity]
 * @property {Swatch[]} [palette]
 * @property {Reason[]} [why]
 */

/** @typedef {{colors: Swatch[], main?: Swatch & {basic: string}, backdrop?: Swatch}} Palette */
/** @typedef {{hits: Hit[], reading?: string, method?: string, next?: string, uncovered?: number}} Results */
/** @typedef {{text: string, color: string, hex?: string, amount: string, share?: number, place?: string}} Part */
/** @typedef {{start: number, end: number, suggestion?: string}} Fault Offsets count UTF-8 bytes. */
/** @typedef {{text: string, kind: string, hex?: string}} Word */
/** @typedef {{access: string, index: string, thumbnail_pass: string, thumbnail_sizes: number[], folders?: string[]}} Session */
/** @typedef {{name: string, summary: string, choices: string[], open: boolean}} MethodOption */
/** @typedef {{name: string, summary: string, options: MethodOption[]}} Method */
/** @typedef {{folders?: {path: string}[], methods: {method: string}[]}} Status */
/** @typedef {{pictures: number, tags: Record<string, {value: string | number, pictures: number}[]>}} Counts */

/**
 * @typedef {object} Progress
 * @property {boolean} indexing
 * @property {boolean} counting
 * @property {number} done
 * @property {number} total
 * @property {number} pictures
 * @property {number} [skipped]
 * @property {number} changes
 * @property {string[]} [offline]
 * @property {string} [error]
 */

export {};
