//! Narrows the bounds on a value by one search after another, each for a threshold.

use std::collections::BTreeSet;

use super::search::{Search, Successor};
use super::{Bounds, Obstacle, Solution};
use crate::analysis::progress::Progress;
use crate::engine::Move;
use crate::parallel;

/// The longest line that is followed.
const DEEPEST: u32 = 2000;
/// Where lines may be long, the limit starts here and grows by half.
const FIRST_DEPTH: u32 = 12;

pub(super) struct Solver<'a, const V: usize> {
    pub(super) search: Search<'a, V>,
    most_positions: u64,
    progress: &'a dyn Progress,
    /// The depth limit that the latest value needed.
    depth: u32,
}

impl<'a, const V: usize> Solver<'a, V> {
    pub(super) fn new(
        search: Search<'a, V>,
        most_positions: u64,
        progress: &'a dyn Progress,
    ) -> Self {
        Solver { search, most_positions, progress, depth: 0 }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.search.positions >= self.most_positions
            || self.search.has_strayed
            || self.search.obstacles.contains(&Obstacle::Time)
    }

    pub(super) fn solution(&mut self, each_move: bool) -> Solution {
        let root = self.search.glance(self.search.runner.root, false);
        let for_south =
            |at: &Successor<V>, bounds: Bounds| bounds.seen(at.node.is_first_persons_move());
        let (value, mut obstacles) = self.value(&root, 0);
        let line = value.exact().map(|value| self.line(root, value)).unwrap_or_default();

        let (mut moves, bookmark) = (Vec::new(), self.search.runner.bookmark());
        self.search.path.visit(root.fingerprint());
        for choice in self.search.runner.choices(&root.node).filter(|_| each_move) {
            // Merely to play each of thousands of moves can take many seconds.
            self.search.look_at_clock();
            if self.is_stopped() {
                obstacles.insert(Obstacle::Time);
                let unknown = Bounds { least: -self.search.widest, most: self.search.widest };
                moves.push((self.search.runner.to_move(&root.node, choice), unknown));
                continue;
            }
            let successor = self.search.successor(&root.node, choice);
            let is_same_person =
                successor.node.is_first_persons_move() == root.node.is_first_persons_move();
            let (bounds, more) =
                self.value(&successor, value.seen(is_same_person).exact().unwrap_or(0));
            obstacles.extend(more);
            self.search.runner.wind_back(bookmark);
            moves.push((
                self.search.runner.to_move(&root.node, choice),
                for_south(&successor, bounds),
            ));
        }
        self.search.path.truncate(0);
        Solution {
            value: for_south(&root, value),
            moves,
            line,
            obstacles,
            positions: self.search.positions,
        }
    }

    /// Searches for a threshold, and breaks off whenever it is time for larger endgame tables.
    fn probe(&mut self, at: &Successor<V>, threshold: i32) -> Bounds {
        loop {
            let search = &mut self.search;
            // A table entry for each position searched gives the tables a quarter of the time.
            let pause = search.endgames.next_size().map_or(u64::MAX, |it| it as u64);
            if search.positions >= pause {
                search.endgames.grow(&search.runner, search.deadline);
                continue;
            }
            search.pass = search.pass.checked_add(1).unwrap_or(1);
            let (bounds, is_cut_short) =
                self.probe_together(at, threshold, pause.min(self.most_positions));
            if bounds.settles(threshold) || self.is_stopped() || !is_cut_short {
                return bounds;
            }
        }
    }

    /// Every thread makes the same search, and the first to finish ends it. Also says whether one
    /// has used up its share of the positions.
    fn probe_together(
        &mut self,
        at: &Successor<V>,
        threshold: i32,
        most_positions: u64,
    ) -> (Bounds, bool) {
        let (search, depth) = (&mut self.search, self.depth);
        let (team, positions) = (search.team, search.positions);
        let threads = if depth == 0 { 1 } else { team.threads };
        let share = positions + most_positions.saturating_sub(positions).div_ceil(threads as u64);
        search.most_positions = share;
        team.begin();
        let mut helpers = Vec::from_iter((1..threads).map(|_| search.clone()));
        let found = parallel::map(std::iter::once(&mut *search).chain(&mut helpers), |search| {
            let bounds = search.probe(at, threshold, depth);
            team.end();
            (bounds, search.positions >= share)
        });
        for helper in helpers {
            search.positions += helper.positions - positions;
            search.has_strayed |= helper.has_strayed;
            search.obstacles.extend(helper.obstacles);
        }
        let mut bounds = at.bounds;
        found.iter().for_each(|it| bounds.narrow(it.0));
        (bounds, found.iter().any(|it| it.1))
    }

    /// For the person to move; and if that is not exact, why.
    fn value(&mut self, at: &Successor<V>, mut guess: i32) -> (Bounds, BTreeSet<Obstacle>) {
        let mut bounds = at.bounds;
        // Such games nearly always run down, so a limit would only be in the way.
        let runs_down = self.search.stores_are_inert && self.search.runner.program().sows_stores();
        self.depth = if runs_down { DEEPEST } else { FIRST_DEPTH };
        while bounds.exact().is_none() && !self.is_stopped() {
            self.search.obstacles.remove(&Obstacle::Depth);
            // The thresholds that could be neither reached nor ruled out at this depth.
            let mut open: Option<(i32, i32)> = None;
            while bounds.exact().is_none() && !self.is_stopped() {
                // A probe that settles one threshold may settle those too.
                open = open
                    .map(|(first, last)| (first.max(bounds.least + 1), last.min(bounds.most)))
                    .filter(|(first, last)| first <= last);
                let threshold = match open {
                    None => guess.clamp(bounds.least + 1, bounds.most),
                    Some((first, _)) if bounds.least + 1 < first => {
                        (bounds.least + 1 + first).div_euclid(2).min(first - 1)
                    }
                    Some((_, last)) if last < bounds.most => (last + 1 + bounds.most).div_euclid(2),
                    Some(_) => break,
                };
                bounds.narrow(self.probe(at, threshold));
                self.search.look_at_clock();
                guess = if bounds.least >= threshold {
                    bounds.least + 1
                } else {
                    threshold.min(bounds.most)
                };
                if !bounds.settles(threshold) {
                    open = Some(open.map_or((threshold, threshold), |it| {
                        (it.0.min(threshold), it.1.max(threshold))
                    }));
                }
                let Bounds { least, most } = bounds.seen(at.node.is_first_persons_move());
                self.progress.say(&format!(
                    "between {least} and {most}, {} positions",
                    self.search.positions
                ));
            }
            if bounds.exact().is_some()
                || self.depth == DEEPEST
                || !self.search.obstacles.contains(&Obstacle::Depth)
            {
                break;
            }
            self.depth = (self.depth + self.depth / 2).min(DEEPEST);
        }
        let obstacles = self.search.obstacles.iter().copied().filter(|_| bounds.exact().is_none());
        (bounds, obstacles.collect())
    }

    /// Follows moves that are proved to keep the value.
    fn line(&mut self, mut at: Successor<V>, mut value: i32) -> Vec<Move> {
        let start = self.search.runner.bookmark();
        let mut line = Vec::new();
        'line: while !at.is_leaf && line.len() < DEEPEST as usize {
            if self.search.path.visit(at.fingerprint()) > 1 {
                break;
            }
            let (bookmark, full_depth) = (self.search.runner.bookmark(), self.depth);
            // At no depth only the table answers, which usually has the move from the proof.
            for depth in [0, full_depth] {
                for choice in self.search.runner.choices(&at.node) {
                    let next = self.search.successor(&at.node, choice);
                    let is_same_person =
                        next.node.is_first_persons_move() == at.node.is_first_persons_move();
                    self.depth = depth;
                    let bounds = self.probe(&next, if is_same_person { value } else { 1 - value });
                    self.depth = full_depth;
                    if bounds.seen(is_same_person).least >= value {
                        line.push(self.search.runner.to_move(&at.node, choice));
                        (at, value) = (next, if is_same_person { value } else { -value });
                        continue 'line;
                    }
                    self.search.runner.wind_back(bookmark);
                }
            }
            break;
        }
        self.search.runner.wind_back(start);
        self.search.path.truncate(0);
        line
    }
}
