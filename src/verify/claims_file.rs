//! Writes the file of claims for a description, and keeps it up to date. It changes no line that a
//! person wrote.

use std::ops::Range;

use super::account::{Account, Glossed};
use crate::diagnostic::{Error, Problem, Source};
use crate::reader::Reading;
use crate::text::words::quote;
use crate::traits::statement::Statement;

const PREFACE: &str = "\
# Under each sentence, take the first # from a line that is right, fill any {blank}, or write a
# `means` line of your own; `sow traits WORD` finds one. Write `background` under a sentence that
# states no rule, or `set aside \"why\"`. The reader speaks for a sentence with only comments.

# source \"Author, year, title and pages\"
# glossed by \"Your name\"
";
/// What ends each comment that is written here, or begins its ending.
const TAGS: [&str; 4] = ["read", "suggested", "suggested by the model ", "glossed before the edit"];

/// What a language model suggests for each sentence, if one was asked.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    pub(crate) model: String,
    pub(crate) suggestions: Vec<Vec<Statement>>,
    pub(crate) failures: Vec<Problem>,
}

impl Advice {
    pub(crate) fn on(&self, sentence: usize) -> &[Statement] {
        self.suggestions.get(sentence).map_or(&[], |it| it)
    }
}

fn offer(line: &str, tag: &str) -> String {
    format!("  # {line}  # {tag}\n")
}

fn means(statement: &impl ToString) -> String {
    format!("means {}", quote(&statement.to_string()))
}

fn offers(reading: &Reading) -> String {
    let mut lines: Vec<_> =
        reading.senses.iter().map(|it| offer(&means(&it.statement), TAGS[0])).collect();
    let rivals = reading.senses.iter().flat_map(|it| &it.rival);
    lines.extend(rivals.chain(&reading.suggestions).map(|it| offer(&means(it), TAGS[1])));
    lines.extend(reading.is_background.then(|| offer("background", TAGS[0])));
    lines.extend(
        (reading.is_optional && !reading.is_background).then(|| offer("optional", TAGS[0])),
    );
    lines.concat()
}

fn is_ours(line: &str) -> bool {
    let tag = line.strip_prefix("  # ").and_then(|it| it.rsplit_once("  # "));
    line.trim().is_empty()
        || tag.is_some_and(|it| TAGS[..2].contains(&it.1) || it.1.starts_with(TAGS[2]))
}

/// A claim's lines, with the indented comments that follow them.
fn block(text: &str, glossed: &Glossed, claim: usize) -> Range<usize> {
    let span = glossed.file.claims[claim].span;
    let mut lines = text[span.end..].split_inclusive('\n');
    let mut end = span.end + lines.next().map_or(0, str::len);
    let mut at = end;
    for line in lines.take_while(|it| it.starts_with(char::is_whitespace)) {
        at += line.len();
        end = if line.trim().is_empty() { end } else { at };
    }
    span.start..end
}

/// The file with a claim for each sentence that lacks one. A stale claim goes only if nobody has
/// written in it; its glosses are offered under the sentence that is most like it.
pub(crate) fn updated(account: &Account, advice: &Advice) -> Result<String, Error> {
    let glossed = Glossed::read(account, "", 0)?;
    let text = account.claims.as_ref().map_or(PREFACE, |it| &it.text);
    let claims = &glossed.file.claims;
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for &stale in &glossed.stale {
        let lines = block(text, &glossed, stale);
        let (first, rest) = text[lines.clone()].split_once('\n').unwrap_or_default();
        if claims[stale].is_open() && first.ends_with('"') && rest.lines().all(is_ours) {
            let is_spaced = text[lines.end..].starts_with('\n');
            edits.push((lines.start..lines.end + usize::from(is_spaced), String::new()));
        }
    }
    let nearest: Vec<_> =
        glossed.stale.iter().map(|&it| (glossed.nearest(it), &claims[it])).collect();
    // Before the first claim, or else after the latest that has been passed.
    let mut place = claims.first().map(|it| (it.span.start, true)).unwrap_or((text.len(), false));
    for (at, (sentence, reading)) in glossed.prose.sentences.iter().enumerate() {
        let tag = format!("{}{}", TAGS[2], advice.model);
        let advised = advice.on(at).iter().map(|it| offer(&means(it), &tag));
        let own = glossed.quoting[at]
            .iter()
            .find(|&&it| claims[it].is_open() || glossed.is_spoken_for[at]);
        if let Some(&own) = own {
            let lines = block(text, &glossed, own);
            let fresh =
                advised.filter(|it| claims[own].is_open() && !text[lines.clone()].contains(it));
            edits.push((lines.end..lines.end, fresh.collect()));
            place = (lines.end, false);
            continue;
        }
        let former = nearest.iter().filter(|it| it.0 == Some(at)).flat_map(|it| &it.1.glosses);
        let former: String = former.map(|it| offer(&means(&it.sentence.text), TAGS[3])).collect();
        let lines = format!(
            "claim {}\n{former}{}{}",
            quote(&sentence.text),
            offers(reading),
            advised.collect::<String>()
        );
        edits.push((place.0..place.0, if place.1 { lines + "\n" } else { format!("\n{lines}") }));
    }
    edits.sort_by_key(|it| (it.0.start, it.0.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, lines) in edits {
        result += &text[done..range.start.max(done)];
        result += &lines;
        done = done.max(range.end);
    }
    Ok(result + &text[done..])
}

/// The file with a `glossed by` line before its claims.
pub(crate) fn signed(text: &str, name: &str) -> String {
    let (line, prompt) =
        (format!("glossed by {}\n", quote(name)), PREFACE.lines().last().unwrap_or_default());
    match text.split_once(&format!("\n{prompt}\n")) {
        Some((before, after)) => format!("{before}\n{line}{after}"),
        None => line + text,
    }
}

/// The file with these lines under the open claim of a sentence.
pub(crate) fn answered(
    file: &Source,
    glossed: &Glossed,
    sentence: usize,
    lines: &[String],
) -> Option<String> {
    let claim = glossed.quoting[sentence].iter().find(|&&it| glossed.file.claims[it].is_open())?;
    let end = glossed.file.claims[*claim].span.end;
    let (before, after) = file.text.split_at(end + file.text[end..].find('\n')? + 1);
    Some(format!(
        "{before}{}{after}",
        lines.iter().map(|it| format!("  {it}\n")).collect::<String>()
    ))
}
