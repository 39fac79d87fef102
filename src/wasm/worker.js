// Does one job at a time. build.js puts wasm-bindgen's script before this one.

/* global wasm_bindgen */

/** @param {MessageEvent<{module: WebAssembly.Module, job: string, request: ArrayBuffer}>} message */
onmessage = ({ data: { module, job, request } }) => {
  wasm_bindgen.initSync({ module });
  wasm_bindgen.work(job, new Uint8Array(request));
};
