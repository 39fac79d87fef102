//! `sow replay`

use std::path::PathBuf;

use clap::Args;
use sowlang::{Error, Problem, Replayer, Report};

use super::console::Console;
use super::exports::{self, Exports};
use super::games::GameFiles;
use super::{Common, Page};
use crate::disk::is_standard_stream;

#[derive(Args)]
pub(super) struct Arguments {
    /// A file or a built-in game [default: the game that each record names]
    #[arg(long)]
    rules: Option<PathBuf>,
    #[command(flatten)]
    games: GameFiles,
    /// Show every move, even of many games
    #[arg(long, conflicts_with = "summary")]
    verbose: bool,
    /// Show one line a game, even of one game
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    exports: exports::Arguments,
    #[command(flatten)]
    page: Page,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Error> {
    let files = &arguments.games.paths(arguments.rules.as_slice(), console)?;
    let given = arguments.rules.as_deref().map(|rules| common.load(rules)).transpose()?;
    let outputs = common.outputs(given.as_ref(), files.iter().chain(&arguments.rules).cloned());
    let page = arguments.page.create(&outputs, arguments.exports.save.as_deref())?;
    let mut exports = Exports::new(&arguments.exports, outputs)?;
    let prints_games = exports.as_ref().is_some_and(Exports::takes_standard_output);
    if common.json && prints_games {
        let problem = Problem::new("the games and the JSON cannot both go to standard output");
        return Err(problem.with_help("name a file with --save").into());
    }
    // What is for people keeps out of the way of any games that are being printed.
    let say = |console: &mut Console, text: &str| {
        if prints_games {
            console.aside(text);
            return Ok(());
        }
        console.print(text)
    };
    let is_writing = page.is_some() || exports.is_some() && !prints_games;
    let narrates_one =
        files.len() == 1 && !arguments.summary && exports.is_none() && page.is_none();
    let replayer = Replayer::new(given, &common.set, arguments.games.options());
    let (mut replayer, mut is_whole) =
        (if page.is_some() { replayer.drawing() } else { replayer }, true);
    for (path, game) in
        files.iter().flat_map(|path| arguments.games.games_in(path).map(move |it| (path, it)))
    {
        let narrates = !common.json && (arguments.verbose || narrates_one && game.is_alone());
        is_whole &= !game.ends_reading();
        let replayed = replayer.replay(game);
        for ply in narrates.then(|| replayed.story()).into_iter().flatten() {
            if console.is_closed() {
                break;
            }
            say(console, &ply)?;
        }
        let is_repeat = replayed.repeats_a_failure() && !arguments.verbose;
        if is_repeat {
            console.note(replayed.status());
            replayed
                .problems()
                .iter()
                .filter(|it| !it.is_error())
                .for_each(|it| console.report(it));
        } else {
            console.tell(&replayed);
        }
        exports.iter_mut().try_for_each(|it| it.add(replayer.games(), &replayed, console))?;
        if common.json {
            console.json(&replayed)?
        } else if !is_repeat || arguments.summary {
            say(console, &replayed.to_string())?
        }
        // Nobody is listening, and standard input may have no end.
        if console.is_closed() && is_standard_stream(path) && !is_writing {
            return Ok(());
        }
    }
    if replayer.games() > 1 && !common.json {
        let causes = replayer.causes();
        let more = if causes.is_empty() || arguments.summary || arguments.verbose {
            ""
        } else {
            "--summary has a line for every game.\n"
        };
        say(console, &format!("\n{causes}{more}{replayer}\n"))?;
    }
    replayer.require_evidence()?;
    page.map(|it| it.finish_sealed(replayer.page())).transpose()?;
    exports.map_or(Ok(()), |it| it.finish(replayer.games(), is_whole, console))
}
