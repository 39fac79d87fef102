//! Whether an effect came about in a scene.

use super::layouts::lays_out;
use super::ply::{Ply, Seen};
use super::scenes::Scene;
use crate::board::{Cell, PitSet, Player};
use crate::diagnostic::Mistake;
use crate::engine::Outcome;
use crate::engine::event::Event;
use crate::program::{Context, Outside, Pits, Test, Type, Value};
use crate::syntax::moment::Moment;
use crate::syntax::properties::{Effect, Verb};

/// An effect, lowered for one ruleset.
pub(super) struct LoweredEffect {
    verb: Verb,
    player: Option<Value>,
    places: Option<Pits>,
    test: Option<Test>,
}

impl LoweredEffect {
    pub(super) fn lower(effect: &Effect, setting: Outside) -> Result<LoweredEffect, Vec<Mistake>> {
        let player =
            effect.player.as_ref().map(|it| setting.value(&it.expr, Type::Player)).transpose()?;
        let mut sign = LoweredEffect { verb: effect.verb, player, places: None, test: None };
        match (effect.object.as_ref().map(|it| &it.expr), effect.verb) {
            (None, _) => {}
            (Some(expr), Verb::IsTrue) => sign.test = Some(setting.test(expr)?),
            (Some(expr), Verb::Afterwards) => {
                sign.test = Some(setting.rules.at(Context::Rule(Moment::AfterMoving)).test(expr)?);
            }
            (Some(expr), _) => sign.places = Some(setting.places(expr)?),
        }
        Ok(sign)
    }

    /// `None` if the scene cannot show it either way.
    pub(super) fn seen(&self, scene: &Scene, eyes: Player) -> Option<Seen> {
        let probe = scene.probe;
        if let Some(test) = &self.test {
            let probe = if self.verb == Verb::Afterwards { scene.later? } else { probe };
            return Some(probe.test(eyes, test).into());
        }
        let places = self.places.as_ref().map(|places| probe.places(eyes, places));
        match self.verb {
            Verb::LayOut => Some(lays_out(scene.start?, eyes, places).into()),
            Verb::Allowed => scene.is_allowed.map(Seen::from),
            Verb::ChoiceOfWay => scene.goes_either_way.map(Seen::from),
            _ => self.seen_in(scene.ply?, scene, eyes, places),
        }
    }

    fn seen_in(
        &self,
        ply: &Ply,
        scene: &Scene,
        eyes: Player,
        places: Option<PitSet>,
    ) -> Option<Seen> {
        let (Scene { probe, way, .. }, window) = (*scene, scene.window.0..scene.window.1);
        let player = self.player.as_ref().map_or(Some(eyes), |it| probe.player(eyes, it));
        // What goes to another player's store is not the mover's capture.
        let own_takings = || {
            ply.takings(window.clone())
                .filter(|it| ply.store_owner(it.2).is_none_or(|owner| owner == eyes))
        };
        let all_go = |is_right: &dyn Fn(Cell) -> bool| {
            own_takings().next().map(|_| own_takings().all(|it| is_right(it.2)))
        };
        let happened = match (self.verb, places) {
            (Verb::Capture, Some(pits)) => {
                let pits = pits.iter().map(|pit| (pit, probe.position.at(pit)));
                return ply.captured(window, player?, pits);
            }
            (Verb::Capture, None) => ply.takings(window).next().is_some(),
            (Verb::NoCapture, _) => ply.takings(window).next().is_none(),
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
            (Verb::CaptureInAll(seeds), _) => {
                own_takings().map(|it| u32::from(it.0)).sum::<u32>() == u32::from(seeds)
            }
            (Verb::Stored, _) => all_go(&|to| to == Cell::store(eyes))?,
            (Verb::SownAgain, _) => all_go(&|to| to == Cell::HAND || to.is_pit())?,
            (Verb::Removed, _) => all_go(&|to| to != Cell::HAND && !to.is_pit())?,
            (Verb::Give, pits) => !(ply.given(window) & pits?).is_empty(),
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
            (Verb::Choice, _) => ply.has(window, |it| matches!(it, Event::Asked { .. })),
            (Verb::MoveAgain, _) if ply.ends_play() => return None,
            (Verb::MoveAgain, _) => ply.keeps_turn(),
            (Verb::TurnEnds, _) => {
                ply.next_lap(window).is_none() && (!ply.keeps_turn() || ply.ends_play())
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
            (Verb::TurnBoard, _) => {
                let (table, before, after) =
                    (&ply.after.program().table, &probe.position, &ply.after.now);
                let pits = || table.tracks.pits.iter();
                ply.laps() == 0
                    && table.grid.rows > 1
                    && pits().any(|pit| after.at(pit) != before.at(pit))
                    && pits().all(|pit| after.at(pit) == before.at(table.grid.turned(pit)))
            }
            (Verb::Swap, _) => ply.has(window, |it| *it == Event::SwappedSeats),
            (Verb::Pass, _) => ply.has(ply.aftermath(), |it| matches!(it, Event::Passed(_))),
            (Verb::PlayEnds, _) => ply.ends_play(),
            (Verb::PlayGoesOn, _) => !ply.ends_play(),
            (Verb::GameEnds, _) => match ply.after.outcome() {
                Some(outcome) => outcome.is_result().then_some(true)?,
                None => false,
            },
            (Verb::RoundEnds, _) => ply.ends_round(),
            (Verb::NoResult, _) => matches!(ply.after.outcome(), Some(Outcome::Unknown(_))),
            (Verb::Occurrence(times), _) => scene.occurrence? == times,
            (Verb::NewRound, _) => ply.ends_round() && ply.after.outcome().is_none(),
            (Verb::Wins, _) => ply.after.outcome() == Some(&Outcome::Won(player?)),
            (Verb::Draw, _) => ply.after.outcome() == Some(&Outcome::Draw),
            (
                Verb::IsTrue | Verb::Afterwards | Verb::LayOut | Verb::Allowed | Verb::ChoiceOfWay,
                _,
            ) => return None,
        };
        Some(happened.into())
    }
}
