//! The command line: arguments in, the library's results out.

mod accounts;
mod catalogue;
mod claims;
mod console;
mod engine;
mod examinee;
mod exports;
mod files;
mod formatting;
mod games;
mod lsp;
mod model;
mod play;
mod progress;
mod replay;
mod rules;
mod scoresheet;
mod serve;
mod shell;
mod simulate;
mod terminal_game;
mod testing;
mod verify;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use sowlang::text::{printable, wrapped};
use sowlang::{Error, Problem, Ruleset, Status};

use self::console::Console;
use crate::disk::{OutputFile, Outputs, is_standard_stream, unwritable};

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
    Identify(games::Identify),
    /// Find a ruleset's errors, run its examples, and look for gaps
    #[command(after_help = "Example: sow check my-game.sow")]
    Check(rules::Check),
    /// Lay out rulesets and files of claims, keeping their comments and their meaning
    #[command(after_help = "Example: sow fmt my-game.sow")]
    Fmt(formatting::Arguments),
    /// Run a language server for an editor, on standard input and output
    #[command(after_help = "Example: sow lsp")]
    Lsp {
        /// Does nothing, but some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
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
    Profile(rules::Profile),
    /// Print a first ruleset from a description
    #[command(after_help = "Example: sow draft account.txt > my-game.sow")]
    Draft(accounts::Draft),
    /// Find a shortest game that tells two rulesets apart
    #[command(after_help = "Example: sow diff uril oware")]
    Diff(rules::Diff),
    /// Say a ruleset in plain English
    #[command(after_help = "Example: sow explain kalah --set empty_capture=true")]
    Explain {
        /// A file or a built-in game
        rules: PathBuf,
    },
    /// Draw a position
    #[command(after_help = "Example: sow show uril --moves \"F f B\"")]
    Show(rules::Show),
    /// Play a game in the terminal, against the computer or a person
    #[command(after_help = "Example: sow play oware --north hard --save game.ogn")]
    Play(play::Arguments),
    /// Open the workbench: edit, play, verify, replay and simulate in a browser
    #[command(after_help = "Example: sow serve my-game.sow")]
    Serve(serve::Arguments),
    /// Count the sequences of exactly DEPTH plies
    #[command(after_help = "Example: sow perft kalah 8")]
    Perft(rules::Perft),
    /// Play many games, and report who wins and how
    #[command(after_help = "Example: sow simulate kalah --games 100000 --sweep seeds=3..6")]
    Simulate(simulate::Arguments),
    /// Find the value of the start or of a position, and a best line
    #[command(after_help = "Example: sow solve kalah --set seeds=3 --each-move")]
    Solve(rules::Solve),
    /// Test a mancala program against a ruleset, by asking it about moves
    #[command(after_help = "Example: sow test kalah -- python3 adapter.py")]
    Test(testing::Test),
    /// Print short engine traces that try every rule, for a program's own tests
    #[command(after_help = "Example: sow cases oware > oware.jsonl")]
    Cases(testing::Cases),
    /// Play as an engine for Aualé or a match runner, by UCI
    #[command(after_help = "Example: sow engine oware")]
    Engine {
        /// A file or a built-in game
        rules: PathBuf,
    },
    /// List the built-in games
    #[command(after_help = "Example: sow list ethiopia")]
    List(catalogue::List),
    /// Find the built-in games that a description fits, and where it differs from each
    #[command(after_help = "Example: sow match account.txt")]
    Match(accounts::Description),
    /// Set games side by side, trait by trait, or find one's nearest relatives
    #[command(after_help = "Example: sow compare uril oware kalah")]
    Compare(catalogue::Compare),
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

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_standard_stream(path) {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path)?)
    })
}

fn refuse_shared_input<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Problem> {
    match inputs.into_iter().filter(|it| is_standard_stream(it)).count() {
        ..=1 => Ok(()),
        _ => Err(Problem::new("only one input can come from standard input")),
    }
}

fn load(path: &Path) -> Result<Ruleset, Error> {
    if is_standard_stream(path) {
        return Ruleset::read("standard input", io::stdin().lock());
    }
    let rules = Ruleset::load(path)?;
    // Whoever types a name may mean another game of that name.
    for note in rules.see_also().filter(|_| !path.is_file()) {
        let _ = io::stderr().write_all(wrapped("note: ", note).as_bytes());
    }
    Ok(rules)
}

/// Each option is set in every ruleset that has it.
fn load_all(paths: &[PathBuf], settings: &[(String, String)]) -> Result<Vec<Ruleset>, Error> {
    refuse_shared_input(paths)?;
    let mut all = paths.iter().map(|it| load(it)).collect::<Result<Vec<_>, _>>()?;
    for (name, value) in settings {
        let is_unknown = !all.iter().any(|it| it.has_option(name));
        for rules in all.iter_mut().filter(|it| is_unknown || it.has_option(name)) {
            *rules = rules.with_options([(name, value)])?;
        }
    }
    Ok(all)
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
}

/// Runs the command that the process was given.
pub(crate) fn main() -> ExitCode {
    let Cli { command, common } = Cli::try_parse().unwrap_or_else(|error| {
        // The error quotes the arguments, and a file's name may hold escape codes.
        let arguments = std::env::args_os().map(|it| printable(&it.to_string_lossy()));
        Cli::try_parse_from(arguments).err().unwrap_or(error).exit()
    });
    let mut console = Console::new(common.json);
    let done = run(&command, &common, &mut console);
    ExitCode::from(match console.finish(done) {
        Status::Agrees => 0,
        Status::Disagrees => 1,
        Status::Incomplete => 3,
        _ => 2,
    })
}

fn run(command: &Command, common: &Common, console: &mut Console) -> Result<(), Error> {
    match command {
        Command::Claims(claims::Arguments { guide: None, .. })
        | Command::Traits { .. }
        | Command::Draft(_)
        | Command::Fmt(_)
        | Command::Lsp { .. }
        | Command::List(_)
        | Command::Match(_)
        | Command::Completions { .. }
        | Command::Man
            if !common.set.is_empty() =>
        {
            Err(Problem::new("this command loads no ruleset, so --set has nothing to set").into())
        }
        Command::List(it) => console.show(&it.run()?),
        Command::Match(it) => console.show(&sowlang::matches(&it.read()?, &progress::Bar::new())?),
        Command::Compare(it) => it.run(common, console),
        Command::Explain { rules } => console.show(&sowlang::explain(&common.load(rules)?)),
        Command::Traits { words } => console.show(&sowlang::traits(&words.join(" "))),
        Command::Profile(it) => console.show(&sowlang::profile(&common.load(&it.rules)?, it.seed)),
        Command::Draft(it) => console.show(&it.run()?),
        Command::Diff(it) => console.show(&it.run(common)?),
        Command::Perft(it) => console.show(&it.run(common)?),
        Command::Solve(it) => console.show(&it.run(common)?),
        Command::Test(it) => it.run(common, console),
        Command::Cases(it) => it.run(common, console),
        Command::Engine { rules } => engine::run(rules, common),
        Command::Check(it) => it.run(common, console),
        Command::Fmt(it) => formatting::run(it, common, console),
        Command::Lsp { .. } => Ok(lsp::run()?),
        Command::Show(it) => it.run(common, console),
        Command::Identify(it) => it.run(common, console),
        Command::Replay(it) => replay::run(it, common, console),
        Command::Verify(it) => verify::run(it, common, console),
        Command::Claims(it) => claims::run(it, common, console),
        Command::Simulate(it) => simulate::run(it, common, console),
        Command::Play(it) => play::run(it, common, console),
        Command::Serve(it) => serve::run(it, common, console),
        Command::Completions { shell } => shell::completions(*shell, console),
        Command::Man => shell::man(console),
    }
}
