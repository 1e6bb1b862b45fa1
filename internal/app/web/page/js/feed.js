// The hits of one search under one method, fetched a page at a time.

import { ApiError, callAtOnce, doWithout } from "./api.js";
import { toast } from "./toast.js";

/** @import { Hit, Results } from "./types.js" */
/** @import { Search } from "./search.js" */

export const firstPage = 48;
const laterPage = 120;
export const largestPage = 1000;
/** Each page is arranged on its own, so an arranged search has just one. */
export const arrangedPage = 200;

export class Feed {
  /** @type {Hit[]} */
  hits = [];
  /** The method that ranked. */
  method = "";
  uncovered = 0;
  /** How the server read the text. */
  reading = "";
  /** Whether more pictures match than are arranged. */
  cutShort = false;
  /** Why the first page is missing. @type {ApiError | undefined} */
  error;
  /** A small change with which the search would run. @type {{label: string, changes: Partial<Search>} | undefined} */
  remedy;
  #next = "";
  #explain = true;
  /** @type {Promise<boolean> | undefined} */
  #loading;

  /**
   * @param {import("./request.js").Request} request
   * @param {string} spec The method to ask for; empty for the default.
   */
  constructor(request, spec) {
    this.request = request;
    this.spec = spec;
  }

  get complete() {
    return !this.#next;
  }

  /**
   * @param {number} top
   * @param {AbortSignal} signal
   */
  async start(top, signal) {
    try {
      await this.#fetch(top, signal);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.error = error;
    }
    return this;
  }

  /** @returns {Promise<boolean>} Whether another page came. */
  more(top = laterPage) {
    if (this.complete) return Promise.resolve(false);
    this.#loading ??= this.#fetch(top)
      .then(
        () => true,
        (error) => {
          doWithout(error);
          if (error.status) toast(`No more results came: ${error.message}`);
          return false;
        },
      )
      .finally(() => (this.#loading = undefined));
    return this.#loading;
  }

  /**
   * @param {number} top
   * @param {AbortSignal} [signal]
   * @returns {Promise<void>}
   */
  async #fetch(top, signal) {
    const fields = {
      ...this.request.fields,
      method: this.spec,
      top: this.request.sort ? arrangedPage : top,
      sort: this.request.sort,
      after: this.#next,
      palette: 5,
      explain: this.#explain,
    };
    try {
      /** @type {Results} */
      const page = await callAtOnce("search", fields, { signal, body: this.request.body });
      // A picture that changed between two pages can be in both.
      const seen = new Set(this.hits.map((hit) => hit.id));
      this.hits = this.hits.concat(page.hits.filter((hit) => !seen.has(hit.id)));
      this.method = page.method ?? "";
      this.reading = page.reading ?? "";
      this.uncovered = page.uncovered ?? 0;
      this.cutShort = Boolean(this.request.sort && page.next);
      this.#next = this.cutShort ? "" : (page.next ?? "");
    } catch (error) {
      // An index without the method color can search, but not explain.
      if (!(error instanceof ApiError && error.status === 409 && this.#explain)) throw error;
      this.#explain = false;
      return this.#fetch(top, signal);
    }
  }
}
