// Pictures from outside the collection. An address has no room for one, so it holds
// an id, and the browser's database keeps the last few pictures for Back and reload.

/** @typedef {{file: File, palette: import("./types.js").Swatch[]}} Dropped */

export const keptPictures = 12;
const prefix = "dropped-";

/** @type {Map<string, Promise<Dropped | undefined>>} */
const known = new Map();

/** @param {string} id */
export const isDropped = (id) => id.startsWith(prefix);

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Without a database, as in some private windows, a picture lasts until the page is left.
 * @template T
 * @param {(store: IDBObjectStore) => Promise<T>} use
 */
async function withStore(use) {
  try {
    const opening = indexedDB.open("huedex");
    opening.onupgradeneeded = () => opening.result.createObjectStore("dropped");
    const database = await resultOf(opening);
    const transaction = database.transaction("dropped", "readwrite");
    // A reload would abort a write that has been accepted but not yet committed.
    const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
    const result = await use(transaction.objectStore("dropped")).finally(() => database.close());
    await ended;
    return result;
  } catch {
    return undefined;
  }
}

/**
 * @param {Dropped} dropped
 * @returns {Promise<string>} Its id. Ids sort by age.
 */
export async function keepDropped(dropped) {
  const id = prefix + Date.now().toString(36) + known.size.toString(36);
  known.set(id, Promise.resolve(dropped));
  await withStore(async (store) => {
    store.put(dropped, id);
    for (const old of (await resultOf(store.getAllKeys())).slice(0, -keptPictures)) store.delete(old);
  });
  return id;
}

/**
 * @param {string} id
 * @returns {Promise<Dropped | undefined>}
 */
export function findDropped(id) {
  const found = known.get(id) ?? withStore((store) => resultOf(store.get(id)));
  known.set(id, found);
  return found;
}
