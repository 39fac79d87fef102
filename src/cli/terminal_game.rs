//! A game in the terminal: what is typed, and what is said in return.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::output::{Console, Failure, Verdict};
use crate::analysis::choosing::{Choosing, choose};
use crate::analysis::players::{STRONGEST, Strategy};
use crate::board::Player;
use crate::catalogue::unreadable;
use crate::diagnostic::Problem;
use crate::disk::{Outputs, resolved, rewrite, unwritable};
use crate::engine::{Game, Move};
use crate::limits;
use crate::records::writing::{Form, Remarks};
use crate::report::drawing::animation::Animation;
use crate::report::{diagram, explanation, wrapped};
use crate::text::decode::printable;
use crate::text::words::{capitalised, count};

const LONGEST_LINE: u64 = 4096;
/// Plies that the computer makes in a row before the game is left unfinished.
const UNATTENDED_PLIES: usize = 5000;
const ANSWERS_SHOWN: usize = 40;
const HELP: &str = "\
Type a move, or:
  hint       ask the computer
  undo       take back your last move
  save FILE  write the game as a record
  rules      read the rules
  quit       stop
Put / before one of these if the game has a move of that name.
";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seat {
    Person,
    Computer(Strategy),
}

impl std::str::FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> Result<Seat, String> {
        match &*text.to_lowercase() {
            "person" | "human" => Ok(Seat::Person),
            text => Strategy::of_strength(text)
                .map(Seat::Computer)
                .map_err(|why| format!("{why}; or person")),
        }
    }
}

/// All that is settled before the first move.
pub(super) struct Settings {
    pub(super) start: Game,
    /// Who begins on each side.
    pub(super) seats: [Seat; 2],
    pub(super) remarks: Remarks,
    /// The file that the game came from, which it may be saved to again.
    pub(super) resumed: Option<PathBuf>,
    pub(super) outputs: Outputs,
    pub(super) time: Duration,
    pub(super) seed: u64,
    /// Standard output is kept for the JSON.
    pub(super) is_aside: bool,
}

pub(super) struct TerminalGame<'a> {
    console: &'a mut Console,
    settings: Settings,
    game: Game,
    moves: Vec<Move>,
    /// Who made each move.
    movers: Vec<Seat>,
    /// Who sits on each side now.
    seats: [Seat; 2],
    /// A move that waits for a choice.
    begun: String,
    saving: Option<PathBuf>,
    /// What each file of this game held when it was last read or written.
    records: BTreeMap<PathBuf, Vec<u8>>,
    has_changed: bool,
    random: Pcg64Mcg,
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    let (file, mut bytes) = (path.is_file().then(|| File::open(path).ok())??, Vec::new());
    file.take(limits::GAME_BYTES as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// `None` at the end of the input.
fn read_line() -> Result<Option<String>, Problem> {
    let mut line = Vec::new();
    let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
    match read.map_err(|error| unreadable("standard input", &error))? as u64 {
        0 => Ok(None),
        LONGEST_LINE => Err(Problem::new(format!("a line is over {LONGEST_LINE} bytes"))),
        _ => Ok(Some(printable(String::from_utf8_lossy(&line).trim()))),
    }
}

impl<'a> TerminalGame<'a> {
    pub(super) fn new(
        settings: Settings,
        moves: Vec<Move>,
        console: &'a mut Console,
    ) -> TerminalGame<'a> {
        let resumed = settings.resumed.as_ref().and_then(|it| Some((resolved(it), contents(it)?)));
        let mut game = TerminalGame {
            console,
            game: settings.start.clone(),
            moves: Vec::new(),
            movers: Vec::new(),
            seats: settings.seats,
            begun: String::new(),
            saving: None,
            has_changed: false,
            records: resumed.into_iter().collect(),
            random: Pcg64Mcg::seed_from_u64(settings.seed),
            settings,
        };
        game.retrace(moves);
        game
    }

    fn say(&mut self, text: &str) -> Result<(), Failure> {
        if self.settings.is_aside {
            self.console.aside(text);
            return Ok(());
        }
        self.console.print(text)?;
        self.console.flush()
    }

    fn draw(&mut self) -> Result<(), Failure> {
        self.say(&format!("{}\n", diagram::board(&self.game, "  ")))
    }

    pub(super) fn play(mut self) -> Result<(Game, Vec<Move>), Failure> {
        self.say(&format!("{}. Type a move, or `help`.\n\n", self.game.rules.title()))?;
        self.draw()?;
        let mut unattended = 0;
        while !self.console.is_closed() {
            let players = self.game.program().table.players();
            let is_watched = players.iter().any(|it| self.seats[it.index()] == Seat::Person);
            let prompt = match (self.game.outcome(), self.seats[self.game.mover().index()]) {
                (Some(_), _) if !is_watched => break,
                (Some(_), _) => {
                    format!("{}. (undo, save FILE, quit)", diagram::standing(&self.game))
                }
                (None, Seat::Person) => self.question(),
                (None, Seat::Computer(_)) if unattended == UNATTENDED_PLIES => {
                    self.say(&format!("Stopped after {}.\n", count(unattended, "ply")))?;
                    break;
                }
                (None, Seat::Computer(strategy)) => {
                    unattended += 1;
                    let Some(ply) = strategy.pick(&self.game, self.settings.time, &mut self.random)
                    else {
                        break;
                    };
                    self.make(ply)?;
                    continue;
                }
            };
            unattended = 0;
            self.say(&format!("{}> ", wrapped("", &prompt)))?;
            match read_line()? {
                Some(line) if self.obey(&line)? => {}
                _ => break,
            }
        }
        self.say(&format!("\n{}: {}\n", diagram::standing(&self.game), self.game.position()))?;
        Ok((self.game, self.moves))
    }

    fn question(&mut self) -> String {
        let (question, answers) =
            match choose(&self.game, &self.begun, usize::MAX, &mut self.random) {
                Some(Choosing::Asks { question, answers, .. }) => (question, answers),
                _ => Default::default(),
            };
        let mut shown = answers[..answers.len().min(ANSWERS_SHOWN)].join(" ");
        shown.extend(
            answers.last().filter(|_| answers.len() > ANSWERS_SHOWN).map(|it| format!(" … {it}")),
        );
        match self.begun.as_str() {
            "" => format!("{}: {shown}", diagram::standing(&self.game)),
            begun => format!("{begun}. {question} {shown}"),
        }
    }

    /// Whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool, Failure> {
        let typed = line.split([':', ' ']).filter(|it| !it.is_empty());
        let begun = Some(self.begun.as_str()).filter(|it| !it.is_empty());
        let written = begun.into_iter().chain(typed).collect::<Vec<_>>().join(":");
        let found = self.game.find_move(&written).map(|it| self.game.notation(&it));
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let settled = begun.map_or(0, |it| it.split(':').count());
        match choose(&self.game, found.as_ref().unwrap_or(&written), settled, &mut self.random) {
            Some(Choosing::Done(ply)) => self.make(ply)?,
            Some(Choosing::Asks { begun, .. }) => self.begun = begun,
            None => match &*word.trim_start_matches('/').to_lowercase() {
                "quit" | "exit" => return Ok(false),
                "help" | "?" => self.say(HELP)?,
                "rules" => {
                    self.say(&explanation::text(&explanation::sections(&self.game.rules)))?
                }
                "hint" => self.hint()?,
                "undo" => self.undo()?,
                "save" if rest.trim().is_empty() => self.say("Name a file: save game.ogn\n")?,
                "save" => match self.save_as(Path::new(rest.trim().trim_matches('"'))) {
                    Ok(()) => self.say("Saved, and saved again after each move.\n")?,
                    Err(problem) => self.console.report(&problem),
                },
                _ => {
                    let why = found.err().map(|it| it.to_string()).unwrap_or_default();
                    let other = written.to_uppercase();
                    let other = if other == written { written.to_lowercase() } else { other };
                    let is_slip = choose(&self.game, &other, settled, &mut self.random).is_some();
                    let advice = if is_slip {
                        format!("did you mean {other}?")
                    } else {
                        "`help` lists the commands.".into()
                    };
                    self.say(&format!("Not played: {why}. {}\n", capitalised(&advice)))?;
                }
            },
        }
        Ok(true)
    }

    fn hint(&mut self) -> Result<(), Failure> {
        match STRONGEST.pick(&self.game, self.settings.time, &mut self.random) {
            Some(ply) => {
                let ply = self.game.notation(&self.game.legal_moves()[ply]);
                self.begun.clear();
                self.say(&format!("The computer would play {ply}.\n"))
            }
            None => self.say("The game is over.\n"),
        }
    }

    fn undo(&mut self) -> Result<(), Failure> {
        if !std::mem::take(&mut self.begun).is_empty() {
            return Ok(());
        }
        let Some(kept) = self.movers.iter().rposition(|seat| *seat == Seat::Person) else {
            return self.say("There is no move of yours to take back.\n");
        };
        let taken = count(self.moves.len() - kept, "ply");
        self.retrace(self.moves[..kept].to_vec());
        self.settings.remarks.comments.retain(|(after, _)| *after <= kept);
        self.keep();
        self.say(&format!("Took back {taken}.\n"))?;
        self.draw()
    }

    fn retrace(&mut self, moves: Vec<Move>) {
        (self.game, self.seats) = (self.settings.start.clone(), self.settings.seats);
        (self.moves, self.movers) = Default::default();
        for ply in moves {
            if let Some(index) = self.game.index_of(&ply) {
                self.advance(index);
            }
        }
    }

    fn advance(&mut self, ply: usize) -> Animation {
        self.moves.push(self.game.legal_moves()[ply].clone());
        self.movers.push(self.seats[self.game.mover().index()]);
        let animation = Animation::play(&mut self.game, ply);
        if animation.swaps_seats {
            self.seats.swap(Player::South.index(), Player::North.index());
        }
        animation
    }

    fn make(&mut self, ply: usize) -> Result<(), Failure> {
        let (number, mover) = (self.game.plies() + 1, self.game.mover());
        let name = self.game.notation(&self.game.legal_moves()[ply]);
        let story: String = self.advance(ply).told.iter().map(|it| wrapped("   ", it)).collect();
        self.begun.clear();
        self.keep();
        self.say(&format!("\n{number}. {mover} plays {name}\n{story}"))?;
        self.draw()
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Result<(), Problem> {
        Form::of(path)?;
        // The record that was resumed may say more than a copy would, so it stays until a move is made.
        let is_resumed =
            self.settings.resumed.as_ref().is_some_and(|it| resolved(it) == resolved(path));
        if !is_resumed || self.has_changed {
            self.write(path)?;
        }
        self.saving = Some(path.into());
        Ok(())
    }

    /// This game's own record is written over, unless something else has changed it.
    fn write(&mut self, path: &Path) -> Result<(), Problem> {
        let Settings { start, remarks, outputs, .. } = &self.settings;
        let record = Form::of(path)?.write(start, &self.moves, remarks)?;
        match self.records.get(&resolved(path)).filter(|_| path.exists()) {
            None => outputs.create(path)?.finish_with(&record)?,
            Some(own) if contents(path).as_ref() == Some(own) => rewrite(path, &record)?,
            Some(_) => {
                let problem = unwritable(path, "something else has changed it");
                return Err(problem.with_help("choose another name"));
            }
        }
        self.records.insert(resolved(path), record.into());
        Ok(())
    }

    /// A full disk does not end the game, which can still be saved elsewhere.
    fn keep(&mut self) {
        self.has_changed = true;
        if let Some(Err(problem)) = self.saving.clone().map(|path| self.write(&path)) {
            self.console.note(Verdict::Unreadable);
            self.console.report(&problem.with_help("`save FILE` keeps the game elsewhere"));
        }
    }
}
