//! What a ruleset decides and a description does not: the changes to it that no claim notices.

use crate::parallel;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::analysis::diff::{Divergence, Pair};
use crate::analysis::mutate::{self, Mutant, Reach, Subject};
use crate::claims::cases::{Case, Cases, LOST_WORK};
use crate::claims::finding::{self, Finding, Standing};
use crate::claims::judge::Judge;
use crate::diagnostic::Span;
use crate::engine::event::Unobserved;
use crate::engine::position::Position;
use crate::program::Ruleset;
use crate::syntax::claims::{CheckKind, Claim};
use crate::syntax::properties::Mode;

/// Steps of work for all the subjects together, and the most for one changed ruleset.
const ALL_WORK: u64 = 60_000_000;
const MUTANT_WORK: u64 = 1_500_000;
const SUBJECTS: usize = 80;
/// Positions where a change shows, on which the claims are tried.
const PARTINGS: usize = 120;
/// Nearly empty boards that are played on, for changes that show only after a repetition.
const ENDGAMES: usize = 60;
const ENDGAME_PLIES: usize = 100;

/// A change that no claim notices.
#[derive(Debug)]
pub(crate) struct Question {
    pub(crate) subject: Subject,
    pub(crate) change: String,
    /// The ruleset itself is the first of the pair.
    pub(crate) divergence: Divergence,
    /// The position that the parting's moves are played from.
    pub(crate) from: String,
    pub(crate) is_constructed: bool,
}

/// Something marked `assumed`, to which every change that was tried is noticed.
#[derive(Debug)]
pub(crate) struct Settled {
    pub(crate) subject: Subject,
    pub(crate) sentences: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct OpenQuestions {
    pub(crate) questions: Vec<Question>,
    pub(crate) settled: Vec<Settled>,
    /// Each part of the ruleset, with the sentences that break when it is changed.
    pub(crate) upholders: Vec<(Span, Vec<usize>)>,
    pub(crate) noticed: usize,
    pub(crate) unnoticed: usize,
    /// Changes that made no difference in any position tried.
    pub(crate) unseen: usize,
}

enum MutantResult {
    Noticed(usize),
    Unnoticed(Option<Box<Case>>, Vec<usize>),
    Unseen,
}

/// A claim that the ruleset obeys, with the number of its sentence and what was found.
pub(super) type Upheld<'a> = (usize, &'a Claim, &'a [Finding]);

struct Search<'a> {
    rules: &'a Ruleset,
    cases: &'a Cases,
    upheld: &'a [Upheld<'a>],
    endgames: Vec<Case>,
    seed: u64,
    work: u64,
}

/// `offered` names the options that the description itself offers as variants.
pub(super) fn ask(
    rules: &Ruleset,
    cases: &Cases,
    upheld: &[Upheld],
    offered: &[String],
    seed: u64,
) -> OpenQuestions {
    let mut subjects = mutate::subjects(rules);
    subjects.retain(|it| !offered.iter().any(|name| it.name == format!("option `{name}`")));
    subjects.truncate(SUBJECTS);
    // Each is a whole ruleset, so they are counted and let go, and made again when their turn comes.
    let changes: usize =
        parallel::map(&subjects, |it| mutate::mutants(rules, it, Reach::Likely).len()).iter().sum();
    let work = MUTANT_WORK.min(ALL_WORK / changes.max(1) as u64);

    let mut sparse: Vec<_> = cases.all.iter().filter(|it| it.seeds_on_board(rules) > 1).collect();
    sparse.sort_by_cached_key(|case| case.seeds_on_board(rules));
    let live = sparse.into_iter().take(10 * ENDGAMES).filter(|it| it.is_live(&it.taken_up(rules)));
    let endgames = live.take(ENDGAMES).copied().collect();
    let search = Search { rules, cases, upheld, endgames, seed, work };

    let mut openings = OpenQuestions::default();
    for subject in subjects {
        let mutants = mutate::mutants(rules, &subject, Reach::Likely);
        let fates: Vec<_> = parallel::map(&mutants, |it| search.fate(it));
        let (mut sentences, mut question) = (Vec::new(), None);
        for (mutant, fate) in mutants.iter().zip(fates) {
            match fate {
                MutantResult::Unseen => openings.unseen += 1,
                MutantResult::Noticed(sentence) => sentences.push(sentence),
                MutantResult::Unnoticed(case, picks) => {
                    openings.unnoticed += 1;
                    question = question
                        .or_else(|| search.question(&subject, mutant, case.map(|it| *it), picks));
                }
            }
        }
        openings.noticed += sentences.len();
        sentences.sort_unstable();
        sentences.dedup();
        openings.upholders.push((subject.span, sentences.clone()));
        if let Some(question) = question {
            let is_known = openings.questions.iter().any(|it| it.is_like(&question));
            openings.questions.extend((!is_known).then_some(question));
        } else if subject.assumed.is_some() && !sentences.is_empty() {
            openings.settled.push(Settled { subject, sentences });
        }
    }
    openings
}

impl Question {
    fn is_like(&self, other: &Question) -> bool {
        (&self.from, &self.divergence.moves) == (&other.from, &other.divergence.moves)
            && self.divergence.aspect == other.divergence.aspect
            && other.subject.assumed.is_none()
    }
}

impl Search<'_> {
    fn pair(&self, mutant: &Mutant, case: Option<&Case>) -> Pair {
        let both = [self.rules, &mutant.rules];
        case.map_or_else(|| Pair::start(both), |case| Pair(both.map(|it| case.taken_up(it))))
    }

    /// No move if they part in the position itself, or else the first move after which they do.
    fn parts(&self, mutant: &Mutant, case: &Case, work: &mut u64) -> Option<Vec<usize>> {
        let pair = self.pair(mutant, Some(case));
        *work = work.saturating_sub(if pair.is_cut_off() { LOST_WORK } else { 20 });
        if !pair.0.iter().all(|it| case.is_live(it)) {
            return None;
        }
        if pair.difference().is_some() {
            return Some(Vec::new());
        }
        let parts = |&pick: &usize| {
            if *work == 0 {
                return false;
            }
            let mut next = pair.clone();
            *work = work.saturating_sub(next.play(pick));
            next.difference().is_some()
        };
        (0..pair.choices().min(PARTINGS)).find(parts).map(|pick| vec![pick])
    }

    fn fate(&self, mutant: &Mutant) -> MutantResult {
        let claims: Vec<_> = self.upheld.iter().map(|it| it.1).collect();
        let mut judge = Judge::new(&mutant.rules, &claims);
        if let Some(sentence) = self.objection(&judge) {
            return MutantResult::Noticed(sentence);
        }
        let start = |rules: &Ruleset| {
            (rules.program.table.grid, Position::first(&rules.program, &mut Unobserved).0.seeds)
        };
        if start(self.rules) != start(&mutant.rules) {
            // It is another game from the outset, so it needs positions of its own.
            let cases = Cases::gather(&mutant.rules, self.seed, self.work / 2);
            judge.hear(&cases.all, self.work / 2, |_, _| true);
            return self
                .objection(&judge)
                .map_or(MutantResult::Unnoticed(None, vec![]), MutantResult::Noticed);
        }

        let (mut work, mut partings) = (self.work, Vec::new());
        for case in &self.cases.all {
            if work == 0 || partings.len() == PARTINGS {
                break;
            }
            partings.extend(self.parts(mutant, case, &mut work).map(|picks| (*case, picks)));
        }
        if partings.is_empty() {
            return self.in_endgames(mutant);
        }
        let mut tried: Vec<_> = partings.iter().map(|it| it.0).collect();
        tried.extend(self.cases.grand_slams(self.rules).iter().take(PARTINGS / 4));
        judge.hear(&tried, self.work, |trial, _| trial.property.mode != Mode::Sometimes);
        let specimens = self.upheld.iter().flat_map(|it| it.1.checks.iter().zip(it.2));
        let specimens = specimens.filter(|it| is_occasional(&it.0.kind));
        let specimens: Vec<_> =
            specimens.flat_map(|it| it.1.specimens.iter().map(|it| it.0)).collect();
        judge.hear(&specimens, self.work, |trial, _| trial.property.mode == Mode::Sometimes);
        if let Some(sentence) = self.objection(&judge) {
            return MutantResult::Noticed(sentence);
        }
        let plainest =
            partings.into_iter().min_by_key(|it| (it.1.len(), it.0.seeds_on_board(self.rules)));
        plainest.map_or(MutantResult::Unseen, |(case, picks)| {
            MutantResult::Unnoticed(Some(case.into()), picks)
        })
    }

    fn in_endgames(&self, mutant: &Mutant) -> MutantResult {
        let (mut random, mut work) = (Pcg64Mcg::seed_from_u64(self.seed), self.work / 4);
        let mut fate = MutantResult::Unseen;
        let mut most = ENDGAME_PLIES;
        for case in &self.endgames {
            if work == 0 {
                break;
            }
            let (pair, mut picks) = (self.pair(mutant, Some(case)), Vec::new());
            if pair.difference().is_none() && pair.wander(&mut picks, most, &mut random, &mut work)
            {
                most = picks.len() - 1;
                fate = MutantResult::Unnoticed(Some(Box::new(*case)), picks);
            }
        }
        fate
    }

    /// The first sentence that the ruleset obeys and the changed one does not.
    fn objection(&self, judge: &Judge) -> Option<usize> {
        let objects = |(upheld, now): &(&Upheld, &Vec<Finding>)| {
            let (_, claim, before) = upheld;
            let mut standings = finding::standings(claim, before);
            for ((standing, check), now) in standings.iter_mut().zip(&claim.checks).zip(*now) {
                if now.failed > 0 && (now.agreed == 0 || !is_occasional(&check.kind)) {
                    *standing = Standing::Fails;
                }
            }
            finding::of_claim(claim, &standings) > Standing::Untested
        };
        self.upheld.iter().zip(&judge.findings).find(objects).map(|(upheld, _)| upheld.0)
    }

    fn question(
        &self,
        subject: &Subject,
        mutant: &Mutant,
        mut case: Option<Case>,
        mut picks: Vec<usize>,
    ) -> Option<Question> {
        if let Some(case) = case.as_mut().filter(|_| picks.len() <= 1) {
            *case = case.shrunk(self.rules, |case, work| {
                self.parts(mutant, case, work).is_some_and(|it| it.len() == picks.len())
            });
            picks = self.parts(mutant, case, &mut { u64::MAX }).unwrap_or(picks);
        }
        let pair = self.pair(mutant, case.as_ref());
        Some(Question {
            subject: subject.clone(),
            change: mutant.change.clone(),
            from: pair.0[0].position(),
            is_constructed: case.is_some_and(|case| case.route.is_none()),
            divergence: Divergence::along(pair, &picks)?,
        })
    }
}

fn is_occasional(check: &CheckKind) -> bool {
    matches!(check, CheckKind::Property(property) if property.mode == Mode::Sometimes)
}
