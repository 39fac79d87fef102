//! Sows pit by pit, where rules have a say before the last seed falls.

use super::memory::{number, set};
use super::plan::{BAIL, DONE, Exit, FAIL, Next, Route, Step, Stop, landing_bit};
use super::play::Context;
use super::ply::Ply;

impl<const V: usize> Context<'_, V> {
    /// Walks one lap, and more for as long as they only relay. Says what is left to run.
    #[inline(never)]
    pub(super) fn walk_on(&self, mut route: u32, ply: &mut Ply<V>) -> Next {
        let plan = self.plan;
        loop {
            let Some(last) = self.walk(&plan.routes[route as usize], ply) else { return BAIL };
            let at = self.land(last.landing, ply);
            let at = plan.skim_ply(at, ply);
            let Step::Scoop { rule, fired, start, next, empty } = plan.steps[at as usize] else {
                return at;
            };
            let at = self.scoop(rule, start, fired, [next, empty], ply);
            let Step::Walk(onward) = plan.steps[at as usize] else { return at };
            route = onward;
        }
    }

    /// Sows the hand, and gives the stop of its last seed.
    #[inline(always)]
    fn walk<'a>(&self, route: &'a Route, ply: &mut Ply<V>) -> Option<&'a Stop> {
        let (mut stops, circuit) = (route.stops.iter(), &route.stops[route.again..]);
        let mut next = || {
            stops.next().or_else(|| {
                stops = circuit.iter();
                stops.next()
            })
        };
        while ply.sowing.hand > 0 {
            let stop = match route.is_even {
                true => Self::drop_seeds(&mut next, ply)?,
                false => self.drop_handful(&mut next, route.stops.len(), ply)?,
            };
            if stop.busy & landing_bit(ply.sowing.landed) != 0 {
                (self.run(stop.dropping, ply) == Exit::Done).then_some(())?;
            }
            if ply.sowing.hand == 0 {
                return Some(stop);
            }
        }
        None
    }

    /// Drops a seed at each stop, until one is the last or makes its pit busy.
    #[inline(always)]
    fn drop_seeds<'a>(
        next: &mut impl FnMut() -> Option<&'a Stop>,
        ply: &mut Ply<V>,
    ) -> Option<&'a Stop> {
        let (mut hand, mut sown) = (ply.sowing.hand, ply.memory.set(set::SOWN));
        loop {
            let stop = next()?;
            let landed = ply.board.at(stop.lane) + 1;
            *ply.board.at_mut(stop.lane) = landed;
            (hand, sown) = (hand - 1, sown | 1 << (stop.lane & 63));
            if hand == 0 || stop.busy & landing_bit(landed) != 0 {
                (ply.sowing.last, ply.sowing.landed, ply.sowing.hand) = (stop.lane, landed, hand);
                *ply.memory.set_mut(set::SOWN) = sown;
                return Some(stop);
            }
        }
    }

    /// Drops seeds at the first of so many stops that is not skipped.
    #[inline(always)]
    fn drop_handful<'a>(
        &self,
        next: &mut impl FnMut() -> Option<&'a Stop>,
        stops: usize,
        ply: &mut Ply<V>,
    ) -> Option<&'a Stop> {
        for _ in 0..stops {
            let stop = next()?;
            if stop.is_skipped != FAIL && self.passes(stop.is_skipped, ply)? {
                continue;
            }
            let mut seeds = 1;
            if stop.handful != DONE {
                self.passes(stop.handful, ply)?;
                seeds = ply.memory.number(number::SPARE).clamp(1, ply.sowing.hand.into()) as u8;
            }
            (ply.sowing.last, ply.sowing.landed) = (stop.lane, ply.board.at(stop.lane) + 1);
            *ply.board.at_mut(stop.lane) += seeds;
            ply.sowing.hand -= seeds;
            *ply.memory.set_mut(set::SOWN) |= 1 << (stop.lane & 63);
            return Some(stop);
        }
        None
    }
}
