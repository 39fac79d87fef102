//! The computer at the board: alpha-beta search with a table, deepened for as long as it may.

use std::time::Duration;

use rand::RngExt;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use smallvec::SmallVec;
use web_time::Instant;

use super::players::{WIN, estimate, fresh_seed, sequel};
use crate::board::Player;
use crate::engine::history::scatter;
use crate::engine::runner::{Choice, Job, Node, Runner, Standing};
use crate::engine::{Game, Move};

/// Beyond this, a quicker win could not be told from a slower.
const DEEPEST: u32 = 60;
/// A player at the board looks no further into one relay.
const LAPS_FORESEEN: u32 = 1000;
/// Positions between two looks at the clock.
const CLOCK_INTERVAL: u64 = 1 << 9;
const MOST_ENTRIES: usize = 1 << 21;
/// Nearer the leaves, sorting the moves costs more than it saves.
const SORTED_DEPTH: u32 = 3;

/// What a search has come to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Thought {
    /// In plies.
    pub depth: u32,
    /// That it has looked at.
    pub positions: u64,
    /// The mover's lead at the end of the line, in hundredths of a seed; 10,000 more for a win.
    pub score: i32,
    /// The best move, and what is expected to follow.
    pub line: Vec<Move>,
}

/// Follows a [`Game::think`], and may stop it. `&mut ()` does neither.
pub trait Watcher {
    /// Is told of each depth as it is finished.
    fn hear(&mut self, _thought: &Thought) {}

    /// Is asked many times a second.
    fn wants_it_stopped(&self) -> bool {
        false
    }
}

impl Watcher for () {}

impl Game {
    /// Searches to a `depth`, or until the `time` is up or nothing is left to learn. `None` if the game is over.
    ///
    /// ```
    /// let game = sowlang::Game::from_position(&sowlang::Ruleset::load("uril")?, "1-0-0-0-0-3-1-2-1-4-0-0-18-18-S")?;
    /// let thought = game.think(4, None, &mut ()).unwrap();
    /// assert_eq!((game.notation(&thought.line[0]), thought.score), ("F".into(), 10_700));
    /// # Ok::<(), sowlang::Error>(())
    /// ```
    pub fn think(
        &self,
        depth: u32,
        time: Option<Duration>,
        watcher: &mut dyn Watcher,
    ) -> Option<Thought> {
        think(self, depth, time, &mut Pcg64Mcg::seed_from_u64(fresh_seed()), watcher)
    }
}

/// `random` chooses among equal moves, and draws a lot.
pub(super) fn think(
    game: &Game,
    depth: u32,
    time: Option<Duration>,
    random: &mut Pcg64Mcg,
    watcher: &mut dyn Watcher,
) -> Option<Thought> {
    game.legal_moves().first()?;
    let deadline = time.and_then(|it| Instant::now().checked_add(it));
    Some(game.run(
        Some(LAPS_FORESEEN),
        Thinking { depth: depth.min(DEEPEST), deadline, random, watcher },
    ))
}

struct Thinking<'a> {
    depth: u32,
    deadline: Option<Instant>,
    random: &'a mut Pcg64Mcg,
    watcher: &'a mut dyn Watcher,
}

impl Job for Thinking<'_> {
    type Output = Thought;

    fn run<const V: usize>(self, runner: Runner<V>) -> Thought {
        let (Thinking { depth, deadline, random, watcher }, root) = (self, runner.root);
        let first = runner.to_move(&root, root.pick(random.random()).0);
        let mut thought = Thought { depth: 0, positions: 0, score: 0, line: vec![first] };
        let mut choices: Vec<_> = runner.choices(&root).collect();
        choices.shuffle(random);
        let deepest = if runner.has_lots(&root) { 0 } else { depth };
        let mut search = Search {
            runner,
            person: root.person(),
            table: Vec::new(),
            positions: 0,
            deadline,
            watcher,
            is_stopped: false,
            was_cut_short: true,
        };
        for depth in 1..=deepest {
            let Some(worth) = search.deepen(&root, &mut choices, depth) else { break };
            thought = Thought {
                depth: depth - u32::from(search.is_stopped),
                positions: search.positions,
                score: score(worth),
                line: search.line(root, choices[0], depth),
            };
            search.watcher.hear(&thought);
            if search.is_stopped || !search.was_cut_short || worth.abs() > WIN / 2 {
                break;
            }
        }
        thought
    }
}

/// An estimate has 64 for each seed of the lead, and from bit 22 up how soon a win comes.
fn score(worth: i32) -> i32 {
    let is_decided = worth.abs() > WIN / 2;
    let margin = if is_decided { worth << 10 >> 10 } else { worth };
    margin / 16 * 25 + if is_decided { worth.signum() * 10_000 } else { 0 }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    check: u32,
    /// Bounds on its worth to the person who is thinking.
    least: i32,
    most: i32,
    best: u16,
    /// 0 in an empty entry.
    depth: u8,
    was_cut_short: bool,
}

struct Search<'a, const V: usize> {
    runner: Runner<V>,
    /// Where there are several others, they are taken to be in league against this one.
    person: Player,
    table: Vec<Entry>,
    positions: u64,
    deadline: Option<Instant>,
    watcher: &'a mut dyn Watcher,
    is_stopped: bool,
    /// Some line reached the depth limit, so that a deeper search may learn more.
    was_cut_short: bool,
}

impl<const V: usize> Search<'_, V> {
    /// Puts the best move first. As the last best is tried first, even a part of the search is of use.
    fn deepen(&mut self, root: &Node<V>, choices: &mut [Choice], depth: u32) -> Option<i32> {
        // A quick answer should not pay for a large table.
        let entries =
            (16 * self.positions).clamp(1 << 12, MOST_ENTRIES as u64).next_power_of_two() as usize;
        if entries >= 8 * self.table.len() || entries > self.table.len() && entries == MOST_ENTRIES
        {
            self.table = vec![Entry::default(); entries];
        }
        let (bookmark, mut best) = (self.runner.bookmark(), None);
        self.was_cut_short = false;
        for at in 0..choices.len() {
            let next = self.play(root, choices[at]);
            let worth = self.worth(&next, depth - 1, best.unwrap_or(-2 * WIN), 2 * WIN);
            self.runner.wind_back(bookmark);
            if self.is_stopped && depth > 1 {
                break;
            } else if best.is_none_or(|best| worth > best) {
                best = Some(worth);
                choices[..=at].rotate_right(1);
            }
            if self.is_stopped {
                break;
            }
        }
        best
    }

    fn play(&mut self, node: &Node<V>, choice: Choice) -> Node<V> {
        let bookmark = self.runner.bookmark();
        let next = sequel(&mut self.runner, node, choice);
        self.positions += 1;
        // One ply of the general engine can take as long as a million packed ones.
        if self.positions.is_multiple_of(CLOCK_INTERVAL) || self.runner.left_the_fast_path(bookmark)
        {
            self.is_stopped |= self.watcher.wants_it_stopped()
                || self.deadline.is_some_and(|it| Instant::now() > it);
        }
        next
    }

    fn place(&self, node: &Node<V>) -> (usize, u32) {
        let hash = scatter(self.runner.fingerprint(node, true) ^ u128::from(node.swapped) << 127);
        (hash as usize & (self.table.len() - 1), (hash >> 32) as u32)
    }

    fn estimate(&self, node: &Node<V>, depth: u32) -> i32 {
        estimate(&self.runner, node, node.seat_of(self.person), depth)
    }

    fn worth(&mut self, node: &Node<V>, depth: u32, least: i32, most: i32) -> i32 {
        if node.standing != Standing::Playing || depth == 0 {
            self.was_cut_short |= node.standing == Standing::Playing;
            return self.estimate(node, depth);
        }
        let (place, check) = self.place(node);
        let known = Some(self.table[place]).filter(|it| it.check == check && it.depth > 0);
        if let Some(it) = known.filter(|it| {
            u32::from(it.depth) >= depth
                && (it.least >= most || it.most <= least || it.least == it.most)
        }) {
            self.was_cut_short |= it.was_cut_short;
            return if it.least >= most { it.least } else { it.most };
        }
        // The other side's search is this side's with the signs changed.
        let sign = if node.person() == self.person { 1 } else { -1 };
        let (floor, ceiling) = if sign > 0 { (least, most) } else { (-most, -least) };
        let (bookmark, elsewhere) =
            (self.runner.bookmark(), std::mem::take(&mut self.was_cut_short));
        let (mut best, mut best_choice) = (-2 * WIN, Choice(0));
        for (_, choice) in self.ordered(node, known.map(|it| Choice(it.best)), depth, sign) {
            let (next, floor) = (self.play(node, choice), floor.max(best));
            let (least, most) = if sign > 0 { (floor, ceiling) } else { (-ceiling, -floor) };
            let worth = sign * self.worth(&next, depth - 1, least, most);
            self.runner.wind_back(bookmark);
            if worth > best {
                (best, best_choice) = (worth, choice);
            }
            if best >= ceiling || self.is_stopped {
                break;
            }
        }
        let bounds = (
            if best > floor { best } else { -2 * WIN },
            if best < ceiling { best } else { 2 * WIN },
        );
        let (least, most) = if sign > 0 { bounds } else { (-bounds.1, -bounds.0) };
        if !self.is_stopped {
            self.table[place] = Entry {
                check,
                least,
                most,
                best: best_choice.0,
                depth: depth as u8,
                was_cut_short: self.was_cut_short,
            };
        }
        self.was_cut_short |= elsewhere;
        sign * best
    }

    /// The table's move, then those that earn another, then by how they look.
    fn ordered(
        &mut self,
        node: &Node<V>,
        first: Option<Choice>,
        depth: u32,
        sign: i32,
    ) -> SmallVec<[(i32, Choice); 12]> {
        let (bookmark, mut all) = (self.runner.bookmark(), SmallVec::new());
        for choice in self.runner.choices(node) {
            let promise = if Some(choice) == first {
                i32::MAX
            } else if depth < SORTED_DEPTH || self.is_stopped {
                all.len() as i32
            } else {
                let next = self.play(node, choice);
                sign * self.estimate(&next, 0) + 200 * i32::from(next.person() == node.person())
            };
            self.runner.wind_back(bookmark);
            all.push((promise, choice));
        }
        all.sort_by_key(|it: &(i32, Choice)| std::cmp::Reverse(it.0));
        all
    }

    fn line(&mut self, mut node: Node<V>, first: Choice, depth: u32) -> Vec<Move> {
        let (bookmark, mut line, mut next) = (self.runner.bookmark(), Vec::new(), Some(first));
        while let Some(choice) = next.filter(|_| line.len() < depth as usize) {
            line.push(self.runner.to_move(&node, choice));
            node = self.runner.play(&node, choice, &mut ());
            let (place, check) = self.place(&node);
            let Entry { check: found, best, depth, .. } = self.table[place];
            next =
                self.runner.choices(&node).find(|it| it.0 == best && found == check && depth > 0);
        }
        self.runner.wind_back(bookmark);
        line
    }
}
