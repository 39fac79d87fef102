//! Which part of a text is the game, and which parts are variants of it.

use super::cues::has_cue;
use super::sentences::Sentence;
use crate::diagnostic::Problem;
use crate::text::words::{folded, one_of, quoted};

/// Keeps the sentences of the section that is asked for, and gives the name of the one that is the
/// game. Of several rulesets, that is the one named like the `game`, or else the longest.
pub(super) fn choose(
    sentences: &mut Vec<Sentence>,
    wanted: Option<&str>,
    game: &str,
    file: &str,
) -> Result<Option<String>, Problem> {
    let name = wanted.map(|it| named(sentences, it, file)).transpose()?;
    sentences.retain(|it| {
        name.as_ref().is_none_or(|name| it.headings.iter().any(|it| it.name == *name))
    });
    let rulesets: Vec<_> = sentences.iter().filter_map(Sentence::ruleset).collect();
    let runs = rulesets.chunk_by(|a, b| a == b).map(|it| (it[0], it.len()));
    let is_game = |name: &str| folded(name.split('(').next().unwrap_or_default()) == folded(game);
    let main = runs.rev().max_by_key(|it| (is_game(it.0), it.1)).filter(|it| it.1 < rulesets.len());
    Ok(main.map(|it| it.0.into()).or(name))
}

pub(super) fn names(sentences: &[Sentence]) -> Vec<&String> {
    let (mut names, mut before) = (Vec::new(), &[][..]);
    for Sentence { headings, .. } in sentences {
        let shared = headings.iter().zip(before).take_while(|it| it.0 == it.1).count();
        names.extend(headings[shared..].iter().map(|it| &it.name));
        before = headings;
    }
    names
}

fn named(sentences: &[Sentence], wanted: &str, file: &str) -> Result<String, Problem> {
    let names = names(sentences);
    let mut fitting: Vec<_> = names.iter().filter(|it| folded(it) == folded(wanted)).collect();
    if fitting.is_empty() {
        fitting.extend(names.iter().filter(|it| folded(it).starts_with(&folded(wanted))));
    }
    if let [name] = fitting[..] {
        return Ok(name.to_string());
    }
    let help = match names.is_empty() {
        true => "a section starts with a line such as `# Name` or `[Ruleset: Name]`".into(),
        false => format!("choose {}", one_of(&names)),
    };
    let how_many = if fitting.is_empty() { "no" } else { "more than one" };
    Err(Problem::new(format!("{file} has {how_many} section {}", quoted(wanted))).with_help(help))
}

/// Whether a sentence is in another ruleset than the `main` one, or under a heading such as "Variations".
pub(super) fn is_variant(sentence: &Sentence, main: Option<&str>) -> bool {
    let is_within = |name: &str| sentence.headings.iter().any(|it| it.name == name);
    let is_other = main.is_some_and(|main| sentence.ruleset().is_some() && !is_within(main));
    let own = sentence
        .headings
        .iter()
        .skip_while(|it| main.is_some_and(|main| is_within(main) && it.name != main));
    let mut own = own.filter(|it| Some(&*it.name) != main && Some(&*it.name) != sentence.ruleset());
    is_other || own.any(|it| offers_variants(&it.name))
}

/// As "Variations" and "House rules" do, and "A variant of wari" does not.
pub(super) fn offers_variants(heading: &str) -> bool {
    let is_short = heading.split_whitespace().count() <= 3;
    is_short && (has_cue(heading, "variants") || folded(heading).starts_with("houserule"))
}
