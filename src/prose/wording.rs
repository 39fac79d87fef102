//! Puts a sentence into the few words that the phrases are written in, and learns what the
//! description calls things.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lexicon::Token;
use super::phrases;

/// A rewording may make another possible.
const PASSES: usize = 4;
const LABEL_WORDS: usize = 6;
/// How far before "called" the thing that is named may stand.
const NAMING_REACH: usize = 7;
/// How far from a word its company reaches.
const TELL_REACH: usize = 4;
const THINGS: [&str; 3] = ["store", "pit", "seed"];

/// Replaces each phrase of a kind by its meaning. None runs over a comma, and `=` leaves one be.
fn reworded(kind: &'static str, tokens: &[Token]) -> Vec<Token> {
    let (mut done, mut is_paused) = (Vec::<Token>::new(), false);
    for mut rest in tokens.chunk_by(|_, next| !next.is_after_pause) {
        while let Some(first) = rest.first() {
            let (length, meaning) = phrases::longest(kind, rest).unwrap_or((1, "=".into()));
            // The last word of a phrase that is left be may still begin another.
            let length = if &*meaning == "=" { (length - 1).max(1) } else { length };
            let range = first.range.start..rest[length - 1].range.end;
            let new = |word| Token { bracket: first.bracket, ..Token::new(word, range.clone()) };
            let mut words = match &*meaning {
                "=" => rest[..length].to_vec(),
                words => words.split_whitespace().map(new).collect(),
            };
            // New words keep the form of the old: a participle at the start, a possessive at the end.
            if &*meaning != "=" && !words.is_empty() {
                let forms = ["plain", "ed", "ing", "definite"];
                words[0].classes.retain(|it| !forms.contains(it));
                words[0].classes.extend(forms.into_iter().filter(|it| first.is(it)));
                let last = words.len() - 1;
                words[last]
                    .classes
                    .extend(rest[length - 1].is("possessive").then_some("possessive"));
            }
            is_paused |= first.is_after_pause;
            if let Some(word) = words.first_mut() {
                word.is_after_pause = std::mem::take(&mut is_paused);
            }
            done.extend(words);
            rest = &rest[length..];
        }
    }
    done
}

fn settled(mut tokens: Vec<Token>) -> Vec<Token> {
    for _ in 0..PASSES {
        let next = reworded("<wording>", &tokens);
        if next.iter().map(|it| &it.word).eq(tokens.iter().map(|it| &it.word)) {
            break;
        }
        tokens = next;
    }
    tokens
}

/// With no label such as "Capturing:", no articles, and one wording for each idiom.
pub(super) fn plain(tokens: &[Token]) -> Vec<Token> {
    let colon = tokens.iter().take(LABEL_WORDS + 1).position(|it| it.word == ":");
    let is_label = |&end: &usize| {
        let is_step = |at: usize| at == 1 && tokens[0].is_any(&["step", "rule", "article"]);
        let matters = |(at, it): (usize, &Token)| {
            it.is_any(&["about-exception", "about-direction", "about-scope", "if", "from"])
                || end > 1 && it.is("about-place")
                || it.number.is_some() && !is_step(at)
        };
        let has = |classes| tokens[..end].iter().any(|it| it.is_any(classes));
        let is_clause = has(&["be", "has", "may", "do"][..]) && has(&["sign"][..]);
        end + 1 < tokens.len() && !is_clause && !tokens[..end].iter().enumerate().any(matters)
    };
    let start = colon.filter(is_label).map_or(0, |end| end + 1);
    let tokens = &tokens[start..];
    // "Unlike in other games," and "I was told that" say nothing of the rule.
    let lead = tokens.chunk_by(|_, next| !next.is_after_pause).next().unwrap_or_default();
    let skipped =
        phrases::longest("<preamble>", lead).map(|it| it.0).filter(|&it| it == lead.len());
    let skipped = skipped.or(phrases::longest("<hearsay>", tokens).map(|it| it.0));
    settled(reworded("<idiom>", &tokens[skipped.filter(|&it| it < tokens.len()).unwrap_or(0)..]))
}

/// What the description's own names stand for: a store, a pit, a seed or a claimed pit.
#[derive(Default)]
pub(super) struct Glossary(FxHashMap<String, &'static str>);

#[derive(Default)]
struct Uses {
    times: usize,
    is_pit: bool,
    /// Some sentence with it speaks of size or place.
    is_placed: bool,
    told: Vec<Rc<str>>,
}

fn thing(tokens: &[Token], at: usize) -> Option<&'static str> {
    let is_claimed = at > 0 && tokens[at - 1].is("claimed") && tokens[at].is("pit");
    if is_claimed { Some("claimed") } else { THINGS.into_iter().find(|it| tokens[at].is(it)) }
}

impl Glossary {
    pub(super) fn learn(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate().skip(1) {
            let before = &tokens[at - 1];
            let opens_bracket = token.bracket.is_some() && before.bracket.is_none();
            let meant =
                if before.is("call") || before.is("as") && at > 1 && tokens[at - 2].is("call") {
                    (at.saturating_sub(NAMING_REACH)..at).rev().find_map(|it| thing(tokens, it))
                } else if before.is_any(&["become", "create"])
                    || at > 1 && before.is_any(&["own", "player"]) && tokens[at - 2].is("become")
                {
                    tokens[..at].iter().any(|it| it.is("pit")).then_some("claimed")
                } else if opens_bracket && is_gloss(tokens, at) {
                    if let Some(meant) = thing(tokens, at).filter(|_| before.is("foreign")) {
                        self.0.entry(stem(&before.word).into()).or_insert(meant);
                    }
                    thing(tokens, at - 1)
                } else {
                    (before.is("or") && at > 1).then(|| thing(tokens, at - 2)).flatten()
                };
            let Some(meant) = meant else { continue };
            let is_renamed = meant == "store" && token.is("house") && !before.is("or");
            let other = tokens.get(at + 2).filter(|_| tokens[at + 1].is("or"));
            for name in [token].into_iter().chain(other) {
                let is_verb_too = before.is("call") && name.is("plain") && name.is("chat");
                if name.is_any(&["foreign", "store-name"])
                    || is_verb_too
                    || is_renamed && name.is("house")
                {
                    self.0.entry(stem(&name.word).into()).or_insert(meant);
                }
            }
        }
    }

    /// Learns the names that are never explained, from the company that they keep.
    pub(super) fn infer(&mut self, sentences: &[&[Token]]) {
        let mut uses = BTreeMap::<&str, Uses>::new();
        for tokens in sentences {
            let is_placing =
                tokens.iter().any(|it| it.is_any(&["large", "end", "left", "right", "each"]));
            for (at, token) in tokens
                .iter()
                .enumerate()
                .filter(|it| it.1.is_any(&["foreign", "pit", "store-name"]))
            {
                let known = uses.entry(stem(&token.word)).or_default();
                known.times += 1;
                known.is_pit |= token.is("pit");
                known.is_placed |= is_placing;
                let mut masked = tokens
                    [at.saturating_sub(TELL_REACH)..tokens.len().min(at + TELL_REACH)]
                    .to_vec();
                let at = at.min(TELL_REACH);
                masked[at] = Token::new("_word", 0..0);
                let tell = |start| {
                    phrases::longest("<tell>", &masked[start..]).filter(|it| start + it.0 > at)
                };
                let is_plural = token.word.ends_with('s');
                known.told.extend(
                    (0..=at)
                        .filter_map(tell)
                        .map(|it| it.1)
                        .filter(|it| !is_plural || **it != *"store"),
                );
            }
        }
        let usual = uses
            .values()
            .filter(|it| it.told.iter().any(|it| **it == *"pit"))
            .map(|it| it.times)
            .max();
        for (name, it) in uses {
            let is_told = |thing: &&str| it.told.iter().any(|it| **it == **thing);
            let meant = match ["claimed", "seed", "side", "pit", "store"].into_iter().find(is_told)
            {
                // "Your bowl" is a store only where the pits are called something else.
                Some("store") => (it.is_placed && usual.is_some()).then_some("store"),
                meant => meant.filter(|_| !it.is_pit),
            };
            if let Some(meant) = meant.filter(|_| !name.starts_with('_')) {
                self.0.entry(name.into()).or_insert(meant);
            }
        }
    }

    /// The sentence in the reader's own words, with the giving of names left out.
    pub(super) fn applied(&self, tokens: &[Token]) -> Vec<Token> {
        let mut known = Vec::new();
        for token in tokens {
            let mut token = token.clone();
            match self.0.get(stem(&token.word)) {
                Some(&"claimed") => {
                    let classes = vec!["claimed", "alias"];
                    known.push(Token { classes, ..token.clone() });
                    token.is_after_pause = false;
                    token.classes = vec!["pit", "a-pit", "alias"];
                }
                Some(meant) => {
                    token.classes.retain(|it| {
                        !["pit", "pits", "a-pit", "foreign", "name", "store-name"].contains(it)
                    });
                    token.classes.extend([*meant, "alias", "is-noun"]);
                    // Such a name often has no plural.
                    let is_plural = token.word.ends_with('s');
                    token.classes.extend(match *meant {
                        "pit" => &["pits", "a-pit"][..2 - usize::from(is_plural)],
                        "seed" => &["seeds", "a-seed"][..2 - usize::from(is_plural)],
                        "side" => &[][..],
                        _ => &["stores"][..usize::from(is_plural)],
                    });
                }
                None => {}
            }
            known.push(token);
        }
        let is_kept = |&at: &usize| {
            let opened = known[..=at].iter().position(|it| it.bracket == known[at].bracket);
            known[at].bracket.is_none() || !opened.is_some_and(|it| is_gloss(&known, it))
        };
        let kept: Vec<_> = (0..known.len()).filter(is_kept).map(|at| known[at].clone()).collect();
        settled(reworded("<naming>", &kept))
    }
}

fn stem(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether the bracket that opens here only gives another name, or points to a picture.
fn is_gloss(tokens: &[Token], start: usize) -> bool {
    let inside = tokens[start..].iter().take_while(|it| it.bracket == tokens[start].bracket);
    let inside = &tokens[start..start + inside.count()];
    let is_all = |kind| phrases::longest(kind, inside).is_some_and(|it| it.0 == inside.len());
    let is_after_noun = start > 0 && tokens[start - 1].is_any(&["has-name", "foreign", "alias"]);
    // "A hole (a store)" is no mere other name.
    let named = start.checked_sub(1).and_then(|it| thing(tokens, it));
    let is_other = |at| {
        thing(inside, at).zip(named).is_some_and(|(a, b)| a != b)
            && !inside[at].is("alias")
            && !tokens[start - 1].is("alias")
            && !inside[at].is("house")
    };
    is_all("<reference>") || is_after_noun && is_all("<gloss>") && !(0..inside.len()).any(is_other)
}

/// After "Look at the next pit", "if it" is "if the next pit".
pub(super) fn pointed(mut tokens: Vec<Token>, pit: Option<&str>) -> Vec<Token> {
    if let Some(pit) = pit.filter(|it| *it != "last")
        && let Some((length, _)) = phrases::longest("<if-it>", &tokens)
    {
        let range = tokens[1].range.start..tokens[length - 1].range.end;
        tokens.splice(1..length, [pit, "pit"].map(|word| Token::new(word, range.clone())));
    }
    tokens
}

/// "Capture: the last seed makes four", with its label put back as the words that it stands for.
pub(super) fn labelled(written: &[Token], tokens: &[Token]) -> Option<Vec<Token>> {
    let (_, words) = phrases::longest("<label>", written)?;
    let words = words.split_whitespace().map(|it| Token::new(it, written[0].range.clone()));
    Some(words.chain(tokens.iter().cloned()).collect())
}

/// The same words with what stands in brackets put last, if any of it stood earlier.
pub(super) fn brackets_last(tokens: &[Token]) -> Option<Vec<Token>> {
    let mut moved = tokens.to_vec();
    moved.sort_by_key(|it| it.bracket);
    (!tokens.is_sorted_by_key(|it| it.bracket)).then_some(moved)
}
