// Calls to the server.

import { recall } from "./preferences.js";

/** A refusal by the server. The status is 0 if it gave no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, query?: import("./types.js").Fault}} problem
   */
  constructor(status, problem) {
    super(problem.detail ?? `the server answered with status ${status}`);
    this.status = status;
    this.fault = problem.query;
  }
}

/** @typedef {Record<string, string | string[] | number | boolean>} Fields */

/**
 * Lists become repeated parameters, and empty values are left out.
 * @param {Fields} fields
 */
export function toParameters(fields) {
  const pairs = Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, String(value)]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value !== ""));
}

/** @type {(() => void)[]} */
const lossListeners = [];
/** Calls a listener whenever a call gets no answer. @param {() => void} listener */
export const watchLosses = (listener) => lossListeners.push(listener);

/**
 * For the session, the progress and the results, which come before all else.
 * @param {string} path
 * @param {Fields} [fields]
 * @param {{signal?: AbortSignal, body?: FormData | string, method?: string, asFile?: boolean, token?: string}} [options]
 * @returns {Promise<any>}
 */
export async function callAtOnce(path, fields = {}, options = {}) {
  const { signal, body, method = body ? "POST" : "GET", token = recall("token") } = options;
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const response = await fetch(`v1/${path}?${toParameters(fields)}`, { method, headers, body, signal }).catch(
    () => undefined,
  );
  const reply = await (options.asFile && response?.ok ? response.blob() : response?.json())?.catch(() => undefined);
  if (signal?.reason?.name !== "TimeoutError") signal?.throwIfAborted();
  if (response?.ok && reply) return reply;
  if (response && !response.ok) throw new ApiError(response.status, reply ?? {});
  lossListeners.forEach((listener) => listener());
  throw new ApiError(0, { detail: "the server does not answer" });
}

/** @type {PromiseWithResolvers<void>} */
const started = Promise.withResolvers();
export const allowCalls = started.resolve;

/**
 * Waits for start-up to end, so that a control works before there is a session.
 * @type {typeof callAtOnce}
 */
export async function call(path, fields, options) {
  await started.promise;
  return callAtOnce(path, fields, options);
}

/**
 * For a call that the page can do without: a failure shows in the results, and need not show twice.
 * @param {unknown} error
 * @returns {undefined}
 */
export function doWithout(error) {
  if (!(error instanceof ApiError || (error instanceof DOMException && error.name === "AbortError"))) throw error;
}

/** How long, in milliseconds, a server that is well may take over a small call. */
export const patience = 8000;

/** Returns a source of signals, of which each aborts the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
