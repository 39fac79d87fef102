//! Users' text: decoding it, pointing into it, and saying what is wrong with it.

pub(crate) mod decode;
pub(crate) mod words;
