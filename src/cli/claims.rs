//! `sow claims`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::accounts::{self, Section, Texts};
use super::model::Model;
use super::output::{Console, Failure};
use super::{Common, guide};
use crate::diagnostic::Problem;
use crate::diagnostic::Source;
use crate::disk::Outputs;
use crate::report::verification::NOT_ENGLISH;
use crate::text::words::count;
use crate::verify::account::Account;
use crate::verify::claims_file;

#[derive(Args)]
pub(super) struct Arguments {
    /// A text, Markdown or HTML file, or - for standard input
    description: PathBuf,
    #[command(flatten)]
    section: Section,
    /// Write the .claims file beside the description, or bring it up to date, keeping all that a person wrote
    #[arg(long)]
    update: bool,
    /// Update that file, and then go through the open sentences one by one, trying each answer on this ruleset
    #[arg(long, value_name = "RULES", conflicts_with = "json")]
    pub(super) guide: Option<PathBuf>,
    #[command(flatten)]
    model: Model,
}

/// Replaces the file of claims, and holds its new text from now on.
pub(super) fn save(
    texts: &mut Texts,
    path: &Path,
    description: &Path,
    text: String,
) -> Result<(), Problem> {
    // Someone may have the file open in an editor too.
    let now = path.exists().then(|| accounts::read(path)).transpose()?;
    if now.as_ref().map(|it| &it.text) != texts.claims.as_ref().map(|it| &it.text) {
        return Err(Problem::new(format!(
            "{} has changed meanwhile, and is left as it is",
            path.display()
        )));
    }
    if now.is_none_or(|it| it.text != text) {
        Outputs::new([description.into()], true).create(path)?.finish_with(&text)?;
    }
    texts.claims = Some(Source::new(path.to_string_lossy(), text));
    Ok(())
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let Arguments { description, section, model, .. } = arguments;
    let rules = arguments.guide.as_ref().map(|it| common.load(it)).transpose()?;
    let no_place = || {
        Problem::new(
            "the claims are kept beside the description, so that must be a file whose name does not end in .claims",
        )
    };
    let path = (arguments.update || rules.is_some())
        .then(|| accounts::beside(description).ok_or_else(no_place))
        .transpose()?;
    let claims = path.as_deref().filter(|it| it.exists()).map(accounts::read).transpose()?;
    let mut texts = Texts { description: accounts::read(description)?, claims };

    let account = Account::read(&texts.inputs(section), "", 0)?;
    if !account.prose.is_english && account.is_spoken_for.contains(&false) {
        console.aside(&crate::report::wrapped(
            "",
            NOT_ENGLISH.split(" Say").next().unwrap_or_default(),
        ));
    }
    let advice = model.advise(&account, console)?;
    let text = claims_file::updated(&texts.inputs(section), &advice)?;
    let Some(path) = path else {
        return if common.json {
            console.json(&json!({"claims": text}))
        } else {
            console.print(&text)
        };
    };
    save(&mut texts, &path, description, text)?;
    let inputs = texts.inputs(section);
    let account = Account::read(&inputs, "", 0)?;
    account.warnings(&inputs).iter().for_each(|it| console.report(it));
    if let Some(rules) = rules {
        return guide::Guide { rules, texts, section, path: &path, description, advice, console }
            .run();
    }
    let open = account
        .prose
        .sentences
        .iter()
        .zip(&account.is_spoken_for)
        .filter(|it| it.0.1.is_open() && !it.1)
        .count();
    match common.json {
        true => console
            .json(&json!({"claims": inputs.claims.map(|it| &it.text), "file": path, "open": open})),
        false => console.print(&format!(
            "{} is up to date, with {} left open.\n",
            path.display(),
            count(open, "sentence")
        )),
    }
}
