//! The commands that look across the catalogue: `list` and `compare`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sowlang::{Error, Listing, Problem, Ruleset};

use super::console::Console;
use super::progress::Bar;
use super::{Common, files, load_all};

#[derive(Args)]
pub(super) struct List {
    /// Show only games with all these words in their names, place, source or summary
    words: Vec<String>,
    /// Show only games of which this trait holds; may be repeated
    #[arg(long, value_name = "SENTENCE")]
    with: Vec<String>,
}

impl List {
    pub(super) fn run(&self) -> Result<Listing, Error> {
        let games = sowlang::list(&Vec::from_iter(self.words.iter().map(String::as_str)))?;
        self.with.iter().try_fold(games, |games, sentence| games.with(sentence, &Bar::new()))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Nexus,
}

#[derive(Args)]
pub(super) struct Compare {
    /// Files or built-in games. Of one alone, its nearest relatives are shown
    #[arg(required_unless_present = "all")]
    rules: Vec<PathBuf>,
    /// Take every built-in game too
    #[arg(long)]
    all: bool,
    /// Print the whole table for a spreadsheet, or for a phylogenetics program
    #[arg(long, value_name = "FORMAT", ignore_case = true, conflicts_with = "json")]
    to: Option<Format>,
}

impl Compare {
    pub(super) fn run(&self, common: &Common, console: &mut Console) -> Result<(), Error> {
        let paths = files::matching(&self.rules);
        if paths.is_empty() && !common.set.is_empty() {
            return Err(Problem::new("--set changes only the games that are named").into());
        }
        let given = load_all(&paths, &common.set)?;
        if let ([rules], false, None) = (&given[..], self.all, self.to) {
            return console.show(&sowlang::relatives(rules)?);
        }
        let named = |rules: Ruleset| (rules.title(), rules);
        let mut games: Vec<_> = given.into_iter().map(named).collect();
        for name in sowlang::catalogue().filter(|_| self.all) {
            games.push((name.into(), Ruleset::built_in(name)?));
        }
        let comparison = sowlang::compare(games);
        match self.to {
            Some(Format::Csv) => console.print(&comparison.csv()),
            Some(Format::Nexus) => console.print(&comparison.nexus()),
            None => console.show(&comparison),
        }
    }
}
