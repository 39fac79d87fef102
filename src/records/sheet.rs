//! A game copied from its text, with its moves still as words.

use std::ops::Range;

use super::positions;
use super::record::{Claim, Stated};
use crate::diagnostic::{Mistake, Span};
use crate::limits;
use crate::syntax::ast::Word;
use crate::text::decode::size;

/// Warnings about one game.
const DOUBTS: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) tags: Vec<(String, Word)>,
    pub(super) start: Option<Word>,
    pub(super) entries: Vec<Entry>,
    pub(super) results: Vec<(Stated, Span)>,
    pub(crate) comments: Vec<Word>,
    /// What is passed over, though the record may have meant it to be checked.
    pub(super) doubts: Vec<Mistake>,
    marks: usize,
    /// With those that only repeat another.
    pub(super) tags_read: usize,
}

/// A word that stands for a move, or for several run together, and what is said of it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) word: Range<usize>,
    pub(super) claims: Vec<(Claim, Span)>,
}

pub(super) fn span(range: Range<usize>) -> Span {
    Span::new(0, range)
}

/// Where a part that was borrowed from a text lies in it.
pub(super) fn place(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

pub(super) fn word(text: &str, place: Range<usize>) -> Word {
    Word { text: text[place.clone()].into(), span: span(place) }
}

pub(super) fn too_many_plies(at: Span) -> Mistake {
    Mistake::new(at, format!("one game is over the limit of {} plies", limits::GAME_PLIES))
}

/// Refuses a part of a record that is too long to be worth taking apart.
pub(super) fn short(part: &str, at: Span) -> Result<&str, Mistake> {
    if part.len() > limits::PART_BYTES {
        return Err(Mistake::new(
            at,
            format!("this part of the record is over {}", size(limits::PART_BYTES)),
        ));
    }
    Ok(part)
}

impl Sheet {
    pub(super) fn add_move(&mut self, word: Range<usize>) -> Result<(), Mistake> {
        if self.entries.len() == limits::GAME_PLIES {
            return Err(too_many_plies(span(word)));
        }
        self.entries.push(Entry { word, claims: Vec::new() });
        Ok(())
    }

    fn count_mark(&mut self, at: Span) -> Result<(), Mistake> {
        self.marks += 1;
        if self.marks > 4 * limits::GAME_PLIES {
            let most = 4 * limits::GAME_PLIES;
            return Err(Mistake::new(at, format!("one game is over the limit of {most} marks")));
        }
        Ok(())
    }

    /// Says something of the latest move.
    pub(super) fn add_claim(&mut self, claim: Claim, at: Span) -> Result<(), Mistake> {
        self.count_mark(at)?;
        let entry = self.entries.last_mut();
        let entry = entry.ok_or_else(|| Mistake::new(at, "this mark follows no move"))?;
        entry.claims.reserve_exact(usize::from(entry.claims.is_empty()));
        entry.claims.push((claim, at));
        Ok(())
    }

    pub(super) fn add_comment(&mut self, text: Word) -> Result<(), Mistake> {
        self.count_mark(text.span)?;
        self.comments.push(text);
        Ok(())
    }

    pub(super) fn add_doubt(&mut self, doubt: Mistake) {
        self.doubts.extend((self.doubts.len() < DOUBTS).then_some(doubt));
    }

    pub(super) fn add_result(&mut self, result: Option<Stated>, at: Span) -> Result<(), Mistake> {
        self.count_mark(at)?;
        self.results.extend(result.map(|result| (result, at)));
        Ok(())
    }

    /// The start if no move has been made, and otherwise a checkpoint.
    pub(super) fn add_position(&mut self, text: &str, at: Span) -> Result<(), Mistake> {
        let text = positions::own(short(text, at)?);
        if !self.entries.is_empty() {
            return self.add_claim(Claim::Position { text: text.into(), is_whole: true }, at);
        }
        if self.start.as_ref().is_some_and(|start| start.text != text) {
            return Err(Mistake::new(at, "the game already has another starting position"));
        }
        self.start = Some(Word { text, span: at });
        Ok(())
    }

    /// The value of a tag, unless it is unknown.
    pub(crate) fn tag(&self, name: &str) -> Option<&Word> {
        let known = self.tags.iter().filter(|(_, value)| !matches!(&*value.text, "" | "?"));
        known.into_iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}
