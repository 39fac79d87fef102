//! A trait with its blanks filled: read from its sentence, written as one, and turned into claims.

use std::fmt;

use super::blanks::{Filling, Kind, Names};
use super::outline::Entry;
use super::search;
use super::tokens::{Token, after, tokens};
use super::vocabulary::{Part, Qualifier, Trait, VOCABULARY};
use crate::diagnostic::Mistake;
use crate::syntax::ast::Word;
use crate::syntax::claims::{self, Check, CheckKind, Claim, Gloss};
use crate::syntax::properties::{Occasion, Said};
use crate::text::words::quoted;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) of: &'static Trait,
    /// For each blank. Only a suggestion leaves any unfilled.
    pub(crate) fillings: Vec<Option<Filling>>,
    pub(crate) qualifiers: Vec<&'static Qualifier>,
}

impl PartialEq for Statement {
    fn eq(&self, other: &Statement) -> bool {
        let ids = |it: &Statement| it.qualifiers.iter().map(|it| it.id).collect::<Vec<_>>();
        self.of.id == other.of.id && self.fillings == other.fillings && ids(self) == ids(other)
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut text, mut is_one) = (String::new(), false);
        for part in &self.of.parts {
            match *part {
                Part::Words(words, _) => {
                    text += &words.replace("(s)", if is_one { "" } else { "s" })
                }
                Part::Blank(at) => {
                    let words = self.fillings[at].as_ref().map(|it| it.words.clone());
                    is_one = words.as_deref() == Some("1");
                    text += &words.unwrap_or_else(|| format!("{{{}}}", self.of.blanks[at].name));
                }
            }
        }
        for Qualifier { before, after, .. } in self.qualifiers.iter().rev() {
            if !before.is_empty() {
                text = format!("{before}{}{}", text[..1].to_lowercase(), &text[1..]);
            }
            text += after;
        }
        f.pad(&format!("{}.", text.replace(" ,", ",")))
    }
}

fn fill(
    parts: &[Part],
    of: &Trait,
    words: &[Token],
    names: &Names,
) -> Option<Vec<Option<Filling>>> {
    match parts {
        [] => words.is_empty().then(Vec::new),
        [Part::Words(_, fixed), rest @ ..] => fill(rest, of, after(words, fixed)?, names),
        [Part::Blank(at), rest @ ..] => {
            of.blanks[*at].kind.read(words, names).into_iter().find_map(|(filling, words)| {
                Some([vec![Some(filling)], fill(rest, of, words, names)?].concat())
            })
        }
    }
}

impl Statement {
    pub(crate) fn blank(of: &'static Trait) -> Statement {
        Statement { of, fillings: vec![None; of.blanks.len()], qualifiers: Vec::new() }
    }

    /// The one that the vocabulary gives as true of some game.
    pub(crate) fn example(of: &'static Trait) -> Statement {
        let words =
            of.entry.text("true of").and_then(|it| it.split_once(": ")).map_or("", |it| it.1);
        let fillings =
            of.blanks.iter().zip(words.split(" | ")).map(|(blank, it)| blank.kind.filling(it, &[]));
        Statement { of, fillings: fillings.collect(), qualifiers: Vec::new() }
    }

    /// Statements of one trait are about the same thing only if this is the same: which store, which
    /// row, or which position.
    pub(crate) fn aspect(&self) -> Option<String> {
        let blank = self.of.entry.text("each").unwrap_or("heaps");
        self.filling(blank).map(|it| it.words.clone())
    }

    /// The statement that a sentence is, word for word.
    pub(crate) fn read(sentence: &str, names: &Names) -> Option<Statement> {
        let all = tokens(sentence);
        let (mut words, mut qualifiers) = (&all[..], Vec::new());
        let narrow = |qualifier: &'static Qualifier, words: &'_ [Token]| {
            let (before, ending) = (tokens(qualifier.before), tokens(qualifier.after));
            let end = words.len().checked_sub(ending.len()).filter(|&it| it >= before.len())?;
            after(words, &before).and(after(&words[end..], &ending))?;
            Some((qualifier, before.len()..end))
        };
        while let Some((found, rest)) =
            VOCABULARY.qualifiers.iter().find_map(|it| narrow(it, words))
            && qualifiers.len() < VOCABULARY.qualifiers.len()
        {
            qualifiers.push(found);
            words = &words[rest];
        }
        let filled = |of: &'static Trait| Some((of, fill(&of.parts, of, words, names)?));
        let (of, fillings) = VOCABULARY.traits.iter().find_map(filled)?;
        Some(Statement { of, fillings, qualifiers })
    }

    /// The statement that a gloss is, or else the nearest ones.
    pub(crate) fn of_gloss(gloss: &Word, names: &Names) -> Result<Statement, Mistake> {
        let mistake = |message: String| Mistake::new(gloss.span, message);
        if let Some(found) = Statement::read(&gloss.text, names) {
            return found.checks(0).map(|_| found).map_err(mistake);
        }
        let unfilled = gloss.text.split(['{', '}']).nth(1);
        let blanks = VOCABULARY.traits.iter().flat_map(|it| &it.blanks);
        if let Some(blank) = blanks.into_iter().find(|it| Some(it.name) == unfilled) {
            let message = format!("the blank {{{}}} is not filled", blank.name);
            return Err(mistake(message).help(blank.kind.hint()));
        }
        let mut refusal = mistake(format!("no trait says {}", quoted(&gloss.text)));
        for near in search::suggestions(&gloss.text, names) {
            refusal = refusal.help(format!("near it: {near}"));
        }
        Err(refusal.command("`sow traits WORD` searches them, and shows what may fill each blank"))
    }

    pub(crate) fn is_filled(&self) -> bool {
        self.fillings.iter().all(Option::is_some)
    }

    pub(super) fn filling(&self, blank: &str) -> Option<&Filling> {
        self.fillings[self.of.blanks.iter().position(|it| it.name == blank)?].as_ref()
    }

    /// The first blank that is not a choice.
    pub(super) fn numeric_blank(&self) -> Option<usize> {
        self.of.blanks.iter().position(|it| !matches!(*it.kind, Kind::Choice(_)))
    }

    /// A line with its blanks and terms written out. `{trait:blank}` is looked for among `others`.
    /// The error is the blank, or the other trait, that is lacking.
    pub(super) fn line(
        &self,
        line: &str,
        item: usize,
        others: &[&Statement],
    ) -> Result<String, String> {
        let mut text = String::new();
        for (at, piece) in line.split(['{', '}']).enumerate() {
            if at % 2 == 0 {
                text += piece;
            } else if let Some(term) = VOCABULARY.terms.iter().find(|it| it.0 == piece) {
                text += &self.line(term.1, item, others)?;
            } else {
                let (name, code) = piece.split_once('.').unwrap_or((piece, "1"));
                let (whose, name) = match name.split_once(':') {
                    Some((id, name)) => (*others.iter().find(|it| it.of.id == id).ok_or(id)?, name),
                    None => (self, name),
                };
                let each = name.strip_prefix("each ");
                let filling = whose.filling(each.unwrap_or(name)).ok_or(name)?;
                let codes = if each.is_some() { &filling.items[item] } else { &filling.codes };
                let code = code.parse::<usize>().expect("a code has a number") - 1;
                text += &whose.line(&codes[code], item, others)?;
            }
        }
        Ok(text)
    }

    /// The same for an outline. A line with `{each blank}` comes once for each item.
    pub(super) fn lines(
        &self,
        entries: &[Entry],
        others: &[&Statement],
    ) -> Result<Vec<String>, String> {
        let mut written = Vec::new();
        for entry in entries {
            let listed =
                entry.line.split_once("{each ").and_then(|it| it.1.split(['.', '}']).next());
            let items = listed.and_then(|it| self.filling(it)).map_or(1, |it| it.items.len());
            for item in 0..items {
                let under = self.lines(&entry.under, others)?.join("\n");
                let under = under.lines().map(|it| format!("\n  {it}")).collect::<String>();
                written.push(self.line(entry.line, item, others)? + &under);
            }
        }
        Ok(written)
    }

    /// The checks of some of its trait's claims, before any qualifier. Their spans bear the number `file`.
    pub(super) fn unqualified(
        &self,
        entries: &[Entry],
        file: usize,
    ) -> Result<Vec<CheckKind>, String> {
        let text =
            self.lines(entries, &[]).map_err(|it| format!("the blank {{{it}}} is not filled"))?;
        let mut mistakes = Vec::new();
        let mut checks = claims::checks(file, &text.join("\n"), &mut mistakes);
        for check in &mut checks {
            if let CheckKind::Property(property) = check {
                property.is_of_play = true;
            }
        }
        match mistakes.first() {
            Some(mistake) => Err(format!("its blanks cannot be filled so: {}", mistake.message)),
            None => Ok(checks),
        }
    }

    /// A qualifier that would make no difference is refused, since it would be lost in silence.
    pub(super) fn qualify(
        &self,
        mut checks: Vec<CheckKind>,
        file: usize,
    ) -> Result<Vec<CheckKind>, String> {
        for qualifier in &self.qualifiers {
            let condition =
                qualifier.condition.and_then(|it| Said::parse(file, it, &mut Vec::new()));
            let mut is_used = false;
            for check in &mut checks {
                let CheckKind::Property(property) = check else { continue };
                if property.occasion != Occasion::Start && property.given.is_none() {
                    let known = property.guards.len() + property.exceptions.len();
                    property.guards.extend(condition.clone());
                    qualifier.exception.inspect(|&verb| property.except(verb));
                    is_used |= property.guards.len() + property.exceptions.len() > known;
                }
            }
            if !is_used {
                let words = [qualifier.before, qualifier.after].concat();
                return Err(format!(
                    "this trait cannot go with “{}”",
                    words.trim_matches([',', ' '])
                ));
            }
        }
        Ok(checks)
    }

    /// What it means, or why it has no meaning.
    pub(crate) fn checks(&self, file: usize) -> Result<Vec<CheckKind>, String> {
        self.qualify(self.unqualified(self.of.entry.block("means"), file)?, file)
    }

    /// Adds its meaning to a claim, as that of the gloss with this number.
    pub(crate) fn add_to(&self, claim: &mut Claim, gloss: usize, file: usize) {
        let (reading, gloss) = (claim.glosses[gloss].reading, Some(gloss));
        let checks = self.checks(file).unwrap_or_default().into_iter();
        claim.checks.extend(checks.map(|kind| Check { kind, reading, gloss }));
    }
}

/// A claim that these statements are all true.
pub(crate) fn claim_of(statements: &[Statement], file: usize) -> Claim {
    let mut claim = Claim::default();
    for (at, statement) in statements.iter().enumerate() {
        let sentence = Word { text: statement.to_string(), ..Word::default() };
        claim.glosses.push(Gloss { sentence, reading: None });
        statement.add_to(&mut claim, at, file);
    }
    claim
}
