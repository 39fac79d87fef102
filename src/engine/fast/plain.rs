//! The moves of most games, which need nothing but the board and so can stay in registers.

use super::board::{ASIDE, Board, Mask};
use super::memory::Memory;
use super::plan::{
    Calm, Check, DONE, Exit, Landing, Lap, NO_RULE, Next, Plan, Start, Step, landing_bit,
};
use super::ply::Sowing;
use crate::board::Player;
use crate::engine::history::seeds_print;

/// A move as far as it has been made, which is all of it unless it is busy.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Sown<'a, const V: usize> {
    pub(in crate::engine) board: Board<V>,
    pub(in crate::engine) is_busy: bool,
    /// The rule that grants an extra move, or [`NO_RULE`].
    pub(in crate::engine) rule: u8,
    landing: &'a Landing,
}

impl Landing {
    #[inline(always)]
    pub(super) fn is_busy(&self, telling: u8) -> bool {
        self.busy & landing_bit(telling) != 0
    }
}

impl<const V: usize> Calm<V> {
    /// Leaves `rest` aside.
    #[inline(always)]
    pub(in crate::engine) fn has(&self, board: &Board<V>) -> bool {
        let occupied = board.occupied();
        occupied & self.occupied[0] != 0
            && occupied & self.occupied[1] != 0
            && (self.limited == 0 || board.half_full(&self.margin) & self.limited == 0)
    }
}

impl<const V: usize> Lap<V> {
    /// The count of the telling pit after the lap. Reading the board before it spares a wait.
    #[inline(always)]
    pub(super) fn telling(&self, before: &Board<V>) -> u8 {
        before.at(self.landing.telling).wrapping_add(self.gain)
    }

    #[inline(always)]
    pub(super) fn landed(&self, before: &Board<V>) -> u8 {
        before.at(self.landing.last).wrapping_add(self.change.at(self.landing.last))
    }
}

impl<const V: usize> Plan<V> {
    #[inline(always)]
    pub(in crate::engine) fn starts(&self, mover: Player) -> &[Start; 64] {
        &self.seats[mover].starts
    }

    #[inline(always)]
    pub(super) fn lap_from(&self, board: &Board<V>, starts: &[Start; 64], origin: u8) -> &Lap<V> {
        let table = starts[usize::from(origin) % (16 * V)].laps;
        &self.laps[table as usize + usize::from(board.at(origin))]
    }

    #[inline(always)]
    pub(in crate::engine) fn first_lap(
        &self,
        board: &Board<V>,
        starts: &[Start; 64],
        origin: u8,
    ) -> Sown<'_, V> {
        let lap @ Lap { change, landing, .. } = self.lap_from(board, starts, origin);
        let is_busy = landing.is_busy(lap.telling(board));
        Sown { board: board.plus(change), is_busy, rule: landing.rule, landing }
    }

    /// A board's share of a fingerprint.
    #[inline(always)]
    pub(in crate::engine) fn seeds_print(&self, board: &Board<V>) -> u128 {
        // Only in the page is a board ever larger than its ruleset needs.
        let width = if cfg!(target_family = "wasm") { self.layout.width() } else { 16 * V };
        seeds_print(&board.bytes()[..width])
    }

    /// Whether play simply goes on, with these moves.
    #[inline(always)]
    pub(in crate::engine) fn is_calm(&self, board: &Board<V>, mover: Player, legal: Mask) -> bool {
        legal != 0 && self.calm(mover).has(board)
    }

    #[inline(always)]
    pub(in crate::engine) fn calm(&self, mover: Player) -> &Calm<V> {
        &self.seats[mover].calm
    }

    /// The lanes from which a player's moves can ever begin.
    pub(in crate::engine) fn origins(&self, player: Player) -> Mask {
        self.seats[player].playable.lanes
    }

    pub(in crate::engine) fn lists_plainly(&self, player: Player) -> bool {
        self.seats[player].lists_plainly()
    }

    #[inline(always)]
    pub(in crate::engine) fn playable(&self, player: Player, memory: &Memory) -> Mask {
        self.seats[player].playable(memory)
    }

    /// Sows one lap from `lap_start`, and more for as long as they only relay. Also says whether the
    /// last is busy.
    #[inline(always)]
    pub(super) fn relay(
        &self,
        mut table: u32,
        most_laps: u32,
        (board, sowing, fired): (&mut Board<V>, &mut Sowing, &mut u64),
    ) -> (&Landing, bool) {
        let Sowing { mut laps, mut lap_start, .. } = *sowing;
        let (mut seeds, mut rules) = (board.at(lap_start), *fired);
        loop {
            let lap @ Lap { landing, .. } = &self.laps[table as usize + usize::from(seeds)];
            (seeds, *board, laps) = (lap.telling(board), board.plus(&lap.change), laps + 1);
            if landing.relays & landing_bit(seeds) == 0 || laps >= most_laps {
                (sowing.laps, sowing.lap_start, *fired) = (laps, lap_start, rules);
                (sowing.last, sowing.landed) = (landing.last, board.at(landing.last));
                return (landing, landing.is_busy(seeds));
            }
            let relay = &self.relays[landing.relay as usize];
            (table, lap_start, rules) = (relay.laps, landing.telling, rules | relay.fired);
        }
    }

    /// Goes on from a busy first lap, if all that follows is to relay, take seeds and earn a move.
    /// Also gives the rules that fired.
    #[inline(always)]
    pub(in crate::engine) fn plain_move<'a>(
        &self,
        sown: &Sown<'a, V>,
        memory: &Memory,
        most_laps: u32,
    ) -> Option<(Sown<'a, V>, u64)> {
        let (mut board, mut program) = (sown.board, sown.landing.program);
        let mut sowing = Sowing { laps: 1, landed: board.at(sown.landing.last), ..Sowing::NONE };
        let (mut fired, mut again) = (0, NO_RULE);
        loop {
            program = match self.steps[self.skim(program, &board, memory, &sowing) as usize] {
                Step::Take { from, most: Some(most), to, rule, next } if to < ASIDE => {
                    let taken = board.take(from.among(memory), most);
                    board.add(to, taken);
                    fired |= u64::from(taken > 0) << (rule & 63);
                    next
                }
                Step::Again { rule, next } => {
                    again = if again == NO_RULE { rule } else { again };
                    next
                }
                Step::Relay { start, empty, .. } if board.at(start) == 0 => empty,
                Step::Relay { relay, start, .. } if sowing.laps < most_laps => {
                    (sowing.lap_start, fired) = (start, fired | relay.fired);
                    let (landing, is_busy) =
                        self.relay(relay.laps, most_laps, (&mut board, &mut sowing, &mut fired));
                    again = if again == NO_RULE && !is_busy { landing.rule } else { again };
                    if is_busy { landing.program } else { DONE }
                }
                Step::Sown(next) => next,
                Step::Exit(Exit::Done) => DONE,
                _ => return None,
            };
            if program == DONE {
                let fired = fired & !(1 << NO_RULE);
                return Some((Sown { board, is_busy: false, rule: again, ..*sown }, fired));
            }
        }
    }
}

/// Whether nothing that can follow a lap stops [`Plan::plain_move`], but for the end of a game or a round.
pub(super) fn are_plain<const V: usize>(laps: &[Lap<V>], steps: &[Step]) -> bool {
    let mut all: Vec<bool> = Vec::with_capacity(steps.len());
    for step in steps {
        let is_plain = |next: &Next| all[*next as usize];
        all.push(match step {
            Step::If(
                Check::Holds(..) | Check::Exists(_) | Check::Any(..) | Check::Empty(_),
                yes,
                no,
            ) => is_plain(yes) && is_plain(no),
            Step::Take { next, .. }
            | Step::Again { next, .. }
            | Step::Relay { empty: next, .. }
            | Step::Sown(next) => is_plain(next),
            Step::Fire { next, .. } => {
                matches!(steps[*next as usize], Step::Exit(it) if it != Exit::Done)
            }
            _ => matches!(step, Step::Exit(_)),
        });
    }
    laps.iter().all(|lap| all[lap.landing.program as usize])
}
