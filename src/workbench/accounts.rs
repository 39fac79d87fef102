//! An account with its glosses: verifying it, glossing a sentence, and what can be made of it alone.

use serde::Deserialize;
use serde_json::{Value, json};

use super::rules::Rules;
use super::traits::form;
use super::{Answer, shown};
use crate::analysis::progress::Progress;
use crate::diagnostic::Error;
use crate::jobs::verify::{VerifyOptions, verify_account};
use crate::jobs::{self, Report};
use crate::program::Ruleset;
use crate::reader::{self, Form};
use crate::report::{evidence, pages, pages::verification};
use crate::syntax::claims::Saying;
use crate::traits::statement::Statement;
use crate::verify::account::{Account, Glossed};
use crate::verify::{JudgedAccount, glossing};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    #[serde(flatten)]
    rules: Rules,
    name: String,
    text: String,
    claims: String,
    section: String,
    /// Also look for what the account leaves open.
    questions: bool,
    /// The number of a sentence, and all that is now said of it.
    sentence: usize,
    sayings: Vec<Saying>,
    glosser: String,
    former_glosser: String,
    /// Nothing to leave it as it is.
    source: Option<String>,
    /// Of the game that is drafted.
    title: String,
}

impl Request {
    fn account(&self) -> Result<Account, Error> {
        let section = Some(self.section.clone()).filter(|it| !it.is_empty());
        let account = Account::read(&self.name, self.text.as_bytes())?.in_section(section);
        if self.claims.trim().is_empty() {
            Ok(account)
        } else {
            account.with_claims("the glosses", self.claims.as_bytes())
        }
    }
}

pub(super) fn verify(request: &Request) -> Answer {
    let (rules, account) = (request.rules.load()?, request.account()?);
    let options = VerifyOptions { questions: request.questions, ..VerifyOptions::default() };
    let verified = verify_account(&rules, &account, options)?;
    let (report, glossed) = (&*verified.judged, Glossed::read(&account, rules.name(), 0)?);
    Ok(json!({
        "page": verified.page(),
        "conclusion": verification::conclusion(report, false).into_string(),
        "openings": verification::openings(report).into_string(),
        "warnings": shown(&verified.problems()),
        "sentences": Vec::from_iter((0..report.sentences.len()).map(|at| sentence(report, &glossed, at))),
        "sections": reader::headings(&account.description.text),
        "source": report.citation,
    }))
}

fn sentence(report: &JudgedAccount, glossed: &Glossed, at: usize) -> Value {
    let (judged, written) = (&report.sentences[at], &glossed.prose.sentences[at].0);
    let mut sayings: Vec<_> = glossed.sayings(at).map(|it| it.1).collect();
    let is_glossed = !sayings.is_empty();
    // What the reader made of it is where a person's gloss begins.
    if let Some(read) = judged.judgements.first().filter(|_| !glossed.is_spoken_for[at]) {
        let statements = &read.meaning.statements;
        sayings.extend(statements.iter().map(|it| Saying::Means(it.to_string())));
        sayings.extend(
            (read.meaning.claim.is_optional && !statements.is_empty()).then_some(Saying::Optional),
        );
    }
    let saying = |it: &Saying| {
        let statement = if let Saying::Means(it) = it {
            Statement::read(it, &glossed.file.names)
        } else {
            None
        };
        json!({ "saying": it, "form": statement.as_ref().map(form) })
    };
    // An edit to the text leaves a gloss without its sentence.
    let stale = glossed
        .stale
        .iter()
        .filter(|&&it| glossed.nearest(it) == Some(at))
        .flat_map(|&it| &glossed.file.claims[it].glosses);
    let former: Vec<_> =
        stale.filter_map(|it| Statement::read(&it.sentence.text, &glossed.file.names)).collect();
    let suggestions = former
        .iter()
        .chain(judged.suggestions.iter().map(|it| &it.0).filter(|it| !former.contains(it)));
    let (sign, meaning) = verification::about(judged.verdict);
    json!({
        "text": judged.text,
        "paragraph": written.paragraph,
        "is_heading": written.form == Form::Heading,
        "verdict": judged.verdict,
        "sign": sign,
        "meaning": format!("It {meaning}. {}", evidence::doubt(judged)),
        "evidence": verification::passages(&evidence::findings(report, at)).into_string(),
        "is_glossed": is_glossed,
        "sayings": Vec::from_iter(sayings.iter().map(saying)),
        "suggestions": Vec::from_iter(suggestions.map(form)),
    })
}

pub(super) fn gloss(request: &Request) -> Answer {
    Ok(glossing::restated(
        &request.account()?,
        request.sentence,
        &request.sayings,
        &request.glosser,
    )?
    .into())
}

pub(super) fn credit(request: &Request) -> Answer {
    Ok(glossing::credited(
        &request.account()?,
        request.source.as_deref(),
        [&request.former_glosser, &request.glosser],
    )?
    .into())
}

pub(super) fn nearest(request: &Request, progress: &dyn Progress) -> Answer {
    Ok(json!({ "page": jobs::matching::matches(&request.account()?, progress)?.page }))
}

pub(super) fn draft(request: &Request) -> Answer {
    let draft = jobs::claims::draft(&request.account()?, &request.title)?;
    let rules = draft.to_string();
    let board = Ruleset::parse(&rules).ok().map(|it| pages::start(&it).into_string());
    Ok(json!({ "rules": rules, "board": board, "warnings": shown(&draft.problems()) }))
}
