//! Works out what a player may move, and what happens between moves.

use super::actions::{ALL, Onward};
use super::board::{Board, Mask, lanes};
use super::builder::{Builder, Known};
use super::hindsight::Settled;
use super::memory::{number, set};
use super::plan::{
    BAIL, Calm, Check, DONE, EXEMPT, Edit, Exit, FAIL, Group, MoveFilter, NO_LANE, NO_RULE,
    NamedMove, Next, Reading, Relay, Seat, Start, Step,
};
use super::values::Doubt;
use crate::board::{Player, Way};
use crate::program::{Demand, EITHER_WAY, Filter};
use crate::syntax::moment::Moment;

/// The conditions that are looked through to find what a filter comes to.
const MOST_FORKS: u32 = 4;

impl Builder<'_> {
    pub(super) fn seat<const V: usize>(&mut self, player: Player) -> Seat<V> {
        let (program, known) = (self.program, Known::only(player));
        let (playable, gathering) = match self.group(&program.play_from, known) {
            Ok(group) => (group, DONE),
            Err(_) => {
                let keep =
                    |it: &mut Self, pits| it.edit(set::LOCALS, Edit::Replace, pits, NO_RULE, DONE);
                let playable = Group { lanes: Mask::MAX, set: set::LOCALS };
                (playable, self.cases(&program.play_from, known, &keep))
            }
        };
        let closed = self.layout.mask(self.setting.closed).unwrap_or_default();
        let playable = playable.within(self.layout.pits() & !closed);
        if program.named_moves().next().is_none() {
            self.origins.0[player.index()] = playable.lanes;
        }
        let mut starts = [Start { way: 0, laps: 0, program: Some(BAIL) }; 64];
        lanes(playable.lanes).for_each(|lane| starts[usize::from(lane)] = self.start(lane, known));
        let order =
            program.table.tracks.orders[player].iter().filter_map(|&it| self.layout.lane(it));
        let order = order.filter(|lane| playable.lanes >> lane & 1 == 1).collect();

        let filters =
            Vec::from_iter(program.filters.iter().map(|it| self.filter(it, known, playable)));
        let mut stuck = BAIL;
        for &rule in program.at(Moment::WhenStuck).iter().rev() {
            let next = self.branch(Check::Changed, BAIL, stuck);
            stuck = self.rule(rule, known, next, BAIL);
        }
        let first = program.first_repetition();
        let repetitions = program.at(Moment::OnRepetition).iter().rev();
        let repetitions =
            repetitions.filter(|&&rule| Some(program.rules[rule].occurrences) == first);
        let on_repetition =
            repetitions.fold(BAIL, |next, &rule| self.rule(rule, known, next, BAIL));
        let by_score = if program.decision.is_by_score() { DONE } else { BAIL };
        let is_last_round = program.decision.is_last_round.as_ref();
        Seat {
            starts,
            calm: self.calm(known, gathering, &filters),
            is_sifted: program.uses.asks_from_pits || filters.iter().any(|it| it.guard == DONE),
            playable,
            gathering,
            order,
            only_moves: self.named_moves(Moment::AsTheOnlyMove, known),
            named_moves: self.named_moves(Moment::AsAMove, known),
            filters,
            between_moves: self.moment(Moment::BetweenMoves, known, DONE, BAIL),
            stuck,
            on_repetition,
            at_round_end: self.moment(Moment::AtRoundEnd, known, DONE, BAIL),
            is_last_round: is_last_round.map_or(FAIL, |it| self.test(it, known, DONE, FAIL)),
            at_game_end: self.moment(Moment::AtGameEnd, known, by_score, BAIL),
        }
    }

    fn start(&mut self, lane: u8, known: Known) -> Start {
        let (origin, opening) = (Some(self.layout.cell(lane)), Some(Moment::OnStarting));
        let fixed = self.number(&self.program.way, Known { origin, ..known });
        let fixed = fixed.ok().filter(|&way| way != EITHER_WAY).map(Way::from_index);
        let known = Known { origin, way: fixed.filter(|_| !self.steers), ..known };
        let (stop, way) = (self.without_sowing(known), fixed.map_or(0, |it| it as u8));
        let (whole, known) = ((Group::of(1 << lane), ALL), Known { opening, ..known });
        let plain = self.sow(whole, lane, false, known, Onward { rule: NO_RULE, next: BAIL, stop });
        let next = self.moment(Moment::OnStarting, known, plain, stop);
        let settled = Settled { way: fixed.map(|it| it as i32), is_hand_empty: true };
        let steered = |it: &mut Self| it.number(&it.program.way, known).map(|way| it.go(way, next));
        let program =
            if fixed.is_some() { next } else { self.split(known, &steered).unwrap_or(BAIL) };
        let program = self.knowing(settled, program);
        let sowing = match self.steps[program as usize] {
            Step::SetOff { next, .. } => next,
            _ => program,
        };
        if let Step::Relay { relay: Relay { laps, fired: 0 }, start, .. } =
            self.steps[sowing as usize]
            && start == lane
            && fixed.is_some()
        {
            return Start { way, laps, program: None };
        }
        Start { way, laps: 0, program: Some(program) }
    }

    /// The end of a move that sows nothing.
    fn without_sowing(&mut self, known: Known) -> Next {
        let next = self.after_moving(Known { origin: None, ..known });
        self.set_off(next)
    }

    fn named_moves(&mut self, moment: Moment, known: Known) -> Vec<NamedMove> {
        let (program, mut moves) = (self.program, Vec::new());
        for &id in program.at(moment) {
            let (rule, guard) = (id as u8, self.test(&program.rules[id].guard, known, DONE, FAIL));
            if guard == FAIL {
                continue;
            }
            let (stop, known) =
                (self.without_sowing(known), Known { opening: Some(moment), ..known });
            let body =
                self.block(&program.rules[id].body, known, Onward { rule, next: stop, stop });
            let next = self.fire(rule, body);
            // The direction may be left open until the move comes to sow.
            let steered = self.split(known, &|it| match it.number(&program.way, known)? {
                way @ 0..=EITHER_WAY => {
                    Ok(it.put(number::WAY, (Reading::Zero, way), NO_RULE, next))
                }
                _ => Err(Doubt::NoShape),
            });
            moves.push(NamedMove { rule, guard, program: steered.unwrap_or(BAIL) });
        }
        moves
    }

    fn filter(&mut self, filter: &Filter, known: Known, playable: Group) -> MoveFilter {
        let (is_shared, mut programs) = (filter.guard_is_shared, vec![BAIL; 64]);
        let guard = if is_shared { self.test(&filter.guard, known, DONE, FAIL) } else { DONE };
        self.looks_ahead = false;
        for lane in lanes(if guard == FAIL { 0 } else { playable.lanes }) {
            let known = Known { origin: Some(self.layout.cell(lane)), ..known };
            let demand = match &filter.demand {
                Demand::Require(test) | Demand::Prefer(test) => self.test(test, known, DONE, FAIL),
                Demand::Highest(value) => self.set(number::SPARE, value, known, NO_RULE, DONE),
            };
            programs[usize::from(lane)] =
                if is_shared { demand } else { self.test(&filter.guard, known, demand, EXEMPT) };
        }
        let all_come_to = |count: u8, verdict| {
            let mut programs = lanes(playable.lanes).map(|it| (it, programs[usize::from(it)]));
            programs.all(|(lane, at)| self.verdict(at, lane, count, MOST_FORKS) == Some(verdict))
        };
        let counts = 1..=self.total as u8;
        let least = counts.clone().find(|&it| !all_come_to(it, false)).unwrap_or(u8::MAX);
        let most = counts.rev().find(|&it| !all_come_to(it, true)).unwrap_or(0);
        let ranks = matches!(filter.demand, Demand::Highest(_));
        MoveFilter {
            rule: filter.rule as u8,
            gives_way: matches!(filter.demand, Demand::Prefer(_)),
            sees_replies: filter.foresight.sees_replies,
            guard,
            ranks,
            programs,
            in_doubt: [least, most],
            looks_ahead: self.looks_ahead,
            needs_lines: ranks || self.looks_ahead && self.program.uses.asks_from_pits,
        }
    }

    /// Whether a filter's program passes a pit of so many seeds, if nothing else can matter.
    fn verdict(&self, at: Next, lane: u8, count: u8, forks: u32) -> Option<bool> {
        match self.steps[at as usize] {
            Step::Exit(Exit::Done | Exit::Exempt) => Some(true),
            Step::Exit(Exit::Fail) => Some(false),
            Step::If(Check::Holds(held, passing), yes, no) if held == lane => {
                self.verdict(if passing.has(count) { yes } else { no }, lane, count, forks)
            }
            Step::If(Check::Holds(..) | Check::Empty(_) | Check::Exists(_), yes, no)
                if forks > 0 =>
            {
                let verdict = self.verdict(yes, lane, count, forks - 1)?;
                self.verdict(no, lane, count, forks - 1).filter(|&it| it == verdict)
            }
            _ => None,
        }
    }

    /// Follows all that comes between two moves as it goes with seeds all over the board and none
    /// in the stores.
    fn calm<const V: usize>(
        &mut self,
        known: Known,
        gathering: Next,
        filters: &[MoveFilter],
    ) -> Calm<V> {
        let program = self.program;
        let mut rest = if self.setting.is_opening || gathering != DONE { BAIL } else { DONE };
        for (filter, _) in program.filters.iter().zip(filters).filter(|it| it.1.guard != DONE) {
            rest = self.test(&filter.guard, known, BAIL, rest);
        }
        for &rule in [Moment::AsAMove, Moment::AsTheOnlyMove].iter().flat_map(|&it| program.at(it))
        {
            rest = self.test(&program.rules[rule].guard, known, BAIL, rest);
        }
        rest = self.moment(Moment::BetweenMoves, known, rest, BAIL);
        let mut calm = Calm { margin: Board::EMPTY, limited: 0, occupied: [Mask::MAX; 2], rest };
        while let Step::If(check, yes, no) = self.steps[calm.rest as usize] {
            let (occupied, most, truth) = match check {
                Check::Holds(lane, passing) if lane != NO_LANE => {
                    let usual = u8::from(self.layout.cell(lane).is_pit());
                    let is_alike = |count: &u8| passing.has(*count) == passing.has(usual);
                    let most = (usual..=255).take_while(is_alike).last().filter(|&it| it < 255);
                    let occupied = Some(1 << lane).filter(|_| !is_alike(&0));
                    (occupied, most.map(|most| (lane, most)), passing.has(usual))
                }
                Check::Empty(Group { lanes, set: 0 }) => (Some(lanes), None, false),
                _ => break,
            };
            if let Some(lanes) = occupied {
                let is_free = |it: &&mut Mask| [Mask::MAX, lanes].contains(it);
                let Some(slot) = calm.occupied.iter_mut().find(is_free) else { break };
                *slot = lanes;
            }
            if let Some((lane, most)) = most {
                *calm.margin.at_mut(lane) = calm.margin.at(lane).max(127u8.saturating_sub(most));
                calm.limited |= 1 << lane;
            }
            calm.rest = if truth { yes } else { no };
        }
        calm
    }
}
