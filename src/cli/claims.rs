//! `sow claims`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use sowlang::text::{count, read_text};
use sowlang::{Claims, Dialogue, Error, Problem, limits};

use super::Common;
use super::accounts::{self, Section};
use super::console::{Console, read_line};
use super::model::Model;
use crate::disk::Outputs;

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

/// The file of claims, and the terminal in which it is filled in.
struct Editing<'a> {
    path: &'a Path,
    description: &'a Path,
    /// What the file held when it was last read or written.
    text: Option<String>,
    console: &'a mut Console,
}

impl Dialogue for Editing<'_> {
    fn say(&mut self, text: &str) -> Result<(), Error> {
        self.console.print(text)
    }

    fn ask(&mut self, prompt: &str) -> Result<Option<String>, Error> {
        self.console.print(&format!("{prompt}> "))?;
        self.console.flush()?;
        read_line()
    }

    fn save(&mut self, claims: &str) -> Result<(), Error> {
        // Someone may have the file open in an editor too.
        let file = self.path.exists().then(|| accounts::opened(self.path)).transpose()?;
        if file.and_then(|it| read_text(it, limits::DESCRIPTION_BYTES).ok()) != self.text {
            let message =
                format!("{} has changed meanwhile, and is left as it is", self.path.display());
            return Err(Problem::new(message).into());
        }
        if self.text.replace(claims.into()).is_none_or(|it| it != claims) {
            Outputs::new([self.description.into()], true).create(self.path)?.finish_with(claims)?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Updated<'a> {
    file: &'a Path,
    #[serde(flatten)]
    claims: &'a Claims,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Error> {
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
    let account = section.read(description, path.as_deref().filter(|it| it.exists()))?;
    let advice = model.advise(&account)?;
    let claims = &sowlang::claims(&account, &advice)?;
    let Some(path) = &path else { return console.show(claims) };
    console.tell(claims);
    let mut editing =
        Editing { path, description, text: account.claims().map(String::from), console };
    editing.save(&claims.to_string())?;
    let file = path.display();
    if let Some(rules) = rules {
        sowlang::guide(&rules, &section.read(description, Some(path))?, &advice, &mut editing)?;
        console.print(&format!("Your answers are in {file}.\n"))
    } else if common.json {
        console.json(&Updated { file: path, claims })
    } else {
        console.print(&format!(
            "{file} is up to date, with {} left open.\n",
            count(claims.open, "sentence")
        ))
    }
}
