//! Cuts an account into sections and sentences, as it was saved: wrapped, scraped or garbled.

use std::rc::Rc;

use super::markup::{self, Break, Line};
use crate::text::decode::plain;

/// These never end a sentence.
const TITLES: &str = "cf dr e.g fig figs i.e messrs mlle mme mr mrs pl prof viz vol vs";
/// These end a sentence only before a capital.
const ABBREVIATIONS: &str = "al approx ca ch ed eds etc no nos pp st";
/// A letter after one of these is no initial.
const LETTERED: &str = "bowl cell cup hole house pit player row side square store";
/// Words that begin a sentence, and are no one's name.
const OPENERS: &str = "a after each he if in it she the then these they this when you";
/// Words that no sentence ends with.
const LINKS: &str = "an and by from into of or than the with";
const STOPS: &str = ".!?…";
/// The stops of other scripts, which need no space after them.
const FULL_STOPS: &str = "。！？؟۔।॥።။។";
const CLOSERS: &str = "\"'”’»)]」』）";
pub(super) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// A line of at least this many bytes may have been wrapped; one in capitals is no heading.
const WRAPPED: usize = 55;
const HEADING_BYTES: usize = 200;
/// The level of a heading that is only bold or in capitals: below all of Markdown's.
const LOWEST: usize = 7;

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub(crate) text: String,
    /// The line of the saved file where it begins, from 1.
    pub(crate) line: usize,
    /// The same for the sentences of one paragraph or list item.
    pub(crate) paragraph: usize,
    /// The headings that it stands under, the outermost first. A heading stands under itself.
    pub(super) headings: Rc<[Heading]>,
    pub(crate) form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Prose,
    Heading,
    /// In a list, which the sentence before the list may govern.
    Item,
    /// A table's cell, a caption, an image's alt text, a code block or struck-out text.
    Aside,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub(super) name: String,
    /// The number of `#`, or 0 where it says outright that a ruleset of its own begins.
    level: usize,
}

impl Sentence {
    pub(super) fn ruleset(&self) -> Option<&str> {
        self.headings.first().filter(|it| it.level == 0).map(|it| it.name.as_str())
    }
}

/// Lines that run on into each other. No sentence goes beyond one.
struct Run {
    letters: Vec<char>,
    /// The line of each letter.
    numbers: Vec<usize>,
    order: usize,
    paragraph: usize,
    form: Form,
    heading: Option<Heading>,
}

pub(super) fn split(text: &str) -> Vec<Sentence> {
    let indents: Vec<_> = text.lines().map(|it| it.len() - it.trim_start().len()).collect();
    let mut paragraphs = 0;
    let sides = markup::lines(text).map(|lines| runs(&lines, &indents, &mut paragraphs));
    let mut runs: Vec<_> = sides.into_iter().flatten().collect();
    runs.sort_by_key(|it| it.order);
    let (mut sentences, mut headings) = (Vec::new(), Rc::<[Heading]>::default());
    for Run { letters, numbers, paragraph, mut form, heading, .. } in runs {
        if let Some(found) = heading {
            let outer = headings.iter().filter(|it| it.level < found.level);
            headings = outer.cloned().chain([found.clone()]).collect();
        }
        let mut start = 0;
        while start < letters.len() {
            let end = start + sentence_length(&letters[start..]);
            let text = letters[start..end].iter().collect::<String>().trim().to_string();
            if text.chars().any(char::is_alphanumeric) {
                let (line, headings) = (numbers[start], headings.clone());
                sentences.push(Sentence { text, line, paragraph, headings, form });
            }
            start = end + count(&letters[end..], is_dash);
            start += count(&letters[start..], |c| c == ' ');
            if let Some(length) = inline_marker(&letters[start..]) {
                start += length;
                form = if form == Form::Prose { Form::Item } else { form };
            }
        }
    }
    sentences.sort_by_key(|it| it.line);
    sentences
}

/// Whether the word, in any case, is in the list of words.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&it| it == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

fn count(letters: &[char], is_it: impl Fn(char) -> bool) -> usize {
    letters.iter().take_while(|&&c| is_it(c)).count()
}

fn is_dash(c: char) -> bool {
    plain(c) == '-'
}

/// What may mark an item of a list.
struct Marker {
    bytes: usize,
    /// Its place in its count; 0 for a bullet.
    place: u32,
    /// It needs no neighbour in the count, as `48.` and the initial `R.` do.
    is_sure: bool,
}

fn marker(line: &str) -> Option<Marker> {
    let (word, _) = line.split_once(' ')?;
    let bytes = word.len() + 1;
    if is_among(word, "- * • ◦ ▪") {
        return Some(Marker { bytes, place: 0, is_sure: true });
    }
    let label = word.strip_suffix(['.', ')'])?.trim_start_matches('(');
    let roman = ["i", "ii", "iii", "iv", "v", "vi"].into_iter().zip(1..).find(|it| it.0 == label);
    let place = match (roman, label.as_bytes()) {
        (Some((_, place)), _) => place,
        (_, &[letter]) if letter.is_ascii_alphabetic() => 1000 + u32::from(letter),
        _ => label.parse::<u8>().ok().filter(|&it| it > 0)?.into(),
    };
    Some(Marker { bytes, place, is_sure: word.ends_with(')') || place < 10 })
}

/// The length of the marker, where a list goes on within a line.
fn inline_marker(letters: &[char]) -> Option<usize> {
    let head: String = letters.iter().take(6).collect();
    marker(&head).filter(|it| it.is_sure).map(|it| head[..it.bytes].chars().count())
}

/// The last mark of a line, before any closing quote, footnote or dash.
fn last_mark(line: &str) -> Option<char> {
    let letters: Vec<_> = line.trim_end_matches(is_dash).chars().collect();
    let at = letters.iter().rposition(|&c| c == ':' || is_stop(c))?;
    (at + 1 + trail_length(&letters[at + 1..]) == letters.len()).then_some(letters[at])
}

fn is_stop(c: char) -> bool {
    STOPS.contains(c) || FULL_STOPS.contains(c)
}

/// Whether a block of lines was wrapped, and is not a sentence a line.
fn is_wrapped(block: &[Line]) -> bool {
    let is_open = |line: &Line| last_mark(&line.text).is_none();
    let is_lower = |line: &Line| line.text.starts_with(char::is_lowercase);
    block.windows(2).any(|it| is_open(&it[0]) && is_lower(&it[1]) && marker(&it[1].text).is_none())
        || block.iter().position(|it| !is_open(it)) == Some(block.len() - 1)
}

fn goes_on(line: &Line, next: &Line, is_wrapped: bool) -> bool {
    let (mark, mut words) = (last_mark(&line.text), line.text.rsplit(' '));
    let last_word = words.next().unwrap_or_default();
    let is_article = last_word == "a" && !words.next().is_some_and(|it| is_among(it, LETTERED));
    let is_lower = next.text.starts_with(char::is_lowercase);
    let is_upper = next.text.starts_with(char::is_uppercase);
    let is_long = line.text.len() >= WRAPPED;
    let is_cased = next.text.contains(|c: char| c.is_lowercase() || c.is_uppercase());
    let is_unfinished =
        line.text.ends_with([',', '，', '、']) || is_among(last_word, LINKS) || is_article;
    match next.after {
        Break::Space => true,
        Break::Item => false,
        // In double-spaced text a sentence goes on after a blank line.
        Break::Block => {
            line.form != Form::Heading
                && next.form == Form::Prose
                && next.number > line.number + 1
                && mark.is_none()
                && (is_lower || line.text.ends_with(','))
        }
        Break::Line if is_lower || line.form == Form::Heading => true,
        // In wrapped text a line may end at an abbreviation or a colon, and the sentence go on.
        Break::Line if mark.is_some() => {
            is_long && is_wrapped || is_among(last_word.trim_end_matches('.'), TITLES)
        }
        Break::Line => {
            is_unfinished
                || line.text.ends_with(';')
                || is_long && (is_wrapped || !is_cased && last_mark(&next.text).is_some())
                || !is_upper && last_word.starts_with(char::is_lowercase)
        }
    }
}

fn looks_like_heading(line: &Line) -> bool {
    let (text, is_letter) = (&line.text, char::is_alphabetic);
    let is_capitals = text.len() < WRAPPED
        && text.chars().all(|c| !is_letter(c) || c.is_uppercase())
        && text.split(|c| !is_letter(c)).any(|word| word.chars().count() > 2);
    // A whole sentence is set in bold for stress.
    let is_stressed = text.ends_with('.') && text.matches(' ').count() > 1;
    line.form == Form::Prose && (is_capitals || line.is_bold && !is_stressed)
}

fn ruleset(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("[Ruleset:")?.split_once(']').filter(|it| it.0.len() <= HEADING_BYTES)
}

/// Joins wrapped lines, and finds the items and headings that no markup shows.
fn runs(lines: &[Line], indents: &[usize], paragraph: &mut usize) -> Vec<Run> {
    let blocks = lines.chunk_by(|_, next| next.after < Break::Block);
    let wrapped: Vec<_> = blocks.flat_map(|it| vec![is_wrapped(it); it.len()]).collect();
    let places: Vec<_> = lines.iter().filter_map(|it| Some(marker(&it.text)?.place)).collect();
    let (mut runs, mut marked, mut item_indent) = (Vec::<Run>::new(), 0, None);
    for (at, line) in lines.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| &lines[at]);
        let is_headed = runs.last().is_some_and(|it| it.form == Form::Heading);
        let mut joins = before.is_some_and(|it| goes_on(it, line, wrapped[at - 1]))
            && (!is_headed || line.form == Form::Heading);
        let is_open = before.is_some_and(|it| last_mark(&it.text).is_none());
        let is_inside = joins && (is_open || line.after == Break::Space);
        let found = marker(&line.text).filter(|it| {
            marked += 1;
            let is_counted = places.get(marked) == Some(&(it.place + 1))
                || places[..marked].iter().rev().take(20).any(|place| place + 1 == it.place);
            line.form != Form::Heading
                && line.after != Break::Space
                && (it.place == 0 || is_counted || it.is_sure && !is_inside)
        });
        let mut words = &line.text[found.as_ref().map_or(0, |it| it.bytes)..];
        let is_item = found.is_some() || line.after == Break::Item;
        let is_alone = !is_item
            && !is_inside
            && lines
                .get(at + 1)
                .is_none_or(|it| it.after > Break::Line || !goes_on(line, it, false));
        let mut heading = match line.form {
            Form::Heading if !joins => Some((words, line.level)),
            _ => (is_alone && looks_like_heading(line)).then_some((words, LOWEST)),
        }
        .filter(|it| it.0.len() <= HEADING_BYTES);
        let mut form = if heading.is_some() { Form::Heading } else { line.form };
        if let Some((name, rest)) = ruleset(words) {
            (heading, words, form) = (Some((name, 0)), rest.trim_start(), Form::Prose);
        }

        // An item goes on for as long as its lines are set further in than its marker.
        let indent = indents.get(line.number - 1).copied();
        let is_under = item_indent.is_some() && indent > item_indent;
        let leaves_item = item_indent.is_some() && !is_under && !is_inside;
        if is_item || leaves_item {
            item_indent = indent.filter(|_| is_item);
        }
        if form == Form::Prose && item_indent.is_some() {
            form = Form::Item;
        }
        let opens = is_item || leaves_item || heading.is_some() || is_headed && !joins;
        joins &= !opens;
        *paragraph += usize::from(opens || !joins && !is_under && line.after == Break::Block);
        if !joins {
            let heading = heading.map(|(name, level)| Heading { name: name.trim().into(), level });
            let (letters, numbers, order) = (Vec::new(), Vec::new(), line.order);
            runs.push(Run { letters, numbers, order, paragraph: *paragraph, form, heading });
        }
        if let Some(run) = runs.last_mut() {
            run.append(words, line.number);
        }
    }
    runs
}

impl Run {
    fn append(&mut self, words: &str, number: usize) {
        if let (Some(heading), Form::Heading, [_, ..]) =
            (&mut self.heading, self.form, &self.letters[..])
            && heading.name.len() + words.len() < HEADING_BYTES
        {
            heading.name += &format!(" {words}");
        }
        match self.letters[..] {
            // A word that was broken at a hyphen is whole again.
            [.., before, '-' | '—'] if before != ' ' => {}
            // Chinese and Japanese have no spaces.
            [] | [.., '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}'] => {}
            _ => self.letters.push(' '),
        }
        self.letters.extend(words.chars());
        self.numbers.resize(self.letters.len(), number);
    }
}

/// How many letters after a stop still belong to it: closing quotes, and marks such as `[12]`.
fn trail_length(letters: &[char]) -> usize {
    let mut at = 0;
    loop {
        at += match letters[at..] {
            [c, ..] if CLOSERS.contains(c) || SUPERSCRIPTS.contains(&c) => 1,
            [' ', '»', ..] => 2,
            ['[', ref rest @ ..] => match rest.iter().take(16).position(|&c| c == ']') {
                Some(end) if end == 1 || !rest[0].is_uppercase() => end + 2,
                _ => return at,
            },
            _ => return at,
        };
    }
}

fn sentence_length(letters: &[char]) -> usize {
    let mut at = 0;
    while let Some(&mark) = letters.get(at) {
        let (before, mut end) = (&letters[..at], at + 1);
        if mark == ':' || is_stop(mark) {
            end += count(&letters[end..], is_stop);
            end += if mark == ':' { 0 } else { trail_length(&letters[end..]) };
            if ends_sentence(before, &letters[at..end], &letters[end..]) {
                return end;
            }
        // Some blogs turn a line break and the letter after it into one of these capitals.
        } else if ('Ġ'..='Ŀ').contains(&mark)
            && mark.is_uppercase()
            && matches!(before, [.., 'a'..='z', 'a'..='z' | '.'])
        {
            return at;
        }
        at = end;
    }
    letters.len()
}

/// The last word of `letters`, cut short if it is long, and what is before its space.
fn last_word(letters: &[char]) -> (String, &[char]) {
    let length = letters.iter().rev().take(24).take_while(|&&c| !" ([\"“".contains(c)).count();
    let (rest, word) = letters.split_at(letters.len() - length);
    (word.iter().collect(), rest.strip_suffix(&[' ']).unwrap_or(rest))
}

fn is_initial(word: &str) -> bool {
    word.chars().count() == 1 && word.starts_with(char::is_uppercase)
}

/// Whether `marks`, a stop or a colon with what trails it, end the sentence `before` them.
fn ends_sentence(before: &[char], marks: &[char], after: &[char]) -> bool {
    let gap = count(after, is_dash);
    let is_spaced = after.get(gap) == Some(&' ');
    let after = &after[gap + usize::from(is_spaced)..];
    let Some(&first) = after.first() else { return false };
    if marks[0] == ':' {
        let is_quote = "“«„‘".contains(first) || is_spaced && "\"'".contains(first);
        return is_quote || is_spaced && inline_marker(after).is_some();
    }
    if marks.iter().any(|&c| FULL_STOPS.contains(c)) {
        return true;
    }
    let (word, rest) = last_word(before);
    let (previous, _) = last_word(rest);
    let is_letter = word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    let is_pit = is_letter && is_among(previous.trim_end_matches('s'), LETTERED);
    let is_capital = first.is_alphabetic() && !first.is_lowercase();
    if !is_spaced {
        let is_word = word
            .ends_with(|c: char| c == ')' || c.is_alphanumeric() && !c.is_uppercase())
            && (marks != ['.'] || !is_letter)
            && !after.get(1).is_some_and(|&c| c == '.' || c.is_numeric());
        if !(is_capital && (is_word || is_pit || gap > 0)) {
            return false;
        }
    }
    if marks != ['.'] {
        return !first.is_lowercase() || marks.last().is_some_and(|&c| !CLOSERS.contains(c));
    }
    let after = &after[count(after, |c| "\"'“‘«([¿¡".contains(c))..];
    let next: String = after.iter().take(24).take_while(|c| c.is_alphabetic()).collect();
    let is_upper = !next.is_empty() && !next.starts_with(char::is_lowercase);
    let is_next_initial = is_initial(&next) && after.get(1) == Some(&'.');
    let is_opener = is_upper && is_among(&next, OPENERS) && !is_next_initial;
    let is_number = word.len() <= 3 && word.bytes().all(|it| it.is_ascii_digit());
    if rest.is_empty() && (is_number || is_letter && word.is_ascii()) || is_among(&word, TITLES) {
        false
    } else if is_pit {
        !next.starts_with(char::is_lowercase)
    } else if is_initial(&word) {
        let is_named = previous.starts_with(char::is_uppercase)
            && previous.ends_with([',', '.'])
            && !is_initial(previous.trim_end_matches(','));
        is_opener || is_upper && !is_named && !is_next_initial
    } else if word == "St" || word.contains('.') && word.split('.').all(is_initial) {
        is_opener
    } else {
        let is_short = word.starts_with(char::is_lowercase) && is_letter;
        is_upper || !is_short && !is_among(&word, ABBREVIATIONS)
    }
}

#[cfg(test)]
mod tests;
