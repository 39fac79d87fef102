//! `verify` as a page: the account itself, with each sentence opening to its evidence.

use maud::{Markup, html};

use super::{scrolling, words};
use crate::report::drawing::animation::{Animation, Scene};
use crate::report::drawing::board::Board;
use crate::report::passages::Passage;
use crate::report::{divergence, evidence, verification};
use crate::verify::account::Account;
use crate::verify::{Conclusion, JudgedAccount, JudgedSentence, Verdict};

pub(crate) fn report(report: &JudgedAccount, account: &Account, is_strict: bool) -> Markup {
    html! {
        dl.facts {
            @for (name, value) in verification::credentials(report, account) { dt { (name) } dd { (value) } }
        }
        (conclusion(report, is_strict))
        h2 { "The description" }
        p.faint { "Open a sentence to see what it was taken to say, and how that was tried." }
        ol.account {
            @for (index, sentence) in report.sentences.iter().enumerate() {
                @let evidence = evidence::evidence(report, index);
                li.(sentence.verdict) { details open[sentence.verdict == Verdict::Contradicted] {
                    summary { (badge(sentence.verdict)) span.sentence { span dir="auto" { (sentence.text) } (meant(sentence)) } }
                    div.evidence {
                        @if evidence.is_empty() { p { "It " (about(sentence.verdict).1) "." } }
                        (passages(&evidence))
                    }
                } }
            }
        }
        (openings(report))
        h2 { "How to read this" }
        dl.facts {
            @for verdict in verification::VERDICTS {
                dt.(verdict) { (badge(verdict)) } dd { "The sentence " (about(verdict).1) "." }
            }
        }
        (Board::new(&report.rules.program).key())
    }
}

pub(crate) fn conclusion(report: &JudgedAccount, is_strict: bool) -> Markup {
    let standing = match report.conclusion() {
        Conclusion::Obeys if verification::reservations(report).is_empty() => "agrees",
        Conclusion::Obeys => "unsure",
        Conclusion::Incomplete if !is_strict => "unsure",
        _ => "disagrees",
    };
    html! {
        div.finding.(standing) {
            p { strong { (verification::conclusion(report, is_strict)) } }
            p { (verification::counts(report)) }
            @for remark in verification::reservations(report) { p { (remark) } }
        }
    }
}

pub(crate) fn openings(report: &JudgedAccount) -> Markup {
    html! {
        @if let Some(openings) = &report.openings {
            h2 { (verification::OPEN) }
            p { (verification::changes_tried(report, openings)) }
            ol.questions {
                @for question in &openings.questions {
                    li { details {
                        summary { span { (divergence::question(&question.divergence)) " " span.faint { "(" (words(&question.subject.name)) ")" } } }
                        div.evidence { (passages(&verification::readings(report, question))) }
                    } }
                }
            }
            @for settled in &openings.settled { p { (words(&verification::settled(settled))) } }
        }
    }
}

/// The traits that a sentence was taken for, so that they show without opening it, and in print.
fn meant(sentence: &JudgedSentence) -> Markup {
    html! {
        @for judgement in &sentence.judgements {
            @for statement in &judgement.meaning.statements {
                span.meant dir="ltr" { (evidence::author(&judgement.meaning.claim)) ": " (statement) }
            }
        }
    }
}

/// Its sign, and what it says of a sentence.
pub(crate) fn about(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Holds => {
            ("✓", "was understood and tried, and was always obeyed: evidence, not proof")
        }
        Verdict::Contradicted => ("✗", "says one thing, and the ruleset does another"),
        Verdict::Untested => {
            ("○", "was understood, but no position or option was found that tries it")
        }
        Verdict::Optional => ("±", "offers a house rule or a variant"),
        Verdict::Unread => ("?", "was not understood, in whole or in part"),
        Verdict::Background => ("·", "was not found to state a rule, or was set aside"),
    }
}

pub(crate) fn badge(verdict: Verdict) -> Markup {
    html! { span.verdict { span aria-hidden="true" { (about(verdict).0) " " } (verdict) } }
}

pub(crate) fn passages(all: &[Passage]) -> Markup {
    let is_point = |it: &Passage| matches!(it, Passage::Point(..));
    html! {
        @for run in all.chunk_by(|a, b| is_point(a) && is_point(b)) {
            @if is_point(&run[0]) { ul { @for point in run { (passage(point)) } } } @else { (passage(&run[0])) }
        }
    }
}

fn passage(passage: &Passage) -> Markup {
    match passage {
        Passage::Text(text) => html! { p { (words(text)) } },
        Passage::Point(text, under) => html! { li { p { (words(text)) } (passages(under)) } },
        Passage::Board(game, ply) => {
            let scene = ply.map_or(Scene::of(game), |ply| {
                Animation::play(&mut game.clone(), &game.legal_moves()[ply]).scene
            });
            scrolling("Board", Board::new(game.program()).svg(&scene))
        }
        Passage::Position(position, origin) => html! {
            p.faint { "Position: " code { (position) } @if let Some(it) = origin { " (" (it) ")" } }
        },
        Passage::Quotation { place, text } => html! {
            figure.quotation { pre { (text) } figcaption { (place) } }
        },
        Passage::OnPages(under) => passages(under),
        Passage::InTerminals(_) => html! {},
    }
}
