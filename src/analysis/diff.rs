//! Plays two rulesets side by side, in search of a short game in which they part.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::engine::event::Unobserved;
use crate::engine::{Game, Move, Outcome};
use crate::limits;
use crate::program::Ruleset;

/// Steps of work for trying every game, and as many again for random ones.
const WORK: u64 = 60_000_000;
/// What copying and comparing two games costs, in steps.
const OVERHEAD: u64 = 30;
/// Each move beyond these costs as much again.
const FEW_MOVES: usize = 32;
const LONGEST_GAME: usize = 1000;
/// Past this depth, trying every game would nest too deep.
const DEEPEST: usize = 200;

/// The first thing in which two games are seen to differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Board,
    Seeds,
    Pits,
    Outcome,
    Mover,
    Moves,
}

/// The same moves, played under two rulesets.
#[derive(Clone, Debug)]
pub(crate) struct Pair(pub(crate) [Game; 2]);

impl Pair {
    pub(crate) fn start(rules: [&Ruleset; 2]) -> Pair {
        Pair(rules.map(|it| Game::begin(it, None, limits::BULK_PLY_STEPS, &mut Unobserved)))
    }

    /// Where the second game lists the first's legal move of this number.
    pub(crate) fn counterpart(&self, index: usize) -> Option<usize> {
        let [one, other] = &self.0;
        let ply = &one.legal_moves()[index];
        if ply.origin().is_some() && other.legal_moves().get(index) == Some(ply) {
            return Some(index);
        }
        let text = one.notation(ply);
        let is_same = |it: &Move| it.origin() == ply.origin() && other.notation(it) == text;
        other.legal_moves().iter().position(is_same)
    }

    /// By their texts, as a free set-up has too many moves to look each one up.
    pub(crate) fn have_same_moves(&self) -> bool {
        let [one, other] = self.0.each_ref().map(Game::legal_moves);
        let texts = |game: &Game| -> rustc_hash::FxHashSet<_> {
            game.legal_moves().iter().map(|it| game.notation(it)).collect()
        };
        let is_plain = one == other && one.iter().all(|it| it.origin().is_some());
        one.len() == other.len() && (is_plain || texts(&self.0[0]) == texts(&self.0[1]))
    }

    /// A game that was cut off is not known to differ.
    pub(crate) fn difference(&self) -> Option<Aspect> {
        let [one, other] = &self.0;
        let (grid, a, b) = (one.program().table.grid, &one.now, &other.now);
        let result = |game: &Game| game.outcome().map(|it| (it.keyword(), it.winner()));
        let is_endless = |game: &Game| matches!(game.outcome(), Some(Outcome::Endless { .. }));
        let mut heaps = grid.heaps();
        let places = |game: &Game| game.now.specials(game.program()).collect::<Vec<_>>();

        Some(if grid != other.program().table.grid {
            Aspect::Board
        } else if self.is_cut_off() || is_endless(one) && is_endless(other) {
            return None;
        } else if result(one) != result(other) {
            Aspect::Outcome
        } else if a.seeds[..grid.pits()] != b.seeds[..grid.pits()]
            || heaps.any(|heap| a.at(heap) != b.at(heap))
            || places(one) != places(other)
        {
            Aspect::Seeds
        } else if one.outcome().is_some() {
            return (one.scores() != other.scores()).then_some(Aspect::Outcome);
        } else if (a.claims, a.closed) != (b.claims, b.closed) {
            Aspect::Pits
        } else if (a.mover, a.race.is_some()) != (b.mover, b.race.is_some()) {
            Aspect::Mover
        } else if !self.have_same_moves() {
            Aspect::Moves
        } else {
            return None;
        })
    }

    pub(crate) fn is_cut_off(&self) -> bool {
        self.0.iter().any(|game| game.outcome() == Some(&Outcome::CutOff))
    }

    /// How many moves both can go on with, given that they do not differ.
    pub(crate) fn choices(&self) -> usize {
        self.0[0].legal_moves().len().min(self.0[1].legal_moves().len())
    }

    /// Plays a move in both, and gives the work that it took.
    pub(crate) fn play(&mut self, index: usize) -> u64 {
        let before = self.0[0].work + self.0[1].work;
        let counterpart = self.counterpart(index).expect("the games have not yet parted");
        self.0[0].play_nth(index, &mut Unobserved);
        self.0[1].play_nth(counterpart, &mut Unobserved);
        // Copying and comparing grow with the list of moves.
        let lists = self.choices().saturating_sub(FEW_MOVES) as u64;
        self.0[0].work + self.0[1].work - before + OVERHEAD * (1 + lists)
    }

    /// Plays at random until they part, and says whether they did within `most` picks.
    pub(crate) fn wander(
        mut self,
        picks: &mut Vec<usize>,
        most: usize,
        random: &mut Pcg64Mcg,
        work: &mut u64,
    ) -> bool {
        *work = work.saturating_sub(OVERHEAD);
        while self.choices() > 0 && picks.len() < most && *work > 0 {
            let pick = random.random_range(0..self.choices() as u32) as usize;
            picks.push(pick);
            *work = work.saturating_sub(self.play(pick));
            if self.difference().is_some() {
                return true;
            }
        }
        false
    }
}

/// A line of play at whose end two rulesets differ.
#[derive(Clone, Debug)]
pub(crate) struct Divergence {
    pub(crate) aspect: Aspect,
    pub(crate) moves: Vec<String>,
    /// The games before the last move, with its number; `None` if they differ from the first.
    pub(crate) before: Option<(Pair, usize)>,
    pub(crate) after: Pair,
}

impl Divergence {
    pub(crate) fn along(mut pair: Pair, picks: &[usize]) -> Option<Divergence> {
        let (mut moves, mut before) = (Vec::new(), None);
        for &pick in picks {
            moves.push(pair.0[0].notation(&pair.0[0].legal_moves()[pick]));
            before = Some((pair.clone(), pick));
            pair.play(pick);
        }
        Some(Divergence { aspect: pair.difference()?, moves, before, after: pair })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Comparison {
    pub(crate) divergence: Option<Divergence>,
    /// No game of up to this many plies tells them apart.
    pub(crate) depth: usize,
    /// Every game was followed to its end.
    pub(crate) is_exhausted: bool,
    /// Some ply took too much work, so what follows it was not seen.
    pub(crate) was_cut_off: bool,
    pub(crate) random_games: u64,
}

impl Comparison {
    pub(crate) fn is_proved_shortest(&self) -> bool {
        let is_short = |it: &Divergence| it.moves.len() <= self.depth + 1;
        !self.was_cut_off && self.divergence.as_ref().is_some_and(is_short)
    }
}

struct Search {
    picks: Vec<usize>,
    work: u64,
    goes_deeper: bool,
    was_cut_off: bool,
}

impl Search {
    /// Whether some line of `depth` more plies parts; `None` if the work ran out.
    fn finds(&mut self, pair: &Pair, depth: usize) -> Option<bool> {
        self.was_cut_off |= pair.is_cut_off();
        if depth == 0 {
            self.goes_deeper |= pair.choices() > 0;
            return Some(pair.difference().is_some());
        }
        for pick in 0..pair.choices() {
            let mut next = pair.clone();
            self.work = self.work.checked_sub(next.play(pick))?;
            self.picks.push(pick);
            if self.finds(&next, depth - 1)? {
                return Some(true);
            }
            self.picks.pop();
        }
        Some(false)
    }
}

/// `effort` multiplies the work that is allowed.
pub(crate) fn compare(rules: [&Ruleset; 2], seed: u64, effort: u64) -> Comparison {
    let (start, work) = (Pair::start(rules), WORK.saturating_mul(effort));
    let mut search = Search { picks: Vec::new(), work, goes_deeper: false, was_cut_off: false };
    let mut found = Comparison::default();
    for depth in 0..=DEEPEST {
        search.goes_deeper = false;
        let Some(parts) = search.finds(&start, depth) else { break };
        found.was_cut_off = search.was_cut_off;
        if parts {
            return Comparison { divergence: Divergence::along(start, &search.picks), ..found };
        }
        found.depth = depth;
        if !search.goes_deeper {
            return Comparison { is_exhausted: !found.was_cut_off, ..found };
        }
    }

    let (mut random, mut work) = (Pcg64Mcg::seed_from_u64(seed), work);
    let mut best: Option<Vec<usize>> = None;
    while work > 0 && best.as_ref().is_none_or(|best| best.len() > found.depth + 1) {
        let (mut pair, mut picks) = (start.clone(), Vec::new());
        // A shorter game is likely to begin as the best so far does.
        if let Some(best) = best.as_ref().filter(|_| random.random_ratio(1, 2)) {
            picks.extend(&best[..random.random_range(0..best.len() as u32) as usize]);
            picks.iter().for_each(|&pick| work = work.saturating_sub(pair.play(pick)));
        }
        found.random_games += 1;
        let most = best.as_ref().map_or(LONGEST_GAME, |best| best.len() - 1);
        if pair.wander(&mut picks, most, &mut random, &mut work) {
            best = Some(picks);
        }
    }
    Comparison { divergence: best.and_then(|picks| Divergence::along(start, &picks)), ..found }
}
