// The pointer, fingers, and dropped files.

import { take } from "./files.js";
import { drawNow, report } from "./frames.js";
import { finishComposing, listenToKeys, reportHeld } from "./keyboard.js";

/** In the order of their bits in an event's `buttons`. */
const BUTTONS = ["Primary", "Secondary", "Middle"];
const PHASES = new Map([
  ["pointerdown", "Start"],
  ["pointermove", "Move"],
  ["pointerup", "End"],
  ["pointercancel", "Cancel"],
]);
/** A pinch on a trackpad comes as a wheel with Ctrl. This is its zoom for each pixel, and at most. */
const ZOOM_PER_PIXEL = 0.01;
const LARGEST_ZOOM = 0.25;

let buttons = 0;

/** @param {PointerEvent} event */
function pointer(event) {
  const at = [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
  if (event.type === "pointerdown") {
    finishComposing();
    // A drag then goes on outside the page.
    canvas.setPointerCapture(event.pointerId);
    if (!document.hasFocus() || document.activeElement === document.body) {
      canvas.focus();
    }
  }
  if (event.pointerType === "touch") {
    report({ Touch: [event.pointerId, PHASES.get(event.type), ...at] });
  } else if (event.type === "pointercancel") {
    interrupt();
  } else {
    reportHeld(event);
    report({ Moved: at });
    // A second button comes as a move.
    for (const [bit, name] of BUTTONS.entries()) {
      if (((event.buttons ^ buttons) >> bit) & 1 && event.button >= 0) {
        buttons ^= 1 << bit;
        report({ Button: [name, ...at, Boolean((buttons >> bit) & 1)] });
      }
    }
  }
  if (event.type === "pointerup") {
    // A tap's press and its release take a frame each.
    drawNow();
    drawNow();
  }
}

function interrupt() {
  buttons = 0;
  report("Interrupted");
}

/** @param {WheelEvent} event */
function wheel(event) {
  event.preventDefault();
  if (event.ctrlKey) {
    const zoom = Math.max(-LARGEST_ZOOM, Math.min(LARGEST_ZOOM, -event.deltaY * ZOOM_PER_PIXEL));
    report({ Zoom: Math.exp(zoom) });
  } else {
    reportHeld(event);
    report({ Wheel: [-event.deltaX, -event.deltaY, event.deltaMode !== event.DOM_DELTA_PIXEL] });
  }
}

export function listen() {
  for (const type of PHASES.keys()) {
    canvas.addEventListener(type, (event) => event instanceof PointerEvent && pointer(event));
  }
  canvas.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "touch" || report("Left"),
  );
  canvas.addEventListener("wheel", wheel, { passive: false });
  // The browser would show its menu, or take the focus from the text that is being typed.
  for (const type of ["contextmenu", "mousedown", "touchend"]) {
    canvas.addEventListener(type, (event) => event.preventDefault());
  }
  listenToKeys();

  addEventListener("blur", interrupt);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
}
