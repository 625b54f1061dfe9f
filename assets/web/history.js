// The tab's entries in the browser's history, and leaving the page. `web/page.rs` is the other half.

import { drawNow, report } from "./frames.js";

export const isInAFrame = window.top !== window;

/**
 * When the page around a frame is loaded again, the frame starts afresh at its first address. So a
 * frame also keeps its latest entry in the tab's own storage, under that address.
 * @type {string}
 */
const firstAddress = history.state?.firstAddress ?? location.href;
const LATEST = `/tangency/frame/${firstAddress}`;

let asksBeforeLeaving = false;

export const entries = {
  address: () => location.href,

  isInAFrame: () => (isInAFrame ? "yes" : ""),

  /** @returns {string | null} */
  visit: () => history.state?.visit ?? (isInAFrame ? sessionStorage.getItem(LATEST) : null),

  /**
   * A refusal leaves nothing that is out of date.
   * @param {string} fragment
   * @param {Uint8Array} text
   */
  enter(fragment, text) {
    const visit = new TextDecoder().decode(text);
    try {
      history.replaceState({ firstAddress, visit }, "", `#${fragment}`);
    } catch (refusal) {
      history.replaceState(null, "", `#${fragment}`);
      throw refusal;
    }
    if (isInAFrame) {
      sessionStorage.removeItem(LATEST);
      sessionStorage.setItem(LATEST, visit);
    }
  },

  addEntry: () => history.pushState(null, ""),

  /** @param {string} asks */
  askBeforeLeaving(asks) {
    asksBeforeLeaving = asks !== "";
  },
};

/** Has the program keep its work now, as there may be no other frame. */
function hide() {
  report({ Arrival: "Hidden" });
  drawNow();
}

export function listenToHistory() {
  // It comes for a link to another `#` as well as for Back and Forward.
  addEventListener("popstate", (event) => {
    const [fragment, visit] = [location.hash.slice(1), event.state?.visit];
    report({ Arrival: visit ? { Visit: [fragment, visit] } : { Link: fragment } });
    drawNow();
  });
  addEventListener("beforeunload", (event) => {
    hide();
    if (asksBeforeLeaving) {
      event.preventDefault();
    }
  });
  // A click on the browser's own buttons, or on the page around a frame, takes the focus first.
  addEventListener("blur", hide);
  addEventListener("pagehide", hide);
  document.addEventListener("visibilitychange", () => document.hidden && hide());
}
