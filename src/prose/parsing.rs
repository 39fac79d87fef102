//! Reads each sentence in the light of those around it.

use super::composing::compose;
use super::lexicon::{self, Token};
use super::phrases::Stretch;
use super::senses::{self, Cover, items};
use super::sentences::Sentence;
use super::setting::Setting;
use super::statements::{Sense, Trigger, item};
use super::wording::{self, Glossary};
use crate::limits;

/// A capitalised line of at most this many words, with no full stop, is a heading or a label.
const HEADING_WORDS: usize = 5;

/// One sentence, as far as it was understood.
#[derive(Default)]
pub(super) struct Parsed {
    /// As written, and in the reader's own words.
    written: Vec<Token>,
    tokens: Vec<Token>,
    pub(super) sense: Sense,
    pub(super) unread: Vec<String>,
    pub(super) is_background: bool,
    /// It is in the section of another ruleset than the one that is checked, or among variants.
    pub(super) is_variant: bool,
    /// It, or a sentence before it, speaks of a later round.
    pub(super) is_later_round: bool,
    /// It only points to the pit that the next sentence speaks of: `last`, `next` or `previous`.
    pub(super) points_to: Option<String>,
    /// The condition for the part of the opening that it speaks of.
    pub(super) opening: Option<&'static str>,
}

impl Parsed {
    pub(super) fn is_read(&self) -> bool {
        self.unread.is_empty() && !self.is_background
    }

    pub(super) fn is_optional(&self) -> bool {
        self.is_variant || self.sense.said("optional").is_some()
    }

    pub(super) fn mentions(&self, class: &str) -> bool {
        !self.is_background && self.written.iter().chain(&self.tokens).any(|it| it.is(class))
    }

    /// Whether a word of the first classes is followed at once by one of the second.
    pub(super) fn has_pair(&self, first: &[&str], second: &[&str]) -> bool {
        let is_pair = |pair: &[Token]| pair[0].is_any(first) && pair[1].is_any(second);
        !self.is_background && self.tokens.windows(2).any(is_pair)
    }

    pub(super) fn has_opening(&self) -> bool {
        let is_unknown = self.mentions("shows-opening")
            || self.has_pair(&["first"], &["move", "turn", "play"])
            || self.has_pair(&["_starter"], &["take", "lift", "sow", "put", "must"]);
        self.opening.is_some()
            || self.sense.said("scope") == Some("main") && self.mentions("shows-opening")
            || is_unknown && !self.is_read()
    }

    fn begins_round(&self) -> bool {
        let is_next = |pair: &[Token]| {
            pair[0].is_any(&["new", "second", "next"])
                && pair[1].is_any(&["round", "game"])
                && !pair[1].is("rounds")
        };
        !self.is_background && self.tokens.windows(2).any(is_next)
            || self.mentions("shows-rounds")
            || self.has_pair(&["begin"], &["again"]) && self.mentions("before")
            || self.sense.said("refill").is_some()
            || self.sense.statements.iter().any(|it| it.trigger == Trigger::Ruin)
    }
}

pub(super) fn parse_all(sentences: &[Sentence]) -> Vec<Parsed> {
    let mut glossary = Glossary::default();
    let mut learnt = |sentence: &Sentence| {
        let written = lexicon::tokens(&sentence.text);
        let is_short = written.len() <= limits::SENTENCE_WORDS;
        let plain = if is_short { wording::plain(&written) } else { Vec::new() };
        glossary.learn(&plain);
        (written, plain)
    };
    let words: Vec<_> = sentences.iter().map(&mut learnt).collect();
    glossary.infer(&words.iter().map(|it| &it.1[..]).collect::<Vec<_>>());

    let words: Vec<_> =
        words.into_iter().map(|(written, plain)| (written, glossary.applied(&plain))).collect();
    let shows_claims = |it: &Token| it.is_any(&["claimed", "mark", "uncaptured", "ownership"]);
    let has_claims = words.iter().any(|it| it.1.iter().any(shows_claims));

    let (mut all, mut is_among_variants) = (Vec::<Parsed>::new(), false);
    for (at, (sentence, (written, plain))) in sentences.iter().zip(words).enumerate() {
        let same_section =
            sentences[..at].iter().rev().take_while(|it| it.headings == sentence.headings);
        let section = &all[at - same_section.count()..];
        let before = section.iter().rfind(|it| !it.is_background);
        let setting = Setting { has_claims, ..Setting::after(section, &written) };
        let tokens = wording::pointed(plain, section.last().and_then(|it| it.points_to.as_deref()));
        let mut parsed = Parsed { tokens, written: written.clone(), ..Parsed::default() };
        parsed.read(&sentence.text, &setting);
        if sentence.is_heading && is_label(sentence, &parsed) {
            (parsed.is_background, parsed.unread, parsed.sense) = (true, vec![], Sense::default());
        }
        // The title may well call the game itself a variant.
        let names_variants = |text: &str| {
            text != sentences[0].text && lexicon::tokens(text).iter().any(|it| it.is("variant"))
        };
        if sentence.is_heading || is_label(sentence, &parsed) {
            is_among_variants = !sentence.is_heading && names_variants(&sentence.text);
        }
        parsed.is_variant =
            is_among_variants || sentence.headings.iter().any(|it| names_variants(&it.name));
        if is_governed(&sentences[..=at], &all) && parsed.is_read() {
            parsed.unread.push(sentence.text.clone());
        }
        parsed.is_later_round = before.is_some_and(|it| it.is_later_round) || parsed.begins_round();
        parsed.opening = match parsed.sense.said("scope") {
            Some("first") => Some("move number is 1"),
            Some("firsts" | "opening") => Some("turn number is 1"),
            Some("later") => Some("move number is at least 2"),
            _ => None,
        };
        all.push(parsed);
    }
    for (at, sentence) in sentences.iter().enumerate() {
        lean_on_neighbours(&mut all, at, &sentence.text);
    }
    all
}

/// Sentences may come in any order, so two things are looked for both ways: the ending at which
/// "the rest" is collected, and what "skip over" skips.
fn lean_on_neighbours(all: &mut [Parsed], at: usize, text: &str) {
    let is_lost = |it: &Parsed| !it.unread.is_empty() && it.mentions("about-ending");
    let is_loose = all[at].sense.statements.iter().any(|it| it.trigger == Trigger::AnyEnd);
    if (is_loose || !all[at].unread.is_empty())
        && !all[at.saturating_sub(1)..at].iter().any(is_lost)
    {
        let endings = all.iter().filter(|it| it.is_read()).flat_map(|it| &it.sense.statements);
        let endings: Vec<_> = endings.filter(|it| it.has("ends")).cloned().collect();
        let before = all[..at].iter().rev().take(2).filter(|it| it.is_read());
        let nearest =
            before.filter_map(|it| it.sense.statements.last()).find(|it| it.has("ends")).cloned();
        let only =
            endings.first().filter(|one| endings.iter().all(|it| it.conditions == one.conditions));
        if let Some(ending) = nearest.as_ref().or(only) {
            let (written, tokens) = (all[at].written.clone(), all[at].tokens.clone());
            let mut again = Parsed { written: written.clone(), tokens, ..Parsed::default() };
            again.read(
                text,
                &Setting { earlier: Some(ending), written: &written, ..Setting::default() },
            );
            let statements = &again.sense.statements;
            if again.is_read()
                && !statements.is_empty()
                && statements.iter().any(|it| it.has("sweep") || it.has("unswept"))
            {
                (all[at].sense, all[at].unread) = (again.sense, Vec::new());
            }
        }
    }
    // "Capturing occurs when… This hole then belongs to the player" captures the pit, not its seeds.
    let is_owning = |next: &Parsed| {
        next.has_pair(&["pit"], &["belong", "become"])
            || next.sense.statements.iter().any(|it| it.has("mark") && it.leans)
    };
    if all.get(at + 1).is_some_and(is_owning) {
        let bare = all[at]
            .sense
            .statements
            .iter_mut()
            .filter(|it| it.effects == [item("capture some")] && it.conditions.len() > 1);
        bare.for_each(|it| it.effects = vec![item("mark")]);
    }
    if all[at].is_read() && all[at].sense.said("echo").is_some() {
        let near =
            all[at.saturating_sub(1)..all.len().min(at + 2)].iter().filter(|it| it.is_read());
        let skipping =
            near.flat_map(|it| &it.sense.plain).find(|it| it.1.contains("never sow into"));
        match skipping.cloned() {
            Some(skipping) => all[at].sense.plain.push(skipping),
            None => all[at].unread.push(text.into()),
        }
    }
}

impl Parsed {
    fn read(&mut self, text: &str, setting: &Setting) {
        let tokens = &self.tokens;
        let covers = senses::covers(tokens);
        // "Did it land in your store?" is a condition for the next sentence, not a rule.
        let is_question = text.ends_with('?');
        if let Some(found) = senses::plainest(tokens, &covers, setting).filter(|_| !is_question) {
            let idle = found.passed_over(setting);
            self.unread = idle.map(|it| text[it.range.clone()].into()).collect();
            if self.unread.is_empty() {
                self.sense = found.sense;
            }
        } else {
            self.find_gaps(text, &covers, setting);
        }
    }

    /// For a sentence that was not understood: whether it is background, or else which words are unread.
    fn find_gaps(&mut self, text: &str, covers: &[Cover], setting: &Setting) {
        let (tokens, stretches) = (&self.tokens, &covers[0].1);
        // That seeds are counted is no rule by itself, but what else is said of it may be.
        let asides = stretches.iter().filter(|it| {
            it.meaning.as_deref() == Some("aside")
                && !tokens[it.tokens.clone()].iter().any(|it| it.is_any(&["count", "compare"]))
        });
        let span = |first: &Stretch, last: &Stretch| {
            tokens[first.tokens.start].range.start..tokens[last.tokens.end - 1].range.end
        };
        let asides: Vec<_> = asides.map(|it| span(it, it)).collect();
        let is_aside = |token: &Token| asides.iter().any(|it| it.contains(&token.range.start));
        let is_idle = |it: &Stretch| {
            matches!(it.meaning.as_deref(), Some("aside" | "setting" | "" | "and" | "or"))
        };
        let is_all_aside = covers.iter().any(|it| !it.1.is_empty() && it.1.iter().all(is_idle));
        let has_sign = self.written.iter().any(|it| it.is("sign") && !is_aside(it))
            || tokens.iter().any(|it| it.is("turn"));
        let is_whole = stretches.iter().all(|it| it.meaning.is_some());
        if let [before @ .., (key, pit)] = &items(stretches).unwrap_or_default()[..]
            && key == "points"
            && is_whole
            && before.iter().all(|it| ["if", "land"].contains(&&*it.0))
        {
            self.points_to = Some(pit.clone());
        }
        self.is_background = !has_sign && !is_foreign(text, &self.written)
            || self.points_to.is_some()
            || is_all_aside
            || is_heading(text, &self.written);
        if self.is_background {
            return;
        }
        // Words such as "with" and "of" are understood only as they lead up to a fact.
        let is_gap = |it: &Stretch| {
            it.meaning.as_deref().is_none_or(|it| ["setting", "", "by"].contains(&it))
        };
        let gaps = stretches.chunk_by(|a, b| is_gap(a) && is_gap(b));
        let gaps = gaps.filter(|gap| gap.iter().any(|it| it.meaning.is_none()));
        self.unread = gaps.map(|gap| text[span(&gap[0], &gap[gap.len() - 1])].into()).collect();
        if self.unread.is_empty() {
            self.unread.push(text.into());
        }
        // The set-up that such a sentence begins with is still worth showing, and drafting.
        self.sense.plain =
            items(stretches).and_then(|it| compose(&it, setting)).unwrap_or_default().plain;
        self.sense
            .plain
            .retain(|it| ["fact", "start", "in", "scope", "optional"].contains(&&*it.0));
    }
}

/// A short line with no full stop that states no rule, and so begins a new part of the text.
fn is_label(sentence: &Sentence, parsed: &Parsed) -> bool {
    is_short_line(&sentence.text, &parsed.written) && !parsed.is_read() && !sentence.is_listed
}

fn is_short_line(text: &str, tokens: &[Token]) -> bool {
    tokens.iter().filter(|it| !it.is("passed-over")).count() <= HEADING_WORDS
        && !text.ends_with(['.', '!'])
}

/// Whether the last sentence follows a lead-in such as "These are forbidden:", which was not read
/// and may turn its sense about.
fn is_governed(sentences: &[Sentence], before: &[Parsed]) -> bool {
    let listed = sentences.iter().rev().take_while(|it| it.is_listed).count();
    before.len().checked_sub(listed.max(1)).is_some_and(|lead| {
        let turns = |it: &Token| it.is("about-lead-in");
        sentences[lead].text.ends_with(':')
            && !before[lead].is_read()
            && before[lead].written.iter().any(turns)
    })
}

fn is_heading(text: &str, tokens: &[Token]) -> bool {
    let is_capitalised = |it: &Token| {
        text[it.range.clone()].starts_with(char::is_uppercase)
            || !it.is_word()
            || it.is_any(&["passed-over", "of", "and"])
    };
    is_short_line(text, tokens)
        && text.chars().any(char::is_lowercase)
        && tokens
            .iter()
            .all(|it| is_capitalised(it) && it.number.is_none() && !it.is("about-direction"))
}

/// In another language no sign would be noticed. Names and titles, which have capitals, do not count.
fn is_foreign(text: &str, tokens: &[Token]) -> bool {
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    let beyond_latin =
        letters().filter(|&c| c >= '\u{370}' && !('\u{1e00}'..'\u{1f00}').contains(&c));
    let small_words =
        text.split_whitespace().filter(|it| it.starts_with(char::is_lowercase)).count();
    let is_english = tokens.iter().any(|it| it.is("english"));
    2 * beyond_latin.count() > letters().count() || small_words >= 6 && !is_english
}
