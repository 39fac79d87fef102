//! Tests through the `sow` command and the public library.
//!
//! Those marked as ignored read outside data from a folder `shared` beside the checkout.

mod catalogue;
mod commands;
mod conformance;
mod docs;
mod errors;
mod fuzz;
mod games;
mod identify;
mod known_values;
mod language;
mod limits;
mod newcomers;
mod notations;
mod pages;
mod pitfalls;
mod playing;
mod saved_files;
mod serving;
mod simulating;
mod slips;
mod solving;
mod support;
mod verifying;
mod writing;
