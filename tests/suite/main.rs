//! Tests through the `sow` command and the public library.
//!
//! Those marked as ignored read outside data from a folder `shared` beside the checkout, or are
//! slow and have names that start with `slow_`.

mod accounts;
mod catalogue;
mod commands;
mod comparing;
mod conformance;
mod docs;
mod doubts;
mod drafting;
mod editors;
mod errors;
mod exports;
mod fuzz;
mod games;
mod glossing;
mod identify;
mod known_values;
mod language;
mod layers;
mod limits;
mod model;
mod newcomers;
mod notations;
mod outputs;
mod pages;
mod pitfalls;
mod planted;
mod playing;
mod profiles;
mod programs;
mod rarer_games;
mod saved_files;
mod serving;
mod simulating;
mod slips;
mod solving;
mod support;
mod trials;
mod verifying;
mod verifying_traps;
mod whole_records;
mod writing;
