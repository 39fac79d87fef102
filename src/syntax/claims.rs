//! The tree of a file of claims, and how it is built.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::ast::{Example, Word};
use super::layout::{self, Line};
use super::node::{Node, Rule};
use super::properties::{Given, Property, properties, said};
use super::statements::{example, nothing_under};

use crate::diagnostic::{Mistake, Span};

#[derive(Clone, Debug, Default)]
pub(crate) struct ClaimsFile {
    /// The account, as the person who wrote the file cites it.
    pub(crate) citation: Option<String>,
    /// Where that is said, and each `glossed by` line.
    pub(crate) citation_span: Option<Span>,
    pub(crate) glossers: Vec<Word>,
    /// The account's name for a pit, and ours.
    pub(crate) names: Vec<(String, String)>,
    pub(crate) claims: Vec<Claim>,
}

/// What a stretch of a description says about how the game behaves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub(crate) quote: Word,
    /// The last words of a passage that begins with the quote.
    pub(crate) until: Option<Word>,
    /// From `claim` to the end of the last line under it.
    pub(crate) span: Span,
    pub(crate) glosser: Option<String>,
    pub(crate) by_reader: bool,
    pub(crate) is_background: bool,
    pub(crate) is_optional: bool,
    /// Why it is set aside, if it is.
    pub(crate) aside: Option<String>,
    pub(crate) unread: Vec<String>,
    pub(crate) glosses: Vec<Gloss>,
    pub(crate) checks: Vec<Check>,
    /// Ways to take the sentence, of which a ruleset need follow only one.
    pub(crate) readings: Vec<String>,
    /// Its lines that a form can stand for, outside any reading.
    pub(crate) sayings: Vec<(Span, Saying)>,
}

/// A line under a claim that is no code.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub(crate) enum Saying {
    Means(String),
    Background,
    Optional,
    Aside(String),
    Unread(String),
}

/// A `means` line.
#[derive(Clone, Debug)]
pub(crate) struct Gloss {
    pub(crate) sentence: Word,
    pub(crate) reading: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub(crate) kind: CheckKind,
    /// The reading that it belongs to; `None` if to all.
    pub(crate) reading: Option<usize>,
    /// The gloss that it comes from; `None` if it was written out.
    pub(crate) gloss: Option<usize>,
}

/// Sizes that are alternatives. None at all stands for any.
pub(crate) type Sizes = Vec<RangeInclusive<usize>>;

#[derive(Clone, Debug)]
pub(crate) enum CheckKind {
    Board {
        rows: Sizes,
        columns: Sizes,
    },
    Players(Sizes),
    /// Who moves when an opening race is over.
    Race {
        first_starts: bool,
    },
    Store {
        on_right: bool,
    },
    /// The game is won by the first to so many rounds, or to margins that add up to so many seeds.
    Match {
        target: i32,
        counts_rounds: bool,
    },
    Example(Example),
    Property(Box<Property>),
}

impl Claim {
    /// Whether nothing is said under it yet, so that the reader speaks for its sentence.
    pub(crate) fn is_open(&self) -> bool {
        let is_marked = self.is_background || self.is_optional || self.aside.is_some();
        !is_marked && self.unread.is_empty() && self.glosses.is_empty() && self.checks.is_empty()
    }
}

/// Parses all that it can of a file, and records a mistake for every line that it cannot.
pub(crate) fn parse(file: usize, text: &str, mistakes: &mut Vec<Mistake>) -> ClaimsFile {
    let (mut parsed, mut glosser) = (ClaimsFile::default(), None);
    for line in layout::lines(file, text, mistakes) {
        let Some(node) = Node::parse(Rule::quote_line, &line, mistakes) else { continue };
        let mut parts = node.parts();
        let first = parts.one().quoted();
        match node.rule() {
            Rule::quote => {
                let until = parts.optional(Rule::text).map(|it| it.quoted());
                let (by_reader, glosser) = (parts.flag(Rule::by_reader), glosser.clone());
                let blank = Claim { quote: first, until, by_reader, glosser, ..Claim::default() };
                parsed.claims.push(claim(blank, &line, mistakes));
                continue;
            }
            Rule::citation if parsed.citation.is_some() => {
                mistakes.push(Mistake::new(node.span(), "the source is named twice"));
            }
            Rule::citation => {
                (parsed.citation, parsed.citation_span) = (Some(first.text), Some(line.whole()))
            }
            Rule::glosser => {
                glosser = Some(first.text.clone());
                parsed.glossers.push(Word { span: line.whole(), ..first });
            }
            _ => add_names(&mut parsed.names, &first, &parts.one().quoted(), mistakes),
        }
        nothing_under(&line, mistakes);
    }
    parsed
}

/// The checks of a text that holds what goes under one claim, as the meaning of a trait does.
pub(crate) fn checks(file: usize, text: &str, mistakes: &mut Vec<Mistake>) -> Vec<CheckKind> {
    let mut claim = Claim::default();
    for line in layout::lines(file, text, mistakes) {
        add(&mut claim, &line, None, mistakes);
    }
    claim.checks.into_iter().map(|it| it.kind).collect()
}

fn add_names(
    names: &mut Vec<(String, String)>,
    theirs: &Word,
    ours: &Word,
    mistakes: &mut Vec<Mistake>,
) {
    // With commas, a name may have several words.
    let listed = |text: &str| -> Vec<String> {
        let names = text.split(if text.contains(',') { ',' } else { ' ' }).map(str::trim);
        names.filter(|it| !it.is_empty()).map(String::from).collect()
    };
    let (mut given, usual) = (listed(&theirs.text), listed(&ours.text));
    if usual.len() == 1 {
        given = vec![theirs.text.clone()];
    }
    if given.len() != usual.len() {
        let message = format!("there are {} names for {} pits", given.len(), usual.len());
        return mistakes.push(Mistake::new(theirs.span, message));
    }
    for (name, pit) in given.into_iter().zip(usual) {
        if names.iter().any(|it| it.0 == name) {
            mistakes.push(Mistake::new(theirs.span, format!("`{name}` names two pits")));
        }
        names.push((name, pit));
    }
}

fn claim(mut claim: Claim, line: &Line, mistakes: &mut Vec<Mistake>) -> Claim {
    let last = std::iter::successors(Some(line), |it| it.children.last()).last().unwrap_or(line);
    claim.span = line.whole().to(last.whole());
    line.children.iter().for_each(|child| add(&mut claim, child, None, mistakes));
    let is_excused = claim.is_background || claim.aside.is_some();
    if is_excused && !(claim.checks.is_empty() && claim.glosses.is_empty()) {
        let message = "a sentence that is background or set aside can have no checks";
        mistakes.push(Mistake::new(claim.quote.span, message));
    }
    claim
}

fn add(claim: &mut Claim, line: &Line, reading: Option<usize>, mistakes: &mut Vec<Mistake>) {
    let Some(node) = Node::parse(Rule::claim_line, line, mistakes) else { return };
    let mut parts = node.parts();
    let mut check = |kind| claim.checks.push(Check { kind, reading, gloss: None });
    match node.rule() {
        Rule::property | Rule::worked => {
            let found = match node.rule() {
                Rule::worked => worked_example(line, mistakes),
                _ => properties(&node, line, mistakes),
            };
            return found.into_iter().for_each(|it| check(CheckKind::Property(it.into())));
        }
        Rule::example => {
            let title = parts.one().quoted();
            return check(CheckKind::Example(example(title, line, &mut Vec::new(), mistakes)));
        }
        Rule::reading if reading.is_some() || line.children.is_empty() => {
            let message = "a reading needs checks indented below it, and holds no other reading";
            return mistakes.push(Mistake::new(node.span(), message));
        }
        Rule::reading => {
            let reading = Some(claim.readings.len());
            claim.readings.push(parts.one().quoted().text);
            return line.children.iter().for_each(|child| add(claim, child, reading, mistakes));
        }
        Rule::size => {
            check(CheckKind::Board { rows: sizes(&parts.one()), columns: sizes(&parts.one()) });
        }
        Rule::seats => check(CheckKind::Players(sizes(&parts.one()))),
        Rule::finisher => {
            check(CheckKind::Race { first_starts: node.lower().starts_with("first") })
        }
        Rule::store_side => check(CheckKind::Store { on_right: parts.flag(Rule::right) }),
        Rule::match_length => check(CheckKind::Match {
            target: parts.one().integer(),
            counts_rounds: parts.flag(Rule::match_rounds),
        }),
        kind => {
            let quoted = parts.optional(Rule::text).map(|it| it.quoted()).unwrap_or_default();
            let saying = match kind {
                Rule::gloss => Saying::Means(quoted.text.clone()),
                Rule::aside => Saying::Aside(quoted.text.clone()),
                Rule::unread => Saying::Unread(quoted.text.clone()),
                _ if node.lower() == "optional" => Saying::Optional,
                _ => Saying::Background,
            };
            match saying {
                Saying::Means(_) => claim.glosses.push(Gloss { sentence: quoted, reading }),
                Saying::Aside(_) => claim.aside = Some(quoted.text),
                Saying::Unread(_) => claim.unread.push(quoted.text),
                Saying::Optional => claim.is_optional = true,
                Saying::Background => claim.is_background = true,
            }
            claim.sayings.extend(reading.is_none().then(|| (line.whole(), saying)));
        }
    }
    nothing_under(line, mistakes);
}

/// Properties that are tried on one move in one position.
fn worked_example(line: &Line, mistakes: &mut Vec<Mistake>) -> Vec<Property> {
    let (mut given, mut found, known) = (Given::default(), Vec::new(), mistakes.len());
    for child in &line.children {
        let Some(node) = Node::parse(Rule::worked_line, child, mistakes) else { continue };
        let mut parts = node.parts();
        match node.rule() {
            Rule::property => {
                found.extend(properties(&node, child, mistakes));
                continue;
            }
            Rule::given_from => given.position = Some(parts.one().verbatim()),
            Rule::given_seeds => given.seeds.push((parts.one().integer(), said(parts.one()))),
            Rule::given_claim => {
                given.claims.push((parts.one().seat(), said(parts.one())));
            }
            _ => given.moves.extend(parts.one().raw().split(' ').map(String::from)),
        }
        nothing_under(child, mistakes);
    }
    if found.is_empty() && mistakes.len() == known {
        let help = "indent an occasion such as `on moving` below it, and a demand below that";
        mistakes.push(Mistake::new(line.whole(), "nothing is expected here").help(help));
    }
    let given = Some(Arc::new(given));
    found.into_iter().map(|it| Property { given: given.clone(), ..it }).collect()
}

fn sizes(node: &Node) -> Sizes {
    let range = |node: Node| {
        let ends: Vec<_> = node.parts().map(|end| end.integer() as usize).collect();
        let (first, last) = (ends[0], ends[ends.len() - 1]);
        first.min(last)..=first.max(last)
    };
    node.parts().map(range).collect()
}
