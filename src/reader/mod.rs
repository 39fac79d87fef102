//! The reader: English prose to traits, offline and always in the same way.
//!
//! It knows no ruleset. It reads a sentence only if it can account for every word, and else suggests.

mod context;
mod cues;
mod grammar;
mod markup;
pub(crate) mod meanings;
pub(crate) mod model;
mod sections;
mod sentences;
#[cfg(test)]
mod tests;
mod words;

use self::cues::{Cues, has_cue};
use self::grammar::{Facts, GRAMMAR};
use self::meanings::{Force, Sense};
pub(crate) use self::sentences::{Form, Sentence};
use crate::diagnostic::{Problem, Source};
use crate::limits;
use crate::traits::blanks::Names;
use crate::traits::search::{self, SUGGESTIONS};
use crate::traits::statement::Statement;

pub(crate) struct Prose {
    pub(crate) sentences: Vec<(Sentence, Reading)>,
    /// Which section is taken as the game, if there are several.
    pub(crate) section: Option<String>,
    /// The sentences of every section, without their mark-up.
    pub(crate) plain_text: String,
    pub(crate) is_english: bool,
}

/// What the reader makes of one sentence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// All that it says, if the reader is sure of that.
    pub(crate) senses: Vec<Sense>,
    /// Otherwise the nearest traits, the best first.
    pub(crate) suggestions: Vec<Statement>,
    pub(crate) is_background: bool,
    /// It is offered as a house rule or a variant.
    pub(crate) is_optional: bool,
    /// It is a trait's sentence, word for word.
    pub(crate) is_exact: bool,
    /// It may be about a stage of the game, or another game.
    pub(crate) may_be_confined: bool,
    /// The next sentence may leave little of it.
    pub(crate) may_be_corrected: bool,
    /// Another sentence may make exceptions to it.
    pub(crate) may_have_exceptions: bool,
    /// Each misspelt word, and what it was taken for.
    pub(crate) respelt: Vec<(String, String)>,
    cues: Cues,
}

impl Reading {
    pub(crate) fn is_open(&self) -> bool {
        self.senses.is_empty() && !self.is_background
    }
}

/// The names of a text's sections, in order.
pub(crate) fn headings(text: &str) -> Vec<String> {
    sections::names(&sentences::split(text)).into_iter().cloned().collect()
}

/// Without a `section`, that named like the `game` or else the longest is taken as the game, and
/// any others as variants of it.
pub(crate) fn read(
    source: &Source,
    section: Option<&str>,
    game: &str,
    names: &Names,
) -> Result<Prose, Problem> {
    let mut sentences = sentences::split(&source.text);
    let plain_text = joined(&sentences);
    let section = sections::choose(&mut sentences, section, game, &source.name)?;
    if sentences.len() > limits::SENTENCES {
        let message = format!("{} has more than {} sentences", source.name, limits::SENTENCES);
        return Err(Problem::new(message).with_help("keep only the part that gives the rules"));
    }
    let whole = joined(&sentences);
    let cues: Vec<_> = sentences.iter().map(|it| Cues::of(&it.text)).collect();
    let mut ambient = Facts::new();
    ambient.extend(cues.iter().any(|it| it.of_captures).then(|| ("@captures", String::new())));
    ambient.extend(has_cue(&whole, "claims").then(|| ("@claims", String::new())));

    let is_english = cues::is_english(&whole);
    let (mut readings, mut offers_variants) = (Vec::<Reading>::new(), false);
    for (at, sentence) in sentences.iter().enumerate() {
        let mut ambient = ambient.clone();
        let is_feeding =
            |it: &Reading| it.senses.iter().any(|it| it.statement.of.leading().id == "feeding");
        ambient.extend(
            readings.last().is_some_and(is_feeding).then(|| ("@after_feeding", String::new())),
        );
        let mut reading = Reading { cues: cues[at], ..of_sentence(sentence, &ambient, names) };
        if context::is_title(sentence) {
            offers_variants =
                sentence.form == Form::Prose && sections::offers_variants(&sentence.text);
        }
        reading.is_optional |=
            offers_variants || sections::is_variant(sentence, section.as_deref());
        reading.is_background = reading.senses.is_empty()
            && is_english
            && (cues::is_background(&sentence.text) || context::is_mere_title(sentence));
        if matches!(sentence.form, Form::Heading | Form::Aside)
            || context::may_be_denied(&sentences, &reading, at)
            || !reading.is_exact && context::may_mean_opponent(&sentences, at)
        {
            let read = std::mem::take(&mut reading.senses).into_iter().map(|it| it.statement);
            reading.suggestions = read.collect();
        }
        suggest(&mut reading, &sentence.text, names);
        readings.push(reading);
    }
    for at in 0..readings.len() {
        if readings[at].senses.is_empty() {
            continue;
        }
        readings[at].may_be_corrected = context::may_be_corrected(&sentences, &readings, at);
        readings[at].may_be_confined |= context::may_be_confined(&sentences, &readings, at);
        readings[at].may_have_exceptions = context::may_have_exceptions(&readings, at);
    }
    let is_english = is_english || readings.iter().all(|it| !it.senses.is_empty());
    Ok(Prose {
        sentences: sentences.into_iter().zip(readings).collect(),
        section,
        plain_text,
        is_english,
    })
}

fn joined(sentences: &[Sentence]) -> String {
    sentences.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// A stretch that is quoted from a text, without its mark-up.
pub(crate) fn plain_quote(quote: &str) -> String {
    joined(&sentences::split(&markup::without_markup(quote)))
}

fn of_sentence(sentence: &Sentence, ambient: &Facts, names: &Names) -> Reading {
    if let Some(statement) =
        Statement::read(&sentence.text, names).filter(|it| it.checks(0).is_ok())
    {
        let senses = vec![Sense { statement, rival: None, force: Force::Plain }];
        return Reading { senses, is_exact: true, ..Reading::default() };
    }
    let words = words::words(&sentence.text);
    let has = |wanted: [&str; 2]| words.fillers.iter().any(|it| wanted.contains(&&**it));
    let is_conditional = words.tokens.first().is_some_and(|it| ["if", "when"].contains(&&*it.key));
    let (is_further, may_be_confined) =
        (has(["also", "too"]), has(["then", "now"]) && !is_conditional);
    // An offer stays one where the rest of the sentence is not read.
    let is_optional = GRAMMAR.begins("Offer", &words.tokens);
    let mut reading =
        Reading { respelt: words.respelt, may_be_confined, is_optional, ..Reading::default() };
    if words.tokens.len() > limits::SENTENCE_WORDS {
        return reading;
    }
    let (mut senses, mut is_sure) = (Vec::new(), true);
    for clause in words.tokens.split(|it| it.key == ";") {
        let mut ways: Vec<Vec<Sense>> = Vec::new();
        for mut facts in GRAMMAR.readings(clause) {
            let [is_optional, is_scoped] =
                ["optional", "scoped"].map(|it| facts.remove(it).is_some());
            facts.extend(ambient.clone());
            facts.extend(is_further.then(|| ("@also", String::new())));
            if let Some(found) = meanings::senses(&facts) {
                reading.is_optional |= is_optional;
                reading.may_be_confined |= is_scoped;
                ways.extend((!ways.contains(&found)).then_some(found));
            }
        }
        // Of two ways to take it, the fuller is right only if it says all that the other does.
        ways.sort_by_key(|it| std::cmp::Reverse(it.len()));
        is_sure &= !ways.is_empty() && ways.iter().flatten().all(|it| ways[0].contains(it));
        senses.extend(ways.into_iter().next().unwrap_or_default());
    }
    match is_sure {
        true => reading.senses = senses,
        false => reading.suggestions = senses.into_iter().map(|it| it.statement).collect(),
    }
    reading
}

fn suggest(reading: &mut Reading, text: &str, names: &Names) {
    if reading.is_open() {
        let mut all = std::mem::take(&mut reading.suggestions);
        all.extend(search::suggestions(text, names));
        for statement in all {
            let is_new = reading.suggestions.iter().all(|it| it.of.id != statement.of.id);
            reading
                .suggestions
                .extend((is_new && reading.suggestions.len() < SUGGESTIONS).then_some(statement));
        }
    }
}
