//! Tries properties on the moves of one position.

use std::ops::Range;

use super::cases::{Case, LOST_WORK};
use super::excursions::{CIRCLING_SEEDS, Circle, circle, lays_out};
use super::ply::{Ply, Seen};
use crate::board::{Cell, PitSet, Player, Way};
use crate::engine::Outcome;
use crate::engine::event::{Event, Unobserved};
use crate::engine::position::Position;
use crate::engine::probe::Probe;
use crate::rules::Ruleset;
use crate::rules::lower::claims::Setting;
use crate::rules::program::{Pits, Test, Value};
use crate::syntax::ast::Lifetime;
use crate::syntax::claims::{Effect, Mode, Occasion, Property, Verb};
use crate::syntax::moment::Moment;
use crate::text::problem::Mistake;

/// Of more legal moves than this, an even sample is tried.
const MOVES_TRIED: usize = 24;
/// Of a longer relay, only the beginning is looked at.
const LAPS_WATCHED: usize = 20;

struct Sign {
    verb: Verb,
    player: Option<Value>,
    places: Option<Pits>,
    test: Option<Test>,
}

/// A property, lowered for one ruleset.
pub(super) struct Trial<'a> {
    pub(super) property: &'a Property,
    guard: Option<Test>,
    exceptions: Vec<Sign>,
    effect: Sign,
}

/// What one position showed of one property.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Showing {
    pub(super) agreed: u32,
    pub(super) failed: u32,
    /// The first legal move that failed.
    pub(super) culprit: usize,
}

/// A point in a ply, with the events that count as following from it.
struct Scene<'a> {
    occasion: Occasion,
    /// How often the position has come up, if play is going in circles.
    occurrence: Option<u16>,
    probe: &'a Probe<'a>,
    /// As things stand when the move is made.
    later: &'a Probe<'a>,
    ply: Option<&'a Ply>,
    /// The ruleset, if this is the start of the game.
    start: Option<&'a Ruleset>,
    window: Range<usize>,
    way: Way,
    /// Where the lap and the move began.
    emptied: PitSet,
}

impl Sign {
    fn lower(effect: &Effect, setting: Setting) -> Result<Sign, Vec<Mistake>> {
        let player = effect.player.as_ref().map(|it| setting.player(&it.expr)).transpose()?;
        let mut sign = Sign { verb: effect.verb, player, places: None, test: None };
        match (effect.object.as_ref().map(|it| &it.expr), effect.verb) {
            (None, _) => {}
            (Some(expr), Verb::IsTrue) => sign.test = Some(setting.test(expr)?),
            (Some(expr), Verb::Afterwards) => {
                sign.test = Some(Setting(setting.0, Moment::AfterMoving).test(expr)?);
            }
            (Some(expr), _) => sign.places = Some(setting.places(expr)?),
        }
        Ok(sign)
    }

    /// `None` if the scene cannot show it either way.
    fn seen(&self, scene: &Scene, eyes: Player) -> Option<Seen> {
        let Scene { probe, way, .. } = *scene;
        if let Some(test) = &self.test {
            let probe = if self.verb == Verb::Afterwards { scene.later } else { probe };
            return Some(probe.test(eyes, test).into());
        }
        if self.verb == Verb::LayOut {
            return Some(lays_out(scene.start?, eyes).into());
        }
        let (ply, window) = (scene.ply?, scene.window.clone());
        let places = self.places.as_ref().map(|places| probe.places(eyes, places));
        let player = self.player.as_ref().map_or(Some(eyes), |it| probe.player(eyes, it));
        let happened = match (self.verb, places) {
            (Verb::Capture, Some(pits)) => {
                let pits = pits.iter().map(|pit| (pit, probe.position.at(pit)));
                return ply.captured(window, player?, pits);
            }
            (Verb::Capture, None) => ply.takings(window).next().is_some(),
            (Verb::CaptureSeeds(seeds), pits) => {
                let mut loaded = pits?.iter().filter(|&pit| probe.position.at(pit) > 0).peekable();
                loaded.peek()?;
                loaded.all(|pit| {
                    ply.taken_from(window.clone(), pit) == seeds.min(probe.position.at(pit))
                })
            }
            (Verb::CapturePits(number), pits) => {
                let taken = pits?.iter().filter(|&pit| ply.taken_from(window.clone(), pit) > 0);
                taken.count() >= number.into()
            }
            (Verb::Stored, _) => {
                // What goes to the other player's store is not the mover's capture.
                let is_own = |it: &(u16, Cell, Cell)| it.2 != Cell::store(eyes.opponent());
                let mut takings = ply.takings(window).filter(is_own).peekable();
                takings.peek()?;
                takings.all(|it| it.2 == Cell::store(eyes))
            }
            (Verb::Claim, pits) => return Some(ply.claimed(window, pits)),
            (Verb::Relay, Some(pits)) if probe.position.sum(pits) == 0 => return None,
            (Verb::Relay, Some(pits)) => {
                let loaded = pits.iter().filter(|&pit| probe.position.at(pit) > 0);
                return Some(ply.relayed(window, loaded.collect()));
            }
            (Verb::Relay, None) => ply.next_lap(window).is_some(),
            (Verb::SowOnIn, places) => {
                let first = ply.next_lap(window).and_then(|lap| ply.drops(lap.1).next());
                first.zip(places).is_some_and(|(first, places)| places.contains(first.1))
            }
            (Verb::TurnBack, _) => ply.next_lap(window).is_some_and(|lap| lap.0 != way),
            (Verb::SowAlong, _) => {
                ply.follows(window, &probe.in_order(eyes, self.places.as_ref()?))?
            }
            (Verb::SetMove, _) => ply.is_set,
            (Verb::Lot, _) => ply.has_lot,
            (Verb::Choice, _) => ply.has(window, |it| *it == Event::Asked),
            (Verb::MoveAgain, _) if ply.ends_play() => return None,
            (Verb::MoveAgain, _) => ply.moves_again(),
            (Verb::TurnEnds, _) => {
                ply.next_lap(window).is_none() && (!ply.moves_again() || ply.ends_play())
            }
            (Verb::Clockwise, _) => ply.is_clockwise(way),
            (Verb::Anticlockwise, _) => !ply.is_clockwise(way),
            (Verb::OneByOne, _) if probe.position.at(Cell::HAND) < 2 => return None,
            (Verb::OneByOne, _) => {
                ply.is_one_by_one(window, way, scene.emptied | probe.position.closed)
            }
            (Verb::SowInto, places) => return ply.sown_into(window, places?),
            (Verb::BeginIn, places) => places?.contains(ply.drops(window).next()?.1),
            (Verb::Reach, places) => {
                ply.drops(window).any(|it| places.is_some_and(|places| places.contains(it.1)))
            }
            (Verb::Swap, _) => ply.has(window, |it| *it == Event::SwappedSeats),
            (Verb::Pass, _) => ply.has(ply.aftermath(), |it| matches!(it, Event::Passed(_))),
            (Verb::PlayEnds, _) => ply.ends_play(),
            (Verb::PlayGoesOn, _) => !ply.ends_play(),
            (Verb::NoCapture, _) => ply.takings(window).next().is_none(),
            (Verb::Occurrence(times), _) => scene.occurrence? == times,
            (Verb::NewRound, _) => ply.ends_round() && ply.after.outcome().is_none(),
            (Verb::Wins, _) => ply.after.outcome() == Some(&Outcome::Won(player?)),
            (Verb::Draw, _) => ply.after.outcome() == Some(&Outcome::Draw),
            (Verb::IsTrue | Verb::Afterwards | Verb::LayOut, _) => return None,
        };
        Some(happened.into())
    }
}

impl<'a> Trial<'a> {
    pub(super) fn lower(property: &'a Property, rules: &Ruleset) -> Result<Self, Vec<Mistake>> {
        let moment = match property.occasion {
            Occasion::Moving => Moment::AsAMove,
            Occasion::Lifting => Moment::OnLifting,
            Occasion::Dropping | Occasion::Landing => Moment::OnLanding,
            Occasion::RoundStart => Moment::AfterMoving,
            _ => Moment::BetweenMoves,
        };
        let setting = Setting(rules, moment);
        let exceptions = property.exceptions.iter().map(|it| Sign::lower(it, setting));
        Ok(Trial {
            property,
            guard: property.guard.as_ref().map(|it| setting.test(&it.expr)).transpose()?,
            exceptions: exceptions.collect::<Result<_, _>>()?,
            effect: Sign::lower(&property.effect, setting)?,
        })
    }

    fn watch(&self, scene: &Scene, index: usize, showing: &mut Showing) {
        let mover = scene.probe.position.mover;
        let players = 1 + usize::from(self.property.each_player);
        for eyes in [mover, mover.opponent()].into_iter().take(players) {
            let is_excepted =
                |it: &Sign| it.seen(scene, eyes).is_some_and(|it| it != Seen::Nothing);
            if !self.guard.as_ref().is_none_or(|guard| scene.probe.test(eyes, guard))
                || self.exceptions.iter().any(is_excepted)
            {
                continue;
            }
            let wanted = Seen::from(self.property.mode != Mode::Never);
            match self.effect.seen(scene, eyes) {
                Some(seen) if seen == wanted => showing.agreed += 1,
                Some(_) => {
                    showing.culprit = if showing.failed == 0 { index } else { showing.culprit };
                    showing.failed += 1;
                }
                None => {}
            }
        }
    }
}

fn stage(scene: &Scene, index: usize, trials: &[&Trial], showings: &mut [Showing]) {
    for (trial, showing) in trials.iter().zip(showings) {
        let Property { occasion, on_repetition, .. } = *trial.property;
        if (occasion, on_repetition) == (scene.occasion, scene.occurrence.is_some()) {
            trial.watch(scene, index, showing);
        }
    }
}

fn still<'a>(occasion: Occasion, probe: &'a Probe<'a>, ply: Option<&'a Ply>) -> Scene<'a> {
    let (way, emptied) = (Way::Anticlockwise, PitSet::NONE);
    Scene {
        occasion,
        occurrence: None,
        probe,
        later: probe,
        ply,
        start: None,
        window: 0..0,
        way,
        emptied,
    }
}

/// What the start of the game shows of each trial.
pub(super) fn at_start(rules: &Ruleset, trials: &[&Trial]) -> Vec<Showing> {
    let (start, mut showings) = (
        Position::first(&rules.program, &mut Unobserved).0,
        vec![Showing::default(); trials.len()],
    );
    let probe = Probe::new(&rules.program, &start, None);
    let scene = Scene { start: Some(rules), ..still(Occasion::Start, &probe, None) };
    stage(&scene, 0, trials, &mut showings);
    showings
}

/// What the moves of a case show of each trial, and the work that it took.
pub(super) fn in_case(rules: &Ruleset, case: &Case, trials: &[&Trial]) -> (Vec<Showing>, u64) {
    let (mut showings, mut work) = (vec![Showing::default(); trials.len()], 20);
    let game = case.taken_up(rules);
    if !case.is_live(&game) {
        let is_lost = game.outcome() == Some(&Outcome::CutOff);
        return (showings, if is_lost { LOST_WORK } else { work });
    }
    let moves = game.legal_moves().len();
    for index in (0..moves).step_by(moves.div_ceil(MOVES_TRIED).max(1)) {
        let Some(ply) = Ply::play(&game, index) else {
            work += LOST_WORK;
            continue;
        };
        work += ply.after.work + 20;
        let origin = game.legal_moves()[index].origin();
        follow(case, &ply, origin, &mut |scene| stage(scene, index, trials, &mut showings));
    }
    if trials.iter().any(|it| it.property.on_repetition)
        && case.seeds_on_board(rules) <= CIRCLING_SEEDS
        && let Some(Circle { first: index, position, times, ply }) = circle(game, &mut work)
    {
        let probe = Probe::new(&rules.program, &position, None);
        let scene = still(Occasion::BetweenMoves, &probe, Some(&ply));
        stage(
            &Scene { window: ply.aftermath(), occurrence: Some(times), ..scene },
            index,
            trials,
            &mut showings,
        );
    }
    for (trial, showing) in trials.iter().zip(&mut showings) {
        if trial.property.if_possible && showing.agreed == 0 {
            showing.failed = 0;
        }
    }
    (showings, work)
}

/// Goes through a ply, stopping at each occasion.
fn follow(case: &Case, ply: &Ply, origin: Option<Cell>, visit: &mut dyn FnMut(&Scene)) {
    let (program, before) = (ply.after.program(), case.clock.set_in(&case.position));
    let mut probe = Probe::new(program, &before, origin);
    let way_of = |it: &Event| if let Event::LapBegan { way, .. } = it { Some(*way) } else { None };
    let mut way = ply.events.iter().find_map(way_of).unwrap_or(Way::Anticlockwise);
    probe.aim(way);
    let mut later = probe;
    ply.events[..ply.moved].iter().for_each(|event| later.follow(event));

    let mut laps = 0;
    let played = origin.map_or(PitSet::NONE, PitSet::from);
    let mut emptied = played;
    let mut stop = |occasion, probe: &Probe, window, way, emptied| {
        visit(&Scene { later: &later, window, way, emptied, ..still(occasion, probe, Some(ply)) });
    };
    stop(Occasion::Moving, &probe, 0..ply.moved, way, emptied);
    for (at, event) in ply.events[..ply.moved].iter().enumerate() {
        probe.follow(event);
        match *event {
            Event::Lifted { from, .. } => emptied = played | from.into(),
            Event::LapBegan { .. } if laps == LAPS_WATCHED => break,
            Event::LapBegan { way: chosen, .. } => {
                (way, laps) = (chosen, laps + 1);
                stop(Occasion::Lifting, &probe, ply.rest_of_lap(at), way, emptied);
            }
            Event::Dropped { into, .. } => {
                let window = ply.rest_of_lap(at);
                let is_again = |&it: &usize| ply.drops(it..it + 1).any(|it| it.1 == into);
                let until = window.clone().find(is_again).unwrap_or(window.end);
                stop(Occasion::Dropping, &probe, window.start..until, way, emptied);
                if probe.position.at(Cell::HAND) == 0 {
                    stop(Occasion::Landing, &probe, window, way, emptied);
                }
            }
            _ => {}
        }
    }

    let keeps_turn = ply.moves_again() || program.table.solitaire;
    let mut between = case.clock.tick(ply.mover, ply.moves_again()).set_in(&later.position);
    between.mover = if keeps_turn { ply.mover } else { ply.mover.opponent() };
    between.forget(program, Lifetime::Move);
    let probe = Probe::new(program, &between, None);
    visit(&Scene { window: ply.aftermath(), ..still(Occasion::BetweenMoves, &probe, Some(ply)) });

    let probe = Probe::new(program, &ply.after.now, None);
    match ply.after.outcome() {
        Some(outcome) if outcome.is_result() => visit(&still(Occasion::GameEnd, &probe, Some(ply))),
        // Constructed scores may be ones that no round can end with.
        None if ply.ends_round() && case.route.is_some() => {
            let mut won = ply.as_scored(&before);
            let mut now = Position { starter: ply.after.mover(), ..ply.after.now };
            if program.uses.starter {
                (won.starter, now.starter) = (case.position.starter, ply.after.now.starter);
            }
            let mut probe = Probe::new(program, &won, None);
            probe.position = now;
            visit(&still(Occasion::RoundStart, &probe, Some(ply)));
        }
        _ => {}
    }
}
