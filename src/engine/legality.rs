//! Finds the legal moves: every line of choices, less those that `require` and `prefer` remove.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::evaluate::{Meter, View};
use super::event::{Event, Observer, Unobserved};
use super::moves::{Move, Opening, mark_forced};
use super::position::Position;
use super::turn::{Flow, Halt, Played, Sowing, Turn, cut_off};
use crate::board::{Cell, PitSet};
use crate::diagnostic::Span;
use crate::limits;
use crate::program::{Demand, Filter, Program, RuleId};
use crate::syntax::moment::Moment;

/// Listing the moves may take as much work as this many plies.
const PLIES_OF_WORK: u64 = 4;
const FEW_LAPS: u64 = 16;

/// Told of each move that a rule removes, and of the line that does it.
pub(super) type OnBarred<'a> = &'a mut dyn FnMut(&Move, RuleId, Span);

/// A move that is played on a copy of the board if, and when, a condition looks ahead.
///
/// Work that is spared here, or by [`Midway`], is counted all the same, so that the limits do not depend on it.
pub(super) struct Trial<'a> {
    search: &'a Search<'a>,
    candidate: &'a Move,
    /// It is kept from one rule to the next.
    foreseen: &'a OnceCell<Box<Foreseen>>,
    is_paid_for: OnceCell<()>,
}

struct Foreseen {
    outcome: (Position, Sowing),
    steps: u64,
}

/// A move as one of its laps begins. A choice in that lap is tried from here, and not from the move's start.
#[derive(Clone)]
struct Midway {
    position: Position,
    sowing: Sowing,
    flow: Flow,
    answers_used: usize,
    steps: u64,
}

/// For each move, once a rule has looked at any.
type Outlooks = SmallVec<[OnceCell<Box<Foreseen>>; 16]>;

impl Trial<'_> {
    pub(super) fn outcome(&self) -> &(Position, Sowing) {
        let Trial { search, candidate, .. } = self;
        let foreseen = self.foreseen.get_or_init(|| {
            // A move that halts is judged by the board at the halt; playing it reports the halt.
            // A simulation's limit on laps is raised, lest a low one change which moves are legal.
            let (outcome, steps) = search.try_out(candidate, search.ply.look_ahead_laps, |turn| {
                let halt = turn.make(candidate.opening).err();
                // That limit kept a late choice from being listed, so the move cannot be judged.
                if matches!(halt.as_deref(), Some(Halt::Ask(_)))
                    && turn.sowing.laps >= search.ply.most_laps
                {
                    search.meter.exhaust();
                }
                (turn.position, turn.sowing)
            });
            self.is_paid_for.get_or_init(|| ());
            Box::new(Foreseen { outcome, steps })
        });
        self.is_paid_for.get_or_init(|| search.meter.add(foreseen.steps));
        &foreseen.outcome
    }
}

struct Search<'a> {
    program: &'a Program,
    position: &'a Position,
    /// The limits on each move that is tried.
    ply: &'a Meter,
    meter: &'a Meter,
}

/// Fills `moves` with the legal moves, pits in the mover's order and then named moves.
pub(super) fn legal_moves(
    program: &Program,
    position: &Position,
    ply: &Meter,
    moves: &mut Vec<Move>,
    on_barred: OnBarred,
) -> Played<()> {
    moves.clear();
    let own = Meter::new(ply.budget.saturating_mul(PLIES_OF_WORK));
    let (found, meter) =
        ply.apart(own, |meter| Search { program, position, ply, meter }.all(moves, on_barred));
    ply.listing.set(ply.listing.get() + meter.steps() + moves.len() as u64);
    if found.is_err() {
        moves.clear();
    }
    found
}

pub(super) fn is_stuck(program: &Program, position: &Position, meter: &Meter) -> bool {
    let mut moves = Vec::new();
    let found = legal_moves(program, position, meter, &mut moves, &mut |_, _, _| {});

    if found.is_err() {
        meter.exhaust()
    } else {
        meter.add(100)
    }
    moves.is_empty()
}

/// The pits from which seeds go to a store.
struct Captures {
    store: Cell,
    pits: PitSet,
}

impl Observer for Captures {
    fn see(&mut self, _: Option<RuleId>, event: Event) {
        if let Event::Moved { from, to, .. } = event
            && to == self.store
        {
            self.pits.insert(from);
        }
    }
}

/// Whether the mover has such a move, judged as `afterwards` would, and by the pits that it captures from.
pub(super) fn has_reply(
    program: &Program,
    position: &Position,
    meter: &Meter,
    is_such: &dyn Fn(&Position, &Sowing, PitSet) -> bool,
) -> bool {
    let mut moves = Vec::new();
    let mut listing = meter.looking_ahead();
    listing.is_for_replies = true;
    let found = legal_moves(program, position, &listing, &mut moves, &mut |_, _, _| {});

    if found.is_err() {
        meter.exhaust()
    } else {
        meter.add(listing.listing.get())
    }
    moves.iter().take_while(|_| !meter.is_spent()).any(|reply| {
        let mut captures = Captures { store: Cell::store(position.mover), pits: PitSet::NONE };
        let own = meter.looking_ahead();
        let mut turn =
            Turn { answers: &reply.answers, ..Turn::new(program, position, &own, &mut captures) };
        let _ = turn.make(reply.opening);
        let (after, sowing) = (turn.position, turn.sowing);
        meter.add(own.steps());
        meter.bad_number.set(meter.bad_number.get() | own.bad_number.get());
        is_such(&after, &sowing, captures.pits)
    })
}

impl Search<'_> {
    fn view(&self) -> View<'_> {
        View::of(self.program, self.position, self.meter)
    }

    /// Also gives the steps that it took.
    fn try_out<T>(
        &self,
        candidate: &Move,
        most_laps: u64,
        play: impl FnOnce(&mut Turn<Unobserved>) -> T,
    ) -> (T, u64) {
        let mut own = Meter::new(self.ply.budget);
        own.most_laps = most_laps;
        let (result, own) = self.meter.apart(own, |meter| {
            let mut observer = Unobserved;
            let mut turn = Turn::new(self.program, self.position, meter, &mut observer);
            turn.answers = &candidate.answers;
            play(&mut turn)
        });
        self.meter.add(own.steps());
        (result, own.steps())
    }

    fn all(&self, moves: &mut Vec<Move>, on_barred: OnBarred) -> Played<()> {
        let (program, position) = (self.program, self.position);
        let offered = |moment| {
            let rules = program.at(moment).iter().copied();
            rules.filter(|&rule| self.view().test(&program.rules[rule].guard)).map(Opening::Named)
        };
        let mut compulsory = offered(Moment::AsTheOnlyMove).peekable();
        if compulsory.peek().is_some() {
            compulsory.try_for_each(|opening| {
                self.branch(Move::plain(opening), None, 0, moves, on_barred)
            })?;
            if moves.len() <= limits::MOVES && moves.iter().any(Move::is_lot_for_players) {
                moves.retain(Move::is_lot_for_players);
            }
        } else {
            let pits = self.view().set(&program.play_from) - position.closed - position.claimed();
            // A pit with too many moves may yet be barred, so it must not crowd out the others.
            let may_bar = program.filters.iter().any(Filter::goes_by_pit);
            for &pit in &program.table.tracks.orders[position.mover] {
                if pits.contains(pit) && position.at(pit) > 0 {
                    let uncounted = if may_bar { moves.len() } else { 0 };
                    self.branch(Move::plain(Opening::Pit(pit)), None, uncounted, moves, on_barred)?;
                }
            }
            let mut foreseen = Outlooks::new();
            for filter in program
                .filters
                .iter()
                .filter(|it| !(it.foresight.sees_replies && self.ply.is_for_replies))
            {
                self.sift(filter, moves, &mut foreseen, on_barred);
            }
            for opening in offered(Moment::AsAMove) {
                self.branch(Move::plain(opening), None, 0, moves, on_barred)?;
            }
        }
        if moves.len() > limits::MOVES {
            return cut_off();
        }
        if program.uses.asks_early || program.uses.asks_late {
            mark_forced(moves);
        }
        self.meter.check()
    }

    /// Adds every way of completing a move, found by playing it until it asks. It stops once there are
    /// too many moves besides the first `uncounted`.
    #[inline]
    fn branch(
        &self,
        start: Move,
        from: Option<&Midway>,
        uncounted: usize,
        moves: &mut Vec<Move>,
        on_barred: OnBarred,
    ) -> Played<()> {
        let uses = &self.program.uses;
        if !uses.asks_early && !uses.asks_late {
            moves.push(start);
            return Ok(());
        }
        if self.meter.is_spent() {
            return cut_off();
        } else if moves.len() > uncounted + limits::MOVES {
            return Ok(());
        }
        let mut latest = None;
        let (tried, _) = self.try_out(&start, self.ply.most_laps, |turn| {
            let first_lap = match from {
                None => turn.begin(start.opening)?,
                Some(Midway { position, sowing, flow, answers_used, steps }) => {
                    (turn.position, turn.sowing, turn.answers) =
                        (*position, *sowing, &turn.answers[*answers_used..]);
                    turn.meter.add(*steps);
                    flow.clone()
                }
            };
            // In a race the other hand changes what a move comes to, so it is listed by its beginning alone.
            if !uses.asks_late || self.position.race.is_some() && turn.sowing.origin.is_some() {
                return Ok(());
            }
            let laps = turn.sowing.laps;
            turn.finish_watched(first_lap, |turn, flow| {
                // A copy at every lap of a long relay would cost more than to play a few again.
                let since = turn.sowing.laps - laps;
                if since > 0 && (since < FEW_LAPS || since.is_power_of_two()) {
                    let (position, sowing, flow) = (turn.position, turn.sowing, flow.clone());
                    let (answers_used, steps) =
                        (start.answers.len() - turn.answers.len(), turn.meter.steps());
                    latest = Some(Midway { position, sowing, flow, answers_used, steps });
                }
            })
        });
        match tried.map_err(|halt| *halt) {
            Err(Halt::Ask(answers)) if start.answers.len() < limits::CHOICES => {
                for answer in answers {
                    let mut longer = start.clone();
                    longer.answers.push(answer);
                    self.branch(longer, latest.as_ref().or(from), uncounted, moves, on_barred)?;
                }
            }
            Err(Halt::Refused(rule, span)) => on_barred(&start, rule, span),
            _ => moves.push(start),
        }
        Ok(())
    }

    fn sift(
        &self,
        filter: &Filter,
        moves: &mut Vec<Move>,
        foreseen: &mut Outlooks,
        on_barred: OnBarred,
    ) {
        if filter.guard_is_shared && !self.view().test(&filter.guard) {
            return;
        } else if moves.len() > limits::MOVES && !filter.goes_by_pit() {
            // Some may not have been listed, so they cannot be weighed.
            return self.meter.exhaust();
        }
        foreseen.resize_with(moves.len(), OnceCell::new);
        // `None` for a move that the filter does not concern.
        let measure = |(candidate, foreseen): (&Move, &_)| {
            let trial = Trial { search: self, candidate, foreseen, is_paid_for: OnceCell::new() };
            let sowing = Sowing { origin: candidate.origin(), ..Sowing::NONE };
            let view = View { sowing: &sowing, trial: Some(&trial), ..self.view() };
            let applies =
                !self.meter.is_spent() && (filter.guard_is_shared || view.test(&filter.guard));
            applies.then(|| match &filter.demand {
                Demand::Require(test) | Demand::Prefer(test) => view.test(test).into(),
                Demand::Highest(value) => view.value(value),
            })
        };
        let measures: SmallVec<[Option<i32>; 32]> =
            moves.iter().zip(&*foreseen).map(measure).collect();
        let best = measures.iter().flatten().max().copied().unwrap_or_default();
        let wanted = match filter.demand {
            Demand::Require(_) => 1,
            Demand::Prefer(_) if measures.contains(&None) => 1,
            Demand::Prefer(_) | Demand::Highest(_) => best,
        };
        let verdicts = || measures.iter().map(|it| it.is_none_or(|measure| measure >= wanted));
        let (mut for_foreseen, mut for_moves) = (verdicts(), verdicts());
        foreseen.retain(|_| for_foreseen.next() == Some(true));
        moves.retain(|candidate| {
            let is_kept = for_moves.next() == Some(true);
            if !is_kept {
                on_barred(candidate, filter.rule, filter.span);
            }
            is_kept
        });
    }
}
