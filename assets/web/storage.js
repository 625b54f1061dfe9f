// What the program keeps between visits, and the locks that tell whose unsaved work is whose.

import { report } from "./frames.js";
import { isInAFrame } from "./history.js";

/** @type {Set<string | undefined>} The locks that other pages held when this one started. */
let taken = new Set();
/** @type {Map<string, () => void>} */
const releases = new Map();
let hasAskedToPersist = false;

/** A page that does not come by HTTPS has no locks, so it offers the drafts of other tabs too. */
export async function findLocks() {
  // A browser that refuses storage refuses this too. The user is told when a draft is not kept.
  const locks = await navigator.locks?.query().catch(() => undefined);
  taken = new Set(locks?.held?.map((lock) => lock.name));
}

export function listenToStorage() {
  addEventListener("storage", () => report({ Arrival: "Stored" }));
}

/**
 * A browser may otherwise erase the storage, as Safari does after a week with no visit. Some ask the
 * user, so this waits until there is something to keep.
 */
function askToPersist() {
  if (!hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.().catch(() => false);
  }
}

export const storage = {
  keys: () => JSON.stringify(Object.keys(localStorage)),

  /** @param {string} key */
  recall: (key) => localStorage.getItem(key),

  /**
   * @param {string} key
   * @param {Uint8Array} text
   */
  keep(key, text) {
    try {
      localStorage.setItem(key, new TextDecoder().decode(text));
    } catch (fault) {
      const isFull = fault instanceof DOMException && fault.name === "QuotaExceededError";
      const where = isInAFrame ? " in this frame. Try the page in a tab of its own" : "";
      throw new Error(
        isFull ? "the browser's storage is full" : `the browser allows no storage${where}`,
      );
    }
    askToPersist();
  },

  /** @param {string} key */
  forget: (key) => localStorage.removeItem(key),

  freshName: () => `${Date.now()}-${Math.floor(Math.random() * 1e9)}`,

  /** @param {string} name */
  claim(name) {
    if (taken.has(name)) {
      throw new Error("another tab has it");
    }
    const released = new Promise((release) => releases.set(name, () => release(null)));
    navigator.locks?.request(name, () => released).catch(() => undefined);
  },

  /** @param {string} name */
  release(name) {
    releases.get(name)?.();
    releases.delete(name);
  },
};
