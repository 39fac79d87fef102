//! Carries out the actions of a rule.

use super::event::{Event, Observer};
use super::outcome::Outcome;
use super::turn::{Flow, Halt, Played, Scope, Turn, gap};
use crate::board::{ByPlayer, Cell, PitSet, Player};
use crate::program::{Action, ActionKind, Choices, NOTHING, Pits, Portion, Type, Value};
use crate::syntax::ast::PitChange;

impl<O: Observer> Turn<'_, O> {
    pub(super) fn act(&mut self, actions: &[Action], scope: Scope) -> Played<Flow> {
        for action in actions {
            match self.steer(action, scope)? {
                Flow::Carry => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Carry)
    }

    fn act_for_each(
        &mut self,
        body: &[Action],
        each: impl Iterator<Item = (Scope, Option<usize>, Cell)>,
    ) -> Played<Flow> {
        for (scope, slot, pit) in each {
            if let Some(slot) = slot {
                self.locals[slot] = pit.0.into();
            }
            self.meter.add(1);
            self.meter.check()?;
            match self.act(body, scope)? {
                Flow::Carry => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Carry)
    }

    /// The actions that decide what happens next; the others are left to `change`.
    fn steer(&mut self, action: &Action, scope: Scope) -> Played<Flow> {
        let view = self.view_in(scope);
        let plainly = |scope| (scope, None, Cell::OUT);
        let (event, flow) = match &action.kind {
            ActionKind::If(test, then, otherwise) => {
                return self.act(if view.test(test) { then } else { otherwise }, scope);
            }
            ActionKind::ForPlayers(body) => {
                let players = [scope.mover, scope.mover.opponent()].into_iter();
                let players = players.take(self.program.table.players().len());
                return self
                    .act_for_each(body, players.map(|mover| plainly(Scope { mover, ..scope })));
            }
            ActionKind::ForPlayer(who, body) => {
                let Some(mover) = view.player(who) else { return Ok(Flow::Carry) };
                return self.act(body, Scope { mover, ..scope });
            }
            ActionKind::ForPits(slot, pits, body) => {
                let bound =
                    |pit| if slot.is_some() { scope } else { Scope { pit: Some(pit), ..scope } };
                let pits = view.list(pits).into_iter();
                return self.act_for_each(body, pits.map(|pit| (bound(pit), *slot, pit)));
            }
            ActionKind::Repeat(times, body) => {
                return self.act_for_each(body, (0..view.value(times)).map(|_| plainly(scope)));
            }
            ActionKind::Require(test) if view.test(test) => return Ok(Flow::Carry),
            ActionKind::Require(_) => return Err(Halt::Refused(scope.rule, action.span).into()),
            ActionKind::Relay(pit) => {
                let Some(at) = view.cell(pit) else { return Ok(Flow::Stop) };
                self.lift(Some(scope.rule), at, u16::MAX);
                return Ok(Flow::Sow { at, inside: false });
            }
            ActionKind::Sow { seeds, inside, at } => {
                let Some(at) = view.cell(at) else { return Ok(Flow::Stop) };
                let (places, most) = self.portion(seeds, scope);
                places.iter().for_each(|place| self.lift(Some(scope.rule), place, most));
                (Event::Steered, Flow::Sow { at, inside: *inside })
            }
            ActionKind::Stop => (Event::Stopped, Flow::Stop),
            ActionKind::Pass => (Event::Passed(self.position.mover), Flow::Pass),
            ActionKind::EndRound => (Event::RoundEnded, Flow::EndRound),
            ActionKind::EndGame => (Event::CalledEnd, Flow::EndGame),
            ActionKind::Draw => (Event::CalledEnd, Flow::Over(Outcome::Draw)),
            ActionKind::Unknown(why) => {
                (Event::CalledEnd, Flow::Over(Outcome::Unknown(why.clone())))
            }
            ActionKind::Wins(who) => (Event::CalledEnd, Flow::Over(self.won_by(view.player(who)))),
            ActionKind::Loses(who) => {
                (Event::CalledEnd, Flow::Over(self.won_by(view.player(who).map(Player::opponent))))
            }
            kind => return self.change(kind, scope).map(|()| Flow::Carry),
        };
        self.observer.see(Some(scope.rule), event);
        Ok(flow)
    }

    pub(super) fn won_by(&self, winner: Option<Player>) -> Outcome {
        match winner {
            Some(Player::North) if self.program.table.solitaire => Outcome::Lost,
            Some(player) => Outcome::Won(player),
            None => Outcome::Draw,
        }
    }

    fn change(&mut self, kind: &ActionKind, scope: Scope) -> Played<()> {
        let view = self.view_in(scope);
        let event = match kind {
            ActionKind::Let(slot, value) => {
                self.locals[*slot] = view.value(value) as u128;
                None
            }
            ActionKind::LetPits(slot, pits) => {
                self.locals[*slot] = view.set(pits).0;
                None
            }
            ActionKind::Choose { slot, from, by_lot } => {
                self.locals[*slot] = self.choose(from, *by_lot, scope)? as u128;
                None
            }
            ActionKind::Capture(who, seeds) => {
                self.transfer(seeds, view.player(who).map(Cell::store), scope);
                None
            }
            ActionKind::Move(seeds, to) => {
                self.transfer(seeds, view.cell(to), scope);
                None
            }
            ActionKind::Fill { pits, share, from } => {
                self.fill(pits, share, from, scope);
                None
            }
            ActionKind::Change(change, pits) => {
                self.change_pits(*change, view.set(pits), scope.mover)
            }
            ActionKind::Give(pits, to) => {
                let (pits, to) = (view.set(pits), view.player(to));
                to.and_then(|to| self.give(pits, to))
            }
            ActionKind::Mark { mark, on, pits } => {
                let (pits, old) = (view.set(pits), self.position.marks[*mark]);
                let changed = if *on { pits - old } else { pits & old };
                self.position.marks[*mark] = if *on { old | pits } else { old - pits };
                (!changed.is_empty()).then_some(Event::Marked {
                    mark: *mark,
                    on: *on,
                    pits: changed,
                })
            }
            ActionKind::Set { slot, player, value } => {
                let offset = player.as_ref().map_or(Some(Player::South), |who| view.player(who));
                let Ok(value) = i16::try_from(view.value(value)) else {
                    let name = &self.program.variables[*slot].name;
                    return gap(format!("`{name}` goes outside -32768 to 32767"));
                };
                offset.map(|offset| {
                    let slot = slot + offset.index();
                    let is_new =
                        std::mem::replace(&mut self.position.variables[slot], value) != value;
                    Event::Remembered { slot, value, is_new }
                })
            }
            ActionKind::Go(way) => {
                self.set_way(Some(scope.rule), view.value(way))?;
                Some(Event::Steered)
            }
            ActionKind::MoveAgain => {
                let is_news = !std::mem::replace(&mut self.sowing.again, true);
                is_news.then_some(Event::MovesAgain(self.position.mover))
            }
            ActionKind::SwapSeats => Some(Event::SwappedSeats),
            ActionKind::Starts(who) => {
                let starter = view.player(who);
                self.sowing.next_starter = starter.or(self.sowing.next_starter);
                starter.map(Event::Starts)
            }
            ActionKind::If(..)
            | ActionKind::ForPlayers(_)
            | ActionKind::ForPlayer(..)
            | ActionKind::ForPits(..)
            | ActionKind::Repeat(..)
            | ActionKind::Require(_)
            | ActionKind::Relay(_)
            | ActionKind::Sow { .. }
            | ActionKind::Stop
            | ActionKind::Pass
            | ActionKind::EndRound
            | ActionKind::EndGame
            | ActionKind::Draw
            | ActionKind::Unknown(_)
            | ActionKind::Wins(_)
            | ActionKind::Loses(_) => unreachable!("{kind:?} steers"),
        };
        if let Some(event) = event {
            self.observer.see(Some(scope.rule), event);
        }
        Ok(())
    }

    fn choose(&mut self, from: &Choices, by_lot: bool, scope: Scope) -> Played<i32> {
        let (view, rule) = (self.view_in(scope), Some(scope.rule));
        let answer = match from {
            Choices::Pits(pits) | Choices::PitsOrNone(pits) => {
                let mut pits: Vec<i32> = view.list(pits).iter().map(|pit| pit.0.into()).collect();
                pits.extend(matches!(from, Choices::PitsOrNone(_)).then_some(NOTHING));
                let pits = pits.into_iter();
                return Ok(self.ask(rule, Type::Pit, by_lot, pits)?.unwrap_or(NOTHING));
            }
            Choices::Numbers(least, most) => {
                let numbers = view.value(least)..view.value(most).saturating_add(1);
                self.ask(rule, Type::Number, by_lot, numbers)?
            }
            Choices::Words(words) => {
                self.ask(rule, Type::Word(words.clone()), by_lot, 0..words.len() as i32)?
            }
        };
        let name = &self.program.rules[scope.rule].name;
        answer.map_or_else(|| gap(format!("rule `{name}` has no number to choose from")), Ok)
    }

    /// The places, and the most to take from each.
    fn portion(&self, portion: &Portion, scope: Scope) -> (PitSet, u16) {
        let view = self.view_in(scope);
        let most = portion.count.as_ref().map_or(i32::MAX, |count| view.value(count));
        (view.set(&portion.from), most.clamp(0, u16::MAX.into()) as u16)
    }

    fn transfer(&mut self, portion: &Portion, to: Option<Cell>, scope: Scope) {
        let Some(to) = to else { return };
        let (places, most) = self.portion(portion, scope);
        for from in places.iter() {
            self.carry(self.position.at(from).min(most), from, to, scope);
        }
    }

    fn carry(&mut self, seeds: u16, from: Cell, to: Cell, scope: Scope) {
        if seeds == 0 || from == to {
            return;
        }
        self.position.shift(seeds, from, to);
        if to == Cell::store(self.position.mover) {
            self.sowing.captured = self.sowing.captured.saturating_add(seeds.into());
        }
        self.observer.see(Some(scope.rule), Event::Moved { seeds, from, to });
    }

    /// Tops pits up in order, and stops at the first that cannot be made full.
    fn fill(&mut self, pits: &Pits, share: &Value, from: &Value, scope: Scope) {
        let view = self.view_in(scope);
        let (pits, share) = (view.list(pits), view.value(share));
        let Some(from) = view.cell(from) else { return };
        for pit in pits {
            let wanted = share.saturating_sub(self.position.at(pit).into()).max(0);
            if wanted > self.position.at(from).into() {
                return;
            }
            self.carry(wanted as u16, from, pit, scope);
        }
    }

    fn change_pits(&mut self, change: PitChange, pits: PitSet, by: Player) -> Option<Event> {
        let position = &mut self.position;
        let pits = match change {
            PitChange::Claim => pits - position.claims[by],
            PitChange::Release => pits & position.claimed(),
            PitChange::Close => pits - position.closed,
            PitChange::Open => pits & position.closed,
        };
        match change {
            PitChange::Claim => hand_over(&mut position.claims, pits, by),
            PitChange::Release => position.claims = position.claims.map(|claims| claims - pits),
            PitChange::Close => position.closed = position.closed | pits,
            PitChange::Open => position.closed = position.closed - pits,
        }
        (!pits.is_empty()).then_some(Event::Changed { change, pits, by })
    }

    fn give(&mut self, pits: PitSet, to: Player) -> Option<Event> {
        let pits = pits - self.position.sides[to];
        hand_over(&mut self.position.sides, pits, to);
        (!pits.is_empty()).then_some(Event::Gave { pits, to })
    }
}

fn hand_over(holdings: &mut ByPlayer<PitSet>, pits: PitSet, to: Player) {
    *holdings = holdings.map(|held| held - pits);
    holdings[to] = holdings[to] | pits;
}
