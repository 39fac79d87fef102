//! Tells a `;` that begins a comment from one that ends a pair of moves, as Bao players write it.

use super::record::Stated;
use super::results::result;
use super::shapes::{is_dash, is_number, move_number, words};

/// Bytes that are looked at on each side.
const SIGHT: usize = 500;

/// What a `;` is followed by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sequel {
    Moves,
    Comment,
    /// Words that begin like moves.
    DoubtfulComment,
}

/// A word with the shape of a move or of a mark, and of no word of prose.
fn is_move(word: &str) -> bool {
    let word = word.trim_matches(|c| "*<>+!?.()".contains(c));
    let name = word.split([':', '+', '(', '<', '>']).next().unwrap_or_default();
    let is_short = |part: &str| {
        let (digits, all) = (part.bytes().filter(u8::is_ascii_digit).count(), part.chars().count());
        all <= 1
            || (1..=2).contains(&digits)
                && all <= 4
                && !["st", "nd", "rd", "th"].iter().any(|it| part.ends_with(it))
    };
    let is_run = name.len() > 1
        && name.bytes().all(|it| matches!(it, b'a'..=b'i' | b'A'..=b'I'))
        && name
            .as_bytes()
            .windows(2)
            .all(|it| it[0].is_ascii_uppercase() != it[1].is_ascii_uppercase());
    name.split(is_dash).all(is_short)
        || is_run
        || word.contains(':') && !word.ends_with(':') && !is_number(name)
        || word == "swap"
}

fn number_of(word: &str) -> Option<u32> {
    move_number(&format!("{word} ")).map(|it| it.0)
}

/// The line before a `;`, and the text after it, as far as `sight`.
fn around(text: &str, at: usize, sight: usize) -> (&str, &str) {
    let from = (at.saturating_sub(sight)..=at).find(|&it| text.is_char_boundary(it)).unwrap_or(at);
    let until =
        (at + sight..text.len()).find(|&it| text.is_char_boundary(it)).unwrap_or(text.len());
    (text[from..at].rsplit('\n').next().unwrap_or_default(), &text[at + 1..until])
}

fn next_number(after: &str) -> Option<(u32, &str)> {
    after.lines().skip(1).find(|it| !it.trim().is_empty()).and_then(move_number)
}

/// `at` is the place of a `;` in a game's text.
pub(super) fn sequel(text: &str, at: usize) -> Sequel {
    match first_impression(text, at) {
        Sequel::Comment if hides_moves(text, at) => Sequel::DoubtfulComment,
        sequel => sequel,
    }
}

/// Whether the record's next moves may stand later in a comment, and not on the next line.
fn hides_moves(text: &str, at: usize) -> bool {
    let (before, after) = around(text, at, 4 * SIGHT);
    let (comment, next) = (after.split('\n').next().unwrap_or_default(), next_number(after));
    let latest = words(before).filter_map(number_of).next_back();
    let tokens: Vec<_> = words(comment).collect();
    let has_numbered = tokens.windows(2).any(|pair| {
        number_of(pair[0])
            .is_some_and(|it| Some(it) > latest && next.is_none_or(|next| next.0 > it))
            && is_move(pair[1])
    });
    let has_pair =
        comment.split(';').skip(1).any(|it| words(it).nth(1).is_some() && words(it).all(is_move));
    !before.trim().is_empty()
        && (has_numbered || has_pair)
        && end_of_comment(text, at) >= at + comment.len()
}

fn first_impression(text: &str, at: usize) -> Sequel {
    let (before, after) = around(text, at, SIGHT);
    let part = after.split([';', '\n', '{']).next().unwrap_or_default();
    let Some(latest) = words(before).rfind(|it| !it.starts_with(['(', '+'])) else {
        return Sequel::Comment;
    };
    let is_spaced = before.ends_with(char::is_whitespace);
    if let Some(result) = result(part).filter(|_| !part.trim().is_empty()) {
        // After a space it is rather a running score or a clock, unless it can only be the result.
        let is_final =
            matches!(result, None | Some(Stated::Winner(_))) || !is_spaced && !part.contains(':');
        if is_spaced && !is_final {
            return Sequel::Comment;
        } else if is_final
            && after[part.len()..].trim().is_empty()
            && at + 1 + after.len() == text.len()
        {
            return Sequel::Moves;
        }
    }
    let (number, moves) =
        move_number(part).map_or((None, part), |(number, rest)| (Some(number), rest));
    let leading = words(moves).take_while(|it| is_move(it)).count();
    let is_whole = leading == words(moves).count();
    let next = next_number(after);
    let Some(number) = number else {
        let is_figure = |word: &str| {
            !word.contains(|c: char| {
                c.is_ascii_alphabetic() && c != 'x' && c != 'X' || c == '<' || c == '>'
            })
        };
        let is_alike = |first| latest.ends_with('}') || is_figure(first) == is_figure(latest);
        // In `2. B e ; f`, above `3.`, the pair is complete without it.
        let is_complete = next.is_some()
            && words(before).rev().take_while(|it| number_of(it).is_none()).count() >= 2;
        let is_aside =
            is_spaced && (is_complete || leading == 1 && !after[part.len()..].starts_with(';'));
        return match words(moves).next() {
            None if after[part.len()..].starts_with('{') => Sequel::Moves,
            Some(_) if is_whole && is_aside => Sequel::DoubtfulComment,
            Some(first) if is_whole && is_alike(first) => Sequel::Moves,
            _ if leading >= 2 => Sequel::DoubtfulComment,
            _ => Sequel::Comment,
        };
    };
    // A move that the record has elsewhere is only being talked about.
    let is_reply = moves.starts_with(['.', '…']) || part.contains('…');
    let is_past = words(before)
        .filter_map(number_of)
        .next_back()
        .is_some_and(|it| it >= number.saturating_add(is_reply.into()));
    let is_to_come =
        next.is_some_and(|(next, rest)| next <= number && (is_reply || !rest.starts_with('.')));
    match leading {
        _ if is_past || is_to_come => Sequel::Comment,
        _ if is_whole || leading >= 2 => Sequel::Moves,
        0 => Sequel::Comment,
        _ => Sequel::DoubtfulComment,
    }
}

/// The end of the comment that begins at a `;`: that of its line, or a `;` before numbered moves.
pub(super) fn end_of_comment(text: &str, at: usize) -> usize {
    let begins_line =
        text[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
    let mut signs =
        text[at + 1..].match_indices([';', '\n']).map(|(length, sign)| (at + 1 + length, sign));
    let ends = |&(end, sign): &(usize, &str)| {
        sign == "\n"
            || !begins_line
                && move_number(&text[end + 1..]).is_some()
                && first_impression(text, end) == Sequel::Moves
    };
    signs.find(ends).map_or(text.len(), |it| it.0)
}
