//! A checked ruleset with its options set.

use std::sync::Arc;

use super::lower::{Settled, lower, lower_test};
use super::{Program, RuleId, Test};
use crate::diagnostic::{Error, Problem};
use crate::diagnostic::{Place, Source, Span};
use crate::model::document::{Document, Finder};
use crate::model::options::{self, GameOption};
use crate::syntax::ast::{Expr, NoteKey};

/// The rules of one game, checked and ready to play. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub(crate) document: Arc<Document>,
    pub(crate) options: Arc<[GameOption]>,
    pub(crate) program: Arc<Program>,
    pub(crate) settled: Arc<Settled>,
}

impl Ruleset {
    pub(crate) fn from_source(source: Source, find: Finder) -> Result<Ruleset, Error> {
        let document = Arc::new(Document::gather(source, find));
        Ruleset::build(document.options.clone(), document, true)
    }

    fn build(
        options: Vec<GameOption>,
        document: Arc<Document>,
        examples: bool,
    ) -> Result<Ruleset, Error> {
        let (program, settled) =
            lower(&document, &options, examples).map_err(|it| document.error(it))?;
        Ok(Ruleset {
            document,
            options: options.into(),
            program: program.into(),
            settled: settled.into(),
        })
    }

    /// The same rules with some options changed, given as `(name, value)`.
    ///
    /// ```
    /// let kalah = sowlang::Ruleset::load("kalah")?.with_options([("pits", "2"), ("seeds", "3")])?;
    /// assert_eq!(sowlang::Game::new(&kalah).position(), "3-3-3-3-0-0-S");
    /// # Ok::<(), sowlang::Error>(())
    /// ```
    pub fn with_options(
        &self,
        settings: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Ruleset, Error> {
        let mut options = self.options.to_vec();
        for (name, value) in settings {
            options::set(&mut options, name.as_ref(), value.as_ref())
                .map_err(|(why, help)| Problem::new(why).with_help(help))?;
        }
        if options.iter().map(|it| &it.value).eq(self.options.iter().map(|it| &it.value)) {
            return Ok(self.clone());
        }
        Ruleset::build(options, self.document.clone(), false)
    }

    /// The same rules less one, if they can do without it.
    pub(crate) fn without_rule(&self, rule: RuleId) -> Option<Ruleset> {
        let mut document = Document::clone(&self.document);
        document.rules.remove(rule);
        self.with_document(document).ok()
    }

    /// The same options over a draft that has been altered.
    pub(crate) fn with_document(&self, document: Document) -> Result<Ruleset, Error> {
        Ruleset::build(self.options.to_vec(), document.into(), false)
    }

    /// Adds a file that speaks of these rules, and gives its number for spans.
    pub(crate) fn annex(&mut self, source: Source) -> usize {
        let sources = &mut Arc::make_mut(&mut self.document).sources;
        sources.push(source);
        sources.len() - 1
    }

    /// The game's name, as its file gives it.
    pub fn name(&self) -> &str {
        self.document.texts(NoteKey::Game).next().unwrap_or_default()
    }

    /// `name=value` for each option that is not as the file has it.
    pub(crate) fn changed_options(&self) -> Vec<String> {
        let pairs = self.options.iter().zip(&self.document.options);
        let changed = pairs.filter(|(now, default)| now.value != default.value);
        changed.map(|(now, _)| format!("{}={}", now.name.text, now.value)).collect()
    }

    /// The name, with any options that were changed.
    pub(crate) fn title(&self) -> String {
        match self.changed_options() {
            none if none.is_empty() => self.name().into(),
            options => format!("{} ({})", self.name(), options.join(", ")),
        }
    }

    pub(crate) fn lower_test(&self, expr: &Expr) -> Result<Test, Error> {
        lower_test(&self.document, &self.options, &self.program, expr)
            .map_err(|it| self.document.error(it))
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        self.document.sources[span.file].place(span)
    }

    /// The rules that the options leave in force, in file order.
    pub(crate) fn rules_in_force(&self) -> Vec<RuleId> {
        let mut rules = self.program.schedule.concat();
        rules.sort_unstable();
        rules
    }

    pub(crate) fn rule_name(&self, rule: RuleId) -> &str {
        &self.program.rules[rule].name
    }
}
