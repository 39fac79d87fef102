//! The results of a simulation, as JSON and as CSV.

use serde_json::{Value, json};

use super::json::ruleset_json;
use crate::analysis::simulate::Simulation;
use crate::analysis::statistics::{Share, Spread};
use crate::analysis::sweep::{Combination, Run};
use crate::analysis::totals::{Totals, Undecided};

fn spread_json(spread: &Spread) -> Value {
    spread.summary().map_or(Value::Null, |it| {
        json!({
            "mean": it.mean, "deviation": it.deviation, "median": it.median, "least": it.least,
            "most": it.most, "counts": spread.counts(),
        })
    })
}

fn share_json(share: Option<Share>) -> Value {
    share.map_or(Value::Null, |it| json!({ "share": it.share, "low": it.low, "high": it.high }))
}

fn rounds_json(totals: &Totals) -> Value {
    let counts =
        |[south, north, level]: [u64; 3]| json!({ "wins": [south, north], "draws": level });
    let [south, north, draws] =
        totals.rounds.first.map(|it| share_json(totals.share_of_first_rounds(it)));
    let (mut all, mut first) = (counts(totals.rounds.all), counts(totals.rounds.first));
    first["shares"] = json!({ "south": south, "north": north, "draws": draws });
    first["margin"] = spread_json(&totals.rounds.first_margins);
    all["played"] = totals.rounds.all.iter().sum::<u64>().into();
    all["first"] = first;
    all
}

pub(crate) fn run_json(
    (Combination { rules, .. }, totals): &Run,
    simulation: &Simulation,
) -> Value {
    let share = |games| share_json(totals.share(games));
    let stopped = |reason| totals.undecided.get(&reason).copied().unwrap_or(0);
    let fired = rules.rules_in_force().into_iter().map(|rule| {
        json!({ "rule": rules.rule_name(rule), "plies": totals.firings[rule], "endings": totals.endings[rule] })
    });
    json!({
        "ruleset": ruleset_json(rules), "seed": simulation.seed,
        "players": simulation.players.map(|player| player.to_string()),
        "random_plies": simulation.random_plies, "independent_games": totals.independent_games(),
        "different_games": totals.variety.filter(|it| it.compared == totals.games).map(|it| it.different),
        "rounds": rules.program.uses.rounds.then(|| rounds_json(totals)),
        "games": totals.games, "plies": totals.plies, "choices": totals.choices_per_ply(),
        "wins": totals.wins, "draws": totals.draws, "lost": totals.losses,
        "swaps": totals.swaps, "first_player_wins": totals.first_persons_wins,
        "cut_off": stopped(Undecided::TooManyPlies) + stopped(Undecided::TooLongAMove),
        "unknown": stopped(Undecided::Unknown), "unsettled": stopped(Undecided::Unsettled),
        "shares": { "south": share(totals.wins[0]), "north": share(totals.wins[1]), "draws": share(totals.draws) },
        "length": spread_json(&totals.lengths), "margin": spread_json(&totals.margins),
        "firings": fired.collect::<Vec<_>>(),
    })
}

fn decimal(number: Option<f64>) -> String {
    number.map(|it| format!("{it:.4}")).unwrap_or_default()
}

fn add_share(add: &mut impl FnMut(&str, String), name: &str, count: u64, share: Option<Share>) {
    add(name, count.to_string());
    add(&format!("{name}_share"), decimal(share.map(|it| it.share)));
    add(&format!("{name}_low"), decimal(share.map(|it| it.low)));
    add(&format!("{name}_high"), decimal(share.map(|it| it.high)));
}

/// Options' names and values are single words that begin with no sign, so none reads as a formula.
pub(crate) fn csv(runs: &[Run]) -> csv::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let has_rounds = runs.iter().any(|run| run.0.rules.program.uses.rounds);
    for (index, (Combination { rules, .. }, totals)) in runs.iter().enumerate() {
        let mut cells: Vec<(String, String)> = Vec::new();
        let mut add = |name: &str, value: String| cells.push((name.into(), value));
        add("games", totals.games.to_string());
        add("plies", totals.plies.to_string());
        for (name, games) in [
            ("south_wins", totals.wins[0]),
            ("north_wins", totals.wins[1]),
            ("draws", totals.draws),
        ] {
            add_share(&mut add, name, games, totals.share(games));
        }
        add("lost", totals.losses.to_string());
        add("first_player_wins", totals.first_persons_wins.to_string());
        add("no_result", (totals.games - totals.decided()).to_string());
        add("mean_length", decimal(totals.lengths.summary().map(|it| it.mean)));
        add("mean_margin", decimal(totals.margins.summary().map(|it| it.mean)));
        add("choices", decimal(Some(totals.choices_per_ply())));
        add("independent_games", decimal(Some(totals.independent_games())));
        if has_rounds {
            add("rounds", totals.rounds.all.iter().sum::<u64>().to_string());
            for (name, rounds) in ["south", "north", "level"].into_iter().zip(totals.rounds.first) {
                add_share(
                    &mut add,
                    &format!("first_round_{name}"),
                    rounds,
                    totals.share_of_first_rounds(rounds),
                );
            }
        }
        // An option may have a result's name, and no option's name has a full stop.
        let options = rules.options.iter().map(|it| {
            let is_taken = cells.iter().any(|(name, _)| *name == it.name.text);
            (
                format!("{}{}", if is_taken { "option." } else { "" }, it.name.text),
                it.value.to_string(),
            )
        });
        let cells: Vec<_> = options.chain(cells.clone()).collect();
        if index == 0 {
            writer.write_record(cells.iter().map(|(name, _)| name))?;
        }
        writer.write_record(cells.iter().map(|(_, value)| value))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into())
}
