//! Finds the built-in games that an account fits best.
//!
//! The table of traits ranks all of them at once, and the first few are then verified in full.

use std::cmp::Reverse;

use super::account::{Account, Glossed};
use super::{JudgedAccount, Verdict, report};
use crate::analysis::progress::Progress;
use crate::catalogue::all_games;
use crate::diagnostic::Error;
use crate::parallel;
use crate::program::Ruleset;
use crate::syntax::ast::NoteKey;
use crate::text::words::folded;
use crate::traits::survey::{Mark, SEED, Survey};

/// The games that are verified in full.
const FINALISTS: usize = 10;

pub(crate) struct Fit {
    pub(crate) name: &'static str,
    pub(crate) judged: JudgedAccount,
}

/// Best first, with the number of other games that the table cannot tell from the best.
pub(crate) fn best_fits(
    account: &Account,
    progress: &dyn Progress,
) -> Result<(Vec<Fit>, usize), Error> {
    let sentences = stated(account)?;
    let words: Vec<_> = account.description.text.split_whitespace().map(folded).collect();
    let mut ranked = parallel::map(all_games()?, |(name, rules)| {
        let survey = Survey::new(rules);
        let worth = |it: &String| match survey.mark(it) {
            Some(Mark::Telling | Mark::Holds) => 1,
            Some(Mark::Fails) => -1,
            Some(Mark::Untested) | None => 0,
        };
        let score: i32 = sentences.iter().map(worth).sum();
        // Among equals: the game that the text names, and then the one that adds least to it.
        let unsaid = survey.profile().filter(|it| !sentences.iter().any(|said| said == it)).count();
        let tie = (Reverse(mentions(&survey.rules, &words)), unsaid);
        ((Reverse(score), tie), name, survey.rules)
    });
    ranked.sort_by_key(|it| it.0);
    let others = ranked.iter().skip(FINALISTS).take_while(|it| it.0.0 == ranked[0].0.0).count();
    ranked.truncate(FINALISTS);
    progress.expect(ranked.len() as u64);
    let verified = parallel::map(ranked, |(_, name, rules)| {
        let judged = report(&rules, account, SEED, false);
        progress.advance(1);
        Ok(Fit { name, judged: judged? })
    });
    // A claim in code may name a pit that only some boards have.
    let (fits, errors): (Vec<Result<_, Error>>, _) = verified.into_iter().partition(Result::is_ok);
    let mut fits =
        if fits.is_empty() { errors } else { fits }.into_iter().collect::<Result<Vec<_>, _>>()?;
    fits.sort_by_key(|it| {
        let count = |verdict| it.judged.count(verdict) as i64;
        count(Verdict::Contradicted) - count(Verdict::Holds)
    });
    Ok((fits, others))
}

/// The trait sentences that the account gives as its rules.
fn stated(account: &Account) -> Result<Vec<String>, Error> {
    let glossed = Glossed::read(account, "", 0)?;
    let read = glossed.prose.sentences.iter().zip(&glossed.is_spoken_for);
    let read = read.filter(|(it, is_glossed)| !**is_glossed && !it.1.is_optional);
    let mut sentences: Vec<_> =
        read.flat_map(|it| &it.0.1.senses).map(|it| it.statement.to_string()).collect();
    let written = glossed.meanings(account, 0)?;
    let used = glossed.quoting.iter().flatten().map(|&it| &written[it]);
    let rules = used.filter(|it| !it.claim.is_optional && it.claim.aside.is_none());
    sentences.extend(rules.flat_map(|it| &it.statements).map(ToString::to_string));
    sentences.sort_unstable();
    sentences.dedup();
    Ok(sentences)
}

/// How often the words of a text spell one of a game's names.
fn mentions(rules: &Ruleset, words: &[String]) -> usize {
    let names = rules.model.texts(NoteKey::Game).chain(rules.model.texts(NoteKey::AlsoCalled));
    let count = |name: &str| {
        let name: Vec<_> = name.split_whitespace().map(folded).collect();
        // A name of a letter or two is some other word.
        let is_telling = name.concat().chars().count() > 2;
        if is_telling { words.windows(name.len()).filter(|it| *it == name).count() } else { 0 }
    };
    names.map(count).sum()
}
