//! The last line of a page or a figure, which shows that it is just as `sow` wrote it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

fn seal(hash: &Xxh3) -> String {
    format!("<!-- Written by sow: {:016x} -->\n", hash.digest())
}

/// HTML or SVG, with its seal.
pub(crate) fn sealed(markup: String) -> String {
    let mut hash = Xxh3::new();
    hash.update(markup.as_bytes());
    markup + &seal(&hash)
}

pub(super) fn is_sealed(path: &Path) -> io::Result<bool> {
    let (mut file, mut hash, mut last_line) = (File::open(path)?, Xxh3::new(), Vec::new());
    let length = file.metadata()?.len().saturating_sub(seal(&hash).len() as u64);
    io::copy(&mut file.by_ref().take(length), &mut hash)?;
    file.read_to_end(&mut last_line)?;
    Ok(last_line == seal(&hash).as_bytes())
}
