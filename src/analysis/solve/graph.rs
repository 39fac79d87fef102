//! Every position that can be reached, for games that go round in circles.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use web_time::Instant;

use super::table::Key;
use super::{Obstacle, result};
use crate::analysis::progress::Progress;
use crate::engine::runner::{Node, Runner, Standing};

/// A position, or a way of ending.
pub(super) type Id = u32;

/// The root before any move. If play comes back to that position, it is at `ROOT`.
pub(super) const START: Id = 0;
pub(super) const ROOT: Id = 1;

/// What a position and a move take, while the graph is built and while it is worked on.
const POSITION_BYTES: usize = 52;
const MOVE_BYTES: usize = 9;
const CLOCK_INTERVAL: usize = 256;

/// For each position, some others.
#[derive(Default)]
pub(super) struct Links {
    ends: Vec<u32>,
    all: Vec<Id>,
}

impl Links {
    #[inline(always)]
    pub(super) fn of(&self, id: Id) -> &[Id] {
        let first = id.checked_sub(1).map_or(0, |it| self.ends[it as usize]);
        &self.all[first as usize..self.ends[id as usize] as usize]
    }

    fn reached_from(&self, mut waiting: Vec<Id>) -> FxHashSet<Id> {
        let mut reached = FxHashSet::default();
        while let Some(id) = waiting.pop() {
            if reached.insert(id) {
                waiting.extend(self.of(id));
            }
        }
        reached
    }

    fn reversed(&self) -> Links {
        let mut ends = vec![0u32; self.ends.len()];
        self.all.iter().for_each(|&to| ends[to as usize] += 1);
        ends.iter_mut().fold(0, |first, count| first + std::mem::replace(count, first));
        let mut all = vec![0; self.all.len()];
        for from in 0..self.ends.len() as Id {
            for &to in self.of(from) {
                all[ends[to as usize] as usize] = from;
                ends[to as usize] += 1;
            }
        }
        Links { ends, all }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) is_first_persons_move: bool,
    /// The first person's margin if the game ends here: at once where there are no moves, and else
    /// by repetition. `None` where that gives no result.
    pub(super) margin: Option<i16>,
}

pub(super) struct Graph {
    pub(super) spots: Vec<Spot>,
    /// In the order of the runner's choices.
    pub(super) next: Links,
    pub(super) previous: Links,
    /// The occurrence of a position at which the rules act.
    pub(super) repetition: u32,
    /// Why some ends have no margin.
    pub(super) obstacles: BTreeSet<Obstacle>,
}

/// What is waiting for its links.
enum Waiting<const V: usize> {
    Position(Node<V>),
    End(Option<i16>),
}

impl Graph {
    /// `None` if the rules do not end a circle, if seats may be swapped in one, or if there is too
    /// little memory or time.
    pub(super) fn new<const V: usize>(
        mut runner: Runner<V>,
        bytes: usize,
        deadline: Instant,
        progress: &dyn Progress,
    ) -> Option<Graph> {
        let (repetition, root) = (runner.program().first_repetition()?, runner.root);
        let (mut spots, mut next, mut obstacles) = (Vec::new(), Links::default(), BTreeSet::new());
        let mut positions = FxHashMap::from_iter([(key(&runner, &root), ROOT)]);
        let (mut ends, mut before_swaps) = (BTreeMap::new(), Vec::new());
        let mut queue = VecDeque::from([root, root].map(Waiting::Position));
        let margin = |runner: &Runner<V>, node: &Node<V>| {
            result(runner, node).map(|it| if node.swapped { -it } else { it } as i16)
        };
        while let Some(waiting) = queue.pop_front() {
            let (id, bookmark) = (spots.len() as Id, runner.bookmark());
            let spot = match waiting {
                Waiting::End(margin) => Spot { is_first_persons_move: true, margin },
                Waiting::Position(node) => {
                    let end = runner.repeated(&node);
                    let margin = margin(&runner, &end).ok();
                    Spot { is_first_persons_move: node.is_first_persons_move(), margin }
                }
            };
            runner.wind_back(bookmark);
            spots.push(spot);
            // The root has occurred once already, which may be all that it may.
            if let Waiting::Position(node) = waiting
                && (id != ROOT || repetition > 2)
            {
                for choice in runner.choices(&node) {
                    let (bookmark, new) = (runner.bookmark(), (spots.len() + queue.len()) as Id);
                    let sequel = runner.play_afresh(&node, choice);
                    if sequel.standing != Standing::Playing || runner.has_lots(&sequel) {
                        let margin =
                            margin(&runner, &sequel).map_err(|it| obstacles.insert(it)).ok();
                        next.all.push(*ends.entry(margin).or_insert_with(|| {
                            queue.push_back(Waiting::End(margin));
                            new
                        }));
                        runner.wind_back(bookmark);
                        continue;
                    }
                    before_swaps.extend((sequel.swapped != node.swapped).then_some(id));
                    next.all.push(match positions.entry(key(&runner, &sequel)) {
                        Entry::Occupied(known) => {
                            runner.wind_back(bookmark);
                            *known.get()
                        }
                        Entry::Vacant(place) => {
                            queue.push_back(Waiting::Position(sequel));
                            *place.insert(new)
                        }
                    });
                }
            }
            next.ends.push(next.all.len().try_into().ok()?);
            let kept = runner.bytes_in_use() + queue.len() * size_of::<Waiting<V>>();
            let is_slow =
                spots.len().is_multiple_of(CLOCK_INTERVAL) || runner.left_the_fast_path(bookmark);
            if kept + positions.len() * POSITION_BYTES + next.all.len() * MOVE_BYTES > bytes
                || is_slow && Instant::now() > deadline
            {
                return None;
            } else if spots.len().is_multiple_of(1 << 18) {
                progress.say(&format!("{} positions listed", spots.len()));
            }
        }
        // A position is listed once for each seating, but to the rules the two are a repetition.
        let has_twin = |&[low, b, c]: &[u32; 3]| positions.contains_key(&[low ^ 1, b, c]);
        let twins = positions.iter().filter(|it| !before_swaps.is_empty() && has_twin(it.0));
        let twins = Vec::from_iter(twins.map(|(_, &id)| if id == ROOT { START } else { id }));
        drop((positions, queue));
        let previous = next.reversed();
        let leads_to_swap = previous.reached_from(before_swaps);
        let is_sound = !twins.iter().any(|id| leads_to_swap.contains(id));
        is_sound.then_some(Graph { spots, previous, next, repetition, obstacles })
    }
}

/// Tells positions apart by 96 bits.
fn key<const V: usize>(runner: &Runner<V>, node: &Node<V>) -> [u32; 3] {
    let Key { place, check } = Key::new(runner.fingerprint(node, true));
    [place as u32 ^ u32::from(node.swapped), check as u32, (check >> 32) as u32]
}
