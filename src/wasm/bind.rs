//! `bind WASM FOLDER` writes the script through which a worker calls the core. It stands in for the
//! `wasm-bindgen` command, whose version would have to be kept in step with Cargo.lock by hand.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [wasm, folder] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("give the module and a folder".into());
    };
    Ok(Bindgen::new()
        .input_path(wasm)
        .no_modules(true)?
        .remove_name_section(true)
        .generate(folder)?)
}
