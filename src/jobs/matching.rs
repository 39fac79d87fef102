//! `sow match`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::analysis::progress::Progress;
use crate::diagnostic::{Error, Problem, Status};
use crate::report::pages;
use crate::text::words::{count, wrapped};
use crate::verify::Verdict;
use crate::verify::account::Account;
use crate::verify::matching::{Fit, best_fits};

/// The built-in games that an account fits best, and where it differs from each.
#[derive(Serialize)]
pub struct Matches {
    games: Vec<Match>,
    /// Games that are not listed, and whose traits fit as well as the first's.
    as_good: usize,
    sentences: usize,
    #[serde(skip)]
    warnings: Vec<Problem>,
    /// What the list of games comes to.
    #[serde(skip)]
    remarks: String,
    #[serde(skip)]
    pub(crate) page: String,
}

/// The numbers are of sentences, as `verify` counts them.
#[derive(Serialize)]
struct Match {
    name: &'static str,
    holds: usize,
    contradicted: usize,
    unread: usize,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct Difference {
    line: usize,
    text: String,
}

impl From<&Fit> for Match {
    fn from(Fit { name, judged }: &Fit) -> Match {
        let contradicted = judged.sentences.iter().filter(|it| it.verdict == Verdict::Contradicted);
        let differences: Vec<_> =
            contradicted.map(|it| Difference { line: it.line, text: it.text.clone() }).collect();
        let (holds, unread) = (judged.count(Verdict::Holds), judged.count(Verdict::Unread));
        Match { name, holds, contradicted: differences.len(), unread, differences }
    }
}

/// Holds an account against the catalogue, with each game's options as its file has them.
///
/// ```
/// let prose = "Each row has 9 pits. Each pit starts with 9 seeds.";
/// let found = sowlang::matches(&sowlang::Account::read("notes.txt", prose.as_bytes())?, &())?;
/// assert!(found.to_string().contains("toguz-kumalak"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn matches(account: &Account, progress: &dyn Progress) -> Result<Matches, Error> {
    let (fits, as_good) = best_fits(account, progress)?;
    let first = fits.first().map(|it| &it.judged);
    let mut games: Vec<_> = fits.iter().map(Match::from).collect();
    // With no verdict there is no order.
    if games.iter().all(|it| it.holds + it.contradicted == 0) {
        games.clear();
    }
    let (as_good, sentences) =
        (if games.is_empty() { 0 } else { as_good }, first.map_or(0, |it| it.sentences.len()));
    let (warnings, remarks) = (
        first.map(|it| it.warnings.clone()).unwrap_or_default(),
        remarks(&games, as_good, sentences),
    );
    let report = pages::catalogue::matches(&fits[..games.len()], &remarks, &warnings);
    let title = format!("The known games nearest to {}", account.description.name);
    let page = pages::page(&title, &report.into_string(), None);
    Ok(Matches { games, as_good, sentences, warnings, remarks, page })
}

fn remarks(games: &[Match], as_good: usize, sentences: usize) -> String {
    let Some((best, others)) = games.split_first() else {
        return "No sentence could be tried, so no game is matched. ".into();
    };
    let ties =
        others.iter().filter(|it| (it.holds, it.contradicted) == (best.holds, best.contradicted));
    let mut remarks = match ties.count() + as_good {
        0 => String::new(),
        ties => {
            format!("What was read fits {} as well as {}. ", count(ties, "other game"), best.name)
        }
    };
    if best.unread > 0 {
        remarks += &format!("Not read: {} of {}. ", best.unread, count(sentences, "sentence"));
    }
    remarks
}

impl fmt::Display for Matches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(best) = self.games.first() else {
            return writeln!(f, "{}`sow claims` can say what they mean.", self.remarks);
        };
        let width = self.games.iter().map(|it| it.name.len()).fold(4, usize::max);
        writeln!(f, "{:width$}  holds  contradicted", "game")?;
        for Match { name, holds, contradicted, differences, .. } in &self.games {
            writeln!(f, "{name:width$}  {holds:5}  {contradicted:12}")?;
            let told = |it: &Difference| wrapped(&format!("    line {}: ", it.line), &it.text);
            differences.iter().try_for_each(|it| f.write_str(&told(it)))?;
        }
        let glossing = if best.unread > 0 { "`sow claims` can say what they mean. " } else { "" };
        let remarks = format!(
            "{}{glossing}`sow verify {} FILE` shows the evidence.",
            self.remarks, best.name
        );
        write!(f, "\n{}", wrapped("", &remarks))
    }
}

impl Report for Matches {
    fn status(&self) -> Status {
        Status::of(!self.games.is_empty())
    }

    fn problems(&self) -> Vec<Problem> {
        self.warnings.clone()
    }
}
