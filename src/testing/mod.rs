//! Holds someone's program against a ruleset: by asking it about moves, or by traces for its own tests.

pub(crate) mod causes;
pub(crate) mod examination;
mod likeness;
pub(crate) mod protocol;
pub(crate) mod questions;
pub(crate) mod traces;

/// A program that answers the questions of [`test()`](crate::test()).
pub trait Examinee {
    /// Sends one line, and gives the line that comes back. An error completes "Your program …". After
    /// one, the program is to be ended, and started again for the next question.
    fn ask(&mut self, question: &str) -> Result<String, String>;

    /// Ends the program, whose last answer made no sense.
    fn end(&mut self);
}
