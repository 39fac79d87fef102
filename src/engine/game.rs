//! A game in progress: the engine's public face.

use super::evaluate::{Meter, View};
use super::event::{Observer, Unobserved};
use super::history::History;
use super::legality::legal_moves;
use super::moves::{Interleaving, Move, Opening};
use super::notation;
use super::outcome::Outcome;
use super::position::Position;
use super::turn::{Flow, Halt, Turn};
use crate::board::{ByPlayer, Player};
use crate::diagnostic::{Error, Problem, Span};
use crate::limits;
use crate::program::{Program, RuleId, Ruleset, Test};
use crate::syntax::moment::Moment;
use crate::text::words::{list, quoted};

/// A game under some ruleset, from a start to wherever it has come.
///
/// ```
/// use sowlang::{Game, Player, Ruleset};
///
/// let mut game = Game::new(&Ruleset::load("kalah")?);
/// let third_pit = game.find_move("C")?;
/// game.play(&third_pit)?;
/// assert_eq!(game.position(), "4-4-0-5-5-5-4-4-4-4-4-4-1-0-S");
/// assert_eq!(game.mover(), Player::South);
/// # Ok::<(), sowlang::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) rules: Ruleset,
    pub(crate) now: Position,
    outcome: Option<Outcome>,
    moves: Vec<Move>,
    pub(super) history: History,
    plies: usize,
    /// Steps of work allowed in one ply.
    pub(crate) budget: u64,
    /// Steps taken so far: a measure of time that is the same on every machine.
    pub(crate) work: u64,
}

/// Why a move that can be read cannot be played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refusal {
    pub(crate) reason: String,
    /// The line of the ruleset that is responsible.
    pub(crate) line: Option<Span>,
}

impl Position {
    /// The start of a game, and the gap if setting up runs into one.
    pub(crate) fn first(
        program: &Program,
        observer: &mut impl Observer,
    ) -> (Position, Option<Outcome>) {
        let (declared, meter) = (Position::declared(program), Meter::new(limits::PLY_STEPS));
        let mut turn = Turn::new(program, &declared, &meter, observer);
        let outcome = turn.set_up();
        (turn.position, outcome)
    }
}

impl Game {
    /// A game at its start.
    pub fn new(rules: &Ruleset) -> Game {
        Game::begin(rules, None, limits::PLY_STEPS, &mut Unobserved)
    }

    /// A game from a position such as `4-4-4-4-4-4-4-4-4-4-4-4-0-0-S`. It may be over at once.
    ///
    /// ```
    /// use sowlang::{Game, Player, Ruleset};
    ///
    /// let game = Game::from_position(&Ruleset::load("uril")?, "1-0-0-0-0-3-1-2-1-4-0-0-20-16-N")?;
    /// assert_eq!(game.board(), [[1, 0, 0, 0, 0, 3], [0, 0, 4, 1, 2, 1]]);
    /// assert_eq!((game.store(Player::South), game.score(Player::North)), (20, 16));
    /// assert_eq!(game.mover().index(), 1);
    /// # Ok::<(), sowlang::Error>(())
    /// ```
    pub fn from_position(rules: &Ruleset, position: &str) -> Result<Game, Error> {
        let position = notation::read(&rules.program, position)?;
        Ok(Game::begin(rules, Some(position), limits::PLY_STEPS, &mut Unobserved))
    }

    pub(crate) fn begin(
        rules: &Ruleset,
        position: Option<Position>,
        budget: u64,
        observer: &mut impl Observer,
    ) -> Game {
        let program = &*rules.program;
        let (now, outcome) =
            position.map_or_else(|| Position::first(program, observer), |it| (it, None));
        let (moves, history) = Default::default();
        let mut game =
            Game { rules: rules.clone(), now, outcome, moves, history, plies: 0, budget, work: 0 };
        if game.outcome.is_none() {
            let meter = game.meter();
            let mut turn = Turn::new(program, &now, &meter, observer);
            game.outcome = turn.take_up(&mut game.history, &mut game.moves);
            game.now = turn.position;
        }
        game
    }

    /// As if no position had come up yet.
    pub(crate) fn without_past(&self) -> Game {
        Game { history: History::default(), ..self.clone() }
    }

    fn meter(&self) -> Meter {
        Meter::new(self.budget).with_patience(if self.rules.is_patient {
            limits::RELAY_STEPS
        } else {
            0
        })
    }

    /// The rules that it is played under.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// The moves that can be played now; none once the game has an outcome.
    ///
    /// ```
    /// use sowlang::{Game, Outcome, Player, Ruleset};
    ///
    /// let rules = Ruleset::load("kalah")?.with_options([("pits", "2"), ("seeds", "1")])?;
    /// let mut game = Game::new(&rules);
    /// let mut played = Vec::new();
    /// while let Some(ply) = game.legal_moves().last().cloned() {
    ///     played.push(game.notation(&ply));
    ///     game.play(&ply)?;
    /// }
    /// assert_eq!((played, game.plies()), (vec!["B".to_string(), "A".to_string()], 2));
    /// assert_eq!(game.outcome(), Some(&Outcome::Won(Player::South)));
    /// assert_eq!(game.rules().name(), "Kalah");
    /// # Ok::<(), sowlang::Error>(())
    /// ```
    pub fn legal_moves(&self) -> &[Move] {
        &self.moves
    }

    /// The legal move that is written so, as in `C`, `A5:cw` or `swap`.
    pub fn find_move(&self, text: &str) -> Result<Move, Error> {
        let mut words = text.trim().split(':');
        let opening = Opening::read(words.next().unwrap_or_default(), self.program());
        let opening =
            opening.ok_or_else(|| Problem::new(format!("{} is not a move", quoted(text))))?;
        let answers: Vec<String> = words.map(Into::into).collect();
        Ok(self.resolve(opening, &answers).map_err(|refusal| Problem::new(refusal.reason))?)
    }

    /// How a move of this game is written.
    pub fn notation(&self, ply: &Move) -> String {
        ply.text(self.program())
    }

    /// Plays one of the [legal moves](Game::legal_moves), with all its consequences.
    pub fn play(&mut self, ply: &Move) -> Result<(), Error> {
        self.index_of(ply)
            .ok_or_else(|| Problem::new("that move is not legal in this position"))?;
        self.check_interleaving(ply).map_err(|refusal| Problem::new(refusal.reason))?;
        self.play_legal(ply, &mut Unobserved);
        Ok(())
    }

    /// A move's number among the legal ones, if it is one of them, however its race went.
    pub(crate) fn index_of(&self, ply: &Move) -> Option<usize> {
        self.moves
            .iter()
            .position(|legal| (legal.opening, &legal.answers) == (ply.opening, &ply.answers))
    }

    pub(crate) fn play_nth(&mut self, index: usize, observer: &mut impl Observer) {
        let ply = self.moves.swap_remove(index);
        self.play_legal(&ply, observer);
    }

    pub(crate) fn play_legal(&mut self, ply: &Move, observer: &mut impl Observer) {
        let (before, meter) = (self.now, self.meter());
        let mut turn = Turn::new(&self.rules.program, &before, &meter, observer);
        turn.answers = &ply.answers;
        turn.interleaving = ply.interleaving.as_ref().map_or(&[], |it| &it.0);
        self.outcome = turn.play(ply.opening, &mut self.history, &mut self.moves);
        self.now = turn.position;
        self.plies += 1;
        self.work += meter.steps() + meter.listing.get();
    }

    /// The position when a move's sowing is done, and the work that it took.
    pub(crate) fn sown(&self, ply: &Move) -> (Position, u64) {
        let (meter, mut observer) = (self.meter(), Unobserved);
        let turn = Turn::new(self.program(), &self.now, &meter, &mut observer);
        let mut turn = Turn { answers: &ply.answers, ..turn };
        let _ = turn.make(ply.opening);
        (turn.position, meter.steps())
    }

    fn check_interleaving(&self, ply: &Move) -> Result<(), Refusal> {
        let Some(interleaving) = &ply.interleaving else { return Ok(()) };
        let (meter, mut observer) = (self.meter(), Unobserved);
        let turn = Turn::new(self.program(), &self.now, &meter, &mut observer);
        let mut turn = Turn { answers: &ply.answers, interleaving: &interleaving.0, ..turn };
        let reason = match turn.move_and_hand_over(ply.opening).map_err(|halt| *halt) {
            _ if self.now.race.is_none() => "no race is on".into(),
            Err(Halt::NoSeed(player)) => format!("{player} has fewer seeds to drop"),
            _ => return Ok(()),
        };
        let reason = format!("the hands cannot go as {} says: {reason}", self.notation(ply));
        Err(Refusal { reason, line: self.rules.model.declaration("race").map(|it| it.span) })
    }

    /// Why the game goes no further, if it does not.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The side whose turn it is.
    pub fn mover(&self) -> Player {
        self.now.mover
    }

    /// The plies played so far.
    pub fn plies(&self) -> usize {
        self.plies
    }

    /// The position as text, which [`Game::from_position`] reads.
    pub fn position(&self) -> String {
        notation::write(self.program(), &self.set_up())
    }

    /// The position to set up so as to go on from here.
    pub(crate) fn set_up(&self) -> Position {
        let (meter, mut observer) = (self.meter(), Unobserved);
        let mut again = Turn::new(self.program(), &self.now, &meter, &mut observer);
        let acts_again = self.outcome.is_none()
            && self.now.race.is_none()
            && (!matches!(again.fire(Moment::BetweenMoves), Ok(Flow::Carry))
                || again.position != self.now);
        Position { is_past_between_moves: acts_again, ..self.now }
    }

    /// The seeds in each pit: rows from South's edge, each from South's left.
    pub fn board(&self) -> Vec<Vec<u32>> {
        let grid = self.program().table.grid;
        let rows = self.now.seeds[..grid.pits()].chunks(grid.columns);
        rows.map(|row| row.iter().map(|&seeds| seeds.into()).collect()).collect()
    }

    /// The seeds in a side's store.
    pub fn store(&self, player: Player) -> u32 {
        self.stores()[player]
    }

    /// A side's score, as the ruleset counts it. In a match with a score of its own, it is that.
    pub fn score(&self, player: Player) -> i32 {
        self.scores()[player]
    }

    /// The sides that take part, in the order of their turns.
    pub fn players(&self) -> &'static [Player] {
        self.program().table.players()
    }

    pub(crate) fn scores(&self) -> ByPlayer<i32> {
        View::of(self.program(), &self.now, &self.meter()).final_scores()
    }

    pub(crate) fn round_scores(&self) -> ByPlayer<i32> {
        View::of(self.program(), &self.now, &self.meter()).scores()
    }

    pub(crate) fn stores(&self) -> ByPlayer<u32> {
        self.now.stores(self.program()).map(u32::from)
    }

    pub(crate) fn program(&self) -> &Program {
        &self.rules.program
    }

    pub(crate) fn satisfies(&self, test: &Test) -> bool {
        View::of(self.program(), &self.now, &self.meter()).test(test)
    }

    /// The legal move with this opening and these answers, or why there is none.
    pub(crate) fn resolve(&self, opening: Opening, answers: &[String]) -> Result<Move, Refusal> {
        // One move's own text may also be another's with its forced answers put in.
        let find = |answers: &[String]| {
            [false, true].into_iter().find_map(|with_forced| {
                let mut alike = self.moves.iter().filter(|it| it.opening == opening);
                alike.find(|it| it.has_answers(answers, with_forced, self.program()))
            })
        };
        if let Some(found) = find(answers) {
            return Ok(found.clone());
        }
        let last = answers.last().filter(|_| self.program().race.is_some());
        let interleaving = last.and_then(|word| Interleaving::read(word));
        let answers = &answers[..answers.len() - usize::from(interleaving.is_some())];
        let found = find(answers).ok_or_else(|| self.refusal(opening, answers))?;
        let found = Move { interleaving: interleaving.map(Into::into), ..found.clone() };
        self.check_interleaving(&found).map(|()| found)
    }

    fn refusal(&self, opening: Opening, answers: &[String]) -> Refusal {
        let program = self.program();
        let name = opening.text(program);
        let refuse = |reason: String, line| Refusal { reason, line };
        let by_rule = |rule: RuleId| Some(program.rules[rule].span);
        if let Some(outcome) = &self.outcome {
            return refuse(format!("{name} comes after the end: {outcome}"), None);
        }
        let alike: Vec<_> = self.moves.iter().filter(|it| it.opening == opening).collect();
        let mut barred = None;
        let _ = legal_moves(
            program,
            &self.now,
            &self.meter(),
            &mut Vec::new(),
            &mut |it, rule, line| {
                let is_meant = alike.is_empty() || it.answers.len() <= answers.len();
                if it.opening == opening && is_meant && it.starts_like(answers, program) {
                    barred = Some((rule, line));
                }
            },
        );
        if let Some((rule, line)) = barred {
            let written = answers.iter().fold(name, |text, answer| format!("{text}:{answer}"));
            return refuse(
                format!("rule `{}` forbids {written}", self.rules.rule_name(rule)),
                Some(line),
            );
        }
        if !alike.is_empty() {
            let mut ways: Vec<_> = alike.iter().take(8).map(|it| it.text(program)).collect();
            ways.extend((alike.len() > 8).then(|| "others".into()));
            return refuse(format!("from here, {name} is played as {}", list(ways, "or")), None);
        }
        let mover = self.mover();
        let compulsory = program.at(Moment::AsTheOnlyMove).iter();
        if let Some(&rule) =
            compulsory.into_iter().find(|&&it| self.satisfies(&program.rules[it].guard))
        {
            return refuse(
                format!("{mover} must play `{}`", self.rules.rule_name(rule)),
                by_rule(rule),
            );
        }
        let declared = |keyword| self.rules.model.declaration(keyword).map(|it| it.span);
        match opening {
            Opening::Named(rule) => {
                refuse(format!("{mover} cannot play `{name}` now"), by_rule(rule))
            }
            Opening::Pit(pit) => {
                let meter = self.meter();
                let playable = View::of(program, &self.now, &meter).set(&program.play_from);
                if !playable.contains(pit) {
                    let reason =
                        format!("it is {mover}'s turn, and {name} is not {mover}'s to play");
                    return refuse(
                        reason,
                        declared("play from").or(declared("side")).or(declared("board")),
                    );
                }
                let state = match self.now.claimant(pit) {
                    Some(claimant) => format!("claimed by {claimant}"),
                    None if self.now.closed.contains(pit) => "closed".into(),
                    None => "empty".into(),
                };
                refuse(format!("{name} is {state}, so it cannot be sown"), declared("sow"))
            }
        }
    }
}
