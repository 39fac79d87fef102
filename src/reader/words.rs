//! A sentence as the words that the grammar takes.

use unicode_normalization::UnicodeNormalization;

use super::cues::is_listed;
use super::grammar::GRAMMAR;
use super::sentences::SUPERSCRIPTS;
use crate::text::decode::plain;
use crate::traits::tokens::{Token, number};

/// A shorter word has too many neighbours for a slip in it to be plain.
const SHORTEST_RESPELT: usize = 6;

pub(super) struct Words {
    pub(super) tokens: Vec<Token>,
    /// Those that the grammar does not see, in lower case.
    pub(super) fillers: Vec<String>,
    /// Each misspelt word, and what it was taken for.
    pub(super) respelt: Vec<(String, String)>,
}

/// Commas, brackets and quotation marks are dropped. Any other sign stays, and no phrase takes it.
pub(super) fn words(sentence: &str) -> Words {
    let text: String = without_footnotes(sentence).nfkc().map(plain).collect();
    let text = text
        .trim_end_matches(['.', '!', '"', ' '])
        .replace("can't", "cannot")
        .replace("n't", " not");
    let text = text.replace([',', ':', '(', ')', '"'], " ").replace(';', " ; ") + " ";
    let text = text.replace(" as well as ", " and ").replace(" as well ", " also ");
    let mut words = Words { tokens: Vec::new(), fillers: Vec::new(), respelt: Vec::new() };
    for word in text.split_whitespace().flat_map(parts) {
        if is_listed(&word, "filler") {
            words.fillers.push(word.to_lowercase());
            continue;
        }
        let mut token = Token::new(&word);
        if let Some(right) = respelling(&token) {
            words.respelt.push((word, right.text.clone()));
            token = right;
        }
        words.tokens.push(token);
    }
    words
}

/// Leaves out marks such as `[12]` and `²`.
fn without_footnotes(sentence: &str) -> String {
    let sentence = sentence.replace(SUPERSCRIPTS, "");
    let mut pieces = sentence.split('[');
    let first = pieces.next().unwrap_or_default().to_string();
    pieces.fold(first, |text, piece| match piece.split_once(']') {
        Some((mark, rest)) if text.ends_with(['.', ']']) && number(mark).is_some() => text + rest,
        _ => text + "[" + piece,
    })
}

/// Cuts "2x6-12", "anti-clockwise", "him/her" and "player's" into words.
fn parts(word: &str) -> Vec<String> {
    let is_digits = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let join = |(left, right): (&str, &str), middle: &[&str]| {
        let middle = middle.iter().map(|it| it.to_string()).collect();
        [vec![left.into()], middle, parts(right)].concat()
    };
    let halves =
        |sign: char| word.split_once(sign).filter(|it| !it.0.is_empty() && !it.1.is_empty());
    if number(&word.to_lowercase()).is_some() || word.len() > 60 {
        vec![word.into()]
    } else if let Some(sides) =
        halves('x').or(halves('X')).filter(|it| is_digits(it.0) && is_digits(it.1))
    {
        join(sides, &["x"])
    } else if let Some(sides) = halves('-') {
        // A word that was broken at the end of a line.
        if !GRAMMAR.knows(&Token::new(sides.1))
            && GRAMMAR.knows(&Token::new(&[sides.0, sides.1].concat()))
        {
            return vec![[sides.0, sides.1].concat()];
        }
        join(sides, if is_digits(sides.0) && is_digits(sides.1) { &["to"] } else { &[] })
    } else if let Some(sides) = halves('/').filter(|it| !is_digits(it.0)) {
        join(sides, &["or"])
    } else if let Some(owner) = word.strip_suffix("'s").or(word.strip_suffix("s'")) {
        vec![owner.into(), "'s".into()]
    } else {
        vec![word.into()]
    }
}

/// The known word that this one is with two neighbouring letters swapped.
fn respelling(token: &Token) -> Option<Token> {
    let letters: Vec<char> = token.text.chars().collect();
    if !(SHORTEST_RESPELT..=20).contains(&letters.len()) || GRAMMAR.knows(token) {
        return None;
    }
    let swapped = |at: usize| {
        let mut letters = letters.clone();
        letters.swap(at - 1, at);
        Token::new(&letters.into_iter().collect::<String>())
    };
    (2..letters.len()).map(swapped).find(|it| GRAMMAR.knows(it) && it.number().is_none())
}
