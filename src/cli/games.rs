//! The files of recorded games that `replay` and `identify` read, and `identify` itself.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sowlang::{Error, IdentifyOptions, Notation, Problem, RecordedGame, ReplayOptions};

use super::console::Console;
use super::progress::Bar;
use super::{Common, files, load, open, refuse_shared_input, shown};
use crate::disk::is_standard_stream;

#[derive(Args)]
pub(super) struct GameFiles {
    /// Records in any known notation, tables, or engine traces; folders of them; - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How the moves are written [default: as their shape shows]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = notations())]
    notation: Option<Notation>,
    /// Accept moves made after the game was over
    #[arg(long)]
    play_on: bool,
    /// Follow a trial of Ludii's only to the end of its first round
    #[arg(long)]
    first_round: bool,
    /// Take each line for a game of its own
    #[arg(long)]
    game_per_line: bool,
}

fn notations() -> impl TypedValueParser<Value = Notation> {
    let value = |notation: Notation| {
        let (name, aliases, about) = notation.about();
        PossibleValue::new(name).aliases(aliases).help(about)
    };
    PossibleValuesParser::new(Notation::ALL.iter().copied().map(value))
        .try_map(|name| Notation::named(&name).ok_or("there is no such notation"))
}

impl GameFiles {
    pub(super) fn options(&self) -> ReplayOptions {
        let mut options = ReplayOptions::default();
        (options.notation, options.plays_on) = (self.notation, self.play_on);
        options.first_round = self.first_round;
        options
    }

    /// The files to read, with wildcards and folders expanded. `rules` may want standard input too.
    pub(super) fn paths(
        &self,
        rules: &[PathBuf],
        console: &mut Console,
    ) -> Result<Vec<PathBuf>, Problem> {
        refuse_shared_input(self.files.iter().chain(rules))?;
        let mut paths = Vec::new();
        for path in files::matching(&self.files) {
            let is_folder = path.is_dir() && !is_standard_stream(&path);
            let (records, warning) =
                if is_folder { files::records_in(&path)? } else { (vec![path], None) };
            warning.inspect(|it| console.report(it));
            paths.extend(records);
        }
        Ok(paths)
    }

    pub(super) fn games_in(&self, path: &Path) -> impl Iterator<Item = RecordedGame> + use<> {
        sowlang::read_games(&shown(path), open(path), self.game_per_line)
    }
}

#[derive(Args)]
pub(super) struct Identify {
    #[command(flatten)]
    games: GameFiles,
    /// Try only this file or built-in game; may be repeated [default: every built-in game]
    #[arg(long)]
    rules: Vec<PathBuf>,
    /// Explain every game that fits, and every one that does not
    #[arg(long)]
    all: bool,
}

impl Identify {
    pub(super) fn run(&self, common: &Common, console: &mut Console) -> Result<(), Error> {
        let files = self.games.paths(&self.rules, console)?;
        let named = |path: &PathBuf| load(path).map(|rules| (path.to_string_lossy().into(), rules));
        let mut options = IdentifyOptions::default();
        options.rulesets =
            files::matching(&self.rules).iter().map(named).collect::<Result<_, _>>()?;
        (options.settings, options.replaying, options.all) =
            (common.set.clone(), self.games.options(), self.all);
        let games = files.iter().flat_map(|it| self.games.games_in(it));
        let readable = games.filter(|game| game.fault().inspect(|it| console.refuse(it)).is_none());
        let found = sowlang::identify(readable, &options, &Bar::new())?;
        console.show(&found)
    }
}
