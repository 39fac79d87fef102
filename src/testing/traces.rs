//! Short games that between them tell a ruleset from each small change to it.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::questions::{self, Feature, Question};
use crate::analysis::diff::Pair;
use crate::analysis::mutate::{self, Reach, Subject};
use crate::analysis::progress::Progress;
use crate::board::Player;
use crate::claims::cases::{Case, Cases, LOST_WORK, PLAYOUT_WORK, PLY_STEPS};
use crate::engine::event::Unobserved;
use crate::engine::position::Position;
use crate::engine::{Game, Move, Outcome};
use crate::parallel;
use crate::program::Ruleset;
use crate::records::writing::MOST_LISTED;
use crate::syntax::moment::Moment;

/// Steps of work in the search for what tells one change, in one aspect.
const WORK: u64 = 4_000_000;
const MOVES_TRIED: usize = 24;
/// Plies in which a difference that no trace states, such as a claim, may come to show.
const SEQUEL: usize = 12;
/// Of a game that is played on for a repetition, or for what only a whole game shows.
const LONGEST: usize = 400;

#[derive(Clone, Debug)]
pub(crate) struct Trace {
    /// `None` for the ruleset's own start, which is then tested too.
    pub(crate) start: Option<Position>,
    pub(crate) moves: Vec<Move>,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    Opening,
    Shows(Vec<Feature>),
    /// A part of the ruleset, and the change to it that the trace rules out.
    RulesOut(Subject, String),
}

/// Who begins a trace, and whether a rule acts on their last seed. A change is told in each aspect in which it
/// shows: one condition may both keep a capture from beginning, and bring a run of them to an end.
type Aspect = (Player, bool);

impl Trace {
    pub(crate) fn game(&self, rules: &Ruleset) -> Game {
        Game::begin(rules, self.start, PLY_STEPS, &mut Unobserved)
    }

    /// One from the game's own start stands for any.
    fn aspect(&self, rules: &Ruleset) -> Option<Aspect> {
        let question = Question { position: self.start?, ply: self.moves[0].clone() };
        let is_busy = question
            .ruling(rules)
            .is_some_and(|it| it.features.iter().any(|it| acts_on_landing(rules, it)));
        Some((question.position.mover, is_busy))
    }

    /// A trace with no result says nothing of the end, so one more ply shows that play goes on, and how.
    fn new(
        rules: &Ruleset,
        start: Option<Position>,
        mut moves: Vec<Move>,
        purpose: &Purpose,
    ) -> Option<Trace> {
        let mut game = Game::begin(rules, start, PLY_STEPS, &mut Unobserved);
        moves.iter().for_each(|it| game.play_legal(it, &mut Unobserved));
        let is_sound = |game: &Game| {
            game.outcome().is_none_or(Outcome::is_result)
                && game.now.at(crate::board::Cell::HAND) == 0
        };
        let leads_on = |ply: &&Move| {
            let mut next = game.clone();
            next.play_legal(ply, &mut Unobserved);
            is_sound(&next)
        };
        moves.extend(game.legal_moves().iter().find(leads_on).cloned());
        (is_sound(&game) && !moves.is_empty()).then(|| Trace {
            start,
            moves,
            purpose: purpose.clone(),
        })
    }

    /// After how many plies a replay under other rules would disagree, going only by what a trace states.
    fn tells(&self, rules: &Ruleset, other: &Ruleset) -> Option<usize> {
        if rules.program.table.grid != other.program.table.grid {
            return Some(0);
        }
        let mut pair = Pair([self.game(rules), self.game(other)]);
        for (plies, ply) in self.moves.iter().enumerate() {
            let [one, other] = &pair.0;
            let index = one.index_of(ply)?;
            let is_listed = one.legal_moves().len() <= MOST_LISTED;
            if other.outcome() == Some(&Outcome::CutOff) {
                return None;
            } else if one.mover() != other.mover()
                || pair.counterpart(index).is_none()
                || is_listed && !pair.have_same_moves()
            {
                return Some(plies);
            }
            pair.play(index);
            let [one, other] = &pair.0;
            if !pair.is_cut_off()
                && (one.board() != other.board() || one.stores() != other.stores())
            {
                return Some(plies + 1);
            }
        }
        let result = |game: &Game| {
            (game.outcome().filter(|it| it.is_result()).map(Outcome::winner), game.scores())
        };
        let [one, other] = &pair.0;
        (one.outcome().is_some() && !pair.is_cut_off() && result(one) != result(other))
            .then_some(self.moves.len())
    }
}

struct Search<'a> {
    rules: &'a Ruleset,
    /// Small boards first.
    cases: &'a [Case],
    other: &'a Ruleset,
    purpose: Purpose,
    random: Pcg64Mcg,
}

impl Search<'_> {
    /// Goes on at random from some moves, and cuts the game where it tells the two apart.
    fn played_on(
        &mut self,
        start: Option<Position>,
        mut moves: Vec<Move>,
        most: usize,
        work: &mut u64,
    ) -> Option<Trace> {
        let mut game = Game::begin(self.rules, start, PLY_STEPS, &mut Unobserved);
        moves.iter().for_each(|it| game.play_legal(it, &mut Unobserved));
        while game.outcome().is_none() && moves.len() < most && game.work < *work {
            let pick = self.random.random_range(0..game.legal_moves().len() as u32) as usize;
            moves.push(game.legal_moves()[pick].clone());
            game.play_nth(pick, &mut Unobserved);
        }
        *work = work.saturating_sub(2 * game.work + 60 * (1 + moves.len() as u64));
        let mut whole = Trace { start, moves, purpose: Purpose::Opening };
        whole.moves.truncate(whole.tells(self.rules, self.other)?);
        Trace::new(self.rules, start, whole.moves, &self.purpose)
            .filter(|it| it.tells(self.rules, self.other).is_some())
    }

    /// A change that shows in one position, or after one move.
    fn at_once(&mut self, aspect: Aspect) -> Option<Trace> {
        let mut work = WORK;
        for case in self.cases.iter().filter(|it| it.position.mover == aspect.0) {
            let pair = Pair([self.rules, self.other].map(|it| case.taken_up(it)));
            work = work.checked_sub(if pair.is_cut_off() { LOST_WORK } else { 20 })?;
            let differs_here = pair.difference().is_some();
            for (pick, ply) in pair.0[0].legal_moves().iter().enumerate().take(MOVES_TRIED) {
                let mut next = pair.clone();
                if !differs_here && pick < pair.choices() {
                    work = work.checked_sub(next.play(pick))?;
                }
                let first = Trace {
                    start: Some(case.position),
                    moves: vec![ply.clone()],
                    purpose: Purpose::Opening,
                };
                if next.difference().is_some()
                    && first.aspect(self.rules) == Some(aspect)
                    && let Some(found) =
                        self.played_on(Some(case.position), vec![ply.clone()], SEQUEL, &mut work)
                {
                    return Some(found);
                }
            }
        }
        None
    }

    /// The shortest that is found among random games from these starts.
    fn in_time(&mut self, starts: impl Iterator<Item = Option<Position>>) -> Option<Trace> {
        let (mut work, mut best) = (WORK / 3, None::<Trace>);
        for start in starts {
            let most = best.as_ref().map_or(LONGEST, |it| it.moves.len() - 1);
            if work == 0 || most < 2 {
                break;
            }
            best = self.played_on(start, Vec::new(), most, &mut work).or(best);
        }
        best
    }

    fn run(mut self, known: &[Trace]) -> Vec<Trace> {
        let (rules, mut found) = (self.rules, Vec::new());
        for aspect in rules.program.table.players().iter().flat_map(|&it| [(it, false), (it, true)])
        {
            if !is_told(rules, self.other, known, Some(aspect)) {
                found.extend(self.at_once(aspect));
            }
        }
        if found.is_empty() && known.iter().all(|it| it.tells(rules, self.other).is_none()) {
            let endgames = self.cases.iter().map(|it| Some(it.position));
            found.extend(self.in_time(endgames).or_else(|| self.in_time(std::iter::repeat(None))));
        }
        found
    }
}

fn is_told(rules: &Ruleset, other: &Ruleset, traces: &[Trace], aspect: Option<Aspect>) -> bool {
    let is_alike =
        |it: &&Trace| aspect.zip(it.aspect(rules)).is_none_or(|(one, other)| one == other);
    traces.iter().filter(is_alike).any(|it| it.tells(rules, other).is_some())
}

/// For each side, the plainest move with each feature. A sowing that comes round is where most programs
/// slip, so it is also shown with each rule that acts on its last seed.
fn showing_features(rules: &Ruleset, cases: &Cases) -> Vec<Trace> {
    let (pool, mut plainest) = (questions::pool(rules, cases), BTreeMap::new());
    for ((features, mover, _), question) in &pool {
        let is_legal = features.contains(&Feature::Legal);
        let size = (
            features.iter().filter(|it| matches!(it, Feature::Fires(_))).count(),
            question.seeds(rules),
        );
        let alone = features
            .iter()
            .filter(|it| if is_legal { it.is_telling() } else { matches!(it, Feature::Barred(_)) });
        let rounds = [Feature::ComesRound, Feature::EndsInOrigin]
            .into_iter()
            .filter(|it| is_legal && features.contains(it));
        let paired = rounds.flat_map(|round| {
            features.iter().filter(|it| acts_on_landing(rules, it)).map(move |&it| vec![round, it])
        });
        for shown in alone.map(|&it| vec![it]).chain(paired) {
            let best = plainest.entry((shown, *mover)).or_insert((size, is_legal, question));
            *best = if size < best.0 { (size, is_legal, question) } else { *best };
        }
    }
    let mut traces: Vec<Trace> = Vec::new();
    for ((shown, _), (_, is_legal, question)) in plainest {
        // A move that is barred is missing from the list of legal ones.
        let moves = Vec::from_iter(is_legal.then(|| question.ply.clone()));
        let found = Trace::new(rules, Some(question.position), moves, &Purpose::Shows(shown));
        traces.extend(found.filter(|new| {
            traces.iter().all(|it| (it.start, &it.moves) != (new.start, &new.moves))
        }));
    }
    traces
}

fn acts_on_landing(rules: &Ruleset, feature: &Feature) -> bool {
    matches!(feature, Feature::Fires(rule) if rules.program.rules[*rule].moment == Moment::OnLanding)
}

/// The traces, and the number of changes that they tell of those that were made.
pub(crate) fn traces(
    rules: &Ruleset,
    seed: u64,
    progress: &dyn Progress,
) -> (Vec<Trace>, [usize; 2]) {
    let gathered = Cases::gather(rules, seed, PLAYOUT_WORK);
    let first = Vec::from_iter(Game::new(rules).legal_moves().first().cloned());
    let mut traces = Vec::from_iter(Trace::new(rules, None, first, &Purpose::Opening));
    traces.extend(showing_features(rules, &gathered));
    let lists =
        [&gathered.all[..], &gathered.endings, &gathered.sparse, gathered.grand_slams(rules)];
    let mut cases: Vec<_> =
        lists.concat().into_iter().filter(|it| it.is_live(&it.taken_up(rules))).collect();
    cases.sort_by_cached_key(|it| it.seeds_on_board(rules));

    let (subjects, mut counts) = (mutate::subjects(rules), [0; 2]);
    progress.expect(subjects.len() as u64);
    for subject in subjects {
        let mutants = mutate::mutants(rules, &subject, Reach::All);
        let found = parallel::map(&mutants, |it| {
            let purpose = Purpose::RulesOut(subject.clone(), it.change.clone());
            Search {
                rules,
                cases: &cases,
                other: &it.rules,
                purpose,
                random: Pcg64Mcg::seed_from_u64(seed),
            }
            .run(&traces)
        });
        for (mutant, found) in mutants.iter().zip(found) {
            for trace in found {
                if !is_told(rules, &mutant.rules, &traces, trace.aspect(rules)) {
                    traces.push(trace);
                }
            }
            counts[0] +=
                usize::from(traces.iter().any(|it| it.tells(rules, &mutant.rules).is_some()));
        }
        counts[1] += mutants.len();
        progress.advance(1);
    }
    (traces, counts)
}
