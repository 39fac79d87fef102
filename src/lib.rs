//! A language and toolkit for the rules of mancala games.
//!
//! Load a [`Ruleset`], play a [`Game`] under it, [`replay`] recorded games against it, or
//! [`verify()`] it against a description. Later releases add to this interface, and take nothing away.
//!
//! ```
//! let uril = sowlang::Ruleset::load("uril")?;
//! for replayed in sowlang::replay(&uril, "1. F f 2. B e 3. B c 4. D a+2".as_bytes())? {
//!     let replayed = replayed?;
//!     assert!(replayed.disagreement().is_none());
//!     assert_eq!(replayed.game().store(sowlang::Player::North), 2);
//! }
//! # Ok::<(), sowlang::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod board;
mod catalogue;
mod claims;
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod disk;
mod engine;
mod jobs;
mod limits;
mod model;
mod program;
mod reader;
mod records;
mod report;
mod syntax;
mod text;
mod traits;
mod verify;
mod workbench;

pub use board::Player;
pub use catalogue::catalogue;
pub use diagnostic::{Error, Problem};
pub use engine::{Game, Move, Outcome};
pub use program::Ruleset;
pub use records::{Disagreement, Replay, replay};
pub use verify::Verdict;
pub use verify::library::{Sentence, Verification, verify};
