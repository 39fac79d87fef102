//! The library's way to check a ruleset against prose.

use crate::catalogue::unreadable;
use crate::diagnostic::Error;
use crate::diagnostic::Source;
use crate::limits;
use crate::program::Ruleset;
use crate::text::decode::read_text;
use crate::verify::account::Inputs;
use crate::verify::{Verdict, report};

/// What playing a ruleset shows of a description. [`verify`] makes one.
#[derive(Clone, Debug)]
pub struct Verification {
    sentences: Vec<Sentence>,
    passes: bool,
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
    let text = read_text(description.as_bytes(), limits::DESCRIPTION_BYTES);
    let description =
        &Source::new("description", text.map_err(|it| unreadable("the description", &it))?);
    let report = report(rules, &Inputs { description, claims: None, section: None }, 1, false)?;
    let passes = report.count(Verdict::Holds) > 0 && report.count(Verdict::Contradicted) == 0;
    let sentences = report.sentences.into_iter();
    let sentences =
        sentences.map(|it| Sentence { text: it.text, line: it.line, verdict: it.verdict });
    Ok(Verification { sentences: sentences.collect(), passes })
}

impl Verification {
    /// Whether some sentence holds and none is contradicted. Others may be unread.
    pub fn passes(&self) -> bool {
        self.passes
    }

    /// All the sentences, in order.
    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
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
