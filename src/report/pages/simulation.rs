//! `simulate` as a page of plots.

use maud::{Markup, html};

use super::{table, words};
use crate::analysis::simulate::Simulation;
use crate::analysis::statistics::Share;
use crate::analysis::sweep::Run;
use crate::analysis::totals::Totals;

use crate::program::Ruleset;
use crate::report::drawing::plot;
use crate::report::simulation::{self, percent, spread_text};
use crate::text::words::{capitalised, count};

/// Combinations of a sweep that get plots of their own.
const PLOTTED: usize = 100;

pub(crate) fn report(
    rules: &Ruleset,
    origin: &str,
    simulation: &Simulation,
    runs: &[Run],
) -> Markup {
    html! {
        p { (simulation::heading(rules, origin, simulation).trim_end()) "." }
        @match runs {
            [(only, totals)] if only.settings.is_empty() => (plots(rules, simulation, totals)),
            _ => (sweep(rules, simulation, runs)),
        }
    }
}

fn sweep(rules: &Ruleset, simulation: &Simulation, runs: &[Run]) -> Markup {
    let name = |(combination, _): &Run| {
        let settings = combination.settings.iter().map(|(name, value)| format!("{name}={value}"));
        settings.collect::<Vec<_>>().join(" ")
    };
    let results: Vec<_> =
        runs.iter().map(|run| simulation::sweep_results(rules, runs, run)).collect();
    let shares = |result: usize| -> Vec<_> {
        let share = |(run, all): (&Run, &Vec<(_, Option<u64>)>)| {
            Some((name(run), run.1.share(all[result].1?)?))
        };
        runs.iter().zip(&results).filter_map(share).collect()
    };
    html! {
        @if let Some(caution) = simulation::sweep_caution(runs) { div.finding.unsure { p { (caution) } } }
        div.plots {
            @for (at, (result, _)) in results[0].iter().enumerate() {
                section { h2 { (capitalised(result)) } (plot::shares(result, &shares(at))) }
            }
        }
        (table("Every combination", &simulation::sweep_table(rules, runs)))
        p.faint { (simulation::SWEEP_KEY) }
        h2 { "Each combination" }
        @for run in runs.iter().take(PLOTTED) {
            details { summary { (name(run)) } (plots(&run.0.rules, simulation, &run.1)) }
        }
        @if runs.len() > PLOTTED { p { "Only the first " (PLOTTED) " are plotted singly." } }
    }
}

fn intervals(whole: &str, shares: &[(String, Share)]) -> Markup {
    html! {
        p { "Of " (whole) ". The whiskers are 95% intervals:" }
        ul { @for (name, it) in shares { li { (name) ": " (percent(it.low)) " to " (percent(it.high)) } } }
    }
}

fn plots(rules: &Ruleset, simulation: &Simulation, totals: &Totals) -> Markup {
    let share = |(name, games): (String, u64)| Some((name, totals.share(games)?));
    let shares: Vec<_> = simulation::results(rules, totals).into_iter().filter_map(share).collect();
    let of_rounds =
        |(name, games): (String, u64)| Some((name, totals.share_of_first_rounds(games)?));
    let first_rounds: Vec<_> =
        simulation::first_rounds(rules, totals).into_iter().filter_map(of_rounds).collect();
    let spreads = [
        ("Length of a game", "plies", &totals.lengths),
        match rules.program.table.solitaire {
            true => ("The final score", "score", &totals.margins),
            false if rules.program.table.grid.seats > 2 => {
                ("South's final margin", "South's score less the best other", &totals.margins)
            }
            false => ("South's final margin", "South's score less North's", &totals.margins),
        },
    ];
    html! {
        @if let Some(caution) = simulation::caution(totals) { div.finding.unsure { p { (words(&caution)) } } }
        div.plots {
            @if !first_rounds.is_empty() {
                section {
                    h2 { "After the first round" }
                    (plot::shares("Who is ahead after the first round", &first_rounds))
                    (intervals(&count(totals.first_rounds(), "game"), &first_rounds))
                    p { (simulation::rounds_text(rules, totals)) }
                }
            }
            section {
                h2 { "Results" }
                @if !shares.is_empty() { (plot::shares("Shares of the results", &shares)) }
                (intervals(&(count(totals.decided(), "game") + " with a result"), &shares))
                @for (&reason, &games) in &totals.undecided {
                    p { "Not counted: " (count(games, "game")) " " (words(&simulation::undecided_text(reason, simulation))) "." }
                }
            }
            @for (heading, unit, spread) in spreads.into_iter().filter(|it| it.2.counts().iter().any(|it| it.0 != 0)) {
                section {
                    h2 { (heading) }
                    (plot::histogram(heading, unit, &spread.counts()))
                    p { (capitalised(&spread_text(spread, ""))) "." }
                }
            }
            section {
                h2 { "The rules at work" }
                (table("How often each rule fired", &simulation::rule_table(rules, totals)))
                p { (simulation::plies_text(totals)) "." }
            }
        }
    }
}
