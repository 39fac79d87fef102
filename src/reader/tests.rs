use rustc_hash::FxHashSet;

use super::grammar::{Facts, GRAMMAR, Pattern};
use super::meanings::MEANINGS;
use super::{Reading, read};
use crate::diagnostic::Source;

fn readings(prose: &str) -> Vec<Reading> {
    read(&Source::new("", prose), None, "", &[])
        .unwrap()
        .sentences
        .into_iter()
        .map(|it| it.1)
        .collect()
}

fn walk(pattern: &'static Pattern, visit: &mut dyn FnMut(&'static Pattern)) {
    visit(pattern);
    match pattern {
        Pattern::All(parts) | Pattern::Any(parts) => parts.iter().for_each(|it| walk(it, visit)),
        Pattern::Repeated(part) => walk(part, visit),
        _ => {}
    }
}

#[test]
fn every_phrase_and_fact_is_both_given_and_used() {
    let (mut used, mut given) = (FxHashSet::from_iter(["Statement"]), FxHashSet::default());
    for pattern in GRAMMAR.phrases.values() {
        walk(pattern, &mut |part| match part {
            Pattern::Phrase(name) => drop(used.insert(name)),
            Pattern::Named(name, fact) => drop((used.insert(name), given.insert(*fact))),
            Pattern::Fact(fact, _) => drop(given.insert(*fact)),
            _ => {}
        });
    }
    let defined: FxHashSet<_> =
        GRAMMAR.phrases.keys().copied().chain(["Number", "Counts", "Proper", "Foreign"]).collect();
    assert_eq!(used.symmetric_difference(&defined).collect::<Vec<_>>(), [&""; 0]);
    let wanted =
        MEANINGS.iter().flat_map(|it| it.conditions.iter().chain(&it.effects)).map(|it| it.fact);
    // The rest of the account may give a fact with `@`, and one with `_` only makes words agree.
    let wanted = wanted.filter(|it| !it.starts_with('@') || given.contains(it));
    let wanted: FxHashSet<_> = wanted.chain(["optional", "scoped"]).collect();
    given.retain(|it| !it.starts_with('_'));
    assert_eq!(wanted.symmetric_difference(&given).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn every_meaning_is_a_trait() {
    let words = [
        ("where", "anywhere"),
        ("landing", "an empty pit"),
        ("way", "clockwise"),
        ("store", "left"),
        ("row", "inner row"),
        ("owns", "the row nearest to them"),
        ("ends", "the game ends"),
        ("starter", "the winner of the last one"),
    ];
    for meaning in MEANINGS.iter() {
        let value = |fact| words.iter().find(|it| it.0 == fact).map_or("2", |it| it.1).to_string();
        let values: Facts = meaning
            .conditions
            .iter()
            .chain(&meaning.effects)
            .map(|it| (it.fact, value(it.fact)))
            .collect();
        let senses = meaning.senses(&values).unwrap_or_else(|| panic!("{}", meaning.traits));
        let rivals = senses.iter().flat_map(|it| &it.rival).count();
        assert_eq!(rivals, meaning.traits.matches(['~', '/']).count(), "{}", meaning.traits);
        assert!(senses.iter().all(|it| it.statement.checks(0).is_ok()), "{}", meaning.traits);
    }
}

#[test]
fn sentences_are_read_as_just_what_they_say() {
    for (prose, wanted) in [
        ("4x8, 10 or 12 board.", "The board has 4 rows. Each row has 8, 10 or 12 pits."),
        ("Put five stones in every hole.", "Each pit starts with 5 seeds."),
        (
            "Three beans per cup in the outer row.",
            "Each pit of a player's outer row starts with 3 seeds.",
        ),
        (
            "You choose any of your pits and sow clockwise.",
            "A player may play any of their own pits that has seeds. Sowing is clockwise.",
        ),
        ("A lone seed cannot be played.", "A single seed is never played."),
        (
            "Lone seeds may not be moved until there are no pits with more than one seed.",
            "A single seed may be played only when no pit of one's own holds more.",
        ),
        (
            "When your last stone makes an even number in an opponent's pit, you win them.",
            "A last seed that makes an even number in a pit on the opponent's side captures that pit.",
        ),
        (
            "If the last bean drops in a cup that already holds three, they are taken.",
            "A last seed that falls in a pit anywhere already holding 3 captures that pit.",
        ),
        (
            "If the last bean drops in an occupied cup, those are lifted and sown again.",
            "A last seed in an occupied pit lifts that pit's seeds, and the sowing goes on.",
        ),
        (
            "If the last bean drops in an empty cup on your side, you take the beans in the cup across.",
            "A last seed in an empty pit on one's own side captures the seeds in the pit across.",
        ),
        (
            "The round is over when either player cannot move.",
            "If the player to move has no legal move, the round ends.",
        ),
        (
            "The first to collect thirty-seven seeds wins.",
            "The first player to capture 37 seeds wins.",
        ),
        (
            "Skip the opponent's store; sowing is anti-clockwise.",
            "A sowing passes over the opponent's store. Sowing is anticlockwise.",
        ),
    ] {
        let said: Vec<_> =
            readings(prose)[0].senses.iter().map(|it| it.statement.to_string()).collect();
        assert_eq!(said.join(" "), wanted, "{prose}");
    }
}

#[test]
fn a_doubtful_sentence_gets_its_trait_only_as_a_suggestion() {
    for prose in [
        "# Sowing is clockwise.",
        "These are forbidden:\n- Sowing clockwise.",
        "It is not so that:\n\nSowing is clockwise.",
        "| Sowing is clockwise. |\n|---|",
        "~~Sowing is clockwise.~~",
        "Sowing is clockwise; the elder decides.",
    ] {
        let reading = readings(prose).pop().unwrap();
        assert!(reading.is_open(), "{prose}");
        assert_eq!(reading.suggestions[0].to_string(), "Sowing is clockwise.", "{prose}");
    }
}

#[test]
fn suggestions_have_their_blanks_filled_from_the_sentence() {
    let reading =
        &readings("Into every one of the hollows they drop seven cowries before they begin.")[0];
    let said: Vec<_> = reading.suggestions.iter().map(|it| it.to_string()).collect();
    assert!(said.contains(&"Each pit starts with 7 seeds.".into()), "{said:?}");
}
