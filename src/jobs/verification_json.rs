//! What `verify` found of one account. The keys are promises.

use serde::Serialize;

use super::traits::Said;
use crate::claims::finding::Evidence;
use crate::claims::trial::Spot;
use crate::diagnostic::Problem;
use crate::program::Ruleset;
use crate::report::{claims, divergence};
use crate::syntax::ast::NoteKey;
use crate::verify::account::Account;
use crate::verify::{self, Conclusion, JudgedAccount, JudgedSentence, Judgement, Verdict};

#[derive(Serialize)]
pub(super) struct Json<'a> {
    ok: bool,
    source: Option<&'a str>,
    ruleset: &'a Ruleset,
    /// What the ruleset says that it lacks.
    missing: Vec<&'a str>,
    seed: u64,
    version: &'static str,
    description: &'a str,
    description_hash: String,
    claims_hash: Option<String>,
    section: Option<&'a str>,
    english: bool,
    stale: &'a [Problem],
    sentences: Vec<Sentence<'a>>,
    questions: Vec<Question<'a>>,
    settled: Vec<Settled<'a>>,
}

#[derive(Serialize)]
struct Sentence<'a> {
    text: &'a str,
    verdict: Verdict,
    line: usize,
    claims: Vec<Claim<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestions: Option<Vec<Tried>>,
}

/// A trait, and its verdict or what that would be.
#[derive(Serialize)]
struct Tried {
    #[serde(flatten)]
    said: Said,
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
struct Claim<'a> {
    by: &'static str,
    glossed_by: Option<&'a str>,
    traits: Vec<Tried>,
    checks: Vec<Check<'a>>,
    unread: &'a [String],
    set_aside: Option<&'a str>,
    option: Option<String>,
}

#[derive(Serialize)]
struct Check<'a> {
    says: String,
    /// The number, among the claim's traits, of the one that it comes from.
    r#trait: Option<usize>,
    reading: Option<&'a str>,
    cases: u32,
    agreed: u32,
    remark: Option<&'a str>,
    example: Option<Position<'a>>,
    counterexample: Option<Position<'a>>,
}

#[derive(Serialize)]
struct Position<'a> {
    position: String,
    r#move: Option<String>,
    reached: bool,
    moves: Option<&'a [String]>,
    also_reached: Option<&'a [String]>,
}

#[derive(Serialize)]
struct Question<'a> {
    question: String,
    about: &'a str,
    assumed: Option<&'a str>,
    change: &'a str,
    position: &'a str,
    moves: &'a [String],
    reached: bool,
}

#[derive(Serialize)]
struct Settled<'a> {
    about: &'a str,
    assumed: Option<&'a str>,
    sentences: Vec<usize>,
}

impl<'a> Json<'a> {
    pub(super) fn new(
        ruleset: &'a Ruleset,
        report: &'a JudgedAccount,
        account: &'a Account,
    ) -> Json<'a> {
        let questions = report.openings.iter().flat_map(|it| &it.questions).map(|it| Question {
            question: divergence::question(&it.divergence),
            about: &it.subject.name,
            assumed: it.subject.assumed.as_deref(),
            change: &it.change,
            position: &it.from,
            moves: &it.divergence.moves,
            reached: !it.is_constructed,
        });
        let settled = report.openings.iter().flat_map(|it| &it.settled).map(|it| Settled {
            about: &it.subject.name,
            assumed: it.subject.assumed.as_deref(),
            sentences: it.sentences.iter().map(|it| it + 1).collect(),
        });
        Json {
            ok: report.conclusion() == Conclusion::Obeys,
            source: report.citation.as_deref(),
            ruleset,
            missing: report.rules.model.texts(NoteKey::Missing).collect(),
            seed: report.seed,
            version: env!("CARGO_PKG_VERSION"),
            description: &account.description.name,
            description_hash: verify::hash([&account.description]),
            claims_hash: account.claims.as_ref().map(|it| verify::hash([it])),
            section: report.section.as_deref(),
            english: report.is_english,
            stale: &report.warnings,
            sentences: report.sentences.iter().map(|it| sentence(&report.rules, it)).collect(),
            questions: questions.collect(),
            settled: settled.collect(),
        }
    }
}

fn sentence<'a>(rules: &Ruleset, judged: &'a JudgedSentence) -> Sentence<'a> {
    let suggestions =
        judged.suggestions.iter().map(|it| Tried { said: (&it.0).into(), verdict: it.1 });
    Sentence {
        text: &judged.text,
        verdict: judged.verdict,
        line: judged.line,
        claims: judged.judgements.iter().map(|it| claim(rules, it)).collect(),
        suggestions: (judged.verdict == Verdict::Unread).then(|| suggestions.collect()),
    }
}

fn claim<'a>(rules: &Ruleset, judgement: &'a Judgement) -> Claim<'a> {
    let claim = &judgement.meaning.claim;
    let checks = claim.checks.iter().zip(&judgement.findings).map(|(check, finding)| Check {
        says: claims::check(rules, &check.kind),
        r#trait: check.gloss,
        reading: check.reading.map(|it| &*claim.readings[it]),
        cases: finding.agreed + finding.failed,
        agreed: finding.agreed,
        remark: finding.remark.as_deref(),
        example: finding.example.as_ref().map(position),
        counterexample: finding.counterexample.as_ref().map(position),
    });
    let traits =
        judgement.statements().map(|it| Tried { said: it.0.into(), verdict: Some(it.1.into()) });
    Claim {
        by: if claim.by_reader { "reader" } else { "person" },
        glossed_by: claim.glosser.as_deref().filter(|_| !claim.by_reader),
        traits: traits.collect(),
        checks: checks.collect(),
        unread: &claim.unread,
        set_aside: claim.aside.as_deref(),
        option: judgement.setting.as_ref().map(|(name, value)| format!("{name}={value}")),
    }
}

fn position(evidence: &Evidence) -> Position<'_> {
    let game = &evidence.game;
    Position {
        position: game.position(),
        r#move: match evidence.spot {
            Spot::Move(index) => Some(game.notation(&game.legal_moves()[index])),
            Spot::Pit(pit) => Some(game.program().table.grid.name(pit)),
            Spot::Position => None,
        },
        reached: evidence.moves.is_some(),
        moves: evidence.moves.as_deref(),
        also_reached: evidence.also_reached.as_deref(),
    }
}
