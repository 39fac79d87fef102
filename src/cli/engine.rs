//! `sow engine`: chess's UCI with the moves and positions of Oware Game Notation, as Aualé speaks it.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sowlang::text::{printable, quoted};
use sowlang::{Error, Game, Move, Player, Problem, RuleOption, Ruleset, Thought, Watcher};

use super::Common;
use crate::disk::is_standard_stream;

/// It has room for a game of a million plies.
const LONGEST_LINE: u64 = 4 << 20;
/// With a clock and no `movestogo`, the time is shared among so many moves.
const MOVES_TO_GO: u64 = 25;

fn say(line: &str) {
    // If nobody reads, the input ends too.
    let _ = writeln!(io::stdout(), "{}", printable(line).replace('\n', " "));
}

struct Engine {
    rules: Ruleset,
    /// `None` after a position that could not be read, so that no move is given for another.
    game: Option<Game>,
    search: Option<Search>,
}

struct Search {
    thread: JoinHandle<()>,
    stop: Arc<AtomicBool>,
    is_endless: bool,
}

pub(super) fn run(path: &Path, common: &Common) -> Result<(), Error> {
    if is_standard_stream(path) || common.json {
        return Err(
            Problem::new("an engine needs standard input and output for its protocol").into()
        );
    }
    let rules = fitting(common.load(path)?)?;
    let (mut engine, mut input) =
        (Engine { game: Some(Game::new(&rules)), rules, search: None }, io::stdin().lock());
    loop {
        let mut line = Vec::new();
        let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        let line = String::from_utf8_lossy(&line);
        let words: Vec<_> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        if !matches!(read, Ok(1..)) || words == ["quit"] {
            engine.finish(!words.is_empty());
            return Ok(());
        }
        if let Err(error) = engine.obey(&words) {
            say(&format!("info string {error}"));
        }
    }
}

fn fitting(rules: Ruleset) -> Result<Ruleset, Problem> {
    match rules.why_moves_are_not_letters() {
        Some(why) => Err(Problem::new(format!(
            "{} does not fit this protocol, in which a move is one letter: {why}",
            rules.title()
        ))),
        None => Ok(rules),
    }
}

fn declaration(RuleOption { name, value, values, range, .. }: &RuleOption) -> String {
    let kind = match (range, values.as_deref().unwrap_or_default()) {
        (Some((least, most)), _) => format!("spin default {value} min {least} max {most}"),
        _ if ["true", "false"].contains(&&**value) => format!("check default {value}"),
        (_, values) => format!("combo default {value} var {}", values.join(" var ")),
    };
    format!("option name {name} type {kind}")
}

impl Engine {
    fn obey(&mut self, words: &[&str]) -> Result<(), Error> {
        if matches!(words, ["setoption" | "ucinewgame" | "position" | "go", ..]) {
            self.finish(false);
        }
        match words {
            [] | ["debug" | "register", ..] => {}
            ["uci"] => {
                say(&format!("id name sow {} ({})", env!("CARGO_PKG_VERSION"), self.rules.title()));
                say("id author the authors of sow");
                self.rules.options().iter().for_each(|it| say(&declaration(it)));
                say("uciok");
            }
            ["isready"] => say("readyok"),
            ["setoption", "name", name, "value", value] if self.rules.has_option(name) => {
                self.rules = fitting(self.rules.with_options([(name, value)])?)?;
                self.game = Some(Game::new(&self.rules));
            }
            // A host sets its own usual options, such as the size of a table.
            ["setoption", ..] => {}
            ["ucinewgame"] => self.game = Some(Game::new(&self.rules)),
            ["position", rest @ ..] => {
                self.game = None;
                self.game = Some(self.position(rest)?);
            }
            ["go", rest @ ..] => self.go(rest),
            ["stop" | "ponderhit"] => self.finish(true),
            [word, ..] => {
                return Err(Problem::new(format!("{} is no command", quoted(word))).into());
            }
        }
        Ok(())
    }

    fn position(&self, words: &[&str]) -> Result<Game, Error> {
        let (start, moves) =
            words.split_at(words.iter().position(|it| *it == "moves").unwrap_or(words.len()));
        let mut game = match start {
            ["startpos"] => Game::new(&self.rules),
            ["fen", position @ ..] => Game::from_position(&self.rules, &position.join(" "))?,
            _ => {
                return Err(
                    Problem::new("a position is `startpos`, or `fen` and its counts").into()
                );
            }
        };
        for (letter, number) in moves.iter().skip(1).flat_map(|it| it.chars()).zip(1..) {
            let ply = game
                .find_move(&letter.to_string())
                .map_err(|it| Problem::new(format!("ply {number}: {it}")))?;
            game.play(&ply)?;
        }
        Ok(game)
    }

    fn go(&mut self, words: &[&str]) {
        let number = |name| {
            words
                .iter()
                .skip_while(|it| **it != name)
                .nth(1)
                .map(|it| it.parse::<u64>().unwrap_or(0))
        };
        let is_south = self.game.as_ref().is_some_and(|it| it.mover() == Player::South);
        let (left, gain) = if is_south { ("wtime", "winc") } else { ("btime", "binc") };
        let share = |left: u64| {
            (left / number("movestogo").unwrap_or(MOVES_TO_GO).max(1))
                .saturating_add(number(gain).unwrap_or(0))
                .min(left / 2)
        };
        let (time, depth) = (number("movetime").or(number(left).map(share)), number("depth"));
        let is_endless = words.contains(&"infinite")
            || words.contains(&"ponder")
            || time.is_none() && depth.is_none();
        let time = time.filter(|_| !is_endless).map(Duration::from_millis);
        let depth = depth.map_or(u32::MAX, |it| it.clamp(1, u32::MAX.into()) as u32);
        let (game, stop) = (self.game.clone(), Arc::new(AtomicBool::new(false)));
        let mut teller = Teller { game, stop: stop.clone(), began: Instant::now() };
        let thread = thread::spawn(move || {
            let thought = teller.game.clone().and_then(|it| it.think(depth, time, &mut teller));
            // The protocol has such a search give no move until it is asked for one.
            while is_endless && !teller.wants_it_stopped() {
                thread::park();
            }
            say(&match &thought.map(|it| it.line).unwrap_or_default()[..] {
                [] => "bestmove 0000".into(),
                line @ [_] => format!("bestmove {}", teller.letters(line)),
                line => format!(
                    "bestmove {} ponder {}",
                    teller.letters(&line[..1]),
                    teller.letters(&line[1..2])
                ),
            });
        });
        self.search = Some(Search { thread, stop, is_endless });
    }

    /// Waits for the search's move. One that has no end of its own is always stopped.
    fn finish(&mut self, at_once: bool) {
        let Some(Search { thread, stop, is_endless }) = self.search.take() else { return };
        stop.store(at_once || is_endless, Relaxed);
        thread.thread().unpark();
        let _ = thread.join();
    }
}

struct Teller {
    game: Option<Game>,
    stop: Arc<AtomicBool>,
    began: Instant,
}

impl Teller {
    fn letters(&self, line: &[Move]) -> String {
        self.game.iter().flat_map(|game| line.iter().map(|it| game.notation(it))).collect()
    }
}

impl Watcher for Teller {
    fn hear(&mut self, Thought { depth, positions, score, line, .. }: &Thought) {
        let (time, line) = (self.began.elapsed().as_millis(), self.letters(line));
        say(&format!(
            "info depth {depth} nodes {positions} time {time} score cp {score} pv {line}"
        ));
    }

    fn wants_it_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }
}
