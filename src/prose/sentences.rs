//! Cuts a description into sections and sentences, as it was saved: wrapped, scraped or garbled.

use std::rc::Rc;

use crate::text::decode::plain;

const ABBREVIATIONS: [&str; 13] =
    ["p", "pp", "i.e", "e.g", "cf", "fig", "no", "vol", "ca", "dr", "mr", "st", "viz"];
/// A line at least this long, with no full stop, is taken to have been wrapped.
const WRAPPED: usize = 55;
/// A colon ends a sentence only after this many words; before that it ends a label.
const LABEL_WORDS: usize = 8;
const HEADING_BYTES: usize = 200;
/// As in Markdown.
const LEVELS: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub(crate) text: String,
    pub(crate) line: usize,
    /// The headings that it stands under, the outermost first.
    pub(super) headings: Rc<[Heading]>,
    /// It is a `#` heading itself.
    pub(super) is_heading: bool,
    /// It is in a list, which the sentence before the list may govern.
    pub(super) is_listed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub(super) name: String,
    /// The number of `#`, or 0 where it says outright that a ruleset of its own begins.
    level: usize,
}

impl Heading {
    fn new(name: &str, level: usize) -> Option<Heading> {
        (name.len() <= HEADING_BYTES && level <= LEVELS)
            .then(|| Heading { name: name.trim().into(), level })
    }
}

impl Sentence {
    pub(super) fn ruleset(&self) -> Option<&str> {
        self.headings.first().filter(|it| it.level == 0).map(|it| it.name.as_str())
    }
}

/// `[Ruleset: Name]` or `# Name`, and the rest of the line.
fn heading(line: &str) -> Option<(Heading, &str)> {
    if let Some((name, rest)) = line.strip_prefix("[Ruleset:").and_then(|it| it.split_once(']')) {
        return Some((Heading::new(name, 0)?, rest));
    }
    let name = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    let level = line.len() - line.trim_start_matches('#').len();
    Some((Heading::new(name, level)?, name))
}

fn starts_item(line: &str) -> bool {
    let marker = line.split(' ').next().unwrap_or_default();
    ["-", "*", "•"].contains(&marker)
        || marker.ends_with(['.', ')'])
            && marker.chars().filter(|it| it.is_alphanumeric()).count() == 1
}

/// How many of the last letters are a footnote's mark, as in `.[12]` or `.²`.
fn footnote_length(letters: &[char]) -> usize {
    let ending = |is_it: fn(char) -> bool, skipped| {
        letters.iter().rev().skip(skipped).take_while(|&&c| is_it(c)).count()
    };
    let digits = ending(|c| c.is_ascii_digit(), 1);
    match letters {
        [before @ .., ']'] if digits > 0 && before[..before.len() - digits].ends_with(&['[']) => {
            digits + 2
        }
        _ => ending(is_superscript, 0),
    }
}

pub(super) fn is_superscript(c: char) -> bool {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c)
}

fn without_footnotes(mut letters: &[char]) -> &[char] {
    while let length @ 1.. = footnote_length(letters) {
        letters = &letters[..letters.len() - length];
    }
    letters
}

fn is_closed(line: &str) -> bool {
    let letters: Vec<_> = line.chars().collect();
    let mut marks = without_footnotes(&letters).iter().rev().filter(|&&c| !"\"”)".contains(c));
    marks.next().is_some_and(|&c| ".!?:".contains(c))
}

fn goes_on(line: &str, next: &str) -> bool {
    let last_word = line.rsplit(' ').next().unwrap_or_default();
    !next.is_empty()
        && heading(next).is_none()
        && !starts_item(next)
        && !line.starts_with('#')
        && (next.starts_with(char::is_lowercase)
            || !is_closed(line)
                && (line.len() >= WRAPPED
                    || line.ends_with([',', ';'])
                    || !next.starts_with(char::is_uppercase)
                        && last_word.starts_with(char::is_lowercase)))
}

pub(super) fn split(text: &str) -> Vec<Sentence> {
    let (mut sentences, mut headings) = (Vec::new(), Rc::<[Heading]>::default());
    let mut paragraph: Vec<(char, usize)> = Vec::new();
    let lines: Vec<_> = text.lines().map(str::trim).zip(1..).collect();
    // In double-spaced text a sentence goes on after a blank line.
    let is_gap = |at: usize| {
        matches!(lines[at.saturating_sub(1)..], [(before, _), ("", _), (next, _), ..]
            if at > 0 && !before.is_empty() && !is_closed(before) && goes_on(before, next)
                && (next.starts_with(char::is_lowercase) || before.ends_with(',')))
    };
    let mut lines = (0..lines.len()).filter(|&at| !is_gap(at)).map(|at| lines[at]).peekable();
    let mut is_listed = false;
    while let Some((line, number)) = lines.next() {
        is_listed = if paragraph.is_empty() { starts_item(line) } else { is_listed };
        let mut words = line;
        if let Some((found, rest)) = heading(line) {
            let outer = headings.iter().filter(|it| it.level < found.level);
            headings = outer.cloned().chain([found.clone()]).collect();
            words = rest;
        }
        for word in words.split_whitespace() {
            paragraph.extend(word.chars().chain([' ']).map(|c| (c, number)));
        }
        if lines.peek().is_some_and(|next| goes_on(line, next.0)) {
            // A word that was broken at a hyphen is whole again.
            if line.ends_with('-') && !line.ends_with(" -") {
                paragraph.pop();
            }
            continue;
        }
        let letters: Vec<char> = paragraph.iter().map(|it| it.0).collect();
        let (mut start, is_heading) = (0, line.starts_with('#') && words != line);
        for end in 1..=letters.len() {
            if end == letters.len() || ends_sentence(&letters[start..end], &letters[end..]) {
                let text = letters[start..end].iter().collect::<String>().trim().to_string();
                if text.chars().any(char::is_alphanumeric) {
                    let line = paragraph[start + usize::from(letters[start] == ' ')].1;
                    let headings = headings.clone();
                    sentences.push(Sentence { text, line, headings, is_heading, is_listed });
                }
                start = end;
            }
        }
        paragraph.clear();
    }
    sentences
}

fn ends_sentence(before: &[char], after: &[char]) -> bool {
    let (last, next) = (plain(before[before.len() - 1]), after[0]);
    let before = if next == ' ' { without_footnotes(before) } else { before };
    // Some blogs turn a line break and the letter after it into one accented capital.
    if next.is_uppercase() && !next.is_ascii() && (last.is_ascii_lowercase() || last == '.') {
        return true;
    }
    let closers =
        before.iter().rev().take(2).take_while(|&&c| matches!(plain(c), '"' | ')')).count();
    let Some((&mark, body)) = before[..before.len() - closers].split_last() else { return false };
    if !matches!(mark, '.' | '!' | '?' | ':' | '…') {
        return false;
    }
    let word = body.iter().rev().take(12).take_while(|it| !matches!(it, ' ' | '('));
    let word: String = word.collect::<Vec<_>>().into_iter().rev().collect();
    let following = plain(*after.get(1).unwrap_or(&' '));
    let is_initial = word.len() == 1 && word.starts_with(char::is_uppercase) && body.len() > 1;
    let is_item_number = word.len() == body.len() - usize::from(body.first() == Some(&' '))
        && word.len() <= 2
        && (word.len() == 1 || word.chars().all(|c| c.is_ascii_digit()));
    match mark {
        ':' => {
            let is_long = || body.iter().filter(|&&c| c == ' ').nth(LABEL_WORDS - 1).is_some();
            next == ' ' && (following == '"' || following.is_uppercase() && is_long())
        }
        '.' if is_initial || is_item_number => false,
        '.' if ABBREVIATIONS.contains(&word.to_lowercase().as_str()) => false,
        _ if next == ' ' => closers == 0 || !following.is_lowercase(),
        _ => next.is_uppercase() && word.ends_with(|c: char| c.is_lowercase() || ".)".contains(c)),
    }
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> Vec<String> {
        super::split(text).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn sentences_survive_wrapping_citations_and_scraping() {
        assert_eq!(
            split(
                "See p. 4 of Bell, R. for\nmore.Then sow...Stop anti-\nclockwise. The endĪs near.\nId 5"
            ),
            [
                "See p. 4 of Bell, R. for more.",
                "Then sow...",
                "Stop anti-clockwise.",
                "The end",
                "Īs near.",
                "Id 5"
            ]
        );
        assert_eq!(
            split("1. Sow.\n2. Main phase: Capture."),
            ["1. Sow.", "2. Main phase: Capture."]
        );
    }
}
