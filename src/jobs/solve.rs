//! `sow solve`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::analysis::progress::Progress;
use crate::analysis::solve::{self, Bounds, SolveOptions};
use crate::diagnostic::Error;
use crate::engine::Game;
use crate::parallel;
use crate::program::Ruleset;
use crate::report::diagram;
use crate::text::words::{count, list, wrapped};

/// South's final margin under best play, or what is proved of it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Margin {
    /// The margin, if it is exact.
    pub value: Option<i32>,
    /// It is no less than this.
    pub least: Option<i32>,
    /// It is no more than this.
    pub most: Option<i32>,
}

/// What [`solve()`] proved.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Of the position.
    #[serde(flatten)]
    pub margin: Margin,
    /// A best line, if the margin is exact.
    pub moves: Vec<String>,
    ruleset: Ruleset,
    position: String,
    why: Vec<String>,
    positions: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    move_values: Option<Vec<MoveValue>>,
    /// How the game stands after the best line.
    #[serde(skip)]
    ending: String,
}

#[derive(Clone, Debug, Serialize)]
struct MoveValue {
    r#move: String,
    #[serde(flatten)]
    margin: Margin,
}

/// Finds the value of a position, which is taken to be the game's first.
///
/// ```
/// let small = sowlang::Ruleset::load("kalah")?.with_options([("pits", "4"), ("seeds", "3")])?;
/// let solution = sowlang::solve(&sowlang::Game::new(&small), Default::default(), &())?;
/// assert_eq!((solution.margin.value, &*solution.moves[0]), (Some(6), "B"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn solve(
    game: &Game,
    options: SolveOptions,
    progress: &dyn Progress,
) -> Result<Solution, Error> {
    let found = parallel::on_threads(options.threads, || solve::solve(game, options, progress))??;
    let (mut end, mut moves) = (game.clone(), Vec::new());
    for ply in &found.line {
        moves.push(end.notation(ply));
        end.play(ply)?;
    }
    let values = found
        .moves
        .iter()
        .map(|it| MoveValue { r#move: game.notation(&it.0), margin: margin(it.1) });
    Ok(Solution {
        margin: margin(found.value),
        moves,
        ruleset: game.rules.clone(),
        position: game.position(),
        why: found.obstacles.iter().map(ToString::to_string).collect(),
        positions: found.positions,
        move_values: options.each_move.then(|| values.collect()),
        ending: end.outcome().map_or("It stops before the end".into(), |_| diagram::standing(&end)),
    })
}

fn margin(bounds: Bounds) -> Margin {
    let [least, most] = bounds.known();
    Margin { value: bounds.exact(), least, most }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let signed = |value: i32| if value == 0 { "0".into() } else { format!("{value:+}") };
        match [self.least, self.most].map(|bound| bound.map(signed)) {
            [Some(least), Some(most)] if least == most => write!(f, "{least}"),
            [Some(least), Some(most)] => write!(f, "between {least} and {most}"),
            [Some(least), None] => write!(f, "at least {least}"),
            [None, Some(most)] => write!(f, "at most {most}"),
            [None, None] => write!(f, "not known"),
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Solution { margin, ruleset, position, why, moves, ending, .. } = self;
        let may_swap = ruleset.program.may_swap_seats();
        let verdict = match (margin.least, margin.most, ruleset.program.table.solitaire) {
            (Some(1..), _, true) => ": it can be solved",
            (_, Some(..0), true) => ": it cannot be solved",
            (Some(1..), ..) if may_swap => ": whoever now sits South wins",
            (_, Some(..0), _) if may_swap => ": whoever now sits North wins",
            (Some(1..), ..) => ": South wins",
            (_, Some(..0), _) => ": North wins",
            (Some(0), Some(0), _) => ": a draw",
            _ => "",
        };
        writeln!(f, "{}, from {position}", ruleset.title())?;
        writeln!(f, "With best play South's final margin is {margin}{verdict}.")?;
        if !why.is_empty() {
            f.write_str(&wrapped(
                "",
                &format!("Not every value is exact, because {}.", list(why, "and")),
            ))?;
        }
        for each in self.move_values.iter().flatten() {
            writeln!(f, "  {:4} {}", each.r#move, each.margin)?;
        }
        if !moves.is_empty() {
            f.write_str(&wrapped("A best line: ", &format!("{} {{{ending}}}", moves.join(" "))))?;
        }
        writeln!(f, "{} searched.", count(self.positions, "position"))
    }
}

impl Report for Solution {}
