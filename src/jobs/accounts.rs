//! Several accounts of one game, side by side, trait by trait.

use maud::html;
use serde::Serialize;

use super::verification::Verification;
use crate::report::pages;
use crate::report::{verification, wrapped};
use crate::text::words::count;
use crate::verify::account::Inputs;
use crate::verify::{Conclusion, Report, Verdict};

const TITLE: &str = "The accounts side by side";

#[derive(Serialize)]
pub(crate) struct Accounts<'a> {
    ok: bool,
    accounts: Vec<Verification<'a>>,
    traits: Vec<Row>,
    #[serde(skip)]
    reports: &'a [(Report, Inputs<'a>)],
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
    #[serde(serialize_with = "as_word")]
    verdict: Verdict,
    /// The numbers of the sentences that say it, from 1.
    sentences: Vec<usize>,
}

fn as_word<S: serde::Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(verdict)
}

impl Cell {
    fn place(&self) -> String {
        let numbers: Vec<_> = self.sentences.iter().map(usize::to_string).collect();
        format!("sentence{} {}", if numbers.len() > 1 { "s" } else { "" }, numbers.join(", "))
    }
}

fn rows(reports: &[(Report, Inputs)]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (account, (report, _)) in reports.iter().enumerate() {
        let judgements = report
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

impl<'a> Accounts<'a> {
    pub(crate) fn new(reports: &'a [(Report, Inputs<'a>)]) -> Accounts<'a> {
        Accounts {
            ok: reports.iter().all(|it| it.0.conclusion() == Conclusion::Obeys),
            accounts: reports.iter().map(|it| Verification::new(&it.0, &it.1)).collect(),
            traits: rows(reports),
            reports,
        }
    }

    fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(
            self.reports
                .iter()
                .map(|it| it.0.citation.as_deref().unwrap_or(&it.1.description.name)),
        )
    }

    fn summary(&self) -> String {
        let differing = self.traits.iter().filter(|it| it.differ).count();
        format!(
            "Of {} that they state, the accounts differ on {differing}.",
            count(self.traits.len(), "trait")
        )
    }

    pub(crate) fn text(&self, is_strict: bool) -> String {
        let reports =
            self.reports.iter().map(|it| verification::text(&it.0, &it.1, is_strict) + "\n");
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

    pub(crate) fn page(&self, is_strict: bool) -> String {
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
            @for ((number, name), (report, inputs)) in self.names().zip(self.reports) {
                h2 { "Account " (number) ": " (name) }
                (pages::verification::report(report, inputs, is_strict))
            }
        };
        pages::page(
            &format!(
                "{} against {}",
                self.reports[0].0.rules.title(),
                count(self.reports.len(), "account")
            ),
            body,
            None,
        )
    }
}
