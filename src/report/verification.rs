//! The report of `verify`, for people.

use super::evidence::{author, evidence};
use super::passages::{self, Passage};
use super::{diagram, divergence};
use crate::diagnostic::Source;
use crate::engine::Game;
use crate::program::Ruleset;
use crate::syntax::ast::NoteKey;
use crate::text::words::{capitalised, count, list, wrapped};
use crate::verify::account::Account;
use crate::verify::questions::{OpenQuestions, Question, Settled};
use crate::verify::{self, Conclusion, JudgedAccount, JudgedSentence, Verdict};

pub(crate) const MARGIN: &str = "      ";
pub(crate) const OPEN: &str = "What the description leaves open";
pub(crate) const NOT_ENGLISH: &str = "The description does not seem to be in English, so the reader leaves its sentences open for you to gloss.";

pub(crate) const VERDICTS: [Verdict; 6] = [
    Verdict::Holds,
    Verdict::Contradicted,
    Verdict::Untested,
    Verdict::Optional,
    Verdict::Unread,
    Verdict::Background,
];

/// All that is needed to cite a ruleset, and to load it again.
pub(crate) fn citation(rules: &Ruleset, hash: &str) -> String {
    let options: Vec<_> =
        rules.options.iter().map(|it| format!("{}={}", it.name.text, it.value)).collect();
    let options = if options.is_empty() { "no options".into() } else { options.join(" ") };
    format!("{} ({}, hash {hash}; {options})", rules.name(), rules.model.sources[0].name)
}

/// All that is needed to cite a report, and to make it again.
pub(crate) fn credentials(
    report: &JudgedAccount,
    account: &Account,
) -> Vec<(&'static str, String)> {
    let file = |it: &Source| format!("{} (hash {})", it.name, verify::hash([it]));
    let claims = report.sentences.iter().flat_map(|it| &it.judgements).map(|it| &it.meaning.claim);
    let mut glossers = Vec::new();
    for name in claims.filter(|it| !it.by_reader && it.glosser.is_some()).map(author) {
        glossers.extend((!glossers.contains(&name)).then_some(name));
    }
    let lines = [
        report.citation.clone().map(|it| ("Source", it)),
        Some(("Ruleset", citation(&report.rules, &report.hash))),
        Some(("Description", file(&account.description))),
        report.section.clone().map(|it| ("Section", it)),
        account.claims.as_ref().map(|it| ("Claims", file(it))),
        (!glossers.is_empty()).then(|| ("Glossed by", list(glossers, "and"))),
        Some(("Seed", format!("{} (sow {})", report.seed, env!("CARGO_PKG_VERSION")))),
    ];
    lines.into_iter().flatten().collect()
}

pub(crate) fn one_sentence(report: &JudgedAccount, index: usize) -> String {
    let sentence = &report.sentences[index];
    let verdict = match sentence.verdict {
        Verdict::Contradicted => "CONTRADICTED".into(),
        verdict => verdict.to_string(),
    };
    wrapped(&format!("{:>3} {verdict:<12} ", index + 1), &sentence.text)
        + &passages::text(&evidence(report, index), MARGIN)
}

/// The whole report, for a terminal.
pub(crate) fn text(report: &JudgedAccount, account: &Account, is_strict: bool) -> String {
    let credential = |(name, value): (&str, String)| match name {
        "Ruleset" | "Source" => wrapped(&format!("{:13}", format!("{name}:")), &value),
        _ => format!("{:13}{value}\n", format!("{name}:")),
    };
    let mut text =
        credentials(report, account).into_iter().map(credential).collect::<String>() + "\n";
    for (index, sentence) in report.sentences.iter().enumerate() {
        text += &one_sentence(report, index);
        text += if sentence.verdict == Verdict::Background { "" } else { "\n" };
    }
    if let Some(openings) = &report.openings {
        text += &format!("\n{OPEN}\n\n{}", wrapped("", &changes_tried(report, openings)));
        for (question, number) in openings.questions.iter().zip(1..) {
            let lead = format!("{:>5} ", format!("Q{number}"));
            text += &format!("\n{}", wrapped(&lead, &divergence::question(&question.divergence)));
            text += &passages::text(&readings(report, question), MARGIN);
        }
        text.extend(openings.settled.iter().map(|it| format!("\n{}", wrapped("", &settled(it)))));
    }
    let mut reservations: String = reservations(report).iter().map(|it| wrapped("", it)).collect();
    if reservations.starts_with(&wrapped("", NOT_ENGLISH)) {
        reservations += "`sow claims` begins a file of glosses.\n";
    }
    format!("{text}\n{}\n{reservations}{}\n", counts(report), conclusion(report, is_strict))
}

pub(crate) fn changes_tried(report: &JudgedAccount, openings: &OpenQuestions) -> String {
    let OpenQuestions { questions, noticed, unnoticed, unseen, .. } = openings;
    let mut text = format!(
        "Of {} to the ruleset, the claims notice {noticed} and miss {unnoticed}; {unseen} made no difference in the positions tried.",
        count(noticed + unnoticed + unseen, "small change")
    );
    if !questions.is_empty()
        && report.count(Verdict::Unread) + report.count(Verdict::Contradicted) > 0
    {
        text += " A sentence that is unread or contradicted may answer some of these questions.";
    }
    text
}

/// A question's position, and how it goes on with and without the change.
pub(crate) fn readings(report: &JudgedAccount, question: &Question) -> Vec<Passage> {
    let (subject, divergence) = (&question.subject, &question.divergence);
    let from = Game::from_position(&report.rules, &question.from);
    let mut told: Vec<_> = from.iter().map(Passage::board).collect();
    let origin = if question.is_constructed { "constructed" } else { "reached from the start" };
    told.push(Passage::Position(question.from.clone(), Some(origin)));
    for (side, title) in ["As written".into(), capitalised(&question.change)].iter().enumerate() {
        let game = &divergence.after.0[side];
        let mut story = divergence::events(divergence, side);
        story.push(format!("{}: {}", diagram::standing(game), game.position()));
        let board = divergence::last_ply(divergence, side).map_or_else(
            || Passage::board(game),
            |(before, ply)| Passage::Board(Box::new(before.clone()), Some(ply)),
        );
        let story = format!("{title}: {}", story.join(" "));
        told.push(Passage::Point(story, vec![Passage::OnPages(vec![board])]));
    }
    let place = report.rules.place(subject.span);
    let mut decider = format!("Decided by {} ({}:{}).", subject.name, place.file, place.line);
    decider.extend(subject.assumed.iter().map(|it| format!(" It is marked as assumed: “{it}”")));
    told.push(Passage::Text(decider));
    told
}

pub(crate) fn settled(Settled { subject, sentences }: &Settled) -> String {
    let numbers = list(sentences.iter().map(|it| it + 1), "and");
    let plural = if sentences.len() > 1 { "s" } else { "" };
    format!(
        "{} is marked as assumed, but the description seems to settle it: every change tried there breaks sentence{plural} {numbers}. Only what the ruleset says was changed, so see whether that covers the assumption: “{}”",
        capitalised(&subject.name),
        subject.assumed.as_deref().unwrap_or_default()
    )
}

pub(crate) fn counts(report: &JudgedAccount) -> String {
    let counts = VERDICTS.iter().filter(|it| report.count(**it) > 0);
    let counts: Vec<_> = counts.map(|it| format!("{} {it}", report.count(*it))).collect();
    let counts = if counts.is_empty() { String::new() } else { format!(": {}", counts.join(", ")) };
    format!("{}{counts}.", count(report.sentences.len(), "sentence"))
}

/// What a pass does not cover.
pub(crate) fn reservations(report: &JudgedAccount) -> Vec<String> {
    let is_aside = |it: &&JudgedSentence| {
        it.verdict == Verdict::Background
            && it.judgements.iter().any(|it| it.meaning.claim.aside.is_some())
    };
    let aside = report.sentences.iter().filter(is_aside).count();
    let aside =
        (aside > 0).then(|| format!("Set aside, and not checked: {}.", count(aside, "sentence")));
    let missing = report.rules.model.texts(NoteKey::Missing);
    let stale = report.warnings.iter().filter_map(|it| it.location());
    let stale = stale.map(|(file, line, _)| {
        format!("The claim at {file}:{line} quotes no sentence, and was not used.")
    });
    let language =
        (!report.is_english && report.count(Verdict::Unread) > 0).then(|| NOT_ENGLISH.into());
    (language.into_iter().chain(aside).chain(stale))
        .chain(missing.map(|it| format!("The ruleset says that it lacks: {it}")))
        .collect()
}

pub(crate) fn conclusion(report: &JudgedAccount, is_strict: bool) -> &'static str {
    match report.conclusion() {
        Conclusion::Contradicts => "The ruleset contradicts the description.",
        _ if report.count(Verdict::Holds) == 0 => "Nothing could be checked, which is not a pass.",
        Conclusion::Incomplete if is_strict => {
            "In a strict check, an unread or untested sentence is a failure."
        }
        Conclusion::Obeys if reservations(report).is_empty() => {
            "The ruleset obeys every rule that the description was found to state."
        }
        _ => "Nothing that was checked is contradicted, but not all was checked.",
    }
}
