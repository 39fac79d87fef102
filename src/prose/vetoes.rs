//! Holds a reading against grammar/vetoes.txt.

use super::setting::Setting;
use super::statements::{Item, Sense};

fn vetoes() -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../grammar/vetoes.txt").lines();
    lines.filter(|it| !it.is_empty() && !it.starts_with('#'))
}

/// All that a veto may ask of a reading.
fn traits(sense: &Sense) -> Vec<String> {
    let all = &sense.statements;
    let mut traits: Vec<_> = sense.plain.iter().map(|it| format!("{} {}", it.0, it.1)).collect();
    for statement in all {
        let occasion = format!("{:?}", statement.trigger).to_lowercase();
        let conditions = statement.conditions.iter();
        traits.extend(conditions.map(|it| format!("if {} {}", it.topic, it.text)));
        traits.extend(statement.effects.iter().map(|it| format!("then {} {}", it.0, it.1)));
        let flags = [
            (format!("when {occasion}"), true),
            (format!("always {occasion}"), all.iter().all(|it| it.trigger == statement.trigger)),
            ("several".into(), all.len() > 1),
            ("any-seed".into(), statement.is_of_any_seed),
            ("chain".into(), statement.chain.is_some()),
            ("swapped".into(), statement.is_swapped),
            ("of nobody".into(), statement.subject.is_none() && !statement.leans),
        ];
        traits.extend(flags.into_iter().filter(|it| it.1).map(|it| it.0));
    }
    let sows_into = |it: &Item| it.0 == "moves" || it.1.contains("expect sow into");
    let is_just_that = all.is_empty() && sense.plain.iter().all(sows_into);
    traits.extend(is_just_that.then(|| "just sows into".into()));
    traits
}

pub(super) fn is_vetoed(sense: &Sense, setting: &Setting) -> bool {
    let traits = traits(sense);
    let is_so = |choice: &str| match choice.strip_prefix("says ") {
        Some(words) => {
            let words: Vec<Vec<_>> = words.split(' ').map(|it| it.split('/').collect()).collect();
            match &words[..] {
                [first, second] => first.iter().any(|it| setting.says_pair(it, second)),
                _ => setting.says(&words[0]),
            }
        }
        None => {
            let mut rests = traits.iter().filter_map(|it| it.strip_prefix(choice));
            rests.any(|it| it.is_empty() || it.starts_with(' '))
        }
    };
    let holds =
        |part: &str| part.trim_start_matches('!').split(" | ").any(is_so) != part.starts_with('!');
    vetoes().any(|it| it.split(" & ").all(holds))
}
