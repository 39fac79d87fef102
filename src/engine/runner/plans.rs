//! Builds a plan for each setting that play spends long enough in to repay it.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::engine::fast::board::Layout;
use crate::engine::fast::plan::{Plan, Setting};
use crate::program::Program;

/// The usual general plies that take about as long as it does to build a plan.
const VISITS_TO_BUILD: u32 = 512;
const STEPS_A_VISIT: u64 = 200;
/// A runner reports its visits to the others this many at a time.
const VISITS_TO_REPORT: u32 = 64;
const MOST_SETTINGS: usize = 50_000;
const MOST_BYTES: usize = 128 << 20;

/// A runner's plans. Its clones, on any thread, share what one of them has built.
#[derive(Clone, Debug)]
pub(super) struct Plans<const V: usize> {
    /// `None` if the ruleset never plays packed.
    pub(super) layout: Option<Layout>,
    total: i32,
    ready: Vec<Arc<Plan<V>>>,
    /// The place of each setting's plan, or else the visits to it.
    met: FxHashMap<Setting, Result<u16, u32>>,
    shared: Arc<Mutex<Shared<V>>>,
    visits_to_build: u32,
    arrears: u32,
}

#[derive(Debug, Default)]
struct Shared<const V: usize> {
    met: FxHashMap<Setting, Result<Arc<Plan<V>>, u32>>,
    bytes: usize,
}

impl<const V: usize> Plans<V> {
    pub(super) fn new(program: &Program, total: i32) -> Plans<V> {
        Plans {
            layout: Plan::<V>::suits(program, total).then(|| Layout::new(program)),
            total,
            ready: Vec::new(),
            met: FxHashMap::default(),
            shared: Arc::default(),
            visits_to_build: VISITS_TO_BUILD,
            arrears: 0,
        }
    }

    #[cfg(test)]
    pub(super) fn building_after(&self, visits_to_build: u32) -> Plans<V> {
        let (ready, met, shared) = Default::default();
        Plans { ready, met, shared, visits_to_build, ..self.clone() }
    }

    #[inline(always)]
    pub(super) fn get(&self, place: u16) -> Option<&Plan<V>> {
        self.ready.get(usize::from(place)).map(|it| &**it)
    }

    /// Notes the steps that the general engine took over a ply. The next visit counts for more.
    pub(super) fn charge(&mut self, steps: u64) {
        self.arrears = (steps / STEPS_A_VISIT).min(VISITS_TO_BUILD.into()) as u32;
    }

    /// Counts a visit to a setting, and gives the place of its plan once there is one.
    pub(super) fn visit(&mut self, program: &Program, setting: Setting) -> Option<u16> {
        if self.met.len() == MOST_SETTINGS {
            self.met.retain(|_, it| it.is_ok());
        }
        let own = self.met.entry(setting).or_insert(Err(0));
        let visits = match own {
            Ok(place) => return Some(*place),
            Err(visits) => visits,
        };
        *visits += 1 + std::mem::take(&mut self.arrears);
        if *visits < VISITS_TO_REPORT.min(self.visits_to_build) {
            return None;
        }
        let visits = std::mem::take(visits);
        let shared = &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.met.len() == MOST_SETTINGS {
            shared.met.retain(|_, it| it.is_ok());
        }
        let common = shared.met.entry(setting).or_insert(Err(0));
        if let Err(all) = common {
            *all = all.saturating_add(visits);
            if *all >= self.visits_to_build && shared.bytes < MOST_BYTES {
                let plan = Plan::new(program, self.total, setting);
                shared.bytes += plan.bytes();
                *common = Ok(Arc::new(plan));
            }
        }
        let place = u16::try_from(self.ready.len()).ok().filter(|&it| it < u16::MAX)?;
        self.ready.push(common.clone().ok()?);
        *own = Ok(place);
        Some(place)
    }
}
