//! Standard output, standard error and the exit code.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use miette::{GraphicalReportHandler, GraphicalTheme};
use serde::Serialize;

use crate::diagnostic::{Error, Problem};
use crate::report::WIDTH;
use crate::text::decode::printable;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Agrees,
    /// Nothing disagrees, but not all was checked.
    Incomplete,
    Disagrees,
    Unreadable,
}

/// What stops a command.
pub(super) enum Failure {
    Input(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Input(error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::Input(problem.into())
    }
}

pub(super) struct Console {
    out: BufWriter<StdoutLock<'static>>,
    handler: GraphicalReportHandler,
    verdict: Verdict,
    /// Nobody reads the output any more. The work goes on, so that the exit code stays true.
    is_closed: bool,
}

impl Console {
    pub(super) fn new() -> Console {
        let wants_colour = io::stderr().is_terminal()
            && anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        let theme = match std::env::var_os("TERM") {
            Some(term) if term == "dumb" => GraphicalTheme::none(),
            _ if wants_colour => GraphicalTheme::unicode(),
            _ => GraphicalTheme::unicode_nocolor(),
        };
        let handler =
            GraphicalReportHandler::new_themed(theme).with_width(WIDTH).with_break_words(false);
        let handler = handler.with_word_separator(textwrap::WordSeparator::AsciiSpace);
        let handler = handler.with_word_splitter(textwrap::WordSplitter::NoHyphenation);
        Console {
            out: BufWriter::new(io::stdout().lock()),
            handler,
            verdict: Verdict::Agrees,
            is_closed: false,
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(super) fn note(&mut self, verdict: Verdict) {
        self.verdict = self.verdict.max(verdict);
    }

    fn written(&mut self, result: io::Result<()>) -> Result<(), Failure> {
        match result {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
            result => result.map_err(Failure::Output)?,
        }
        Ok(())
    }

    pub(super) fn print(&mut self, text: &str) -> Result<(), Failure> {
        let result = self.out.write_all(printable(text).as_bytes());
        self.written(result)
    }

    /// Shows all that has been printed, before waiting.
    pub(super) fn flush(&mut self) -> Result<(), Failure> {
        let result = self.out.flush();
        self.written(result)
    }

    /// One value on one line.
    pub(super) fn json(&mut self, value: &impl Serialize) -> Result<(), Failure> {
        let text = serde_json::to_string(value).map_err(|error| Failure::Output(error.into()))?;
        // JSON escapes only some of the characters that drive a terminal.
        let escaped =
            |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.into() };
        let text = if text.contains(char::is_control) {
            text.chars().map(escaped).collect()
        } else {
            text
        };
        let result = writeln!(self.out, "{text}");
        self.written(result)
    }

    /// Writes to standard error, after all that has been printed so far.
    pub(super) fn aside(&mut self, text: &str) {
        self.aside_with_colour(&printable(text));
    }

    fn aside_with_colour(&mut self, text: &str) {
        let _ = self.out.flush();
        let _ = io::stderr().write_all(text.as_bytes());
    }

    pub(super) fn report(&mut self, problem: &Problem) {
        for part in problem.parts() {
            let mut text = String::new();
            if self.handler.render_report(&mut text, &part).is_err() {
                text = part.to_string();
            }
            self.aside_with_colour(&format!("{}\n", text.trim_end().trim_start_matches('\n')));
        }
        self.aside("\n");
    }

    pub(super) fn refuse(&mut self, error: &Error) {
        self.note(Verdict::Unreadable);
        error.problems().iter().for_each(|problem| self.report(problem));
    }

    pub(super) fn finish(mut self, done: Result<(), Failure>) -> Verdict {
        let flushed = self.out.flush();
        match done.and(self.written(flushed)) {
            Ok(()) => {}
            Err(Failure::Input(error)) => self.refuse(&error),
            Err(Failure::Output(error)) => {
                self.refuse(&Problem::new(format!("cannot write the output: {error}")).into());
            }
        }
        self.verdict
    }
}
