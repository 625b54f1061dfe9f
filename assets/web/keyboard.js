// Keys, text and pasting.
//
// While the program has a caret, an unseen text area has the focus. So dead keys, input methods and
// a tablet's keyboard work as on any page.

import { element } from "./curtain.js";
import { drawNow, report, reportFault } from "./frames.js";

const typing = element("typing", HTMLTextAreaElement);

/** With Ctrl or Cmd, the keys that stay the browser's: reload, the address, tabs, tools and zoom. */
const BROWSER_KEYS = /^(Key[RLTWIJ]|Equal|Minus|Digit0|Tab|PageUp|PageDown|F5)$/;
/** The code of every key that an input method has taken. */
const COMPOSING = 229;
const NEEDS_HTTPS = "A browser gives its clipboard only to a page that comes by HTTPS";

/** @type {{ pastes: boolean } | undefined} The key that is being handled just now. */
let current;
/** Whether the program shows, in one of its fields, text that an input method is still composing. */
let isComposing = false;

/** @param {KeyboardEvent | MouseEvent} event */
export function reportHeld(event) {
  // Windows reports AltGr as Ctrl with Alt.
  const isAltGr = event.getModifierState("AltGraph") && event.ctrlKey;
  const [ctrl, alt] = [event.ctrlKey && !isAltGr, event.altKey && !isAltGr];
  report({ Held: { shift: event.shiftKey, ctrl, alt, logo: event.metaKey } });
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  reportHeld(event);
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  const isCharacter = [...event.key].length === 1;
  const code = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  const isTheBrowsers = isShortcut ? BROWSER_KEYS.test(code) : /^F1[12]$/.test(code);
  const isTheInputMethods =
    event.isComposing || event.keyCode === COMPOSING || event.key === "Dead";
  if (isShortcut && /^Key[A-Z]$/.test(code) && isComposing) {
    finishComposing();
  } else if (isTheInputMethods) {
    return;
  }
  if (isTheBrowsers) {
    return;
  }
  // A key that an input method has seen is named only by its place.
  report({ Key: [event.key === "Process" ? code.slice(-1) : event.key, event.code] });
  if (isCharacter && !isShortcut) {
    if (event.target === typing) {
      return;
    }
    report({ Text: event.key });
  }
  current = { pastes: false };
  drawNow();
  if (!current.pastes) {
    event.preventDefault();
  }
  current = undefined;
}

function takeText() {
  report(isComposing ? { Composed: typing.value } : { Text: typing.value });
  isComposing = false;
  typing.value = "";
}

/** Takes what has been composed so far as it stands, and has the input method start afresh. */
export function finishComposing() {
  if (isComposing) {
    takeText();
    canvas.focus();
    typing.focus({ preventScroll: true });
  }
}

/** @param {string} place The caret's x and y as JSON, or `null`. */
export function setCaret(place) {
  const [left, top] = JSON.parse(place) ?? [];
  if (left !== undefined) {
    typing.style.left = `${Math.min(left, innerWidth - 1)}px`;
    typing.style.top = `${Math.min(top, innerHeight - 1)}px`;
    if (document.activeElement === canvas) {
      typing.focus({ preventScroll: true });
    }
  } else if (document.activeElement === typing) {
    // The field that has been left keeps what it showed.
    isComposing = false;
    typing.value = "";
    canvas.focus();
  }
}

/** For a key, the browser pastes by itself. For a menu's item, it may ask the user first. */
export function paste() {
  if (current) {
    current.pastes = true;
  } else if (isSecureContext) {
    navigator.clipboard.readText().then(
      (text) => report({ Paste: text }),
      () =>
        reportFault("Nothing was pasted: the browser has not allowed it. The keys still paste."),
    );
  } else {
    throw new Error(`Nothing was pasted. ${NEEDS_HTTPS}. The keys still paste.`);
  }
}

export function listenToKeys() {
  for (const target of /** @type {HTMLElement[]} */ ([canvas, typing])) {
    target.addEventListener("keydown", keyDown);
    target.addEventListener("keyup", reportHeld);
  }
  typing.addEventListener("compositionend", takeText);
  typing.addEventListener("input", (event) => {
    if (event instanceof InputEvent && event.isComposing) {
      isComposing = true;
      report({ Composing: typing.value });
    } else {
      takeText();
    }
  });
  // A tablet's keyboard may not name its keys.
  typing.addEventListener("beforeinput", (event) => {
    const key = { deleteContentBackward: "Backspace", insertLineBreak: "Enter" }[event.inputType];
    if (key && !event.isComposing) {
      report({ Key: [key, key] });
      event.preventDefault();
    }
  });
  addEventListener("paste", (event) => {
    report({ Paste: event.clipboardData?.getData("text/plain") ?? "" });
    event.preventDefault();
  });
}
