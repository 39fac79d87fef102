//! Small pieces of English for messages.

use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The numbers from 0 that a ruleset may write in words.
#[rustfmt::skip]
pub(crate) const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// The candidates that `word` could be a slip for, nearest first.
pub(crate) fn near<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.to_lowercase();
    let allowed = if word.len() <= 4 { 1 } else { 2 };
    let mut found: Vec<_> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed + 2)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .collect();
    found.sort_unstable();
    found.into_iter().map(|(_, candidate)| candidate).collect()
}

/// "did you mean …?", or nothing if no candidate is near.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    near(word, known).first().map(|best| format!("did you mean `{best}`?")).unwrap_or_default()
}

/// "a, b and c"
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, joiner: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {joiner} {last}", most.join(", ")),
    }
}

/// "`a`, `b` or `c`"
pub(crate) fn one_of(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items.into_iter().map(|item| format!("`{item}`")), "or")
}

/// "1 seed", "2 seeds", "3 plies"
pub fn count(number: impl Display, noun: &str) -> String {
    match (number.to_string().as_str(), noun) {
        ("1", _) => format!("1 {noun}"),
        (number, "ply") => format!("{number} plies"),
        (number, _) => format!("{number} {noun}s"),
    }
}

/// A user's word in backquotes, cut short if it is long.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &word[..cut]),
        None => format!("`{word}`"),
    }
}

/// Text as a ruleset or a claim quotes it.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A message as a sentence. A first word that may be a pit or a file keeps its case: `f` is not `F`.
pub fn as_sentence(message: &str) -> String {
    let first = message.split([' ', ',']).next().unwrap_or_default();
    let is_word = first.len() > 1 && first.bytes().all(|it| it.is_ascii_lowercase());
    if is_word { capitalised(message) } else { message.into() }
}

/// A name without its case, accents, spaces and punctuation, for comparing.
pub(crate) fn folded(name: &str) -> String {
    name.nfd()
        .filter(|&c| c.is_alphanumeric() && !is_combining_mark(c))
        .flat_map(char::to_lowercase)
        .map(|c| if c == 'ı' { 'i' } else { c })
        .collect()
}

/// The width to which prose is wrapped.
pub const WIDTH: usize = 100;

/// A paragraph whose first line starts with `lead`, and whose others line up under it.
pub fn wrapped(lead: &str, text: &str) -> String {
    let hanging = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&hanging);
    let options = options.word_separator(textwrap::WordSeparator::AsciiSpace).break_words(false);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
