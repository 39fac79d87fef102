//! Changes what a file of claims says of one sentence, as a form does. Code, comments and the claims
//! of longer passages stay as they are, and no line is put under another person's name.

use std::ops::Range;

use super::account::{Account, Glossed, tidy};
use crate::diagnostic::{Error, Problem, Span};
use crate::syntax::claims::{Claim, Saying};
use crate::text::words::quote;
use crate::traits::statement::Statement;

/// As reports call whoever has not signed.
pub(crate) const NOBODY: &str = "A person";

type Edit = (Range<usize>, String);

fn line(saying: &Saying) -> String {
    match saying {
        Saying::Means(it) => format!("means {}", quote(it)),
        Saying::Background => "background".into(),
        Saying::Optional => "optional".into(),
        Saying::Aside(it) => format!("set aside {}", quote(it.trim())),
        Saying::Unread(it) => format!("unread {}", quote(it)),
    }
}

fn signature(name: &str) -> String {
    format!("glossed by {}", quote(name))
}

fn or_nobody(name: &str) -> &str {
    if name.trim().is_empty() { NOBODY } else { name.trim() }
}

impl Glossed {
    /// The claims that quote this sentence and no other, but for its repetitions.
    fn own_claims(&self, at: usize) -> impl Iterator<Item = &Claim> {
        let sentences = &self.prose.sentences;
        let is_own = move |claim: &&usize| {
            let mut quoted = self.quoting.iter().zip(sentences).filter(|it| it.0.contains(claim));
            quoted.all(|it| it.1.0.text == sentences[at].0.text)
        };
        self.quoting[at].iter().filter(is_own).map(|&it| &self.file.claims[it])
    }

    /// What [`restated`] can change, with each trait in its usual spelling.
    pub(crate) fn sayings(&self, at: usize) -> impl Iterator<Item = (Span, Saying)> {
        self.own_claims(at).flat_map(|it| it.sayings.clone()).map(|(span, saying)| match saying {
            Saying::Means(it) => (
                span,
                Saying::Means(
                    Statement::read(&it, &self.file.names).map_or(it, |it| it.to_string()),
                ),
            ),
            other => (span, other),
        })
    }
}

/// The file in which just these things are said of a sentence. What is new is credited to `name`.
pub(crate) fn restated(
    account: &Account,
    at: usize,
    wanted: &[Saying],
    name: &str,
) -> Result<String, Error> {
    let (glossed, text, name) = (Glossed::read(account, "", 0)?, &ended(account), or_nobody(name));
    let sentence = glossed
        .prose
        .sentences
        .get(at)
        .ok_or_else(|| Problem::new("the account has no such sentence"))?;
    let (kept, dropped): (Vec<_>, Vec<_>) =
        glossed.sayings(at).partition(|it| wanted.contains(&it.1));
    let line_start = |span: Span| text[..span.start].rfind('\n').map_or(0, |it| it + 1);
    let line_end = |span: Span| span.end + text[span.end..].find('\n').map_or(0, |it| it + 1);
    let cut = |span: Span| match text[span.end..line_end(span)].trim() {
        "" => (line_start(span)..line_end(span), String::new()),
        _comment => (span.start..span.end, String::new()),
    };
    let mut edits: Vec<Edit> = dropped.iter().map(|it| cut(it.0)).collect();

    let is_new = |&(at, it): &(usize, &Saying)| {
        kept.iter().all(|kept| kept.1 != *it) && !wanted[..at].contains(it)
    };
    let added: Vec<_> = wanted.iter().enumerate().filter(is_new).map(|it| line(it.1)).collect();
    let indented =
        |indent: &str| added.iter().map(|it| format!("{indent}{it}\n")).collect::<String>();
    let is_home = |it: &&Claim| {
        let is_plain = it.checks.is_empty() && it.readings.is_empty() && !it.by_reader;
        is_plain
            && it.glosser.as_deref().unwrap_or(NOBODY) == name
            && tidy(&it.quote.text) == tidy(&sentence.0.text)
    };
    match glossed.own_claims(at).find(is_home) {
        _ if added.is_empty() => {}
        Some(claim) => {
            let indent =
                claim.sayings.first().map_or("  ", |it| &text[line_start(it.0)..it.0.start]);
            edits.push((line_end(claim.span)..line_end(claim.span), indented(indent)));
        }
        None => {
            let is_signed = glossed.file.glossers.last().map_or(NOBODY, |it| &it.text) == name;
            let signed = if is_signed { String::new() } else { signature(name) + "\n\n" };
            let gap = if text.is_empty() { "" } else { "\n" };
            let claim =
                format!("{gap}{signed}claim {}\n{}", quote(&sentence.0.text), indented("  "));
            edits.push((text.len()..text.len(), claim));
        }
    }
    checked(account, text, edits)
}

/// The file with its source named, and with the glosses of one person under their new name.
pub(crate) fn credited(
    account: &Account,
    source: Option<&str>,
    [was, now]: [&str; 2],
) -> Result<String, Error> {
    let (file, text) = (Glossed::read(account, "", 0)?.file, &ended(account));
    let (was, now, mut edits) = (or_nobody(was), or_nobody(now), Vec::new());
    match (source.map(str::trim), file.citation_span) {
        (None, _) | (Some(""), None) => {}
        (Some(""), Some(span)) => edits.push((span.start..span.end, String::new())),
        (Some(it), Some(span)) => {
            edits.push((span.start..span.end, format!("source {}", quote(it))))
        }
        (Some(it), None) => edits.push((0..0, format!("source {}\n", quote(it)))),
    }
    let own = file.glossers.iter().filter(|it| it.text == was);
    edits.extend(own.map(|it| (it.span.start..it.span.end, signature(now))));
    if file.glossers.is_empty() && was == NOBODY && now != NOBODY {
        edits.push((0..0, signature(now) + "\n"));
    }
    checked(account, text, edits)
}

/// The file's text, with an end to its last line.
fn ended(account: &Account) -> String {
    let text = account.claims().unwrap_or_default();
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") }
}

/// Nothing is handed back that could not be read again.
fn checked(account: &Account, text: &str, mut edits: Vec<Edit>) -> Result<String, Error> {
    let mut text = text.to_owned();
    edits.sort_by_key(|it| (it.0.start, it.0.end));
    edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
    let changed = account.clone().with_claims("the glosses", text.as_bytes())?;
    Glossed::read(&changed, "", 0)?.meanings(&changed, 0)?;
    Ok(text)
}
