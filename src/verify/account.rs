//! A description's sentences, each with the claims that quote it.

use std::io::Read;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Error, Mistake, Problem, Source};
use crate::limits;
use crate::reader::{self, Prose, Sentence};
use crate::syntax::ast::Word;
use crate::syntax::claims::{self, Claim, ClaimsFile};
use crate::text::decode::{plain, read_text};
use crate::text::words::{quote, quoted};
use crate::traits::blanks::Names;
use crate::traits::statement::Statement;

/// A description, with what a person has to say about it.
#[derive(Clone, Debug)]
pub struct Account {
    pub(crate) description: Source,
    pub(crate) claims: Option<Source>,
    pub(crate) section: Option<String>,
}

fn source(name: &str, input: impl Read) -> Result<Source, Problem> {
    let text = read_text(input, limits::DESCRIPTION_BYTES);
    Ok(Source::new(name, text.map_err(|error| Problem::unreadable(name, &error))?))
}

impl Account {
    /// Reads a description in plain text, Markdown or HTML. Reports call it `name`.
    pub fn read(name: &str, description: impl Read) -> Result<Account, Error> {
        Ok(Account { description: source(name, description)?, claims: None, section: None })
    }

    /// The same, with a person's file of claims.
    pub fn with_claims(self, name: &str, claims: impl Read) -> Result<Account, Error> {
        Ok(Account { claims: Some(source(name, claims)?), ..self })
    }

    /// Only one section of a text that holds several rulesets.
    pub fn in_section(self, section: Option<String>) -> Account {
        Account { section, ..self }
    }

    /// One sentence with these lines under it. It is tried sooner than in its place, to the same verdict.
    pub(crate) fn of_one(names: &Names, lines: &[String]) -> Account {
        let names = names.iter().map(|it| format!("names {} for {}\n", quote(&it.0), quote(&it.1)));
        let claims =
            format!("{}claim \"It.\"\n  {}\n", names.collect::<String>(), lines.join("\n  "));
        Account {
            description: Source::new("", "It."),
            claims: Some(Source::new("the gloss", claims)),
            section: None,
        }
    }

    /// The text of its file of claims.
    pub fn claims(&self) -> Option<&str> {
        self.claims.as_ref().map(|it| it.text.as_str())
    }
}

/// An account's sentences, matched with its claims.
pub(crate) struct Glossed {
    pub(crate) prose: Prose,
    pub(crate) file: ClaimsFile,
    /// For each sentence, the numbers of the claims that quote any of it.
    pub(crate) quoting: Vec<Vec<usize>>,
    /// For each sentence, whether all of it is quoted by claims that say something.
    pub(crate) is_spoken_for: Vec<bool>,
    /// The numbers of the claims whose quote is nowhere in the description.
    pub(crate) stale: Vec<usize>,
}

/// A claim with the meaning of its glosses among its checks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning {
    pub(crate) claim: Claim,
    /// For each gloss.
    pub(crate) statements: Vec<Statement>,
}

/// Text as quotes are matched: only white space, a word processor's quotes and dashes, and the
/// way in which accents are stored may vary.
pub(super) fn tidy(text: &str) -> String {
    text.nfc().map(plain).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn refusal(mut mistakes: Vec<Mistake>, source: Option<&Source>) -> Result<(), Error> {
    mistakes.sort_by_key(|it| it.span);
    let shown = mistakes.into_iter().take(limits::MISTAKES);
    let problems: Vec<_> = shown.filter_map(|it| Some(it.locate(source?))).collect();
    if problems.is_empty() { Ok(()) } else { Err(Error(problems)) }
}

impl Glossed {
    /// `file` is the number that the spans of the claims are to bear.
    pub(crate) fn read(account: &Account, game: &str, file: usize) -> Result<Glossed, Error> {
        let mut mistakes = Vec::new();
        let file = account
            .claims
            .as_ref()
            .map(|it| claims::parse(file, &it.text, &mut mistakes))
            .unwrap_or_default();
        refusal(mistakes, account.claims.as_ref())?;
        let prose =
            reader::read(&account.description, account.section.as_deref(), game, &file.names)?;
        let quoting = vec![Vec::new(); prose.sentences.len()];
        let mut glossed = Glossed { prose, file, quoting, is_spoken_for: vec![], stale: vec![] };
        glossed.find_quotes();
        Ok(glossed)
    }

    /// The sentences that neither the reader nor a person speaks for, with their numbers.
    pub(crate) fn open(&self) -> impl Iterator<Item = (usize, &Sentence)> {
        let sentences = self.prose.sentences.iter().enumerate();
        sentences
            .filter(|(at, it)| it.1.is_open() && !self.is_spoken_for[*at])
            .map(|(at, it)| (at, &it.0))
    }

    fn find_quotes(&mut self) {
        let whole = &tidy(&self.prose.plain_text);
        let (mut text, mut stretches) = (String::new(), Vec::<Range<usize>>::new());
        for (sentence, _) in &self.prose.sentences {
            let start = text.len();
            text += &tidy(&sentence.text);
            stretches.push(start..text.len());
            text.push(' ');
        }
        // A quote may have been copied with its mark-up.
        let as_found = |quote: &Word| match tidy(&quote.text) {
            quote if whole.contains(&quote) => quote,
            quote => tidy(&reader::plain_quote(&quote)),
        };
        let quoted =
            |claim: &Claim| match (as_found(&claim.quote), claim.until.as_ref().map(as_found)) {
                (first, Some(last)) => passage(whole, &first, &last).unwrap_or_default().into(),
                (quote, None) => quote,
            };
        let quotes: Vec<String> = self.file.claims.iter().map(quoted).collect();
        let mut is_quoted = vec![false; text.len()];
        for (number, (claim, quote)) in self.file.claims.iter().zip(&quotes).enumerate() {
            let mut places = occurrences(&text, quote);
            // A quote of whole sentences does not mean the longer ones that contain it.
            if places.iter().any(|place| stretches.contains(place)) {
                places.retain(|place| stretches.contains(place));
            }
            // A sentence that recurs, and is quoted as often, takes its claims in turn.
            if quotes.iter().filter(|it| *it == quote).count() == places.len() {
                let turn = quotes[..number].iter().filter(|it| *it == quote).count();
                places = vec![places.swap_remove(turn)];
            }
            if places.is_empty() && occurrences(whole, quote).is_empty() {
                self.stale.push(number);
            }
            for (stretch, quoting) in stretches.iter().zip(&mut self.quoting) {
                let overlaps = |it: &Range<usize>| it.start < stretch.end && stretch.start < it.end;
                quoting.extend(places.iter().any(overlaps).then_some(number));
            }
            places.into_iter().filter(|_| !claim.is_open()).for_each(|it| is_quoted[it].fill(true));
        }
        let is_covered = |stretch: Range<usize>| {
            let letters = text[stretch.clone()].char_indices().filter(|it| it.1.is_alphanumeric());
            letters.into_iter().all(|(at, _)| is_quoted[stretch.start + at])
        };
        self.is_spoken_for = stretches.into_iter().map(is_covered).collect();
    }

    /// The meaning of each claim in the file. The spans of traits bear the number `traits_file`.
    pub(crate) fn meanings(
        &self,
        account: &Account,
        traits_file: usize,
    ) -> Result<Vec<Meaning>, Error> {
        let (mut meanings, mut mistakes) = (Vec::new(), Vec::new());
        for claim in &self.file.claims {
            let mut meaning = Meaning { claim: claim.clone(), statements: Vec::new() };
            for (at, gloss) in claim.glosses.iter().enumerate() {
                match Statement::of_gloss(&gloss.sentence, &self.file.names) {
                    Ok(statement) => {
                        statement.add_to(&mut meaning.claim, at, traits_file);
                        meaning.statements.push(statement);
                    }
                    Err(mistake) => mistakes.push(mistake),
                }
            }
            meanings.push(meaning);
        }
        refusal(mistakes, account.claims.as_ref()).map(|()| meanings)
    }

    /// The number of the sentence that a stale quote is most like, if it is much like any.
    pub(crate) fn nearest(&self, claim: usize) -> Option<usize> {
        let quote = &self.file.claims[claim].quote.text;
        let likeness = |it: &Sentence| (strsim::sorensen_dice(&it.text, quote) * 100.0) as u32;
        let likenesses = self.prose.sentences.iter().map(|it| likeness(&it.0)).enumerate();
        likenesses.max_by_key(|it| it.1).filter(|it| it.1 > 50).map(|it| it.0)
    }

    /// One for each stale quote, at its line.
    pub(crate) fn warnings(&self, account: &Account) -> Vec<Problem> {
        let warning = |&number: &usize| {
            let quote = &self.file.claims[number].quote;
            let message = format!(
                "the description does not say {}, so this claim is not used",
                quoted(&quote.text)
            );
            let help = match self.nearest(number) {
                _ if self.file.claims[number].until.is_some() => {
                    "a passage's first words must stand just once, and its last words after them"
                        .into()
                }
                Some(at) => format!("the nearest sentence is: {}", self.prose.sentences[at].0.text),
                None => "a quote must match letter for letter".into(),
            };
            Some(
                Mistake::new(quote.span, message)
                    .help(help)
                    .locate(account.claims.as_ref()?)
                    .warning(),
            )
        };
        self.stale.iter().take(limits::MISTAKES).filter_map(warning).collect()
    }
}

/// From the one place where `first` stands to the next where `last` does.
fn passage<'a>(text: &'a str, first: &str, last: &str) -> Option<&'a str> {
    let [start] = &occurrences(text, first)[..] else { return None };
    let end = occurrences(text, last).into_iter().find(|it| it.start >= start.end)?;
    Some(&text[start.start..end.end])
}

/// Where a quote stands as whole words, so that "4 seeds" is not found in "14 seeds".
fn occurrences(text: &str, quote: &str) -> Vec<Range<usize>> {
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b].iter().all(|it| it.is_some_and(|c| c.is_ascii_alphanumeric()))
    };
    let places = text.match_indices(quote).map(|(at, _)| at..at + quote.len());
    let is_whole = |it: &Range<usize>| {
        !joins(text[..it.start].chars().next_back(), quote.chars().next())
            && !joins(quote.chars().next_back(), text[it.end..].chars().next())
    };
    places.filter(|it| !it.is_empty() && is_whole(it)).collect()
}
