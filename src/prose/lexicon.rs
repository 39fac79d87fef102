//! Turns a sentence into words, each with the classes that grammar/words.txt gives it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::notation;
use super::sentences::is_superscript;
use super::vocabulary::CLASSES;
use crate::text::decode::plain;

/// Bytes in a link's address.
const LONGEST_MARK: usize = 300;

const OPPOSITES: [(&str, &str); 9] = [
    ("own", "opponent"),
    ("empty", "occupied"),
    ("clockwise", "anticlockwise"),
    ("left", "right"),
    ("leftmost", "rightmost"),
    ("inner", "outer"),
    ("next", "previous"),
    ("fewer", "more"),
    ("odd", "even"),
];

/// Each word of denial, and one that would leave the sentence without it.
const UNDENIED: [(&str, &str); 5] =
    [("not", "do"), ("never", "do"), ("cannot", "may"), ("unless", "if"), ("without", "with")];

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) word: String,
    pub(super) classes: Vec<&'static str>,
    pub(super) number: Option<u32>,
    /// A comma, a bracket or a dash stands before it.
    pub(super) is_after_pause: bool,
    /// Where the round bracket opens that it stands in.
    pub(super) bracket: Option<usize>,
    /// Where it stands in the sentence.
    pub(super) range: Range<usize>,
}

impl Token {
    pub(super) fn new(word: &str, range: Range<usize>) -> Token {
        let mut classes =
            CLASSES.get(word).or_else(|| transposed(word)).cloned().unwrap_or_default();
        // Phrases have these in words.
        classes.extend(
            [("1", "one"), ("2", "two"), ("3", "three")]
                .iter()
                .find(|it| it.0 == word)
                .map(|it| it.1),
        );
        let number = [word].iter().chain(&classes).find_map(|it| it.parse().ok());
        let number = number.filter(|&it| it < 100_000);
        Token { word: word.into(), classes, number, is_after_pause: false, bracket: None, range }
    }

    pub(super) fn is(&self, class: &str) -> bool {
        self.word == class.trim_start_matches('\'') || self.classes.contains(&class)
    }

    pub(super) fn is_any(&self, classes: &[&str]) -> bool {
        classes.iter().any(|class| self.is(class))
    }

    /// The word that would most change a rule if it stood here, if this is a word that matters.
    pub(super) fn opposite(&self, names_opponent: bool) -> Option<Token> {
        let pairs = OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let undenied = UNDENIED.iter().find(|it| self.word == it.0);
        let word = match self.number {
            Some(number) => (number + 1).to_string(),
            // Beside "the opponent", "their" may be said of either.
            None if self.word == "_other" || names_opponent && self.is("third-person") => {
                return None;
            }
            // "Two opponents" are the players.
            None if self.word == "opponents" && !self.is("possessive") => return None,
            None if self.is("opponent") && !self.is("possessive") => "player".into(),
            None if undenied.is_some() => undenied?.1.into(),
            None => pairs.into_iter().find(|it| self.is(it.0))?.1.into(),
        };
        let mut token = Token {
            is_after_pause: self.is_after_pause,
            bracket: self.bracket,
            ..Token::new(&word, self.range.clone())
        };
        token.classes.extend((self.is("own") || self.is("possessive")).then_some("possessive"));
        Some(token)
    }

    fn make_opponent(&mut self) {
        self.classes.retain(|it| ["it", "english", "possessive", "chat"].contains(it));
        self.classes.push("opponent");
    }

    pub(super) fn is_word(&self) -> bool {
        self.word.starts_with(char::is_alphanumeric)
    }
}

fn is_known(word: &str) -> bool {
    CLASSES.contains_key(word) || transposed(word).is_some() || notation::has_word(word)
}

/// The one slip that is mended, in long words only: two letters that have changed places.
fn transposed(word: &str) -> Option<&'static Vec<&'static str>> {
    let swaps = if word.len() >= 7 && word.is_ascii() { 2..word.len() } else { 0..0 };
    swaps.into_iter().find_map(|at| {
        let mut letters = word.as_bytes().to_vec();
        letters.swap(at - 1, at);
        CLASSES.get(std::str::from_utf8(&letters).ok()?)
    })
}

/// Runs of letters or of digits, and the few signs that bear on the sense.
fn pieces(sentence: &str) -> Vec<(String, Range<usize>)> {
    let mut pieces: Vec<(String, Range<usize>)> = Vec::new();
    let mut before = ' ';
    let mut skipped = 0;
    for (at, raw) in sentence.char_indices() {
        skipped = skipped.max(at + mark_length(&sentence[at..]));
        if at < skipped {
            // A soft hyphen is within its word.
            let word = pieces.last_mut().filter(|it| raw == '\u{ad}' && it.1.end == at);
            word.into_iter().for_each(|it| it.1.end = skipped);
            continue;
        }
        let (c, end) = (plain(raw), at + raw.len_utf8());
        let is_digit_next = sentence[end..].starts_with(|it: char| it.is_ascii_digit());
        let goes_on = c.is_ascii_digit() && before.is_ascii_digit()
            || (c.is_alphabetic() || c == '\'') && (before.is_alphabetic() || before == '\'');
        match (pieces.last_mut(), c) {
            (Some((word, range)), _) if goes_on && range.end == at => {
                word.extend(c.to_lowercase());
                range.end = end;
            }
            (_, '-') if before.is_ascii_digit() && is_digit_next => {
                pieces.push(("to".into(), at..end))
            }
            (_, '.' | '/') if before.is_ascii_digit() && is_digit_next => {
                pieces.push((c.into(), at..end))
            }
            (_, '×') => pieces.push(("x".into(), at..end)),
            (_, '&') => pieces.push(("and".into(), at..end)),
            (_, ';' | ':' | '?' | '<' | '>' | '+' | '=' | '≥' | '≤' | '%') => {
                pieces.push((c.into(), at..end))
            }
            _ if c.is_alphanumeric() => pieces.push((c.to_lowercase().collect(), at..end)),
            _ => {}
        }
        before = c;
    }
    // Text from a PDF has ligatures.
    pieces.iter_mut().for_each(|it| it.0 = it.0.nfkc().collect());
    pieces
}

/// The length of what the text begins with, if that is no part of the sentence: a footnote's mark,
/// the address of a link, or a soft hyphen.
fn mark_length(text: &str) -> usize {
    let is_number = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
    let until = |end| text.bytes().take(LONGEST_MARK).position(|it| it == end);
    match text.chars().next() {
        Some('[') => until(b']').filter(|&it| is_number(&text[1..it])).map_or(0, |it| it + 1),
        Some(']') if text.starts_with("](") => {
            until(b')').filter(|&it| !text[..it].contains(' ')).map_or(0, |it| it + 1)
        }
        Some(c) if c == '\u{ad}' || is_superscript(c) => c.len_utf8(),
        _ => 0,
    }
}

pub(super) fn tokens(sentence: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut read, mut bracket) = (0, None);
    for (word, range) in pieces(sentence) {
        let written = &sentence[range.clone()];
        let between = &sentence[read..range.start];
        // A link's address is in brackets too.
        let link = between.find("](").filter(|&it| mark_length(&between[it..]) > 0);
        let between = &between[link.map_or(0, |it| it + mark_length(&between[it..]))..];
        let is_dash = between.contains(['—', '–']) && between != "–" || between.contains(" - ");
        let is_after_pause = between.contains([',', '(', ')']) || is_dash;
        if let Some(at) = between.rfind(['(', ')']) {
            bracket = between[at..].starts_with('(').then_some(read + at);
        }
        read = range.end;
        let is_marker = tokens.is_empty()
            && word.len() <= 2
            && sentence[range.end..].starts_with(['.', ')'])
            && sentence[range.end + 1..].starts_with(' ');
        let words = match (word.strip_suffix("n't"), word.split_once('\'')) {
            _ if is_marker => vec![],
            (Some("ca"), _) => vec!["cannot"],
            (Some("wo"), _) => vec!["do", "not"],
            (Some(verb), _) => vec![verb, "not"],
            (_, Some(("one", "s"))) => vec!["own"],
            (_, Some((stem @ ("it" | "there" | "that" | "what" | "here" | "he" | "she"), "s"))) => {
                vec![stem, "is"]
            }
            (_, Some((stem, "s" | ""))) => vec![stem],
            (_, Some((stem, "re"))) => vec![stem, "are"],
            (_, Some((stem, ending))) => vec![stem, ending],
            _ => vec![word.as_str()],
        };
        let is_possessive = words.len() == 1 && (word.ends_with("'s") || word.ends_with("s'"));
        for (at, word) in words.into_iter().enumerate() {
            let is_after_pause = is_after_pause && at == 0;
            let mut token = Token { is_after_pause, bracket, ..Token::new(word, range.clone()) };
            if let Some(last) = tokens.last().filter(|_| !is_after_pause)
                && let Some(joined) = joined(last, &token, between == "-")
            {
                token = Token { is_after_pause: last.is_after_pause, bracket, ..joined };
                tokens.pop();
            } else if is_dash
                && token.is("clockwise")
                && tokens.last().is_some_and(|it| it.word == "counter")
            {
                // "Counter - clockwise" may be either way.
                token.classes = vec!["about-direction", "sign"];
                token.word.insert(0, '-');
            }
            token.classes.extend(is_possessive.then_some("possessive"));
            token.classes.extend(tokens.last().filter(|it| it.word == "the").map(|_| "definite"));
            if !is_known(&token.word) && token.number.is_none() && token.is_word() {
                token.classes.push("foreign");
            }
            if written.starts_with(char::is_uppercase) && token.is_any(&["foreign", "store-name"]) {
                token.classes.push("name");
            }
            if tokens.is_empty() && written.starts_with(|c: char| !c.is_ascii()) {
                token.classes.push("garbled");
            }
            if !token.is("sign") && !token.is("about-exception") && token.number.is_none() {
                token.classes.push("chat");
            }
            tokens.push(token);
        }
    }
    // Beside "you", "their" is the opponent's and "he" is not the mover, unless both are spoken of.
    let has = |class| tokens.iter().any(|it| it.is(class));
    let is_of_things = |next: &Token| {
        next.is_any(&["of", "is-noun", "next", "own"]) && !next.is_any(&["player", "you"])
    };
    let names_all = tokens
        .windows(2)
        .any(|it| it[0].is("every-person") && (it[0].is("player") || !is_of_things(&it[1])));
    if has("second-person") && !names_all {
        tokens.iter_mut().filter(|it| it.is("third-person")).for_each(Token::make_opponent);
    }
    // "She" and "he" in one sentence are the two players, unless they are joined by "or".
    let is_gendered = |it: &Token| it.is_any(&["of-him", "of-her"]);
    let is_joined = |it: &[Token]| {
        is_gendered(&it[0])
            && it[1..].iter().any(is_gendered)
            && (it[1].is("or")
                || is_gendered(&it[1])
                    && it[1].range.start == it[0].range.end + 1
                    && !sentence[it[0].range.end..].starts_with(' '))
    };
    if !tokens.windows(3).any(is_joined)
        && !tokens.iter().any(|it| it.is("opponent"))
        && let Some(first) = tokens.iter().find(|it| is_gendered(it))
    {
        let other = if first.is("of-him") { "of-her" } else { "of-him" };
        tokens.iter_mut().filter(|it| it.is(other)).for_each(Token::make_opponent);
    }
    // "I" is the mover, unless somebody else is.
    let has = |classes| tokens.iter().any(|it| it.is_any(classes));
    let is_onlooker =
        has(&["second-person", "pronoun"][..]) || has(&["his", "her"]) && !has(&["i"]);
    if has(&["i"]) && !is_onlooker {
        let others = tokens.iter_mut().filter(|it| it.is("of-him") || it.is("of-her"));
        others.for_each(Token::make_opponent);
    }
    for token in tokens.iter_mut().filter(|it| it.is("first-person")) {
        let is_possessive = token.is_any(&["my", "mine"]);
        token.classes.extend(match (is_onlooker, is_possessive) {
            (true, true) => &["opponent", "possessive", "leads-noun"][..],
            (true, false) => &["opponent"],
            (false, true) => &["own", "yours", "leads-noun"],
            (false, false) => &["player", "him"],
        });
    }
    tokens
}

/// "anti-clockwise" and "twenty-five" are one word each, as is one that was broken at a line's end.
fn joined(first: &Token, second: &Token, has_hyphen: bool) -> Option<Token> {
    let range = first.range.start..second.range.end;
    let is_spelt = |token: &Token| token.word.starts_with(char::is_alphabetic);
    if range.len() > first.range.len() + second.range.len() + 3
        || !is_spelt(first)
        || !is_spelt(second)
    {
        return None;
    }
    match (first.number, second.number) {
        (Some(tens @ 20..), Some(units @ 1..10)) => {
            Some(Token::new(&(tens + units).to_string(), range))
        }
        _ => {
            let word = format!("{}{}", first.word, second.word);
            let is_broken = has_hyphen && !(is_known(&first.word) && is_known(&second.word));
            Some(Token::new(&word, range))
                .filter(|it| it.is("is-compound") || is_broken && is_known(&word))
        }
    }
}
