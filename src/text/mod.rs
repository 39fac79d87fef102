//! Text as people save it and read it. The public part is for front ends.

pub(crate) mod decode;
pub(crate) mod words;

pub use decode::{printable, read_text};
pub use words::{WIDTH, as_sentence, capitalised, count, quoted, wrapped};
