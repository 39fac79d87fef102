//! The workbench's jobs, for `worker.js`.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post(line: &str);
}

/// Posts the job's lines of JSON to the page.
#[wasm_bindgen]
pub fn work(job: &str, request: &[u8]) {
    sowlang::workbench::work(job, request, &post);
}
