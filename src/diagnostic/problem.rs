//! Diagnostics: what is wrong, where, and what to do about it.

use std::fmt::{self, Display};
use std::io;

use miette::{Diagnostic, LabeledSpan, Severity, SourceCode};
use serde::{Serialize, Serializer};

use super::source::{Place, Source, Span};
use crate::text::decode::printable;

/// Something wrong with a ruleset, a position or a record. Render it with miette.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    place: Option<Place>,
    label: Option<String>,
    help: Option<String>,
    command: Option<String>,
    severity: Severity,
    related: Vec<Problem>,
    illustration: Option<String>,
    is_disagreement: bool,
}

/// What a job comes to, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// All agrees.
    Agrees,
    /// Nothing disagrees, but not all was checked.
    Incomplete,
    /// The input was read, and something in it disagrees.
    Disagrees,
    /// The input could not be read or checked.
    Unreadable,
}

impl Status {
    pub(crate) fn of(agrees: bool) -> Status {
        if agrees { Status::Agrees } else { Status::Disagrees }
    }
}

impl Problem {
    /// An error with no place. Control characters in its words are made harmless.
    pub fn new(message: impl AsRef<str>) -> Problem {
        Problem(Box::new(Details {
            message: printable(message.as_ref()),
            place: None,
            label: None,
            help: None,
            command: None,
            severity: Severity::Error,
            related: Vec::new(),
            illustration: None,
            is_disagreement: false,
        }))
    }

    /// The error for a file that cannot be read.
    pub fn unreadable(name: &str, error: &io::Error) -> Problem {
        let reason = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".into(),
            io::ErrorKind::IsADirectory => "it is a folder".into(),
            _ => error.to_string(),
        };
        Problem::new(format!("cannot read {name}: {reason}"))
    }

    pub(crate) fn illustrated(mut self, illustration: Option<String>) -> Problem {
        self.0.illustration = illustration;
        self
    }

    /// Text to show below it, such as a board.
    pub fn illustration(&self) -> Option<&str> {
        self.0.illustration.as_deref()
    }

    pub(crate) fn disagreement(mut self) -> Problem {
        self.0.is_disagreement = true;
        self
    }

    /// What a job that stops at it comes to.
    pub fn status(&self) -> Status {
        match self.is_error() {
            true if self.0.is_disagreement => Status::Disagrees,
            true => Status::Unreadable,
            false => Status::Agrees,
        }
    }

    pub(crate) fn at(mut self, place: Place) -> Problem {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn labelled(mut self, label: impl AsRef<str>) -> Problem {
        self.0.label = Some(printable(label.as_ref()));
        self
    }

    /// The same, with what to do about it.
    pub fn with_help(mut self, help: impl AsRef<str>) -> Problem {
        let help = printable(help.as_ref());
        self.0.help = (!help.is_empty()).then_some(help);
        self
    }

    /// Help that names a command or a flag, and so is shown in a terminal alone.
    pub(crate) fn with_command(mut self, command: impl AsRef<str>) -> Problem {
        self.0.command = Some(printable(command.as_ref())).filter(|it| !it.is_empty());
        self
    }

    /// What to do about it; empty if nothing is said.
    pub fn advice(&self) -> &str {
        self.0.help.as_deref().unwrap_or_default()
    }

    pub(crate) fn reworded(mut self, message: &str) -> Problem {
        self.0.message = printable(message);
        self
    }

    pub(crate) fn prefixed(mut self, words: &str) -> Problem {
        self.0.message.insert_str(0, &printable(words));
        self
    }

    /// The same, as a warning.
    pub fn warning(mut self) -> Problem {
        self.0.severity = Severity::Warning;
        self
    }

    /// Adds a second place to look at.
    pub(crate) fn see(mut self, mut other: Problem) -> Problem {
        other.0.severity = Severity::Advice;
        self.0.related.push(other);
        self
    }

    /// The problem alone, and then each other place to look at.
    pub fn parts(&self) -> Vec<Problem> {
        let mut alone = self.clone();
        let related = std::mem::take(&mut alone.0.related);
        [alone].into_iter().chain(related).collect()
    }

    /// Whether it is more than a warning.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The file, line and column (both from 1), if the problem has a place.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        self.0.place.as_ref().map(|place| (place.file.as_str(), place.line, place.column))
    }

    /// How many characters of its line it points at.
    pub fn length(&self) -> Option<usize> {
        self.place().map(|it| it.pieces().1.chars().count())
    }
}

/// `{severity, message, help, file, line, column, length}`
impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            severity: &'a str,
            message: &'a str,
            help: Option<&'a str>,
            file: Option<&'a str>,
            line: Option<usize>,
            column: Option<usize>,
            length: Option<usize>,
        }
        let place = self.place();
        let json = Json {
            severity: if self.is_error() { "error" } else { "warning" },
            message: &self.0.message,
            help: self.0.help.as_deref(),
            file: place.map(|it| it.file.as_str()),
            line: place.map(|it| it.line),
            column: place.map(|it| it.column),
            length: self.length(),
        };
        json.serialize(serializer)
    }
}

impl Diagnostic for Problem {
    fn severity(&self) -> Option<Severity> {
        Some(self.0.severity)
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        let lines: Vec<&str> =
            [&self.0.help, &self.0.command].into_iter().flatten().map(|it| &**it).collect();
        (!lines.is_empty()).then(|| Box::new(lines.join("\n")) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.place.as_ref().map(|place| place as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let range = self.0.place.as_ref()?.range.clone();
        Some(Box::new(
            [LabeledSpan::new_primary_with_span(self.0.label.clone(), range)].into_iter(),
        ))
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn Diagnostic> + 'a>> {
        Some(Box::new(self.0.related.iter().map(|problem| problem as _)))
    }
}

/// Every reason why some input was refused, in file order.
///
/// ```
/// let error = sowlang::Ruleset::parse("game \"Mine\"\nextends \"kalha\"").unwrap_err();
/// let [problem] = error.problems() else { panic!("there is one") };
/// assert_eq!(problem.location(), Some(("ruleset", 2, 9)));
/// assert_eq!(problem.to_string(), "there is no game or file called `kalha`");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error(pub(crate) Vec<Problem>);

impl Error {
    /// The reasons; there is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Error(vec![problem])
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, problem) in self.0.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            if let Some((file, line, column)) = problem.location() {
                write!(f, "{file}:{line}:{column}: ")?;
            }
            write!(f, "{problem}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// A problem that still refers to its file by number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: String,
    pub(crate) command: String,
}

impl Mistake {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Mistake {
        Mistake { span, message: message.into(), help: String::new(), command: String::new() }
    }

    /// Places a problem that came without a place.
    pub(crate) fn of(problem: &Problem, span: Span) -> Mistake {
        let mistake = Mistake::new(span, &problem.0.message).help(problem.advice());
        mistake.command(problem.0.command.as_deref().unwrap_or_default())
    }

    /// See [`Problem::with_command`].
    pub(crate) fn command(self, command: &str) -> Mistake {
        Mistake { command: command.into(), ..self }
    }

    /// Adds a line of help.
    pub(crate) fn help(mut self, help: impl AsRef<str>) -> Mistake {
        if !self.help.is_empty() && !help.as_ref().is_empty() {
            self.help.push('\n');
        }
        self.help.push_str(help.as_ref());
        self
    }

    pub(crate) fn locate(self, source: &Source) -> Problem {
        let place = source.place(self.span);
        self.unplaced().at(place)
    }

    pub(crate) fn unplaced(self) -> Problem {
        Problem::new(self.message).with_help(self.help).with_command(self.command)
    }
}
