//! The results of a simulation, as a report and as a table.

use crate::analysis::simulate::Simulation;
use crate::analysis::statistics::{Share, Spread};
use crate::analysis::sweep::Run;
use crate::analysis::totals::{Totals, Undecided, Variety};
use crate::board::Player;
use crate::program::Ruleset;
use crate::text::words::count;

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Each result that the rules allow for, with its games.
pub(crate) fn results(rules: &Ruleset, totals: &Totals) -> Vec<(String, u64)> {
    let (table, mut results) =
        (&rules.program.table, wins(rules, rules.program.table.grid.seats(), totals));
    results.extend((totals.draws > 0 || !table.solitaire).then(|| ("draws".into(), totals.draws)));
    results.extend(
        (totals.swaps > 0).then(|| ("first player wins".into(), totals.first_persons_wins)),
    );
    results
}

fn wins(rules: &Ruleset, players: &[Player], totals: &Totals) -> Vec<(String, u64)> {
    if rules.program.table.solitaire {
        return vec![("solved".into(), totals.wins[Player::South]), ("lost".into(), totals.losses)];
    }
    players
        .iter()
        .map(|&it| {
            (format!("{it} wins"), totals.wins[it] + totals.losses * u64::from(it == Player::North))
        })
        .collect()
}

/// The players of any of these runs, as an option may change their number.
pub(crate) fn players(runs: &[Run]) -> &'static [Player] {
    &Player::ALL[..runs.iter().map(|it| it.0.rules.program.table.grid.seats).max().unwrap_or(2)]
}

pub(crate) fn undecided_text(reason: Undecided, simulation: &Simulation) -> String {
    match reason {
        Undecided::TooManyPlies => format!("cut off after {}", count(simulation.most_plies, "ply")),
        Undecided::TooLongAMove => {
            format!("cut off in a move of over {}", count(simulation.most_laps, "lap"))
        }
        Undecided::Unknown => "ended as unknown".into(),
        Undecided::Unsettled => "reached a gap in the rules".into(),
    }
}

pub(crate) fn spread_text(spread: &Spread, unit: &str) -> String {
    spread.summary().map_or("none".into(), |it| {
        let (mean, deviation) = (it.mean, it.deviation);
        format!(
            "mean {mean:.2}{unit}, deviation {deviation:.2}, median {}, from {} to {}",
            it.median, it.least, it.most
        )
    })
}

/// The first line of a report: all that is needed to run it again.
pub(crate) fn heading(rules: &Ruleset, origin: &str, simulation: &Simulation) -> String {
    let [south, north] = simulation.players;
    let players = if rules.program.table.solitaire {
        south.to_string()
    } else {
        format!("{south} against {north}")
    };
    let players = match simulation.random_plies {
        0 => players,
        plies => format!("{players} after {}", count(plies, "ply") + " at random"),
    };
    format!(
        "{}{origin}: {}, {players}, seed {}\n",
        rules.title(),
        count(simulation.games, "game"),
        simulation.seed
    )
}

fn share_line(name: &str, count: u64, share: Option<Share>) -> String {
    let line = |Share { share, low, high }| {
        format!(
            "  {name:18}{count:>9} {:>7}   {} to {}\n",
            percent(share),
            percent(low),
            percent(high)
        )
    };
    share.map(line).unwrap_or_default()
}

/// Who is ahead after the first round, and in how many games; nothing if no game has a second.
pub(crate) fn first_rounds(rules: &Ruleset, totals: &Totals) -> Vec<(String, u64)> {
    let has_more =
        totals.rounds.all != totals.rounds.first || totals.first_rounds() > totals.decided();
    let (players, first) = (rules.program.table.players().iter(), totals.rounds.first);
    let results = players
        .map(|&it| (format!("{it} ahead"), first.won[it]))
        .chain([("level".into(), first.level)]);
    results.filter(|_| has_more && !rules.program.table.solitaire).collect()
}

/// A game's rounds hang on one another, so their shares have no intervals.
pub(crate) fn rounds_text(rules: &Ruleset, totals: &Totals) -> String {
    let (rounds, seats) = (totals.rounds.all, rules.program.table.grid.seats());
    let share = |some: u64| percent(some as f64 / rounds.total() as f64);
    let others: String =
        seats[1..].iter().map(|&it| format!("{} {it}, ", share(rounds.won[it]))).collect();
    format!(
        "Of all {}, {:.1} a game, {} left South ahead, {others}and {} {}.",
        count(rounds.total(), "round"),
        rounds.total() as f64 / totals.games as f64,
        share(rounds.won[Player::South]),
        share(rounds.level),
        if seats.len() == 2 { "neither" } else { "none" }
    )
}

pub(crate) fn report(rules: &Ruleset, simulation: &Simulation, totals: &Totals) -> String {
    let (mut text, first_rounds) = (String::new(), first_rounds(rules, totals));
    if !first_rounds.is_empty() {
        text += &format!(
            "\nAfter the first round, in {} (95% intervals)\n",
            count(totals.first_rounds(), "game")
        );
        text.extend(
            first_rounds
                .iter()
                .map(|(name, it)| share_line(name, *it, totals.share_of_first_rounds(*it))),
        );
        text += &format!(
            "  {:18}{}\n",
            "South's margin",
            spread_text(&totals.rounds.first_margins, "")
        );
        text += &crate::text::words::wrapped("  ", &rounds_text(rules, totals));
    }
    if totals.decided() > 0 {
        text +=
            &format!("\nOf {} with a result (95% intervals)\n", count(totals.decided(), "game"));
        text.extend(
            results(rules, totals)
                .iter()
                .map(|(name, it)| share_line(name, *it, totals.share(*it))),
        );
        text += &format!("  {:18}{}\n", "length", spread_text(&totals.lengths, " plies"));
        text += &format!("  {:18}{}\n", "South's margin", spread_text(&totals.margins, ""));
    }
    if totals.swaps > 0 {
        text += &format!("  The players changed seats in {}.\n", count(totals.swaps, "game"));
    }
    text.extend(
        caution(totals).map(|it| crate::text::words::wrapped("  ", &format!("{it} {VARYING}"))),
    );
    if !totals.undecided.is_empty() {
        text += "\nWithout a result\n";
        for (&reason, &games) in &totals.undecided {
            let share = percent(games as f64 / totals.games as f64);
            text += &format!("  {games:>9} {share:>7}   {}\n", undecided_text(reason, simulation));
        }
    }
    text += &format!("\n{}\n", plies_text(totals));
    text + &aligned(&rule_table(rules, totals), 1)
}

pub(crate) fn plies_text(totals: &Totals) -> String {
    format!("{}, with {:.2} choices each", count(totals.plies, "ply"), totals.choices_per_ply())
}

/// Intervals speak of these players' games. If those are few, they say little of the rules.
pub(crate) fn caution(totals: &Totals) -> Option<String> {
    let Variety { compared, different, .. } = totals.variety?;
    (10 * different < 9 * compared).then(|| {
        format!(
            "Only {different} of {compared} games are different, as searching players repeat themselves, \
             and the intervals are widened to match. Random opening plies vary them."
        )
    })
}

pub(crate) const VARYING: &str = "Try `--random-plies 4`.";

pub(crate) fn sweep_caution(runs: &[Run]) -> Option<String> {
    runs.iter().find_map(|run| caution(&run.1)).map(|it| format!("Take care with some rows. {it}"))
}

/// Each result that a sweep tells of, and the games that had it in one run. Seats that a run lacks have none.
pub(crate) fn sweep_results(
    rules: &Ruleset,
    runs: &[Run],
    run: &Run,
) -> Vec<(String, Option<u64>)> {
    let (seats, totals) = (run.0.rules.program.table.grid.seats, &run.1);
    let wins = wins(rules, players(runs), totals).into_iter().enumerate();
    let has_swaps = runs.iter().any(|it| it.1.swaps > 0);
    (wins.map(|(at, it)| (it.0, (at < seats).then_some(it.1))))
        .chain([("draws".into(), Some(totals.draws))])
        .chain(has_swaps.then(|| ("first player wins".into(), Some(totals.first_persons_wins))))
        .collect()
}

/// How often each rule fired, under a row of headings.
pub(crate) fn rule_table(rules: &Ruleset, totals: &Totals) -> Vec<Vec<String>> {
    let rows = rules.rules_in_force().into_iter().map(|rule| {
        let (plies, endings) = (totals.firings[rule], totals.endings[rule]);
        let endings = if endings > 0 { endings.to_string() } else { String::new() };
        let each = format!("{:.2}", plies as f64 / totals.games as f64);
        vec![rules.rule_name(rule).into(), plies.to_string(), each, endings]
    });
    let header = ["rule", "plies it fired in", "a game", "games it ended"].map(String::from);
    [header.to_vec()].into_iter().chain(rows).collect()
}

pub(crate) const SWEEP_KEY: &str =
    "Each row has the full number of games. Shares are of those with a result, with 95% intervals.";

/// A row for each combination, under a row of headings.
pub(crate) fn sweep_table(rules: &Ruleset, runs: &[Run]) -> Vec<Vec<String>> {
    let names = runs[0].0.settings.iter().map(|(name, _)| name.clone());
    let has_rounds = runs.iter().any(|run| !first_rounds(rules, &run.1).is_empty());
    let rows = runs.iter().map(|run @ (combination, totals)| {
        let values = combination.settings.iter().map(|(_, value)| value.clone());
        let results = sweep_results(rules, runs, run).into_iter();
        let results = results.map(|it| shown(it.1.and_then(|games| totals.share(games))));
        let first_round =
            shown(totals.share_of_first_rounds(totals.rounds.first.won[Player::South]));
        values
            .chain(results)
            .chain(figures(totals))
            .chain(has_rounds.then_some(first_round))
            .collect()
    });
    let first_round = has_rounds.then(|| "South ahead after round 1".into());
    let columns = sweep_results(rules, runs, &runs[0]).into_iter().map(|it| it.0);
    let columns = columns.chain(["no result", "length", "margin", "choices"].map(String::from));
    [names.chain(columns).chain(first_round).collect()].into_iter().chain(rows).collect()
}

fn shown(share: Option<Share>) -> String {
    let text =
        |it: Share| format!("{} ({:.1}-{:.1})", percent(it.share), 100.0 * it.low, 100.0 * it.high);
    share.map_or("-".into(), text)
}

fn figures(totals: &Totals) -> [String; 4] {
    let mean =
        |spread: &Spread| spread.summary().map_or("-".into(), |it| format!("{:.1}", it.mean));
    [
        (totals.games - totals.decided()).to_string(),
        mean(&totals.lengths),
        mean(&totals.margins),
        format!("{:.2}", totals.choices_per_ply()),
    ]
}

/// A table whose first `labels` columns are set to the left, and the others to the right.
pub(crate) fn aligned(rows: &[Vec<String>], labels: usize) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < labels { format!("  {cell:width$}") } else { format!("  {cell:>width$}") }
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
