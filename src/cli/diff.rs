//! `sow diff`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{Console, Failure, Verdict};
use super::{Common, is_standard_stream, load, setting};
use crate::analysis::diff::compare;
use crate::diagnostic::Problem;
use crate::model::options::option_name;
use crate::program::Ruleset;
use crate::report::json::ruleset_json;
use crate::report::{divergence, verification, wrapped};
use crate::verify::hash;

#[derive(Args)]
pub(super) struct Arguments {
    /// A file or a built-in game
    first: PathBuf,
    /// Another, or the same with other options
    second: PathBuf,
    /// Set an option of the first ruleset only; --set sets it in both
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set_first: Vec<(String, String)>,
    /// Set an option of the second ruleset only
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set_second: Vec<(String, String)>,
    /// Search this many times as long
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    /// The seed of the random games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    if is_standard_stream(&arguments.first) && is_standard_stream(&arguments.second) {
        return Err(Problem::new("only one of the rulesets can come from standard input").into());
    }
    let mut both = [load(&arguments.first)?, load(&arguments.second)?];
    for (name, value) in &common.set {
        let has =
            |rules: &Ruleset| rules.options.iter().any(|it| it.name.text == option_name(name));
        let is_unknown = !both.iter().any(has);
        for rules in both.iter_mut().filter(|it| is_unknown || has(it)) {
            *rules = rules.with_options([(name, value)])?;
        }
    }
    for (rules, own) in both.iter_mut().zip([&arguments.set_first, &arguments.set_second]) {
        *rules = rules.with_options(own.iter().cloned())?;
    }

    let found = compare(both.each_ref(), arguments.seed, arguments.effort);
    console.note(if found.divergence.is_some() { Verdict::Disagrees } else { Verdict::Agrees });
    let hashes = both.each_ref().map(|it| hash(&it.model.sources));
    if common.json {
        let sides = [0, 1].map(|side| {
            let mut json = ruleset_json(&both[side]);
            json["position"] =
                json!(found.divergence.as_ref().map(|it| it.after.0[side].position()));
            json["happened"] =
                json!(found.divergence.as_ref().map(|it| divergence::events(it, side)));
            json
        });
        return console.json(&json!({
            "differ": found.divergence.is_some(),
            "moves": found.divergence.as_ref().map_or(&[][..], |it| &it.moves),
            "proved_shortest": found.is_proved_shortest(),
            "depth": found.depth, "random_games": found.random_games, "seed": arguments.seed,
            "rulesets": sides,
        }));
    }
    for (side, lead) in ["First:  ", "Second: "].into_iter().enumerate() {
        console.print(&wrapped(lead, &verification::citation(&both[side], &hashes[side])))?;
    }
    let titles =
        [format!("In the first, {}", both[0].name()), format!("In the second, {}", both[1].name())];
    let told = divergence::comparison(&found, [&titles[0], &titles[1]]);
    console.print(&format!("Seed:   {}\n\n{told}", arguments.seed))
}
