//! Whether what the reader read may stand as a verdict, now that it has been tried.

use super::Judgement;
use crate::claims::finding::{self, Finding, Standing};
use crate::reader::Reading;
use crate::reader::meanings::{Force, Sense};
use crate::syntax::claims::CheckKind;
use crate::syntax::properties::Mode;

/// Why a sentence that was read is left to a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    TwoReadings,
    OnlyImplied,
    Confined,
    Exceptions,
}

/// `rival` tells how the rival of a sense stands. One sure failure settles the sentence.
pub(super) fn doubt(
    reading: &Reading,
    judgement: &Judgement,
    rival: impl Fn(&Sense) -> Option<Standing>,
) -> Option<Doubt> {
    let claim = &judgement.meaning.claim;
    let standings = finding::standings(claim, &judgement.findings);
    let mut doubts = Vec::new();
    for (at, sense) in reading.senses.iter().enumerate() {
        let standing = finding::of_gloss(claim, at, &standings);
        let is_rivalled = rival(sense).is_some_and(|it| it != standing);
        let fails = |badly| fails_outright(judgement, at, &standings, badly);
        doubts.push(match sense.force {
            Force::Ambiguous if is_rivalled => Doubt::TwoReadings,
            _ if standing != Standing::Fails || reading.is_optional => continue,
            _ if is_rivalled => Doubt::TwoReadings,
            Force::Implied => Doubt::OnlyImplied,
            _ if reading.may_be_confined => Doubt::Confined,
            _ if reading.may_be_corrected && !fails(Finding::always_fails) => Doubt::Exceptions,
            Force::Firm => return None,
            _ if reading.may_have_exceptions && !fails(Finding::mostly_fails) => Doubt::Exceptions,
            _ => return None,
        });
    }
    doubts.first().copied()
}

/// Whether what a gloss says outright fails that `badly`. That nothing else happens is only its
/// other side, which any further rule may override.
fn fails_outright(
    judgement: &Judgement,
    gloss: usize,
    standings: &[Standing],
    badly: fn(&Finding) -> bool,
) -> bool {
    let checks = judgement.meaning.claim.checks.iter().zip(&judgement.findings).zip(standings);
    let own: Vec<_> = checks.filter(|it| it.0.0.gloss == Some(gloss)).collect();
    let denies =
        |kind: &CheckKind| matches!(kind, CheckKind::Property(it) if it.mode == Mode::Never);
    own.iter().any(|((check, found), standing)| {
        **standing == Standing::Fails
            && badly(found)
            && (!denies(&check.kind) || denies(&own[0].0.0.kind))
    })
}
