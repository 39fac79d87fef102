//! Traits as forms: finding one, filling its blanks, and trying it on the rules.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Answer;
use super::rules::Rules;
use crate::diagnostic::Problem;
use crate::report::{evidence, pages};
use crate::syntax::claims;
use crate::text::words::{as_sentence, quote};
use crate::traits::blanks::{Kind, Names};
use crate::traits::search;
use crate::traits::statement::Statement;
use crate::traits::survey::SEED;
use crate::traits::vocabulary::{Blank, Qualifier, Trait, VOCABULARY};
use crate::verify::{self, account::Account};

/// Traits that are offered beyond those that have all the words.
const NEAREST: usize = 8;

/// What the page needs to show a statement, and to open its form.
pub(super) fn form(statement: &Statement) -> Value {
    let Statement { of, fillings, qualifiers } = statement;
    let blank = |blank: &Blank| match &*blank.kind {
        Kind::Choice(all) => json!({ "choices": Vec::from_iter(all.iter().map(|it| &it.words)) }),
        kind => {
            json!({ "hint": kind.hint().replace(" | ", "; "), "is_number": matches!(kind, Kind::Number) })
        }
    };
    json!({
           "id": of.id,
           "topic": of.topic,
    "subject": (of.leading().id, statement.aspect()),
           "says": statement.to_string(),
           "note": of.note,
           "words": Vec::from_iter(of.says.split(['{', '}']).step_by(2)),
           "blanks": Vec::from_iter(of.blanks.iter().map(blank)),
           "values": Vec::from_iter(fillings.iter().map(|it| it.as_ref().map(|it| &it.words))),
           "qualifiers": Vec::from_iter(qualifiers.iter().map(|it| it.id)),
       })
}

/// An account's own names for pits, from its glosses.
fn names(glosses: &str) -> Vec<(String, String)> {
    claims::parse(0, glosses, &mut Vec::new()).names
}

/// With no words, all of them in order.
pub(super) fn search(words: &str) -> Value {
    if words.trim().is_empty() {
        return VOCABULARY.traits.iter().map(|it| form(&Statement::blank(it))).collect();
    }
    if let Some(whole) = Statement::read(words, &[]) {
        return json!([form(&whole)]);
    }
    let (ranked, exact) = (search::ranked(words), search::matching(words));
    let is_among = |all: &[&Trait], one: &Trait| all.iter().any(|it| it.id == one.id);
    let (mut found, near): (Vec<_>, Vec<_>) =
        ranked.iter().copied().partition(|it| is_among(&exact, it));
    found.extend(exact.iter().filter(|it| !is_among(&ranked, it)));
    found.extend(near.into_iter().take(NEAREST));
    found.into_iter().map(|it| form(&search::filled(it, words, &[]))).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filled {
    id: String,
    values: Vec<String>,
    qualifiers: Vec<String>,
    claims: String,
    #[serde(flatten)]
    rules: Rules,
}

impl Filled {
    fn statement(&self, names: &Names) -> Result<Statement, Problem> {
        let of = VOCABULARY.find(&self.id).ok_or_else(|| Problem::new("there is no such trait"))?;
        let mut statement = Statement::blank(of);
        for ((blank, filling), value) in
            of.blanks.iter().zip(&mut statement.fillings).zip(&self.values)
        {
            *filling = blank.kind.filling(value, names);
        }
        statement
            .qualifiers
            .extend(self.qualifiers.iter().filter_map(|it| VOCABULARY.qualifier(it)));
        Ok(statement)
    }
}

/// The form again, with the ways in which it can be narrowed, and why it has no meaning yet if it has none.
pub(super) fn fill(request: &Filled) -> Answer {
    let statement = request.statement(&names(&request.claims))?;
    let suits = |it: &&'static Qualifier| {
        Statement { qualifiers: vec![it], ..Statement::example(statement.of) }.checks(0).is_ok()
    };
    let narrowings = VOCABULARY
        .qualifiers
        .iter()
        .filter(suits)
        .map(|it| (it.id, format!("{}…{}", it.before, it.after)));
    let why = statement.checks(0).err().filter(|_| statement.is_filled());
    Ok(
        json!({ "form": form(&statement), "narrowings": Vec::from_iter(narrowings), "why_not": why.as_deref().map(as_sentence) }),
    )
}

pub(super) fn try_out(request: &Filled) -> Answer {
    let names = names(&request.claims);
    let gloss = format!("means {}", quote(&request.statement(&names)?.to_string()));
    let report =
        verify::report(&request.rules.load()?, &Account::of_one(&names, &[gloss]), SEED, false)?;
    // The first passage says whose gloss it is, and it is nobody's yet.
    let evidence = pages::verification::passages(&evidence::findings(&report, 0)[1..]);
    let verdict = report.sentences[0].verdict;
    Ok(
        json!({ "verdict": verdict, "badge": pages::verification::badge(verdict).into_string(), "evidence": evidence.into_string() }),
    )
}
