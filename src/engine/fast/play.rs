//! Plays a ply on a packed board by a [`Plan`]: the move, the turn, and what comes before the next move.

use super::board::{Board, Mask};
use super::foresight::Watch;
use super::listing::Lines;
use super::memory::{Memory, number};
use super::plan::{DONE, Exit, Plan};
use super::ply::Ply;
use crate::board::{ByPlayer, Player};
use crate::engine::position::Position;
use crate::program::Program;

/// A packed relay this long is left to the engine that finds cycles.
pub(in crate::engine) const PACKED_LAPS: u32 = 16_384;
/// A named move opens with its rule's number counted from here, and any other with its lane.
pub(super) const NAMED: u8 = 64;

/// What a ply can see and cannot change.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Context<'a, const V: usize> {
    pub(super) program: &'a Program,
    pub(super) plan: &'a Plan<V>,
    /// For all that is neither on the board nor in the memory.
    pub(super) position: &'a Position,
    /// `None` where no move is under way.
    pub(super) before: Option<Before<'a, V>>,
    /// For each open choice of the move, the answer's place in its question.
    pub(super) answers: &'a [u16],
    /// The move that `afterwards` asks about.
    pub(super) candidate: Option<Candidate<'a, V>>,
    pub(super) most_laps: u32,
    /// The caller's own limit, where it is no higher than that of packed play.
    pub(super) stated_laps: Option<u32>,
    /// From this lap on, landings are shown to `watch`.
    pub(super) watched_lap: u32,
    pub(super) watch: Option<&'a Watch<V>>,
    pub(super) is_for_replies: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Before<'a, const V: usize> {
    pub(super) board: &'a Board<V>,
    pub(super) memory: &'a Memory,
}

#[derive(Clone, Copy)]
pub(super) enum Candidate<'a, const V: usize> {
    FromOrigin,
    Foreseen(&'a Ply<V>),
}

impl<'a, const V: usize> Context<'a, V> {
    #[inline(always)]
    pub(in crate::engine) fn new(
        program: &'a Program,
        plan: &'a Plan<V>,
        position: &'a Position,
        most_laps: Option<u32>,
    ) -> Self {
        let stated = most_laps.filter(|&it| it <= PACKED_LAPS);
        Context {
            program,
            plan,
            position,
            before: None,
            answers: &[],
            candidate: None,
            most_laps: stated.unwrap_or(PACKED_LAPS),
            stated_laps: stated,
            watched_lap: u32::MAX,
            watch: None,
            is_for_replies: false,
        }
    }

    /// For a move that starts from this board and memory.
    #[inline(always)]
    pub(in crate::engine) fn moving<'b>(
        &self,
        board: &'b Board<V>,
        memory: &'b Memory,
        answers: &'b [u16],
    ) -> Context<'b, V>
    where
        'a: 'b,
    {
        Context { before: Some(Before { board, memory }), answers, candidate: None, ..*self }
    }

    /// Makes a move, up to and including `after moving`.
    #[inline(always)]
    pub(in crate::engine) fn make(&self, ply: &mut Ply<V>, opening: u8) -> Exit {
        let seat = &self.plan.seats[ply.mover];
        let Some(start) = seat.starts.get(usize::from(opening)) else {
            return self.run(seat.named(opening - NAMED), ply);
        };
        ply.sowing.origin = opening;
        *ply.memory.number_mut(number::WAY) = start.way.into();
        let rest = start.program.unwrap_or_else(|| {
            *ply.memory.number_mut(number::FIRST_WAY) = start.way.into();
            self.relay(start.laps, opening, ply)
        });
        if rest == DONE { Exit::Done } else { self.run(rest, ply) }
    }

    /// Closes a move that has come to this, and hands the turn over if play goes on.
    #[inline(always)]
    pub(in crate::engine) fn close_move(&self, ply: &mut Ply<V>, exit: Exit) -> Exit {
        let (program, again) = (self.program, ply.sowing.again);
        if ply.has_seeds_in_hand() && exit != Exit::CutOff {
            return Exit::Bail;
        }
        ply.forget_sowing();
        self.forget(ply);
        if self.plan.setting.is_opening {
            ply.memory.count(program, (!again).then_some(ply.mover));
        }
        ply.last_mover = program.uses.last_mover.then_some(ply.mover);
        let stays = again || exit != Exit::Done || program.table.solitaire;
        ply.mover = if stays { ply.mover } else { ply.mover.opponent() };
        exit
    }

    #[inline(always)]
    pub(in crate::engine) fn forget(&self, ply: &mut Ply<V>) {
        if self.plan.forgetting != DONE {
            self.run(self.plan.forgetting, ply);
        }
    }

    /// Finds the next moves: these lanes, or else `lines`.
    #[inline(always)]
    pub(in crate::engine) fn settle(
        &self,
        ply: &mut Ply<V>,
        lines: &mut Lines<V>,
    ) -> Result<Mask, Exit> {
        let (plan, seat) = (self.plan, &self.plan.seats[ply.mover]);
        let rest = |at| at == DONE || plan.skim_ply(at, ply) == DONE;
        let mut legal = ply.board.occupied() & seat.playable(&ply.memory);
        if seat.calm.has(&ply.board) && rest(seat.calm.rest) {
            if seat.is_sifted {
                legal = self.sift(true, seat, legal, ply, lines).ok_or_else(|| lines.failure())?;
            }
            if legal != 0 || !lines.is_empty() {
                return Ok(legal);
            }
        }
        self.settle_fully(ply, lines)
    }

    #[inline(never)]
    fn settle_fully(&self, ply: &mut Ply<V>, lines: &mut Lines<V>) -> Result<Mask, Exit> {
        let between_moves = self.plan.seats[ply.mover].between_moves;
        if between_moves != DONE {
            Some(self.run(between_moves, ply))
                .filter(|&it| it != Exit::Done)
                .map_or(Ok(()), Err)?;
        }
        for _ in Player::PAIR {
            let legal = self.list(ply, lines).ok_or_else(|| lines.failure())?;
            if legal != 0 || !lines.is_empty() {
                return Ok(legal);
            }
            let stuck = *ply;
            let context = self.moving(&stuck.board, &stuck.memory, &[]);
            match context.run(self.plan.seats[ply.mover].stuck, ply) {
                Exit::Pass if !self.program.table.solitaire => ply.mover = ply.mover.opponent(),
                exit => return Err(exit),
            }
        }
        Err(Exit::Bail)
    }

    pub(in crate::engine) fn repeat(&self, ply: &mut Ply<V>) -> Exit {
        self.run(self.plan.seats[ply.mover].on_repetition, ply)
    }

    /// Closes a round and scores it. `Done` means that another follows.
    pub(in crate::engine) fn score_round(&self, ply: &mut Ply<V>) -> Option<(Exit, ByPlayer<i32>)> {
        let seat = &self.plan.seats[ply.mover];
        ply.forget_sowing();
        let exit = self.run(seat.at_round_end, ply);
        let scores = self.scores(ply).filter(|_| !ply.has_seeds_in_hand())?;
        if let Some((first, winner)) = self.program.decision.rounds_won.zip(scores.leader()) {
            let won = ply.memory.number_mut(number::VARIABLES + (first + winner.index()) as u8);
            *won = won.saturating_add(1);
        }
        let is_last = exit == Exit::Done && self.passes(seat.is_last_round, ply)?;
        Some((if is_last { Exit::EndGame } else { exit }, scores))
    }

    /// Who has won a game that has come to this, or `None` if only the general engine can tell.
    #[inline(never)]
    pub(in crate::engine) fn conclude(
        &self,
        ply: &mut Ply<V>,
        exit: Exit,
    ) -> Option<Option<Player>> {
        let winner = match exit {
            Exit::Won(winner) => winner,
            Exit::EndGame => match self.run(self.plan.seats[ply.mover].at_game_end, ply) {
                Exit::Won(winner) => winner,
                Exit::Done => self.scores(ply)?.leader(),
                _ => return None,
            },
            _ => return None,
        };
        self.forget(ply);
        Some(winner)
    }
}
