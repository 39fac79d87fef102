//! `sow verify`

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Report;
use super::verification_json::Json;
use crate::diagnostic::{Error, Problem, Status};
use crate::program::Ruleset;
use crate::report::{pages, verification};
use crate::verify::account::Account;
use crate::verify::{self, Conclusion, JudgedAccount, Verdict};

/// How [`verify_account`] goes about it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Of the positions that are tried. The default is 1.
    pub seed: u64,
    /// Also look for what the account leaves open, as by default.
    pub questions: bool,
    /// Count a sentence that is unread or untested as a disagreement.
    pub strict: bool,
}

impl Default for VerifyOptions {
    fn default() -> VerifyOptions {
        VerifyOptions { seed: 1, questions: true, strict: false }
    }
}

/// What playing a ruleset shows of a description. [`verify()`] and [`verify_account`] make one.
#[derive(Clone)]
pub struct Verification {
    sentences: Vec<Sentence>,
    pub(super) rules: Ruleset,
    pub(super) account: Account,
    pub(crate) judged: Arc<JudgedAccount>,
    is_strict: bool,
}

/// One sentence of a description.
#[derive(Clone, Debug)]
pub struct Sentence {
    text: String,
    line: usize,
    verdict: Verdict,
}

/// Holds a ruleset against a description in English or in trait sentences, as `sow verify` does.
///
/// ```
/// use sowlang::{Ruleset, Verdict};
///
/// let found = sowlang::verify(&Ruleset::load("uril")?, "2x6 board.\n\nSowing is clockwise.")?;
/// assert!(!found.passes());
/// let [board, sowing] = found.sentences() else { panic!("there are two") };
/// assert_eq!((board.text(), board.verdict()), ("2x6 board.", Verdict::Holds));
/// assert_eq!((sowing.line(), sowing.verdict()), (3, Verdict::Contradicted));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn verify(rules: &Ruleset, description: &str) -> Result<Verification, Error> {
    let options = VerifyOptions { questions: false, ..VerifyOptions::default() };
    verify_account(rules, &Account::read("description", description.as_bytes())?, options)
}

/// The same, for an account with its glosses.
///
/// ```
/// use sowlang::{Account, Report, Ruleset, Status};
///
/// let claims = "claim \"On sème vers la droite.\"\n  means \"Sowing is anticlockwise.\"";
/// let account = Account::read("règles.txt", "On sème vers la droite.".as_bytes())?;
/// let account = account.with_claims("règles.claims", claims.as_bytes())?;
/// let found = sowlang::verify_account(&Ruleset::load("kalah")?, &account, Default::default())?;
/// assert_eq!(found.status(), Status::Agrees);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn verify_account(
    rules: &Ruleset,
    account: &Account,
    options: VerifyOptions,
) -> Result<Verification, Error> {
    let judged = verify::report(rules, account, options.seed, options.questions)?;
    let sentences = judged.sentences.iter();
    let sentences = sentences
        .map(|it| Sentence { text: it.text.clone(), line: it.line, verdict: it.verdict })
        .collect();
    let (rules, account) = (rules.clone(), account.clone());
    Ok(Verification { sentences, rules, account, judged: judged.into(), is_strict: options.strict })
}

impl Verification {
    /// Whether some sentence holds and none is contradicted. Others may be unread.
    pub fn passes(&self) -> bool {
        self.judged.count(Verdict::Holds) > 0 && self.judged.count(Verdict::Contradicted) == 0
    }

    /// The report, as part of a web page.
    pub(super) fn html(&self) -> String {
        pages::verification::report(&self.judged, &self.account, self.is_strict).into_string()
    }

    /// A whole web page, which needs no network.
    pub fn page(&self) -> String {
        pages::page(&format!("{} against its description", self.rules.title()), &self.html(), None)
    }

    /// All the sentences, in order.
    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Json::new(&self.rules, &self.judged, &self.account).serialize(serializer)
    }
}

impl fmt::Debug for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Verification").field("sentences", &self.sentences).finish_non_exhaustive()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&verification::text(&self.judged, &self.account, self.is_strict))
    }
}

impl Report for Verification {
    fn status(&self) -> Status {
        match self.judged.conclusion() {
            Conclusion::Incomplete if !self.is_strict => Status::Incomplete,
            conclusion => Status::of(conclusion == Conclusion::Obeys),
        }
    }

    fn problems(&self) -> Vec<Problem> {
        self.judged.warnings.clone()
    }
}

impl Sentence {
    /// Its words, on one line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of the description on which it begins, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What became of it.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}
