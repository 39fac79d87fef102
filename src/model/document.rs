//! Gathers a file, the files that it extends and the blocks that it uses into one list of rules.

use super::options::{self, GameOption};
use crate::diagnostic::{Error, Mistake, Problem};
use crate::diagnostic::{Source, Span};
use crate::limits;
use crate::syntax::ast::{
    Checked, Declaration, Example, Expr, Note, NoteKey, Placement, Rule, Statement, StatementKind,
    Word,
};
use crate::syntax::parse;
use crate::text::words::{did_you_mean, one_of};

pub(crate) const BLOCKS: &str = include_str!("../../grammar/blocks.sow");

/// Finds the ruleset that a file extends, given its name and that file; or says why not.
pub(crate) type Finder<'a> = &'a dyn Fn(&str, &Source) -> Result<Source, Problem>;

/// Something that a file says, with what it remarks on it.
#[derive(Clone, Debug)]
pub(crate) struct Noted<T> {
    pub(crate) item: T,
    pub(crate) span: Span,
    pub(crate) notes: Vec<Note>,
}

/// A whole ruleset, not yet checked for sense.
#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    /// The file itself comes first.
    pub(crate) sources: Vec<Source>,
    pub(crate) about: Vec<Note>,
    pub(crate) extends: Option<String>,
    pub(crate) checked: Vec<Checked>,
    pub(crate) options: Vec<GameOption>,
    pub(crate) declarations: Vec<Noted<Declaration>>,
    pub(crate) definitions: Vec<Noted<(Word, Expr)>>,
    /// The `remember` and `mark` lines.
    pub(crate) memories: Vec<Statement>,
    pub(crate) rules: Vec<Noted<Rule>>,
    pub(crate) examples: Vec<Example>,
    pub(crate) mistakes: Vec<Mistake>,
    /// The words of lines that could not be read: their names are not reported as unknown.
    pub(crate) broken: Vec<Vec<String>>,
    /// The ruleset that it extends could not be had, or its language is unknown, so any name may be missing.
    pub(crate) orphaned: bool,
    blocks: Vec<Noted<Rule>>,
}

impl Document {
    pub(crate) fn gather(source: Source, find: Finder) -> Document {
        let mut document = Document::default();
        document.add_file(source, find);
        document
    }

    pub(crate) fn texts(&self, key: NoteKey) -> impl Iterator<Item = &str> {
        self.about.iter().filter(move |note| note.key == key).map(|note| note.text.as_str())
    }

    pub(crate) fn declaration(&self, keyword: &str) -> Option<&Noted<Declaration>> {
        self.declarations.iter().find(|known| known.item.keyword() == keyword)
    }

    pub(crate) fn locate(&self, mistake: Mistake) -> Problem {
        let source = &self.sources[mistake.span.file];
        mistake.locate(source)
    }

    /// All the mistakes, each once, in file order.
    pub(crate) fn error(&self, mut mistakes: Vec<Mistake>) -> Error {
        mistakes.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        mistakes.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        let shown = mistakes.iter().take(limits::MISTAKES);
        let mut problems: Vec<_> = shown.map(|mistake| self.locate(mistake.clone())).collect();
        if mistakes.len() > limits::MISTAKES {
            problems.push(Problem::new(format!("stopped after {} mistakes", limits::MISTAKES)));
        }
        Error(problems)
    }

    pub(crate) fn was_broken(&self, name: &str) -> bool {
        self.broken.iter().any(|words| words.iter().take(3).any(|word| word == name))
    }

    fn add_file(&mut self, source: Source, find: Finder) {
        let file = self.sources.len();
        let parsed = parse(file, &source.text, &mut self.mistakes);
        self.sources.push(source);
        self.orphaned |= parsed
            .broken
            .iter()
            .any(|it| it.first().is_some_and(|it| it == "extends" || it == "language"));
        self.broken.extend(parsed.broken);
        if parsed.statements.len() > limits::STATEMENTS {
            let message = format!("a file may have at most {} statements", limits::STATEMENTS);
            self.mistakes.push(Mistake::new(parsed.statements[limits::STATEMENTS].span, message));
            self.orphaned = true;
            return;
        }

        let mut parents = parsed.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Extends(name) => Some(name),
            _ => None,
        });
        if let Some(name) = parents.next() {
            self.add_parent(name, find);
        }
        if let Some(second) = parents.next() {
            self.mistakes.push(Mistake::new(second.span, "a ruleset can extend only one other"));
        }
        for statement in parsed.statements {
            if let Err(mistake) = self.add(statement) {
                self.mistakes.push(mistake);
            }
        }
    }

    fn add_parent(&mut self, name: &Word, find: Finder) {
        let refuse = |message: String| Err(Mistake::new(name.span, message));
        let parent = match find(&name.text, &self.sources[name.span.file]) {
            Ok(parent) if self.sources.iter().any(|source| source.text == parent.text) => {
                refuse(format!("`extends` goes round in a circle, back to {}", parent.name))
            }
            Ok(_) if self.sources.len() >= limits::NESTING => {
                refuse(format!("`extends` goes more than {} files deep", limits::NESTING))
            }
            Ok(parent) => Ok(parent),
            Err(problem) => Err(Mistake::of(&problem, name.span)),
        };
        match parent {
            Ok(parent) => self.add_file(parent, find),
            Err(mistake) => {
                self.mistakes.push(mistake);
                self.orphaned = true;
            }
        }
        // Names, examples and proofs are the parent's own; its gaps are inherited with its rules.
        self.about.retain(|note| matches!(note.key, NoteKey::Missing | NoteKey::Assumed));
        self.examples.clear();
        self.checked.clear();
        self.extends = Some(name.text.clone());
    }

    fn add(&mut self, statement: Statement) -> Result<(), Mistake> {
        let Statement { kind, span, notes } = statement;
        match kind {
            StatementKind::About => {
                for note in notes {
                    if note.key == NoteKey::Game && self.texts(NoteKey::Game).next().is_some() {
                        return Err(Mistake::new(note.span, "the game already has a name")
                            .help("give further names with `also called`"));
                    }
                    self.about.push(note);
                }
            }
            StatementKind::Extends(_) => self.about.extend(notes),
            StatementKind::Checked(checked) => {
                self.checked.push(checked);
                self.about.extend(notes);
            }
            StatementKind::Option { name, values, bounds } => {
                self.is_new(&name)?;
                let option = GameOption::new(name.clone(), &values, bounds, notes);
                self.options.push(option.inspect_err(|_| self.broken.push(vec![name.text]))?);
            }
            StatementKind::SetOption { name, value } if !self.excuses(&name) => {
                options::set(&mut self.options, &name.text, &value.text).map_err(
                    |(why, help)| Mistake::new(name.span.to(value.span), why).help(help),
                )?;
                let option = self.options.iter_mut().find(|option| option.name.text == name.text);
                option.into_iter().for_each(|option| option.notes.extend(notes.clone()));
            }
            StatementKind::SetOption { .. } => {}
            StatementKind::Declaration(item) => self.declare(Noted { item, span, notes })?,
            StatementKind::Define { name, meaning, replaces } => {
                self.define(Noted { item: (name, meaning), span, notes }, replaces)?;
            }
            StatementKind::Remember { ref name, .. } | StatementKind::Mark { ref name, .. } => {
                self.is_new(name)?;
                self.memories.push(Statement { kind, span, notes });
            }
            StatementKind::Rule { rule, placement } => {
                let name = rule.name.clone();
                self.place(&name, Noted { item: rule, span, notes }, &placement)?;
            }
            StatementKind::Use { names, placement } => {
                for name in names {
                    let placed = self.block(&name).and_then(|mut block| {
                        block.notes.extend(notes.clone());
                        self.place(&name, block, &placement)
                    });
                    self.mistakes.extend(placed.err());
                }
            }
            StatementKind::Remove(names) => {
                for name in names {
                    match self.rule_named(&name) {
                        Ok(index) => drop(index.map(|index| self.rules.remove(index))),
                        Err(mistake) => self.mistakes.push(mistake),
                    }
                }
                self.about.extend(notes);
            }
            StatementKind::Example(example) => self.examples.push(example),
        }
        Ok(())
    }

    fn excuses(&self, name: &Word) -> bool {
        self.orphaned || self.was_broken(&name.text)
    }

    fn line_of(&self, span: Span) -> String {
        let place = self.sources[span.file].place(span);
        format!("line {} of {}", place.line, place.file)
    }

    fn declare(&mut self, declaration: Noted<Declaration>) -> Result<(), Mistake> {
        let keyword = declaration.item.keyword();
        if let Some(earlier) = self.declaration(keyword)
            && earlier.span.file == declaration.span.file
        {
            return Err(Mistake::new(declaration.span, format!("`{keyword}` is said twice"))
                .help(format!("it is also on {}; keep one", self.line_of(earlier.span))));
        }
        self.declarations.retain(|earlier| earlier.item.keyword() != keyword);
        self.declarations.push(declaration);
        Ok(())
    }

    fn define(&mut self, definition: Noted<(Word, Expr)>, replaces: bool) -> Result<(), Mistake> {
        let name = &definition.item.0;
        match self.definitions.iter().position(|known| known.item.0.text == name.text) {
            Some(index) if replaces => self.definitions[index] = definition,
            None if replaces && !self.excuses(name) => {
                let known = self.definitions.iter().map(|known| known.item.0.text.as_str());
                let message = format!("there is no definition `{}` to replace", name.text);
                return Err(Mistake::new(name.span, message).help(did_you_mean(&name.text, known)));
            }
            _ => {
                self.is_new(name)?;
                self.definitions.push(definition);
            }
        }
        Ok(())
    }

    /// The names of the options, definitions, remembered values and marks.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Word> {
        let memories = self.memories.iter().filter_map(|memory| match &memory.kind {
            StatementKind::Remember { name, .. } | StatementKind::Mark { name, .. } => Some(name),
            _ => None,
        });
        let definitions = self.definitions.iter().map(|definition| &definition.item.0);
        self.options.iter().map(|option| &option.name).chain(definitions).chain(memories)
    }

    fn is_new(&self, name: &Word) -> Result<(), Mistake> {
        let Some(earlier) = self.names().find(|known| known.text == name.text) else {
            return Ok(());
        };
        Err(Mistake::new(name.span, format!("the name `{}` is already taken", name.text))
            .help(format!("it is on {}", self.line_of(earlier.span)))
            .help("use another name, `set` an option's value, or `replace define` a definition"))
    }

    /// `None` if the rule is missing only because of a mistake that is already reported.
    fn rule_named(&self, name: &Word) -> Result<Option<usize>, Mistake> {
        let names = || self.rules.iter().map(|rule| rule.item.name.text.as_str());
        let index = names().position(|known| known == name.text);
        if index.is_some() || self.excuses(name) {
            return Ok(index);
        }
        let help = match did_you_mean(&name.text, names()) {
            guess if guess.is_empty() && !self.rules.is_empty() => {
                format!("name one of {}", one_of(names()))
            }
            guess => guess,
        };
        Err(Mistake::new(name.span, format!("there is no rule `{}` so far", name.text)).help(help))
    }

    fn place(&mut self, name: &Word, rule: Noted<Rule>, at: &Placement) -> Result<(), Mistake> {
        if let Some(earlier) = self.rules.iter().find(|known| known.item.name.text == name.text)
            && !matches!(at, Placement::Replacing)
        {
            return Err(Mistake::new(
                name.span,
                format!("there is already a rule `{}`", name.text),
            )
            .help(format!("it is on {}", self.line_of(earlier.span)))
            .help(format!("use another name, or write `replace rule {}: …`", name.text)));
        }
        let index = match at {
            Placement::Last => None,
            Placement::Replacing => {
                self.rule_named(name)?.inspect(|&it| drop(self.rules.remove(it)))
            }
            Placement::Before(other) => self.rule_named(other)?,
        };
        self.rules.insert(index.unwrap_or(self.rules.len()), rule);
        Ok(())
    }

    fn block(&mut self, name: &Word) -> Result<Noted<Rule>, Mistake> {
        if self.blocks.is_empty() {
            let parsed = parse(self.sources.len(), BLOCKS, &mut self.mistakes);
            self.sources.push(Source::new("blocks.sow", BLOCKS));
            for Statement { kind, span, notes } in parsed.statements {
                if let StatementKind::Rule { rule, .. } = kind {
                    self.blocks.push(Noted { item: rule, span, notes });
                }
            }
        }
        let names = || self.blocks.iter().map(|block| block.item.name.text.as_str());
        let found = self.blocks.iter().find(|block| block.item.name.text == name.text);
        found.cloned().ok_or_else(|| {
            Mistake::new(name.span, format!("there is no building block `{}`", name.text))
                .help(did_you_mean(&name.text, names()))
                .help(format!("use one of {}", one_of(names())))
        })
    }
}
