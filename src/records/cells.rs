//! The cells of a table's rows, and where each lies in the text.

use std::cell::RefCell;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use rustc_hash::FxHashMap;

use super::shapes::is_number;
use super::sheet::{place, word};
use crate::limits;
use crate::syntax::ast::Word;
use crate::text::decode::plain;

thread_local! {
    /// For each separator, since one takes far longer to build than a row does to read.
    static READERS: RefCell<FxHashMap<char, Reader>> = RefCell::default();
}

/// Where the fields of a row lie, each with any quotes.
fn fields(text: &str, from: usize, reader: &mut Reader) -> Option<Vec<Range<usize>>> {
    let (mut fields, mut start, mut at) = (Vec::new(), from, from);
    reader.reset();
    while fields.len() <= limits::FIELDS {
        let input = if at < text.len() { &text.as_bytes()[at..] } else { b"\n" };
        let (result, read, _) = reader.read_field(input, &mut [0; 128]);
        at += read;
        match result {
            ReadFieldResult::Field { record_end } => {
                fields.push(start..at - 1);
                start = at;
                if record_end {
                    break;
                }
            }
            _ if at > text.len() => return None,
            _ => {}
        }
    }
    Some(fields)
}

fn is_quote(c: char) -> bool {
    plain(c) == '"'
}

/// What a field holds, less its padding and its quotes.
fn content(text: &str, field: Range<usize>) -> Range<usize> {
    let trimmed = text[field.clone()].trim();
    let inside = trimmed.strip_prefix(is_quote).and_then(|it| it.strip_suffix(is_quote));
    // Curly quotes are the cell's own unless they are its only ones.
    let content = inside
        .filter(|it| trimmed.starts_with('"') || !it.contains(is_quote))
        .unwrap_or(trimmed)
        .trim();
    let marked =
        |mark| content.strip_prefix(mark)?.strip_suffix(mark).filter(|it: &&str| !it.is_empty());
    let content = marked("**").or(marked("`")).unwrap_or(content);
    // Some programs write every number with a decimal point.
    let content = content.strip_suffix(".0").filter(|it| is_number(it)).unwrap_or(content);
    place(text, content)
}

/// Typed quotes, curly or after a space, hold a cell together only in a row that has too many.
fn rejoin(text: &str, fields: &mut Vec<Range<usize>>, columns: usize) {
    let mut at = 0;
    while at < fields.len() && fields.len() > columns {
        let field = text[fields[at].clone()].trim();
        let is_open = field.starts_with(is_quote) && field.matches(is_quote).count() == 1;
        let closes = |it: &Range<usize>| text[it.clone()].trim_end().ends_with(is_quote);
        if let Some(more) = is_open.then(|| fields[at + 1..].iter().position(closes)).flatten() {
            fields[at].end = fields[at + 1 + more].end;
            fields.drain(at + 1..=at + 1 + more);
        }
        at += 1;
    }
}

/// The places of the cells of the row at `from`, and where the row ends. `None` if a quote is left open.
pub(super) fn cells(
    text: &str,
    from: usize,
    separator: char,
    columns: usize,
) -> Option<(Vec<Range<usize>>, usize)> {
    let mut fields = READERS.with_borrow_mut(|readers| {
        let build = || ReaderBuilder::new().delimiter(separator as u8).build();
        fields(text, from, readers.entry(separator).or_insert_with(build))
    })?;
    // Two stray quotes would otherwise make one cell of all the rows between them.
    let is_stray = |field: &str| field.contains('\n') && !field.trim_end().ends_with('"');
    if fields.iter().any(|it| is_stray(&text[it.clone()])) {
        return None;
    }
    let end = fields.last()?.end;
    fields.retain(|it| separator != ' ' || !it.is_empty());
    rejoin(text, &mut fields, columns);
    Some((fields.into_iter().map(|it| content(text, it)).collect(), end))
}

/// A cell as text, with one quote for each that is doubled.
pub(super) fn unescaped(text: &str, cell: Range<usize>) -> Word {
    let is_quoted = text[..cell.start].trim_end().ends_with('"');
    let word = word(text, cell);
    if is_quoted { Word { text: word.text.replace("\"\"", "\""), ..word } } else { word }
}

/// The cells of a line, less the empty ones at its end.
pub(super) fn texts(line: &str, separator: char) -> Vec<&str> {
    let cells =
        cells(line, 0, separator, limits::FIELDS).map(|(cells, _)| cells).unwrap_or_default();
    let mut texts: Vec<_> = cells.into_iter().map(|cell| &line[cell]).collect();
    texts.truncate(texts.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1));
    texts
}
