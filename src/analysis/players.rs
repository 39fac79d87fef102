//! Computer players that work for any ruleset.

use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;
use std::time::Duration;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::thinking::think;
use crate::board::{ByPlayer, Player};
use crate::engine::runner::{Choice, Node, Runner, Standing};
use crate::engine::{Game, Move, Outcome};

const DEEPEST: u32 = 20;
pub(super) const WIN: i32 = 1 << 28;

/// How the computer plays. It is read from `random`, `greedy`, `search` or `search:N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Every legal move is as likely.
    Random,
    /// Looks so many plies ahead, and picks at random among the best. One ply is greedy.
    Search(u32),
}

/// For a game at the board, which should not be the same each time.
pub(crate) fn fresh_seed() -> u64 {
    // In a browser only the time differs from one run to the next.
    RandomState::new().hash_one(web_time::SystemTime::now())
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Strategy, String> {
        let text = text.trim().to_lowercase();
        match (text.as_str(), text.strip_prefix("search:").and_then(|depth| depth.parse().ok())) {
            ("random", _) => Ok(Strategy::Random),
            ("greedy", _) => Ok(Strategy::Search(1)),
            ("search", _) => Ok(Strategy::Search(4)),
            (_, Some(depth @ 1..=DEEPEST)) => Ok(Strategy::Search(depth)),
            _ => Err(format!("write random, greedy, search, or search:N for 1 to {DEEPEST} plies")),
        }
    }
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Strategy::Random => f.write_str("random"),
            Strategy::Search(1) => f.write_str("greedy"),
            Strategy::Search(depth) => write!(f, "search:{depth}"),
        }
    }
}

impl<const V: usize> Node<V> {
    /// The side on which the person to move began.
    #[inline(always)]
    pub(crate) fn person(&self) -> Player {
        self.seat_of(self.mover)
    }

    #[inline(always)]
    pub(super) fn seat_of(&self, person: Player) -> Player {
        if self.swapped { person.opponent() } else { person }
    }

    #[inline(always)]
    pub(crate) fn is_first_persons_move(&self) -> bool {
        (self.mover == Player::South) != self.swapped
    }
}

/// The move that a search of `depth` plies likes best. A lot is drawn, not chosen.
pub(crate) fn searched_choice<const V: usize>(
    runner: &mut Runner<V>,
    node: &Node<V>,
    depth: u32,
    random: &mut Pcg64Mcg,
) -> (Choice, u32) {
    Search { runner, positions: 0 }.choice(node, depth, random)
}

impl Strategy {
    /// Looks as far ahead as its time allows.
    pub const STRONGEST: Strategy = Strategy::Search(DEEPEST);

    /// Also reads `easy`, `medium` and `hard`, which suit a player whose time is limited.
    pub fn of_strength(text: &str) -> Result<Strategy, String> {
        match text {
            "easy" => Ok(Strategy::Search(1)),
            "medium" => Ok(Strategy::Search(4)),
            "hard" => Ok(Strategy::STRONGEST),
            _ => text.parse().map_err(|_| {
                format!("write random, easy, medium, hard, or search:N for 1 to {DEEPEST} plies")
            }),
        }
    }

    /// The move that it plays. Out of time, it keeps to the best that it has found.
    pub(crate) fn pick(self, game: &Game, time: Duration, random: &mut Pcg64Mcg) -> Option<Move> {
        let depth = match self {
            Strategy::Random => 0,
            Strategy::STRONGEST => u32::MAX,
            Strategy::Search(depth) => depth,
        };
        think(game, depth, Some(time), random, &mut ())?.line.into_iter().next()
    }
}

struct Search<'a, const V: usize> {
    runner: &'a mut Runner<V>,
    positions: u64,
}

impl<const V: usize> Search<'_, V> {
    fn choice(&mut self, node: &Node<V>, depth: u32, random: &mut Pcg64Mcg) -> (Choice, u32) {
        let (mut best, count) = node.pick(random.random());
        if count == 1 || self.runner.has_lots(node) {
            return (best, count);
        }
        let (mut best_worth, mut equals, bookmark) = (-2 * WIN, 0, self.runner.bookmark());
        for choice in self.runner.choices(node) {
            let next = sequel(self.runner, node, choice);
            let worth = self.worth_to(node.person(), &next, depth - 1, best_worth - 1, 2 * WIN);
            self.runner.wind_back(bookmark);
            equals = if worth > best_worth { 1 } else { equals + u32::from(worth == best_worth) };
            if worth >= best_worth && random.random_range(0..equals) == 0 {
                (best, best_worth) = (choice, worth);
            }
        }
        (best, count)
    }

    /// Alpha-beta search. Where there are several others, they are taken to be in league.
    fn worth_to(
        &mut self,
        person: Player,
        node: &Node<V>,
        depth: u32,
        mut least: i32,
        mut most: i32,
    ) -> i32 {
        self.positions += 1;
        if node.standing != Standing::Playing || depth == 0 {
            return estimate(self.runner, node, node.seat_of(person), depth);
        }
        let (bookmark, is_own_move) = (self.runner.bookmark(), node.person() == person);
        for choice in self.runner.choices(node) {
            let next = sequel(self.runner, node, choice);
            let worth = self.worth_to(person, &next, depth - 1, least, most);
            (least, most) =
                if is_own_move { (least.max(worth), most) } else { (least, most.min(worth)) };
            self.runner.wind_back(bookmark);
            if least >= most {
                break;
            }
        }
        if is_own_move { least } else { most }
    }
}

/// What is weighed for a move. One that is cut off stops wherever its engine noticed, so it is weighed
/// as the position that it began in.
#[inline(always)]
pub(super) fn sequel<const V: usize>(
    runner: &mut Runner<V>,
    node: &Node<V>,
    choice: Choice,
) -> Node<V> {
    let mut next = runner.play(node, choice, &mut ());
    if next.standing == Standing::Undecided && runner.outcome(&next) == Some(Outcome::CutOff) {
        next = *node;
        next.standing = Standing::Undecided;
    }
    next
}

/// A win, the sooner the better; then the lead in the match and in the round; then the seeds on each side.
#[inline]
pub(super) fn estimate<const V: usize>(
    runner: &Runner<V>,
    node: &Node<V>,
    player: Player,
    plies_to_spare: u32,
) -> i32 {
    let lead = |counts: ByPlayer<i32>| counts.lead(player).clamp(-30_000, 30_000);
    let won = WIN + (plies_to_spare << 22) as i32;
    let mut margin = 64 * lead(runner.round_scores(node));
    if runner.program().decision.match_score.is_some() {
        margin += lead(runner.scores(node)).clamp(-100, 100) << 14;
    }
    match node.standing {
        Standing::Won(winner) if winner == player => margin + won,
        Standing::Won(_) | Standing::Lost => margin - won,
        Standing::Drawn => 0,
        Standing::Playing | Standing::Undecided => margin + lead(runner.holdings(node)),
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Ruleset;
    use crate::analysis::thinking::{Thought, Watcher};
    use crate::engine::runner::Job;

    /// Plain alpha-beta, deepened to 8 plies as it would be under a clock. Gives its move, and the positions that it took.
    struct Plain<'a>(&'a mut Pcg64Mcg);

    impl Job for Plain<'_> {
        type Output = (Move, u64);

        fn run<const V: usize>(self, mut runner: Runner<V>) -> (Move, u64) {
            let (root, mut search) = (runner.root, Search { runner: &mut runner, positions: 0 });
            let choices = (1..=8).map(|depth| search.choice(&root, depth, self.0).0);
            let choice = Vec::from_iter(choices)[7];
            (search.runner.to_move(&root, choice), search.positions)
        }
    }

    /// Keeps the deepest move that was found within so many positions.
    struct Budget(u64, Option<Move>);

    impl Watcher for Budget {
        fn hear(&mut self, thought: &Thought) {
            if thought.positions <= self.0 || self.1.is_none() {
                self.1 = Some(thought.line[0].clone());
            } else {
                self.0 = 0;
            }
        }

        fn wants_it_stopped(&self) -> bool {
            self.0 == 0 && self.1.is_some()
        }
    }

    #[test]
    #[ignore = "takes minutes"]
    fn slow_the_computer_beats_plain_search_for_the_same_work() {
        for name in ["kalah", "uril"] {
            let (rules, mut results) = (Ruleset::built_in(name).unwrap(), [0; 3]);
            for seed in 0..200 {
                let (mut game, mut random) = (Game::new(&rules), Pcg64Mcg::seed_from_u64(seed / 2));
                let seat = Player::PAIR[seed as usize % 2];
                while game.outcome().is_none() {
                    let (mut ply, positions) = game.run(None, Plain(&mut random));
                    if game.plies() < 4 {
                        ply = Strategy::Random.pick(&game, Duration::MAX, &mut random).unwrap();
                    } else if game.mover() == seat {
                        let mut budget = Budget(positions, None);
                        think(&game, u32::MAX, None, &mut random, &mut budget);
                        ply = budget.1.unwrap();
                    }
                    game.play(&ply).unwrap();
                }
                results[game
                    .outcome()
                    .unwrap()
                    .winner()
                    .map_or(1, |it| if it == seat { 0 } else { 2 })] += 1;
            }
            println!("{name}: won, drawn and lost {results:?}");
            assert!(results[0] > results[2], "{name}");
        }
    }
}
