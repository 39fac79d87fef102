//! Writes a first ruleset from what an account's sentences are taken to say.

mod layout;
mod tidying;
mod written_claims;

use self::layout::{Piece, Why};
use super::statement::{Statement, claim_of};
use super::vocabulary::VOCABULARY;
use crate::claims::cases::{Cases, PLAYOUT_WORK};
use crate::claims::coverage;
use crate::claims::finding::Standing;
use crate::claims::judge::Judge;
use crate::diagnostic::{Error, Problem, Source};
use crate::model::gather::BLOCKS;
use crate::program::Ruleset;
use crate::syntax::ast::{ExprKind, Rule, StatementKind};
use crate::syntax::claims::{Check, Claim};
use crate::syntax::moment::Moment;
use crate::syntax::parse;

const LAID_OUT: &str = "own reserve is empty and opponent's reserve is empty";

/// What one sentence gives a draft.
#[derive(Default)]
pub(crate) struct Material<'a> {
    pub(crate) sentence: &'a str,
    pub(crate) statements: Vec<Statement>,
    /// Those that a person wrote out.
    pub(crate) checks: Vec<&'a Check>,
    /// What a comment says of it, if it is not used in full.
    pub(crate) remark: Option<String>,
}

/// The spans of written checks must bear the number 0, which the draft's own text has.
pub(crate) fn draft(name: &str, source: &str, mut materials: Vec<Material>) -> String {
    let mut pieces = gather(&mut materials);
    let write =
        |pieces: &[Piece], materials: &[Material]| layout::ruleset(name, source, pieces, materials);
    // Each pass takes out a piece that has no meaning on this board.
    let mut rules = loop {
        let (text, owners) = write(&pieces, &materials);
        let error = match load(&text) {
            Ok(rules) => break rules,
            Err(error) => error,
        };
        let problem = &error.problems()[0];
        let culprit =
            problem.location().filter(|it| it.0 == "ruleset").and_then(|it| owners[it.1 - 1]);
        let Some(piece) = culprit.map(|it| pieces.remove(it)) else { return text };
        if let Why::Said(at) = piece.why {
            materials[at].remark = Some(format!("TODO (not drafted, as {problem})"));
        }
    };
    let cases = Cases::gather(&rules, 1, PLAYOUT_WORK);
    let fired = coverage::fired(&rules, &cases);
    let idle: Vec<_> = rules
        .program
        .rules
        .iter()
        .zip(fired)
        .filter(|it| !it.1)
        .map(|it| it.0.name.clone())
        .collect();
    pieces.retain(|piece| piece.rule_name().is_none_or(|name| !idle.iter().any(|it| it == name)));

    // The draft is held against its own account, so that what it lacks is marked.
    let file = rules.annex(Source::new("the traits", ""));
    let claim = |it: &Material| {
        let mut claim = claim_of(&it.statements, file);
        claim.checks.extend(it.checks.iter().map(|&it| Check { reading: None, ..it.clone() }));
        claim
    };
    let claims: Vec<Claim> = materials.iter().map(claim).collect();
    let standings = Judge::standings(&rules, &claims.iter().collect::<Vec<_>>(), &cases);
    for (material, standings) in materials.iter_mut().zip(standings) {
        let remark = match standings.iter().max() {
            Some(Standing::Fails | Standing::Doubted) => "TODO (the draft contradicts it)",
            Some(Standing::Untested) => "TODO (no position of the draft tries it)",
            _ => continue,
        };
        material.remark.get_or_insert(remark.into());
    }
    tidying::tidied(write(&pieces, &materials).0)
}

fn load(text: &str) -> Result<Ruleset, Error> {
    Ruleset::from_text(Source::new("ruleset", text), &|_, _| {
        Err(Problem::new("a draft extends nothing"))
    })
}

/// The lines that the sentences call for, in the vocabulary's order, and then what is assumed.
fn gather(materials: &mut [Material]) -> Vec<Piece> {
    let statements: Vec<_> = materials.iter().flat_map(|it| it.statements.clone()).collect();
    let others: Vec<_> = statements.iter().collect();
    let mut ranked = Vec::new();
    for (at, material) in materials.iter_mut().enumerate() {
        let mut add = |lines: Vec<String>, rank| {
            ranked.extend(lines.into_iter().map(|it| (rank, it, Why::Said(at))))
        };
        for statement in &material.statements {
            match written(statement, &others) {
                Ok(lines) => add(lines, statement.of.rank()),
                Err(Some(why)) => material.remark = Some(format!("TODO (not drafted, as {why})")),
                Err(None) => {}
            }
        }
        for (lines, place) in
            material.checks.iter().filter_map(|it| written_claims::lines(&it.kind))
        {
            add(lines, VOCABULARY.find(place).map_or(0, |it| it.rank()));
        }
    }
    ranked.sort_by_key(|it| it.0);
    let mut lines: Vec<_> = ranked.into_iter().map(|it| (it.1, it.2)).collect();
    // A side that is not laid out yet is not empty in the sense of any ending.
    if lines.iter().any(|it| it.0.starts_with("use lay_out") || it.0.starts_with("rule lay_out")) {
        let is_ending =
            |line: &str| as_rule(line).is_some_and(|it| it.1.moment == Moment::BetweenMoves);
        for (line, _) in lines.iter_mut().filter(|it| is_ending(&it.0)) {
            *line = narrowed(line.clone(), &[LAID_OUT]).unwrap_or_default();
        }
    }
    let players = lines.iter().find_map(|it| it.0.strip_prefix("players ")?.parse::<u8>().ok());
    if players > Some(2) {
        lines.push((
            "side equal shares".into(),
            Why::Assumed("No sentence that was read says whose the pits are."),
        ));
    }
    for assumption in &VOCABULARY.assumptions {
        if !statements.iter().any(|it| assumption.list("unless").contains(&it.of.id)) {
            let why = Why::Assumed(assumption.after("assumption").unwrap_or_default());
            let written =
                Statement::blank(&VOCABULARY.traits[0]).lines(assumption.block("written"), &[]);
            lines.extend(written.into_iter().flatten().map(|it| (it, why)));
        }
    }
    layout::pieces(lines)
}

/// A statement's lines, each under its qualifiers. The error is why it cannot be written, or `None`
/// if it only adds to a trait that is not stated, and may be so without that.
fn written(statement: &Statement, others: &[&Statement]) -> Result<Vec<String>, Option<String>> {
    let block = statement.of.entry.block("written");
    let lines = statement.lines(block, others).map_err(|_| None)?;
    // Lines that cannot be written without another trait do its work too, and so keep its conditions.
    let is_base = |base: &&Statement| {
        let rest: Vec<_> = others.iter().copied().filter(|it| it.of.id != base.of.id).collect();
        !base.qualifiers.is_empty() && statement.lines(block, &rest).is_err()
    };
    let qualifiers =
        others.iter().copied().filter(is_base).chain([statement]).flat_map(|it| &it.qualifiers);
    let mut conditions: Vec<_> = qualifiers.map(|it| it.written).collect();
    conditions.dedup();
    let lines: Option<_> = lines.into_iter().map(|it| narrowed(it, &conditions)).collect();
    lines.ok_or(Some("a declaration cannot have its condition".into()))
}

/// The text and the tree of a rule, or of the block that a line uses.
fn as_rule(line: &str) -> Option<(&str, Rule)> {
    let text = match line.strip_prefix("use ") {
        Some(name) => BLOCKS[BLOCKS.find(&format!("rule {name}:"))?..].split("\n\n").next()?,
        None => line,
    };
    match parse(0, text, &[], &mut Vec::new()).statements.pop()?.kind {
        StatementKind::Rule { rule, .. } => Some((text, rule)),
        _ => None,
    }
}

/// `None` if the line is no rule, and so can have no condition.
fn narrowed(line: String, conditions: &[&str]) -> Option<String> {
    if conditions.is_empty() || line.starts_with("define ") {
        return Some(line);
    }
    let ((text, rule), conditions) = (as_rule(&line)?, conditions.join(" and "));
    let (heading, body) =
        text.split_at(rule.guard.as_ref().map_or(rule.when.end, |it| it.span.end));
    Some(match rule.guard.map(|it| (heading.split_at(it.span.start), it.kind)) {
        Some(((heading, guard), kind))
            if matches!(*kind, ExprKind::Or(..)) || guard.contains(" where ") =>
        {
            format!("{heading}({guard}) and {conditions}{body}")
        }
        Some(_) => format!("{heading} and {conditions}{body}"),
        None => format!("{heading} if {conditions}{body}"),
    })
}
