//! A ruleset in plain English, for the workbench.

use maud::{Markup, html};

use super::{scrolling, words};
use crate::engine::Game;
use crate::program::Ruleset;
use crate::report::drawing::animation::Scene;
use crate::report::drawing::board::Board;
use crate::report::explanation::sections;

pub(crate) fn report(rules: &Ruleset) -> Markup {
    html! {
        @for section in sections(rules) {
            h2 { (section.title) }
            @for (depth, line) in &section.lines {
                p.told style={"margin-left:" (1.5 * *depth as f32) "em"} { (words(line)) }
            }
            @if !section.drawing.is_empty() {
                (scrolling("The start", Board::new(&rules.program).svg(&Scene::of(&Game::new(rules)))))
            }
        }
    }
}
