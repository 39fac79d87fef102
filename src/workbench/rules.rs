//! The ruleset in the editor: whether it loads, what is wrong in it, and help at the cursor.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, shown};
use crate::catalogue::built_in_parent;
use crate::diagnostic::{Error, Source};
use crate::jobs::editing::{Cursor, Document};
use crate::jobs::{self, Report};
use crate::program::Ruleset;
use crate::report::pages;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Rules {
    /// What reports call it.
    file: String,
    rules: String,
    options: BTreeMap<String, String>,
}

impl Rules {
    fn written(&self) -> Result<Ruleset, Error> {
        Ruleset::from_source(Source::read(&self.file, self.rules.as_bytes())?, &built_in_parent)
    }

    /// An option that has been edited out of the rules takes its setting with it.
    fn set(&self, rules: &Ruleset) -> Result<Ruleset, Error> {
        rules.with_options(self.options.iter().filter(|it| rules.has_option(it.0)))
    }

    pub(super) fn load(&self) -> Result<Ruleset, Error> {
        self.set(&self.written()?)
    }
}

/// Quick, so that the board need not wait for [`check`].
pub(super) fn load(request: &Rules) -> Value {
    match request.written() {
        Err(error) => {
            json!({ "mistakes": shown(error.problems()), "refused": [], "options": null })
        }
        Ok(rules) => {
            let refused = request.set(&rules).err().map_or(Vec::new(), |it| shown(it.problems()));
            json!({ "mistakes": [], "refused": refused, "options": rules.options() })
        }
    }
}

pub(super) fn check(request: &Rules) -> Answer {
    let checkup = jobs::check::check(&request.load()?, None, 1);
    let mut findings = json!(checkup)["findings"].take();
    for (finding, problem) in
        findings.as_array_mut().into_iter().flatten().zip(shown(&checkup.problems()))
    {
        finding["message"] = problem["message"].clone();
    }
    Ok(json!({ "summary": checkup.to_string().trim_end(), "findings": findings }))
}

pub(super) fn explain(request: &Rules) -> Answer {
    let rules = request.load()?;
    let report = pages::explanation::report(&rules).into_string();
    Ok(json!({ "page": pages::page(&format!("The rules of {}", rules.title()), &report, None) }))
}

#[derive(Deserialize)]
pub(super) struct Typing {
    rules: String,
    line: usize,
    column: usize,
}

pub(super) fn assist(Typing { rules, line, column }: &Typing) -> Answer {
    let (document, cursor) = (Document::of_text(rules)?, Cursor::new(*line, *column));
    Ok(json!({ "completions": document.completions(cursor), "help": document.help(cursor) }))
}
