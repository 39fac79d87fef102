//! `sow verify`

use std::path::{Path, PathBuf};

use clap::Args;
use sowlang::{Error, Problem, Ruleset, VerifyOptions};

use super::accounts::{Claims, Section};
use super::console::Console;
use super::{Common, Page, files, refuse_shared_input};
use crate::disk::is_standard_stream;

#[derive(Args)]
pub(super) struct Arguments {
    /// A file or a built-in game
    rules: PathBuf,
    /// A text, Markdown or HTML file, or - for standard input. Several are set side by side
    #[arg(required = true, value_name = "DESCRIPTION")]
    descriptions: Vec<PathBuf>,
    #[command(flatten)]
    section: Section,
    #[command(flatten)]
    claims: Claims,
    /// Exit with 1, and not 3, if a sentence is unread or untested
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

impl Arguments {
    fn refuse_misuse(&self, descriptions: &[PathBuf]) -> Result<(), Problem> {
        let second = &descriptions[0];
        let is_ruleset = |path: &Path| {
            !is_standard_stream(path)
                && (path.is_file() || !path.exists())
                && Ruleset::load(path).is_ok()
        };
        if self.rules.is_file() && !is_ruleset(&self.rules) && is_ruleset(second) {
            let help = format!("write `sow verify {} {}`", second.display(), self.rules.display());
            return Err(
                Problem::new("the ruleset goes first, and then the description").with_help(help)
            );
        }
        if descriptions.len() > 1 && self.claims.claims.is_some() {
            return Err(Problem::new("--claims goes with one description").with_help(
                "keep each one's claims beside it, in a .claims file of the same name",
            ));
        }
        if let Some(path) =
            descriptions[1..].iter().find(|it| it.extension().is_some_and(|it| it == "claims"))
        {
            return Err(Problem::new(format!(
                "{} is a file of claims, not a description",
                path.display()
            ))
            .with_help("put --claims before it"));
        }
        refuse_shared_input(descriptions.iter().chain(&self.claims.claims).chain([&self.rules]))
    }
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Error> {
    let Arguments { claims, section, .. } = arguments;
    let descriptions = &files::matching(&arguments.descriptions);
    arguments.refuse_misuse(descriptions)?;
    let accounts = descriptions.iter().map(|it| section.read(it, claims.path(it).as_deref()));
    let accounts = accounts.collect::<Result<Vec<_>, _>>()?;
    let rules = common.load(&arguments.rules)?;
    let inputs = descriptions.iter().flat_map(|it| claims.path(it).into_iter().chain([it.clone()]));
    let outputs = common.outputs(Some(&rules), inputs.chain([arguments.rules.clone()]));
    let page = arguments.page.create(&outputs, None)?;

    let mut options = VerifyOptions::default();
    (options.seed, options.questions, options.strict) =
        (arguments.seed, !arguments.no_questions, arguments.strict);
    let reports = accounts.iter().map(|it| sowlang::verify_account(&rules, it, options));
    let reports = reports.collect::<Result<Vec<_>, _>>()?;
    if let [report] = &reports[..] {
        page.map(|it| it.finish_sealed(report.page())).transpose()?;
        return console.show(report);
    }
    let all = sowlang::side_by_side(reports);
    page.map(|it| it.finish_sealed(all.page())).transpose()?;
    console.show(&all)
}
