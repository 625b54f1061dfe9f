// What miniquad's gl.js declares.
declare const canvas: HTMLCanvasElement;
declare var importObject: { env: WebAssembly.ModuleImports };
declare var wasm_memory: WebAssembly.Memory;
declare var wasm_exports: Program;

/** The program's exports. All but `run_job` and the stack pointer are Rust's or miniquad's. */
interface Program {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  main(): void;
  frame(): void;
  resize(width: number, height: number): void;
  allocate_vec_u8(length: number): number;
  run_job(): void;
}

// JavaScript Promise Integration, which not every browser has.
declare namespace WebAssembly {
  var Suspending: (new (wait: () => Promise<void>) => () => void) | undefined;
  function promising(run: () => void): () => Promise<void>;
}
