//! Proves bounds on a position's value, asking each time only whether it reaches a threshold.
//!
//! Whatever cannot be valued (a repetition, the depth limit, a game with no result) counts as the
//! widest bounds, so it is never part of a proof. A proof is thus a strategy that ends the game
//! without repeating a position, and holds however the position was reached.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use smallvec::SmallVec;
use web_time::Instant;

use super::endgames::Endgames;
use super::table::{Entry, Key, Table};
use super::{Bounds, Obstacle, result};
use crate::board::Player;
use crate::engine::history::History;
use crate::engine::runner::{Choice, Node, Runner, Standing, Tally};
use crate::program::RuleId;

/// No value is larger.
pub(super) const BEYOND: i32 = 32_000;
/// Positions between two looks at the clock.
const CLOCK_INTERVAL: u64 = 1 << 10;

/// Threads that make the same search. Each puts off the moves that another is at (Weill's ABDADA).
pub(super) struct Team {
    pub(super) threads: usize,
    has_ended: AtomicBool,
    /// The checks of positions that are being searched.
    taken: Vec<AtomicU64>,
}

impl Team {
    pub(super) fn new(threads: usize) -> Team {
        let taken = (0..if threads > 1 { 1 << 14 } else { 1 }).map(|_| AtomicU64::new(0)).collect();
        Team { threads, has_ended: AtomicBool::new(false), taken }
    }

    pub(super) fn begin(&self) {
        self.has_ended.store(false, Relaxed);
    }

    pub(super) fn end(&self) {
        self.has_ended.store(true, Relaxed);
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.taken[key.place as usize & (self.taken.len() - 1)]
    }
}

#[derive(Clone)]
pub(super) struct Search<'a, const V: usize> {
    pub(super) runner: Runner<V>,
    pub(super) table: Table<'a>,
    pub(super) endgames: Endgames<'a>,
    pub(super) team: &'a Team,
    /// The positions from the root to the one in hand.
    pub(super) path: History,
    pub(super) repetition_rules: &'a [RuleId],
    /// The bound on any value.
    pub(super) widest: i32,
    /// Only the margin matters, and no rule looks at the stores; so what is still to be won does
    /// not depend on them, and is at most the seeds that are left.
    pub(super) stores_are_inert: bool,
    /// It relies on symmetry, and has met a ply that is not known to have it.
    pub(super) has_strayed: bool,
    /// The moves of every position from the root to the one in hand.
    pub(super) candidates: Vec<Candidate<V>>,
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
    address: Address,
}

impl<const V: usize> Successor<V> {
    /// Stands for it in a line of play, where a position turned round is another.
    #[inline(always)]
    pub(super) fn fingerprint(&self) -> u128 {
        let Key { place, check } = self.address.key;
        u128::from(check) << 64 | u128::from(place ^ self.node.mover as u64)
    }

    fn leaf(node: Node<V>, bounds: Bounds) -> Self {
        Successor { node, bounds, is_leaf: true, lead: 0, address: Address::default() }
    }
}

/// Where to look a position up.
#[derive(Clone, Copy, Default)]
struct Address {
    key: Key,
    /// Past the end of the tables if they do not have it.
    endgame: usize,
    /// What the values there are counted from.
    base: i32,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate<const V: usize> {
    next: Successor<V>,
    choice: Choice,
    is_same_person: bool,
    /// Its node has been wound back, so the move has to be made again.
    is_stale: bool,
}

impl<const V: usize> Search<'_, V> {
    pub(super) fn look_at_clock(&mut self) {
        if Instant::now() > self.deadline {
            self.obstacles.insert(Obstacle::Time);
            self.most_positions = 0;
        } else if self.team.has_ended.load(Relaxed) {
            self.most_positions = 0;
        }
    }

    #[inline(always)]
    fn is_stopped(&self) -> bool {
        self.positions >= self.most_positions
    }

    #[inline(always)]
    pub(super) fn successor(&mut self, node: &Node<V>, choice: Choice) -> Successor<V> {
        let mut repetitions = Repetitions { rules: self.repetition_rules, fired: false };
        let bookmark = self.runner.bookmark();
        let next = self.runner.play(node, choice, &mut repetitions);
        // One ply of the general engine can take as long as a million packed ones.
        if self.runner.left_the_fast_path(bookmark) {
            self.look_at_clock();
            if self.endgames.is_mirrored {
                (self.has_strayed, self.most_positions) = (true, 0);
                return Successor::leaf(next, Bounds { least: -self.widest, most: self.widest });
            }
        }
        self.glance(next, repetitions.fired)
    }

    #[inline(always)]
    pub(super) fn glance(&mut self, node: Node<V>, is_repeated: bool) -> Successor<V> {
        let (endgames, [south, north]) = (&self.endgames, self.endgames.stores(&node));
        let reach = self.widest - south - north;
        let is_numbered = (reach as usize) < endgames.numbered_seeds;
        if !(is_numbered && node.standing == Standing::Playing && self.runner.is_like_root(&node)) {
            return self.glance_in_general(node, is_repeated);
        }
        let lead = if node.mover == Player::South { south - north } else { north - south };
        let number = endgames.number(&node);
        let endgame = if (reach as usize) < endgames.seeds { number } else { usize::MAX };
        let address = Address { key: Key::numbered(number), endgame, base: lead };
        let bounds = Bounds { least: lead - reach, most: lead + reach };
        Successor { node, bounds, is_leaf: false, lead, address }
    }

    #[inline(never)]
    fn glance_in_general(&mut self, node: Node<V>, is_repeated: bool) -> Successor<V> {
        let scores = self.runner.scores(&node);
        let (south, north) = (scores[Player::South], scores[Player::North]);
        let for_mover = |value: i32| if node.mover.index() == 0 { value } else { -value };
        let lead = for_mover(south.saturating_sub(north).clamp(-BEYOND, BEYOND));
        let (base, reach) = match self.stores_are_inert {
            true => (lead, self.widest - south - north),
            false => (0, self.widest),
        };
        if !is_repeated && node.standing == Standing::Playing && !self.runner.has_lots(&node) {
            let fingerprint = self.runner.fingerprint(&node, !self.stores_are_inert);
            let address = Address { key: Key::new(fingerprint), endgame: usize::MAX, base };
            let bounds = Bounds { least: base - reach, most: base + reach };
            return Successor { node, bounds, is_leaf: false, lead, address };
        }
        // The sweep at a repetition says nothing of what other play would have won.
        let bounds =
            match if is_repeated { Err(Obstacle::Repetition) } else { result(&self.runner, &node) }
            {
                Ok(value) => Bounds::exactly(for_mover(value)),
                Err(obstacle) => {
                    self.obstacles.insert(obstacle);
                    Bounds { least: -self.widest, most: self.widest }
                }
            };
        Successor::leaf(node, bounds)
    }

    #[inline(always)]
    fn prepare(&self, address: &Address) {
        if self.endgames.prepare(address.endgame).is_none() {
            self.table.prepare(address.key);
        }
    }

    #[inline(always)]
    fn recall(&self, &Address { key, endgame, base }: &Address) -> Option<(Bounds, Entry)> {
        if let Some(value) = self.endgames.get(endgame) {
            return Some((Bounds::exactly(base + value), Entry::default()));
        }
        let entry = self.table.get(key)?;
        let [least, most] = [entry.least, entry.most].map(|it| base + i32::from(it));
        Some((Bounds { least, most }, entry))
    }

    /// Bounds for the person to move, narrowed until they are on one side of `threshold` if they can be.
    pub(super) fn probe(&mut self, at: &Successor<V>, threshold: i32, depth: u32) -> Bounds {
        let mut bounds = at.bounds;
        if at.is_leaf || bounds.settles(threshold) {
            return bounds;
        }
        let known = self.recall(&at.address).inspect(|it| bounds.narrow(it.0)).map(|it| it.1);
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
        let is_repeated = self.path.visit(at.fingerprint()) > 1;
        let mut best = known.map_or(u8::MAX, |entry| entry.best);
        if depth == 0 || is_repeated {
            self.obstacles.insert(if depth == 0 { Obstacle::Depth } else { Obstacle::Repetition });
        } else if !self.is_stopped() {
            let candidates = self.candidates.len();
            bounds.narrow(self.try_moves(at, threshold, depth, &mut best));
            self.candidates.truncate(candidates);
            let [least, most] = [bounds.least, bounds.most].map(|it| (it - at.address.base) as i16);
            let work = 1 + (self.positions - positions + 1).ilog2() as u8;
            let is_open = !bounds.settles(threshold) && !self.is_stopped();
            let (pass, depth) = if is_open { (self.pass, short_depth) } else { (0, 0) };
            self.table.put(at.address.key, Entry { least, most, best, work, pass, depth });
        }
        self.path.truncate(path);
        bounds
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        at: &Successor<V>,
        threshold: i32,
        depth: u32,
        best: &mut u8,
    ) -> Bounds {
        let (node, bookmark, widest) = (&at.node, self.runner.bookmark(), self.widest);
        // A move is kept as a hint, in a form that also suits the position turned round.
        let turned = self.endgames.first_lane(node.mover);
        let (first, hint) = (*best, |choice: Choice| (choice.0 as u8).wrapping_sub(turned));
        let mut found = Bounds::exactly(-widest);
        // Takes in what is finally known of a move, and says whether it is good enough.
        let mut suffices = |choice: Choice, bounds: Bounds, found: &mut Bounds| {
            *found =
                Bounds { least: found.least.max(bounds.least), most: found.most.max(bounds.most) };
            if found.least >= threshold {
                (*best, found.most) = (hint(choice), widest);
            }
            found.least >= threshold
        };
        let start = self.candidates.len();
        for choice in self.runner.choices(node) {
            if self.is_stopped() {
                return Bounds { least: -widest, most: widest };
            }
            let next = self.successor(node, choice);
            let is_stale = self.runner.bookmark() != bookmark;
            if is_stale {
                self.runner.wind_back(bookmark);
            }
            let is_same_person = next.node.is_first_persons_move() == node.is_first_persons_move();
            let bounds = next.bounds.seen(is_same_person);
            if !next.is_leaf && !bounds.settles(threshold) {
                self.candidates.push(Candidate { next, choice, is_same_person, is_stale });
            } else if suffices(choice, bounds, &mut found) {
                return found;
            }
        }

        // Asked for together, so that the waits for their pages overlap too.
        for candidate in &self.candidates[start..] {
            self.prepare(&candidate.next.address);
        }
        // Look every sequel up before searching any: one may be known to be good enough.
        let mut order: SmallVec<[i64; 16]> = SmallVec::new();
        for (index, Candidate { next, choice, is_same_person, .. }) in
            (0..).zip(&self.candidates[start..])
        {
            if let Some((mut known, _)) = self.recall(&next.address) {
                known.narrow(next.bounds);
                let known = known.seen(*is_same_person);
                if known.settles(threshold) {
                    if suffices(*choice, known, &mut found) {
                        return found;
                    }
                    continue;
                }
            }
            // Extra moves first, then the greatest gains, then from the far end of the row.
            let gain = if *is_same_person { next.lead + (1 << 20) } else { -next.lead };
            let promise = if hint(*choice) == first { i32::MAX } else { gain };
            order.push(i64::from(promise) << 16 | index);
        }
        order.sort_unstable_by(|a, b| b.cmp(a));

        // Near the ends, threads would only get in each other's way.
        let seeds_left = (at.bounds.most - at.address.base) as usize;
        let is_shared = self.team.threads > 1 && depth > 3 && seeds_left > self.endgames.seeds + 2;
        let (moves, mut tried) = (order.len(), 0);
        while let Some(&ranked) = order.get(tried) {
            tried += 1;
            let Candidate { mut next, choice, is_same_person, is_stale } =
                self.candidates[start + usize::from(ranked as u16)];
            let (mut bounds, key) = (next.bounds, next.address.key);
            if !self.is_stopped() {
                let slot = (is_shared && (2..=moves).contains(&tried)).then(|| self.team.slot(key));
                if slot.is_some_and(|it| it.swap(key.check, Relaxed) == key.check) {
                    order.push(ranked);
                    continue;
                }
                if is_stale {
                    next = self.successor(node, choice);
                }
                let theirs = if is_same_person { threshold } else { 1 - threshold };
                bounds = self.probe(&next, theirs, depth - 1);
                self.runner.wind_back(bookmark);
                slot.inspect(|it| it.store(0, Relaxed));
            }
            if suffices(choice, bounds.seen(is_same_person), &mut found) {
                break;
            }
        }
        found
    }
}
