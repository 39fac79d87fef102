//! Checks a ruleset against a description: sentences, then what they mean, then evidence.

pub(crate) mod account;
pub(crate) mod claims_file;
pub(crate) mod doubts;
pub(crate) mod drafting;
pub(crate) mod glossing;
pub(crate) mod matching;

mod options;
pub(crate) mod questions;

use self::account::{Account, Glossed, Meaning};
use self::doubts::Doubt;
use self::questions::OpenQuestions;
use crate::claims::cases::{Cases, PLAYOUT_WORK};
use crate::claims::finding::{self, Finding, Standing};
use crate::claims::judge::Judge;
use crate::diagnostic::{Error, Problem, Source};
use crate::program::Ruleset;
use crate::reader::meanings::Sense;
use crate::reader::{Reading, Sentence};
use crate::syntax::claims::{CheckKind, Claim};
use crate::traits::search::{self, SUGGESTIONS};
use crate::traits::statement::{Statement, claim_of};

/// What became of one sentence of a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It states no rule, or was set aside.
    Background,
    /// It is offered as a house rule or a variant, and the ruleset can play it.
    Optional,
    /// All of it was understood and tried, and the ruleset obeyed it every time.
    Holds,
    /// It was understood, but no position or option was found that tries it.
    Untested,
    /// It was not understood, in whole or in part.
    Unread,
    /// The ruleset does something else.
    Contradicted,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl From<Standing> for Verdict {
    fn from(standing: Standing) -> Verdict {
        match standing {
            Standing::Holds => Verdict::Holds,
            Standing::Untested => Verdict::Untested,
            Standing::Doubted => Verdict::Unread,
            Standing::Fails => Verdict::Contradicted,
        }
    }
}

/// What a report comes to, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Conclusion {
    Obeys,
    /// Nothing is contradicted, but some sentence is unread or untested.
    Incomplete,
    /// No sentence states a rule.
    Empty,
    Contradicts,
}

pub(crate) struct JudgedAccount {
    /// The ruleset, with the file of claims annexed.
    pub(crate) rules: Ruleset,
    /// Of the ruleset's text, with that of the files and blocks that it draws on.
    pub(crate) hash: String,
    pub(crate) seed: u64,
    pub(crate) citation: Option<String>,
    pub(crate) section: Option<String>,
    pub(crate) is_english: bool,
    /// Claims whose quote is not in the description.
    pub(crate) warnings: Vec<Problem>,
    pub(crate) sentences: Vec<JudgedSentence>,
    pub(crate) openings: Option<OpenQuestions>,
}

pub(crate) struct JudgedSentence {
    pub(crate) text: String,
    pub(crate) line: usize,
    pub(crate) verdict: Verdict,
    pub(crate) judgements: Vec<Judgement>,
    /// For an unread sentence, the best first, with what the verdict would be.
    pub(crate) suggestions: Vec<(Statement, Option<Verdict>)>,
    pub(crate) doubt: Option<Doubt>,
    /// Each misspelt word, and what the reader took it for.
    pub(crate) respelt: Vec<(String, String)>,
}

pub(crate) struct Judgement {
    pub(crate) meaning: Meaning,
    /// For each of its checks.
    pub(crate) findings: Vec<Finding>,
    pub(crate) standing: Standing,
    /// For a house rule, the option and the value under which it holds.
    pub(crate) setting: Option<(String, String)>,
}

impl Judgement {
    fn new(meaning: Meaning, findings: Vec<Finding>) -> Judgement {
        let standing =
            finding::of_claim(&meaning.claim, &finding::standings(&meaning.claim, &findings));
        Judgement { meaning, findings, standing, setting: None }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let claim = &self.meaning.claim;
        let is_played = self.standing == Standing::Holds || self.setting.is_some();
        match self.standing {
            _ if claim.is_background || claim.aside.is_some() => Verdict::Background,
            // What a person has written is not put in doubt by the part that they left unread.
            Standing::Fails if !claim.by_reader && !claim.is_optional => Verdict::Contradicted,
            _ if !claim.unread.is_empty() => Verdict::Unread,
            _ if claim.is_optional && (is_played || claim.checks.is_empty()) => Verdict::Optional,
            _ if claim.is_optional => Verdict::Untested,
            standing => standing.into(),
        }
    }

    /// What the ruleset obeys of it: the whole claim, or else those of its traits that hold.
    fn upheld(&self) -> Option<(Claim, Vec<Finding>)> {
        let claim = Some(&self.meaning.claim).filter(|it| !it.is_optional)?;
        if matches!(self.verdict(), Verdict::Holds | Verdict::Untested) {
            return Some((claim.clone(), self.findings.clone()));
        }
        let holds: Vec<_> = self.statements().map(|it| it.1 == Standing::Holds).collect();
        let checks = claim.checks.iter().cloned().zip(self.findings.iter().cloned());
        let (checks, findings): (Vec<_>, _) = checks
            .filter(|it| it.0.reading.is_none() && it.0.gloss.is_some_and(|it| holds[it]))
            .unzip();
        (!checks.is_empty()).then(|| (Claim { checks, ..Claim::default() }, findings))
    }

    /// Each gloss, and how it stands.
    pub(crate) fn statements(&self) -> impl Iterator<Item = (&Statement, Standing)> {
        let Meaning { claim, statements } = &self.meaning;
        let standings = finding::standings(claim, &self.findings);
        statements
            .iter()
            .enumerate()
            .map(move |(at, it)| (it, finding::of_gloss(claim, at, &standings)))
    }
}

impl JudgedAccount {
    pub(crate) fn count(&self, verdict: Verdict) -> usize {
        self.sentences.iter().filter(|it| it.verdict == verdict).count()
    }

    pub(crate) fn conclusion(&self) -> Conclusion {
        match self.sentences.iter().map(|it| it.verdict).max() {
            Some(Verdict::Contradicted) => Conclusion::Contradicts,
            Some(Verdict::Unread | Verdict::Untested) => Conclusion::Incomplete,
            Some(Verdict::Holds) => Conclusion::Obeys,
            _ => Conclusion::Empty,
        }
    }
}

pub(crate) fn hash<'a>(texts: impl IntoIterator<Item = &'a Source>) -> String {
    let texts: Vec<_> = texts.into_iter().map(|it| it.text.as_str()).collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(texts.join("\0").as_bytes()))
}

/// What the reader has to say of a sentence, as a claim.
fn readers_meaning(sentence: &Sentence, reading: &Reading, traits_file: usize) -> Meaning {
    let statements: Vec<_> = reading.senses.iter().map(|it| it.statement.clone()).collect();
    let mut claim = Claim {
        by_reader: true,
        is_background: reading.is_background,
        is_optional: reading.is_optional,
        unread: reading.is_open().then(|| sentence.text.clone()).into_iter().collect(),
        ..claim_of(&statements, traits_file)
    };
    claim.quote.text.clone_from(&sentence.text);
    Meaning { claim, statements }
}

pub(crate) fn report(
    rules: &Ruleset,
    account: &Account,
    seed: u64,
    with_questions: bool,
) -> Result<JudgedAccount, Error> {
    let (hash, mut rules) = (hash(&rules.model.sources), rules.clone());
    let traits_file = rules.annex(Source::new("the traits", ""));
    let claims_file = account.claims.as_ref().map_or(traits_file, |it| rules.annex(it.clone()));
    let glossed = Glossed::read(account, rules.name(), claims_file)?;
    let written = glossed.meanings(account, traits_file)?;

    let meanings = |at: usize| {
        let (sentence, reading) = &glossed.prose.sentences[at];
        let read =
            (!glossed.is_spoken_for[at]).then(|| readers_meaning(sentence, reading, traits_file));
        let quoting = glossed.quoting[at].iter().map(|&it| written[it].clone());
        read.into_iter().chain(quoting.filter(|it| !it.claim.is_open())).collect::<Vec<_>>()
    };
    let meanings: Vec<_> = (0..glossed.prose.sentences.len()).map(meanings).collect();
    let cases = Cases::gather(&rules, seed, PLAYOUT_WORK);
    let mut judge =
        Judge::new(&rules, &meanings.iter().flatten().map(|it| &it.claim).collect::<Vec<_>>());
    if !judge.errors.is_empty() {
        return Err(Error(judge.errors.into_iter().flat_map(|it| it.0).collect()));
    }
    judge.hear_all(&cases);
    judge.illustrate(&cases);
    let mut findings = judge.findings.into_iter();

    let others = Alternatives::try_all(&rules, &glossed, &cases, traits_file);
    let judged = |(at, meanings): (usize, Vec<Meaning>)| {
        let judgements =
            meanings.into_iter().zip(&mut findings).map(|it| Judgement::new(it.0, it.1));
        others.judged(&glossed, at, judgements.collect())
    };
    let mut sentences: Vec<_> = meanings.into_iter().enumerate().map(judged).collect();
    let offered = options::find(&rules, &mut sentences, seed);
    for sentence in &mut sentences {
        sentence.verdict =
            sentence.judgements.iter().map(Judgement::verdict).max().unwrap_or(Verdict::Unread);
        if sentence.verdict != Verdict::Unread {
            sentence.suggestions.clear();
        }
    }

    let openings = with_questions.then(|| {
        let judgements = sentences.iter().enumerate();
        let judgements =
            judgements.flat_map(|(at, it)| it.judgements.iter().map(move |it| (at, it)));
        let upheld: Vec<_> = judgements.filter_map(|(at, it)| Some((at, it.upheld()?))).collect();
        let upheld: Vec<_> = upheld.iter().map(|(at, it)| (*at, &it.0, &it.1[..])).collect();
        questions::ask(&rules, &cases, &upheld, &offered, seed)
    });
    let warnings = glossed.warnings(account);
    let Glossed { prose, file, .. } = glossed;
    let (citation, section, is_english) = (file.citation, prose.section, prose.is_english);
    Ok(JudgedAccount {
        rules,
        hash,
        seed,
        citation,
        section,
        is_english,
        warnings,
        sentences,
        openings,
    })
}

/// The suggestions and the rival readings of an account, and how each stands.
struct Alternatives(Vec<(Statement, Standing)>);

impl Alternatives {
    fn try_all(
        rules: &Ruleset,
        glossed: &Glossed,
        cases: &Cases,
        traits_file: usize,
    ) -> Alternatives {
        let open = glossed.prose.sentences.iter().zip(&glossed.is_spoken_for).filter(|it| !it.1);
        let all = open.flat_map(|((_, it), _)| {
            it.suggestions.iter().chain(it.senses.iter().flat_map(|it| &it.rival))
        });
        let (mut statements, mut claims) = (Vec::new(), Vec::new());
        for statement in all.filter(|it| it.is_filled()) {
            if statements.contains(statement) {
                continue;
            }
            let claim = claim_of(std::slice::from_ref(statement), traits_file);
            // A match takes whole games to try, which is too long for a guess.
            if !claim.checks.iter().any(|it| matches!(it.kind, CheckKind::Match { .. })) {
                statements.push(statement.clone());
                claims.push(claim);
            }
        }
        let standings = Judge::standings(rules, &claims.iter().collect::<Vec<_>>(), cases);
        let worst =
            standings.into_iter().map(|it| it.into_iter().max().unwrap_or(Standing::Untested));
        Alternatives(statements.into_iter().zip(worst).collect())
    }

    fn standing(&self, statement: &Statement) -> Option<Standing> {
        self.0.iter().find(|it| it.0 == *statement).map(|it| it.1)
    }

    /// A sentence with its rulings, less the reader's if that is in doubt. Its verdict is still to come.
    fn judged(
        &self,
        glossed: &Glossed,
        at: usize,
        mut judgements: Vec<Judgement>,
    ) -> JudgedSentence {
        let (Sentence { text, line, .. }, reading) = &glossed.prose.sentences[at];
        let (mut suggestions, mut doubt, mut respelt) = (Vec::new(), None, Vec::new());
        let tried = |it: &Statement| (it.clone(), self.standing(it).map(Verdict::from));
        if let Some(read) = judgements.first_mut().filter(|_| !glossed.is_spoken_for[at]) {
            doubt = doubts::doubt(reading, read, |it: &Sense| self.standing(it.rival.as_ref()?));
            if doubt.is_some() {
                suggestions.extend(read.statements().map(|it| (it.0.clone(), Some(it.1.into()))));
                suggestions.extend(reading.senses.iter().flat_map(|it| &it.rival).map(tried));
                let mut open = reading.clone();
                open.senses.clear();
                *read = Judgement::new(
                    readers_meaning(&glossed.prose.sentences[at].0, &open, 0),
                    Vec::new(),
                );
            } else if !reading.senses.is_empty() {
                respelt.clone_from(&reading.respelt);
            }
        }
        suggestions.extend(reading.suggestions.iter().map(tried));
        if suggestions.is_empty() && judgements.iter().any(|it| it.verdict() == Verdict::Unread) {
            suggestions.extend(search::suggestions(text, &glossed.file.names).iter().map(tried));
        }
        suggestions.retain(|it| {
            judgements.iter().all(|judgement| !judgement.meaning.statements.contains(&it.0))
        });
        suggestions.truncate(SUGGESTIONS.max(reading.senses.len()));
        JudgedSentence {
            text: text.clone(),
            line: *line,
            verdict: Verdict::Unread,
            judgements,
            suggestions,
            doubt,
            respelt,
        }
    }
}
