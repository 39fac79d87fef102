//! Gives the drafter what an account's sentences are taken to say.

use super::account::{Account, Glossed};
use crate::diagnostic::{Error, Problem};
use crate::reader::meanings::Force;
use crate::traits::draft::{self, Material};

pub(crate) struct Drafted {
    pub(crate) text: String,
    /// Whether any rule of the account went into it.
    pub(crate) has_sources: bool,
    pub(crate) warnings: Vec<Problem>,
}

pub(crate) fn draft(account: &Account, name: &str) -> Result<Drafted, Error> {
    let glossed = Glossed::read(account, name, 0)?;
    let written = glossed.meanings(account, 0)?;
    let mut materials = Vec::new();
    for (at, (sentence, reading)) in glossed.prose.sentences.iter().enumerate() {
        let mut material = Material { sentence: &sentence.text, ..Material::default() };
        let mut remarks = Vec::new();
        if !glossed.is_spoken_for[at] {
            let is_ambiguous = reading.senses.iter().any(|it| it.force == Force::Ambiguous);
            match () {
                _ if reading.is_background => remarks.push("Taken as background"),
                _ if reading.is_open() => remarks.push("TODO (not read)"),
                _ if reading.is_optional => remarks.push("TODO (a variant)"),
                _ if is_ambiguous => remarks.push("TODO (it can be read in two ways)"),
                _ => {
                    material.statements.extend(reading.senses.iter().map(|it| it.statement.clone()))
                }
            }
        }
        for meaning in glossed.quoting[at].iter().map(|&it| &written[it]) {
            let claim = &meaning.claim;
            remarks.extend((!claim.unread.is_empty()).then_some("TODO (not read)"));
            remarks.extend(
                (claim.readings.len() > 1).then_some("TODO (its first reading is drafted)"),
            );
            if claim.is_optional {
                remarks.push("TODO (a variant)");
                continue;
            }
            let is_first = |reading: Option<usize>| reading.is_none_or(|it| it == 0);
            let glosses =
                claim.glosses.iter().zip(&meaning.statements).filter(|it| is_first(it.0.reading));
            material.statements.extend(glosses.map(|it| it.1.clone()));
            material.checks.extend(
                claim.checks.iter().filter(|it| it.gloss.is_none() && is_first(it.reading)),
            );
        }
        material.remark = remarks.first().map(|it| it.to_string());
        materials.push(material);
    }
    let has_sources = materials.iter().any(|it| !it.statements.is_empty() || !it.checks.is_empty());
    let source = glossed.file.citation.as_ref().unwrap_or(&account.description.name);
    Ok(Drafted {
        text: draft::draft(name, source, materials),
        has_sources,
        warnings: glossed.warnings(account),
    })
}
