//! Several accounts of one game, side by side, trait by trait.

use std::fmt;

use maud::{PreEscaped, html};
use serde::Serialize;

use super::Report;
use super::verify::Verification;
use crate::diagnostic::{Problem, Status};
use crate::report::pages;
use crate::text::words::{count, wrapped};
use crate::verify::Verdict;

const TITLE: &str = "The accounts side by side";

/// Several accounts of one game, and what each says of each trait.
#[derive(Serialize)]
pub struct SideBySide {
    ok: bool,
    accounts: Vec<Verification>,
    traits: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    id: &'static str,
    topic: &'static str,
    /// Two accounts fill its blanks in different ways, or state traits that stand in its place.
    differ: bool,
    /// For each account, what it says of the trait.
    said: Vec<Vec<Cell>>,
    #[serde(skip)]
    key: (usize, Option<String>),
}

#[derive(Clone, Serialize)]
struct Cell {
    says: String,
    verdict: Verdict,
    /// The numbers of the sentences that say it, from 1.
    sentences: Vec<usize>,
}

impl Cell {
    fn place(&self) -> String {
        let numbers: Vec<_> = self.sentences.iter().map(usize::to_string).collect();
        format!("sentence{} {}", if numbers.len() > 1 { "s" } else { "" }, numbers.join(", "))
    }
}

fn rows(reports: &[Verification]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (account, report) in reports.iter().enumerate() {
        let judgements = report
            .judged
            .sentences
            .iter()
            .zip(1..)
            .flat_map(|(it, number)| it.judgements.iter().map(move |it| (it, number)));
        for (judgement, number) in judgements {
            for (statement, standing) in judgement.statements() {
                let of = statement.of.leading();
                let key = (of.rank(), statement.aspect().filter(|it| !it.is_empty()));
                let at = rows.iter().position(|it| it.key == key).unwrap_or_else(|| {
                    rows.push(Row {
                        id: of.id,
                        topic: of.topic,
                        differ: false,
                        said: vec![Vec::new(); reports.len()],
                        key,
                    });
                    rows.len() - 1
                });
                let (cells, says) = (&mut rows[at].said[account], statement.to_string());
                let verdict = if judgement.meaning.claim.is_optional {
                    judgement.verdict()
                } else {
                    standing.into()
                };
                match cells.iter_mut().find(|it| it.says == says && it.verdict == verdict) {
                    Some(cell) => cell.sentences.push(number),
                    None => cells.push(Cell { says, verdict, sentences: vec![number] }),
                }
            }
        }
    }
    for row in &mut rows {
        let speaking: Vec<_> = row.said.iter().filter(|it| !it.is_empty()).collect();
        // Two wordings that are both true of the ruleset do not disagree.
        let agree =
            |a: &Cell, b: &Cell| a.says == b.says || [a.verdict, b.verdict] == [Verdict::Holds; 2];
        row.differ = speaking.iter().any(|one| {
            speaking.iter().any(|other| !one.iter().any(|a| other.iter().any(|b| agree(a, b))))
        });
    }
    rows.sort_by(|a, b| a.key.cmp(&b.key));
    rows
}

/// Sets accounts side by side, trait by trait, so that their disagreements show.
pub fn side_by_side(accounts: Vec<Verification>) -> SideBySide {
    SideBySide {
        ok: accounts.iter().all(|it| it.status() == Status::Agrees),
        traits: rows(&accounts),
        accounts,
    }
}

impl SideBySide {
    fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        let names = self
            .accounts
            .iter()
            .map(|it| it.judged.citation.as_ref().unwrap_or(&it.account.description.name));
        (1..).zip(names.map(String::as_str))
    }

    fn summary(&self) -> String {
        let differing = self.traits.iter().filter(|it| it.differ).count();
        format!(
            "Of {} that they state, the accounts differ on {differing}.",
            count(self.traits.len(), "trait")
        )
    }

    fn text(&self) -> String {
        let reports = self.accounts.iter().map(|it| format!("{it}\n"));
        let mut text = format!("{}{TITLE}\n\n", reports.collect::<String>());
        text.extend(self.names().map(|(number, name)| wrapped(&format!("  [{number}] "), name)));
        for row in &self.traits {
            text += &format!(
                "\n{}{}\n",
                row.id.replace('_', " "),
                if row.differ { ": THEY DIFFER" } else { "" }
            );
            for (cells, number) in row.said.iter().zip(1..) {
                text.extend(cells.is_empty().then(|| format!("  [{number}] -\n")));
                let line = |it: &Cell| {
                    wrapped(
                        &format!("  [{number}] {:<13}", it.verdict),
                        &format!("{} ({})", it.says, it.place()),
                    )
                };
                text.extend(cells.iter().map(line));
            }
        }
        format!("{text}\n{}\n", self.summary())
    }

    /// A whole web page, which needs no network.
    pub fn page(&self) -> String {
        let table = html! {
            table.accounts {
                thead { tr { th scope="col" { "Trait" } @for (number, name) in self.names() { th scope="col" { (number) ": " (name) } } } }
                tbody { @for row in &self.traits { tr {
                    th scope="row" { (row.id.replace('_', " ")) @if row.differ { p.disagrees { span.verdict { "they differ" } } } }
                    @for cells in &row.said { td { @for cell in cells {
                        p.(cell.verdict) { (pages::verification::badge(cell.verdict)) br; (cell.says) " " span.faint { "(" (cell.place()) ")" } }
                    } } }
                } } }
            }
        };
        let body = html! {
            h2 { (TITLE) }
            p { (self.summary()) " An empty cell means that no sentence was taken to speak of that trait." }
            (pages::scrolling(TITLE, table))
            @for ((number, name), account) in self.names().zip(&self.accounts) {
                h2 { "Account " (number) ": " (name) }
                (PreEscaped(account.html()))
            }
        };
        let rules = self.accounts.first().map(|it| it.rules.title()).unwrap_or_default();
        pages::page(
            &format!("{rules} against {}", count(self.accounts.len(), "account")),
            &body.into_string(),
            None,
        )
    }
}

impl fmt::Display for SideBySide {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl Report for SideBySide {
    fn status(&self) -> Status {
        self.accounts.iter().map(Report::status).max().unwrap_or(Status::Agrees)
    }

    fn problems(&self) -> Vec<Problem> {
        self.accounts.iter().flat_map(Report::problems).collect()
    }
}
