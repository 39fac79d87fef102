//! How long work tells whoever is waiting how far it has come.

/// Is told how far a long job has come, perhaps from several threads. `&()` ignores it.
pub trait Progress: Sync {
    /// The work has this many parts.
    fn expect(&self, _parts: u64) {}
    /// This many more are done.
    fn advance(&self, _parts: u64) {}
    /// For work whose size is not known: what has been found so far.
    fn say(&self, _news: &str) {}
}

impl Progress for () {}
