//! What a record of one game states, whatever its notation.

use super::notation::Notation;
use crate::board::{ByPlayer, Cell, Player};
use crate::diagnostic::{Mistake, Span};
use crate::engine::moves::Opening;
use crate::engine::position::Position;
use crate::syntax::ast::Word;
use crate::text::words::quoted;

/// What has to be known before the moves can be read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    /// The name of the game that was played.
    pub(crate) game: Option<Word>,
    /// Each as `(name, value)`.
    pub(crate) options: Vec<(String, String)>,
    pub(crate) options_span: Span,
    /// The notation that the record says it is in.
    pub(crate) notation: Option<Notation>,
    /// It has neither a move nor a position, and so is no evidence of any rules.
    pub(crate) is_empty: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) start: Option<Position>,
    pub(crate) plies: Vec<Ply>,
    pub(crate) results: Vec<(Stated, Span)>,
    /// What it is written in, if that is no [`Notation`].
    pub(crate) form: Option<&'static str>,
    /// The steps that it took to find its plies.
    pub(crate) work: u64,
    /// It was cut at the end of its first round.
    pub(crate) is_first_round: bool,
}

impl Record {
    /// A record is read before its game is known, so it may speak of players whom that game lacks.
    pub(super) fn seated(mut self, seats: usize, text: &str) -> Result<Record, Mistake> {
        self.results.retain(|it| it.0.is_about(seats));
        for (claim, at) in self.plies.iter_mut().flat_map(|it| &mut it.claims) {
            match *claim {
                Claim::Named { seat: Some(seat), .. } if seat.index() < seats => {
                    *claim = Claim::Player(seat)
                }
                Claim::Named { nth, .. } if nth >= seats => {
                    let ordinal = ["third", "fourth", "fifth", "sixth"][seats - 2];
                    let message =
                        format!("{} is a {ordinal} player", quoted(&text[at.start..at.end]));
                    let help = "spell each name in one way; a `game` column keeps games apart";
                    return Err(Mistake::new(*at, message).help(help));
                }
                Claim::Player(seat) | Claim::Total(Some(seat), _) if seat.index() >= seats => {
                    return Err(Mistake::new(
                        *at,
                        format!("this is for {seat}, who is not in this game"),
                    ));
                }
                _ => {}
            }
        }
        Ok(self)
    }
}

/// A move as it is written. Whether it is legal is another question.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    /// Or the name of a pit that the board does not have.
    pub(crate) opening: Result<Opening, String>,
    pub(crate) answers: Vec<String>,
    /// The pit is given as South's, and stands for the like pit of whoever moves.
    pub(crate) is_own: bool,
    /// Stands in place of `answers`.
    pub(crate) hand: Option<Hand>,
}

impl Written {
    pub(crate) fn new(opening: Result<Opening, String>, answers: Vec<String>) -> Written {
        Written { opening, answers, is_own: false, hand: None }
    }
}

/// The choices of a move as Bao players write them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hand {
    /// `R` or `L`, if either is written.
    pub(crate) is_right: Option<bool>,
    /// `>`: where the player may stop or sow on, they sow on.
    pub(crate) sows_on: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Ply {
    pub(crate) written: Written,
    pub(crate) span: Span,
    pub(crate) claims: Vec<(Claim, Span)>,
}

/// Something that a record says about one ply.
#[derive(Clone, Debug)]
pub(crate) enum Claim {
    Player(Player),
    /// A table names the mover, who is the `nth` to have moved, from 0. "East" is a seat only if the game has it.
    Named {
        nth: usize,
        seat: Option<Player>,
    },
    /// The mover also made the ply before.
    Again,
    Legal(Vec<Written>),
    /// The legal moves as words, in a notation that is not yet known.
    LegalUnread,
    /// The growth of the mover's store.
    Gain(u32),
    Board(Vec<Vec<u32>>),
    Stores(ByPlayer<u32>),
    /// The seeds captured, which may or may not count those sown into the store.
    Captured(u32),
    /// What a store then holds; the mover's if no side is named.
    Total(Option<Player>, u32),
    Landing(Landing),
    /// Whether the move claims a pit.
    Tuzdyk(bool),
    /// A choice that a table gives in a cell of its own. It becomes part of the move.
    Answer,
    /// Nothing is taken from the opponent's side.
    Takasa,
    /// Found not to hold while the record was read, for this reason.
    Untrue(String),
    /// A checkpoint. One that is not whole gives neither stores nor mover.
    Position {
        text: Box<str>,
        is_whole: bool,
    },
}

/// Where the last seed falls.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landing {
    Pit(Cell),
    /// In the pit of this number, in either row.
    Number(usize),
    /// Named in a table, in a notation that is not yet known.
    Unread,
}

impl Claim {
    /// Whether it speaks of the game before the ply.
    pub(crate) fn is_prior(&self) -> bool {
        matches!(self, Claim::Player(_) | Claim::Named { .. } | Claim::Again | Claim::Legal(_))
    }

    /// Whether it belongs to a place in the record, as a checkpoint does, and not to the move written there.
    pub(super) fn stays_in_place(&self) -> bool {
        self.is_prior()
            || matches!(self, Claim::Position { .. } | Claim::Board(_) | Claim::Stores(_))
    }
}

/// Something that a record says about the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stated {
    /// The rules ended the game with this ply.
    Ended,
    /// A win or a draw, perhaps by resignation or agreement.
    Winner(Option<Player>),
    Loser(Player),
    Scores(ByPlayer<i32>),
    /// It does not say whose is whose.
    ScoresEitherWay(ByPlayer<i32>),
    /// Each side's seeds may have been added, even where the rules leave them.
    SweptScores(ByPlayer<i32>),
}

impl Stated {
    /// Whether it can be a result of so many players. If not, "East" is a person and `1-2-1999` a date.
    pub(super) fn is_about(&self, seats: usize) -> bool {
        match self {
            Stated::Winner(Some(player)) | Stated::Loser(player) => player.index() < seats,
            Stated::ScoresEitherWay(scores) => scores.seats() == 2 || seats > 2,
            _ => true,
        }
    }
}
