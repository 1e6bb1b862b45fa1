// The token, and what the server allows with it.

import { ApiError, callAtOnce } from "./api.js";
import { byId } from "./dom.js";
import { recall, remember } from "./preferences.js";

/** @type {import("./types.js").Session} */
export let session;

const gate = byId("gate", HTMLDialogElement);
const field = byId("token", HTMLInputElement);

/** @param {string} text A link as the server prints it, or a bare token. */
function tokenIn(text) {
  const inLink = /#token=([^&]*)/.exec(text);
  return inLink ? (new URLSearchParams(`token=${inLink[1].replaceAll("+", "%2B")}`).get("token") ?? "") : text;
}

/** Keeps a token, unless a header could not carry it. @param {string} token */
function keep(token) {
  remember("token", /^[ -~]+$/.test(token) ? token : "");
}

/** Moves a token out of the address, so that bookmarks and shared links lack it. */
function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  keep(tokenIn(location.hash));
  history.replaceState(null, "", location.pathname + location.search);
  gate.close();
}

/** @param {boolean} again */
function askForToken(again) {
  byId("gate-fault").textContent = again ? "The server does not accept that token." : "";
  field.value = "";
  gate.showModal();
  return new Promise((resolve) => gate.addEventListener("close", resolve, { once: true }));
}

/** Opens a session, asking for a token for as long as the server wants one. */
export async function signIn() {
  for (let refused = false; ;) {
    const sent = recall("token");
    try {
      session = await callAtOnce("session");
      return;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 401)) throw error;
    }
    if (recall("token") !== sent) continue; // Another tab has brought a new one.
    if (sent) {
      remember("token", ""); // A public server takes no token, but refuses a wrong one.
    } else {
      await askForToken(refused);
    }
    refused = true;
  }
}

export function startSession() {
  takeTokenFromAddress();
  addEventListener("hashchange", takeTokenFromAddress);
  byId("gate-form").addEventListener("submit", (event) => {
    event.preventDefault();
    keep(tokenIn(field.value.trim()));
    gate.close();
  });
}
