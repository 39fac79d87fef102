//! Users' text: decoding it, pointing into it, and saying what is wrong with it.

pub(crate) mod decode;
pub(crate) mod problem;
pub(crate) mod saving;
pub(crate) mod seal;
pub(crate) mod source;
pub(crate) mod words;
