//! A ruleset and where to begin in it, as several commands take them.

use std::path::PathBuf;

use clap::Args;

use super::output::{Console, Failure, Verdict};
use crate::diagnostic::Mistake;
use crate::diagnostic::Source;
use crate::engine::{Game, Outcome};
use crate::program::Ruleset;
use crate::records::{movetext, positions};
use crate::report::diagram;
use crate::report::drawing::animation::{Animation, Scene};
use crate::text::decode::printable;

#[derive(Args)]
pub(super) struct Setup {
    /// A file or a built-in game
    pub(super) rules: PathBuf,
    /// Start from this position, such as 4-4-4-4-4-4-4-4-4-4-4-4-0-0-S
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play these moves first, as in "C F a"
    #[arg(long)]
    moves: Option<String>,
}

impl Setup {
    /// `None` if one of the moves is illegal, which has then been reported.
    pub(super) fn game(
        &self,
        rules: &Ruleset,
        console: &mut Console,
    ) -> Result<Option<(Game, Scene)>, Failure> {
        let mut game = match &self.position {
            Some(position) => Game::from_position(rules, &positions::own(position))?,
            None => Game::new(rules),
        };
        let source = Source::new("--moves", printable(self.moves.as_deref().unwrap_or_default()));
        let record =
            movetext::read(&source.text, 0, &rules.program).map_err(|it| it.locate(&source))?;
        let mut scene = Scene::of(&game);
        for ply in record.plies {
            match game.find_written(&ply.written) {
                Ok(index) => scene = Animation::play(&mut game, index).scene,
                Err(refusal) => {
                    let is_cut_off = game.outcome() == Some(&Outcome::CutOff);
                    console.note(if is_cut_off { Verdict::Unreadable } else { Verdict::Disagrees });
                    console.report(&Mistake::new(ply.span, refusal.reason).locate(&source));
                    console.aside(&diagram::position(&game, "    "));
                    return Ok(None);
                }
            }
        }
        Ok(Some((game, scene)))
    }

    /// The same position with none before it to repeat, as a record that starts there has it.
    pub(super) fn start(
        &self,
        rules: &Ruleset,
        console: &mut Console,
    ) -> Result<Option<Game>, Failure> {
        Ok(match self.game(rules, console)? {
            Some((game, _)) if game.plies() > 0 && game.outcome().is_none() => {
                Some(Game::from_position(rules, &game.position())?)
            }
            game => game.map(|it| it.0),
        })
    }
}
