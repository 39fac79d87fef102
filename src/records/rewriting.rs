//! Writes a correction into a record's own text, changing as little as it can.
//!
//! It knows no layout. It gives the edits that suit one or another, and a replay shows which is right.

use std::ops::Range;

use super::corrections::{Correction, Slip};
use super::record::{Claim, Ply};
use super::replaying::Reading;
use super::transcript::Transcript;

type Edit = (Range<usize>, String);

struct Text<'a> {
    text: &'a str,
    plies: &'a [Ply],
}

impl Transcript {
    /// Versions of the `file` that this game came from, the likeliest first.
    pub(crate) fn rewritings(
        &self,
        file: &str,
        reading: &Reading,
        correction: &Correction,
    ) -> Vec<String> {
        let text = Text { text: &self.source.text, plies: &reading.record.plies };
        let above: usize =
            file.split_inclusive('\n').take(self.source.lines_before).map(str::len).sum();
        let Some(start) = file[above..].find(text.text).map(|it| above + it) else {
            return Vec::new();
        };
        let (at, played) = (correction.ply - 1, correction.played.as_deref().unwrap_or_default());
        let wrong = reading.fault.as_ref().map_or(0..0, |it| it.span.start..it.span.end);
        let ways = match correction.slip {
            Slip::Pit => text.replaced(at, played),
            Slip::Mark if wrong == text.word(at) => text.replaced(at, played),
            Slip::Mark => [vec![vec![(wrong, String::new())]], text.replaced(at, played)].concat(),
            Slip::Missed => text.inserted(at, played),
            Slip::Extra => text.deleted(at),
            Slip::Swapped(gap) => text.swapped(at, at + gap),
        };
        let written = |mut edits: Vec<Edit>| {
            edits.sort_by_key(|it| (it.0.start, it.0.end));
            edits.dedup();
            let (mut written, mut done) = (String::new(), 0);
            for (range, new) in edits {
                written.extend([file.get(done..start + range.start)?, &new]);
                done = start + range.end;
            }
            Some(written + &file[done..])
        };
        ways.into_iter().filter_map(written).collect()
    }
}

impl Text<'_> {
    fn word(&self, at: usize) -> Range<usize> {
        self.plies[at].span.start..self.plies[at].span.end
    }

    /// Where the record says anything else of a ply.
    fn remarks(
        &self,
        at: usize,
        is_wanted: fn(&Claim) -> bool,
    ) -> impl Iterator<Item = Range<usize>> {
        let wanted = self.plies[at].claims.iter().filter(move |it| is_wanted(&it.0));
        wanted.map(|it| it.1.start..it.1.end).filter(move |it| *it != self.word(at))
    }

    /// A move with the marks that follow it.
    fn marked(&self, at: usize) -> Range<usize> {
        self.remarks(at, |it| !it.stays_in_place()).fold(self.word(at), |whole, mark| {
            let gap = self.text.get(whole.end..mark.start.max(whole.end)).unwrap_or_default();
            if gap.trim_matches(' ').is_empty() {
                whole.start..whole.end.max(mark.end)
            } else {
                whole
            }
        })
    }

    /// The line of a ply that has one to itself.
    fn row(&self, at: usize) -> Option<Range<usize>> {
        let word = self.word(at);
        let start = self.text[..word.start].rfind('\n').map_or(0, |it| it + 1);
        let end = self.text[word.end..].find('\n').map_or(self.text.len(), |it| word.end + it);
        let sharing = self.plies.iter().filter(|it| (start..end).contains(&it.span.start));
        (sharing.count() == 1).then_some(start..end)
    }

    /// As it is, and as JSON has it.
    fn spellings(played: &str) -> [String; 2] {
        [played.into(), format!("\"{played}\"")]
    }

    fn replaced(&self, at: usize, played: &str) -> Vec<Vec<Edit>> {
        let word = self.word(at);
        let marks = self.remarks(at, |_| true).map(|it| it.start).filter(|it| word.contains(it));
        let bare = word.start..marks.min().unwrap_or(word.end);
        let each =
            |range: Range<usize>| Self::spellings(played).map(|it| vec![(range.clone(), it)]);
        [bare, word].into_iter().flat_map(each).collect()
    }

    /// What stands between this record's moves, if that is only spacing.
    fn gap(&self) -> &str {
        let gaps = (1..self.plies.len())
            .filter_map(|it| self.text.get(self.marked(it - 1).end..self.word(it).start));
        let mut plain = gaps.filter(|it| it.chars().all(|c| " ,;\t".contains(c)));
        plain.next().unwrap_or(" ")
    }

    /// Whether a number stands before the move, as it does before the first of each turn.
    fn is_numbered(&self, at: usize) -> bool {
        self.text[..self.word(at).start].trim_end().ends_with(&format!("{}.", at / 2 + 1))
    }

    /// Other words in the places of the plies from `from` on, so that move numbers stay right. `None` if
    /// there are no numbers, or a comment would be parted from its move.
    fn shifted(&self, from: usize, first: Option<&str>, skipped: usize) -> Option<Vec<Edit>> {
        let (plies, last) = (self.plies.len(), self.marked(self.plies.len() - 1));
        let is_regular = (0..plies).step_by(2).all(|it| self.is_numbered(it));
        let has_comments = self.text[self.word(from).start..].contains(['{', '(', ';']);
        let words =
            first.into_iter().chain((from + skipped..plies).map(|it| &self.text[self.marked(it)]));
        let mut words = words.map(String::from);
        let mut edits: Vec<_> = (from..plies).map(|it| self.marked(it)).zip(&mut words).collect();
        let number = if plies % 2 == 0 { format!("{}. ", plies / 2 + 1) } else { String::new() };
        edits.push(match words.next() {
            Some(extra) => (last.end..last.end, format!(" {number}{extra}")),
            None => (self.marked(plies.checked_sub(2)?).end..last.end, String::new()),
        });
        (is_regular && !has_comments).then_some(edits)
    }

    fn inserted(&self, at: usize, played: &str) -> Vec<Vec<Edit>> {
        let (word, gap) = (self.word(at), self.gap());
        let before = |place: usize, text: String| vec![(place..place, text)];
        // In a sheet with a column for each player, its cell is empty: on this row, or on the one above.
        let is_joint = |c: char| ",;|\t".contains(c);
        let above =
            self.text[..word.start].rfind('\n').filter(|&it| self.text[..it].ends_with(is_joint));
        let beside = self.text[..word.start]
            .strip_suffix(is_joint)
            .filter(|it| it.ends_with(is_joint) || it.ends_with('\n'));
        let cells = beside.map(str::len).into_iter().chain(above);
        let mut ways = Vec::from_iter(cells.map(|it| before(it, played.into())));
        if let Some(row) = self.row(at) {
            // A new row has the move, and the signs that keep it in its column.
            let signs = |part: &str| part.replace(|c| !is_joint(c), "");
            let (left, right) = (&self.text[row.start..word.start], &self.text[word.end..row.end]);
            ways.push(before(row.start, format!("{}{played}{}\n", signs(left), signs(right))));
        }
        ways.extend(self.shifted(at, Some(played), 0));
        // North's move belongs before the next number.
        let is_reply = at % 2 == 1 && self.is_numbered(at - 1);
        ways.extend(is_reply.then(|| before(self.marked(at - 1).end, format!("{gap}{played}"))));
        ways.push(before(word.start, format!("{played}{gap}")));
        ways.extend(
            self.text[..word.start]
                .rfind('{')
                .map(|it| before(it, format!("{{\"move\":\"{played}\"}},"))),
        );
        ways
    }

    fn deleted(&self, at: usize) -> Vec<Vec<Edit>> {
        let cut = |range| vec![(range, String::new())];
        let (marked, gap) = (self.marked(at), self.gap());
        let spaced = marked.start
            ..marked.end + gap.len() * usize::from(self.text[marked.end..].starts_with(gap));
        let row = self.row(at).map(|it| cut(it.start..self.text.len().min(it.end + 1)));
        let object = self.text[..marked.start]
            .rfind('{')
            .and_then(|it| self.text[..it].rfind(','))
            .zip(self.text[marked.end..].find('}'));
        let object = object.map(|(start, end)| cut(start..marked.end + end + 1));
        row.into_iter()
            .chain(self.shifted(at, None, 1))
            .chain([cut(spaced), cut(marked)])
            .chain(object)
            .collect()
    }

    fn swapped(&self, one: usize, other: usize) -> Vec<Vec<Edit>> {
        let swap = |(a, b): (Range<usize>, Range<usize>)| {
            [(a.clone(), self.text[b.clone()].into()), (b, self.text[a].into())]
        };
        let cells = |at| self.remarks(at, |it| !it.stays_in_place()).chain([self.word(at)]);
        vec![
            swap((self.marked(one), self.marked(other))).into(),
            cells(one).zip(cells(other)).flat_map(swap).collect(),
            self.row(one).zip(self.row(other)).into_iter().flat_map(swap).collect(),
        ]
    }
}
