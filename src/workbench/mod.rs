//! The workbench: a page in `web/`, and the server behind it.
//!
//! The server keeps no state. The page sends the rules with each request, and keeps all edits in the
//! browser. Each piece of work runs in a process of its own, which can be stopped when time is up.

mod file;
mod guard;
pub(crate) mod jobs;
mod routes;
pub(crate) mod server;
