// What build.js supplies.

/** The address of the WebAssembly module, which the single file holds gzipped. */
declare const CORE: string;
declare const IS_ONE_FILE: boolean;
/** The text of the worker's script. */
declare const WORKER: string;
declare const wasm_bindgen: {
  initSync(given: { module: WebAssembly.Module }): void;
  work(job: string, request: Uint8Array): void;
};
