//! What follows a move: endings, whose turn it is, being stuck, repetition, and new rounds.

use super::event::{Event, Observer, Unobserved};
use super::history::History;
use super::legality::legal_moves;
use super::moves::{Move, Opening};
use super::outcome::Outcome;
use super::position::Position;
use super::race::Rival;
use super::turn::{Flow, Halt, Played, Sowing, Turn, gap};
use crate::board::{ByPlayer, Cell, Player};
use crate::limits;
use crate::syntax::ast::Lifetime;
use crate::syntax::moment::Moment;

impl<O: Observer> Turn<'_, O> {
    /// Plays a legal move with all its consequences. `moves` becomes the moves that follow it.
    pub(super) fn play(
        &mut self,
        opening: Opening,
        history: &mut History,
        moves: &mut Vec<Move>,
    ) -> Option<Outcome> {
        let moved = self.move_and_hand_over(opening);
        self.follow_up(moved, history, moves)
    }

    /// All that comes after a move.
    pub(super) fn follow_up(
        &mut self,
        moved: Played<Flow>,
        history: &mut History,
        moves: &mut Vec<Move>,
    ) -> Option<Outcome> {
        let settled = moved.and_then(|flow| self.settle(flow, history, moves));
        self.conclude(settled, moves)
    }

    /// Applies the rules to a position that was set up, not played to.
    pub(super) fn take_up(
        &mut self,
        history: &mut History,
        moves: &mut Vec<Move>,
    ) -> Option<Outcome> {
        self.follow_up(Ok(Flow::Carry), history, moves)
    }

    pub(super) fn set_up(&mut self) -> Option<Outcome> {
        let fired = self.fire(Moment::AtStart).map(|_| None);
        self.seat_starter(self.sowing.next_starter.unwrap_or(Player::South));
        self.conclude(fired, &mut Vec::new())
    }

    fn conclude(
        &mut self,
        settled: Played<Option<Outcome>>,
        moves: &mut Vec<Move>,
    ) -> Option<Outcome> {
        let outcome = match settled.and_then(|it| self.meter.check().map(|()| it)).map_err(|it| *it)
        {
            Ok(outcome) => outcome?,
            Err(Halt::Stopped(outcome)) => outcome,
            // Only a move with more choices than the limit is listed without all its answers.
            Err(Halt::Ask(_) | Halt::Refused(..) | Halt::NoSeed(_)) => Outcome::CutOff,
        };
        moves.clear();
        self.position.race = None;
        self.position.forget(self.program, Lifetime::Move);
        self.observer.see(None, Event::Ended(outcome.clone()));
        Some(outcome)
    }

    pub(super) fn move_and_hand_over(&mut self, opening: Opening) -> Played<Flow> {
        let begun = self.begin(opening)?;
        if let (Some(rival), Some(rules)) = (self.position.race, &self.program.race) {
            // A lot or a lay-out comes before the race.
            let is_before = rival == Rival::Choosing && self.sowing.origin.is_none();
            if !is_before {
                return self.race(rules, rival, begun);
            }
        }
        let flow = match self.finish(begun) {
            Ok(()) => self.fire(Moment::AfterMoving)?,
            Err(halt) if self.sowing.endless => match self.fire(Moment::OnEndlessRelay)? {
                Flow::Carry => return Err(halt),
                ending => ending,
            },
            Err(halt) => return Err(halt),
        };
        self.close_move()?;
        if let Some(starter) = self.sowing.next_starter.take().filter(|_| flow == Flow::Carry) {
            self.seat_starter(starter);
            // It is no move of the game, but the rules can tell that it has been made.
            self.position.moves = self.before.moves;
            self.position.last_mover = self.program.uses.last_mover.then_some(self.before.mover);
        } else if !self.sowing.again {
            self.close_turn();
            // The rules that close a round or a game see it from the side that ended it.
            if flow == Flow::Carry {
                self.hand_over();
            }
        }
        Ok(flow)
    }

    #[inline]
    pub(super) fn close_move(&mut self) -> Played<()> {
        if self.position.at(Cell::HAND) > 0 {
            return gap("the move is over with seeds still in hand");
        }
        let (position, uses) = (&mut self.position, &self.program.uses);
        position.forget(self.program, Lifetime::Move);
        position.moves = position.moves.saturating_add(1).min(uses.moves);
        position.last_mover = uses.last_mover.then_some(position.mover);
        Ok(())
    }

    #[inline]
    pub(super) fn close_turn(&mut self) {
        let turns = &mut self.position.turns[self.position.mover];
        *turns = turns.saturating_add(1).min(self.program.uses.turns);
    }

    fn hand_over(&mut self) {
        let players = self.program.table.players();
        self.position.mover =
            players.get(self.position.mover.index() + 1).copied().unwrap_or(Player::South);
    }

    fn settle(
        &mut self,
        mut flow: Flow,
        history: &mut History,
        moves: &mut Vec<Move>,
    ) -> Played<Option<Outcome>> {
        let mut idle_rounds = 0;
        loop {
            flow = match flow {
                Flow::Over(outcome) => return Ok(Some(outcome)),
                Flow::EndGame => match self.fire(Moment::AtGameEnd)? {
                    Flow::Carry => Flow::Over(self.won_by(self.view().winner())),
                    verdict => verdict,
                },
                Flow::EndRound if idle_rounds == limits::IDLE_ROUNDS => {
                    return gap("round after round ends with no move made");
                }
                Flow::EndRound => {
                    idle_rounds += 1;
                    self.next_round()?
                }
                _ => match self.find_mover(history, moves)? {
                    Flow::Carry => return Ok(None),
                    ending => ending,
                },
            };
        }
    }

    /// `Carry` means that the mover has moves and play goes on.
    fn find_mover(&mut self, history: &mut History, moves: &mut Vec<Move>) -> Played<Flow> {
        if self.position.race.is_some() {
            // There is no time between moves until the race is over.
            if self.has_moves(moves)? {
                return Ok(Flow::Carry);
            } else if self.position.at(Cell::OTHER_HAND) > 0 {
                return gap(format!("{} has no pit to pick in the race", self.position.mover));
            }
            self.position.race = None;
        }
        if !std::mem::take(&mut self.position.is_past_between_moves) {
            match self.fire(Moment::BetweenMoves)? {
                Flow::Carry => {}
                ending => return Ok(ending),
            }
        }
        match self.unstick(moves)? {
            Flow::Carry if !self.program.at(Moment::OnRepetition).is_empty() => {}
            flow => return Ok(flow),
        }
        let repeated = self.position.fingerprint(self.program);
        let occurrences = history.visit(repeated);
        let mut fired = false;
        for &rule in self.program.at(Moment::OnRepetition) {
            if occurrences >= self.program.rules[rule].occurrences {
                fired = true;
                match self.fire_rule(rule)? {
                    Flow::Carry => {}
                    ending => return Ok(ending),
                }
            }
        }
        if fired { self.unstick(moves) } else { Ok(Flow::Carry) }
    }

    fn has_moves(&mut self, moves: &mut Vec<Move>) -> Played<bool> {
        let observer = &mut *self.observer;
        let mut barred = |_: &Move, rule, _| observer.see(Some(rule), Event::Barred);
        legal_moves(self.program, &self.position, self.meter, moves, &mut barred)?;
        Ok(!moves.is_empty())
    }

    fn unstick(&mut self, moves: &mut Vec<Move>) -> Played<Flow> {
        // One more pass would come back to a player whose case was just tried.
        'passes: for _ in 0..=self.program.table.grid.seats {
            if self.has_moves(moves)? {
                return Ok(Flow::Carry);
            }
            for &rule in self.program.at(Moment::WhenStuck) {
                let before = self.position;
                match self.fire_rule(rule)? {
                    Flow::Carry if self.position != before && self.has_moves(moves)? => {
                        return Ok(Flow::Carry);
                    }
                    Flow::Carry => {}
                    Flow::Pass => {
                        self.hand_over();
                        continue 'passes;
                    }
                    ending => return Ok(ending),
                }
            }
            let mover = self.position.mover;
            return gap(format!("{mover} has no move, and no rule says what happens `when stuck`"));
        }
        gap("no player has a move, and all go on passing")
    }

    fn next_round(&mut self) -> Played<Flow> {
        (self.sowing, self.position.race) = (Sowing::NONE, None);
        let flow = self.fire(Moment::AtRoundEnd)?;
        let (scores, decision) = (self.view().scores(), &self.program.decision);
        self.observer.see(None, Event::RoundScored(scores));
        if let Some((first, winner)) = decision.rounds_won.zip(scores.leader()) {
            let slot = first + winner.index();
            let value = self.position.variables[slot].saturating_add(1);
            self.position.variables[slot] = value;
            self.observer.see(None, Event::Remembered { slot, value });
        }
        if flow != Flow::Carry {
            return Ok(flow);
        } else if decision.is_last_round.as_ref().is_some_and(|it| self.view().test(it)) {
            self.observer.see(None, Event::CalledEnd);
            return Ok(Flow::EndGame);
        }
        self.refill(scores)
    }

    /// Sets the next round up, after one with these scores.
    pub(super) fn refill(&mut self, scores: ByPlayer<i32>) -> Played<Flow> {
        (self.sowing.round_winner, self.sowing.round_loser) = (scores.leader(), scores.trailer());
        let mut next = self.position;
        next.forget(self.program, Lifetime::Round);
        next.rounds = next.rounds.saturating_add(1);
        (next.claims, next.closed) = Default::default();
        (next.moves, next.turns) = Default::default();
        if let Some(ending) = self.ending_in_refill(next, scores) {
            return Ok(ending);
        }
        self.position = next;
        match (self.fire(Moment::BetweenRounds)?, self.sowing.next_starter) {
            (Flow::Carry, Some(starter)) => self.seat_starter(starter),
            (Flow::Carry, None) if self.program.table.solitaire => self.seat_starter(Player::South),
            (Flow::Carry, None) => return gap("no rule `between rounds` says who starts the next"),
            (ending, _) => return Ok(ending),
        }
        Ok(Flow::Carry)
    }

    /// Refilling may show that there is no next round. The seeds then stay where they were won,
    /// or the winner would lose from the final score all that they had put back.
    fn ending_in_refill(&mut self, next: Position, scores: ByPlayer<i32>) -> Option<Flow> {
        let mut unobserved = Unobserved;
        let trial = Turn::new(self.program, self.before, self.meter, &mut unobserved);
        let mut trial = Turn { position: next, sowing: self.sowing, ..trial };
        let mut rules = self.program.at(Moment::BetweenRounds).iter();
        let (rule, flow) = rules.find_map(|&rule| match trial.fire_rule(rule) {
            Ok(Flow::Carry) => None,
            flow => Some((rule, flow)),
        })?;
        let ending = flow.ok().filter(|it| matches!(it, Flow::Over(_) | Flow::EndGame))?;
        let sum = |scores: ByPlayer<i32>| scores.iter().copied().fold(0, i32::saturating_add);
        (sum(trial.view().scores()) < sum(scores)).then(|| {
            self.observer.see(Some(rule), Event::CalledEnd);
            ending
        })
    }

    fn seat_starter(&mut self, starter: Player) {
        let starter = if self.program.table.solitaire { Player::South } else { starter };
        self.position.mover = starter;
        self.position.last_mover = None;
        if self.program.uses.starter {
            self.position.starter = starter;
        }
        let is_raced = self.program.race.as_ref().is_some_and(|it| self.view().test(&it.guard));
        self.position.race = is_raced.then_some(Rival::Choosing);
    }
}
