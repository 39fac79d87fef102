//! `sow play`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};

use super::Common;
use super::output::{Console, Failure};
use super::setup::Setup;
use super::terminal_game::{Seat, Settings, TerminalGame};
use crate::analysis::players::fresh_seed;
use crate::catalogue::unreadable;
use crate::diagnostic::{Error, Problem};
use crate::disk::is_standard_stream;
use crate::engine::{Game, Move};
use crate::limits;
use crate::program::Ruleset;
use crate::records::reader::Transcripts;
use crate::records::replaying::ReplayOptions;
use crate::records::writing::Remarks;
use crate::report::json::game_json;
use crate::text::decode::read_text;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// Who begins as South: person, or the computer as random, easy, medium, hard or search:N
    #[arg(long, value_name = "PLAYER", default_value = "person")]
    south: Seat,
    /// Who begins as North
    #[arg(long, value_name = "PLAYER", default_value = "medium")]
    north: Seat,
    /// Go on with the game in this record
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    resume: Option<PathBuf>,
    /// Keep the game in this file after every move, as a trace if it ends in .jsonl and else as OGN
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The longest that the computer thinks about a move or a hint
    #[arg(long, value_name = "SECONDS", default_value_t = 2, value_parser = value_parser!(u16).range(1..))]
    time: u16,
    /// The seed of lots, and of the computer's choice among equal moves [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let files = [Some(&arguments.setup.rules), arguments.resume.as_ref(), arguments.save.as_ref()];
    if files.into_iter().flatten().any(|path| is_standard_stream(path)) {
        return Err(Problem::new(
            "`play` talks on standard input and output, so - is no file here",
        )
        .into());
    }
    let rules = common.load(&arguments.setup.rules)?;
    let Some(start) = arguments.setup.start(&rules, console)? else { return Ok(()) };
    let (start, moves, remarks) = match &arguments.resume {
        Some(path) => resumed(path, &rules, common)?,
        None => (start, Vec::new(), Remarks::default()),
    };
    let settings = Settings {
        start,
        seats: [arguments.south, arguments.north],
        remarks,
        resumed: arguments.resume.clone(),
        outputs: common.outputs(Some(&rules), []),
        time: Duration::from_secs(arguments.time.into()),
        seed: arguments.seed.unwrap_or_else(fresh_seed),
        is_aside: common.json,
    };
    let mut game = TerminalGame::new(settings, moves, console);
    arguments.save.as_deref().map(|path| game.save_as(path)).transpose()?;
    let (game, moves) = game.play()?;
    if common.json {
        let mut json = game_json(&game);
        json["moves"] = moves.iter().map(|ply| game.notation(ply)).collect();
        return console.json(&json);
    }
    Ok(())
}

fn resumed(
    path: &Path,
    rules: &Ruleset,
    common: &Common,
) -> Result<(Game, Vec<Move>, Remarks), Error> {
    let name = path.to_string_lossy();
    let text = File::open(path).and_then(|file| read_text(file, limits::GAME_BYTES));
    let text = text.map_err(|error| unreadable(&name, &error))?;
    let mut games = Transcripts::new(&name, text.as_bytes())?;
    let (Some(transcript), false) = (games.next(), games.has_more()) else {
        return Err(Problem::new(format!("{name} must hold exactly one game to go on with")).into());
    };
    let transcript = transcript?;
    let rules = common.for_record(rules, &transcript)?;
    let replay = transcript.replay(&rules, &mut ReplayOptions::default())?;
    if let Some(disagreement) = replay.disagreement() {
        return Err(disagreement.problem().clone().into());
    }
    let mut remarks = Remarks { early_result: None, ..transcript.remarks(&replay.reading) };
    // The file may be written over, so what stands above the game is kept too.
    let above: Vec<_> = text.lines().take(transcript.source.lines_before).collect();
    remarks.comments.insert(0, (0, above.join(" ")));
    Ok((replay.reading.start(), replay.reading.moves, remarks))
}
