//! Reports as web pages. Each stands alone in a file, or inside the workbench.
//!
//! maud escapes all that is put in a page, so `PreEscaped` is only for the project's own markup.

pub(crate) mod catalogue;
pub(crate) mod explanation;
pub(crate) mod identification;
pub(crate) mod replay;
pub(crate) mod simulation;
pub(crate) mod verification;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use crate::diagnostic::Problem;
use crate::engine::Game;
use crate::program::Ruleset;
use crate::report::drawing;
use crate::report::drawing::animation::Scene;
use crate::report::drawing::board::Board;
use crate::text::words::as_sentence;

const STYLE: &str = include_str!("page.css");
/// Steps through the games of a [`replay::ReplayPage`].
const VIEWER: &str = include_str!("viewer.js");

/// The browser is told to fetch nothing, and to run no script unless the page has one.
pub(crate) fn page(title: &str, body: &str, script: Option<&str>) -> String {
    let scripts = if script.is_some() { "; script-src 'unsafe-inline'" } else { "" };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy"
                    content={"default-src 'none'; style-src 'unsafe-inline'" (scripts)};
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(drawing::STYLE)) (PreEscaped(STYLE)) }
            }
            body.report {
                main { h1 { (title) } (PreEscaped(body)) }
                footer { "Made by sow " (env!("CARGO_PKG_VERSION")) "." }
                @if let Some(script) = script { script type="module" { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string() + "\n"
}

/// What may be wider than a narrow screen, and can then be scrolled by keyboard too.
pub(crate) fn scrolling(label: &str, content: Markup) -> Markup {
    html! { div.scrolling tabindex="0" role="group" aria-label=(label) { (content) } }
}

/// A button that shows only in the workbench, whose script does the `deed`.
fn act(label: &str, deed: Value) -> Markup {
    html! { button.act type="button" data-act=(deed) { (label) } }
}

/// The board as a game begins.
pub(crate) fn start(rules: &Ruleset) -> Markup {
    Board::new(&rules.program).svg(&Scene::of(&Game::new(rules)))
}

/// The first row holds the headings.
fn table(label: &str, rows: &[Vec<String>]) -> Markup {
    let table = html! {
        table {
            thead { tr { @for heading in &rows[0] { th scope="col" { (heading) } } } }
            tbody { @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } } }
        }
    };
    scrolling(label, table)
}

/// A sentence in which the names between backquotes are set as code.
fn words(sentence: &str) -> Markup {
    let parts: Vec<_> = sentence.split('`').collect();
    html! {
        @if parts.len() % 2 == 0 { (sentence) } @else {
            @for (index, part) in parts.into_iter().enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        }
    }
}

/// A problem, and each other place that it points to.
fn problem(problem: &Problem) -> Markup {
    html! {
        @for part in problem.parts() {
            p { (words(&as_sentence(&part.to_string()))) }
            @if let Some(place) = part.place() {
                @let (before, at, after) = place.pieces();
                figure.quotation {
                    pre { (before) mark { (at) } (after.trim_end()) }
                    figcaption { (place.file) ":" (place.line) }
                }
            }
            @if !part.advice().is_empty() { p.lines { (words(part.advice())) } }
        }
    }
}

pub(crate) fn warnings(all: &[Problem]) -> Markup {
    html! { @for it in all { div.finding.unsure { (problem(it)) } } }
}
