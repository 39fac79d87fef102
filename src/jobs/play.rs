//! A game that people play, a choice at a time: for `sow play` and the workbench.

use std::fmt;
use std::time::Duration;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Serialize, Serializer};

use super::{Report, example};
use crate::analysis::choosing::{Choosing, Question, choose};
use crate::analysis::players::{Strategy, fresh_seed};
use crate::board::Player;
use crate::diagnostic::{Error, Problem};
use crate::engine::{Game, Move};
use crate::program::Ruleset;
use crate::records::reader::Transcripts;
use crate::records::writing::{Form, Remarks};
use crate::report::diagram;
use crate::report::drawing::animation::Animation;
use crate::text::words::wrapped;

/// A game with its moves, which can be taken back and saved. A *person* is known by the side on which
/// they began, since some games let the two change seats.
///
/// ```
/// let mut session = sowlang::Session::new(sowlang::Game::new(&sowlang::Ruleset::load("bao")?), None);
/// assert!(!session.enter("A6")?);
/// assert_eq!(session.question().unwrap().question, "Which way?");
/// assert!(session.enter("cw")? && session.moves() == ["A6:cw"]);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub struct Session {
    pub(crate) start: Game,
    pub(crate) game: Game,
    moves: Vec<Move>,
    /// The person who made each move.
    pub(crate) people: Vec<Player>,
    pub(crate) is_swapped: bool,
    /// A move that waits for a choice.
    begun: String,
    /// The heading and the pictures of the last ply.
    pub(crate) last: (String, Animation),
    remarks: Remarks,
    random: Pcg64Mcg,
}

impl Session {
    /// The `seed` is for lots and for the computer's choice among equal moves; without it, a new one is used.
    pub fn new(start: Game, seed: Option<u64>) -> Session {
        Session {
            game: start.clone(),
            moves: Vec::new(),
            people: Vec::new(),
            is_swapped: false,
            begun: String::new(),
            last: ("At the start".into(), Animation::still(&start)),
            remarks: Remarks::default(),
            random: Pcg64Mcg::seed_from_u64(seed.unwrap_or_else(fresh_seed)),
            start,
        }
    }

    /// Goes on with the one game in a record, under its own options but for the `settings` that overrule them.
    pub fn resume(
        rules: &Ruleset,
        settings: &[(String, String)],
        (name, record): (&str, &str),
        seed: Option<u64>,
    ) -> Result<Session, Error> {
        let mut games = Transcripts::new(name, record.as_bytes())?;
        let (Some(transcript), None) = (games.next(), games.next()) else {
            return Err(
                Problem::new(format!("{name} must hold exactly one game to go on with")).into()
            );
        };
        let transcript = transcript?;
        let replay = transcript
            .replay(&transcript.options_applied(rules, settings)?, &mut Default::default())?;
        if let Some(disagreement) = replay.disagreement() {
            return Err(disagreement.problem().clone().into());
        }
        let mut remarks = Remarks { early_result: None, ..transcript.remarks(&replay.reading) };
        // The file may be written over, so what stands above the game is kept too.
        let above: Vec<_> = record.lines().take(transcript.source.lines_before).collect();
        remarks.comments.insert(0, (0, above.join(" ")));
        let mut session = Session { remarks, ..Session::new(replay.reading.start(), seed) };
        replay.reading.moves.iter().for_each(|it| session.make(it));
        Ok(session)
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The moves so far.
    pub fn moves(&self) -> Vec<String> {
        self.moves.iter().map(|it| self.game.notation(it)).collect()
    }

    /// The people who take part: South alone in a solitaire.
    pub fn people(&self) -> &'static [Player] {
        self.game.program().table.players()
    }

    /// The person whose turn it is.
    pub fn person_to_move(&self) -> Player {
        if self.is_swapped { self.game.mover().opponent() } else { self.game.mover() }
    }

    fn make(&mut self, ply: &Move) {
        let heading = diagram::ply_heading(&self.game, ply);
        self.moves.push(ply.clone());
        self.people.push(self.person_to_move());
        self.last = (heading, Animation::play(&mut self.game, ply));
        self.is_swapped ^= self.last.1.swaps_seats;
        self.begun.clear();
    }

    /// Plays a whole move, with its lots as they are written.
    pub fn play(&mut self, written: &str) -> Result<(), Error> {
        self.game.find_move(written).map(|ply| self.make(&ply))
    }

    /// Takes a move, its start, or the answer to [`Session::question`], and draws any lots. Says whether
    /// a move has now been made.
    pub fn enter(&mut self, typed: &str) -> Result<bool, Error> {
        let begun = self.begun.split(':').filter(|it| !it.is_empty());
        let typed = typed.split([':', ' ']).filter(|it| !it.is_empty());
        let (settled, written) =
            (begun.clone().count(), begun.chain(typed).collect::<Vec<_>>().join(":"));
        let found = self.game.find_move(&written);
        if let Some(raced) = found.as_ref().ok().filter(|it| it.interleaving.is_some()) {
            self.make(raced);
            return Ok(true);
        }
        let found = found.map(|it| self.game.notation(&it));
        if let Some(is_made) = self.choose(found.as_ref().unwrap_or(&written), settled) {
            return Ok(is_made);
        }
        let other = Some(written.to_uppercase())
            .filter(|it| *it != written)
            .unwrap_or(written.to_lowercase());
        let is_slip = choose(&self.game, &other, settled, &mut self.random).is_some();
        let problem = Problem::new(found.err().map(|it| it.to_string()).unwrap_or_default());
        Err(problem
            .with_help(if is_slip { format!("did you mean {other}?") } else { String::new() })
            .into())
    }

    /// Goes on from the `begun` of a [`Question`], whose lots stand. `None` if no legal move starts so.
    pub(crate) fn go_on_from(&mut self, begun: &str) -> Option<bool> {
        self.choose(begun, usize::MAX)
    }

    fn choose(&mut self, begun: &str, settled: usize) -> Option<bool> {
        match choose(&self.game, begun, settled, &mut self.random)? {
            Choosing::Done(index) => self.make(&self.game.legal_moves()[index].clone()),
            Choosing::Asks(question) => {
                self.begun = question.begun;
                return Some(false);
            }
        }
        Some(true)
    }

    /// What the player to move must say next; `None` once the game is over.
    pub fn question(&mut self) -> Option<Question> {
        match choose(&self.game, &self.begun, usize::MAX, &mut self.random)? {
            Choosing::Asks(question) => Some(question),
            Choosing::Done(_) => None,
        }
    }

    /// The move that was begun, as far as the choice that it waits for.
    pub(crate) fn in_mid_move(&self) -> Option<Animation> {
        let (begun, moves) = (format!("{}:", self.begun), self.game.legal_moves());
        let like = moves.iter().find(|it| self.game.notation(it).starts_with(&begun))?;
        Animation::until_choice(&self.game, like, self.begun.matches(':').count())
    }

    /// The move that the computer would make in this time. A move that was begun is given up.
    pub fn think(&mut self, strategy: Strategy, time: Duration) -> Option<String> {
        self.begun.clear();
        Some(self.game.notation(&strategy.pick(&self.game, time, &mut self.random)?))
    }

    /// Gives up a move that was begun, or else goes back to before the last move of one of these people.
    /// Gives the number of plies that were taken back, or `None` if there was nothing to undo.
    pub fn undo(&mut self, people: &[Player]) -> Option<usize> {
        if !std::mem::take(&mut self.begun).is_empty() {
            return Some(0);
        }
        let kept = self.people.iter().rposition(|it| people.contains(it))?;
        let (remarks, random) = (self.remarks.clone(), self.random.clone());
        let before = std::mem::replace(
            self,
            Session { remarks, random, ..Session::new(self.start.clone(), Some(0)) },
        );
        self.remarks.comments.retain(|(after, _)| *after <= kept);
        before.moves[..kept].iter().for_each(|it| self.make(it));
        Some(before.moves.len() - kept)
    }

    /// The last ply in words.
    pub fn story(&self) -> String {
        self.last
            .1
            .told
            .iter()
            .fold(format!("{}\n", self.last.0), |text, it| text + &wrapped("   ", it))
    }

    /// The board, drawn in text.
    pub fn diagram(&self) -> String {
        diagram::board(&self.game, "  ")
    }

    /// Who is to move, or how the game ended.
    pub fn standing(&self) -> String {
        diagram::standing(&self.game)
    }

    /// The game so far, as a record.
    pub fn record(&self, form: Form) -> Result<String, Problem> {
        form.write(&self.start, &self.moves, &self.remarks)
    }

    /// The last move as an `example`, to add to a ruleset.
    pub fn example(&self) -> Result<String, Error> {
        let (_, earlier) =
            self.moves.split_last().ok_or_else(|| Problem::new("play a move first"))?;
        let mut before = self.start.clone();
        earlier.iter().try_for_each(|ply| before.play(ply))?;
        Ok(example::write(&self.start, &self.moves, &before, &self.game)?)
    }
}

/// As its [`Game`], with `moves`.
impl Serialize for Session {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            game: &'a Game,
            moves: Vec<String>,
        }
        Json { game: &self.game, moves: self.moves() }.serialize(serializer)
    }
}

impl fmt::Display for Session {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.standing(), self.game.position())
    }
}

impl Report for Session {}
