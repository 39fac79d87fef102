//! Finds the games, and the settings of their options, that explain some records.
//!
//! Options that shape the board or the set-up are tried together. The rest are changed one at a
//! time for as long as that explains more, so the work grows with their sum and not their product.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::progress::Progress;
use crate::parallel;

use crate::engine::Game;
use crate::model::options::{Allowed, GameOption, LOW_END, Setting, option_name};
use crate::program::Ruleset;
use crate::records::replaying::ReplayOptions;
use crate::records::transcript::Transcript;

/// A setting is given up once this many games disagree, if they are most of those tried.
const PATIENCE: usize = 6;
/// Plies that must agree before two options are changed at once.
const PROMISING_PLIES: usize = 8;
/// Plies that must agree after a correction, or half of those in all, since nearly any short record can be corrected to fit.
const PROVING_PLIES: usize = 10;
const MOST_SHAPES: usize = 600;

/// A record and how to read it.
pub(crate) struct NamedRecord {
    pub(crate) title: String,
    pub(crate) transcript: Transcript,
    pub(crate) manner: ReplayOptions,
}

/// The first ply that keeps a setting from fitting.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Miss {
    #[serde(rename = "record")]
    pub(crate) title: String,
    /// 0 if the record cannot even be read on this board.
    pub(crate) ply: usize,
    #[serde(rename = "message")]
    pub(crate) reason: String,
    /// The engine gave up there, which rules nothing out.
    #[serde(skip)]
    is_cut_off: bool,
}

/// The options that are not as they were given, in order, each with its value's place among those to try.
type Changes = Vec<(usize, usize)>;

/// One setting of a game's options, held against the records. There can be very many, so it keeps no rules.
#[derive(Default)]
pub(crate) struct Trial {
    changes: Changes,
    /// Options that are not as the file has them.
    changed_options: usize,
    pub(crate) miss: Option<Miss>,
    pub(crate) tried: usize,
    pub(crate) agreeing: usize,
    /// Plies that agree, in all the games tried.
    pub(crate) plies: usize,
    /// Games that the rules end just where the record ends.
    pub(crate) finished: usize,
    pub(crate) notations: BTreeSet<&'static str>,
}

fn place(changes: &Changes, option: usize) -> usize {
    changes.iter().find(|it| it.0 == option).map_or(0, |it| it.1)
}

/// A game, and the values to try for each of its options, the given one first.
struct Choices {
    base: Ruleset,
    values: Vec<Vec<Setting>>,
}

impl Choices {
    fn rules(&self, changes: &Changes) -> Option<Ruleset> {
        let setting = |&(option, at): &(usize, usize)| {
            (&self.base.options[option].name.text, self.values[option][at].to_string())
        };
        self.base.with_options(changes.iter().map(setting)).ok()
    }

    /// The settings that differ from one in just one of some options.
    fn neighbours(&self, changes: &Changes, options: &[usize]) -> Vec<Changes> {
        let all = options
            .iter()
            .flat_map(|&option| (0..self.values[option].len()).map(move |at| (option, at)));
        let changed = |(option, at): (usize, usize)| {
            let kept = changes.iter().copied().filter(|it| it.0 != option);
            let mut changed: Changes = kept.chain((at > 0).then_some((option, at))).collect();
            changed.sort_unstable();
            changed
        };
        all.filter(|&(option, at)| place(changes, option) != at).map(changed).collect()
    }
}

impl Trial {
    fn hear(&mut self, rules: &Ruleset, record: &NamedRecord) {
        self.tried += 1;
        let (ply, reason, is_cut_off) = match record.transcript.readings(rules, record.manner) {
            Ok(mut readings) => {
                let reading = readings.swap_remove(0);
                let Some(fault) = reading.fault.clone() else {
                    self.agreeing += 1;
                    self.plies += reading.moves.len();
                    self.finished += usize::from(reading.is_finished());
                    self.notations
                        .extend((!reading.moves.is_empty()).then(|| reading.notation_name()));
                    return;
                };
                self.plies += fault.ply.saturating_sub(1);
                // A setting that cannot even begin is no game, and would stand beside every record.
                (fault.ply, fault.reason, reading.is_cut_off() && !reading.moves.is_empty())
            }
            Err(mistake) => (0, mistake.message, false),
        };
        if self.miss.as_ref().is_none_or(|it| it.is_cut_off && !is_cut_off) {
            self.miss = Some(Miss { title: record.title.clone(), ply, reason, is_cut_off });
        }
    }

    fn refutation(&self) -> Option<&Miss> {
        self.miss.as_ref().filter(|it| !it.is_cut_off)
    }

    fn misses(&self) -> usize {
        self.tried - self.agreeing
    }

    fn distance(&self, other: &Trial) -> usize {
        let undone = other.changes.iter().filter(|it| place(&self.changes, it.0) == 0);
        self.changes.iter().filter(|it| place(&other.changes, it.0) != it.1).count()
            + undone.count()
    }

    /// Higher for a setting that explains more, and then for one nearer to the file's own.
    pub(crate) fn merit(&self) -> impl Ord + use<> {
        (
            self.miss.is_none(),
            self.agreeing,
            self.plies,
            self.finished,
            Reverse(self.changed_options),
        )
    }
}

/// All that was tried for one game.
pub(crate) struct Candidate {
    pub(crate) name: String,
    choices: Choices,
    /// The first has the options as they were given.
    trials: Vec<Trial>,
    /// The one correction under which all the records fit the first trial.
    slip: Option<String>,
}

/// What the records say of one option of a game that fits.
pub(crate) struct Evidence<'a> {
    pub(crate) option: &'a GameOption,
    /// In the setting that fits best.
    pub(crate) value: &'a Setting,
    /// The values that no record rules out. With more than one, they cannot decide.
    pub(crate) possible: Vec<&'a Setting>,
    pub(crate) ruled_out: Vec<(&'a Setting, &'a Miss)>,
    /// Some values of a wide range were not tried.
    pub(crate) is_partial: bool,
}

impl Candidate {
    pub(crate) fn best(&self) -> &Trial {
        &self.trials[self.best_of(0..self.trials.len())]
    }

    /// The rules as they were given.
    pub(crate) fn given_rules(&self) -> &Ruleset {
        &self.choices.base
    }

    pub(crate) fn best_rules(&self) -> Ruleset {
        self.choices.rules(&self.best().changes).unwrap_or_else(|| self.choices.base.clone())
    }

    /// Why it cannot read the records, unless some setting goes far in them. On a wide enough board any word is a row of moves.
    pub(crate) fn unread(&self) -> Option<&Miss> {
        let is_lost = self.best().miss.is_some() && self.best().plies < PROMISING_PLIES;
        let first = self.trials.first().filter(|it| is_lost && it.plies == 0)?;
        first.miss.as_ref().filter(|it| it.ply == 0)
    }

    /// Where the engine gave up, if nothing fits and that alone stops some setting.
    pub(crate) fn cut_off(&self) -> Option<&Miss> {
        let mut misses = self.trials.iter().filter_map(|it| it.miss.as_ref());
        self.best().miss.as_ref().and(misses.find(|it| it.is_cut_off))
    }

    /// If a single slip is all that keeps the game from fitting as it is: that trial, and the correction.
    pub(crate) fn slip(&self) -> Option<(&Trial, &str)> {
        Some((&self.trials[0], self.slip.as_deref()?))
    }

    fn find_slip(&self, records: &[NamedRecord]) -> Option<String> {
        let trial =
            self.trials.first().filter(|it| it.tried == records.len() && it.misses() == 1)?;
        let miss = trial.miss.as_ref()?;
        let record = records.iter().find(|it| it.title == miss.title)?;
        let reading =
            record.transcript.readings(self.given_rules(), record.manner).ok()?.swap_remove(0);
        let after = reading.record.plies.len().saturating_sub(miss.ply);
        if trial.plies + after < 2 * PROVING_PLIES && after < PROVING_PLIES {
            return None;
        }
        let found = record.transcript.corrections(&reading)?.found;
        Some(format!("{}: {}", miss.title, found.first()?))
    }

    /// The earliest of the best.
    fn best_of(&self, indices: impl IntoIterator<Item = usize>) -> usize {
        let merit = |&index: &usize| (self.trials[index].merit(), Reverse(index));
        indices.into_iter().max_by_key(merit).unwrap_or_default()
    }

    pub(crate) fn evidence(&self) -> Vec<Evidence<'_>> {
        let best = self.best();
        let mut trials: Vec<_> = self.trials.iter().collect();
        trials.sort_by_cached_key(|trial| (trial.refutation().is_some(), trial.distance(best)));
        let of = |(index, option): (usize, _)| {
            let value_in =
                |trial: &Trial| &self.choices.values[index][place(&trial.changes, index)];
            let mut evidence = Evidence {
                option,
                value: value_in(best),
                possible: vec![],
                ruled_out: vec![],
                is_partial: false,
            };
            let mut seen = Vec::new();
            for trial in &trials {
                let value = value_in(trial);
                if !seen.contains(&value) {
                    seen.push(value);
                    match trial.refutation() {
                        Some(miss) => evidence.ruled_out.push((value, miss)),
                        None => evidence.possible.push(value),
                    }
                }
            }
            evidence.is_partial = matches!(option.allowed, Allowed::Between(least, most) if (most - least) as usize >= seen.len());
            evidence
        };
        self.choices.base.options.iter().enumerate().map(of).collect()
    }
}

/// What the records state outright, from which the size of a board or a set-up can be guessed.
#[derive(Default)]
struct Hints {
    /// Numbers to try in a wide range.
    numbers: BTreeSet<i32>,
}

impl Hints {
    fn gather(records: &[NamedRecord]) -> Hints {
        let mut hints = Hints::default();
        for NamedRecord { transcript, .. } in records.iter().take(3) {
            let options = transcript
                .heading()
                .iter()
                .flat_map(|it| &it.options)
                .filter_map(|it| it.1.parse().ok())
                .collect::<Vec<i32>>();
            hints.numbers.extend(options.into_iter().take(8));
            let (rows, seeds) = transcript.stated_size();
            hints.numbers.extend(rows.map(|(_, columns)| columns));
            let pits = rows.map(|(rows, columns)| rows * columns);
            // The seeds of a pit at the start, on the stated board or on any common one.
            let boards =
                pits.map_or_else(|| (2..=LOW_END).map(|it| 2 * it).collect(), |it| vec![it]);
            let each = |seeds: i32| {
                boards
                    .into_iter()
                    .filter(move |pits| *pits > 0 && seeds % pits == 0)
                    .map(move |pits| seeds / pits)
            };
            hints.numbers.extend(seeds.map(each).into_iter().flatten());
        }
        hints
    }

    fn values(&self, option: &GameOption) -> Vec<Setting> {
        [vec![option.value.clone()], option.other_values(&self.numbers)].concat()
    }
}

struct Search<'a> {
    records: &'a [NamedRecord],
    candidate: Candidate,
    /// The trial of each setting, unless the rules are not valid under it.
    known: rustc_hash::FxHashMap<Changes, Option<usize>>,
}

impl Search<'_> {
    /// Plays the records under a setting, until it has more than `allowed` misses.
    fn trial(&mut self, changes: &Changes, allowed: usize) -> Option<usize> {
        if let Some(&known) = self.known.get(changes) {
            return known;
        }
        let index = self.candidate.choices.rules(changes).map(|rules| {
            let changed_options = rules.changed().count();
            let mut trial = Trial { changes: changes.clone(), changed_options, ..Trial::default() };
            for record in self.records {
                trial.hear(&rules, record);
                if trial.misses() > allowed
                    || trial.misses() >= PATIENCE && trial.misses() > 3 * trial.agreeing
                {
                    break;
                }
            }
            self.candidate.trials.push(trial);
            self.candidate.trials.len() - 1
        });
        *self.known.entry(changes.clone()).or_insert(index)
    }

    fn neighbours(&self, changes: &Changes, options: &[usize]) -> Vec<Changes> {
        self.candidate.choices.neighbours(changes, options)
    }

    /// Changes these options one at a time, for as long as that explains more.
    fn climb(&mut self, mut best: usize, options: &[usize]) {
        while self.candidate.trials[best].miss.is_some() {
            let trial = &self.candidate.trials[best];
            let allowed =
                if trial.tried == self.records.len() { trial.misses() } else { usize::MAX };
            let (reached, is_promising) =
                ((trial.agreeing, trial.plies), trial.plies >= PROMISING_PLIES * trial.tried);
            let mut near = self.neighbours(&trial.changes, options);
            let better = |search: &mut Self, settings: &[Changes]| {
                let tried: Vec<_> =
                    settings.iter().filter_map(|it| search.trial(it, allowed)).collect();
                let trials = &search.candidate.trials;
                let is_better = |&it: &usize| {
                    trials[it].miss.is_none() || (trials[it].agreeing, trials[it].plies) > reached
                };
                let better: Vec<_> = tried.into_iter().filter(is_better).collect();
                (!better.is_empty()).then(|| search.candidate.best_of(better))
            };
            let mut next = better(self, &near);
            // One ply may hang on two options, but only a change that alters the miss can be one of them.
            if next.is_none() && is_promising {
                let miss = |index: usize| {
                    self.candidate.trials[index]
                        .miss
                        .as_ref()
                        .map(|it| (&it.title, it.ply, &it.reason))
                };
                near.retain(|it| {
                    self.known[it].is_some_and(|it| {
                        miss(it) != miss(best)
                            && miss(it).map(|it| (it.0, it.1)) == miss(best).map(|it| (it.0, it.1))
                    })
                });
                let far: Vec<_> = near.iter().flat_map(|it| self.neighbours(it, options)).collect();
                next = better(self, &far);
            }
            let Some(next) = next else { return };
            best = next;
        }
    }

    fn run(mut self) -> Candidate {
        let choices = &self.candidate.choices;
        let (default, all) = (Changes::new(), (0..choices.values.len()).collect::<Vec<_>>());
        let start = Game::new(&choices.base).board();
        let is_shaping = |&option: &usize| {
            let mut others = self
                .neighbours(&default, &[option])
                .into_iter()
                .filter_map(|it| choices.rules(&it));
            others.next().is_some_and(|rules| Game::new(&rules).board() != start)
        };
        let (shaping, ruling): (Vec<usize>, Vec<usize>) = all.iter().partition(|it| is_shaping(it));
        let mut shapes = vec![default.clone()];
        for &option in &shaping {
            let more: Vec<_> =
                shapes.iter().flat_map(|it| self.neighbours(it, &[option])).collect();
            shapes.extend(more.into_iter().take(MOST_SHAPES.saturating_sub(shapes.len())));
        }
        for shape in shapes {
            // A board on which the records cannot be read is past the help of any rule.
            let is_readable =
                |trial: &Trial| trial.plies > 0 || trial.miss.as_ref().is_none_or(|it| it.ply > 0);
            if let Some(trial) =
                self.trial(&shape, usize::MAX).filter(|&it| is_readable(&self.candidate.trials[it]))
            {
                self.climb(trial, &ruling);
            }
        }
        let best = self.candidate.best_of(0..self.candidate.trials.len());
        if self.candidate.trials.get(best).is_some_and(|it| it.miss.is_none()) {
            // A value is ruled out only if no change to the other options saves it.
            for option in all {
                let others: Vec<_> = ruling.iter().copied().filter(|&it| it != option).collect();
                for setting in self.neighbours(&self.candidate.trials[best].changes, &[option]) {
                    if let Some(trial) = self.trial(&setting, 0) {
                        self.climb(trial, &others);
                    }
                }
            }
        }
        self.candidate.slip = self.candidate.find_slip(self.records);
        self.candidate
    }
}

/// Each of these games with the settings that were tried for it. `fixed` holds options that are
/// known; a game that lacks one of them is left out.
pub(crate) fn search(
    games: &[(String, Ruleset)],
    records: &[NamedRecord],
    fixed: &[(String, String)],
    progress: &dyn Progress,
) -> Vec<Candidate> {
    progress.expect(games.len() as u64);
    let hints = Hints::gather(records);
    let search = |(name, rules): &(String, Ruleset)| {
        progress.advance(1);
        let base = rules.with_options(fixed.to_vec()).ok()?;
        let is_fixed =
            |option: &GameOption| fixed.iter().any(|it| option_name(&it.0) == option.name.text);
        let values = |option: &GameOption| {
            if is_fixed(option) { vec![option.value.clone()] } else { hints.values(option) }
        };
        let values = base.options.iter().map(values).collect();
        let choices = Choices { base, values };
        let candidate = Candidate { name: name.clone(), choices, trials: Vec::new(), slip: None };
        Some(Search { records, candidate, known: Default::default() }.run())
    };
    parallel::map(games, search).into_iter().flatten().collect()
}

/// Holds the settings that still fit against more records, which need not be kept afterwards.
pub(crate) fn narrow(candidates: &mut [Candidate], records: &[NamedRecord]) {
    // A setting that has missed is tried no further, so it is not known to miss only once.
    candidates.iter_mut().for_each(|it| it.slip = None);
    parallel::map(candidates, |Candidate { choices, trials, .. }| {
        parallel::map(trials.iter_mut().filter(|it| it.miss.is_none()), |trial| {
            let Some(rules) = choices.rules(&trial.changes) else { return };
            for record in records {
                if trial.miss.is_none() {
                    trial.hear(&rules, record);
                }
            }
        });
    });
}
