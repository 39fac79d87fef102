//! `sow claims --guide`: goes through the open sentences, saving each answer as it is given.

use std::io::{self, BufRead, Read};
use std::path::Path;

use super::accounts::{Section, Texts};
use super::claims::save;
use super::output::{Console, Failure};
use crate::diagnostic::Source;
use crate::program::Ruleset;
use crate::report::evidence::would_be;
use crate::report::{verification, wrapped};
use crate::text::words::quote;
use crate::traits::blanks::{Kind, Names};
use crate::traits::search;
use crate::traits::statement::Statement;
use crate::traits::vocabulary::VOCABULARY;
use crate::verify::account::{Account, Inputs};
use crate::verify::{self, Judged, Verdict, claims_file};

const HELP: &str = "Type the number of a trait, words to search for, or a trait's whole sentence. Or type b for \
    background, a to set the sentence aside, o if it offers a variant, u to undo, or q to quit. Enter alone goes on.";
const FOUND: usize = 8;
const LONGEST_LINE: u64 = 10_000;

pub(super) struct Guide<'a> {
    pub(super) rules: Ruleset,
    pub(super) texts: Texts,
    pub(super) section: &'a Section,
    pub(super) path: &'a Path,
    pub(super) description: &'a Path,
    pub(super) advice: claims_file::Advice,
    pub(super) console: &'a mut Console,
}

/// A trait to pick, and what is said beside it.
type Offer = (Statement, &'static str);

impl Guide<'_> {
    pub(super) fn run(mut self) -> Result<(), Failure> {
        let report = verify::report(&self.rules, &self.texts.inputs(self.section), 1, false)?;
        let open: Vec<_> = report
            .sentences
            .iter()
            .enumerate()
            .filter(|it| it.1.verdict == Verdict::Unread)
            .collect();
        if !open.is_empty() {
            self.ask_name()?;
            self.console.print(&wrapped("", &format!("Open sentences: {}. {HELP}", open.len())))?;
        }
        for (at, sentence) in open {
            if !self.settle(at, sentence)? {
                break;
            }
        }
        let report = verify::report(&self.rules, &self.texts.inputs(self.section), 1, false)?;
        self.console.print(&format!(
            "\n{}\nYour answers are in {}.\n",
            verification::counts(&report),
            self.path.display()
        ))
    }

    /// Asked only while nobody has written in the file, so that no earlier gloss changes hands.
    fn ask_name(&mut self) -> Result<(), Failure> {
        let account = Account::read(&self.texts.inputs(self.section), "", 0)?;
        if account.file.claims.iter().any(|it| !it.is_open() || it.glosser.is_some()) {
            return Ok(());
        }
        let Some(name) = self.ask("Your name, for the report")?.filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        let text = claims_file::signed(
            &self.texts.claims.as_ref().expect("the file has been saved").text,
            &name,
        );
        Ok(save(&mut self.texts, self.path, self.description, text)?)
    }

    /// `None` at the end of the input.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        self.console.print(&format!("{prompt}> "))?;
        self.console.flush()?;
        let mut line = Vec::new();
        let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
        Ok(read.is_ok_and(|it| it > 0).then(|| String::from_utf8_lossy(&line).trim().into()))
    }

    fn show(&mut self, offers: &[Offer]) -> Result<(), Failure> {
        let line = |(it, number): (&Offer, usize)| {
            wrapped(&format!("{number:>4}  "), &format!("{}{}", it.0, it.1))
        };
        self.console.print(&offers.iter().zip(1..).map(line).collect::<String>())
    }

    /// Takes answers for one sentence, and says whether to go on to the next.
    fn settle(&mut self, at: usize, sentence: &Judged) -> Result<bool, Failure> {
        let account = Account::read(&self.texts.inputs(self.section), self.rules.name(), 0)?;
        let file = self.texts.claims.clone().expect("the file has been saved");
        if claims_file::answered(&file, &account, at, &[]).is_none() {
            return Ok(true);
        }
        let names = &account.file.names;
        let mut offers: Vec<Offer> =
            sentence.suggestions.iter().map(|it| (it.0.clone(), would_be(it.1))).collect();
        offers.extend(self.advice.on(at).iter().map(|it| (it.clone(), " [the model's]")));
        self.console
            .print(&format!("\n{}", wrapped(&format!("Sentence {}: ", at + 1), &sentence.text)))?;
        self.show(&offers)?;
        let mut lines: Vec<String> = Vec::new();
        while let Some(answer) = self.ask("")? {
            let picked = answer.parse::<usize>().ok().map(|it| offers.get(it.wrapping_sub(1)));
            match (answer.to_lowercase().as_str(), picked) {
                ("", _) => return Ok(true),
                ("q", _) => break,
                ("b", _) => lines = vec!["background".into()],
                ("a", _) => match self.ask("Why")? {
                    Some(why) if !why.is_empty() => {
                        lines = vec![format!("set aside {}", quote(&why))]
                    }
                    _ => continue,
                },
                ("o", _) => lines.push("optional".into()),
                ("u", _) => drop(lines.pop()),
                ("?", _) | (_, Some(None)) => {
                    self.console.print(&wrapped("", HELP))?;
                    continue;
                }
                (_, picked) => {
                    let typed = || {
                        Statement::read(
                            answer.trim_start_matches("means ").trim_matches('"'),
                            names,
                        )
                    };
                    let statement = match (picked.flatten(), typed()) {
                        (Some(offer), _) => self.fill(offer.0.clone(), names)?,
                        (None, None) => {
                            let found = search::ranked(&answer).into_iter().take(FOUND);
                            offers = found
                                .map(|it| {
                                    (
                                        search::filled(
                                            it,
                                            &format!("{answer} {}", sentence.text),
                                            names,
                                        ),
                                        "",
                                    )
                                })
                                .collect();
                            self.console.print(if offers.is_empty() {
                                "No trait has any of those words.\n"
                            } else {
                                ""
                            })?;
                            self.show(&offers)?;
                            None
                        }
                        (None, typed) => typed,
                    };
                    match statement.map(|it| it.checks(0).map(|_| it)) {
                        Some(Ok(statement)) => {
                            lines.push(format!("means {}", quote(&statement.to_string())))
                        }
                        Some(Err(why)) => {
                            self.console.print(&format!("That is not kept, as {why}.\n"))?
                        }
                        None => continue,
                    }
                }
            }
            let text =
                claims_file::answered(&file, &account, at, &lines).expect("the claim is open");
            save(&mut self.texts, self.path, self.description, text)?;
            if lines.iter().any(|it| it == "background" || it.starts_with("set aside")) {
                return Ok(true);
            }
            self.show_verdict(at, sentence, &account, &file, &lines)?;
        }
        Ok(false)
    }

    fn show_verdict(
        &mut self,
        at: usize,
        sentence: &Judged,
        account: &Account,
        file: &Source,
        lines: &[String],
    ) -> Result<(), Failure> {
        if lines.iter().all(|it| !it.starts_with("means")) {
            return self.console.print("Now say what it means.\n");
        }
        // The sentence is tried alone, which is quicker, and gives the same verdict.
        let names = account
            .file
            .names
            .iter()
            .map(|it| format!("names {} for {}\n", quote(&it.0), quote(&it.1)));
        let claim = format!("claim \"It.\"\n  {}\n", lines.join("\n  "));
        let claims = Source::new(&file.name, names.collect::<String>() + &claim);
        let inputs =
            Inputs { description: &Source::new("", "It."), claims: Some(&claims), section: None };
        let mut report = verify::report(&self.rules, &inputs, 1, false)?;
        report.sentences[0].text.clone_from(&sentence.text);
        let told =
            verification::one_sentence(&report, 0).replacen("  1", &format!("{:>3}", at + 1), 1);
        self.console
            .print(&format!("{told}Add another trait, or press Enter for the next sentence.\n"))
    }

    /// Asks for each blank, and for any qualifier; `None` if the input ends.
    fn fill(
        &mut self,
        mut statement: Statement,
        names: &Names,
    ) -> Result<Option<Statement>, Failure> {
        for (blank, filling) in statement.of.blanks.iter().zip(&mut statement.fillings) {
            let choices = if let Kind::Choice(choices) = &*blank.kind { &choices[..] } else { &[] };
            let numbered = blank
                .kind
                .hint()
                .split(" | ")
                .zip(1..)
                .map(|(it, number)| format!("{number}: {it}"))
                .collect::<Vec<_>>();
            let hint = if choices.is_empty() { blank.kind.hint() } else { numbered.join(" | ") };
            loop {
                self.console.print(&wrapped("  ", &hint))?;
                let now = filling.as_ref().map(|it| format!(" [{}]", it.words)).unwrap_or_default();
                let Some(answer) = self.ask(&format!("  {}{now}", blank.name))? else {
                    return Ok(None);
                };
                let chosen = answer
                    .parse::<usize>()
                    .ok()
                    .and_then(|it| choices.get(it.wrapping_sub(1)).cloned());
                let given = if answer.is_empty() {
                    filling.clone()
                } else {
                    chosen.or_else(|| blank.kind.filling(&answer, names))
                };
                if given.is_some() {
                    *filling = given;
                    break;
                }
            }
        }
        let with = |qualifier| Statement { qualifiers: vec![qualifier], ..statement.clone() };
        let usual: Vec<_> = statement
            .of
            .usual_qualifiers()
            .into_iter()
            .filter(|_| statement.qualifiers.is_empty())
            .collect();
        if usual.is_empty() {
            return Ok(Some(statement));
        }
        let all: Vec<_> =
            VOCABULARY.qualifiers.iter().filter(|it| with(it).checks(0).is_ok()).collect();
        let listed: Vec<_> = all
            .iter()
            .zip(1..)
            .map(|(it, number)| format!("{number}: {}…{}", it.before, it.after))
            .collect();
        self.console.print(&wrapped("  ", &listed.join(" | ")))?;
        loop {
            let Some(answer) = self.ask("  narrowed by [none]")? else { return Ok(None) };
            let chosen = answer
                .split([' ', ','])
                .filter(|it| !it.is_empty())
                .map(|it| all.get(it.parse::<usize>().ok()?.wrapping_sub(1)).copied());
            if let Some(qualifiers) = chosen.collect() {
                return Ok(Some(Statement { qualifiers, ..statement }));
            }
        }
    }
}
