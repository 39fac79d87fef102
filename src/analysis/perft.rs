//! Counts sequences of plies, to compare one engine with another.

use crate::parallel;

use super::progress::Progress;
use crate::engine::runner::{Choice, Job, Node, Runner, Standing};
use crate::engine::{Game, Outcome};

/// Lines are split among threads until there are this many, or until few plies are left.
const PARTS: usize = 200;
const PLIES_KEPT_WHOLE: u32 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub(crate) leaves: u64,
    /// Shorter lines that stopped with no result, and might have gone on.
    pub(crate) undecided: u64,
}

/// The sequences of exactly `depth` plies from here. Every move that is counted is made.
pub(crate) fn perft(game: &Game, depth: u32, progress: &dyn Progress) -> Count {
    game.run(None, Perft { depth, progress })
}

struct Perft<'a> {
    depth: u32,
    progress: &'a dyn Progress,
}

fn follow<const V: usize>(runner: &mut Runner<V>, line: &[Choice]) -> Node<V> {
    line.iter().fold(runner.root, |node, &choice| runner.play(&node, choice, &mut ()))
}

impl Job for Perft<'_> {
    type Output = Count;

    fn run<const V: usize>(self, mut runner: Runner<V>) -> Count {
        let start = runner.bookmark();
        let mut lines: Vec<Vec<Choice>> = vec![Vec::new()];
        for _ in PLIES_KEPT_WHOLE..self.depth {
            if lines.len() >= PARTS {
                break;
            }
            let longer = |line: Vec<Choice>| {
                let node = follow(&mut runner, &line);
                let longer: Vec<_> =
                    runner.choices(&node).map(|it| [&line[..], &[it]].concat()).collect();
                runner.wind_back(start);
                if longer.is_empty() { vec![line] } else { longer }
            };
            lines = lines.into_iter().flat_map(longer).collect();
        }
        self.progress.expect(lines.len() as u64);
        let counts = parallel::map_with(&lines, runner, |runner, line| {
            let (node, mut count) = (follow(runner, line), Count::default());
            walk(runner, &node, self.depth - line.len() as u32, &mut count);
            runner.wind_back(start);
            self.progress.advance(1);
            count
        });
        counts.into_iter().fold(Count::default(), |one, other| Count {
            leaves: one.leaves + other.leaves,
            undecided: one.undecided + other.undecided,
        })
    }
}

fn walk<const V: usize>(runner: &mut Runner<V>, node: &Node<V>, depth: u32, count: &mut Count) {
    if depth == 0 {
        count.leaves += 1;
    } else if node.standing == Standing::Undecided {
        let is_open = matches!(runner.outcome(node), Some(Outcome::Unsettled(_) | Outcome::CutOff));
        count.undecided += u64::from(is_open);
    } else if depth == 1 {
        count.leaves += runner.make_each(node);
    } else {
        let bookmark = runner.bookmark();
        for choice in runner.choices(node) {
            let next = runner.play(node, choice, &mut ());
            if depth == 2 && next.standing == Standing::Playing {
                count.leaves += runner.make_each(&next);
            } else {
                walk(runner, &next, depth - 1, count);
            }
            runner.wind_back(bookmark);
        }
    }
}
