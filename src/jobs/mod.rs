//! Results as plain values, whose `Serialize` is their JSON, with their text and their pages.

pub(crate) mod accounts;
pub(crate) mod traits;
pub(crate) mod verification;
