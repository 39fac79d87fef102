//! The files that `verify`, `claims` and `draft` read: a description, and the claims beside it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{is_standard_stream, shown};
use crate::catalogue::unreadable;
use crate::diagnostic::Problem;
use crate::diagnostic::Source;
use crate::limits;
use crate::text::decode::read_text;
use crate::verify::account::Inputs;

#[derive(Args)]
pub(super) struct Section {
    /// Read only this section of a text that holds several rulesets
    #[arg(long, value_name = "NAME")]
    pub(super) section: Option<String>,
}

#[derive(Args)]
pub(super) struct Claims {
    /// Claims that overrule the reader [default: the .claims file beside the description, if any]
    #[arg(long, value_name = "FILE")]
    pub(super) claims: Option<PathBuf>,
    /// Ignore the .claims file beside the description
    #[arg(long, conflicts_with = "claims")]
    no_claims: bool,
}

pub(super) struct Texts {
    pub(super) description: Source,
    pub(super) claims: Option<Source>,
}

pub(super) fn read(path: &Path) -> Result<Source, Problem> {
    let text = match is_standard_stream(path) {
        true => read_text(io::stdin().lock(), limits::DESCRIPTION_BYTES),
        false => File::open(path).and_then(|file| read_text(file, limits::DESCRIPTION_BYTES)),
    };
    Ok(Source::new(shown(path), text.map_err(|error| unreadable(&shown(path), &error))?))
}

/// Where a description's claims are kept, whether or not there are any yet.
pub(super) fn beside(description: &Path) -> Option<PathBuf> {
    Some(description.with_extension("claims"))
        .filter(|it| !is_standard_stream(description) && it != description)
}

pub(super) fn refuse_shared_input<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Problem> {
    match inputs.into_iter().filter(|it| is_standard_stream(it)).count() {
        ..=1 => Ok(()),
        _ => Err(Problem::new("only one input can come from standard input")),
    }
}

impl Claims {
    pub(super) fn path(&self, description: &Path) -> Option<PathBuf> {
        self.claims
            .clone()
            .or_else(|| beside(description).filter(|it| !self.no_claims && it.is_file()))
    }

    pub(super) fn read_with(&self, description: &Path) -> Result<Texts, Problem> {
        Ok(Texts {
            description: read(description)?,
            claims: self.path(description).as_deref().map(read).transpose()?,
        })
    }
}

impl Texts {
    pub(super) fn inputs<'a>(&'a self, section: &'a Section) -> Inputs<'a> {
        Inputs {
            description: &self.description,
            claims: self.claims.as_ref(),
            section: section.section.as_deref(),
        }
    }
}
