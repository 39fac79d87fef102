//! A ruleset in plain English, for the workbench.

use maud::{Markup, html};

use super::{scrolling, start, words};
use crate::program::Ruleset;
use crate::report::explanation::sections;

pub(crate) fn report(rules: &Ruleset) -> Markup {
    html! {
        @for section in sections(rules) {
            h2 { (section.title) }
            @for (depth, line) in &section.lines {
                p.told style={"margin-left:" (1.5 * *depth as f32) "em"} { (words(line)) }
            }
            @if !section.drawing.is_empty() {
                (scrolling("The start", start(rules)))
            }
        }
    }
}
