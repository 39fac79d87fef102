//! Tables of what is still to be won from every position with few seeds left, a byte for each.
//!
//! They suit rules that do not look at the stores and remember nothing. A position that can lead
//! out of the tables, or round in a circle, has no value here and is searched like any other.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use web_time::Instant;
use zerocopy::FromBytes;

use super::table::prefetch;
use crate::board::Player;
use crate::engine::runner::{Node, Runner, Standing};
use crate::parallel;

/// Any other byte is a value, counted from `LEVEL`.
const NOT_YET: u8 = 0;
const NO_VALUE: u8 = 1;
const LEVEL: i32 = 128;
const MOST_SEEDS: usize = 64;
/// Room for any byte, and more so that digits do not compete for a place in the cache.
const ROW: usize = 280;
/// A line that captures nothing for so long is taken to be a circle.
const LONGEST_LINE: u32 = 200;
/// Boards that a thread takes on at a time.
const BATCH: usize = 1 << 15;

/// Boards are numbered like a figure with a digit for each pit. The two sides take turns, so that
/// boards which lie close together still do when they are turned round.
#[derive(Clone)]
struct Digit {
    /// Its pit, when South is to move and when North is.
    lanes: [u8; 2],
    /// The boards that come before those with so many seeds up to and including it.
    earlier: [usize; ROW],
}

#[derive(Clone)]
pub(super) struct Endgames<'a> {
    values: &'a [AtomicU8],
    digits: Vec<Digit>,
    /// North's positions are South's turned round, and have no entries of their own. That is only
    /// known of packed plies, so no other is then given a value.
    pub(super) is_mirrored: bool,
    /// The tables are full for fewer seeds than this.
    pub(super) seeds: usize,
    /// Positions have numbers if they have fewer seeds than this.
    pub(super) numbered_seeds: usize,
    is_worth_growing: bool,
}

impl<'a> Endgames<'a> {
    /// `memory` is zeroed. With none, the tables stay empty and no position has a number.
    pub(super) fn new(memory: &'a mut [u8], pits: usize, is_mirrored: bool) -> Endgames<'a> {
        let mut earlier = [1; ROW];
        let digit = |index: usize| {
            let mut sum = 0usize;
            for (seeds, boards) in earlier.iter_mut().enumerate() {
                sum = sum.saturating_add(if seeds == 0 { 0 } else { *boards });
                *boards = sum;
            }
            let lane = index / 2 + index % 2 * pits.div_ceil(2);
            let turned = if is_mirrored { (lane + pits / 2) % pits } else { lane };
            Digit { lanes: [lane as u8, turned as u8], earlier }
        };
        let digits = (0..pits).map(digit).collect();
        // What is left in `earlier` counts whole boards.
        let is_numbered = |&boards: &usize| !memory.is_empty() && boards < usize::MAX / 2;
        let numbered_seeds = earlier[1..].partition_point(is_numbered);
        let values = <[AtomicU8]>::mut_from_bytes(memory).expect("any bytes will do");
        Endgames { values, digits, is_mirrored, seeds: 0, numbered_seeds, is_worth_growing: true }
    }

    fn boards_below(&self, seeds: usize) -> usize {
        self.digits
            .last()
            .filter(|_| seeds <= MOST_SEEDS)
            .map_or(usize::MAX, |it| it.earlier[seeds])
    }

    /// Those who have entries of their own.
    #[inline(always)]
    fn movers(&self) -> &'static [Player] {
        &Player::PAIR[..2 - usize::from(self.is_mirrored)]
    }

    /// The entries that there would be with one more seed, if there is room and reason for them.
    pub(super) fn next_size(&self) -> Option<usize> {
        let size = self.boards_below(self.seeds + 1).saturating_mul(self.movers().len());
        (self.is_worth_growing && size <= self.values.len()).then_some(size)
    }

    #[inline(always)]
    fn pits(&self) -> usize {
        self.digits.len()
    }

    /// The lane that counts as the first when this player is to move.
    #[inline(always)]
    pub(super) fn first_lane(&self, mover: Player) -> u8 {
        self.digits[0].lanes[mover.index() & 1]
    }

    /// South's and North's, in a node that is like the root.
    #[inline(always)]
    pub(super) fn stores<const V: usize>(&self, node: &Node<V>) -> [i32; 2] {
        let first = self.pits() as u8;
        [node.seeds(first).into(), node.seeds(first + 1).into()]
    }

    /// The number of such a node, which is its place if the tables have room for its seeds.
    #[inline(always)]
    pub(super) fn number<const V: usize>(&self, node: &Node<V>) -> usize {
        let (mover, mut seeds, mut boards) = (node.mover.index() & 1, 0u8, 0);
        for digit in &self.digits {
            seeds = seeds.wrapping_add(node.seeds(digit.lanes[mover]));
            boards += digit.earlier[usize::from(seeds)];
        }
        if self.is_mirrored { boards } else { 2 * boards + mover }
    }

    #[inline(always)]
    pub(super) fn prepare(&self, place: usize) -> Option<()> {
        self.values.get(place).map(prefetch)
    }

    #[inline(always)]
    fn byte(&self, place: usize) -> u8 {
        self.values[place].load(Relaxed)
    }

    /// What the mover will win, less what the other will.
    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> Option<i32> {
        value(self.values.get(place)?.load(Relaxed))
    }

    /// Adds the table for one more seed, unless the time runs out first.
    pub(super) fn grow<const V: usize>(&mut self, runner: &Runner<V>, deadline: Instant) {
        let (first, end) = (self.boards_below(self.seeds), self.boards_below(self.seeds + 1));
        let fill = |runner: &mut Runner<V>, start: usize| {
            (Instant::now() < deadline).then(|| self.fill(runner, start, BATCH.min(end - start)))
        };
        let failures = parallel::map_with((first..end).step_by(BATCH), runner.clone(), fill);
        let failures: Option<usize> = failures.into_iter().sum();
        self.is_worth_growing =
            failures.is_some_and(|it| it <= (end - first) * self.movers().len() / 4);
        self.seeds += usize::from(failures.is_some());
    }

    /// Values some boards for each mover, and says how many of those positions have no value.
    fn fill<const V: usize>(&self, runner: &mut Runner<V>, first: usize, count: usize) -> usize {
        let (mut counts, mut pits, mut failures) = (self.board(first), vec![0; self.pits()], 0);
        for board in first..first + count {
            for &mover in self.movers() {
                let place = self.movers().len() * board + mover.index();
                if self.byte(place) != NOT_YET {
                    continue;
                }
                for (digit, &seeds) in self.digits.iter().zip(&counts) {
                    pits[usize::from(digit.lanes[0])] = seeds;
                }
                if let Some(node) = runner.with_pits(&pits, mover) {
                    failures += usize::from(self.work_out(runner, &node, place, 0).is_none());
                }
            }
            if let Some(digit) = counts[1..].iter().position(|&seeds| seeds > 0) {
                counts[digit] = std::mem::take(&mut counts[0]) + 1;
                counts[digit + 1] -= 1;
            }
        }
        failures
    }

    /// Digit by digit, the seeds of the board that has so many before it.
    fn board(&self, mut before: usize) -> Vec<u8> {
        let mut counts = vec![0; self.pits()];
        for (index, Digit { earlier, .. }) in self.digits.iter().enumerate().rev() {
            let seeds = earlier.partition_point(|&boards| boards <= before) - 1;
            (counts[index], before) = (seeds as u8, before - earlier[seeds]);
            counts.get_mut(index + 1).into_iter().for_each(|later| *later -= seeds as u8);
        }
        counts
    }

    fn work_out<const V: usize>(
        &self,
        runner: &mut Runner<V>,
        node: &Node<V>,
        place: usize,
        plies: u32,
    ) -> Option<i32> {
        let best = self.best(runner, node, plies);
        self.values[place].store(best.map_or(NO_VALUE, |it| (it + LEVEL) as u8), Relaxed);
        best
    }

    #[inline(always)]
    fn best<const V: usize>(
        &self,
        runner: &mut Runner<V>,
        node: &Node<V>,
        plies: u32,
    ) -> Option<i32> {
        let (sign, [south, north]) = (1 - 2 * node.mover.index() as i32, self.stores(node));
        let (bookmark, before, mut best) = (runner.bookmark(), south - north, i32::MIN);
        for choice in runner.choices(node) {
            let next = runner.play(node, choice, &mut ());
            let is_over = matches!(next.standing, Standing::Won(_) | Standing::Drawn);
            let [south, north] = self.stores(&next);
            let (mut lead, mut rest) = (south - north, 0);
            if !runner.is_like_root(&next) {
                lead = runner.scores(&next).lead(Player::South);
                runner.wind_back(bookmark);
                (is_over && !self.is_mirrored).then_some(())?;
            } else if !is_over {
                let place =
                    Some(self.number(&next)).filter(|_| next.standing == Standing::Playing)?;
                rest = match self.byte(place) {
                    NOT_YET if plies < LONGEST_LINE => {
                        self.work_out(runner, &next, place, plies + 1)?
                    }
                    byte => value(byte)?,
                };
            }
            best = best
                .max(sign * (lead - before) + if next.mover == node.mover { rest } else { -rest });
        }
        Some(best)
    }
}

#[inline(always)]
fn value(byte: u8) -> Option<i32> {
    (byte > NO_VALUE).then(|| i32::from(byte) - LEVEL)
}
