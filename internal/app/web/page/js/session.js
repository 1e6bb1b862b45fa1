// The token, and what the server allows with it.

import { ApiError, callAtOnce, doWithout, patience } from "./api.js";
import { byId } from "./dom.js";
import { isDropped } from "./dropped.js";
import { recall, remember } from "./preferences.js";
import { replaceSearch, search, setIndex } from "./search.js";
import { toast } from "./toast.js";

/** @type {import("./types.js").Session} */
export let session;

const gate = byId("gate", HTMLDialogElement);
const field = byId("token", HTMLInputElement);

/** @param {string} text A link as the server prints it, or a bare token. */
function tokenIn(text) {
  const inLink = /#token=([^&]*)/.exec(text);
  return inLink ? (new URLSearchParams(`token=${inLink[1].replaceAll("+", "%2B")}`).get("token") ?? "") : text;
}

/** A token from a link or from the gate. It replaces the kept one only once the server has accepted it. */
let offered = "";

/** @param {string} text */
function offer(text) {
  const token = tokenIn(text);
  offered = /^[ -~]+$/.test(token) ? token : ""; // A header could carry no other.
  gate.close();
}

/** Moves a token out of the address, so that bookmarks and shared links lack it. */
function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  offer(location.hash);
  if (!recall("token")) remember("token", offered);
  history.replaceState(history.state, "", location.pathname + location.search);
}

/** Opens a session with a token, and reports whether the server took it. @param {string} token */
async function accepts(token) {
  try {
    session = await callAtOnce("session", {}, { token, signal: AbortSignal.timeout(patience) });
    return true;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return false;
    throw error;
  }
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
  for (let refused = false; ; refused = true) {
    const kept = recall("token");
    const token = offered || kept;
    const accepted = await accepts(token);
    if (offered === token) offered = "";
    if (accepted) return void (token !== kept && remember("token", token));
    if (token !== recall("token") || offered) continue; // There is another to try, perhaps from another tab.
    if (token)
      remember("token", ""); // A public server takes no token, but refuses a wrong one.
    else await askForToken(refused);
  }
}

/** An index that was built again gives the same ids to other pictures, so a bookmark's ids count only in its own. */
export function leaveOutForeignPictures() {
  const own = new URLSearchParams(location.search).get("index");
  setIndex(session.index);
  if (!own || own === session.index) return;
  replaceSearch({ like: search.like.filter(isDropped), unlike: search.unlike.filter(isDropped), view: "" });
  toast("This link names pictures of another index, so they are left out.");
}

export function startSession() {
  takeTokenFromAddress();
  addEventListener("hashchange", () => {
    const asking = gate.open;
    takeTokenFromAddress();
    if (offered && session && !asking) signIn().catch(doWithout);
  });
  gate.addEventListener("cancel", (event) => event.preventDefault());
  byId("gate-form").addEventListener("submit", (event) => {
    event.preventDefault();
    offer(field.value.trim());
  });
}
