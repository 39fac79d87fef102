//! Finds out whether a plan treats both players alike, once the board is turned half round.

use rustc_hash::FxHashSet;

use super::board::{Board, Mask, lanes};
use super::plan::{
    Between, Check, DONE, Exit, Group, Landing, NO_LANE, Next, Plan, Reading, Seat, Step,
};
use crate::program::NOTHING;

/// Something of South's and something of North's, each of which must be the other turned round.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Twins {
    Programs(Next, Next),
    Tables(u32, u32),
}

struct Mirror<'a, const V: usize> {
    plan: &'a Plan<V>,
    total: usize,
    pits: u8,
    unchecked: Vec<Twins>,
}

impl<const V: usize> Plan<V> {
    /// Whether every ply that this plan completes has its like for the other player. Only the
    /// commonest steps are looked into, so rules may be alike and yet not be found so.
    pub(in crate::engine) fn is_symmetric(&self, total: u8) -> bool {
        let pits = self.layout.pits().count_ones() as u8;
        let mut mirror = Mirror { plan: self, total: total.into(), pits, unchecked: Vec::new() };
        let mut met = FxHashSet::default();
        let mut is_so = pits.is_multiple_of(2) && mirror.seats(&self.seats.0);
        while is_so && let Some(twins) = mirror.unchecked.pop() {
            is_so = !met.insert(twins)
                || match twins {
                    Twins::Programs(south, north) => mirror.steps(south, north),
                    // The first table is never played.
                    Twins::Tables(0, 0) => true,
                    Twins::Tables(south, north) => mirror.tables(south, north),
                };
        }
        is_so
    }
}

impl<const V: usize> Mirror<'_, V> {
    fn lane(&self, lane: u8) -> u8 {
        match lane.checked_sub(self.pits) {
            None => (lane + self.pits / 2) % self.pits,
            Some(store @ 0..2) => self.pits + 1 - store,
            Some(_) => lane,
        }
    }

    fn groups(&self, south: Group, north: Group) -> bool {
        let turned = |mask| lanes(mask).map(|it| 1 << self.lane(it)).sum::<Mask>();
        south.fixed().is_some_and(|it| Some(turned(it)) == north.fixed())
    }

    /// True for now, and checked in its turn.
    fn programs(&mut self, south: Next, north: Next) -> bool {
        self.unchecked.push(Twins::Programs(south, north));
        true
    }

    fn seats(&mut self, both @ [south, north]: &[Seat<V>; 2]) -> bool {
        let is_simple = |it: &Seat<V>| {
            it.gathering == DONE
                && it.filters.is_empty()
                && it.named_moves.is_empty()
                && it.only_moves.is_empty()
                && it.starts_plainly()
        };
        for lane in lanes(south.playable.lanes) {
            let table = |seat: &Seat<V>, lane: u8| seat.starts[usize::from(lane)].laps;
            self.unchecked.push(Twins::Tables(table(south, lane), table(north, self.lane(lane))));
        }
        both.iter().all(is_simple)
            && self.groups(south.playable, north.playable)
            && self.programs(south.between_moves, north.between_moves)
            && self.programs(south.stuck, north.stuck)
            && self.programs(south.at_game_end, north.at_game_end)
    }

    fn tables(&mut self, south: u32, north: u32) -> bool {
        let laps = |first: u32| &self.plan.laps[first as usize..][1..=self.total];
        let (south, north) = (laps(south), laps(north));
        south.iter().zip(north).all(|(south, north)| {
            let mut turned = Board::<V>::EMPTY;
            (0..16 * V as u8).for_each(|it| *turned.at_mut(self.lane(it)) = south.change.at(it));
            let (south, north, is_sown_alike) =
                (south.landing, north.landing, turned == north.change);
            let effects = |it: Landing| (it.busy, it.relays, it.rule);
            let table = |it: Landing| self.plan.relays[it.relay as usize].laps;
            self.unchecked.push(Twins::Tables(table(south), table(north)));
            is_sown_alike
                && effects(south) == effects(north)
                && [south.last, south.telling].map(|it| self.lane(it))
                    == [north.last, north.telling]
                && self.programs(south.program, north.program)
        })
    }

    fn steps(&mut self, south: Next, north: Next) -> bool {
        match (&self.plan.steps[south as usize], &self.plan.steps[north as usize]) {
            (&Step::If(one, yes, no), &Step::If(other, other_yes, other_no)) => {
                self.checks(one, other)
                    && self.programs(yes, other_yes)
                    && self.programs(no, other_no)
            }
            (
                &Step::Take { from, most: Some(most), to, next, .. },
                &Step::Take {
                    from: other, most: Some(same), to: other_to, next: other_next, ..
                },
            ) => {
                self.groups(from, other)
                    && (most, self.lane(to)) == (same, other_to)
                    && self.programs(next, other_next)
            }
            (
                &Step::Relay { relay, start, empty },
                &Step::Relay { relay: other, start: other_start, empty: other_empty },
            ) => {
                self.unchecked.push(Twins::Tables(relay.laps, other.laps));
                self.lane(start) == other_start && self.programs(empty, other_empty)
            }
            (&Step::Again { next, .. }, &Step::Again { next: other, .. })
            | (&Step::Fire { next, .. }, &Step::Fire { next: other, .. })
            | (&Step::Sown(next), &Step::Sown(other)) => self.programs(next, other),
            (Step::Exit(one), Step::Exit(other)) => {
                one == other && !matches!(one, Exit::Won(Some(_)))
            }
            _ => false,
        }
    }

    fn checks(&self, south: Check, north: Check) -> bool {
        match (south, north) {
            (Check::Holds(lane, counts), _) if lane != NO_LANE => {
                north == Check::Holds(self.lane(lane), counts)
            }
            (Check::Sum(one, counts), Check::Sum(other, same)) => {
                counts == same && self.groups(one, other)
            }
            (Check::Empty(one), Check::Empty(other)) => self.groups(one, other),
            (Check::Holds(..) | Check::Changed, _) => south == north,
            (Check::Is(Reading::Leader, who), _) => {
                south == north && who == Between::new(NOTHING, NOTHING)
            }
            _ => false,
        }
    }
}
