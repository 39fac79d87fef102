//! Puts the questions to a program, and comes to a small example of each of its faults.

use super::causes::{self, Group, Trial};
use super::questions::{self, Feature, Question, Ruling};
use super::{Examinee, likeness, protocol};
use crate::analysis::mutate::{self, Subject};
use crate::analysis::progress::Progress;
use crate::board::Player;
use crate::claims::cases::{Case, Cases, PLAYOUT_WORK};
use crate::diagnostic::Span;
use crate::program::{RuleId, Ruleset};

/// Failures of one cause from which a smaller one is sought.
const STARTS: usize = 6;
/// An example with so few seeds is small enough, and one in which fewer rules act is then better.
const FEW_SEEDS: i32 = 15;
/// What one question counts for against the work of shrinking, so that a slow program is not asked for long.
const QUESTION_WORK: u64 = 2000;
/// Answers that are needed to say that a fault is of one side alone, or what change explains it.
const CONTROLS: usize = 5;

pub(crate) struct Examination {
    pub(crate) asked: usize,
    pub(crate) wrong: usize,
    pub(crate) faults: Vec<Fault>,
    /// Where the program stopped answering, if it did.
    pub(crate) breakdown: Option<Breakdown>,
    /// Options, or else built-in games, that give all of its answers.
    pub(crate) options: Option<Ruleset>,
    pub(crate) games: Vec<&'static str>,
    pub(crate) untried: Vec<RuleId>,
}

pub(crate) struct Fault {
    pub(crate) subject: Subject,
    pub(crate) trigger: Feature,
    pub(crate) failures: usize,
    pub(crate) only_for: Option<Player>,
    /// A small change to the rules that gives these answers.
    pub(crate) change: Option<(Subject, String)>,
    pub(crate) example: Trial,
}

pub(crate) struct Breakdown {
    pub(crate) question: Question,
    /// It completes "Your program …".
    pub(crate) how: String,
    /// If the position is to blame, as a fresh start shows: what decides the move there.
    pub(crate) subject: Option<Subject>,
}

struct Examiner<'a> {
    rules: &'a Ruleset,
    examinee: &'a mut dyn Examinee,
    /// Nonsense is no fault of its rules, even if it comes only in some positions.
    has_talked_nonsense: bool,
}

impl Examiner<'_> {
    /// `None` if the rules have no answer.
    fn ask(&mut self, question: &Question) -> Option<Result<Trial, String>> {
        let ruling = question.ruling(self.rules).filter(Ruling::is_settled)?;
        let asked = protocol::question(&ruling.before, &question.ply);
        let line = self.examinee.ask(&serde_json::Value::from(asked.clone()).to_string());
        let answer = line.and_then(|it| {
            protocol::read(&it, &asked).inspect_err(|_| {
                self.has_talked_nonsense = true;
                self.examinee.end();
            })
        });
        Some(answer.map(|answer| Trial {
            question: question.clone(),
            blame: causes::blame(&ruling, &answer),
            features: ruling.features,
            answer,
        }))
    }

    /// Whether a new process answers another question, and then breaks down at this one again.
    fn breaks_at(&mut self, question: &Question, trials: &[Trial]) -> bool {
        let Some(first) = trials.first().filter(|_| !self.has_talked_nonsense) else {
            return false;
        };
        let is_same = self
            .ask(&first.question)
            .is_some_and(|it| it.is_ok_and(|it| it.answer == first.answer));
        is_same && self.ask(question).is_some_and(|it| it.is_err())
    }

    /// Takes seeds off the board while the same line is broken in the same circumstances.
    fn shrunk(&mut self, mut best: Trial, trigger: Feature) -> Trial {
        let (rules, mut is_broken) = (self.rules, false);
        loop {
            let before = best.question.position;
            Case::of(before).shrunk(rules, |case, work| {
                *work = work.saturating_sub(QUESTION_WORK);
                let question = Question { position: case.position, ply: best.question.ply.clone() };
                let is_alike = |it: Ruling| {
                    let is_plainer =
                        it.fired().all(|rule| best.features.contains(&Feature::Fires(rule)));
                    it.features.contains(&trigger)
                        && (is_plainer || best.question.seeds(rules) > FEW_SEEDS)
                };
                if is_broken || !question.ruling(rules).is_some_and(is_alike) {
                    return false;
                }
                let tried = self.ask(&question);
                is_broken = matches!(tried, Some(Err(_)));
                let smaller = tried.and_then(Result::ok).filter(|it| it.blame == best.blame);
                smaller.map(|it| best = it).is_some()
            });
            if best.question.position == before {
                return best;
            }
        }
    }

    fn example(&mut self, trials: &[Trial], group: &Group) -> Trial {
        let (rules, blame) = (self.rules, Some(group.blame(trials)));
        let fired =
            |it: &Trial| it.features.iter().filter(|it| matches!(it, Feature::Fires(_))).count();
        // The seeds that are sown are the ones that can least be spared.
        let sown =
            |it: &Trial| it.question.ply.origin().map_or(0, |pit| it.question.position.at(pit));
        let mut starts: Vec<_> =
            group.failures.iter().map(|&it| &trials[it]).filter(|it| it.blame == blame).collect();
        starts.sort_by_cached_key(|it| {
            (!it.features.contains(&group.trigger), sown(it), fired(it), it.question.seeds(rules))
        });
        let shrunk: Vec<_> =
            starts.iter().take(STARTS).map(|&it| self.shrunk(it.clone(), group.trigger)).collect();
        let size = |it: &Trial| {
            (it.question.seeds(rules).max(FEW_SEEDS), fired(it), it.question.seeds(rules))
        };
        shrunk.into_iter().min_by_key(size).expect("most failures of a group have its blame")
    }

    fn faults(&mut self, trials: &[Trial], subjects: &[Subject]) -> Vec<Fault> {
        let groups = causes::groups(self.rules, trials);
        // A failure that may have two causes bears out no one change.
        let alone = |group: &Group| {
            let others = || {
                groups.iter().filter(|it| it.trigger != group.trigger && it.trigger.is_telling())
            };
            let is_alone =
                |at: &usize| others().all(|it| !trials[*at].features.contains(&it.trigger));
            let alone: Vec<_> = group.failures.iter().copied().filter(is_alone).collect();
            if alone.len() < CONTROLS { group.failures.clone() } else { alone }
        };
        let alone: Vec<_> = groups.iter().map(alone).collect();
        let changes = likeness::changes(
            self.rules,
            subjects,
            trials,
            &Vec::from_iter(alone.iter().map(|it| &it[..])),
        );
        let mut faults: Vec<Fault> = Vec::new();
        for (group, change) in groups.iter().zip(changes) {
            let changed = change.as_ref().map(|it| it.0).filter(|it| it.acts());
            let subject = changed
                .or(causes::subject_at(subjects, group.blame(trials)))
                .unwrap_or(&subjects[0]);
            let (change, only_for) =
                (change.map(|it| (it.0.clone(), it.1)), only_for(trials, group));
            let said =
                |it: &Option<(Subject, String)>| it.as_ref().map(|it| (it.0.span, it.1.clone()));
            let is_same = |it: &&mut Fault| {
                it.subject.span == subject.span && (it.change.is_none() || change.is_none())
                    || change.is_some() && said(&it.change) == said(&change)
            };
            let Some(known) = faults.iter_mut().find(is_same) else {
                let (example, subject) = (self.example(trials, group), subject.clone());
                faults.push(Fault {
                    subject,
                    trigger: group.trigger,
                    failures: group.failures.len(),
                    only_for,
                    change,
                    example,
                });
                continue;
            };
            // What was said of the first group may not be true of both.
            known.failures += group.failures.len();
            known.trigger = Feature::Legal;
            known.only_for.take_if(|it| Some(*it) != only_for);
            if said(&known.change) != said(&change) {
                known.change = None;
            }
        }
        faults
    }
}

fn only_for(trials: &[Trial], group: &Group) -> Option<Player> {
    let mover = |it: &Trial| it.question.position.mover;
    let first = mover(&trials[group.failures[0]]);
    let controls = trials.iter().filter(|it| {
        it.blame.is_none() && mover(it) != first && it.features.contains(&group.trigger)
    });
    let is_one_sided = group.failures.iter().all(|&it| mover(&trials[it]) == first);
    (is_one_sided && group.failures.len() >= 2 * CONTROLS && controls.count() >= CONTROLS)
        .then_some(first)
}

pub(crate) fn examine(
    rules: &Ruleset,
    examinee: &mut dyn Examinee,
    (most, seed): (usize, u64),
    progress: &dyn Progress,
) -> Examination {
    let questions = questions::chosen(rules, &Cases::gather(rules, seed, PLAYOUT_WORK), most);
    let (subjects, mut examiner) =
        (mutate::subjects(rules), Examiner { rules, examinee, has_talked_nonsense: false });
    let (mut trials, mut breakdown) = (Vec::new(), None);
    progress.expect(questions.len() as u64);
    for question in questions {
        progress.advance(1);
        match examiner.ask(&question) {
            Some(Ok(trial)) => trials.push(trial),
            Some(Err(how)) => {
                let line = question
                    .ruling(rules)
                    .filter(|_| examiner.breaks_at(&question, &trials))
                    .map(|it| causes::decider(&it));
                let subject = line.and_then(|it| causes::subject_at(&subjects, it)).cloned();
                // Its answers may have been out of step with the questions.
                trials.retain(|_| subject.is_some());
                breakdown = Some(Breakdown { question, how, subject });
                break;
            }
            None => {}
        }
    }
    let wrong = trials.iter().filter(|it| it.blame.is_some()).count();
    let is_whole = wrong > 0 && breakdown.is_none();
    let options = is_whole.then(|| likeness::options(rules, &trials)).flatten();
    let games =
        if is_whole && options.is_none() { likeness::games(rules, &trials) } else { Vec::new() };
    let faults = if wrong > 0 { examiner.faults(&trials, &subjects) } else { Vec::new() };
    let is_tried = |rule: &RuleId| {
        let is_its = |line: Span| {
            causes::subject_at(&subjects, line).is_some_and(|it| it.word == rules.rule_name(*rule))
        };
        let tries = |it: &Feature| {
            *it == Feature::Fires(*rule) || matches!(it, Feature::Barred(line) if is_its(*line))
        };
        trials.iter().flat_map(|it| &it.features).any(tries)
    };
    let untried = rules.rules_in_force().into_iter().filter(|it| !is_tried(it)).collect();
    Examination { asked: trials.len(), wrong, faults, breakdown, options, games, untried }
}
