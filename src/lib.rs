//! A language and toolkit for the rules of mancala games.
//!
//! Load a [`Ruleset`], and play a [`Game`] under it or give it to one of the jobs below. Each returns a
//! [`Report`], whose `Serialize` is the JSON of the `sow` command and whose `Display` is its text.
//!
//! | to | call |
//! |---|---|
//! | look at rules | [`list`], [`explain`], [`check`], [`show`], [`diff`] |
//! | edit them | [`format()`], [`Document`] |
//! | hold them against an account | [`verify()`], [`verify_account`], [`side_by_side`], [`claims()`], [`advise`], [`guide`] |
//! | say them as traits | [`traits()`], [`profile`], [`draft`] |
//! | hold them against recorded games | [`replay`], or [`read_games`] with a [`Replayer`] or [`identify`] |
//! | test another program | [`test()`], [`cases`] |
//! | play | [`Session`], [`simulate`], [`solve`], [`perft`] |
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
//!
//! The feature `cli`, which is on by default, builds the command. Leave it out to use the library alone,
//! and add `parallel` to have the long jobs use every core. With neither, it also builds for WebAssembly.
//! Later releases add to this interface, and take nothing away.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod board;
mod catalogue;
mod claims;
mod diagnostic;
mod engine;
mod jobs;
pub mod limits;
mod model;
mod parallel;
mod program;
mod reader;
mod records;
mod report;
mod syntax;
mod testing;
pub mod text;
mod traits;
mod verify;
#[doc(hidden)]
pub mod workbench;

pub use analysis::choosing::Question;
pub use analysis::players::Strategy;
pub use analysis::progress::Progress;
pub use analysis::simulate::Simulation;
pub use analysis::solve::SolveOptions;
pub use analysis::thinking::{Thought, Watcher};
pub use board::Player;
pub use catalogue::{catalogue, looks_like_path};
pub use diagnostic::{Error, Problem, Status};
pub use engine::{Game, Move, Outcome};
pub use jobs::Report;

pub use jobs::cases::{Traces, cases};
pub use jobs::check::{Checkup, check};
pub use jobs::claims::{Claims, Draft, advise, claims, draft};
pub use jobs::compare::{Comparison, compare};
pub use jobs::diff::{Difference, diff};
pub use jobs::editing::{Completion, Cursor, Document};
pub use jobs::formatting::{Formatted, format};
pub use jobs::guide::{Dialogue, guide};
pub use jobs::identify::{Identification, IdentifyOptions, identify};
pub use jobs::list::{Listing, list};
pub use jobs::matching::{Matches, matches};
pub use jobs::play::Session;
pub use jobs::relatives::{Relatives, relatives};
pub use jobs::replay::{RecordedGame, Replayed, Replayer, read_games};
pub use jobs::rules::{Explanation, RuleOption, explain};
pub use jobs::show::{Perft, Shown, Start, perft, perft_each_move, show};
pub use jobs::side_by_side::{SideBySide, side_by_side};
pub use jobs::simulate::{Saver, Statistics, simulate};
pub use jobs::solve::{Margin, Solution, solve};
pub use jobs::test::{TestOptions, Tested, test};
pub use jobs::traits::{Profile, Traits, profile, traits};
pub use jobs::verify::{Sentence, Verification, VerifyOptions, verify, verify_account};
pub use program::Ruleset;
pub use records::notation::Notation;
pub use records::replaying::{Disagreement, Replay, ReplayOptions, replay};
pub use records::writing::Form;

pub use testing::Examinee;
pub use verify::Verdict;
pub use verify::account::Account;
pub use verify::claims_file::Advice;
