//! A position as a value: `sow show`, and `sow perft`, which counts what follows it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Report;
use crate::analysis::perft;
use crate::analysis::progress::Progress;
use crate::board::{ByPlayer, Player};
use crate::diagnostic::{Error, Mistake, Problem, Source};
use crate::engine::{Game, Outcome};
use crate::parallel;
use crate::program::Ruleset;
use crate::records::{movetext, positions};
use crate::report::diagram;
use crate::report::drawing::animation::{Animation, Scene};
use crate::report::drawing::key::figure;
use crate::text::decode::printable;
use crate::text::words::count;

/// The keys that say how a game stands.
#[derive(Default, Serialize)]
pub(super) struct Standing<'a> {
    ruleset: Option<&'a Ruleset>,
    plies: usize,
    finished: bool,
    winner: Option<usize>,
    status: &'static str,
    scores: Option<ByPlayer<i32>>,
    board: Option<Vec<Vec<u32>>>,
    stores: Option<ByPlayer<u32>>,
    turn: Option<usize>,
    position: Option<String>,
}

impl Standing<'_> {
    pub(super) fn unreadable() -> Self {
        Standing { status: "unreadable", ..Standing::default() }
    }

    pub(super) fn new<'a>(game: &'a Game, outcome: Option<&Outcome>) -> Standing<'a> {
        Standing {
            ruleset: Some(&game.rules),
            plies: game.plies(),
            finished: outcome.is_some_and(Outcome::is_result),
            winner: outcome.and_then(Outcome::winner).map(Player::index),
            status: outcome.map_or("unfinished", Outcome::keyword),
            scores: Some(game.scores()),
            board: Some(game.board()),
            stores: Some(game.stores()),
            turn: Some(game.mover().index()),
            position: Some(game.position()),
        }
    }
}

/// How it stands: its `position`, `board`, `stores`, `scores`, `turn`, `status` and so on.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Standing::new(self, self.outcome()).serialize(serializer)
    }
}

/// Where to begin. The default is the ruleset's own start.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// Such as `4-4-4-4-4-4-4-4-4-4-4-4-0-0-S`.
    pub position: Option<String>,
    /// Played first, as in `C F a`.
    pub moves: String,
}

impl Start {
    /// The game from there, with no earlier position to repeat, as a record that starts there has it.
    pub fn game(&self, rules: &Ruleset) -> Result<Game, Error> {
        match show(rules, self)?.game {
            game if game.plies() > 0 && game.outcome().is_none() => {
                Game::from_position(rules, &game.position())
            }
            game => Ok(game),
        }
    }
}

/// A position, with its legal moves and the move that led to it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Shown {
    /// The game after the moves.
    #[serde(flatten)]
    pub game: Game,
    legal: Vec<String>,
    #[serde(skip)]
    scene: Scene,
}

/// Sets a position up. If one of the moves is illegal, the error's status is that of a disagreement.
///
/// ```
/// let mut start = sowlang::Start::default();
/// start.moves = "C F".into();
/// let shown = sowlang::show(&sowlang::Ruleset::load("kalah")?, &start)?;
/// assert_eq!(shown.game.position(), "4-4-0-5-5-0-5-5-5-5-4-4-2-0-N");
/// assert!(shown.svg().contains("<svg"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn show(rules: &Ruleset, start: &Start) -> Result<Shown, Error> {
    let mut game = match &start.position {
        Some(position) => Game::from_position(rules, &positions::own(position))?,
        None => Game::new(rules),
    };
    let source = Source::new("--moves", printable(&start.moves));
    let record =
        movetext::read(&source.text, 0, &rules.program).map_err(|it| it.locate(&source))?;
    let mut scene = Scene::of(&game);
    for ply in record.plies {
        let found = game.find_written(&ply.written).map_err(|refusal| {
            let problem = Mistake::new(ply.span, refusal.reason).locate(&source);
            let problem = problem.illustrated(Some(diagram::position(&game, "    ")));
            if game.outcome() == Some(&Outcome::CutOff) { problem } else { problem.disagreement() }
        })?;
        scene = Animation::play(&mut game, &found).scene;
    }
    let legal = game.legal_moves().iter().map(|it| game.notation(it)).collect();
    Ok(Shown { game, legal, scene })
}

impl Shown {
    /// A whole SVG file in black and white, with the last move marked and a key.
    pub fn svg(&self) -> String {
        figure(&self.game, &self.scene)
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.game.rules.title(), diagram::position(&self.game, "  "))
    }
}

impl Report for Shown {}

/// What [`perft()`] counted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Perft {
    ruleset: Ruleset,
    depth: u32,
    /// The sequences of exactly that many plies.
    pub leaves: u64,
    /// Shorter lines that met a gap in the rules or were cut off.
    pub unfollowed: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moves: Vec<Branch>,
}

#[derive(Clone, Debug, Serialize)]
struct Branch {
    r#move: String,
    leaves: u64,
}

/// Counts the sequences of exactly `depth` plies, on so many `threads` or one for each core.
///
/// ```
/// let start = sowlang::Game::new(&sowlang::Ruleset::load("kalah")?);
/// assert_eq!(sowlang::perft(&start, 6, None, &())?.leaves, 23233);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn perft(
    game: &Game,
    depth: u32,
    threads: Option<usize>,
    progress: &dyn Progress,
) -> Result<Perft, Error> {
    let count = parallel::on_threads(threads, || perft::perft(game, depth, progress))?;
    Ok(Perft {
        ruleset: game.rules.clone(),
        depth,
        leaves: count.leaves,
        unfollowed: count.undecided,
        moves: Vec::new(),
    })
}

/// The same, with the count under each first move: the way to find where two programs part.
pub fn perft_each_move(
    game: &Game,
    depth: u32,
    threads: Option<usize>,
    progress: &dyn Progress,
) -> Result<Perft, Error> {
    let mut all = perft(game, if game.legal_moves().is_empty() { depth } else { 0 }, threads, &())?;
    let moves = game.legal_moves().iter().filter(|_| depth > 0);
    progress.expect(game.legal_moves().len() as u64);
    for ply in moves {
        let mut next = game.clone();
        next.play(ply)?;
        let Perft { leaves, unfollowed, .. } = perft(&next, depth - 1, threads, &())?;
        all.moves.push(Branch { r#move: game.notation(ply), leaves });
        (all.leaves, all.unfollowed) =
            (all.moves.iter().map(|it| it.leaves).sum(), all.unfollowed + unfollowed);
        progress.advance(1);
    }
    Ok(Perft { depth, ..all })
}

impl fmt::Display for Perft {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.moves.iter().try_for_each(|it| writeln!(f, "{}: {}", it.r#move, it.leaves))?;
        writeln!(f, "{}", self.leaves)
    }
}

impl Report for Perft {
    fn problems(&self) -> Vec<Problem> {
        let lines = count(self.unfollowed, "shorter line");
        let message =
            format!("{lines} ran into a gap in the rules or were cut off, and are not counted");
        let warning = Problem::new(message).with_help("`sow check` shows gaps").warning();
        Vec::from_iter((self.unfollowed > 0).then_some(warning))
    }
}
