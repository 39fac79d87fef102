//! Reads grammar/words.txt: the classes of each word, in all its forms.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const WORDS: &str = include_str!("../../grammar/words.txt");
/// Classes whose names are not among their own words, as are those with a hyphen.
const LABELS: [&str; 8] =
    ["pronoun", "sign", "weighty", "material", "scenery", "talk", "possessive", "english"];

pub(super) static CLASSES: LazyLock<FxHashMap<String, Vec<&str>>> = LazyLock::new(|| {
    let mut classes = FxHashMap::<String, Vec<&str>>::default();
    let mut members = FxHashMap::<&str, Vec<String>>::default();
    let (mut class, mut is_inflected) = ("", false);
    for line in WORDS.lines().filter(|line| !line.starts_with('#')) {
        let mut entries: Vec<&str> = line.split_whitespace().collect();
        if let Some(name) = entries.first().and_then(|it| it.strip_suffix(':')) {
            (class, is_inflected) = (name.trim_end_matches('+'), name.ends_with('+'));
            entries[0] = class;
            entries.drain(..usize::from(LABELS.contains(&class) || class.contains('-')));
        }
        for entry in entries {
            let included = |name| members.get(name).expect("an earlier class").iter();
            let words: Vec<(String, &str)> =
                match (entry.strip_prefix('@'), entry.strip_suffix('*')) {
                    (Some(name), None) => included(name).map(|it| (it.clone(), "")).collect(),
                    (Some(_), Some(name)) => {
                        included(&name[1..]).map(|it| (with_s(it), "")).collect()
                    }
                    _ if is_inflected => inflected(entry),
                    _ => vec![(entry.into(), "")],
                };
            for (word, form) in words {
                let known = classes.entry(word.clone()).or_default();
                let new =
                    [class, form].into_iter().filter(|it| !it.is_empty() && !known.contains(it));
                known.extend(new.collect::<Vec<_>>());
                members.entry(class).or_default().push(word);
            }
        }
    }
    classes
});

fn is_vowel(c: char) -> bool {
    "aeiou".contains(c)
}

/// "carry" as it stands before an ending that begins with an e.
fn stem(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(is_vowel) => format!("{stem}i"),
        _ => word.into(),
    }
}

fn with_s(word: &str) -> String {
    let is_hissed = ["s", "sh", "ch", "x", "o", "i"].iter().any(|it| stem(word).ends_with(it));
    stem(word) + if is_hissed { "es" } else { "s" }
}

/// The forms of a verb, each with its class of form. Irregular past forms follow it: `take/took/taken`.
fn inflected(entry: &str) -> Vec<(String, &'static str)> {
    let mut given = entry.split('/');
    let verb = given.next().unwrap_or_default();
    let mut forms = vec![(verb.to_string(), "plain"), (with_s(verb), "")];
    forms.extend(given.map(|it| (it.to_string(), "ed")));
    let mut stems = vec![verb.strip_suffix('e').unwrap_or(verb).to_string()];
    let ending: Vec<char> = verb.chars().rev().take(3).collect();
    if let [last, vowel, before] = ending[..]
        && !"aeiouwxy".contains(last)
        && is_vowel(vowel)
        && !is_vowel(before)
    {
        // Whether the last letter of a longer verb is doubled depends on its stress, and on the writer.
        stems.retain(|_| verb.matches(is_vowel).count() > 1);
        stems.push(format!("{verb}{last}"));
    }
    for it in stems {
        forms.extend([(stem(&it) + "ed", "ed"), (it + "ing", "ing")]);
    }
    forms
}

#[cfg(test)]
mod tests {
    #[test]
    fn verbs_are_inflected() {
        let forms = |entry| super::inflected(entry).into_iter().map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(forms("carry"), ["carry", "carries", "carried", "carrying"]);
        assert_eq!(forms("drop"), ["drop", "drops", "dropped", "dropping"]);
        assert_eq!(forms("pass"), ["pass", "passes", "passed", "passing"]);
        assert_eq!(forms("take/took")[2..], ["took", "taked", "taking"]);
    }
}
