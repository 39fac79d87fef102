//! Decides, line by line, where a game in text ends and the next begins.

use rustc_hash::FxHashSet;

use super::semicolons::{self, Sequel};
use super::shapes::{self, Prose, is_blank, is_list, is_tag, move_number, prose};
use super::{positions, results, tags};
use crate::limits;
use crate::text::decode::plain;

/// A game has only one of each of these tags, so a second may begin the next.
const ONCE_A_GAME: [&str; 14] = [
    "event", "site", "date", "round", "variant", "game", "result", "fen", "south", "north",
    "white", "black", "p1", "p2",
];

#[derive(Default)]
pub(super) struct Extent {
    tags: FxHashSet<String>,
    first_tag: String,
    /// The game's first line is a position, bare or in a tag.
    began_with_position: bool,
    /// Lines that are neither tags nor blank.
    body_lines: usize,
    has_result: bool,
    has_letters: bool,
    /// The numbered moves have got past the first.
    is_under_way: bool,
    after_blank: bool,
    in_comment: bool,
    open_variations: usize,
}

/// What follows a line, blank lines and titles aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Nothing,
    /// Tags, a trace, a table's header or a line that begins `1.`.
    Beginning,
    /// A later move number.
    Continuation,
    /// After some tags: a blank line, and then more.
    MoreTags,
    Other,
}

pub(super) fn is_first_move(line: &str) -> bool {
    move_number(line)
        .is_some_and(|(number, rest)| number == 1 && !rest.trim_start().starts_with(['.', '…']))
        && !line.trim_start().starts_with("1…")
}

/// A fence, a line across the page, or `Game 2`. With spaces, dashes may be a row of empty pits.
fn is_divider(line: &str) -> bool {
    shapes::is_decoration(line) && !line.trim().contains([' ', '\t'])
        || shapes::label(line).is_some()
}

impl Extent {
    pub(super) fn has_only_tags(&self) -> bool {
        self.body_lines == 0 && !self.in_comment
    }

    /// Whether [`Extent::takes`] has to know what comes after this line.
    pub(super) fn looks_ahead(&self, line: &str) -> bool {
        self.body_lines > 0
            && !self.in_comment
            && (is_divider(line)
                || !is_blank(line)
                    && (is_position(line)
                        || is_tag(line)
                        || self.after_blank && prose(line) != Prose::No))
    }

    pub(super) fn takes(&mut self, line: &str, next: Next) -> bool {
        if !self.in_comment && self.has_moves() && is_divider(line) && next != Next::Continuation {
            return false;
        } else if line.trim().is_empty() || !self.in_comment && is_blank(line) {
            self.after_blank = true;
            return true;
        }
        // A comment that was never closed must not swallow the games after it.
        let is_whole_tag =
            || is_tag(line) && line.trim_end().ends_with(']') && line.contains(|c| plain(c) == '"');
        if self.in_comment && self.after_blank && is_whole_tag() {
            return false;
        }
        if !self.in_comment && (self.open_variations == 0 || is_tag(line)) {
            if self.ends_before(line, next) {
                return false;
            }
            self.began_with_position |=
                self.tags.is_empty() && self.body_lines == 0 && is_position(line);
            self.is_under_way |= move_number(line)
                .is_some_and(|(number, rest)| number > 1 || shapes::words(rest).nth(1).is_some());
        }
        self.after_blank = false;
        if self.in_comment || !is_tag(line) {
            self.follow(line);
        } else {
            if self.tags.is_empty() {
                self.first_tag = tags::name(line).to_lowercase();
            }
            if self.tags.len() <= limits::FIELDS {
                self.tags.insert(tags::name(line).to_lowercase());
            }
            // Moves may share a line with the tags.
            let after = line.rsplit_once("\"]").map_or("", |(_, after)| after);
            if !is_blank(after) && !is_tag(after) {
                self.follow(after);
            }
        }
        true
    }

    fn ends_before(&self, line: &str, next: Next) -> bool {
        let tag = is_tag(line).then(|| tags::name(line).to_lowercase());
        let repeated =
            tag.as_ref().filter(|it| self.tags.contains(*it) && ONCE_A_GAME.contains(&it.as_str()));
        if self.body_lines == 0 {
            return repeated.is_some_and(|it| self.after_blank || *it == self.first_tag);
        }
        if is_position(line) {
            return self.position_begins_a_game(line, next);
        }
        if tag.is_some() {
            // Tags that no game of their own follows speak of the one before.
            let trails = matches!(next, Next::Nothing | Next::Continuation)
                || next == Next::MoreTags && !self.after_blank;
            return repeated.is_some() || !trails;
        }
        let is_title = || {
            self.after_blank
                && next == Next::Beginning
                && line.trim_start().starts_with(|c: char| !c.is_lowercase())
        };
        is_list(line)
            || self.has_result
                && !line.trim_start().starts_with('{')
                && move_number(line).is_none_or(|it| it.0 < 2)
            || is_first_move(line) && (self.is_under_way || self.after_blank && self.has_moves())
            || is_title()
    }

    fn has_moves(&self) -> bool {
        self.body_lines > usize::from(self.began_with_position && self.tags.is_empty())
    }

    /// The other reading is a checkpoint.
    fn position_begins_a_game(&self, line: &str, next: Next) -> bool {
        let line = line.trim_start();
        let name = tags::name(line);
        if is_tag(line) && !name.eq_ignore_ascii_case("fen") {
            return self.has_result && self.after_blank;
        }
        let is_suite = self.began_with_position && self.tags.is_empty();
        let after = positions::length(line).map_or("", |length| &line[length..]);
        if is_suite && self.body_lines == 1 || is_first_move(after) {
            return true;
        }
        match next {
            _ if move_number(after).is_some() => false,
            _ if !is_blank(after) => self.has_result || is_suite && self.after_blank,
            Next::Continuation => false,
            Next::Beginning | Next::MoreTags => {
                self.after_blank || is_tag(line) && self.began_with_position
            }
            Next::Nothing => self.has_result && self.after_blank,
            Next::Other => {
                self.has_result || self.began_with_position && (self.after_blank || is_tag(line))
            }
        }
    }

    /// Keeps count of comments and variations, and sees whether the line ends in a result.
    fn follow(&mut self, line: &str) {
        let (mut code, mut from) = ("", 0);
        let mut keep = |from: usize, until: usize| {
            code = Some(line[from..until].trim()).filter(|it| !it.is_empty()).unwrap_or(code);
        };
        for (at, sign) in line.match_indices(['{', '}', '(', ')', ';']).chain([(line.len(), "")]) {
            if at < from {
                continue;
            }
            if !self.in_comment && self.open_variations == 0 {
                keep(from, at);
            }
            from = at + 1;
            match (self.in_comment, sign) {
                (false, ";")
                    if self.open_variations > 0 && !line[..at].ends_with(char::is_whitespace) => {}
                (false, ";") if semicolons::sequel(line, at) != Sequel::Moves => {
                    from = semicolons::end_of_comment(line, at);
                }
                (false, "{") | (true, "}") => self.in_comment = sign == "{",
                (false, "(") => self.open_variations += 1,
                (false, ")") => self.open_variations = self.open_variations.saturating_sub(1),
                _ => {}
            }
        }
        self.body_lines += usize::from(!code.is_empty());
        let last = code.split_whitespace().next_back().unwrap_or("?");
        self.has_letters |= code.contains(char::is_alphabetic);
        let is_end = |result| self.has_letters || !results::could_be_a_turn(&result);
        self.has_result |= results::keyed_result(code).is_some()
            || last != "?" && results::result(last).is_some_and(is_end);
    }
}

pub(super) fn is_position(line: &str) -> bool {
    positions::length(line.trim_start()).is_some()
        || is_tag(line) && tags::gives_position(tags::name(line))
}
