//! Games side by side, and the games that are nearest to an account.

use maud::{Markup, html};
use serde_json::json;

use super::{act, scrolling, start, warnings};
use crate::diagnostic::Problem;
use crate::program::Ruleset;
use crate::syntax::ast::NoteKey;
use crate::text::words::{capitalised, count};
use crate::verify::Verdict;
use crate::verify::matching::Fit;

/// A topic, a sentence, and its verdict in each game.
type Row<'a> = (&'a str, &'a str, &'a [Verdict]);

fn place(rules: &Ruleset) -> Markup {
    html! { p.faint { (Vec::from_iter(rules.model.texts(NoteKey::Place)).join("; ")) } }
}

pub(crate) fn comparison(names: &[String], games: &[Ruleset], rows: &[Row]) -> Markup {
    let (shared, differing): (Vec<Row>, Vec<Row>) =
        rows.iter().partition(|it| it.2.iter().all(|it| *it == Verdict::Holds));
    let cell = |verdict: &Verdict| match verdict {
        Verdict::Holds => "✓ yes",
        Verdict::Contradicted => "✗ no",
        _ => "?",
    };
    let table = html! {
        table.traits {
            thead { tr { th scope="col" { "Trait" } @for name in names { th scope="col" { (name) } } } }
            @for topic in differing.chunk_by(|a, b| a.0 == b.0) {
                tbody {
                    tr { th scope="rowgroup" colspan=(names.len() + 1) { (capitalised(topic[0].0)) } }
                    @for (_, says, verdicts) in topic {
                        tr { td { (says) } @for it in *verdicts { td.(it) { (cell(it)) } } }
                    }
                }
            }
        }
    };
    html! {
        div.plots {
            @for (name, rules) in names.iter().zip(games) {
                section { h2 { (name) } (place(rules)) (scrolling(name, start(rules))) }
            }
        }
        h2 { "Where they differ" }
        @if differing.is_empty() {
            p { "No trait tells them apart. They may still differ in ways that no trait says." }
        } @else {
            (scrolling("Where they differ", table))
            p.faint { "Each trait was tried by play. ? means that no position was found to try it." }
        }
        details {
            summary { "True of every one: " (count(shared.len(), "sentence")) }
            ul { @for (_, says, _) in shared { li { (says) } } }
        }
    }
}

pub(crate) fn matches(fits: &[Fit], remarks: &str, problems: &[Problem]) -> Markup {
    html! {
        (warnings(problems))
        @if !remarks.is_empty() { div.finding.unsure { p { (remarks) "The more sentences are glossed, the better the match. To gloss them, check the account against any game." } } }
        ol.candidates {
            @for Fit { name, judged } in fits {
                @let differences = judged.sentences.iter().filter(|it| it.verdict == Verdict::Contradicted);
                li {
                    p.named { strong { (judged.rules.name()) } (act("Check against this", json!({ "verify": name }))) }
                    (place(&judged.rules))
                    p { "Sentences that hold: " (judged.count(Verdict::Holds)) ". Contradicted: " (judged.count(Verdict::Contradicted)) "." }
                    ul { @for it in differences { li.contradicted { "✗ " span dir="auto" { (it.text) } } } }
                }
            }
        }
    }
}
