//! What words and lines look like, before any board is known.

use super::positions;
use super::results::keyed_result;
use crate::text::decode::plain;

/// Signs that may end a move: Bao's marks, praise and doubt.
const SUFFIXES: [char; 6] = ['*', '<', '>', '+', '!', '?'];

const LITTLE_WORDS: [&str; 9] = ["of", "in", "at", "on", "to", "by", "v", "vs", "My"];

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_dash(c: char) -> bool {
    plain(c) == '-'
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(plain(c), '"' | '\'')
}

/// Latin or Cyrillic; `õ` is the Cyrillic letter where it alone is too little to show the code page.
pub(super) fn is_tuzdyk_mark(c: char) -> bool {
    matches!(c, 'x' | 'X' | 'х' | 'Х' | '×' | 'õ' | 'Õ')
}

pub(super) fn is_overbar(c: char) -> bool {
    matches!(c, '\u{304}' | '\u{305}' | '¯' | '‾')
}

/// A spreadsheet's error values begin like comments, but stand where something was lost.
pub(super) fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 8] =
        ["#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"];
    text.starts_with([';', '#']) && !ERRORS.iter().any(|error| text.starts_with(error))
}

/// A line across the page, as in `-----` or `|:--|--:|`, or a Markdown fence.
pub(super) fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let is_stroke = |c: char| is_dash(c) || "=_*~|:+ \t".contains(c);
    let is_fence = (line.starts_with("```") || line.starts_with("~~~"))
        && line[3..].trim_start_matches(['`', '~', ' ']).chars().all(|c| c.is_ascii_alphabetic());
    is_fence || line.chars().count() >= 3 && line.chars().all(is_stroke)
}

/// What follows `Game 2:` at the start of a line.
pub(super) fn label(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['#', ' ']);
    let rest = line.get(..5).filter(|it| it.eq_ignore_ascii_case("game ")).map(|_| &line[5..])?;
    let after = Some(rest.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|it| it.len() < rest.len())?;
    let moves = after.strip_prefix(':').or(after.trim().is_empty().then_some(""))?;
    words(moves).take(3).all(|it| is_move_like(it) && !LITTLE_WORDS.contains(&it)).then_some(moves)
}

/// A line with nothing to read. A spreadsheet saves an empty row as its separators.
pub(super) fn is_blank(line: &str) -> bool {
    let is_padding = |c: char| c.is_whitespace() || c == ',';
    let text = line.trim_start_matches(is_padding);
    text.is_empty()
        || is_comment(line.trim_start())
        || is_decoration(line)
        || text.chars().all(|c| c == '"' || is_padding(c))
}

pub(super) fn is_tag(line: &str) -> bool {
    line.trim_start().starts_with('[') && !is_list(line)
}

/// Whether a text begins with a list as programs print one: `[4, 8, 6]`, `['F', 'f']`.
pub(super) fn is_list(text: &str) -> bool {
    let Some(inside) = text.trim_start().strip_prefix('[') else { return false };
    let inside: String = inside.chars().take(100).take_while(|&c| c != ']' && c != '\n').collect();
    let is_item = |word: &str| is_move_like(word) && !word.contains(['[', '{', '(', '"']);
    inside.trim_start().starts_with(is_quote)
        || words(&inside).take(10).all(is_item) && !inside.contains(is_quote)
}

/// The number that a line begins with, as in `12.`, `12...` or `12:`.
pub(super) fn move_number(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start();
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let after_colon = || rest.strip_prefix(':').filter(|it| it.starts_with(char::is_whitespace));
    Some((digits.parse().ok()?, rest.strip_prefix(['.', ')', '…']).or_else(after_colon)?))
}

/// Whether a word could be a move, a move number or a mark in some notation.
pub(super) fn is_move_like(word: &str) -> bool {
    let word = word.trim_matches(|c| SUFFIXES.contains(&c) || matches!(c, '"' | '.' | '(' | ')'));
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
    let is_run = has_inner_capital && word.chars().any(char::is_lowercase) && word.is_ascii()
        || word.chars().all(|c| matches!(c, 'a'..='h' | 'A'..='H'));
    let has_answers =
        word.split_once(':').is_some_and(|(_, it)| it.starts_with(char::is_alphanumeric));
    word.contains(char::is_alphanumeric)
        && (letters <= 2 || is_run || has_answers || word.contains('_'))
}

pub(super) fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|it| !it.is_empty())
}

/// How sure it is that a line is a title and holds no moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prose {
    No,
    /// It has words of both kinds, or is one word that could name a move.
    Perhaps,
    Surely,
}

pub(super) fn prose(line: &str) -> Prose {
    let line = line.trim_start();
    let is_structured = line.starts_with(['{', '(', '[', '*']) || line.len() > 500;
    let has_moves = label(line).is_some_and(|it| !is_blank(it));
    if is_structured
        || has_moves
        || keyed_result(line).is_some()
        || words(line).any(positions::is_within)
    {
        return Prose::No;
    }
    let words: Vec<_> = words(line).filter(|it| it.contains(char::is_alphanumeric)).collect();
    let is_wordy = |word: &str| !is_move_like(word) || LITTLE_WORDS.contains(&word);
    let wordy = words.iter().filter(|word| is_wordy(word)).count();
    // "Game 3, Accra 2019" has a number or two, but no list of them.
    let is_figure = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let short_figures = words.iter().filter(|word| is_figure(word) && word.len() < 4).count();
    let is_captioned =
        short_figures < 2 && words.iter().all(|word| is_wordy(word) || is_figure(word));
    match words[..] {
        [] => Prose::Surely,
        [first, ..] if first.trim_end_matches(':').eq_ignore_ascii_case("moves") => Prose::No,
        _ if words.windows(4).any(|it| it.iter().all(|it| !is_wordy(it) && !is_figure(it))) => {
            Prose::No
        }
        [only] if wordy == 1 && only.chars().all(char::is_lowercase) => Prose::Perhaps,
        _ if wordy == words.len() => Prose::Surely,
        _ if line.contains('{') || move_number(line).is_some() => Prose::No,
        [first, ..] if is_captioned && is_wordy(first) && first.starts_with(char::is_uppercase) => {
            Prose::Surely
        }
        [first, ..] if !is_move_like(first) || 2 * wordy >= words.len() => Prose::Perhaps,
        _ => Prose::No,
    }
}
