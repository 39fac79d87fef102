//! Finds the options that play an account's house rules.

use super::{JudgedSentence, Judgement};
use crate::analysis::mutate;
use crate::claims::cases::Cases;
use crate::claims::finding::{self, Standing};
use crate::claims::judge::Judge;
use crate::program::Ruleset;
use crate::traits::tokens::number;

/// Steps of work for reaching positions under one setting of an option.
const PLAYOUT_WORK: u64 = 300_000;
const SETTINGS_TRIED: usize = 40;

/// Notes for each house rule an option under which it holds, and gives those options' names.
pub(super) fn find(rules: &Ruleset, sentences: &mut [JudgedSentence], seed: u64) -> Vec<String> {
    let is_waiting = |it: &Judgement| {
        let claim = &it.meaning.claim;
        claim.is_optional && !claim.checks.is_empty() && it.standing != Standing::Holds
    };
    let mut waiting: Vec<_> = sentences
        .iter_mut()
        .flat_map(|it| &mut it.judgements)
        .filter(|it| is_waiting(it))
        .collect();
    let claims = waiting.iter().map(|it| &it.meaning.claim);
    let texts = claims.flat_map(|it| it.glosses.iter().map(|it| &it.sentence).chain([&it.quote]));
    let words = texts.flat_map(|it| it.text.split(|c: char| !c.is_alphanumeric()));
    let mut hinted: Vec<_> =
        words.filter_map(|it| Some(number(&it.to_lowercase())? as i32)).collect();
    hinted.sort_unstable();
    hinted.dedup();
    let settings = rules.options.iter().flat_map(|option| {
        mutate::other_values(option, &hinted).into_iter().map(|it| (option.name.text.clone(), it))
    });
    let mut offered = Vec::new();
    for (name, value) in settings.take(SETTINGS_TRIED) {
        if waiting.is_empty() {
            break;
        }
        let Ok(variant) = rules.with_options([(&name, &value)]) else { continue };
        let claims: Vec<_> = waiting.iter().map(|it| &it.meaning.claim).collect();
        let found = Judge::hastily(&variant, &claims, &Cases::gather(&variant, seed, PLAYOUT_WORK));
        for (judgement, findings) in waiting.iter_mut().zip(found) {
            let claim = &judgement.meaning.claim;
            if finding::of_claim(claim, &finding::standings(claim, &findings)) == Standing::Holds {
                (judgement.findings, judgement.setting) =
                    (findings, Some((name.clone(), value.clone())));
                offered.push(name.clone());
            }
        }
        waiting.retain(|it| it.setting.is_none());
    }
    offered
}
