//! Reads the files of grammar/phrases into patterns.

use std::iter::Peekable;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

const PHRASES: [&str; 14] = [
    include_str!("../../grammar/phrases/bonds.txt"),
    include_str!("../../grammar/phrases/chains.txt"),
    include_str!("../../grammar/phrases/clauses.txt"),
    include_str!("../../grammar/phrases/effects.txt"),
    include_str!("../../grammar/phrases/endings.txt"),
    include_str!("../../grammar/phrases/landing.txt"),
    include_str!("../../grammar/phrases/names.txt"),
    include_str!("../../grammar/phrases/pits.txt"),
    include_str!("../../grammar/phrases/rounds.txt"),
    include_str!("../../grammar/phrases/seeds.txt"),
    include_str!("../../grammar/phrases/setup.txt"),
    include_str!("../../grammar/phrases/sowing.txt"),
    include_str!("../../grammar/phrases/things.txt"),
    include_str!("../../grammar/phrases/wording.txt"),
];

/// The kinds that are built in: any number, and a large one.
pub(super) const NUMBERS: [&str; 2] = ["<n>", "<large>"];

pub(super) enum Pattern {
    /// A class, or after `'` just that word; or several, joined by `+`, that one word must all be in.
    Word(Vec<&'static str>),
    /// A kind of phrase, and its number among those of the form.
    Kind(&'static str, usize),
    Sequence(Vec<Pattern>),
    /// Its members in any order, with `<glue>` between them.
    Bag(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Optional(Box<Pattern>),
    Repeated(Box<Pattern>),
}

pub(super) struct Form {
    pub(super) pattern: Pattern,
    pub(super) meaning: &'static str,
    /// It is used only where nothing plainer will do.
    pub(super) is_strained: bool,
}

pub(super) static KINDS: LazyLock<FxHashMap<&str, Vec<Form>>> = LazyLock::new(|| {
    let (mut kinds, mut kind) = (FxHashMap::<_, Vec<_>>::default(), "");
    let lines = PHRASES.iter().flat_map(|it| it.lines());
    for line in lines.filter(|it| !it.trim().is_empty() && !it.trim().starts_with('#')) {
        if line.starts_with('<') {
            kind = line.trim();
            continue;
        }
        let (pattern, meaning) =
            line.split_once("=>").or(line.split_once("~>")).unwrap_or((line, "$*"));
        let is_sign = |c| "()[]{}|&".contains(c);
        let pieces = pattern.split_whitespace().flat_map(|it| it.split_inclusive(is_sign));
        let pieces = pieces.flat_map(|it| {
            let (word, sign) = it.split_at(it.len() - usize::from(it.ends_with(is_sign)));
            [word, sign].into_iter().filter(|it| !it.is_empty())
        });
        let pattern = choice(&mut pieces.peekable(), &mut 0, None)
            .unwrap_or_else(|| panic!("a bracket has no partner in: {line}"));
        kinds.entry(kind).or_default().push(Form {
            pattern,
            meaning: meaning.trim(),
            is_strained: line.contains("~>"),
        });
    }
    kinds
});

type Words = FxHashSet<&'static str>;
type Openers = FxHashMap<&'static str, Vec<Words>>;

/// The words that each form of each kind can begin with, so that most need not be tried.
pub(super) static OPENERS: LazyLock<Openers> = LazyLock::new(|| {
    let mut known = Openers::default();
    KINDS.keys().for_each(|kind| learn_openers(kind, &mut known));
    known
});

fn learn_openers(kind: &'static str, known: &mut Openers) {
    if !known.contains_key(kind) {
        let forms = KINDS.get(kind).unwrap_or_else(|| panic!("there is no kind {kind}"));
        let forms = forms.iter().map(|form| {
            let mut words = Words::default();
            form.pattern.opens(&mut words, known);
            words
        });
        let forms = forms.collect();
        known.insert(kind, forms);
    }
}

impl Pattern {
    /// Adds the words that it can begin with.
    fn opens(&self, words: &mut Words, known: &mut Openers) {
        match self {
            Pattern::Word(classes) => {
                words.extend(classes.first().map(|it| it.trim_start_matches('\'')))
            }
            Pattern::Kind(kind, _) if NUMBERS.contains(kind) => words.extend(["<n>"]),
            Pattern::Kind(kind, _) => {
                learn_openers(kind, known);
                words.extend(known[kind].iter().flatten());
            }
            Pattern::Sequence(all) => {
                let first_needed = all.iter().position(|it| !it.is_omissible());
                all.iter()
                    .take(first_needed.map_or(all.len(), |it| it + 1))
                    .for_each(|it| it.opens(words, known));
            }
            Pattern::Bag(all) | Pattern::Choice(all) => {
                all.iter().for_each(|it| it.opens(words, known))
            }
            Pattern::Optional(one) | Pattern::Repeated(one) => one.opens(words, known),
        }
    }

    pub(super) fn is_omissible(&self) -> bool {
        match self {
            Pattern::Word(_) | Pattern::Kind(..) => false,
            Pattern::Sequence(all) | Pattern::Bag(all) => all.iter().all(Pattern::is_omissible),
            Pattern::Choice(all) => all.iter().any(Pattern::is_omissible),
            Pattern::Optional(_) | Pattern::Repeated(_) => true,
        }
    }

    fn narrow(&mut self, class: &'static str) {
        match self {
            Pattern::Word(classes) => classes.push(class),
            Pattern::Choice(all) => all.iter_mut().for_each(|it| it.narrow(class)),
            _ => panic!("only words can be in the class {class}"),
        }
    }

    fn leaves(&self) -> Vec<&Pattern> {
        match self {
            Pattern::Word(_) | Pattern::Kind(..) => vec![self],
            Pattern::Sequence(all) | Pattern::Bag(all) | Pattern::Choice(all) => {
                all.iter().flat_map(Pattern::leaves).collect()
            }
            Pattern::Optional(one) | Pattern::Repeated(one) => one.leaves(),
        }
    }
}

/// Whether some phrase has this very word.
pub(super) fn has_word(word: &str) -> bool {
    static WORDS: LazyLock<Words> = LazyLock::new(|| {
        let leaves = KINDS.values().flatten().flat_map(|it| it.pattern.leaves());
        leaves
            .flat_map(|it| if let Pattern::Word(all) = it { &all[..] } else { &[] })
            .copied()
            .collect()
    });
    WORDS.contains(word)
}

fn joined(mut parts: Vec<Pattern>, join: fn(Vec<Pattern>) -> Pattern) -> Pattern {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

/// `|` binds less tightly than `&`, and that less than a sequence.
fn choice(
    pieces: &mut Peekable<impl Iterator<Item = &'static str>>,
    kinds: &mut usize,
    closer: Option<&str>,
) -> Option<Pattern> {
    let (mut choices, mut members, mut sequence) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        let piece = pieces.next();
        if piece == closer || matches!(piece, Some("|" | "&")) {
            members.push(joined(std::mem::take(&mut sequence), Pattern::Sequence));
            if piece != Some("&") {
                choices.push(joined(std::mem::take(&mut members), Pattern::Bag));
            }
            if piece == closer {
                return Some(joined(choices, Pattern::Choice));
            }
            continue;
        }
        // `(a|b)+c` is `a+c|b+c`.
        if let Some(class) = piece?.strip_prefix('+').filter(|it| !it.is_empty()) {
            sequence.last_mut()?.narrow(class);
            continue;
        }
        sequence.push(match piece? {
            ")" | "]" | "}" => return None,
            "(" => choice(pieces, kinds, Some(")"))?,
            "[" => Pattern::Optional(choice(pieces, kinds, Some("]"))?.into()),
            "{" => Pattern::Repeated(choice(pieces, kinds, Some("}"))?.into()),
            kind if kind.starts_with('<') && kind.len() > 1 => {
                *kinds += 1;
                Pattern::Kind(kind, *kinds)
            }
            "+" => Pattern::Word(vec!["+"]),
            word => Pattern::Word(word.split('+').collect()),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::{Form, KINDS, NUMBERS, Pattern};

    /// Kinds that only test for some words, and mean nothing by them.
    const TESTS: [&str; 4] = ["<tell>", "<bond>", "<clause-bond>", "<any-word>"];

    fn parts(form: &Form) -> Vec<(&'static str, usize)> {
        let kind =
            |it: &Pattern| if let Pattern::Kind(it, at) = it { Some((*it, *at)) } else { None };
        form.pattern.leaves().into_iter().filter_map(kind).collect()
    }

    fn is_used(form: &Form, part: usize) -> bool {
        form.meaning.contains("$*") || form.meaning.contains(&format!("${part}"))
    }

    /// Whether a phrase of the kind can mean anything.
    fn means(kind: &str, within: &[&str]) -> bool {
        let says = |form: &Form| {
            form.meaning.contains(char::is_alphabetic)
                || !form.meaning.contains('$') && !form.meaning.is_empty()
                || parts(form).iter().any(|it| means(it.0, &[within, &[kind]].concat()))
        };
        NUMBERS.contains(&kind) || !within.contains(&kind) && KINDS[kind].iter().any(says)
    }

    /// What a part means must reach the meaning of the whole, or it would be passed over.
    #[test]
    fn no_form_drops_a_meaning() {
        let mut dropped = Vec::new();
        for (kind, forms) in KINDS.iter().filter(|it| !TESTS.contains(it.0)) {
            // A rewording to `=` keeps all its words.
            for form in forms.iter().filter(|it| !["aside", "="].contains(&it.meaning)) {
                let lost =
                    parts(form).into_iter().filter(|it| !is_used(form, it.1) && means(it.0, &[]));
                dropped.extend(lost.map(|it| format!("{} in {kind} => {}", it.0, form.meaning)));
            }
        }
        assert!(dropped.is_empty(), "{dropped:#?}");
    }

    #[test]
    fn every_kind_and_part_that_the_grammar_names_exists() {
        for form in KINDS.values().flatten() {
            let named = parts(form);
            for (kind, _) in &named {
                assert!(NUMBERS.contains(kind) || KINDS.contains_key(kind), "{kind}");
            }
            for part in form.meaning.split('$').skip(1).filter_map(|it| it[..1].parse().ok()) {
                assert!((1..=named.len()).contains(&part), "{}", form.meaning);
            }
        }
    }
}
