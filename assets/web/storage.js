// What the program keeps between visits, and the locks that tell whose unsaved work is whose.

/** The key, in this tab's own storage, of the names of what the tab last wrote. */
const WRITTEN = "/tangency/written";

/** @type {Set<string | undefined>} The locks that other pages held when this one started. */
let taken = new Set();
/** @type {Map<string, () => void>} */
const releases = new Map();

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
/** Following a link is a fresh start, even in the same tab. */
const isReturn = navigation?.type !== "navigate";

/** A page that does not come by HTTPS has no locks, so it offers the drafts of other tabs too. */
export async function findLocks() {
  // A browser that refuses storage refuses this too. The user is told when a draft is not kept.
  const locks = await navigator.locks?.query().catch(() => undefined);
  taken = new Set(locks?.held?.map((lock) => lock.name));
}

/**
 * A draft, its notes and its lock differ only in their extensions.
 * @param {string} key
 */
function mark(key) {
  return `${WRITTEN}${key.replace(/\.\w+$/, "")}`;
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
    localStorage.setItem(key, new TextDecoder().decode(text));
    sessionStorage.setItem(mark(key), "");
  },

  /** @param {string} key */
  forget(key) {
    localStorage.removeItem(key);
    sessionStorage.removeItem(mark(key));
  },

  freshName: () => `${Date.now()}-${Math.floor(Math.random() * 1e9)}`,

  /** @param {string} name */
  claim(name) {
    if (taken.has(name)) {
      throw new Error("another tab has it");
    }
    const released = new Promise((release) => releases.set(name, () => release(null)));
    navigator.locks?.request(name, () => released);
    if (!isReturn) {
      sessionStorage.removeItem(mark(name));
    }
    return sessionStorage.getItem(mark(name)) === null ? "" : "ours";
  },

  /** @param {string} name */
  release(name) {
    releases.get(name)?.();
    releases.delete(name);
  },
};
