//! `sow cases`

use std::fmt;

use serde::Serialize;
use serde_json::value::RawValue;

use super::Report;
use crate::analysis::progress::Progress;
use crate::diagnostic::{Error, Problem};
use crate::program::Ruleset;
use crate::records::writing::{trace, traced_position};
use crate::report::testing::trace_name;
use crate::testing::traces::{Trace, traces};

/// Engine traces. Its `Display` has one a line.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Traces {
    traces: Vec<Box<RawValue>>,
    /// The small changes to the rules that were made.
    pub changes: usize,
    /// Those of them under which some trace fails. No position was found in which the others matter.
    pub caught: usize,
}

/// Writes short traces that try every rule and its edges from each side. The `source` of each says what it tries.
///
/// ```
/// let rules = sowlang::Ruleset::load("kalah")?.with_options([("pits", "2")])?;
/// let traces = sowlang::cases(&rules, 1, &())?.to_string();
/// assert!(traces.contains("rule `extra_turn` acts, for North"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn cases(rules: &Ruleset, seed: u64, progress: &dyn Progress) -> Result<Traces, Error> {
    let (found, [caught, changes]) = traces(rules, seed, progress);
    let mut names = Vec::new();
    let written = |it: &Trace| {
        let (game, name) = (it.game(rules), trace_name(rules, it));
        let repeats = names.iter().filter(|it| **it == name).count();
        let source = if repeats == 0 { name.clone() } else { format!("{name} ({})", repeats + 1) };
        names.push(name);
        let keys = Vec::from_iter(
            [("source", source.into())]
                .into_iter()
                .chain(it.start.map(|_| ("start", traced_position(&game)))),
        );
        RawValue::from_string(trace(&game, &keys, &it.moves, true)?.trim_end().into()).ok()
    };
    let traces: Vec<_> = found.iter().filter_map(written).collect();
    if traces.is_empty() {
        return Err(Problem::new("these rules have no move to write a trace of")
            .with_command("`sow check` says why")
            .into());
    }
    Ok(Traces { traces, changes, caught })
}

impl fmt::Display for Traces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.traces.iter().try_for_each(|it| writeln!(f, "{it}"))
    }
}

impl Report for Traces {}
