//! The reader: English prose to claims, offline and always in the same way.
//!
//! Its vocabulary and its phrases are data, in `grammar/`. It knows nothing of any ruleset.

mod captures;
mod choices;
mod claiming;
mod clauses;
mod completing;
mod composing;
mod conditions;
mod deeds;
mod demands;
mod duties;
mod effects;
mod endings;
mod guards;
mod hedges;
mod lexicon;
mod loot;
mod moods;
mod notation;
mod parsing;
mod passing;
mod phrases;
mod pits;
mod plausibility;
mod senses;
mod sentences;
mod setting;
mod standings;
mod statements;
mod vetoes;
mod vocabulary;
mod wording;

pub(crate) use self::captures::SLAM;
pub(crate) use self::claiming::UNDECIDED;
use self::claiming::Writer;
use self::parsing::parse_all;
pub(crate) use self::sentences::Sentence;
use crate::limits;
use crate::syntax::claims;
use crate::text::problem::Problem;
use crate::text::source::Source;
use crate::text::words::{folded, one_of, quote, quoted};

pub(crate) struct Reading {
    pub(crate) sentences: Vec<Sentence>,
    /// The text of one claim for each sentence.
    pub(crate) claims: Vec<String>,
    /// Which section is taken as the game, if there are several.
    pub(crate) section: Option<String>,
}

/// The numbers in a text, whether in digits or in words.
pub(crate) fn numbers(text: &str) -> Vec<i32> {
    lexicon::tokens(text).iter().filter_map(|it| Some(it.number? as i32)).collect()
}

/// Without a `section`, that named like the `game` or else the longest is taken as the game, and
/// any others as variants of it.
pub(crate) fn read(source: &Source, section: Option<&str>, game: &str) -> Result<Reading, Problem> {
    let mut sentences = sentences::split(&source.text);
    let mut main = None;
    if let Some(wanted) = section {
        let name = named_section(&sentences, wanted, &source.name)?;
        sentences.retain(|it| it.headings.iter().any(|it| it.name == name));
        main = Some(name);
    }
    let rulesets: Vec<_> =
        sentences.iter().filter_map(|it| it.ruleset().map(String::from)).collect();
    let has_several = rulesets.iter().any(|it| *it != rulesets[0]);
    if sentences.len() > limits::SENTENCES {
        let message = format!("{} has more than {} sentences", source.name, limits::SENTENCES);
        return Err(Problem::new(message).with_help("keep only the part that gives the rules"));
    }
    if has_several {
        let length = |name: &String| rulesets.iter().filter(|it| *it == name).count();
        let is_game =
            |name: &String| folded(name.split('(').next().unwrap_or_default()) == folded(game);
        main = rulesets.iter().rev().max_by_key(|it| (is_game(it), length(it))).cloned();
    }

    let mut parsed = parse_all(&sentences);
    for (it, sentence) in parsed.iter_mut().zip(&sentences) {
        it.is_variant |=
            has_several && sentence.ruleset().is_some_and(|it| Some(it) != main.as_deref());
    }
    let all: Vec<_> = parsed.iter().collect();
    let claims =
        sentences.iter().zip(&parsed).map(|(it, own)| claim(it, &Writer { all: &all, own }));
    Ok(Reading { claims: claims.collect(), sentences, section: main })
}

fn named_section(sentences: &[Sentence], wanted: &str, file: &str) -> Result<String, Problem> {
    let (mut names, mut before) = (Vec::new(), &[][..]);
    for Sentence { headings, .. } in sentences {
        let shared = headings.iter().zip(before).take_while(|it| it.0 == it.1).count();
        names.extend(headings[shared..].iter().map(|it| &it.name));
        before = headings;
    }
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

fn claim(sentence: &Sentence, writer: &Writer) -> String {
    let head = format!("claim {}, by the reader\n", quote(&sentence.text));
    let unread = |part: &String| format!("  unread {}\n", quote(part));
    if writer.own.is_background {
        return head + "  background\n\n";
    }
    let body = writer.body().unwrap_or_default();
    let body = body + &writer.own.unread.iter().map(unread).collect::<String>();
    let optional = if writer.own.is_optional() { "  optional\n" } else { "" };
    let text = format!("{head}{optional}{body}\n");
    // A claim may come to nothing, or be too long for a line.
    let mut mistakes = Vec::new();
    claims::parse(0, &text, &mut mistakes);
    if body.is_empty() || !mistakes.is_empty() {
        head + &unread(&sentence.text) + "\n"
    } else {
        text
    }
}
