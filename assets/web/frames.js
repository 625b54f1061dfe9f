// Asks the program for a frame when there is input or it has asked for one, and at no other time.

import { crash, isStopped } from "./curtain.js";
import { onMainStack } from "./jobs.js";

/** @type {unknown[]} What `web/report.rs` reads, in order. */
const reports = [];
let isRequested = false;
let isDrawing = false;
let timer = 0;

/** @param {unknown} what */
export function report(what) {
  reports.push(what);
  requestFrame();
}

/** @param {string} message */
export function reportFault(message) {
  report({ Arrival: { Fault: message } });
}

export function takeReports() {
  return JSON.stringify([devicePixelRatio, reports.splice(0)]);
}

/** @param {string} milliseconds */
export function wakeAfter(milliseconds) {
  // A longer delay than an hour might not fit a timer.
  const delay = Math.min(Number(milliseconds), 3_600_000);
  if (delay === 0) {
    requestFrame();
  } else {
    timer = window.setTimeout(requestFrame, delay);
  }
}

function requestFrame() {
  if (!isRequested) {
    isRequested = true;
    requestAnimationFrame(() => {
      isRequested = false;
      drawNow();
    });
  }
}

/** @param {() => void} call */
function enter(call) {
  // A frame moves the focus, and the events of that come before it has ended.
  if (!isStopped && !isDrawing) {
    isDrawing = true;
    try {
      onMainStack(call);
    } catch (fault) {
      crash(fault);
    }
    isDrawing = false;
  }
}

/**
 * A browser lets a page copy, open a dialog or show a keyboard only while it handles a key or a
 * click. So those do not wait for the next frame.
 */
export function drawNow() {
  enter(() => {
    clearTimeout(timer);
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
      wasm_exports.resize(width, height);
    }
    wasm_exports.frame();
  });
}

export function begin() {
  enter(() => wasm_exports.main());
  // The browser's zoom, or another screen, changes the pixels in a point.
  const watchScale = () => {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchScale, {
      once: true,
    });
    requestFrame();
  };
  watchScale();
  addEventListener("resize", requestFrame);
}
