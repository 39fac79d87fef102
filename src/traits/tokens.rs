//! Words, as trait sentences are compared.

use crate::text::decode::plain;

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// No board holds more, and sums of such numbers stay within what a rule may mention.
const LARGEST: u32 = crate::limits::SEEDS as u32;

#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// As written, since letter case tells pits apart.
    pub(crate) text: String,
    /// In lower case and the singular, with a number in digits.
    pub(crate) key: String,
}

impl Token {
    pub(crate) fn new(text: &str) -> Token {
        let lower = text.to_lowercase();
        let key = number(&lower).map_or_else(|| singular(&lower).into(), |it| it.to_string());
        Token { text: text.into(), key }
    }

    pub(crate) fn number(&self) -> Option<u32> {
        number(&self.key)
    }
}

fn singular(word: &str) -> &str {
    let word = word.strip_suffix("(s)").unwrap_or(word);
    let is_plural = |stem: &&str| stem.len() > 2 && !stem.ends_with(['s', '\'']);
    word.strip_suffix('s').filter(is_plural).unwrap_or(word)
}

/// In digits, or in words up to ninety-nine.
pub(crate) fn number(word: &str) -> Option<u32> {
    let place = |words: &[&str], word| words.iter().position(|it| *it == word).map(|it| it as u32);
    let tens = |word| place(&TENS, word).map(|it| 10 * (it + 2));
    if word.bytes().all(|it| it.is_ascii_digit()) {
        return word.parse().ok().filter(|it| *it <= LARGEST);
    }
    match word.split_once('-') {
        Some((ten, unit)) => Some(tens(ten)? + place(&UNITS[1..10], unit)? + 1),
        None => place(&UNITS, word).or_else(|| tens(word)),
    }
}

/// Commas are words too. A last full stop is none.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let text: String = text.chars().map(plain).collect();
    let text = text.trim().strip_suffix('.').unwrap_or(&text).replace(',', " , ");
    text.split_whitespace().map(Token::new).collect()
}

/// What follows these words at the front of some tokens.
pub(crate) fn after<'a>(tokens: &'a [Token], words: &[Token]) -> Option<&'a [Token]> {
    let (front, rest) = tokens.split_at_checked(words.len())?;
    front.iter().zip(words).all(|(a, b)| a.key == b.key).then_some(rest)
}
