//! Games and rules in words and diagrams, for people.

pub(crate) mod claims;
pub(crate) mod diagram;
pub(crate) mod divergence;
pub(crate) mod drawing;
pub(crate) mod evidence;
pub(crate) mod explanation;
pub(crate) mod identification;
pub(crate) mod json;
pub(crate) mod narration;
pub(crate) mod pages;
pub(crate) mod passages;
mod phrases;
pub(crate) mod replaying;
pub(crate) mod simulation;
pub(crate) mod totals;
pub(crate) mod verification;

/// The width to which prose is wrapped.
pub(crate) const WIDTH: usize = 100;

/// A paragraph whose first line starts with `lead`, and whose others line up under it.
pub(crate) fn wrapped(lead: &str, text: &str) -> String {
    let hanging = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&hanging);
    let options = options.word_separator(textwrap::WordSeparator::AsciiSpace).break_words(false);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
