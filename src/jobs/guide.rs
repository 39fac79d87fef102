//! `sow claims --guide`: goes through the open sentences, saving each answer as it is given.

use crate::diagnostic::{Error, Source};
use crate::program::Ruleset;
use crate::report::evidence::would_be;
use crate::report::verification;
use crate::text::words::{quote, wrapped};
use crate::traits::blanks::{Kind, Names};
use crate::traits::search;
use crate::traits::statement::Statement;
use crate::traits::vocabulary::VOCABULARY;
use crate::verify::account::{Account, Glossed};
use crate::verify::claims_file::Advice;
use crate::verify::{self, JudgedSentence, Verdict, claims_file};

const HELP: &str = "Type the number of a trait, words to search for, or a trait's whole sentence. Or type b for \
    background, a to set the sentence aside, o if it offers a variant, u to undo, or q to quit. Enter alone goes on.";
const FOUND: usize = 8;

/// How [`guide()`] talks to a person.
pub trait Dialogue {
    /// Shows some text.
    fn say(&mut self, text: &str) -> Result<(), Error>;
    /// Waits for a line; `None` at the end of the input.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>, Error>;
    /// Keeps the file of claims, after each answer.
    fn save(&mut self, claims: &str) -> Result<(), Error>;
}

struct Guide<'a> {
    rules: &'a Ruleset,
    account: Account,
    advice: &'a Advice,
    dialogue: &'a mut dyn Dialogue,
}

/// Goes through the open sentences of an account whose [`claims()`](crate::claims()) are up to date. Each
/// answer is saved, and tried on the rules.
pub fn guide(
    rules: &Ruleset,
    account: &Account,
    advice: &Advice,
    dialogue: &mut dyn Dialogue,
) -> Result<(), Error> {
    Guide { rules, account: account.clone(), advice, dialogue }.run()
}

/// A trait to pick, and what is said beside it.
type Offer = (Statement, &'static str);

impl Guide<'_> {
    fn run(mut self) -> Result<(), Error> {
        let report = verify::report(self.rules, &self.account, 1, false)?;
        let open: Vec<_> = report
            .sentences
            .iter()
            .enumerate()
            .filter(|it| it.1.verdict == Verdict::Unread)
            .collect();
        if !open.is_empty() {
            self.ask_name()?;
            self.dialogue.say(&wrapped("", &format!("Open sentences: {}. {HELP}", open.len())))?;
        }
        for (at, sentence) in open {
            if !self.settle(at, sentence)? {
                break;
            }
        }
        let report = verify::report(self.rules, &self.account, 1, false)?;
        self.dialogue.say(&format!("\n{}\n", verification::counts(&report)))
    }

    /// Asked only while nobody has written in the file, so that no earlier gloss changes hands.
    fn ask_name(&mut self) -> Result<(), Error> {
        let glossed = Glossed::read(&self.account, "", 0)?;
        if glossed.file.claims.iter().any(|it| !it.is_open() || it.glosser.is_some()) {
            return Ok(());
        }
        let Some(name) =
            self.dialogue.ask("Your name, for the report")?.filter(|it| !it.is_empty())
        else {
            return Ok(());
        };
        self.save(claims_file::signed(self.account.claims().unwrap_or_default(), &name))
    }

    fn save(&mut self, text: String) -> Result<(), Error> {
        self.dialogue.save(&text)?;
        self.account.claims.get_or_insert(Source::new("", "")).text = text;
        Ok(())
    }

    fn show(&mut self, offers: &[Offer]) -> Result<(), Error> {
        let line = |(it, number): (&Offer, usize)| {
            wrapped(&format!("{number:>4}  "), &format!("{}{}", it.0, it.1))
        };
        self.dialogue.say(&offers.iter().zip(1..).map(line).collect::<String>())
    }

    /// Takes answers for one sentence, and says whether to go on to the next.
    fn settle(&mut self, at: usize, sentence: &JudgedSentence) -> Result<bool, Error> {
        let glossed = Glossed::read(&self.account, self.rules.name(), 0)?;
        let file = self.account.claims.clone().unwrap_or(Source::new("", ""));
        if claims_file::answered(&file, &glossed, at, &[]).is_none() {
            return Ok(true);
        }
        let names = &glossed.file.names;
        let mut offers: Vec<Offer> =
            sentence.suggestions.iter().map(|it| (it.0.clone(), would_be(it.1))).collect();
        offers.extend(self.advice.on(at).iter().map(|it| (it.clone(), " [the model's]")));
        self.dialogue
            .say(&format!("\n{}", wrapped(&format!("Sentence {}: ", at + 1), &sentence.text)))?;
        self.show(&offers)?;
        let mut lines: Vec<String> = Vec::new();
        while let Some(answer) = self.dialogue.ask("")? {
            let picked = answer.parse::<usize>().ok().map(|it| offers.get(it.wrapping_sub(1)));
            match (answer.to_lowercase().as_str(), picked) {
                ("", _) => return Ok(true),
                ("q", _) => break,
                ("b", _) => lines = vec!["background".into()],
                ("a", _) => match self.dialogue.ask("Why")? {
                    Some(why) if !why.is_empty() => {
                        lines = vec![format!("set aside {}", quote(&why))]
                    }
                    _ => continue,
                },
                ("o", _) => lines.push("optional".into()),
                ("u", _) => drop(lines.pop()),
                ("?", _) | (_, Some(None)) => {
                    self.dialogue.say(&wrapped("", HELP))?;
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
                            self.dialogue.say(if offers.is_empty() {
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
                            self.dialogue.say(&format!("That is not kept, as {why}.\n"))?
                        }
                        None => continue,
                    }
                }
            }
            let text =
                claims_file::answered(&file, &glossed, at, &lines).expect("the claim is open");
            self.save(text)?;
            if lines.iter().any(|it| it == "background" || it.starts_with("set aside")) {
                return Ok(true);
            }
            self.show_verdict(at, sentence, &glossed, &lines)?;
        }
        Ok(false)
    }

    fn show_verdict(
        &mut self,
        at: usize,
        sentence: &JudgedSentence,
        glossed: &Glossed,
        lines: &[String],
    ) -> Result<(), Error> {
        if lines.iter().all(|it| !it.starts_with("means")) {
            return self.dialogue.say("Now say what it means.\n");
        }
        let account = Account::of_one(&glossed.file.names, lines);
        let mut report = verify::report(self.rules, &account, 1, false)?;
        report.sentences[0].text.clone_from(&sentence.text);
        let told =
            verification::one_sentence(&report, 0).replacen("  1", &format!("{:>3}", at + 1), 1);
        self.dialogue
            .say(&format!("{told}Add another trait, or press Enter for the next sentence.\n"))
    }

    /// Asks for each blank, and for any qualifier; `None` if the input ends.
    fn fill(
        &mut self,
        mut statement: Statement,
        names: &Names,
    ) -> Result<Option<Statement>, Error> {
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
                self.dialogue.say(&wrapped("  ", &hint))?;
                let now = filling.as_ref().map(|it| format!(" [{}]", it.words)).unwrap_or_default();
                let Some(answer) = self.dialogue.ask(&format!("  {}{now}", blank.name))? else {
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
        self.dialogue.say(&wrapped("  ", &listed.join(" | ")))?;
        loop {
            let Some(answer) = self.dialogue.ask("  narrowed by [none]")? else { return Ok(None) };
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
