use crate::parallel;

use super::outline::Entry;
use super::statement::{Statement, claim_of};
use super::vocabulary::{Trait, VOCABULARY};
use crate::claims::cases::{Cases, PLAYOUT_WORK};
use crate::claims::finding::Standing;
use crate::claims::judge::Judge;
use crate::diagnostic::Source;
use crate::program::Ruleset;

fn text(entries: &[Entry], indent: &str) -> String {
    let line =
        |it: &Entry| format!("{indent}{}\n{}", it.line, text(&it.under, &format!("{indent}  ")));
    entries.iter().map(line).collect()
}

/// How a trait's example stands of its game, with the changes under `true of` or `false with`.
fn standing(of: &'static Trait, changes: &str) -> Result<Standing, String> {
    let game = of.entry.text("true of").unwrap().split(':').next().unwrap();
    let changes = text(&of.entry.field(changes).unwrap().under, "");
    let rules = Ruleset::parse(&format!("game \"Near\"\nextends \"{game}\"\n{changes}"));
    let mut rules = rules.map_err(|it| it.to_string())?;
    let (statement, file) = (Statement::example(of), rules.annex(Source::new("", "")));
    statement.checks(file)?;
    let claim = claim_of(&[statement], file);
    let found =
        Judge::hastily(&rules, &[&claim], &Cases::gather(&rules, 1, PLAYOUT_WORK)).remove(0);
    let standings = crate::claims::finding::standings(&claim, &found);
    let remark =
        found.iter().find_map(|it| it.remark.clone().filter(|it| it.contains("no meaning")));
    remark.map_or(Ok(standings.into_iter().max().unwrap()), Err)
}

#[test]
fn each_trait_holds_of_its_game_and_is_contradicted_by_a_near_one() {
    let fault = |of: &'static Trait| {
        let found = [standing(of, "true of"), standing(of, "false with")];
        (found != [Ok(Standing::Holds), Ok(Standing::Fails)])
            .then(|| format!("{}: {found:?}", of.id))
    };
    let faults: Vec<_> = parallel::map(&VOCABULARY.traits, fault).into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_statement_reads_back_from_its_sentence() {
    for of in &VOCABULARY.traits {
        let plain = Statement::example(of);
        let qualified = VOCABULARY
            .qualifiers
            .iter()
            .map(|it| Statement { qualifiers: vec![it], ..plain.clone() });
        for statement in qualified.chain([plain.clone()]) {
            let sentence = statement.to_string();
            assert!(
                statement.is_filled() && statement.fillings.len() == of.blanks.len(),
                "{sentence}"
            );
            assert_eq!(Statement::read(&sentence, &[]), Some(statement), "{sentence}");
        }
    }
}

#[test]
fn every_name_in_the_vocabulary_is_of_something() {
    const FIELDS: [&str; 15] = [
        "says",
        "unlisted",
        "within",
        "beside",
        "note",
        "means",
        "found by",
        "tried",
        "each",
        "perhaps",
        "implied by",
        "needs",
        "written",
        "true of",
        "false with",
    ];
    for of in &VOCABULARY.traits {
        let (id, entry, example) = (of.id, &of.entry, Statement::example(of));
        assert_eq!(VOCABULARY.traits.iter().filter(|it| it.id == id).count(), 1, "{id}");
        assert!(
            entry.under.iter().all(|line| FIELDS.iter().any(|it| line.after(it).is_some())),
            "{id}"
        );
        assert!(
            [entry.list("implied by"), entry.list("needs"), entry.list("beside")]
                .concat()
                .iter()
                .all(|it| VOCABULARY.find(it).is_some()),
            "{id}"
        );
        assert_eq!(of.usual_qualifiers().len(), entry.list("perhaps").len(), "{id}");
        assert!(entry.text("each").is_none_or(|it| example.filling(it).is_some()), "{id}");
        assert_eq!(example.unqualified(entry.block("found by"), 0).err(), None, "{id}");
        let examples: Vec<_> = VOCABULARY.traits.iter().map(Statement::example).collect();
        assert_eq!(
            example.lines(entry.block("written"), &examples.iter().collect::<Vec<_>>()).err(),
            None,
            "{id}"
        );
    }
    let worded: Vec<_> = super::search::WORDINGS.iter().map(|it| it.line).collect();
    assert_eq!(worded, VOCABULARY.traits.iter().map(|it| it.id).collect::<Vec<_>>());
    for assumption in &VOCABULARY.assumptions {
        assert!(assumption.list("unless").iter().all(|it| VOCABULARY.find(it).is_some()));
    }
}
