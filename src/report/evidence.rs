//! Why a sentence has its verdict: what it was taken to mean, by whom, and what play showed.

use super::passages::Passage;
use super::{claims, diagram, divergence};
use crate::claims::finding::{self, Evidence, Finding, Standing};
use crate::claims::trial::Spot;
use crate::diagnostic::Span;
use crate::program::Ruleset;
use crate::syntax::claims::{CheckKind, Claim};
use crate::syntax::moment::Moment;
use crate::syntax::properties::{Mode, Occasion, Property};
use crate::text::words::{count, list};
use crate::verify::doubts::Doubt;
use crate::verify::glossing::NOBODY;
use crate::verify::{JudgedAccount, JudgedSentence, Judgement, Verdict};

const DOUBTED: &str =
    "The ruleset does not always do this. The claim is hedged, so its sentence counts as unread.";
/// A way to a position is written out if it has at most this many plies.
const MOVES_SHOWN: usize = 30;

/// A check, what was found of it, and how it stands.
type Tried<'a> = (&'a CheckKind, &'a Finding, Standing);

pub(crate) fn evidence(report: &JudgedAccount, sentence: usize) -> Vec<Passage> {
    [findings(report, sentence), suggestions(&report.sentences[sentence])]
        .into_iter()
        .flatten()
        .collect()
}

/// The evidence without the suggestions.
pub(crate) fn findings(report: &JudgedAccount, sentence: usize) -> Vec<Passage> {
    let judged = &report.sentences[sentence];
    let mut evidence: Vec<_> =
        judged.judgements.iter().flat_map(|it| judgement(&report.rules, it)).collect();
    let respelt = judged.respelt.iter().map(|(was, now)| format!("“{was}” is read as “{now}”."));
    evidence.extend(respelt.map(Passage::Text));
    let upholders = report.openings.iter().flat_map(|it| &it.upholders);
    let upholders = upholders.filter(|it| it.1.contains(&sentence)).map(|it| it.0);
    let lead = "A small change to any of these parts of the ruleset breaks the sentence:";
    evidence.extend(Passage::quoting(lead, &report.rules, upholders));
    evidence
}

pub(crate) fn would_be(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Holds) => " [would hold]",
        Some(Verdict::Contradicted) => " [would be contradicted]",
        Some(_) => " [would be untested]",
        None => "",
    }
}

/// Why the reader holds back what it read, if it does.
pub(crate) fn doubt(sentence: &JudgedSentence) -> &'static str {
    match sentence.doubt {
        Some(Doubt::TwoReadings) => "It can be read in two ways. ",
        Some(Doubt::OnlyImplied) => "It may imply more than the ruleset does. ",
        Some(Doubt::Confined) => "A sentence or heading nearby may confine it. ",
        Some(Doubt::Exceptions) => "Another sentence may make exceptions to it. ",
        None => "",
    }
}

fn suggestions(sentence: &JudgedSentence) -> Vec<Passage> {
    let doubt = doubt(sentence);
    let lead = (!sentence.suggestions.is_empty())
        .then(|| Passage::Text(format!("{doubt}Suggestions, which are no verdict:")));
    let points = sentence
        .suggestions
        .iter()
        .map(|it| Passage::Point(format!("{}{}", it.0, would_be(it.1)), Vec::new()));
    lead.into_iter().chain(points).collect()
}

pub(crate) fn author(claim: &Claim) -> &str {
    if claim.by_reader { "The reader" } else { claim.glosser.as_deref().unwrap_or(NOBODY) }
}

pub(crate) fn judgement(rules: &Ruleset, judgement: &Judgement) -> Vec<Passage> {
    let claim = &judgement.meaning.claim;
    let lead = match &claim.aside {
        Some(reason) => Some(format!("{} sets it aside: {reason}", author(claim))),
        None if claim.is_background && !claim.by_reader => {
            Some(format!("{} marks it so.", author(claim)))
        }
        None if claim.checks.is_empty() => None,
        None => Some(format!("{} takes it to say:", author(claim))),
    };
    let mut told: Vec<_> = lead.into_iter().map(Passage::Text).collect();
    let standings = finding::standings(claim, &judgement.findings);
    let mut checks: Vec<_> = claim.checks.iter().zip(&judgement.findings).zip(&standings).collect();
    checks.sort_by_key(|it| it.0.0.reading);
    let (mut reading, shows_failure) =
        (None, judgement.standing > Standing::Untested && !claim.is_optional);
    for together in checks.chunk_by(|a, b| a.0.0.gloss.is_some() && a.0.0.gloss == b.0.0.gloss) {
        let first = together[0].0.0;
        if let Some(number) = first.reading.filter(|_| first.reading != reading) {
            let followed = match checks
                .iter()
                .filter(|it| it.0.0.reading == first.reading)
                .map(|it| *it.1)
                .max()
            {
                Some(Standing::Holds) => "the ruleset follows",
                Some(Standing::Untested) => "could not be tried",
                _ => "the ruleset does not follow",
            };
            told.push(Passage::Text(format!(
                "Read as “{}”, which {followed}:",
                claim.readings[number]
            )));
        }
        reading = first.reading;
        let tried: Vec<_> = together
            .iter()
            .map(|((check, found), standing)| (&check.kind, *found, **standing))
            .collect();
        let statement = first.gloss.map(|it| &judgement.meaning.statements[it]);
        let says = statement.map(|it| (it.to_string(), it.of.note));
        told.push(point(rules, says, &tried, shows_failure));
    }
    told.extend(remark(judgement).map(Passage::Text));
    told
}

/// A trait's sentence and note with its checks, or else one check that was written out.
fn point(
    rules: &Ruleset,
    says: Option<(String, Option<&str>)>,
    tried: &[Tried],
    shows_failure: bool,
) -> Passage {
    let has_position = |it: &Finding| it.counterexample.is_some() || it.example.is_some();
    let worst =
        tried.iter().rev().max_by_key(|it| (it.2, has_position(it.1))).expect("there is a check");
    let &(check, found, standing) = worst;
    let (mut under, english) = (Vec::new(), claims::check(rules, check));
    let (says, tally) = match says {
        Some((says, note)) if standing == Standing::Holds => {
            under.extend(note.map(|it| Passage::OnPages(vec![Passage::Text(it.into())])));
            (says, count(tried.iter().map(|it| it.1.agreed).sum::<u32>(), "case"))
        }
        Some((says, note)) => {
            under.extend(note.map(|it| Passage::Text(it.into())));
            // A position says more than the check's own words, which are for those who ask.
            let words = Passage::Text(format!("One of its checks: {english}"));
            let is_shown = matches!(check, CheckKind::Property(it) if it.given.is_none())
                && found.remark.is_none();
            under.extend(is_shown.then(|| {
                if found.counterexample.is_some() { Passage::OnPages(vec![words]) } else { words }
            }));
            (says, tally(worst))
        }
        None => (english, tally(worst)),
    };
    match (&found.counterexample, &found.example) {
        (Some(evidence), _) if shows_failure => under.extend(counterexample(evidence, check)),
        (_, Some(evidence)) if standing == Standing::Holds => {
            under.extend(example(evidence, check))
        }
        _ if shows_failure && found.failed > 0 && found.remark.is_some() => {
            under.extend(Passage::quoting("The ruleset says:", rules, declared(rules, "board")));
        }
        _ => {}
    }
    Passage::Point(format!("{says} [{tally}]"), under)
}

fn declared(rules: &Ruleset, keyword: &str) -> Option<Span> {
    rules.model.declaration(keyword).map(|it| it.span)
}

fn remark(Judgement { meaning, setting, standing, .. }: &Judgement) -> Option<String> {
    let claim = &meaning.claim;
    Some(match (&claim.unread[..], setting) {
        ([whole], _) if *whole == claim.quote.text => return None,
        (parts @ [_, ..], _) => {
            format!("Not understood: {}.", list(parts.iter().map(|it| format!("“{it}”")), "and"))
        }
        _ if !claim.is_optional || claim.checks.is_empty() => {
            return (*standing == Standing::Doubted).then(|| DOUBTED.into());
        }
        (_, Some((name, value))) => {
            format!("The ruleset plays this with the option {name}={value}.")
        }
        _ if *standing == Standing::Holds => "The ruleset plays this as it is set.".into(),
        _ => "It is offered as a variant, and no option of the ruleset was found that plays it."
            .into(),
    })
}

fn tally(&(check, finding, standing): &Tried) -> String {
    let cases = count(finding.agreed + finding.failed, "case");
    let is_occasional = matches!(check, CheckKind::Property(it) if it.mode == Mode::Sometimes);
    match (&finding.remark, standing) {
        (Some(remark), Standing::Untested) => format!("not tried: {remark}"),
        (Some(remark), _) => format!("not so: {remark}"),
        _ if is_occasional => format!("seen in {} of {cases}", finding.agreed),
        (_, Standing::Holds) => cases,
        (_, Standing::Untested) => "no position was found that tries it".into(),
        _ => format!("fails in {} of {cases}", finding.failed),
    }
}

fn route(moves: &[String]) -> String {
    match moves.len() {
        ..=MOVES_SHOWN => format!("by {}", moves.join(" ")),
        plies => format!("in {plies} plies"),
    }
}

/// The position, and what comes of it. Gives the rules that acted too.
fn scene(evidence: &Evidence, check: &CheckKind) -> (Vec<Passage>, Vec<Span>) {
    let game = &evidence.game;
    let origin = match (&evidence.moves, check) {
        (_, CheckKind::Example(_)) => "The example had come to:".into(),
        (_, CheckKind::Property(it)) if it.given.is_some() => "In the example's position:".into(),
        (_, CheckKind::Property(it)) if it.occasion == Occasion::Repetition => {
            format!("After {} of the same few moves, round and round:", count(game.plies(), "ply"))
        }
        (Some(moves), _) if moves.is_empty() => "At the start:".into(),
        (Some(moves), _) => format!("Reached from the start {}:", route(moves)),
        (None, _) => "In this constructed position:".into(),
    };
    let mut told =
        vec![Passage::Text(origin), Passage::board(game), Passage::Position(game.position(), None)];
    let mut acted = Vec::new();
    match evidence.spot {
        Spot::Move(ply) => {
            let (after, story, rules) = divergence::narrated(game, ply);
            let played =
                format!("{} plays {}.", game.mover(), game.notation(&game.legal_moves()[ply]));
            told.push(Passage::Text(format!(
                "{played} {} {}.",
                story.join(" "),
                diagram::standing(&after)
            )));
            told.push(Passage::Board(Box::new(game.clone()), Some(ply)));
            acted.extend(rules.into_iter().map(|rule| game.program().rules[rule].span));
        }
        Spot::Pit(pit) => {
            let name = game.program().table.grid.name(pit);
            told.push(Passage::Text(format!(
                "The pit is {name}. The legal moves are {}.",
                game.legal_text()
            )));
        }
        Spot::Position => {}
    }
    (told, acted)
}

/// In a terminal, one line.
fn example(evidence: &Evidence, check: &CheckKind) -> Vec<Passage> {
    let game = &evidence.game;
    let played = match evidence.spot {
        Spot::Move(ply) => format!(", playing {}", game.notation(&game.legal_moves()[ply])),
        Spot::Pit(pit) => format!(", for pit {}", game.program().table.grid.name(pit)),
        Spot::Position => String::new(),
    };
    vec![
        Passage::InTerminals(format!("Seen at {}{played}.", game.position())),
        Passage::OnPages(scene(evidence, check).0),
    ]
}

fn counterexample(evidence: &Evidence, check: &CheckKind) -> Vec<Passage> {
    let (rules, (mut told, mut responsible)) = (&evidence.game.rules, scene(evidence, check));
    if let CheckKind::Property(property) = check {
        responsible.extend(governing(rules, property));
    }
    responsible.sort_unstable();
    responsible.dedup();
    told.extend(evidence.also_reached.iter().map(|moves| {
        Passage::Text(format!("It also fails in a game from the start, {}.", route(moves)))
    }));
    told.extend(Passage::quoting("The parts of the ruleset that bear on it:", rules, responsible));
    told
}

/// What decides how things go on an occasion, whether or not it acted.
fn governing(rules: &Ruleset, property: &Property) -> impl Iterator<Item = Span> {
    let (keyword, moments): (_, &[Moment]) = match property.occasion {
        Occasion::Repetition => (None, &[Moment::OnRepetition]),
        Occasion::GrandSlam => (None, &[Moment::BeforeMoving, Moment::OnLanding]),
        Occasion::RoundEnd => (None, &[Moment::AtRoundEnd, Moment::BetweenRounds]),
        Occasion::Start => (Some("start"), &[Moment::AtStart]),
        Occasion::BeforeMoving | Occasion::Moving => (Some("play from"), &[Moment::BeforeMoving]),
        Occasion::Lifting => (Some("sow"), &[Moment::OnStarting, Moment::OnLifting]),
        Occasion::Dropping => (Some("sow"), &[Moment::OnDropping]),
        Occasion::Landing => (None, &[Moment::OnLanding, Moment::OnLandingInStore]),
        Occasion::BetweenMoves => {
            (None, &[Moment::AfterMoving, Moment::BetweenMoves, Moment::WhenStuck])
        }
        Occasion::RoundStart => (None, &[Moment::BetweenRounds]),
        Occasion::GameEnd => (Some("score"), &[Moment::AtGameEnd]),
    };
    let in_force = moments.iter().flat_map(|&moment| rules.program.at(moment));
    let declaration = keyword.and_then(|keyword| declared(rules, keyword));
    declaration.into_iter().chain(in_force.map(|&rule| rules.program.rules[rule].span))
}
