//! The files of recorded games that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::output::Console;
use super::{files, is_standard_stream, shown};
use crate::catalogue::unreadable;
use crate::diagnostic::Problem;
use crate::records::notation::Notation;
use crate::records::reader::Transcripts;
use crate::records::replaying::ReplayOptions;
use crate::records::transcript::Transcript;
use crate::text::decode::printable;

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
    /// Take each line for a game of its own
    #[arg(long)]
    game_per_line: bool,
}

fn notations() -> impl TypedValueParser<Value = Notation> {
    let value = |notation: Notation| {
        let (name, aliases, about) = notation.about();
        PossibleValue::new(name).aliases(aliases).help(about)
    };
    PossibleValuesParser::new(Notation::ALL.map(value))
        .try_map(|name| Notation::named(&name).ok_or("there is no such notation"))
}

/// One game of a file, or the reason why the file can be read no further.
pub(super) struct Found {
    /// "games.ogn, game 3"
    pub(super) title: String,
    /// `None` where only warnings were left.
    pub(super) transcript: Option<Result<Transcript, Problem>>,
    /// Its file holds no other.
    pub(super) is_alone: bool,
    pub(super) warnings: Vec<Problem>,
}

impl GameFiles {
    pub(super) fn manner(&self) -> ReplayOptions {
        ReplayOptions { notation: self.notation, plays_on: self.play_on, proven: None }
    }

    /// The files to read, with wildcards and folders expanded. `rules` may want standard input too.
    pub(super) fn paths(
        &self,
        rules: &[PathBuf],
        console: &mut Console,
    ) -> Result<Vec<PathBuf>, Problem> {
        if self.files.iter().chain(rules).filter(|it| is_standard_stream(it)).count() > 1 {
            return Err(Problem::new("standard input can be read only once"));
        }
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

    fn open(&self, path: &Path, name: &str) -> Result<Transcripts<'static>, Problem> {
        let input: Box<dyn Read> = if is_standard_stream(path) {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(|error| unreadable(name, &error))?)
        };
        Ok(Transcripts::new(name, input)?.by_line(self.game_per_line))
    }

    pub(super) fn games_in(&self, path: &Path) -> impl Iterator<Item = Found> + use<> {
        let name = printable(&shown(path));
        let (mut games, mut failure) = match self.open(path, &name) {
            Ok(games) => (Some(games), None),
            Err(problem) => (None, Some(Err(problem))),
        };
        (1..).map_while(move |number: u64| {
            let transcript = failure.take().or_else(|| games.as_mut()?.next());
            let is_alone = number == 1 && !games.as_mut().is_some_and(Transcripts::has_more);
            let transcript = match transcript {
                Some(Ok(it)) if is_alone && it.is_empty() => {
                    Some(Err(unreadable(&name, &io::Error::other("it holds no moves"))))
                }
                other => other,
            };
            let warnings = games.as_mut().map(Transcripts::warnings).unwrap_or_default();
            if transcript.is_none() && warnings.is_empty() {
                return None;
            }
            let title = if is_alone { name.clone() } else { format!("{name}, game {number}") };
            Some(Found { title, transcript, is_alone, warnings })
        })
    }
}
