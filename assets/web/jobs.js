// Lets a long job of the program take turns with the page. `web/job.rs` is the other half.
//
// The browser keeps the call stack of a job that has paused. Rust has a second stack, in its own
// memory, so each job is lent one, and the stack pointer is set at every change of turn.

import { crash, isStopped } from "./curtain.js";

/** Bytes, as for a thread on a desktop. */
const STACK_SIZE = 2 << 20;
const STACK_ALIGNMENT = 16;

/** @type {number[]} The tops of the stacks that no job is using. */
const spareStacks = [];
/** @type {number | undefined} */
let mainStack;

/** @param {() => void} call */
export function onMainStack(call) {
  mainStack ??= wasm_exports.__stack_pointer.value;
  wasm_exports.__stack_pointer.value = mainStack;
  call();
}

function newStack() {
  const end = (wasm_exports.allocate_vec_u8(STACK_SIZE) >>> 0) + STACK_SIZE;
  return end - (end % STACK_ALIGNMENT);
}

function beginOnOwnStack() {
  const pointer = wasm_exports.__stack_pointer;
  const [callers, own] = [pointer.value, spareStacks.pop() ?? newStack()];
  pointer.value = own;
  WebAssembly.promising(wasm_exports.run_job)().then(() => spareStacks.push(own), crash);
  pointer.value = callers;
}

/** A message, unlike a timer, is not held back in a tab that is out of sight. */
async function pause() {
  const own = wasm_exports.__stack_pointer.value;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resume) => {
    port1.onmessage = (message) => isStopped || resume(message);
    port2.postMessage(null);
  });
  port1.close();
  wasm_exports.__stack_pointer.value = own;
}

export const jobs = WebAssembly.Suspending
  ? { begin_job: beginOnOwnStack, pause_job: new WebAssembly.Suspending(pause) }
  : { begin_job: () => wasm_exports.run_job(), pause_job() {} };
