// Loads the program, and starts it.

import { element, lift, say, stop } from "./curtain.js";
import { begin } from "./frames.js";
import { listenToHistory } from "./history.js";
import { host } from "./host.js";
import { listen } from "./input.js";
import { jobs } from "./jobs.js";
import { findLocks, listenToStorage } from "./storage.js";

/**
 * A host that compresses the file gives its compressed length, so the page knows the true one.
 * @param {HTMLProgressElement} progress
 */
async function download(progress) {
  const response = await fetch(progress.dataset.program ?? "");
  if (!response.ok || !response.body) {
    throw new Error(`The server answered ${response.status}.`);
  }
  const counter = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, stream) {
      progress.value += chunk.length;
      say(`Loading… ${Math.floor(100 * progress.position)}%`);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

async function start() {
  const bytes = await download(element("progress", HTMLProgressElement));
  // Miniquad would listen for input and ask for frames in its own way.
  const env = { ...importObject.env, run_animation_loop() {} };
  const { instance } = await WebAssembly.instantiate(bytes, { env, page: { ...host, ...jobs } });
  wasm_exports = /** @type {Program} */ (/** @type {unknown} */ (instance.exports));
  wasm_memory = wasm_exports.memory;
  await findLocks();
  listen();
  listenToHistory();
  listenToStorage();
  lift();
  begin();
}

// Miniquad is given this same context when it asks for one.
if (canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false })) {
  canvas.addEventListener("webglcontextlost", () =>
    stop("The browser has taken the graphics card away. Unsaved work comes back with a reload."),
  );
  start().catch((fault) => stop(`Tangency could not be loaded.\n${fault.message}`));
} else {
  stop(
    "This browser has no WebGL 2, which Tangency draws with. " +
      "Turn on hardware acceleration in its settings, or try a newer browser.",
  );
}
