//! `sow verify`, `sow claims` and `sow draft`

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::output::{Console, Failure, Verdict};
use super::{Common, Page, is_standard_stream, shown};
use crate::catalogue::unreadable;
use crate::render::json::ruleset_json;
use crate::render::{parting, verification};
use crate::rules::Ruleset;
use crate::syntax::ast::NoteKey;
use crate::text::decode::read_text;
use crate::text::problem::Problem;
use crate::text::source::Source;
use crate::text::words::capitalised;
use crate::verify::account::{Account, Papers};
use crate::verify::{self, Report, Ruling, drafting};
use crate::{limits, pages, prose};

#[derive(Args)]
pub(super) struct Description {
    /// A text file, or - for standard input
    description: PathBuf,
    /// Read only this section of a text that holds several rulesets
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
}

#[derive(Args)]
struct Annotated {
    #[command(flatten)]
    text: Description,
    /// Claims that overrule the reader [default: the .claims file beside the description, if any]
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// Ignore the .claims file beside the description
    #[arg(long, conflicts_with = "claims")]
    no_claims: bool,
}

#[derive(Args)]
pub(super) struct Arguments {
    /// A file or a built-in game
    rules: PathBuf,
    #[command(flatten)]
    account: Annotated,
    /// Also fail if a sentence is unread or untested
    #[arg(long)]
    strict: bool,
    /// Do not look for what the description leaves open
    #[arg(long)]
    no_questions: bool,
    /// The seed of the positions that are tried
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    page: Page,
}

#[derive(Args)]
pub(super) struct Drafting {
    #[command(flatten)]
    account: Annotated,
    /// The game's name [default: the file's]
    #[arg(long)]
    name: Option<String>,
}

fn read(path: &Path) -> Result<Source, Problem> {
    let text = match is_standard_stream(path) {
        true => read_text(io::stdin().lock(), limits::DESCRIPTION_BYTES),
        false => File::open(path).and_then(|file| read_text(file, limits::DESCRIPTION_BYTES)),
    };
    Ok(Source::new(shown(path), text.map_err(|error| unreadable(&shown(path), &error))?))
}

impl Annotated {
    fn claims_path(&self) -> Option<PathBuf> {
        let description = &self.text.description;
        let beside = description.with_extension("claims");
        let is_beside = !self.no_claims
            && !is_standard_stream(description)
            && beside != *description
            && beside.is_file();
        self.claims.clone().or(is_beside.then_some(beside))
    }

    /// The description and the claims. `rules` is the other input, if there is one.
    fn read(&self, rules: Option<&PathBuf>) -> Result<(Source, Option<Source>), Problem> {
        let inputs = [Some(&self.text.description), self.claims.as_ref(), rules];
        if inputs.into_iter().flatten().filter(|it| is_standard_stream(it)).count() > 1 {
            return Err(Problem::new("only one input can come from standard input"));
        }
        Ok((read(&self.text.description)?, self.claims_path().as_deref().map(read).transpose()?))
    }
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let second = &arguments.account.text.description;
    let is_ruleset = |path: &Path| {
        !is_standard_stream(path)
            && (path.is_file() || !path.exists())
            && Ruleset::load(path).is_ok()
    };
    if arguments.rules.is_file() && !is_ruleset(&arguments.rules) && is_ruleset(second) {
        let help = format!("write `sow verify {} {}`", second.display(), arguments.rules.display());
        return Err(Problem::new("the ruleset goes first, and then the description")
            .with_help(help)
            .into());
    }
    let (description, claims) = arguments.account.read(Some(&arguments.rules))?;
    let rules = common.load(&arguments.rules)?;
    let account = &arguments.account;
    let inputs = [arguments.rules.clone(), account.text.description.clone()];
    let inputs: Vec<_> = rules.files().chain(inputs).chain(account.claims_path()).collect();
    let page = arguments.page.create(&inputs, None)?;
    let section = account.text.section.as_deref();
    let papers = Papers { description: &description, claims: claims.as_ref(), section };
    let report = verify::report(&rules, &papers, arguments.seed, !arguments.no_questions)?;
    let passes = report.passes(arguments.strict);
    console.note(if passes { Verdict::Agrees } else { Verdict::Disagrees });
    if let Some(page) = page {
        page.finish_with(&pages::verification::page(&report, &papers, arguments.strict))?;
    }
    if common.json {
        return console.json(&report_json(&report, &papers, passes));
    }
    console.print(&verification::text(&report, &papers, arguments.strict))
}

fn ruling_json(rules: &Ruleset, ruling: &Ruling) -> Value {
    let claim = &ruling.claim;
    let checks = claim.checks.iter().zip(&ruling.findings).map(|(check, finding)| {
        let counterexample = finding.counterexample.as_ref().map(|it| {
            json!({
                "position": it.game.position(),
                "move": it.ply.map(|ply| it.game.notation(&it.game.legal_moves()[ply])),
                "reached": it.moves.is_some(), "moves": it.moves, "also_reached": it.also_reached,
            })
        });
        json!({
            "says": verification::english(rules, check),
            "reading": check.reading.map(|it| &claim.readings[it]),
            "cases": finding.agreed + finding.failed, "agreed": finding.agreed,
            "remark": finding.remark, "counterexample": counterexample,
        })
    });
    json!({
        "by": if claim.by_reader { "reader" } else { "person" },
        "checks": checks.collect::<Vec<_>>(), "unread": claim.unread, "set_aside": claim.aside,
        "option": ruling.setting.as_ref().map(|(name, value)| format!("{name}={value}")),
    })
}

fn report_json(report: &Report, papers: &Papers, passes: bool) -> Value {
    let sentences = report.sentences.iter().map(|it| {
        let claims: Vec<_> = it.rulings.iter().map(|it| ruling_json(&report.rules, it)).collect();
        json!({"text": it.text, "verdict": it.verdict.to_string(), "line": it.line, "claims": claims})
    });
    let questions = report.openings.iter().flat_map(|it| &it.questions).map(|it| {
        json!({
            "question": parting::question(&it.parting), "about": it.subject.name,
            "assumed": it.subject.assumed, "change": it.change, "position": it.from,
            "moves": it.parting.moves, "reached": !it.is_constructed,
        })
    });
    let settled = report.openings.iter().flat_map(|it| &it.settled).map(|it| {
        let sentences: Vec<_> = it.sentences.iter().map(|it| it + 1).collect();
        json!({"about": it.subject.name, "assumed": it.subject.assumed, "sentences": sentences})
    });
    // The report's own rules have the claims annexed, which are no part of their hash.
    let mut ruleset = ruleset_json(&report.rules);
    ruleset["hash"] = report.hash.as_str().into();
    json!({
        "ok": passes, "missing": report.rules.draft.texts(NoteKey::Missing).collect::<Vec<_>>(), "ruleset": ruleset, "seed": report.seed,
        "description_hash": verify::hash([papers.description]),
        "claims_hash": papers.claims.map(|it| verify::hash([it])), "section": report.section,
        "sentences": sentences.collect::<Vec<_>>(),
        "questions": questions.collect::<Vec<_>>(), "settled": settled.collect::<Vec<_>>(),
    })
}

pub(super) fn claims(
    arguments: &Description,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let reading = prose::read(&read(&arguments.description)?, arguments.section.as_deref(), "")?;
    let text = format!(
        "# When you correct a claim, take out its `, by the reader`.\n\n{}",
        reading.claims.concat()
    );
    if common.json { console.json(&json!({"claims": text})) } else { console.print(&text) }
}

pub(super) fn draft(
    arguments: &Drafting,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let (description, claims) = arguments.account.read(None)?;
    let Description { description: path, section } = &arguments.account.text;
    let stem = path.file_stem().filter(|_| !is_standard_stream(path));
    let name = arguments.name.clone().or(stem.map(|it| capitalised(&it.to_string_lossy())));
    let name = name.unwrap_or("Draft".into());
    let papers =
        Papers { description: &description, claims: claims.as_ref(), section: section.as_deref() };
    let mut sources = Vec::new();
    let account = Account::read(&papers, &name, |source| {
        sources.push(source);
        sources.len() - 1
    })?;
    let text = drafting::draft(&account, &name, &papers, &sources);
    let is_empty = account.claims.iter().flatten().all(|it| it.checks.is_empty());
    let fault = match Ruleset::parse(&text) {
        Err(error) => {
            Some(format!("the draft does not load as it stands: {}", error.problems()[0]))
        }
        Ok(_) => is_empty.then(|| "no rule was understood, so all of the draft is assumed".into()),
    };
    if let Some(fault) = fault {
        console.report(&Problem::new(fault).warning());
        console.note(Verdict::Disagrees);
    }
    if common.json { console.json(&json!({"ruleset": text})) } else { console.print(&text) }
}
