//! The kinds of blank, and what may fill each.

use super::tokens::{Token, after, tokens};
use crate::text::words::list;

/// Items in one list. Each becomes a check of its own.
const ITEMS: usize = 120;
/// A wider range is tried at its ends, and as a whole.
const WIDEST_RANGE: u32 = 8;

/// An account's name for a pit, and ours.
pub(crate) type Names = [(String, String)];

#[derive(Debug)]
pub(crate) enum Kind {
    Choice(Vec<Filling>),
    Number,
    /// Alternatives, as in "2 or 3".
    Counts,
    /// One for each pit of a row.
    Numbers,
    Pit,
    Moves,
    /// What is where, as in "2 in each pit and 7 in D".
    Heaps,
}

/// What fills a blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Filling {
    pub(crate) words: String,
    /// What stands for it in claims and rules: `{blank}`, `{blank.2}` and so on.
    pub(super) codes: Vec<String>,
    /// The same for each of its items, in lines that have `{each blank}`.
    pub(super) items: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Count {
    Exactly(u32),
    Between(u32, u32),
    AtLeast(u32),
    AtMost(u32),
    Even,
    Odd,
}

type Read<'a, T> = Option<(T, &'a [Token])>;

impl Kind {
    pub(super) fn built_in(name: &str) -> Option<Kind> {
        Some(match name {
            "number" => Kind::Number,
            "counts" => Kind::Counts,
            "numbers" => Kind::Numbers,
            "pit" => Kind::Pit,
            "moves" => Kind::Moves,
            "heaps" => Kind::Heaps,
            _ => return None,
        })
    }

    /// How a person fills it.
    pub(crate) fn hint(&self) -> String {
        match self {
            Kind::Choice(choices) => {
                let words = choices.iter().map(|it| it.words.as_str());
                words
                    .map(|it| if it.is_empty() { "(nothing)" } else { it })
                    .collect::<Vec<_>>()
                    .join(" | ")
            }
            Kind::Number => "a number".into(),
            Kind::Counts => {
                "all the counts, as in: 4 | 2 or 3 | 2 to 5 | 3 or 5 or more | an even number"
                    .into()
            }
            Kind::Numbers => "a number for each pit, as in: 0, 1, 2, 2".into(),
            Kind::Pit => "the name of a pit".into(),
            Kind::Moves => "the pits played, as in: F | F then c".into(),
            Kind::Heaps => {
                "as in: the usual start | 2 in each pit, 7 in D and 5 in South's store | \
                            c claimed by South | the position 4-4-4-4-4-4-4-4-4-4-4-4-0-0-S"
                    .into()
            }
        }
    }

    /// Each way to fill the blank from the front of some words, with the words that are left.
    pub(super) fn read<'a>(
        &self,
        words: &'a [Token],
        names: &Names,
    ) -> Vec<(Filling, &'a [Token])> {
        match self {
            Kind::Choice(choices) => {
                let fits = |it: &Filling| Some((it.clone(), after(words, &tokens(&it.words))?));
                choices.iter().filter_map(fits).collect()
            }
            Kind::Number => {
                number(words).map(|(it, rest)| (Filling::number(it), rest)).into_iter().collect()
            }
            Kind::Pit => pit(words, names).into_iter().collect(),
            Kind::Counts => lists(words, &[", or", ",", "or"], count, Filling::counts),
            Kind::Numbers => lists(words, &[", and", ",", "and"], number, Filling::numbers),
            Kind::Moves => {
                lists(words, &[", then", "then"], |it| played(it, names), Filling::moves)
            }
            Kind::Heaps => {
                lists(words, &[", and", ",", "and"], |it| heap(it, names), Filling::heaps)
            }
        }
    }

    /// The filling that these words are, all of them.
    pub(crate) fn filling(&self, text: &str, names: &Names) -> Option<Filling> {
        let words = tokens(if text == "-" { "" } else { text });
        self.read(&words, names).into_iter().find(|it| it.1.is_empty()).map(|it| it.0)
    }
}

/// A list may end after any of its items, since a comma also ends a clause.
fn lists<'a, T>(
    mut words: &'a [Token],
    joiners: &[&str],
    item: impl Fn(&'a [Token]) -> Read<'a, T>,
    filling: fn(&[T]) -> Filling,
) -> Vec<(Filling, &'a [Token])> {
    let (mut items, mut found) = (Vec::new(), Vec::new());
    while let Some((next, rest)) = item(words).filter(|_| items.len() < ITEMS) {
        items.push(next);
        found.push((filling(&items), rest));
        let Some(more) = joiners.iter().find_map(|it| skip(rest, it)) else { break };
        words = more;
    }
    found
}

fn skip<'a>(words: &'a [Token], phrase: &str) -> Option<&'a [Token]> {
    after(words, &tokens(phrase))
}

fn number(words: &[Token]) -> Read<'_, u32> {
    Some((words.first()?.number()?, &words[1..]))
}

fn count(words: &[Token]) -> Read<'_, Count> {
    let parities = [("an even number", Count::Even), ("an odd number", Count::Odd)];
    if let Some(found) = parities.iter().find_map(|it| Some((it.1, skip(words, it.0)?))) {
        return Some(found);
    }
    let (first, rest) = number(words)?;
    let range = skip(rest, "to").and_then(number).filter(|it| first < it.0);
    (range.map(|(last, rest)| (Count::Between(first, last), rest)))
        .or_else(|| Some((Count::AtLeast(first), skip(rest, "or more")?)))
        .or_else(|| Some((Count::AtMost(first), skip(rest, "or fewer")?)))
        .or(Some((Count::Exactly(first), rest)))
}

/// By the account's name, or else by ours.
fn pit<'a>(words: &'a [Token], names: &Names) -> Read<'a, Filling> {
    let named = names.iter().filter_map(|(theirs, ours)| {
        let name = tokens(theirs);
        let is_named = name.iter().zip(words).all(|(a, b)| a.text == b.text);
        Some((Filling::plain(theirs, ours), words.get(name.len()..).filter(|_| is_named)?))
    });
    named.min_by_key(|it| it.1.len()).or_else(|| {
        let name = &words.first()?.text;
        let digits = name.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
        digits
            .bytes()
            .all(|it| it.is_ascii_digit())
            .then(|| (Filling::plain(name, name), &words[1..]))
    })
}

/// A pit, perhaps with the answers to choices, as in `A:cw`.
fn played<'a>(words: &'a [Token], names: &Names) -> Read<'a, Filling> {
    let Some((name, answers)) = words.first()?.text.split_once(':') else {
        return pit(words, names);
    };
    let ours = &pit(&[Token::new(name)], names)?.0.codes[0];
    let is_plain = answers.chars().all(|c| c.is_alphanumeric() || ":_".contains(c));
    is_plain.then(|| (Filling::plain(&words[0].text, &format!("{ours}:{answers}")), &words[1..]))
}

/// Its codes set it up in a worked example, and say that it is so.
fn heap<'a>(words: &'a [Token], names: &Names) -> Read<'a, Filling> {
    let found = |said: String, set_up: String, test: String, rest| {
        Some((Filling { words: said, codes: vec![set_up, test], items: Vec::new() }, rest))
    };
    if let Some(rest) = skip(words, "the usual start") {
        return found("the usual start".into(), String::new(), String::new(), rest);
    }
    if let Some([position, rest @ ..]) = skip(words, "the position") {
        let text = &position.text;
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-/".contains(c));
        return found(format!("the position {text}"), format!("from {text}"), String::new(), rest)
            .filter(|_| is_plain);
    }
    if let Some((seeds, rest)) = number(words)
        && let Some(rest) = skip(rest, "in").or_else(|| skip(rest, "seeds in"))
    {
        let places = [
            ("each pit", "board"),
            ("South's store", "south's store"),
            ("North's store", "north's store"),
        ];
        let place =
            places.iter().find_map(|it| Some((Filling::plain(it.0, it.1), skip(rest, it.0)?)));
        let (Filling { words, codes, .. }, rest) = place.or_else(|| pit(rest, names))?;
        let (every, place) = (if codes[0] == "board" { "every pit in " } else { "" }, &codes[0]);
        let test = format!("{every}{place} holds {seeds}");
        return found(format!("{seeds} in {words}"), format!("put {seeds} in {place}"), test, rest);
    }
    let (Filling { words, codes, .. }, rest) = pit(words, names)?;
    let rest = skip(rest, "claimed by")?;
    let (player, rest) = ["South", "North"].iter().find_map(|it| Some((it, skip(rest, it)?)))?;
    let test = format!("{} is in {player}'s claims", codes[0]);
    found(
        format!("{words} claimed by {player}"),
        format!("{player} claims {}", codes[0]),
        test,
        rest,
    )
}

impl Count {
    fn words(&self) -> String {
        match self {
            Count::AtLeast(least) => format!("{least} or more"),
            Count::AtMost(most) => format!("{most} or fewer"),
            _ => self.code(),
        }
    }

    fn code(&self) -> String {
        match self {
            Count::Exactly(count) => count.to_string(),
            Count::Between(least, most) => format!("{least} to {most}"),
            Count::AtLeast(least) => format!("at least {least}"),
            Count::AtMost(most) => format!("at most {most}"),
            Count::Even => "an even number".into(),
            Count::Odd => "an odd number".into(),
        }
    }

    /// Each is tried alone, so that a sentence does not hold on the strength of its commonest count.
    fn parts(&self) -> Vec<Count> {
        match *self {
            Count::Between(least, most) if most - least < WIDEST_RANGE => {
                (least..=most).map(Count::Exactly).collect()
            }
            Count::Between(least, most) => vec![Count::Exactly(least), Count::Exactly(most), *self],
            Count::AtLeast(edge) | Count::AtMost(edge) => vec![Count::Exactly(edge), *self],
            _ => vec![*self],
        }
    }

    fn first(&self) -> u32 {
        match *self {
            Count::Exactly(it) | Count::Between(it, _) | Count::AtLeast(it) | Count::AtMost(it) => {
                it
            }
            Count::Even => 2,
            Count::Odd => 1,
        }
    }
}

impl Filling {
    fn plain(words: &str, code: &str) -> Filling {
        Filling { words: words.into(), codes: vec![code.into()], items: Vec::new() }
    }

    /// The second code is the next number.
    pub(super) fn number(number: u32) -> Filling {
        let codes = vec![number.to_string(), (number + 1).to_string()];
        Filling { words: number.to_string(), codes, items: Vec::new() }
    }

    /// The second code is the first number that it admits.
    pub(super) fn counts(counts: &[Count]) -> Filling {
        let codes = vec![list(counts.iter().map(Count::code), "or"), counts[0].first().to_string()];
        let items = counts.iter().flat_map(Count::parts).map(|it| vec![it.code()]).collect();
        Filling { words: list(counts.iter().map(Count::words), "or"), codes, items }
    }

    /// Its code is its length. An item is a stretch of equal numbers, and their places.
    pub(super) fn numbers(numbers: &[u32]) -> Filling {
        let mut end = 0;
        let stretch = |same: &[u32]| {
            end += same.len();
            let first = if same.len() > 1 {
                format!("{} to ", end + 1 - same.len())
            } else {
                String::new()
            };
            vec![same[0].to_string(), format!("{first}{end}")]
        };
        let words: Vec<_> = numbers.iter().map(u32::to_string).collect();
        let items = numbers.chunk_by(|a, b| a == b).map(stretch).collect();
        Filling { words: words.join(", "), codes: vec![numbers.len().to_string()], items }
    }

    fn moves(moves: &[Filling]) -> Filling {
        let (words, codes): (Vec<_>, Vec<_>) =
            moves.iter().map(|it| (&*it.words, &*it.codes[0])).unzip();
        Filling::plain(&words.join(" then "), &codes.join(" "))
    }

    fn heaps(heaps: &[Filling]) -> Filling {
        let items = heaps.iter().map(|it| it.codes.clone()).collect();
        Filling { words: list(heaps.iter().map(|it| &it.words), "and"), codes: Vec::new(), items }
    }
}
