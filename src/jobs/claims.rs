//! What is made of an account without a ruleset: `sow claims` and `sow draft`.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::Report;
use crate::analysis::progress::Progress;
use crate::diagnostic::{Error, Problem, Status};
use crate::program::Ruleset;
use crate::reader::model;
use crate::report::verification::NOT_ENGLISH;
use crate::verify::account::{Account, Glossed};
use crate::verify::claims_file::{self, Advice};
use crate::verify::drafting;

/// After so many failures in a row, a model is asked no more.
const PATIENCE: usize = 3;

/// A file of claims, with suggestions as comments. Its `Display` is the file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Claims {
    claims: String,
    /// The sentences that nobody has spoken for.
    pub open: usize,
    #[serde(skip)]
    problems: Vec<Problem>,
}

/// Writes the file of claims for an account, or brings the one that it has up to date, keeping every
/// line that a person wrote.
///
/// ```
/// let account = sowlang::Account::read("mine.txt", "The hand goes round to the right.".as_bytes())?;
/// let claims = sowlang::claims(&account, &Default::default())?;
/// assert!(claims.open == 1 && claims.to_string().contains("claim \"The hand goes"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn claims(account: &Account, advice: &Advice) -> Result<Claims, Error> {
    let claims = claims_file::updated(account, advice)?;
    let name = account.claims.as_ref().map_or("", |it| &it.name);
    let updated = account.clone().with_claims(name, claims.as_bytes())?;
    let glossed = Glossed::read(&updated, "", 0)?;
    let (open, mut problems) = (glossed.open().count(), advice.failures.clone());
    let language = (!glossed.prose.is_english && open > 0).then_some(NOT_ENGLISH);
    problems.extend(
        language.map(|it| Problem::new(it).warning()).into_iter().chain(glossed.warnings(&updated)),
    );
    Ok(Claims { claims, open, problems })
}

impl fmt::Display for Claims {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.claims)
    }
}

impl Report for Claims {
    fn status(&self) -> Status {
        self.problems.iter().map(Problem::status).max().unwrap_or(Status::Agrees)
    }

    fn problems(&self) -> Vec<Problem> {
        self.problems.clone()
    }
}

/// Asks a language model about each open sentence. `send` takes a request for an OpenAI-compatible
/// `chat/completions` to the `server`, and gives the reply or why there is none. What was had is kept.
pub fn advise(
    account: &Account,
    (server, model): (&str, &str),
    mut send: impl FnMut(&Value) -> Result<Value, String>,
    progress: &dyn Progress,
) -> Result<Advice, Error> {
    let glossed = Glossed::read(account, "", 0)?;
    let is_plain = |c: &char| c.is_alphanumeric() || "-_.:".contains(*c);
    let shown = model.rsplit('/').next().unwrap_or_default().chars().filter(is_plain).take(60);
    let suggestions = vec![Vec::new(); glossed.prose.sentences.len()];
    let (mut advice, mut in_a_row) =
        (Advice { model: shown.collect(), suggestions, failures: Vec::new() }, 0);
    progress.expect(glossed.open().count() as u64);
    for (at, sentence) in glossed.open() {
        let reply = send(&model::question(model, &sentence.text));
        match reply
            .and_then(|it| model::answer(&it).ok_or("its answer is not in the vocabulary".into()))
        {
            Ok(statements) => (advice.suggestions[at], in_a_row) = (statements, 0),
            Err(why) => {
                in_a_row += 1;
                let message = format!(
                    "{server} gave no suggestion for the sentence on line {}: {why}",
                    sentence.line
                );
                let help =
                    if in_a_row == PATIENCE { "it is asked about no further sentence" } else { "" };
                advice.failures.push(Problem::new(message).with_help(help));
            }
        }
        progress.advance(1);
        if in_a_row == PATIENCE {
            break;
        }
    }
    Ok(advice)
}

/// A first ruleset. Its `Display` is the file.
#[derive(Clone, Debug, Serialize)]
pub struct Draft {
    ruleset: String,
    #[serde(skip)]
    is_sound: bool,
    #[serde(skip)]
    warnings: Vec<Problem>,
}

/// Writes a ruleset from the traits that are read or glossed in an account.
///
/// ```
/// let account = sowlang::Account::read("mine.txt", "2x5 board. Sowing is clockwise.".as_bytes())?;
/// let rules = sowlang::Ruleset::parse(&sowlang::draft(&account, "Mine")?.to_string())?;
/// assert_eq!(sowlang::Game::new(&rules).board()[0].len(), 5);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn draft(account: &Account, name: &str) -> Result<Draft, Error> {
    let drafting::Drafted { text, has_sources, mut warnings } = drafting::draft(account, name)?;
    let fault = match Ruleset::parse(&text) {
        Err(error) => {
            Some(format!("the draft does not load as it stands: {}", error.problems()[0]))
        }
        Ok(_) => {
            (!has_sources).then(|| "no rule was understood, so all of the draft is assumed".into())
        }
    };
    warnings.extend(fault.as_ref().map(|it| Problem::new(it).warning()));
    Ok(Draft { ruleset: text, is_sound: fault.is_none(), warnings })
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.ruleset)
    }
}

impl Report for Draft {
    fn status(&self) -> Status {
        Status::of(self.is_sound)
    }

    fn problems(&self) -> Vec<Problem> {
        self.warnings.clone()
    }
}
