//! Goes through a case, stopping at each occasion that a property may speak of.

use std::ops::Range;

use super::cases::{Case, LOST_WORK};
use super::circles::{Circle, circle};
use super::ply::Ply;
use super::trial::Spot;
use crate::board::{Cell, PitSet, Way};
use crate::engine::event::Event;
use crate::engine::position::Position;
use crate::engine::probe::Probe;
use crate::engine::{Game, Outcome};
use crate::program::Ruleset;
use crate::syntax::ast::Lifetime;
use crate::syntax::properties::Occasion;

/// Of more legal moves than this, an even sample is tried.
const MOVES_TRIED: usize = 24;
/// Once a case has taken so many steps, no more of its moves are tried, so that many cases are.
const CASE_WORK: u64 = 15_000;
/// Of a longer relay, only the beginning is looked at.
const LAPS_WATCHED: usize = 20;
/// What taking up a position or a ply costs, in steps.
const OVERHEAD: u64 = 20;

/// A point in a ply, with the events that count as following from it.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) occasion: Occasion,
    pub(super) spot: Spot,
    pub(super) probe: &'a Probe<'a>,
    /// As things stand when the move is made.
    pub(super) later: Option<&'a Probe<'a>>,
    pub(super) ply: Option<&'a Ply>,
    pub(super) window: (usize, usize),
    pub(super) way: Way,
    /// Where the lap and the move began.
    pub(super) emptied: PitSet,
    /// How many seeds of the move had fallen before the latest drop, and after it.
    pub(super) seeds_sown: (i32, i32),
    /// How often the position has come up, if play is going in circles.
    pub(super) occurrence: Option<u16>,
    /// The ruleset, if this is the start of the game.
    pub(super) start: Option<&'a Ruleset>,
    /// It lies between two heaps of a lay-out.
    pub(super) is_in_lay_out: bool,
    pub(super) is_allowed: Option<bool>,
    pub(super) goes_either_way: Option<bool>,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&Scene);

impl<'a> Scene<'a> {
    pub(super) fn still(occasion: Occasion, spot: Spot, probe: &'a Probe<'a>) -> Scene<'a> {
        Scene {
            occasion,
            spot,
            probe,
            later: None,
            ply: None,
            window: (0, 0),
            way: Way::Anticlockwise,
            emptied: PitSet::NONE,
            seeds_sown: (0, 0),
            occurrence: None,
            start: None,
            is_in_lay_out: false,
            is_allowed: None,
            goes_either_way: None,
        }
    }

    fn within(self, ply: &'a Ply, events: Range<usize>) -> Scene<'a> {
        Scene { ply: Some(ply), window: (events.start, events.end), ..self }
    }
}

/// The game at a case, or else the work that it took to find that play does not go on from there.
fn taken_up(rules: &Ruleset, case: &Case) -> Result<Game, u64> {
    match case.taken_up(rules) {
        game if case.is_live(&game) => Ok(game),
        game if game.outcome() == Some(&Outcome::CutOff) => Err(LOST_WORK),
        _ => Err(OVERHEAD),
    }
}

/// Visits the scenes of a case's moves, and gives the work that it took.
pub(super) fn of_moves(rules: &Ruleset, case: &Case, visit: Visit) -> u64 {
    let game = match taken_up(rules, case) {
        Ok(game) => game,
        Err(work) => return work,
    };
    let (moves, mut work) = (game.legal_moves(), OVERHEAD);
    if let Some(pit) = case.grand_slam {
        let index = moves.iter().position(|it| it.origin() == Some(pit));
        match index.map(|index| (index, Ply::play(&game, index))) {
            Some((index, Some(ply))) => of_ply(case, &game, index, &ply, LAPS_WATCHED, visit),
            Some(_) => return LOST_WORK,
            None => of_pit(case, &game, pit, &[], Occasion::GrandSlam, visit),
        }
    }
    let (case, mut ways) = (&Case { grand_slam: None, ..*case }, Vec::new());
    // Cases that are cut short must not all try the same few moves.
    let first = case.position.dice();
    for step in (0..moves.len()).step_by(moves.len().div_ceil(MOVES_TRIED).max(1)) {
        if work > CASE_WORK {
            break;
        }
        let index = if moves.len() > MOVES_TRIED {
            (first % moves.len() + step) % moves.len()
        } else {
            step
        };
        let Some(ply) = Ply::play(&game, index) else {
            work += LOST_WORK;
            continue;
        };
        work += ply.after.work + OVERHEAD;
        ways.push((moves[index].origin(), ply.first_way()));
        of_ply(case, &game, index, &ply, LAPS_WATCHED, visit);
    }
    // While only named moves are on offer, as in a lay-out, the pits are not in play at all.
    if moves.iter().any(|it| it.origin().is_some()) {
        // A move that was not tried may go the other way.
        let ways = if ways.len() == moves.len() { &ways[..] } else { &[] };
        for pit in rules.program.table.tracks.pits.iter().filter(|&it| game.now.at(it) > 0) {
            of_pit(case, &game, pit, ways, Occasion::BeforeMoving, visit);
        }
    }
    work
}

/// A pit that may or may not be played. `ways` are how the legal moves set off.
pub(super) fn of_pit(
    case: &Case,
    game: &Game,
    pit: Cell,
    ways: &[(Option<Cell>, Option<Way>)],
    occasion: Occasion,
    visit: Visit,
) {
    let before = case.clock.set_in(&case.position);
    let mut probe = Probe::new(game.program(), &before, Some(pit));
    let own = || ways.iter().filter(|it| it.0 == Some(pit)).filter_map(|it| it.1);
    probe.aim(own().chain(ways.iter().filter_map(|it| it.1)).next().unwrap_or(Way::Anticlockwise));
    visit(&Scene {
        is_allowed: Some(game.legal_moves().iter().any(|it| it.origin() == Some(pit))),
        goes_either_way: own().next().map(|first| own().any(|it| it != first)),
        ..Scene::still(occasion, Spot::Pit(pit), &probe)
    });
}

/// Plays on from a case with few seeds, and visits the scene in which a repetition is settled.
pub(super) fn of_circle(rules: &Ruleset, case: &Case, visit: Visit) -> u64 {
    let mut work = OVERHEAD;
    let circle = taken_up(rules, case).ok().and_then(|game| circle(game, &mut work));
    if let Some(Circle { position, times, ply, .. }) = circle {
        let probe = Probe::new(&rules.program, &position, None);
        let scene = Scene::still(Occasion::Repetition, Spot::Position, &probe);
        visit(&Scene { occurrence: Some(times), ..scene.within(&ply, ply.aftermath()) });
    }
    work
}

/// `index` is the ply's number among the game's legal moves.
pub(super) fn of_ply(
    case: &Case,
    game: &Game,
    index: usize,
    ply: &Ply,
    most_laps: usize,
    visit: Visit,
) {
    let (program, before) = (game.program(), case.clock.set_in(&case.position));
    let (origin, spot) = (game.legal_moves()[index].origin(), Spot::Move(index));
    let mut probe = Probe::new(program, &before, origin);
    let mut way = ply.first_way().unwrap_or(Way::Anticlockwise);
    probe.aim(way);
    let mut later = probe;
    ply.events[..ply.moved].iter().for_each(|event| later.follow(event));

    let (mut laps, mut seeds_sown) = (0, (0, 0));
    let played = origin.map_or(PitSet::NONE, PitSet::from);
    let mut emptied = played;
    let mut stop = |occasion, probe: &Probe, window, (way, emptied, seeds_sown)| {
        let scene = Scene::still(occasion, spot, probe).within(ply, window);
        let (later, is_allowed) = (Some(&later), Some(true));
        visit(&Scene { later, way, emptied, seeds_sown, is_allowed, ..scene });
    };
    if case.grand_slam.is_some() {
        return stop(Occasion::GrandSlam, &probe, 0..ply.moved, (way, emptied, seeds_sown));
    }
    stop(Occasion::Moving, &probe, 0..ply.moved, (way, emptied, seeds_sown));
    for (at, event) in ply.events[..ply.moved].iter().enumerate() {
        probe.follow(event);
        match *event {
            Event::Lifted { from, .. } => emptied = played | from.into(),
            Event::LapBegan { .. } if laps == most_laps => break,
            Event::LapBegan { way: chosen, .. } => {
                (way, laps) = (chosen, laps + 1);
                stop(Occasion::Lifting, &probe, ply.rest_of_lap(at), (way, emptied, seeds_sown));
            }
            Event::Dropped { into, seeds } => {
                seeds_sown = (seeds_sown.1, seeds_sown.1 + i32::from(seeds));
                let (window, state) = (ply.rest_of_lap(at), (way, emptied, seeds_sown));
                let is_again = |&it: &usize| ply.drops(it..it + 1).any(|it| it.1 == into);
                let until = window.clone().find(is_again).unwrap_or(window.end);
                stop(Occasion::Dropping, &probe, window.start..until, state);
                if probe.position.at(Cell::HAND) == 0 {
                    stop(Occasion::Landing, &probe, window, state);
                }
            }
            _ => {}
        }
    }
    of_aftermath(case, ply, spot, &later.position, visit);
}

/// `made` is the position once the move is made, before any ending.
fn of_aftermath(case: &Case, ply: &Ply, spot: Spot, made: &Position, visit: Visit) {
    let program = ply.after.program();
    let has_reserve = program.table.grid.reserves().any(|it| made.at(it) > 0);
    let is_in_lay_out = has_reserve && ply.laps() == 0;
    let mut stop = |occasion, probe: &Probe, window| {
        visit(&Scene { is_in_lay_out, ..Scene::still(occasion, spot, probe).within(ply, window) });
    };
    let mut between = case.clock.tick(ply.mover, ply.moves_again()).set_in(made);
    between.mover = if ply.keeps_turn() { ply.mover } else { program.table.after(ply.mover) };
    between.forget(program, Lifetime::Move);
    stop(Occasion::BetweenMoves, &Probe::new(program, &between, None), ply.aftermath());

    if ply.after.outcome().is_some_and(Outcome::is_result) {
        stop(Occasion::GameEnd, &Probe::new(program, &ply.after.now, None), 0..0);
    }
    // Constructed scores may be ones that no round can end with.
    if !ply.ends_round() || case.route.is_none() {
        return;
    }
    let mut won = ply.as_scored(&case.clock.set_in(&case.position));
    stop(Occasion::RoundEnd, &Probe::new(program, &won, None), 0..0);
    if ply.after.outcome().is_none() {
        let mut now = Position { starter: ply.after.mover(), ..ply.after.now };
        if program.uses.starter {
            (won.starter, now.starter) = (case.position.starter, ply.after.now.starter);
        }
        won.last_mover = Some(ply.mover);
        let mut probe = Probe::new(program, &won, None);
        probe.position = now;
        stop(Occasion::RoundStart, &probe, 0..0);
    }
}
