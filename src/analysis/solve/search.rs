//! Proves bounds on a position's value, asking each time only whether it reaches a threshold.
//!
//! Whatever cannot be valued (a repetition, the depth limit, a game with no result) counts as the
//! widest bounds, so it is never part of a proof. A proof is thus a strategy that ends the game
//! without repeating a position, and holds however the position was reached.

use std::collections::BTreeSet;
use web_time::Instant;

use smallvec::SmallVec;

use super::table::{Entry, Key, Table};
use super::{Bounds, Obstacle};
use crate::board::Player;
use crate::engine::history::History;
use crate::engine::runner::{Choice, Node, Runner, Standing, Tally};
use crate::program::RuleId;
use crate::syntax::moment::Moment;

/// No value is larger.
pub(super) const BEYOND: i32 = 32_000;
/// Positions between two looks at the clock.
const CLOCK_INTERVAL: u64 = 1 << 10;

pub(super) struct Search<const V: usize> {
    pub(super) runner: Runner<V>,
    pub(super) table: Table,
    /// The positions from the root to the one in hand.
    pub(super) path: History,
    /// The bound on any value.
    pub(super) widest: i32,
    /// Only the margin matters, and no rule looks at the stores; so what is still to be won does
    /// not depend on them, and is at most the seeds that are left.
    pub(super) stores_are_inert: bool,
    /// Repetitions are left to the rules. Values then depend on the path, so none is stored.
    pub(super) follows_repetitions: bool,
    pub(super) pass: u8,
    pub(super) positions: u64,
    pub(super) most_positions: u64,
    pub(super) deadline: Instant,
    pub(super) obstacles: BTreeSet<Obstacle>,
}

/// Notices whether a rule on repetition had a hand in a ply.
struct Repetitions<'a> {
    rules: &'a [RuleId],
    fired: bool,
}

impl Tally for Repetitions<'_> {
    #[inline(always)]
    fn fired(&mut self, first_rules: u64) {
        self.fired |= self.rules.iter().any(|&rule| rule < 64 && first_rules >> rule & 1 == 1);
    }

    fn fired_late(&mut self, rule: RuleId) {
        self.fired |= self.rules.contains(&rule);
    }
}

/// A position just after a move, with what can be said of it at a glance.
#[derive(Clone, Copy)]
pub(super) struct Successor<const V: usize> {
    pub(super) node: Node<V>,
    /// For the person to move there.
    pub(super) bounds: Bounds,
    /// Nothing more can be learnt by searching it.
    pub(super) is_leaf: bool,
    /// The mover's lead in the score.
    lead: i32,
    /// What the table's values are counted from.
    base: i32,
    pub(super) fingerprint: u128,
    key: Key,
}

struct Candidate {
    choice: Choice,
    promise: i32,
    bounds: Bounds,
    is_leaf: bool,
    is_same_person: bool,
    base: i32,
    key: Key,
}

impl<const V: usize> Search<V> {
    pub(super) fn look_at_clock(&mut self) {
        if Instant::now() > self.deadline {
            self.obstacles.insert(Obstacle::Time);
            self.most_positions = 0;
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.most_positions == 0 || self.positions > self.most_positions
    }

    #[inline(always)]
    pub(super) fn successor(
        &mut self,
        node: &Node<V>,
        choice: Choice,
        repetition_rules: &[RuleId],
    ) -> Successor<V> {
        let mut repetitions = Repetitions { rules: repetition_rules, fired: false };
        let bookmark = self.runner.bookmark();
        let next = self.runner.play(node, choice, &mut repetitions);
        // One ply of the general engine can take as long as a million packed ones.
        if self.runner.left_the_fast_path(bookmark) {
            self.look_at_clock();
        }
        self.glance(next, repetitions.fired && !self.follows_repetitions)
    }

    pub(super) fn repetition_rules(&self) -> Vec<RuleId> {
        self.runner.program().at(Moment::OnRepetition).to_vec()
    }

    #[inline(always)]
    pub(super) fn glance(&mut self, node: Node<V>, is_repeated: bool) -> Successor<V> {
        let scores = self.runner.scores(&node);
        let (south, north) = (scores[Player::South], scores[Player::North]);
        let margin = south.saturating_sub(north);
        let for_mover = |value: i32| if node.mover.index() == 0 { value } else { -value };
        let base = if self.stores_are_inert { for_mover(margin) } else { 0 };
        let reach = if self.stores_are_inert { self.widest - south - north } else { self.widest };
        let bounds = Bounds { least: base - reach, most: base + reach };
        let mut successor = Successor {
            node,
            bounds,
            is_leaf: true,
            lead: for_mover(margin.clamp(-BEYOND, BEYOND)),
            base,
            fingerprint: 0,
            key: Key::default(),
        };
        // A win is worth at least 1, even where it is not won by the score.
        let value = match node.standing {
            _ if is_repeated => Err(Obstacle::Repetition),
            Standing::Playing if self.runner.has_lots(&node) => Err(Obstacle::Lot),
            Standing::Playing => {
                successor.fingerprint = self.runner.fingerprint(&node, !self.stores_are_inert);
                return Successor {
                    is_leaf: false,
                    key: Key::new(successor.fingerprint),
                    ..successor
                };
            }
            Standing::Undecided => Err(Obstacle::NoResult),
            _ if margin.saturating_abs() > BEYOND => Err(Obstacle::HugeScore),
            Standing::Won(Player::South) => Ok(margin.max(1)),
            Standing::Won(_) => Ok(margin.min(-1)),
            Standing::Lost => Ok(-1),
            Standing::Drawn => Ok(0),
        };
        match value {
            Ok(value) => successor.bounds = Bounds::exactly(for_mover(value)),
            // The sweep at a repetition says nothing of what other play would have won.
            Err(obstacle) => {
                successor.bounds = Bounds { least: -self.widest, most: self.widest };
                self.obstacles.insert(obstacle);
            }
        }
        successor
    }

    #[inline(always)]
    fn recall(&self, key: Key, base: i32, bounds: &mut Bounds) -> Option<Entry> {
        let entry = *self.table.get(key).filter(|_| !self.follows_repetitions)?;
        bounds.narrow(Bounds {
            least: base + i32::from(entry.least),
            most: base + i32::from(entry.most),
        });
        Some(entry)
    }

    /// Bounds for the person to move, narrowed until they are on one side of `threshold` if they can be.
    pub(super) fn probe(
        &mut self,
        at: &Successor<V>,
        threshold: i32,
        depth: u32,
        repetition_rules: &[RuleId],
    ) -> Bounds {
        let mut bounds = at.bounds;
        if at.is_leaf || bounds.settles(threshold) {
            return bounds;
        }
        let known = self.recall(at.key, at.base, &mut bounds);
        let short_depth = depth.min(255) as u8;
        if bounds.settles(threshold)
            || known.is_some_and(|it| it.pass == self.pass && it.depth >= short_depth)
        {
            return bounds;
        }
        self.positions += 1;
        if self.positions.is_multiple_of(CLOCK_INTERVAL) {
            self.look_at_clock();
        }
        let (positions, path) = (self.positions, self.path.len());
        let is_repeated = self.path.visit(at.fingerprint) > 1;
        let mut best = known.map_or(u8::MAX, |entry| entry.best);
        if depth == 0 || is_repeated && !self.follows_repetitions {
            self.obstacles.insert(if depth == 0 { Obstacle::Depth } else { Obstacle::Repetition });
        } else if !self.is_stopped() {
            bounds.narrow(self.try_moves(&at.node, threshold, depth, &mut best, repetition_rules));
            let mut entry = Entry::default();
            (entry.least, entry.most) =
                ((bounds.least - at.base) as i16, (bounds.most - at.base) as i16);
            (entry.best, entry.work) = (best, 1 + (self.positions - positions + 1).ilog2() as u8);
            if !bounds.settles(threshold) {
                (entry.pass, entry.depth) = (self.pass, short_depth);
            }
            if !self.follows_repetitions {
                self.table.put(at.key, entry);
            }
        }
        self.path.truncate(path);
        bounds
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Node<V>,
        threshold: i32,
        depth: u32,
        best: &mut u8,
        repetition_rules: &[RuleId],
    ) -> Bounds {
        let bookmark = self.runner.bookmark();
        let mut candidates: SmallVec<[Candidate; 10]> = SmallVec::new();
        for (order, choice) in self.runner.choices(node).enumerate() {
            if self.is_stopped() {
                return Bounds { least: -self.widest, most: self.widest };
            }
            let Successor { node: next, bounds, is_leaf, base, key, lead, .. } =
                self.successor(node, choice, repetition_rules);
            let is_same_person = next.is_first_persons_move() == node.is_first_persons_move();
            let promise = if choice.0 == u16::from(*best) {
                i32::MAX
            } else {
                // Extra moves first, then the greatest gains, then from the far end of the row.
                (i32::from(is_same_person) << 28)
                    + (if is_same_person { lead } else { -lead } << 6)
                    + (order as i32 & 63)
            };
            self.runner.wind_back(bookmark);
            if bounds.seen(is_same_person).least >= threshold {
                *best = choice.0.try_into().unwrap_or(u8::MAX);
                return Bounds { least: bounds.seen(is_same_person).least, most: self.widest };
            }
            candidates.push(Candidate {
                choice,
                promise,
                bounds,
                is_leaf,
                is_same_person,
                base,
                key,
            });
        }

        // Look every sequel up before searching any: one may be known to be good enough.
        std::hint::black_box(candidates.iter().fold(0, |all, it| all ^ self.table.touch(it.key)));
        let mut found = Bounds { least: -self.widest, most: -self.widest };
        for candidate in &mut candidates {
            if !candidate.is_leaf {
                self.recall(candidate.key, candidate.base, &mut candidate.bounds);
            }
            found.least = found.least.max(candidate.bounds.seen(candidate.is_same_person).least);
            if found.least >= threshold {
                *best = candidate.choice.0.try_into().unwrap_or(u8::MAX);
                return Bounds { most: self.widest, ..found };
            }
        }
        candidates.sort_unstable_by_key(|candidate| std::cmp::Reverse(candidate.promise));
        for candidate in &candidates {
            let mut bounds = candidate.bounds.seen(candidate.is_same_person);
            if !candidate.is_leaf && !bounds.settles(threshold) && !self.is_stopped() {
                let successor = self.successor(node, candidate.choice, repetition_rules);
                let theirs = if candidate.is_same_person { threshold } else { 1 - threshold };
                bounds.narrow(
                    self.probe(&successor, theirs, depth - 1, repetition_rules)
                        .seen(candidate.is_same_person),
                );
                self.runner.wind_back(bookmark);
            }
            found =
                Bounds { least: found.least.max(bounds.least), most: found.most.max(bounds.most) };
            if found.least >= threshold {
                *best = candidate.choice.0.try_into().unwrap_or(u8::MAX);
                return Bounds { most: self.widest, ..found };
            }
        }
        found
    }
}
