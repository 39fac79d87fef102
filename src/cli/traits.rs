//! `sow traits`, `sow profile` and `sow draft`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::accounts::{Claims, Section, refuse_shared_input};
use super::output::{Console, Failure, Verdict};
use super::{Common, is_standard_stream};
use crate::diagnostic::Problem;
use crate::jobs::traits::{self, Entry, Said};
use crate::program::Ruleset;
use crate::text::words::capitalised;
use crate::traits::{profile, search};
use crate::verify::drafting;

/// Traits that are shown when none has all the words.
const NEAREST: usize = 6;

#[derive(Args)]
pub(super) struct Profiling {
    /// A file or a built-in game
    rules: PathBuf,
    /// The seed of the positions that are tried
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Args)]
pub(super) struct Drafting {
    /// A text, Markdown or HTML file, or - for standard input
    description: PathBuf,
    #[command(flatten)]
    section: Section,
    #[command(flatten)]
    claims: Claims,
    /// The game's name [default: the file's]
    #[arg(long)]
    name: Option<String>,
}

pub(super) fn list(
    words: &[String],
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let words = words.join(" ");
    let mut found = search::matching(&words);
    if found.is_empty() {
        found = search::ranked(&words).into_iter().take(NEAREST).collect();
        console.aside(if found.is_empty() {
            "No trait has any of those words.\n"
        } else {
            "No trait has all of those words. The nearest are:\n"
        });
    }
    let entries: Vec<_> = found.into_iter().map(Entry::from).collect();
    match () {
        _ if common.json => console.json(&entries),
        _ if entries.is_empty() => Ok(()),
        _ => console.print(&traits::text(&entries, !words.is_empty())),
    }
}

pub(super) fn profile(
    arguments: &Profiling,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let rules = common.load(&arguments.rules)?;
    let held = profile::profile(&rules, arguments.seed);
    if common.json {
        let ruleset = crate::report::json::ruleset_json(&rules);
        return console.json(
            &json!({"ruleset": ruleset, "traits": held.iter().map(Said::from).collect::<Vec<_>>()}),
        );
    }
    console.print(&held.iter().map(|it| format!("{it}\n")).collect::<String>())
}

pub(super) fn draft(
    arguments: &Drafting,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let Drafting { description, section, claims, name } = arguments;
    refuse_shared_input(claims.claims.iter().chain([description]))?;
    let texts = claims.read_with(description)?;
    let stem = description.file_stem().filter(|_| !is_standard_stream(description));
    let name = name.clone().or(stem.map(|it| capitalised(&it.to_string_lossy())));
    let draft = drafting::draft(&texts.inputs(section), name.as_deref().unwrap_or("Draft"))?;
    draft.warnings.iter().for_each(|it| console.report(it));
    let fault = match Ruleset::parse(&draft.text) {
        Err(error) => {
            Some(format!("the draft does not load as it stands: {}", error.problems()[0]))
        }
        Ok(_) => (!draft.has_sources)
            .then(|| "no rule was understood, so all of the draft is assumed".into()),
    };
    if let Some(fault) = fault {
        console.report(&Problem::new(fault).warning());
        console.note(Verdict::Disagrees);
    }
    if common.json {
        console.json(&json!({"ruleset": draft.text}))
    } else {
        console.print(&draft.text)
    }
}
