//! How a check fared, and what follows from that for its claim.

use std::collections::BTreeMap;

use super::cases::Case;
use super::trial::{CaseResult, Spot};
use crate::engine::Game;
use crate::syntax::claims::{CheckKind, Claim};
use crate::syntax::properties::{Hedge, Mode};

/// What is said to happen sometimes is contradicted if it never does in this many cases.
const PATIENCE: u32 = 50;
const SPECIMENS: usize = 12;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Holds,
    Untested,
    /// It fails, but is hedged.
    Doubted,
    Fails,
}

/// A position that bears a check out, or breaks it.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub(crate) game: Game,
    pub(crate) spot: Spot,
    /// The moves from the start to this position; `None` if it was set up.
    pub(crate) moves: Option<Vec<String>>,
    /// A game from the start that shows the same, with its last move.
    pub(crate) also_reached: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    pub(crate) agreed: u32,
    pub(crate) failed: u32,
    /// How things are instead, or why it could not be tried.
    pub(crate) remark: Option<String>,
    pub(crate) counterexample: Option<Evidence>,
    pub(crate) example: Option<Evidence>,
    /// The failing case that is nearest to the start.
    pub(super) witness: Option<(Case, Spot)>,
    /// Some cases that agreed.
    pub(crate) specimens: Vec<(Case, Spot)>,
    /// For each value of the property's measure, the cases that agreed and those that failed.
    pub(crate) tallies: BTreeMap<i32, (u32, u32)>,
}

impl Finding {
    pub(super) fn of_fact(is_so: bool, instead: String) -> Finding {
        let remark = (!is_so).then_some(instead);
        Finding { agreed: is_so.into(), failed: (!is_so).into(), remark, ..Finding::default() }
    }

    pub(super) fn untried(why: impl Into<String>) -> Finding {
        Finding { remark: Some(why.into()), ..Finding::default() }
    }

    pub(super) fn add(&mut self, showing: &CaseResult, case: &Case) {
        self.agreed += showing.agreed;
        self.failed += showing.failed;
        for &(value, agrees) in &showing.measures {
            let tally = self.tallies.entry(value).or_default();
            *(if agrees { &mut tally.0 } else { &mut tally.1 }) += 1;
        }
        let distance = |case: &Case| case.route.map_or(usize::MAX, |route| route.1);
        let is_nearer = || self.witness.as_ref().is_none_or(|it| distance(case) < distance(&it.0));
        if showing.failed > 0 && is_nearer() {
            self.witness = Some((*case, showing.failure));
        }
        if showing.agreed > 0 && self.specimens.len() < SPECIMENS {
            self.specimens.push((*case, showing.success));
        }
    }

    /// Whether it fails as a rule, and not just in some exceptional cases.
    pub(crate) fn mostly_fails(&self) -> bool {
        self.agreed < self.failed.div_ceil(4)
    }

    /// In so many cases that no exception is likely to cover them all.
    pub(crate) fn always_fails(&self) -> bool {
        self.agreed == 0 && self.failed >= 20
    }

    pub(crate) fn standing(&self, check: &CheckKind) -> Standing {
        let (mode, hedge, needs_case) = match check {
            CheckKind::Property(it) if it.given.is_some() && it.mode == Mode::Sometimes => {
                (if self.agreed > 0 { it.mode } else { Mode::Expect }, it.hedge, true)
            }
            CheckKind::Property(it) => (it.mode, it.hedge, !it.if_it_arises),
            _ => (Mode::Expect, Hedge::Always, true),
        };
        let is_untried = self.failed == 0 && self.agreed == 0;
        match (mode, hedge) {
            _ if is_untried && !needs_case && self.remark.is_none() => Standing::Holds,
            _ if is_untried => Standing::Untested,
            (Mode::Sometimes, _) if self.agreed > 0 => Standing::Holds,
            (Mode::Sometimes, _) if self.failed < PATIENCE => Standing::Untested,
            _ if self.failed == 0 => Standing::Holds,
            (_, Hedge::Perhaps) => Standing::Doubted,
            (_, Hedge::Usually) if !self.mostly_fails() => Standing::Doubted,
            _ => Standing::Fails,
        }
    }
}

pub(crate) fn standings(claim: &Claim, findings: &[Finding]) -> Vec<Standing> {
    claim.checks.iter().zip(findings).map(|(check, it)| it.standing(&check.kind)).collect()
}

/// How one of a claim's readings stands, given how each of its checks does.
fn of_reading(claim: &Claim, reading: usize, checks: &[Standing]) -> Standing {
    let own =
        claim.checks.iter().zip(checks).filter(|it| it.0.reading.is_none_or(|r| r == reading));
    own.map(|it| *it.1).max().unwrap_or(Standing::Untested)
}

pub(crate) fn of_gloss(claim: &Claim, gloss: usize, checks: &[Standing]) -> Standing {
    let own = claim.checks.iter().zip(checks).filter(|it| it.0.gloss == Some(gloss));
    own.map(|it| *it.1).max().unwrap_or(Standing::Untested)
}

/// A claim stands as well as its best reading.
pub(crate) fn of_claim(claim: &Claim, checks: &[Standing]) -> Standing {
    let readings = (0..claim.readings.len().max(1)).map(|it| of_reading(claim, it, checks));
    readings.min().unwrap_or(Standing::Untested)
}
