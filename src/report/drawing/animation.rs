//! A ply as pictures: the board after each lap and after it all, with the marks that the hand left.

use std::collections::BTreeMap;

use crate::board::{Cell, PitSet, Player, Way};
use crate::engine::event::{Event, Observer};
use crate::engine::position::Position;
use crate::engine::probe::Probe;
use crate::engine::race::Rival;
use crate::engine::{Game, Move};
use crate::program::{RuleId, Ruleset};
use crate::report::narration::Narrator;
use crate::syntax::moment::Moment;

/// Laps of one ply that get a picture.
const LAPS_SHOWN: usize = 60;

/// What a move, or one lap of it, did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    pub(super) origin: Option<Cell>,
    pub(super) last: Option<Cell>,
    /// The seeds that rules took from each pit.
    pub(super) taken: BTreeMap<Cell, u32>,
    /// For each place, those that the hand went on to.
    pub(super) steps: BTreeMap<Cell, PitSet>,
}

/// All that one picture shows.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) position: Position,
    pub(super) trail: Trail,
    pub(super) to_move: Option<Player>,
}

impl Scene {
    pub(crate) fn of(game: &Game) -> Scene {
        let to_move = game.outcome().is_none().then(|| game.mover());
        Scene { position: game.now, trail: Trail::default(), to_move }
    }
}

pub(crate) struct Animation {
    pub(crate) scene: Scene,
    pub(crate) told: Vec<String>,
    /// Each lap as its last seed falls, with what happened since the one before.
    pub(crate) laps: Vec<(Scene, Vec<String>)>,
    /// Also those that got no picture.
    pub(crate) all_laps: usize,
    pub(crate) swaps_seats: bool,
}

impl Animation {
    /// Of a game in which nothing has just happened.
    pub(crate) fn still(game: &Game) -> Animation {
        Animation {
            scene: Scene::of(game),
            told: Vec::new(),
            laps: Vec::new(),
            all_laps: 0,
            swaps_seats: false,
        }
    }

    /// Plays a legal move.
    pub(crate) fn play(game: &mut Game, ply: &Move) -> Animation {
        Animation::watch(game, ply, None)
    }

    /// A legal move as far as one of its choices, counted from 0 as they are written.
    pub(crate) fn until_choice(game: &Game, ply: &Move, choice: usize) -> Option<Animation> {
        let (answer, _) = ply.answers.iter().enumerate().filter(|it| !it.1.forced).nth(choice)?;
        Some(Animation::watch(&mut game.clone(), ply, Some(answer)))
    }

    fn watch(game: &mut Game, ply: &Move, answers_left: Option<usize>) -> Animation {
        let (rules, before) = (game.rules.clone(), game.now);
        let origin = ply.origin();
        let mut animator = Animator {
            rules: &rules,
            probe: Probe::new(&rules.program, &before, origin),
            way: Way::Anticlockwise,
            hand: None,
            has_dropped: false,
            other: match before.race {
                Some(Rival::Sowing(hand)) => (hand.way, Some(hand.at), !hand.inside),
                _ => (Way::Anticlockwise, None, false),
            },
            whole: Default::default(),
            lap: Default::default(),
            animation: Animation::still(game),
            is_new_round: false,
            answers_left,
            is_paused: false,
        };
        animator.whole.0.origin = origin;
        game.play_legal(ply, &mut animator);
        let Animator {
            whole: (trail, mut narrator),
            mut animation,
            is_new_round,
            is_paused,
            probe,
            ..
        } = animator;
        animation.told = narrator.tell(&rules);
        if is_paused {
            animation.scene =
                Scene { position: probe.position, trail, to_move: Some(probe.position.mover) };
            return animation;
        }
        // Marks would mislead on a board that has been laid out afresh.
        let is_relaid = is_new_round && game.outcome().is_none();
        animation.scene =
            Scene { trail: if is_relaid { Trail::default() } else { trail }, ..Scene::of(game) };
        if matches!(&animation.laps[..], [(only, _)] if only.position.seeds == game.now.seeds) {
            animation.laps.clear();
        }
        animation
    }
}

struct Animator<'a> {
    rules: &'a Ruleset,
    probe: Probe<'a>,
    way: Way,
    /// Where the hand last lifted or dropped.
    hand: Option<Cell>,
    has_dropped: bool,
    /// Those three of the other hand in a race.
    other: (Way, Option<Cell>, bool),
    whole: (Trail, Narrator),
    lap: (Trail, Narrator),
    animation: Animation,
    is_new_round: bool,
    /// Before the choice at which it stops watching, if there is one.
    answers_left: Option<usize>,
    is_paused: bool,
}

impl Observer for Animator<'_> {
    fn see(&mut self, rule: Option<RuleId>, event: Event) {
        if let (Event::Asked { is_open: true }, Some(left)) = (&event, &mut self.answers_left) {
            self.is_paused |= *left == 0;
            *left = left.saturating_sub(1);
        }
        if self.is_paused {
            return;
        }
        self.whole.1.see(rule, event.clone());
        if self.animation.all_laps < LAPS_SHOWN {
            self.lap.1.see(rule, event.clone());
        }
        self.probe.follow(&event);
        match event {
            Event::Lifted { seeds, from } => self.lift(seeds, from),
            Event::LapBegan { way, .. } => (self.way, self.has_dropped) = (way, false),
            Event::Dropped { into, .. } => self.drop(into),
            // What is gathered up when play ends is no capture of this move.
            Event::Moved { .. }
                if rule.is_some_and(|it| {
                    self.rules.program.rules[it].moment > Moment::AfterMoving
                }) => {}
            Event::Moved { seeds, from, to } => {
                self.take(seeds, from);
                if to.is_pit() && self.animation.all_laps == 0 && self.hand.is_none() {
                    self.whole.0.last = Some(to);
                }
            }
            Event::HandsChanged(_) => {
                let own = (self.way, self.hand, self.has_dropped);
                (self.way, self.hand, self.has_dropped) = std::mem::replace(&mut self.other, own);
            }
            Event::RoundEnded => self.is_new_round = true,
            Event::SwappedSeats => self.animation.swaps_seats ^= true,
            _ => {}
        }
    }
}

impl Animator<'_> {
    fn mark(&mut self, change: impl Fn(&mut Trail)) {
        change(&mut self.whole.0);
        if self.animation.all_laps < LAPS_SHOWN {
            change(&mut self.lap.0);
        }
    }

    fn take(&mut self, seeds: u16, from: Cell) {
        if from.is_pit() {
            self.mark(|trail| *trail.taken.entry(from).or_default() += u32::from(seeds));
        }
    }

    fn lift(&mut self, seeds: u16, from: Cell) {
        let circuits = &self.rules.program.table.tracks.circuits;
        // Seeds from beyond the mover's own circuit are captured, to be sown again.
        if circuits[self.probe.position.mover].contains(&from) {
            self.hand = Some(from);
            self.lap.0.origin = Some(from).filter(|it| it.is_pit());
        } else {
            self.hand = None;
            self.take(seeds, from);
        }
    }

    fn drop(&mut self, into: Cell) {
        let (tracks, mover) = (&self.rules.program.table.tracks, self.probe.position.mover);
        let next = |way, cell| tracks.next(mover, way, cell);
        if let Some(mut at) = self.hand.filter(|&at| self.has_dropped || next(self.way, at) == into)
        {
            // A rule may have turned the hand in mid-lap.
            let is_direct = |way: &Way| next(*way, at) == into;
            let way = [self.way].into_iter().chain(Way::BOTH).find(is_direct).unwrap_or(self.way);
            for _ in 0..Cell::COUNT {
                let to = next(way, at);
                self.mark(|trail| trail.steps.entry(at).or_default().insert(to));
                at = to;
                if at == into {
                    break;
                }
            }
        }
        (self.hand, self.has_dropped) = (Some(into), true);
        self.mark(|trail| trail.last = Some(into));
        if self.probe.position.at(Cell::HAND) == 0 {
            self.animation.all_laps += 1;
            if self.animation.all_laps <= LAPS_SHOWN {
                let trail = std::mem::take(&mut self.lap.0);
                let scene = Scene { position: self.probe.position, trail, to_move: Some(mover) };
                self.animation.laps.push((scene, self.lap.1.tell(self.rules)));
            }
        }
    }
}
