//! What an editor needs of a ruleset that is being typed: its problems, completions, help and definitions.

use std::ops::Range;

use serde::Serialize;

use super::glossary::{GLOSSARY, look_up};
use crate::analysis::examples::{self, Flaw};
use crate::catalogue::{built_in_parent, catalogue, find_parent};
use crate::diagnostic::{Error, Problem, Source, Span};
use crate::engine::event::Unobserved;
use crate::model::Model;
use crate::model::gather::{BLOCKS, written};
use crate::model::words::{BuiltIn, MEMBERS};
use crate::program::Ruleset;
use crate::program::doubts::doubts;
use crate::syntax::ast::{Action, ActionKind, Expr, Word};
use crate::syntax::tokens::tokens;
use crate::syntax::{claims, expected_after};
use crate::text::decode::plain;

/// The longest keyword has so many words.
const LONGEST_PHRASE: usize = 5;

/// A file in an editor. It need not be right, or whole.
///
/// ```
/// use sowlang::{Cursor, Document};
///
/// let text = "game \"Mine\"\nextends \"kalah\"\nrule bonus: on la";
/// let document = Document::new("mine.sow", text)?;
/// let offered = document.completions(Cursor::new(3, 18));
/// assert!(offered.iter().any(|it| it.text == "on landing in store" && it.column == 13));
/// assert!(document.help(Cursor::new(2, 1)).unwrap().contains("parent"));
/// assert_eq!(document.problems()[0].location(), Some(("mine.sow", 3, 13)));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub struct Document {
    source: Source,
    model: Model<Expr>,
}

/// A place in a file. Lines and characters count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cursor {
    /// Its line.
    pub line: usize,
    /// The character that follows it.
    pub column: usize,
}

impl Cursor {
    /// The place before that character of that line.
    pub fn new(line: usize, column: usize) -> Cursor {
        Cursor { line, column }
    }
}

/// Something that may be typed at a cursor.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// It replaces what lies from `column` to the cursor.
    pub text: String,
    /// Where it begins, on the cursor's line.
    pub column: usize,
    /// In Markdown.
    pub help: Option<String>,
}

impl Document {
    /// `name` is its path, from which `extends` finds other files. One that ends in `.claims` holds claims.
    pub fn new(name: &str, text: &str) -> Result<Document, Error> {
        let source = Source::read(name, text.as_bytes())?;
        Ok(Document { model: written(source.clone(), &find_parent), source })
    }

    /// For its completions and help, where no file may be read.
    pub(crate) fn of_text(text: &str) -> Result<Document, Error> {
        let source = Source::read("ruleset", text.as_bytes())?;
        Ok(Document { model: written(source.clone(), &built_in_parent), source })
    }

    /// Its mistakes; or if it has none, its doubtful lines and failing examples. No random game is played.
    pub fn problems(&self) -> Vec<Problem> {
        if self.source.name.ends_with(".claims") {
            let mut mistakes = Vec::new();
            claims::parse(0, &self.source.text, &mut mistakes);
            return mistakes.into_iter().map(|it| it.locate(&self.source)).collect();
        }
        let rules = match Ruleset::from_source(self.source.clone(), &find_parent) {
            Ok(rules) => rules,
            Err(error) => return error.0,
        };
        let flaws = rules
            .model
            .examples
            .iter()
            .filter_map(|it| examples::run(&rules, it, &mut Unobserved).err());
        let problems = flaws.flat_map(|flaw| match flaw {
            Flaw::Unreadable(error) => error.0,
            Flaw::Failed(problem, _) => vec![problem],
        });
        doubts(&rules).into_iter().map(|it| it.problem).chain(problems).collect()
    }

    /// The cursor's line with plain signs, and where in it and in the file the cursor is.
    fn line(&self, cursor: Cursor) -> (String, usize, usize) {
        let mut lines = self.source.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(cursor.line.saturating_sub(1)).map(str::len).sum();
        let line: String =
            lines.next().unwrap_or_default().trim_end_matches('\n').chars().map(plain).collect();
        let at =
            line.char_indices().nth(cursor.column.saturating_sub(1)).map_or(line.len(), |it| it.0);
        (line, at, start + at)
    }

    /// The names that have a meaning at this offset, the nearest first.
    fn names(&self, offset: usize) -> Vec<&Word> {
        fn locals<'a>(actions: &'a [Action], offset: usize, found: &mut Vec<&'a Word>) {
            for action in actions.iter().filter(|it| it.span.start <= offset) {
                if let ActionKind::Let { name, .. }
                | ActionKind::Choose { name, .. }
                | ActionKind::ForPits { name, .. } = &action.kind
                {
                    found.insert(0, name);
                }
                action.kind.bodies().into_iter().for_each(|it| locals(it, offset, found));
            }
        }
        let rules =
            self.model.rules.iter().filter(|it| it.span.file == 0 && it.span.start <= offset);
        let mut found = Vec::new();
        rules
            .max_by_key(|it| it.span.start)
            .into_iter()
            .for_each(|it| locals(&it.item.body, offset, &mut found));
        found.retain(|it| it.text != "pit");
        found.into_iter().chain(self.model.names()).collect()
    }

    fn rule_names(&self) -> impl Iterator<Item = &Word> {
        self.model.rules.iter().map(|it| &it.item.name)
    }

    /// The statement that gives a name, with the lines under it.
    fn statement(&self, Span { file, start, .. }: Span) -> String {
        let text = &self.model.sources[file].text;
        let mut lines = text[text[..start].rfind('\n').map_or(0, |it| it + 1)..].lines();
        let first = lines.next().unwrap_or_default();
        let under = lines.take_while(|it| !first.starts_with(' ') && it.starts_with([' ', '\t']));
        format!(
            "```sow\n{}\n```",
            [first.trim()].into_iter().chain(under).collect::<Vec<_>>().join("\n")
        )
    }

    /// What the grammar allows at the cursor, and begins as what has been typed there does.
    pub fn completions(&self, cursor: Cursor) -> Vec<Completion> {
        let (line, at, offset) = self.line(cursor);
        let (before, mut found) = (&line[..at], Vec::<Completion>::new());
        let words = tokens(before);
        let column = |at: usize| line[..at].chars().count() + 1;
        match words.last().map(|it| &before[it.clone()]) {
            Some(text)
                if text.starts_with('"')
                    && before.starts_with("extends")
                    && text.matches('"').count() == 1 =>
            {
                let games = catalogue().filter(|it| it.starts_with(&text[1..]));
                return games
                    .map(|it| Completion {
                        text: it.into(),
                        column: column(at - text.len() + 1),
                        help: None,
                    })
                    .collect();
            }
            Some(text) if text.starts_with('"') && text.matches('"').count() == 1 => return found,
            _ if words.iter().any(|it| &before[it.clone()] == "#") => return found,
            _ => {}
        }
        let above = self
            .source
            .text
            .lines()
            .take(cursor.line)
            .filter(|it| it.starts_with(char::is_alphabetic));
        let is_in_example = above.last().is_some_and(|it| it.to_lowercase().starts_with("example"));
        // A keyword of several words may have been begun some words back.
        let is_between_words = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        for start in words
            .iter()
            .rev()
            .take(LONGEST_PHRASE)
            .map(|it| it.start)
            .chain(is_between_words.then_some(at))
        {
            let (said, typed) =
                (before[..start].trim_start().to_lowercase(), before[start..].to_lowercase());
            let said = said.split_inclusive(' ').filter(|it| *it != " ").collect::<String>();
            let (keywords, takes_name) =
                expected_after(&said, line.starts_with(' '), is_in_example);
            let names = if takes_name { self.names_after(&said, offset) } else { Vec::new() };
            let keywords = keywords.into_iter().map(|it| (look_up(&it).map(String::from), it));
            for (help, text) in
                names.into_iter().chain(keywords).filter(|it| it.1.starts_with(&typed))
            {
                if found.iter().all(|it| it.text != text) {
                    found.push(Completion { text, column: column(start), help });
                }
            }
        }
        found
    }

    /// The names that make sense after these words, each with its help.
    fn names_after(&self, said: &str, offset: usize) -> Vec<(Option<String>, String)> {
        let own = |it: &Word| (Some(self.statement(it.span)), it.text.clone());
        let ours = |it: &str| (look_up(it).map(String::from), it.to_string());
        let words: Vec<_> = said.split_whitespace().collect();
        match words[..] {
            ["remove", ..] | ["replace", "rule"] | ["rule" | "use", _, "before"] => {
                self.rule_names().map(own).collect()
            }
            ["use", ..] => BLOCKS
                .lines()
                .filter_map(|it| it.strip_prefix("rule ")?.split(':').next())
                .map(ours)
                .collect(),
            ["rule" | "option" | "define" | "remember"] | [.., "let" | "choose"] => Vec::new(),
            [.., last] if last == "own" || last.ends_with("'s") => MEMBERS
                .iter()
                .map(|it| ours(it.1))
                .chain(self.model.memories.iter().map(|it| own(&it.item.name)))
                .collect(),
            _ => {
                let states = ["empty", "claimed", "closed", "stuck"]
                    .into_iter()
                    .filter(|_| said.ends_with("is ") || said.ends_with("is not "));
                let built_in = states.chain(BuiltIn::all().map(BuiltIn::written)).map(ours);
                self.names(offset).into_iter().map(own).chain(built_in).collect()
            }
        }
    }

    /// The words of the cursor's line in lower case, with the number of the one at the cursor.
    fn words_at(&self, cursor: Cursor) -> Option<(Vec<String>, usize, usize)> {
        let (line, at, offset) = self.line(cursor);
        let mut tokens = tokens(&line);
        tokens.truncate(
            tokens.iter().position(|it| &line[it.clone()] == "#").unwrap_or(tokens.len()),
        );
        let is_word = |it: &Range<usize>| line[it.clone()].starts_with(char::is_alphabetic);
        let here = tokens.iter().position(|it| is_word(it) && (it.start..=it.end).contains(&at))?;
        let word = |it: Range<usize>| line[it].to_lowercase().trim_end_matches("'s").to_string();
        Some((tokens.into_iter().map(word).collect(), here, offset))
    }

    fn named_at(&self, cursor: Cursor) -> Option<&Word> {
        let (words, here, offset) = self.words_at(cursor)?;
        let is_it = |it: &&Word| it.text == words[here];
        let names_rules = ["use", "remove", "rule", "replace"].contains(&&*words[0])
            && !words[..here].contains(&":".into());
        let rule = self.rule_names().filter(|_| names_rules).find(is_it);
        rule.or_else(|| self.names(offset).into_iter().find(is_it))
    }

    /// What the name or the phrase at the cursor means, in Markdown.
    pub fn help(&self, cursor: Cursor) -> Option<String> {
        if let Some(name) = self.named_at(cursor) {
            return Some(self.statement(name.span));
        }
        let (words, here, _) = self.words_at(cursor)?;
        let around = |length: usize| {
            words.windows(length).take(here + 1).skip((here + 1).saturating_sub(length))
        };
        let mut phrases = (1..=LONGEST_PHRASE).rev().flat_map(around).map(|it| it.join(" "));
        let exact = phrases.find_map(|phrase| GLOSSARY.iter().find(|it| it.phrase == phrase));
        exact.map(|it| &*it.help).or_else(|| look_up(&words[here])).map(String::from)
    }

    /// The file in which the name at the cursor is given, and the place there. The file may be a built-in one.
    pub fn definition(&self, cursor: Cursor) -> Option<(String, Cursor)> {
        let span = self.named_at(cursor)?.span;
        let place = self.model.sources[span.file].place(span);
        Some((place.file, Cursor::new(place.line, place.column)))
    }
}
