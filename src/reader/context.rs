//! What a sentence's place in its account may do to it.

use super::Reading;
use super::cues::{has_cue, is_listed};
use super::sentences::{self, Form, Sentence};
use crate::traits::search;
use crate::traits::vocabulary::Trait;

/// A heading of more words may be a rule.
const TITLE_WORDS: usize = 5;

/// Whether it names a topic, and says nothing of it.
pub(super) fn is_mere_title(sentence: &Sentence) -> bool {
    is_title(sentence) && is_set_as_title(sentence) && !states_rule(sentence)
}

/// A heading, or a line that is as short as one and has no full stop.
pub(super) fn is_title(sentence: &Sentence) -> bool {
    sentence.text.split_whitespace().count() <= TITLE_WORDS
        && (sentence.form == Form::Heading || !sentence.text.ends_with(['.', '!', '?', '"']))
}

/// A heading, or a line such as "Ending the Game".
fn is_set_as_title(title: &Sentence) -> bool {
    let long_words = || title.text.split_whitespace().filter(|it| it.len() > 3);
    let has_capitals =
        long_words().count() > 1 && long_words().all(|it| it.starts_with(char::is_uppercase));
    title.form == Form::Heading
        || title.form == Form::Prose && (has_capitals || title.text.starts_with('#'))
}

/// As "Sow clockwise" and "No singles" may, and "Sowing" and "End of the game" do not.
fn states_rule(title: &Sentence) -> bool {
    let concepts = search::concepts(&title.text);
    has_cue(&title.text, "exception")
        || title.text.split_whitespace().any(|it| sentences::is_among(it, "is are must wins loses"))
        || concepts.len() > 1 && concepts.iter().any(|it| it == "#" || it.ends_with("clockwis"))
}

/// Whether what leads up to a sentence, as "These are forbidden:" does, may turn it about,
/// or may make a count each player's.
pub(super) fn may_be_denied(sentences: &[Sentence], reading: &Reading, at: usize) -> bool {
    let is_item = sentences[at].form == Form::Item;
    let lead = sentences[..at]
        .iter()
        .rev()
        .find(|it| !is_item || it.form != Form::Item || it.text.ends_with(':'));
    let is_lead = |it: &&Sentence| {
        is_item
            || it.text.ends_with(':')
                && (it.paragraph == sentences[at].paragraph || it.text.len() < 80)
    };
    let leads = lead.filter(is_lead).filter(|it| !it.text.ends_with('.')).map(|it| &it.text);
    let is_total = traits(reading).any(|it| is_listed(it.id, "totals"));
    let mut leads = leads.into_iter().chain(sentences[at].headings.iter().map(|it| &it.name));
    leads.any(|it| has_cue(it, "denial") || is_total && has_cue(it, "share"))
}

/// Whether a "his" may be the opponent, whom the sentence before named last.
pub(super) fn may_mean_opponent(sentences: &[Sentence], at: usize) -> bool {
    let words = |at: usize| sentences[at].text.split(|c: char| !c.is_alphabetic());
    let is_person =
        |word: &&str| sentences::is_among(word, "opponent player he she they you his her their");
    at > 0
        && words(at).find(is_person).is_some_and(|it| sentences::is_among(it, "his her their"))
        && words(at - 1).rfind(is_person).is_some_and(|it| it.eq_ignore_ascii_case("opponent"))
        && !sentences[at - 1].text.contains("opponent'")
}

fn traits(reading: &Reading) -> impl Iterator<Item = &'static Trait> {
    reading.senses.iter().map(|it| &it.statement).chain(&reading.suggestions).map(|it| it.of)
}

/// Whether the `other` sentence may make an exception to one that was read.
fn may_except(own: &Reading, other: &Reading) -> bool {
    // A capture is the usual exception to a relay, and to the end of a turn.
    let bears = |topic: &str| {
        traits(own).any(|it| it.topic == topic || (it.topic, topic) == ("relays", "capturing"))
    };
    // What follows from a capture is not narrowed by the capture itself.
    let follows_capture =
        traits(own).all(|it| it.topic == "capturing" && !is_listed(it.id, "narrowing"));
    match () {
        _ if other.is_background || other.is_optional => false,
        _ if other.is_open() => {
            other.suggestions.is_empty()
                || other.cues.of_exception
                || other.cues.of_captures && bears("capturing")
                || traits(other).any(|it| it.topic != "capturing" && bears(it.topic))
        }
        // Traits say their own exceptions.
        _ if own.is_exact => false,
        _ => traits(other).any(|it| {
            let narrows = other.is_exact || is_listed(it.id, "narrowing") && !follows_capture;
            it.topic == "grand slams" || narrows && bears(it.topic)
        }),
    }
}

pub(super) fn may_have_exceptions(readings: &[Reading], at: usize) -> bool {
    let mut others = (0..readings.len()).filter(|&it| it != at);
    others.any(|it| may_except(&readings[at], &readings[it]))
}

/// Whether the next sentence may turn it into a rule for a few cases only.
pub(super) fn may_be_corrected(sentences: &[Sentence], readings: &[Reading], at: usize) -> bool {
    let Some((next, Sentence { text, .. })) = readings.get(at + 1).zip(sentences.get(at + 1))
    else {
        return false;
    };
    let own = &readings[at];
    let is_about_play = traits(own).any(|it| !["board", "set-up"].contains(&it.topic));
    let gives_other_set_up = next.cues.of_exception
        || next.cues.of_scope
        || has_cue(text, "rearranging")
        || search::concepts(text).iter().any(|it| it == "#");
    (next.is_open() || traits(next).any(|it| is_listed(it.id, "correcting")))
        && (is_about_play || gives_other_set_up)
        && (may_except(own, next)
            || is_about_play
                && traits(next)
                    .next()
                    .is_some_and(|it| traits(own).any(|own| own.topic == it.topic)))
}

/// Whether what comes before a sentence may confine it to a stage or to another game.
pub(super) fn may_be_confined(sentences: &[Sentence], readings: &[Reading], at: usize) -> bool {
    let sentence = &sentences[at];
    let sets_scope = |other: usize| {
        let leads_list = sentence.form == Form::Item && sentences[other].text.ends_with(':');
        let is_near =
            sentences[other].paragraph == sentence.paragraph || other + 1 == at || leads_list;
        is_near && readings[other].senses.is_empty() && readings[other].cues.of_scope
    };
    let mut headings = sentence.headings.iter().filter(|it| Some(&*it.name) != sentence.ruleset());
    // One that is over the whole account sets nothing apart.
    let is_over_all =
        |name: &str| sentences[1..].iter().all(|it| it.headings.iter().any(|it| it.name == name));
    (0..at).any(sets_scope)
        || headings.any(|it| {
            (has_cue(&it.name, "scope") || has_cue(&it.name, "part")) && !is_over_all(&it.name)
        })
}
