//! A checked ruleset with its options set.

use std::sync::Arc;

use super::lower::{Settled, lower};
use super::{Program, RuleId, suggestions};
use crate::diagnostic::{Error, Mistake, Place, Problem, Source, Span};
use crate::model::Model;
use crate::model::gather::Finder;
use crate::model::options::{self, GameOption, Setting};
use crate::syntax::ast::NoteKey;

/// The rules of one game, checked and ready to play. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub(crate) model: Arc<Model>,
    pub(crate) options: Arc<[GameOption]>,
    pub(crate) program: Arc<Program>,
    pub(crate) settled: Arc<Settled>,
    /// Its games follow a relay for millions of laps, which takes seconds.
    pub(crate) is_patient: bool,
}

impl Ruleset {
    pub(crate) fn from_source(source: Source, find: Finder) -> Result<Ruleset, Error> {
        Ruleset::from_text(source.clone(), find)
            .map_err(|error| suggestions::add(&source, find, error))
    }

    /// Without looking for what a wrong line should be.
    pub(crate) fn from_text(source: Source, find: Finder) -> Result<Ruleset, Error> {
        let (model, mistakes) = Model::build(source, find)?;
        Ruleset::build(model.options.clone(), model.into(), mistakes)
    }

    fn build(
        options: Vec<GameOption>,
        model: Arc<Model>,
        mistakes: Vec<Mistake>,
    ) -> Result<Ruleset, Error> {
        let (program, settled) = lower(&model, &options, mistakes).map_err(|it| model.error(it))?;
        Ok(Ruleset {
            model,
            options: options.into(),
            program: program.into(),
            settled: settled.into(),
            is_patient: false,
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
        Ruleset::build(options, self.model.clone(), Vec::new())
    }

    /// The same rules less one, if they can do without it.
    pub(crate) fn without_rule(&self, rule: RuleId) -> Option<Ruleset> {
        let mut model = Model::clone(&self.model);
        model.rules.remove(rule);
        self.with_model(model).ok()
    }

    /// The same options over a model that has been altered.
    pub(crate) fn with_model(&self, model: Model) -> Result<Ruleset, Error> {
        Ruleset::build(self.options.to_vec(), model.into(), Vec::new())
    }

    /// Adds a file that speaks of these rules, and gives its number for spans.
    pub(crate) fn annex(&mut self, source: Source) -> usize {
        let sources = &mut Arc::make_mut(&mut self.model).sources;
        sources.push(source);
        sources.len() - 1
    }

    /// The game's name, as its file gives it.
    pub fn name(&self) -> &str {
        self.model.texts(NoteKey::Game).next().unwrap_or_default()
    }

    /// What it tells those who may have meant another game of its name.
    pub fn see_also(&self) -> impl Iterator<Item = &str> {
        self.model.texts(NoteKey::SeeAlso)
    }

    /// The text of its own file.
    pub fn text(&self) -> &str {
        &self.model.sources[0].text
    }

    /// Whether [`Ruleset::with_options`] knows an option by this name.
    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|it| it.name.text == options::option_name(name))
    }

    /// `name=value` for each option that is not as the file has it.
    pub fn changed_options(&self) -> Vec<String> {
        self.changed().map(|it| format!("{}={}", it.name.text, it.value)).collect()
    }

    /// The same rules with one option changed, in each way that is worth a try.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = (&GameOption, Setting, Ruleset)> {
        self.options.iter().flat_map(move |option| {
            option.other_values(&Default::default()).into_iter().filter_map(move |value| {
                let rules = self.with_options([(&option.name.text, value.to_string())]).ok()?;
                Some((option, value, rules))
            })
        })
    }

    /// The options that are not as the file has them.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &GameOption> {
        let pairs = self.options.iter().zip(&self.model.options);
        pairs.filter(|(now, default)| now.value != default.value).map(|(now, _)| now)
    }

    /// The name, with any options that were changed.
    pub fn title(&self) -> String {
        match self.changed_options() {
            none if none.is_empty() => self.name().into(),
            options => format!("{} ({})", self.name(), options.join(", ")),
        }
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        self.model.sources[span.file].place(span)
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
