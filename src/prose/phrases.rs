//! Finds the phrases of grammar/phrases in a sentence, and what they mean.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::lexicon::Token;
use super::notation::{KINDS, NUMBERS, OPENERS, Pattern};

/// How many ways of cutting a sentence into clauses are tried.
const COVERS: usize = 96;
/// A sentence is cut into clauses of one of these kinds.
const TOPICS: [&str; 2] = ["<clause>", "<fact>"];
/// What glue can mean.
const MOODS: [&str; 7] = ["who", "plural", "at-turn", "not", "may", "only", "free"];
/// Less than this is the count of a pit, and no score.
const LARGE: u32 = 10;
/// How many meanings are kept for one phrase over the same words, and for a clause.
const MEANINGS: usize = 5;
const CLAUSE_MEANINGS: usize = 12;

// The plainest reading is that of least strain. What a part adds to it is discounted, so that a
// modifier goes with the nearest thing that can take it.
const CLAUSE: u32 = 300;
const PAUSE: u32 = 350;
const LAST_RESORT: u32 = 250;
const GLUE: u32 = 40;
const REPEAT: u32 = 20;
/// How much more strained than the plainest a cover may be. A strained one may misread.
const LEEWAY: u32 = 700;

/// How far a form has got, with the meanings of its parts so far. Glue is part 0.
#[derive(Clone)]
struct Progress {
    at: usize,
    strain: u32,
    parts: SmallVec<[(usize, Rc<str>); 4]>,
}

impl Progress {
    fn new(at: usize) -> Progress {
        Progress { at, strain: 0, parts: SmallVec::new() }
    }

    fn with(&self, part: usize, phrase: &Phrase) -> Progress {
        let mut parts = self.parts.clone();
        parts.extend((!phrase.meaning.is_empty()).then(|| (part, phrase.meaning.clone())));
        Progress { at: phrase.end, strain: self.strain + phrase.strain * 9 / 10, parts }
    }

    fn then(&self, more: &Progress, strain: u32) -> Progress {
        let parts = self.parts.iter().chain(&more.parts).cloned().collect();
        Progress { at: more.at, strain: self.strain + more.strain + strain, parts }
    }
}

struct Phrase {
    end: usize,
    strain: u32,
    meaning: Rc<str>,
}

/// Keeps the few least strained of those that end at the same word, and of equals the earlier.
fn prune<T>(
    all: &mut Vec<T>,
    most: usize,
    key: fn(&T) -> (usize, u32),
    is_same: fn(&T, &T) -> bool,
) {
    if all.len() > 1 {
        all.sort_by_key(key);
        for one in std::mem::take(all) {
            let rivals = || all.iter().rev().take_while(|it| key(it).0 == key(&one).0);
            if rivals().count() < most && !rivals().any(|it| is_same(it, &one)) {
                all.push(one);
            }
        }
    }
}

fn pruned(mut all: Vec<Progress>) -> Vec<Progress> {
    prune(&mut all, MEANINGS, |it| (it.at, it.strain), |a, b| a.parts == b.parts);
    all
}

struct Chart<'a> {
    tokens: &'a [Token],
    found: FxHashMap<(&'static str, usize), Rc<[Phrase]>>,
    bonds: Vec<bool>,
}

impl Chart<'_> {
    fn new(tokens: &[Token]) -> Chart<'_> {
        Chart { tokens, found: FxHashMap::default(), bonds: Vec::new() }
    }

    /// For each token, whether a phrase of this kind binds it to the one before.
    fn bound_by(&mut self, kind: &'static str) -> Vec<bool> {
        let tokens = self.tokens;
        let is_bound = |at: usize| {
            let pause =
                (at..tokens.len()).find(|&it| tokens[it].is_after_pause).unwrap_or(tokens.len());
            let found = self.kind(kind, at - 1);
            let longest = found.iter().filter(|it| it.end <= pause).rev().max_by_key(|it| it.end);
            longest.is_some_and(|it| &*it.meaning == "bound")
        };
        std::iter::once(false).chain((1..=tokens.len()).map(is_bound)).collect()
    }

    /// Whether one phrase may end, and another begin, before this token.
    fn may_part(&self, at: usize) -> bool {
        self.bonds.get(at) != Some(&true)
    }

    fn kind(&mut self, kind: &'static str, start: usize) -> Rc<[Phrase]> {
        if let Some(known) = self.found.get(&(kind, start)) {
            return known.clone();
        }
        let mut phrases = Vec::new();
        match self.tokens.get(start) {
            None => {}
            Some(token) if NUMBERS.contains(&kind) => {
                let meaning = token
                    .number
                    .filter(|&it| kind == "<n>" || it >= LARGE)
                    .map(|it| it.to_string().into());
                phrases.extend(meaning.map(|meaning| Phrase {
                    end: start + 1,
                    strain: 0,
                    meaning,
                }));
            }
            Some(token) => {
                let may_open = |words: &FxHashSet<&str>| {
                    words.contains(token.word.as_str())
                        || token.classes.iter().any(|it| words.contains(it))
                        || token.number.is_some() && words.contains("<n>")
                };
                for (form, _) in KINDS[kind].iter().zip(&OPENERS[kind]).filter(|it| may_open(it.1))
                {
                    let reached = self.advance(&form.pattern, &[Progress::new(start)]);
                    phrases.extend(reached.iter().filter(|it| it.at > start).map(|it| Phrase {
                        end: it.at,
                        strain: it.strain + if form.is_strained { LAST_RESORT } else { 0 },
                        meaning: filled(form.meaning, &it.parts).into(),
                    }));
                }
            }
        }
        let most = if TOPICS.contains(&kind) { CLAUSE_MEANINGS } else { MEANINGS };
        prune(&mut phrases, most, |it| (it.end, it.strain), |a, b| a.meaning == b.meaning);
        self.found.entry((kind, start)).or_insert(phrases.into()).clone()
    }

    fn advance(&mut self, pattern: &Pattern, from: &[Progress]) -> Vec<Progress> {
        let mut reached: Vec<Progress> = Vec::new();
        match pattern {
            _ if from.is_empty() => {}
            Pattern::Word(classes) => {
                let fits = |it: &Token| classes.iter().all(|class| it.is(class));
                let fitting = from.iter().filter(|it| self.tokens.get(it.at).is_some_and(fits));
                return fitting.map(|it| Progress { at: it.at + 1, ..it.clone() }).collect();
            }
            Pattern::Kind(kind, part) => {
                for one in from {
                    reached.extend(self.kind(kind, one.at).iter().map(|it| one.with(*part, it)));
                }
            }
            Pattern::Sequence(all) => {
                let Some((first, rest)) = all.split_first() else { return from.to_vec() };
                return rest
                    .iter()
                    .fold(self.advance(first, from), |it, part| self.advance(part, &it));
            }
            Pattern::Bag(members) => {
                for one in from {
                    reached.extend(self.bag(members, one.at).iter().map(|it| one.then(it, 0)));
                }
            }
            Pattern::Choice(all) => {
                all.iter().for_each(|it| reached.extend(self.advance(it, from)))
            }
            Pattern::Optional(part) => {
                reached = self.advance(part, from);
                reached.extend_from_slice(from);
            }
            Pattern::Repeated(part) => {
                let mut once = self.advance(part, from);
                once.iter_mut().for_each(|it| it.strain += REPEAT);
                reached = self.advance(pattern, &once);
                reached.extend_from_slice(from);
            }
        }
        pruned(reached)
    }

    /// The meanings come out in the order of the members, whatever the order of the words.
    fn bag(&mut self, members: &[Pattern], start: usize) -> Vec<Progress> {
        let is_needed = |at: &usize| !members[*at].is_omissible();
        let needed = (0..members.len()).filter(is_needed).fold(0u32, |all, at| all | 1 << at);
        // Each has the members that were used, and whether it ends in glue.
        let mut open = vec![(0u32, false, Progress::new(start))];
        let mut done = Vec::new();
        while let Some(at) = open.iter().map(|it| it.2.at).min() {
            let mut here: Vec<_> = open.extract_if(.., |it| it.2.at == at).collect();
            let key =
                |it: &(u32, bool, Progress)| (2 * it.0 as usize + usize::from(it.1), it.2.strain);
            prune(&mut here, MEANINGS, key, |a, b| a.2.parts == b.2.parts);
            for (index, member) in members.iter().enumerate() {
                let (member, strain) = match member {
                    Pattern::Repeated(one) => (&**one, REPEAT),
                    Pattern::Optional(one) => (&**one, 0),
                    one => (one, 0),
                };
                let free = || here.iter().filter(|it| strain > 0 || it.0 & 1 << index == 0);
                if free().next().is_some() {
                    for more in self
                        .advance(member, &[Progress::new(at)])
                        .iter()
                        .filter(|it| it.at > at && self.may_part(it.at))
                    {
                        open.extend(
                            free().map(|it| (it.0 | 1 << index, false, it.2.then(more, strain))),
                        );
                    }
                }
            }
            let glues = if at > start { self.kind("<glue>", at) } else { Rc::default() };
            for glue in glues.iter().filter(|it| self.may_part(it.end)) {
                let more = Progress::new(at).with(0, glue);
                open.extend(here.iter().map(|it| (it.0, true, it.2.then(&more, GLUE))));
            }
            let whole = here.into_iter().filter(|it| it.0 & needed == needed && !it.1);
            done.extend(whole.map(|it| it.2));
        }
        done.iter_mut().for_each(|it| it.parts.sort_by_key(|it| it.0));
        pruned(done)
    }
}

/// What glue means is put first.
fn filled(meaning: &str, parts: &[(usize, Rc<str>)]) -> String {
    let of = |is_wanted: &dyn Fn(usize) -> bool| {
        parts.iter().filter(|it| is_wanted(it.0)).map(|it| &*it.1).collect::<Vec<_>>().join("; ")
    };
    let mut pieces = meaning.split('$');
    let first = pieces.next().unwrap_or_default().to_string();
    let text = pieces.fold(first, |text, it| {
        let wanted = it.chars().next().and_then(|c| c.to_digit(10));
        text + &of(&|part| wanted.map_or(part > 0, |it| it as usize == part)) + &it[1..]
    });
    // A part that is not used may still have had a "not" or a "may" among its words.
    let unused =
        of(&|part| part > 0 && !meaning.contains("$*") && !meaning.contains(&format!("${part}")));
    let is_mood = |it: &&str| {
        meaning != "aside" && MOODS.contains(&it.split_whitespace().next().unwrap_or_default())
    };
    let glue = of(&|part| part == 0);
    let items = glue
        .split(';')
        .chain(unused.split(';').filter(is_mood))
        .chain(text.split(';'))
        .map(str::trim)
        .filter(|it| !it.is_empty());
    items.collect::<Vec<_>>().join("; ")
}

/// The longest phrase of a kind that the tokens begin with: its length and its meaning.
pub(super) fn longest(kind: &'static str, tokens: &[Token]) -> Option<(usize, Rc<str>)> {
    let phrases = Chart::new(tokens).kind(kind, 0);
    phrases.iter().rev().max_by_key(|it| it.end).map(|it| (it.end, it.meaning.clone()))
}

/// A stretch of tokens: a clause or glue with its meaning, or one token that is in neither.
#[derive(Clone)]
pub(super) struct Stretch {
    pub(super) tokens: Range<usize>,
    pub(super) meaning: Option<Rc<str>>,
}

/// The best covers first: those that leave out the fewest tokens, then the least strained.
/// Only clauses whose meanings `may_stand` are used.
pub(super) fn covers(tokens: &[Token], may_stand: fn(&str) -> bool) -> Vec<(u32, Vec<Stretch>)> {
    let mut chart = Chart::new(tokens);
    chart.bonds = chart.bound_by("<bond>");
    let mut all: Vec<_> =
        TOPICS.into_iter().flat_map(|it| covers_by(it, &mut chart, may_stand)).collect();
    all.sort_by_key(|it| it.0);
    all.into_iter().map(|((_, strain), cover)| (strain, cover)).collect()
}

fn covers_by(
    topic: &'static str,
    chart: &mut Chart,
    may_stand: fn(&str) -> bool,
) -> Vec<((usize, u32), Vec<Stretch>)> {
    let (tokens, clause_bonds) = (chart.tokens, chart.bound_by("<clause-bond>"));
    // For each start, covers of the rest: the tokens left out, the strain, the first stretch, and
    // which cover follows that. Covers that mean the same have the same number.
    type Cover = ((usize, u32), Stretch, usize, usize);
    let end = Stretch { tokens: tokens.len()..tokens.len(), meaning: None };
    let mut best: Vec<Vec<Cover>> = vec![vec![((0, 0), end, 0, 0)]; tokens.len() + 1];
    let mut senses = FxHashMap::<(Option<Rc<str>>, usize), usize>::default();
    for start in (0..tokens.len()).rev() {
        let mut firsts = Vec::new();
        for (kind, strain) in [(topic, CLAUSE), ("<glue>", 2 * GLUE), ("<joint>", GLUE)] {
            for it in chart.kind(kind, start).iter().filter(|it| {
                chart.may_part(it.end)
                    && !clause_bonds[it.end]
                    && (kind != topic || may_stand(&it.meaning))
            }) {
                let pauses =
                    tokens[start + 1..it.end].iter().filter(|it| it.is_after_pause).count();
                let strain = strain + it.strain + PAUSE * pauses as u32;
                firsts.push((it.end, (0, strain), Some(it.meaning.clone())));
            }
        }
        firsts.sort_by_key(|it| std::cmp::Reverse(it.0));
        let mut found = Vec::new();
        for (end, cost, meaning) in firsts.into_iter().chain([(start + 1, (1, 0), None)]) {
            for (at, (more, .., sense)) in best[end].iter().enumerate() {
                let first = Stretch { tokens: start..end, meaning: meaning.clone() };
                found.push(((cost.0 + more.0, cost.1 + more.1), first, at, *sense));
            }
        }
        found.sort_by_key(|it| it.0);
        let (plainest, mut seen) = (found[0].0, FxHashSet::default());
        found.retain_mut(|(cost, first, _, sense)| {
            if cost.0 > plainest.0 || cost.1 > plainest.1 + LEEWAY || seen.len() == COVERS {
                return false;
            }
            if first.meaning.as_deref() != Some("") {
                let new = senses.len() + 1;
                *sense = *senses.entry((first.meaning.clone(), *sense)).or_insert(new);
            }
            seen.insert(*sense)
        });
        best[start] = found;
    }
    let stretches = |first| {
        let next = |it: &&Cover| Some(&best[it.1.tokens.end][it.2]);
        let all = std::iter::successors(Some(first), next).map(|it| it.1.clone());
        all.take_while(|it| !it.tokens.is_empty()).collect()
    };
    best[0].iter().map(|it| (it.0, stretches(it))).collect()
}
