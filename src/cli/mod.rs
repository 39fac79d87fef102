//! The command line. Not part of the library's interface.

mod accounts;
mod check;
mod claims;
mod diff;
mod effort;
mod exports;
mod files;
mod games;
mod guide;
mod identify;
mod inspect;
mod list;
mod model;
mod output;
mod play;
mod replay;
mod serve;
mod setup;
mod shell;
mod simulate;
mod solve;
mod terminal_game;
mod traits;
mod verify;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use self::output::{Console, Failure, Verdict};
use crate::diagnostic::{Error, Problem};
use crate::disk::{OutputFile, Outputs, is_standard_stream, unwritable};
use crate::model::options::option_name;
use crate::program::Ruleset;
use crate::records::transcript::Transcript;
use crate::text::decode::printable;

/// A language and toolkit for the rules of mancala games.
///
/// RULES is a file, the name of a built-in game, or - for standard input. The exit code is 0 if
/// all agrees, 1 if something disagrees, 2 if the input cannot be read, and 3 if verify could not
/// check every sentence.
#[derive(Parser)]
#[command(name = "sow", version, after_help = "Example: sow explain oware")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// Set one of the ruleset's options; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Print JSON alone on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Let an output replace a file that is not one of sow's own pages or figures
    #[arg(long, global = true)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Replay recorded games, and check all that they state
    #[command(after_help = "Example: sow replay --rules uril game.ogn")]
    Replay(replay::Arguments),
    /// Find the built-in games and options that explain recorded games
    #[command(after_help = "Example: sow identify fieldwork.csv")]
    Identify(identify::Arguments),
    /// Find a ruleset's errors, run its examples, and look for gaps
    #[command(after_help = "Example: sow check my-game.sow")]
    Check(check::Arguments),
    /// Check a ruleset against a description, sentence by sentence
    #[command(after_help = "Example: sow verify uril account.txt")]
    Verify(verify::Arguments),
    /// Say what a description's sentences mean: print a file of claims, update it, or be guided
    #[command(after_help = "Example: sow claims account.txt --guide uril")]
    Claims(claims::Arguments),
    /// List the sentences that can be said of a game, or search them
    #[command(after_help = "Example: sow traits capture empty")]
    Traits {
        /// Show only traits with all these words, and what may fill their blanks
        words: Vec<String>,
    },
    /// Print the traits that hold of a ruleset
    #[command(after_help = "Example: sow profile oware")]
    Profile(traits::Profiling),
    /// Print a first ruleset from a description
    #[command(after_help = "Example: sow draft account.txt > my-game.sow")]
    Draft(traits::Drafting),
    /// Find a shortest game that tells two rulesets apart
    #[command(after_help = "Example: sow diff uril oware")]
    Diff(diff::Arguments),
    /// Say a ruleset in plain English
    #[command(after_help = "Example: sow explain kalah --set empty_capture=true")]
    Explain {
        /// A file or a built-in game
        rules: PathBuf,
    },
    /// Draw a position
    #[command(after_help = "Example: sow show uril --moves \"F f B\"")]
    Show(inspect::Show),
    /// Play a game in the terminal, against the computer or a person
    #[command(after_help = "Example: sow play oware --north hard --save game.ogn")]
    Play(play::Arguments),
    /// Open the workbench: edit, play, verify, replay and simulate in a browser
    #[command(after_help = "Example: sow serve my-game.sow")]
    Serve(serve::Arguments),
    /// Count the sequences of exactly DEPTH plies
    #[command(after_help = "Example: sow perft kalah 8")]
    Perft(inspect::Perft),
    /// Play many games, and report who wins and how
    #[command(after_help = "Example: sow simulate kalah --games 100000 --sweep seeds=3..6")]
    Simulate(simulate::Arguments),
    /// Find the value of the start or of a position, and a best line
    #[command(after_help = "Example: sow solve kalah --set seeds=3 --each-move")]
    Solve(solve::Arguments),
    /// List the built-in games
    #[command(after_help = "Example: sow list ethiopia")]
    List {
        /// Show only games with all these words in their names, place, source or summary
        words: Vec<String>,
    },
    /// Print a script that completes sow's commands and flags in a shell
    #[command(
        after_help = "Example: sow completions bash > ~/.local/share/bash-completion/completions/sow"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example: sow man > ~/.local/share/man/man1/sow.1")]
    Man,
}

#[derive(Args)]
struct Page {
    /// Also write the report as one web page, which needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Page {
    /// Begun before the work, so that a bad path wastes none. `other` is the command's other output.
    fn create(
        &self,
        outputs: &Outputs,
        other: Option<&Path>,
    ) -> Result<Option<OutputFile>, Problem> {
        let Some(path) = self.html.as_deref() else { return Ok(None) };
        let page = outputs.create(path)?;
        if other.is_some_and(|other| page.is_at(other)) {
            return Err(unwritable(path, "another output goes there too"));
        }
        Ok(Some(page))
    }
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in seeds=6")?;
    Ok((name.into(), value.into()))
}

/// A path as messages name it.
fn shown(path: &Path) -> std::borrow::Cow<'_, str> {
    if is_standard_stream(path) { "standard input".into() } else { path.to_string_lossy() }
}

fn load(rules: &Path) -> Result<Ruleset, Error> {
    match is_standard_stream(rules) {
        true => Ruleset::read("standard input", io::stdin().lock()),
        false => Ruleset::load(rules),
    }
}

impl Common {
    fn load(&self, rules: &Path) -> Result<Ruleset, Error> {
        load(rules)?.with_options(self.set.iter().map(|(name, value)| (name, value)))
    }

    /// `inputs` are the files that the command reads besides those of its rules.
    fn outputs(
        &self,
        rules: Option<&Ruleset>,
        inputs: impl IntoIterator<Item = PathBuf>,
    ) -> Outputs {
        Outputs::new(rules.into_iter().flat_map(Ruleset::files).chain(inputs), self.force)
    }

    /// The rules with a record's own options, but for those that `--set` overrules.
    fn for_record(&self, rules: &Ruleset, record: &Transcript) -> Result<Ruleset, Problem> {
        let is_set = |name: &str| self.set.iter().any(|it| option_name(&it.0) == option_name(name));
        record.options_applied(rules, is_set)
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let Cli { command, common } = Cli::try_parse().unwrap_or_else(|error| {
        // The error quotes the arguments, and a file's name may hold escape codes.
        let arguments = std::env::args_os().map(|it| printable(&it.to_string_lossy()));
        Cli::try_parse_from(arguments).err().unwrap_or(error).exit()
    });
    let mut console = Console::new();
    let has_no_rules = matches!(
        command,
        Command::Claims(claims::Arguments { guide: None, .. })
            | Command::Traits { .. }
            | Command::Draft(_)
            | Command::List { .. }
            | Command::Completions { .. }
            | Command::Man
    );
    let done: Result<(), Failure> = match command {
        _ if has_no_rules && !common.set.is_empty() => {
            Err(Problem::new("this command loads no ruleset, so --set has nothing to set").into())
        }
        Command::Replay(arguments) => replay::run(&arguments, &common, &mut console),
        Command::Identify(arguments) => identify::run(&arguments, &common, &mut console),
        Command::Check(arguments) => check::run(&arguments, &common, &mut console),
        Command::Verify(arguments) => verify::run(&arguments, &common, &mut console),
        Command::Claims(arguments) => claims::run(&arguments, &common, &mut console),
        Command::Traits { words } => traits::list(&words, &common, &mut console),
        Command::Profile(arguments) => traits::profile(&arguments, &common, &mut console),
        Command::Draft(arguments) => traits::draft(&arguments, &common, &mut console),
        Command::Diff(arguments) => diff::run(&arguments, &common, &mut console),
        Command::Explain { rules } => inspect::explain(&rules, &common, &mut console),
        Command::Show(setup) => inspect::show(&setup, &common, &mut console),
        Command::Perft(arguments) => inspect::perft(&arguments, &common, &mut console),
        Command::Simulate(arguments) => simulate::run(&arguments, &common, &mut console),
        Command::Solve(arguments) => solve::run(&arguments, &common, &mut console),
        Command::Play(arguments) => play::run(&arguments, &common, &mut console),
        Command::Serve(arguments) => serve::run(&arguments, &common, &mut console),
        Command::Completions { shell } => shell::completions(shell, &mut console),
        Command::Man => shell::man(&mut console),
        Command::List { words } => list::run(&words, &common, &mut console),
    };
    ExitCode::from(match console.finish(done) {
        Verdict::Agrees => 0,
        Verdict::Incomplete => 3,
        Verdict::Disagrees => 1,
        Verdict::Unreadable => 2,
    })
}
