//! `sow list`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::analysis::progress::Progress;
use crate::catalogue::all_games;
use crate::diagnostic::{Error, Mistake};
use crate::parallel;
use crate::program::Ruleset;
use crate::syntax::ast::{Checked, NoteKey, Word};
use crate::text::words::{count, folded, wrapped};

use crate::traits::statement::Statement;
use crate::traits::survey::{Mark, Survey};

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    rows: usize,
    columns: usize,
    source: String,
    title: String,
    aliases: Vec<String>,
    place: String,
    summary: String,
    /// `the original` or `a summary`.
    follows: String,
    see_also: Vec<String>,
    /// `games`, `first round` or `prose`.
    checked: &'static str,
    /// The independent games, in words.
    checked_against: Vec<String>,
    missing: Vec<String>,
    #[serde(skip)]
    rules: Ruleset,
}

impl Entry {
    fn new(name: &'static str, rules: Ruleset) -> Entry {
        let texts = |key| rules.model.texts(key).map(String::from).collect::<Vec<_>>();
        let checks = &rules.model.checked;
        let in_words = |check: &Checked| {
            let extent = if check.first_round { ", first round" } else { "" };
            let departures = if check.departures { ", with departures" } else { "" };
            format!("{}{extent}{departures}", check.against)
        };
        Entry {
            name,
            rows: rules.program.table.grid.rows,
            columns: rules.program.table.grid.columns,
            source: texts(NoteKey::Source).join("; "),
            title: rules.name().into(),
            aliases: texts(NoteKey::AlsoCalled),
            place: texts(NoteKey::Place).join("; "),
            summary: texts(NoteKey::Summary).join(" "),
            checked: match checks.iter().map(|check| check.first_round).min() {
                Some(false) => "games",
                Some(true) => "first round",
                None => "prose",
            },
            checked_against: checks.iter().map(in_words).collect(),
            missing: texts(NoteKey::Missing),
            follows: texts(NoteKey::Follows).join("; "),
            see_also: texts(NoteKey::SeeAlso),
            rules,
        }
    }

    fn size(&self) -> String {
        format!("{}x{}", self.rows, self.columns)
    }

    fn mentions(&self, word: &str) -> bool {
        let (aliases, size) = (self.aliases.join(" "), self.size());
        let texts =
            [self.name, &self.title, &aliases, &self.place, &self.source, &self.summary, &size];
        texts.iter().any(|text| folded(text).contains(&folded(word)))
    }

    fn line(&self, width: usize) -> String {
        let departs = |check: &String| check.ends_with("departures");
        let is_indirect = self.checked != "prose" && self.checked_against.iter().all(departs);
        let checked = format!("{}{}", self.checked, if is_indirect { "*" } else { "" });
        let follows = self.follows.rsplit(' ').next().unwrap_or_default();
        let mut line = format!(
            "{:width$}  {:5}  {follows:8}  {checked:12}  {}\n",
            self.name,
            self.size(),
            self.place
        );
        line.extend(self.see_also.iter().map(|it| wrapped("    see also: ", it)));
        self.missing.iter().fold(line, |line, part| line + &wrapped("    not implemented: ", part))
    }
}

const KEY: &str = "\
original: written from the account that it cites. summary: from another's report of it.
games: replays whole games from an independent engine. first round: replays their first round.
*: only once that engine's departures from the source are added. prose: checked by examples alone.
";

/// Some of the built-in games.
#[derive(Serialize)]
pub struct Listing(Vec<Entry>);

/// The built-in games whose names, place, source, summary or size have all of these words.
///
/// ```
/// assert!(sowlang::list(&["kazakhstan", "2x9"])?.to_string().contains("toguz-kumalak"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn list(words: &[&str]) -> Result<Listing, Error> {
    let mut entries: Vec<_> = all_games()?.into_iter().map(|it| Entry::new(it.0, it.1)).collect();
    entries.retain(|entry| words.iter().all(|word| entry.mentions(word)));
    Ok(Listing(entries))
}

impl Listing {
    /// Only the games in which a trait's sentence holds. One that no profile has is tried by play, which is slow.
    ///
    /// ```
    /// let games = sowlang::list(&[])?.with("Each pit starts with 9 seeds.", &())?.to_string();
    /// assert!(games.contains("toguz-kumalak") && !games.contains("kalah"));
    /// # Ok::<(), sowlang::Error>(())
    /// ```
    pub fn with(self, sentence: &str, progress: &dyn Progress) -> Result<Listing, Error> {
        let gloss = Word { text: sentence.into(), ..Word::default() };
        let statement = Statement::of_gloss(&gloss, &[]).map_err(Mistake::unplaced)?;
        progress.expect(self.0.len() as u64);
        let asked = [(statement.to_string(), statement)];
        let kept = parallel::map(self.0, |entry| {
            let mark = Survey::new(entry.rules.clone()).asked(&asked).mark(&asked[0].0);
            progress.advance(1);
            mark.is_some_and(Mark::holds).then_some(entry)
        });
        Ok(Listing(kept.into_iter().flatten().collect()))
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Listing(entries) = self;
        if entries.is_empty() {
            return writeln!(f, "No game matches.");
        }
        let width = entries.iter().map(|entry| entry.name.len()).fold(4, usize::max);
        writeln!(f, "{:width$}  board  follows   checked       place", "name")?;
        entries.iter().try_for_each(|entry| f.write_str(&entry.line(width)))?;
        let partial = entries.iter().filter(|entry| !entry.missing.is_empty()).count();
        write!(f, "\n{}, {partial} of them in part.\n{KEY}", count(entries.len(), "game"))
    }
}

impl Report for Listing {}
