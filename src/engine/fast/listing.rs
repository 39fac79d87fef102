//! Lists the legal moves of a packed position. A move that waits at a choice goes on from there.

use smallvec::SmallVec;

use super::board::{Mask, lanes};
use super::memory::number;
use super::plan::{DONE, Exit, Horizon, MoveFilter, NO_LANE, NamedMove, Plan, Seat, Step};
use super::play::{Candidate, Context, NAMED};
use super::ply::Ply;
use crate::engine::moves::{Answer, Move, Opening, mark_forced};
use crate::limits;

/// Past so many laps in one listing, the general engine says whether it is too much work.
const MOST_LAPS: u32 = 1_000_000;
const NONE: u32 = u32::MAX;

/// Moves with their choices, in the general engine's order.
#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct Lines<const V: usize> {
    all: Vec<Line>,
    stems: Vec<Stem>,
    /// What lines come to, where a filter may ask.
    foreseen: Vec<Ply<V>>,
    /// A filter is about to look ahead, so every line is followed to its end.
    are_foreseen: bool,
    /// The rules that have refused a line.
    barring: u64,
    laps: u32,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    opening: u8,
    choices: u8,
    /// Its last answer.
    stem: u32,
    foreseen: u32,
}

/// An answer, and the one before it.
#[derive(Clone, Copy, Debug)]
struct Stem {
    earlier: u32,
    question: u32,
    answer: u16,
}

impl<const V: usize> Lines<V> {
    #[inline(always)]
    pub(in crate::engine) fn len(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub(in crate::engine) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline(always)]
    pub(in crate::engine) fn clear(&mut self) {
        self.all.clear();
        self.stems.clear();
        self.foreseen.clear();
    }

    /// The general engine would cut the game off.
    fn are_too_many(&self) -> bool {
        self.all.len() > limits::MOVES
    }

    /// What comes of a listing that has broken off.
    pub(super) fn failure(&self) -> Exit {
        if self.are_too_many() { Exit::TooManyMoves } else { Exit::Bail }
    }

    /// From the last answer to the first.
    fn stems(&self, line: Line) -> impl Iterator<Item = &Stem> {
        let stem = |index: u32| self.stems.get(index as usize);
        std::iter::successors(stem(line.stem), move |it| stem(it.earlier))
    }

    /// A line's opening and answers.
    pub(in crate::engine) fn get(&self, index: usize) -> (u8, SmallVec<[u16; 8]>) {
        let line = self.all[index];
        let mut answers = SmallVec::from_elem(0, line.choices.into());
        answers.iter_mut().rev().zip(self.stems(line)).for_each(|(it, stem)| *it = stem.answer);
        (line.opening, answers)
    }

    pub(in crate::engine) fn to_move(&self, index: usize, plan: &Plan<V>) -> Move {
        let opening = self.all[index].opening;
        let whole = |line: &Line| {
            let mut whole = Move::plain(match opening.checked_sub(NAMED) {
                Some(rule) => Opening::Named(rule.into()),
                None => Opening::Pit(plan.layout.cell(opening)),
            });
            whole.answers.extend(self.stems(*line).map(|stem| {
                let question = &plan.questions[stem.question as usize];
                let value = question.answers[usize::from(stem.answer)].0;
                Answer { kind: question.kind.clone(), value, by_lot: false, forced: false }
            }));
            whole.answers.reverse();
            whole
        };
        // Whether an answer is forced depends on the other lines from the same opening.
        let is_alike = |line: &&Line| line.opening == opening;
        let earlier = self.all[..index].iter().rev().take_while(is_alike).count();
        let mut alike =
            Vec::from_iter(self.all[index - earlier..].iter().take_while(is_alike).map(whole));
        mark_forced(&mut alike);
        alike.swap_remove(earlier)
    }

    #[inline(always)]
    fn add(&mut self, line: Line) -> Option<()> {
        self.all.push(line);
        (!self.are_too_many() && self.laps < MOST_LAPS).then_some(())
    }
}

impl<const V: usize> Context<'_, V> {
    /// The lanes that can be played if no move is more than that. Otherwise none, and `lines` has them.
    #[inline(never)]
    pub(in crate::engine) fn list(&self, ply: &mut Ply<V>, lines: &mut Lines<V>) -> Option<Mask> {
        let seat = &self.plan.seats[ply.mover];
        (lines.barring, lines.laps) = (0, 0);
        if !seat.only_moves.is_empty() && self.offer(&seat.only_moves, ply, lines)? {
            return Some(0);
        }
        if seat.gathering != DONE && self.run(seat.gathering, ply) != Exit::Done {
            return None;
        }
        self.sift(false, seat, ply.board.occupied() & seat.playable(&ply.memory), ply, lines)
    }

    /// Goes on with that from the playable pits that have seeds.
    #[inline(always)]
    pub(super) fn sift(
        &self,
        is_calm: bool,
        seat: &Seat<V>,
        mut legal: Mask,
        ply: &mut Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<Mask> {
        let plan = self.plan;
        (lines.barring, lines.laps) = (0, 0);
        if let Some(horizon) = &plan.may_refuse {
            legal = self.unrefused(legal, horizon, ply, lines)?;
        }
        // Every legal pit holds more than this.
        let mut exceeded = 0;
        for (index, filter) in seat.filters.iter().enumerate() {
            let is_idle = filter.in_doubt[1] <= exceeded || is_calm && filter.guard != DONE;
            if is_idle || !self.applies(filter, ply)? {
                continue;
            } else if filter.needs_lines {
                return self.with_choices(legal, &seat.filters[index..], ply, lines);
            }
            let passing = legal & !ply.board.holding([0, filter.in_doubt[1]]);
            legal = self.sift_pits(filter, legal, passing, ply)?;
            exceeded = if legal == passing { filter.in_doubt[1] } else { exceeded };
        }
        let asks = self.program.uses.asks_from_pits;
        let mut is_more = asks && lanes(legal).any(|it| self.is_ahead(it, &plan.may_ask, ply));
        for named in if is_calm { &[][..] } else { &seat.named_moves } {
            is_more = is_more || self.passes(named.guard, ply)?;
        }
        if is_more { self.with_choices(legal, &[], ply, lines) } else { Some(legal) }
    }

    #[inline(never)]
    fn with_choices(
        &self,
        legal: Mask,
        filters: &[MoveFilter],
        ply: &mut Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<Mask> {
        let seat = &self.plan.seats[ply.mover];
        lines.are_foreseen = filters.first().is_some_and(|it| it.looks_ahead);
        let mut pits = seat.order.iter().filter(|&lane| legal >> lane & 1 == 1);
        let opened = pits.try_for_each(|&lane| self.open(lane, &self.plan.may_ask, ply, lines));
        lines.are_foreseen = false;
        opened?;
        for filter in filters {
            if self.applies(filter, ply)? {
                self.sift_lines(filter, ply, lines)?;
            }
        }
        self.offer(&seat.named_moves, ply, lines)?;
        let plain =
            |line: &Line| (line.opening < NAMED && line.choices == 0).then(|| 1 << line.opening);
        let legal: Option<Mask> = lines.all.iter().map(plain).sum();
        Some(legal.inspect(|_| lines.clear()).unwrap_or(0))
    }

    /// Adds those of some named moves that are on offer, and says whether any is.
    fn offer(&self, moves: &[NamedMove], ply: &mut Ply<V>, lines: &mut Lines<V>) -> Option<bool> {
        let mut is_offered = false;
        for named in moves {
            if self.passes(named.guard, ply)? {
                is_offered = true;
                self.open(NAMED + named.rule, &self.plan.may_ask, ply, lines)?;
            }
        }
        ply.fired |= lines.barring;
        Some(is_offered)
    }

    /// The lanes from which some line is not refused. Filters must not count the others.
    #[inline(never)]
    fn unrefused(
        &self,
        legal: Mask,
        horizon: &Horizon,
        ply: &mut Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<Mask> {
        let is_ahead = |lane| Mask::from(self.is_ahead(lane, horizon, ply)) << lane;
        let in_doubt = lanes(legal).map(is_ahead).sum();
        lanes(in_doubt).try_for_each(|lane| self.open(lane, horizon, ply, lines))?;
        let legal = lines.all.iter().fold(legal & !in_doubt, |all, line| all | 1 << line.opening);
        ply.fired |= lines.barring;
        lines.clear();
        Some(legal)
    }

    /// Whether something on the horizon may happen in a move from this opening.
    #[inline(always)]
    fn is_ahead(&self, opening: u8, horizon: &Horizon, ply: &Ply<V>) -> bool {
        let (plan, seat) = (self.plan, &self.plan.seats[ply.mover]);
        match seat.starts.get(usize::from(opening)).map(|it| it.program) {
            None => horizon.has(seat.named(opening - NAMED), 0),
            Some(Some(program)) => horizon.has(plan.skim_ply(program, ply), 0),
            Some(None) if !horizon.in_laps => false,
            Some(None) => {
                let lap = plan.lap_from(&ply.board, &seat.starts, opening);
                lap.landing.is_busy(lap.telling(&ply.board))
                    && horizon.has(lap.landing.program, lap.landed(&ply.board))
            }
        }
    }

    /// Adds the lines from an opening, following each for as long as something is on the horizon.
    #[inline(always)]
    fn open(
        &self,
        opening: u8,
        horizon: &Horizon,
        ply: &Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<()> {
        let line = Line { opening, choices: 0, stem: NONE, foreseen: NONE };
        match lines.are_foreseen || self.is_ahead(opening, horizon, ply) {
            true => self.try_out(line, horizon, ply, lines),
            false => lines.add(line),
        }
    }

    #[inline(never)]
    fn try_out(
        &self,
        line: Line,
        horizon: &Horizon,
        ply: &Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<()> {
        let most_laps = if horizon.in_laps || lines.are_foreseen { self.most_laps } else { 0 };
        let context = Context { most_laps, ..self.moving(&ply.board, &ply.memory, &[]) };
        let mut trial = ply.trial();
        let exit = context.make(&mut trial, line.opening);
        context.follow(line, exit, horizon, &trial, lines)
    }

    fn follow(
        &self,
        line: Line,
        exit: Exit,
        horizon: &Horizon,
        ply: &Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<()> {
        let (plan, sowing) = (self.plan, &ply.sowing);
        lines.laps += if exit == Exit::CutOff { self.most_laps } else { sowing.laps };
        match exit {
            Exit::Done if lines.are_foreseen => {
                lines.foreseen.push(*ply);
                lines.add(Line { foreseen: lines.foreseen.len() as u32 - 1, ..line })
            }
            Exit::Done => lines.add(line),
            Exit::CutOff if self.stated_laps.is_some() || !horizon.in_laps => lines.add(line),
            Exit::Refused(rule) => {
                lines.barring |= 1 << rule;
                Some(())
            }
            Exit::Ask if !horizon.has(sowing.waits_at, sowing.landed) => lines.add(line),
            Exit::Ask if usize::from(line.choices) == limits::CHOICES => lines.add(line),
            Exit::Ask => {
                let Step::Choose { question, among, slot, next, .. } =
                    plan.steps[sowing.waits_at as usize]
                else {
                    return None;
                };
                let asked = &plan.questions[question as usize];
                for answer in asked.open(among.among(&ply.memory)) {
                    let (choices, stem) = (line.choices + 1, lines.stems.len() as u32);
                    lines.stems.push(Stem { earlier: line.stem, question, answer });
                    let line = Line { choices, stem, ..line };
                    if lines.are_foreseen || horizon.has(next, sowing.landed) {
                        let mut onward = *ply;
                        onward.answer(slot, asked.answers[usize::from(answer)]);
                        let exit = self.run(next, &mut onward);
                        self.follow(line, exit, horizon, &onward, lines)?;
                    } else {
                        lines.add(line)?;
                    }
                }
                Some(())
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn applies(&self, filter: &MoveFilter, ply: &mut Ply<V>) -> Option<bool> {
        let is_set_aside = filter.sees_replies && self.is_for_replies;
        Some(!is_set_aside && (filter.guard == DONE || self.passes(filter.guard, ply)?))
    }

    #[inline(always)]
    fn sift_pits(
        &self,
        filter: &MoveFilter,
        legal: Mask,
        passing: Mask,
        ply: &mut Ply<V>,
    ) -> Option<Mask> {
        let [least, most] = filter.in_doubt;
        let in_doubt = if least > most { 0 } else { ply.board.holding([least, most]) };
        let kept = match legal & !passing & in_doubt {
            0 => passing,
            in_doubt => passing | self.passing_pits(filter, in_doubt, ply)?,
        };
        let bars = kept != legal && (kept != 0 || !filter.gives_way);
        ply.fire_if(bars, filter.rule);
        Some(if bars { kept } else { legal })
    }

    #[inline(never)]
    fn passing_pits(&self, filter: &MoveFilter, legal: Mask, ply: &mut Ply<V>) -> Option<Mask> {
        let (context, mut kept) = (Context { candidate: Some(Candidate::FromOrigin), ..*self }, 0);
        for lane in lanes(legal) {
            ply.sowing.origin = lane;
            kept |= Mask::from(context.passes(filter.programs[usize::from(lane)], ply)?) << lane;
        }
        ply.sowing.origin = NO_LANE;
        Some(kept)
    }

    fn sift_lines(
        &self,
        filter: &MoveFilter,
        ply: &mut Ply<V>,
        lines: &mut Lines<V>,
    ) -> Option<()> {
        // `None` for a line that the filter does not concern.
        let mut measures: SmallVec<[Option<i16>; 64]> = SmallVec::new();
        for index in 0..lines.len() {
            if filter.looks_ahead && lines.all[index].foreseen == NONE {
                let ((opening, answers), mut after) = (lines.get(index), ply.trial());
                self.foresee(ply, (opening, &answers), &mut after)?;
                lines.all[index].foreseen = lines.foreseen.len() as u32;
                lines.foreseen.push(after);
            }
            let Line { opening, foreseen, .. } = lines.all[index];
            let candidate = lines.foreseen.get(foreseen as usize).map(Candidate::Foreseen);
            ply.sowing.origin = opening;
            let context = Context { candidate, ..*self };
            measures.push(match context.run(filter.programs[usize::from(opening)], ply) {
                Exit::Done if filter.ranks => Some(ply.memory.number(number::SPARE)),
                Exit::Done => Some(1),
                Exit::Fail => Some(0),
                Exit::Exempt => None,
                _ => return None,
            });
        }
        ply.sowing.origin = NO_LANE;
        let is_relative = filter.ranks || filter.gives_way && !measures.contains(&None);
        let wanted = if is_relative { measures.iter().max().copied().flatten() } else { Some(1) };
        let (all, mut verdicts) =
            (lines.len(), measures.iter().map(|it| it.is_none() || *it >= wanted));
        lines.all.retain(|_| verdicts.next() == Some(true));
        ply.fire_if(lines.len() < all, filter.rule);
        Some(())
    }
}
