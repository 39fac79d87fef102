//! The build script: lists rulesets/*.sow so that the binary carries the catalogue.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rulesets");
    let mut games = Vec::new();
    for entry in fs::read_dir("rulesets")? {
        let file = entry?.file_name();
        games.extend(file.to_str().and_then(|it| it.strip_suffix(".sow")).map(String::from));
    }
    games.sort();
    // No absolute path, as Cargo reuses this list for another copy of the source in the same target folder.
    let row = |name: &String| {
        let path = format!("/rulesets/{name}.sow");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let rows: String = games.iter().map(row).collect();
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?;
    fs::write(Path::new(&out).join("catalogue.rs"), format!("&[\n{rows}]"))
}
