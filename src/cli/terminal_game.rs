//! A game in the terminal: what is typed, and what is said in return.

use std::path::Path;
use std::time::Duration;

use miette::Diagnostic;
use sowlang::text::{as_sentence, count, wrapped};
use sowlang::{Error, Player, Question, Session, Strategy};

use super::console::{Console, read_line};
use super::scoresheet::Scoresheet;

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

pub(super) struct TerminalGame<'a> {
    pub(super) console: &'a mut Console,
    pub(super) session: Session,
    pub(super) scoresheet: Scoresheet,
    /// Who begins on each side.
    pub(super) seats: [Seat; 5],
    pub(super) time: Duration,
    /// Standard output is kept for the JSON.
    pub(super) is_aside: bool,
}

impl TerminalGame<'_> {
    fn say(&mut self, text: &str) -> Result<(), Error> {
        if self.is_aside {
            self.console.aside(text);
            return Ok(());
        }
        self.console.print(text)?;
        self.console.flush()
    }

    fn people(&self) -> Vec<Player> {
        self.session
            .people()
            .iter()
            .copied()
            .filter(|it| self.seats[it.index()] == Seat::Person)
            .collect()
    }

    pub(super) fn play(mut self) -> Result<Session, Error> {
        let (title, board) = (self.session.game().rules().title(), self.session.diagram());
        self.say(&format!("{title}. Type a move, or `help`.\n\n{board}\n"))?;
        let mut unattended = 0;
        while !self.console.is_closed() {
            let prompt = match (
                self.session.game().outcome(),
                self.seats[self.session.person_to_move().index()],
            ) {
                (Some(_), _) if self.people().is_empty() => break,
                (Some(_), _) => format!("{}. (undo, save FILE, quit)", self.session.standing()),
                (None, Seat::Person) => self.question(),
                (None, Seat::Computer(_)) if unattended == UNATTENDED_PLIES => {
                    self.say(&format!("Stopped after {}.\n", count(unattended, "ply")))?;
                    break;
                }
                (None, Seat::Computer(strategy)) => {
                    let Some(ply) = self.session.think(strategy, self.time) else { break };
                    unattended += 1;
                    self.session.play(&ply)?;
                    self.changed(&format!("\n{}", self.session.story()))?;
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
        self.say(&format!("\n{}", self.session))?;
        Ok(self.session)
    }

    fn question(&mut self) -> String {
        let Some(Question { begun, question, answers, .. }) = self.session.question() else {
            return String::new();
        };
        let mut shown = answers[..answers.len().min(ANSWERS_SHOWN)].join(" ");
        shown.extend(
            answers.last().filter(|_| answers.len() > ANSWERS_SHOWN).map(|it| format!(" … {it}")),
        );
        match begun.as_str() {
            "" => format!("{}: {shown}", self.session.standing()),
            begun => format!("{begun}. {question} {shown}"),
        }
    }

    /// Whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool, Error> {
        let refusal = match self.session.enter(line) {
            Ok(true) => return self.changed(&format!("\n{}", self.session.story())).map(|()| true),
            Ok(false) => return Ok(true),
            Err(refusal) => refusal,
        };
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match &*word.trim_start_matches('/').to_lowercase() {
            "quit" | "exit" => return Ok(false),
            "help" | "?" => self.say(HELP)?,
            "rules" => self.say(&sowlang::explain(self.session.game().rules()).to_string())?,
            "hint" => match self.session.think(Strategy::STRONGEST, self.time) {
                Some(ply) => self.say(&format!("The computer would play {ply}.\n"))?,
                None => self.say("The game is over.\n")?,
            },
            "undo" => match self.session.undo(&self.people()) {
                Some(0) => {}
                Some(plies) => self.changed(&format!("Took back {}.\n", count(plies, "ply")))?,
                None => self.say("There is no move of yours to take back.\n")?,
            },
            "save" if rest.trim().is_empty() => self.say("Name a file: save game.ogn\n")?,
            "save" => match self
                .scoresheet
                .save_as(Path::new(rest.trim().trim_matches('"')), &self.session)
            {
                Ok(()) => self.say("Saved, and saved again after each move.\n")?,
                Err(problem) => self.console.report(&problem),
            },
            _ => {
                let help = refusal.problems()[0].help();
                let advice = help
                    .map_or("`help` lists the commands.".into(), |it| as_sentence(&it.to_string()));
                self.say(&format!("Not played: {refusal}. {advice}\n"))?;
            }
        }
        Ok(true)
    }

    /// A full disk does not end the game, which can still be saved elsewhere.
    fn changed(&mut self, news: &str) -> Result<(), Error> {
        if let Err(problem) = self.scoresheet.update(&self.session) {
            self.console.refuse(&problem.with_help("`save FILE` keeps the game elsewhere"));
        }
        self.say(&format!("{news}{}\n", self.session.diagram()))
    }
}
