//! Cuts a file into tidy lines, and finds which are indented under which.

use std::ops::Range;

use crate::diagnostic::{Mistake, Span};
use crate::limits;
use crate::text::decode::plain;

/// The version of the language, which is also that of a file that states none.
const LANGUAGE: u64 = 1;

/// One line, or several that continue each other, without comments or spare white space.
#[derive(Debug, Default)]
pub(super) struct Line {
    pub(super) text: String,
    /// What the grammar is to see, if not that.
    pub(super) masked: Option<String>,
    pub(super) children: Vec<Line>,
    /// Already reported, so not to be parsed.
    pub(super) spoilt: bool,
    /// For each byte of `text`, the bytes of the file that it came from.
    origins: Vec<Range<usize>>,
    indent: usize,
    file: usize,
}

impl Line {
    pub(super) fn span(&self, range: Range<usize>) -> Span {
        let end_of_line = self.origins.last().map_or(0, |origin| origin.end);
        let start = self.origins.get(range.start).map_or(end_of_line, |origin| origin.start);
        let length = self.text.get(range.clone()).map_or(0, |text| text.trim_end().len());
        let end = if length == 0 { start } else { self.origins[range.start + length - 1].end };
        Span::new(self.file, start..end)
    }

    pub(super) fn is_at_margin(&self) -> bool {
        self.indent == 0
    }

    pub(super) fn whole(&self) -> Span {
        self.span(0..self.text.len())
    }

    fn push(&mut self, c: char, origin: Range<usize>) {
        if c == ' ' && (self.text.is_empty() || self.text.ends_with(' ')) {
            return;
        }
        self.text.push(c);
        self.origins.resize(self.text.len(), origin);
    }

    fn trim(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        self.origins.truncate(self.text.len());
    }

    fn append(&mut self, next: Line) {
        self.push(' ', next.origins[0].clone());
        self.text.push_str(&next.text);
        self.origins.extend(next.origins);
        self.spoilt |= next.spoilt;
    }

    /// No statement starts or ends with one of these words, so a line may break at them.
    fn is_continued_by(&self, next: &Line) -> bool {
        let joins = |word: Option<&str>| {
            let word = word.unwrap_or_default();
            ["and", "or", "where", "while", "except", "then", "+"]
                .iter()
                .any(|joiner| word.eq_ignore_ascii_case(joiner))
        };
        let list_goes_on = self.text.ends_with(',') && self.indent == 0;
        let times = |word| self.text.split(' ').filter(|it| it.eq_ignore_ascii_case(word)).count();
        let starts_otherwise =
            next.text.get(..9).is_some_and(|it| it.eq_ignore_ascii_case("otherwise"));
        next.indent > 0
            && (list_goes_on
                || starts_otherwise
                    && next.indent > self.indent
                    && times("then") > times("otherwise")
                || joins(next.text.split(' ').next())
                || joins(self.text.rsplit(' ').next()))
    }
}

/// The unindented lines of a file, each holding the lines under it.
pub(super) fn lines(file: usize, text: &str, mistakes: &mut Vec<Mistake>) -> Vec<Line> {
    let mut flat: Vec<Line> = Vec::new();
    let (mut at, known) = (0, mistakes.len());
    while at < text.len() {
        let line = scan(file, text, &mut at, mistakes);
        match flat.last_mut() {
            _ if line.text.is_empty() => {}
            Some(last) if last.is_continued_by(&line) => last.append(line),
            _ => flat.push(line),
        }
    }
    for line in &mut flat {
        if let Err(message) = check_size(&line.text) {
            mistakes.push(Mistake::new(line.whole(), message));
            line.spoilt = true;
        }
    }
    if let Some(mut line) = take_language(&mut flat) {
        // What else is wrong may be right in that language.
        mistakes.truncate(known);
        let message = format!(
            "this is written in `{}`, and this sow knows only `language {LANGUAGE}`",
            line.text
        );
        mistakes.push(Mistake::new(line.whole(), message).help("a newer sow may read it"));
        line.spoilt = true;
        return vec![line];
    }
    nest(&mut flat.into_iter().peekable(), None, 0, mistakes)
}

/// Takes out each `language N`, and gives back the first that names a version not known here.
fn take_language(lines: &mut Vec<Line>) -> Option<Line> {
    let version = |line: &Line| {
        let (word, number) = line.text.split_once(' ').filter(|_| line.indent == 0)?;
        word.eq_ignore_ascii_case("language").then(|| number.parse::<u64>().ok()).flatten()
    };
    lines.retain(|line| version(line) != Some(LANGUAGE));
    lines.iter().position(|line| version(line).is_some()).map(|index| lines.swap_remove(index))
}

/// Reads up to the end of a line, where brackets and quoted text may carry it over to the next.
fn scan(file: usize, text: &str, at: &mut usize, mistakes: &mut Vec<Mistake>) -> Line {
    let mut line = Line { file, ..Line::default() };
    let mut quote: Option<(usize, char)> = None;
    let (mut comment, mut escaped, mut brackets) = (false, false, 0_usize);
    while let Some(c) = text[*at..].chars().next() {
        let here = *at..*at + c.len_utf8();
        *at = here.end;
        if c == '\n' {
            comment = false;
            let indented = text[*at..].starts_with(|c| c != '\n' && plain(c) == ' ');
            if !(indented && (quote.is_some() || brackets > 0)) {
                break;
            }
        }
        match (quote, plain(c)) {
            _ if comment => {}
            (None, ' ') if line.text.is_empty() => line.indent += if c == '\t' { 4 } else { 1 },
            (_, ' ') => line.push(' ', here),
            (None, '#') => comment = true,
            (None, '"') => {
                quote = Some((here.start, c));
                line.push('"', here);
            }
            (None, c) => {
                brackets = (brackets + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
                line.push(c, here);
            }
            // Curly quotes inside straight ones are part of the text.
            (Some((_, opener)), '"') if !escaped && (c == '"' || opener != '"') => {
                quote = None;
                line.push('"', here);
            }
            (Some(_), _) => line.push(c, here),
        }
        escaped = quote.is_some() && c == '\\' && !escaped;
    }
    if let Some((start, opener)) = quote {
        let span = Span::new(file, start..start + opener.len_utf8());
        mistakes.push(
            Mistake::new(span, "this quotation mark is never closed").help(
                "end the text with \"; a text may run on to further lines if they are indented",
            ),
        );
        line.spoilt = true;
    }
    line.trim();
    line
}

/// Keeps the parser's recursion, and ours, shallow.
fn check_size(text: &str) -> Result<(), String> {
    let (mut words, mut depth, mut in_text, mut previous) = (0, 0_usize, false, ' ');
    for c in text.chars() {
        in_text ^= c == '"' && previous != '\\';
        if !in_text {
            words += usize::from(c == ' ' || "(+*',".contains(c));
            words += usize::from("-/".contains(c) && !is_position(text));
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        }
        if depth > limits::NESTING {
            return Err(format!("brackets are nested more than {} deep", limits::NESTING));
        }
        previous = c;
    }
    if words > limits::LINE_WORDS {
        return Err(format!("this line has more than {} words", limits::LINE_WORDS));
    }
    Ok(())
}

/// A position is read as one word, however many dashes it has.
fn is_position(text: &str) -> bool {
    let (keyword, rest) = text.split_once(' ').unwrap_or_default();
    let counts = rest.split([' ', ',']).next().unwrap_or_default();
    let dashes = |text: &str| text.matches(['-', '/']).count();
    ["from", "expect"].contains(&keyword.to_lowercase().as_str())
        && dashes(counts) <= limits::PITS + 2
        && dashes(text) <= dashes(counts) + limits::VARIABLES
}

type Pending = std::iter::Peekable<std::vec::IntoIter<Line>>;

fn nest(
    pending: &mut Pending,
    parent: Option<usize>,
    depth: usize,
    mistakes: &mut Vec<Mistake>,
) -> Vec<Line> {
    let mut siblings: Vec<Line> = Vec::new();
    while let Some(mut line) = pending.next_if(|line| Some(line.indent) > parent) {
        // The rows of a picture are often aligned on the right.
        let is_row = line.text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        if depth >= limits::NESTING {
            let message = format!("lines are indented more than {} deep", limits::NESTING);
            mistakes.push(Mistake::new(line.whole(), message));
            continue;
        }
        if !is_row && depth > 0 && siblings.first().is_some_and(|first| first.indent != line.indent)
        {
            mistakes.push(
                Mistake::new(line.whole(), "this line's indentation matches no line above it")
                    .help(
                        "line it up with the others in its group, using only spaces or only tabs",
                    ),
            );
        }
        if !is_row {
            line.children = nest(pending, Some(line.indent), depth + 1, mistakes);
        }
        siblings.push(line);
    }
    siblings
}
