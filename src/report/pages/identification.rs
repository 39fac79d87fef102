//! `identify` as a page.

use maud::{Markup, html};
use serde_json::json;

use super::act;
use crate::analysis::identify::Candidate;
use crate::program::Ruleset;
use crate::report::identification::{
    self, CUT_OFF, FITS_EXPLAINED, Findings, NEAR, SLIPS, miss_text,
};
use crate::text::words::capitalised;

pub(crate) fn report(findings: &Findings) -> Markup {
    let Findings { fits, slips, near, cut_off, .. } = findings;
    let (first, others) = fits.split_at(FITS_EXPLAINED.min(fits.len()));
    html! {
        div.finding.(if fits.is_empty() { "disagrees" } else { "agrees" }) {
            p { strong { (identification::headline(findings)) } }
            @if fits.len() > 1 { p { "The moves alone cannot choose among them. Those that need the fewest changes come first." } }
        }
        ul.candidates { @for it in first { (fit(it)) } }
        @if !others.is_empty() {
            details { summary { "The other " (others.len()) } ul.candidates { @for it in others { (fit(it)) } } }
        }
        @if !slips.is_empty() { h2 { (SLIPS) } }
        ul.candidates {
            @for it in slips {
                li { (named(&it.given_rules().title(), it, it.given_rules())) p { (it.slip().map_or("", |it| it.1)) } }
            }
        }
        @if !cut_off.is_empty() { h2 { (CUT_OFF) } }
        @for (name, miss) in cut_off { p { strong { (name) } " " (miss_text(miss)) } }
        @if !near.is_empty() { h2 { (NEAR) } }
        ul.candidates {
            @for it in near {
                li {
                    (named(&identification::near_title(it), it, &it.best_rules()))
                    @if let Some(miss) = &it.best().miss { p { (miss_text(miss)) } }
                }
            }
        }
    }
}

fn named(title: &str, candidate: &Candidate, rules: &Ruleset) -> Markup {
    let options: Vec<_> = rules.changed().map(|it| (&it.name.text, it.value.to_string())).collect();
    let deed = json!({ "replay": { "game": candidate.name, "options": options } });
    html! { p.named { strong { (title) } (act("Replay as this", deed)) } }
}

fn fit(candidate: &Candidate) -> Markup {
    let (rules, evidence) = (candidate.best_rules(), candidate.evidence());
    html! {
        li {
            (named(&rules.title(), candidate, &rules))
            details {
                summary.faint { "What the record shows of its options" }
                p { (capitalised(&identification::how_read(candidate.best()))) }
                ul {
                    @for (said, reasons) in evidence.iter().filter_map(identification::evidence) {
                        li { "It " (said) ul { @for it in reasons { li { (it) } } } }
                    }
                }
            }
        }
    }
}
