//! The moves that a program is asked about, and what the rules make of each.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::{Cell, Player, Way};
use crate::claims::cases::{Case, Cases, PLY_STEPS};
use crate::diagnostic::Span;
use crate::engine::event::{Event, Observer, Unobserved};
use crate::engine::moves::Opening;
use crate::engine::position::Position;
use crate::engine::probe::Probe;
use crate::engine::{Game, Move, Outcome};
use crate::parallel;
use crate::program::{RuleId, Ruleset};
use crate::syntax::moment::Moment;

/// Moves tried in one position, where a free set-up offers thousands.
const MOVES_TRIED: usize = 24;
/// Steps of work for sorting the moves of one list of cases into their kinds.
const WORK: u64 = 4_000_000;
const BATCH: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) position: Position,
    /// Perhaps not a legal one.
    pub(crate) ply: Move,
}

/// Something that is so of a move. Failures that have one in common are likely to have one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Feature {
    Legal,
    Illegal,
    /// The line that forbids it.
    Barred(Span),
    Fires(RuleId),
    Clockwise,
    LeavesSide,
    ReturnsToSide,
    ComesRound,
    ComesRoundTwice,
    EndsInOrigin,
    EndsInStore,
    EndsOnOwnSide,
    EndsOnOtherSide,
    EndsInEmptyPit,
    Relays,
}

impl Feature {
    pub(crate) fn is_telling(self) -> bool {
        !matches!(self, Feature::Legal | Feature::Illegal)
    }
}

/// What the rules say of a question.
pub(crate) struct Ruling {
    pub(crate) before: Game,
    /// Or why the move is illegal.
    pub(crate) after: Result<Game, String>,
    pub(crate) features: BTreeSet<Feature>,
    /// As the last seed falls.
    pub(crate) sown: Position,
    /// What each rule did, in order.
    pub(crate) deeds: Vec<(RuleId, Event)>,
}

impl Question {
    pub(crate) fn seeds(&self, rules: &Ruleset) -> i32 {
        Case::of(self.position).seeds_on_board(rules)
    }

    /// `None` if play cannot go on from the position, or the engine gives up.
    pub(crate) fn ruling(&self, rules: &Ruleset) -> Option<Ruling> {
        let before = Game::begin(rules, Some(self.position), PLY_STEPS, &mut Unobserved);
        Case::of(self.position).is_live(&before).then(|| Ruling::of(before, &self.ply))?
    }
}

impl Ruling {
    fn of(before: Game, ply: &Move) -> Option<Ruling> {
        if before.index_of(ply).is_some() {
            return Ruling::played(before, ply);
        }
        let (refusal, sown) =
            (before.resolve(ply.opening, &[]).err().unwrap_or_default(), before.now);
        let mut features = BTreeSet::from_iter(refusal.line.map(Feature::Barred));
        // A rule may forbid a move for what it would do.
        features.extend(ply.origin().iter().flat_map(|&pit| foreseen(&before, pit)));
        features.insert(Feature::Illegal);
        Some(Ruling { before, after: Err(refusal.reason), features, sown, deeds: Vec::new() })
    }

    fn played(before: Game, ply: &Move) -> Option<Ruling> {
        let (now, mut after) = (before.now, before.clone());
        let probe = Probe::new(before.program(), &now, ply.origin());
        let features = BTreeSet::from([Feature::Legal]);
        let mut watcher = Watcher {
            probe,
            mover: now.mover,
            origin: ply.origin(),
            laps: 0,
            drops: 0,
            last: None,
            features,
            sown: now,
            deeds: Vec::new(),
        };
        after.play_legal(ply, &mut watcher);
        watcher.note_landing();
        let Watcher { features, sown, deeds, .. } = watcher;
        (after.outcome() != Some(&Outcome::CutOff)).then_some(Ruling {
            before,
            after: Ok(after),
            features,
            sown,
            deeds,
        })
    }

    /// The features of every sowing that might come next. Whether the game goes on may hang on any of them.
    pub(crate) fn sequels(&self, ply: &Move) -> BTreeSet<Feature> {
        let (mut game, pits) = (self.before.clone(), self.before.program().table.tracks.pits);
        game.now = if self.after.is_ok() { self.before.sown(ply).0 } else { game.now };
        let from = |pit| {
            game.now.mover = game.now.owner(pit).unwrap_or(game.now.mover);
            foreseen(&game, pit)
        };
        pits.iter().flat_map(from).collect()
    }

    /// Whether the rules have an answer, and not a gap.
    pub(crate) fn is_settled(&self) -> bool {
        self.after.as_ref().ok().and_then(Game::outcome).is_none_or(Outcome::is_result)
    }

    /// An endless relay leaves the board at no lap in particular.
    pub(crate) fn is_endless(&self) -> bool {
        self.fired().any(|it| self.before.program().rules[it].moment == Moment::OnEndlessRelay)
    }

    pub(crate) fn fired(&self) -> impl Iterator<Item = RuleId> {
        self.features
            .iter()
            .filter_map(|it| if let Feature::Fires(rule) = it { Some(*rule) } else { None })
    }
}

/// The features that the sowing of one of the mover's pits would have, were it allowed.
fn foreseen(game: &Game, pit: Cell) -> BTreeSet<Feature> {
    let (now, program) = (&game.now, game.program());
    let is_sowable = !program.filters.is_empty()
        && now.at(pit) > 0
        && (now.sides[now.mover] - now.closed - now.claimed()).contains(pit);
    let ruling =
        is_sowable.then(|| Ruling::played(game.clone(), &Move::plain(Opening::Pit(pit)))).flatten();
    let is_of_sowing = |it: &Feature| match it {
        Feature::Fires(rule) => program.rules[*rule].moment < Moment::AfterMoving,
        other => *other != Feature::Legal,
    };
    ruling.into_iter().flat_map(|it| it.features).filter(is_of_sowing).collect()
}

struct Watcher<'a> {
    probe: Probe<'a>,
    mover: Player,
    origin: Option<Cell>,
    laps: usize,
    /// In this lap.
    drops: usize,
    /// Where the latest seed fell, and whether that place was empty.
    last: Option<(Cell, bool)>,
    features: BTreeSet<Feature>,
    sown: Position,
    deeds: Vec<(RuleId, Event)>,
}

impl Watcher<'_> {
    fn note(&mut self, found: &[(bool, Feature)]) {
        self.features.extend(found.iter().filter(|it| it.0).map(|it| it.1));
    }

    fn is_own(&self, place: Cell) -> bool {
        self.sown.sides[self.mover].contains(place)
    }

    fn note_landing(&mut self) {
        let Some((last, was_empty)) = self.last else { return };
        self.note(&[
            (!last.is_pit(), Feature::EndsInStore),
            (self.is_own(last), Feature::EndsOnOwnSide),
            (last.is_pit() && !self.is_own(last), Feature::EndsOnOtherSide),
            (last.is_pit() && was_empty, Feature::EndsInEmptyPit),
            (Some(last) == self.origin, Feature::EndsInOrigin),
        ]);
    }
}

impl Observer for Watcher<'_> {
    fn see(&mut self, rule: Option<RuleId>, event: Event) {
        self.probe.follow(&event);
        match (rule, event) {
            // That is about the next move.
            (_, Event::Barred) => {}
            (_, Event::LapBegan { way, .. }) => {
                (self.laps, self.drops) = (self.laps + 1, 0);
                self.note(&[
                    (self.laps > 1, Feature::Relays),
                    (way == Way::Clockwise, Feature::Clockwise),
                ]);
            }
            (_, Event::Dropped { seeds, into }) => {
                (self.drops, self.sown) = (self.drops + 1, self.probe.position);
                self.last = Some((into, self.sown.at(into) == seeds));
                let circuit = self.probe.program.table.tracks.circuits[self.mover].len();
                self.note(&[
                    (
                        self.is_own(into) && self.features.contains(&Feature::LeavesSide),
                        Feature::ReturnsToSide,
                    ),
                    (!self.is_own(into), Feature::LeavesSide),
                    (self.drops == circuit, Feature::ComesRound),
                    (self.drops + 1 == 2 * circuit, Feature::ComesRoundTwice),
                ]);
            }
            (Some(rule), event) => {
                self.features.insert(Feature::Fires(rule));
                self.deeds.push((rule, event));
            }
            (None, _) => {}
        }
    }
}

/// Moves of one kind have the same features, mover and pit.
pub(crate) type Kind = (BTreeSet<Feature>, Player, Option<Cell>);

/// The legal moves of a case, each pit of the mover's that is none, and one of another player's.
fn questions_in(rules: &Ruleset, case: &Case) -> (Vec<(Kind, Question)>, u64) {
    let (game, position) = (case.taken_up(rules), case.position);
    let legal = game.legal_moves();
    let pits = rules
        .program
        .table
        .tracks
        .pits
        .iter()
        .filter(|&pit| legal.iter().all(|it| it.origin() != Some(pit)));
    let (own, others): (Vec<_>, Vec<_>) =
        pits.partition(|&it| position.sides[position.mover].contains(it));
    let (empty, barred): (Vec<_>, Vec<_>) = own.into_iter().partition(|&it| position.at(it) == 0);
    let any = |pits: &[Cell]| pits.get(position.dice() % (4 * pits.len()).max(1)).copied();
    let illegal = barred
        .into_iter()
        .chain(any(&empty))
        .chain(any(&others))
        .map(|it| Move::plain(Opening::Pit(it)));
    let plies =
        legal.iter().step_by(legal.len().div_ceil(MOVES_TRIED).max(1)).cloned().chain(illegal);
    let mut work = 20;
    let sorted = plies.filter(|_| case.is_live(&game)).filter_map(|ply| {
        let ruling = Ruling::of(game.clone(), &ply);
        work +=
            ruling.as_ref().map_or(PLY_STEPS, |it| it.after.as_ref().map_or(20, |it| it.work + 20));
        let features = ruling.filter(Ruling::is_settled)?.features;
        Some(((features, position.mover, ply.origin()), Question { position, ply }))
    });
    (sorted.collect(), work)
}

/// Questions from play and from constructed positions, in no order.
pub(crate) fn pool(rules: &Ruleset, cases: &Cases) -> Vec<(Kind, Question)> {
    let mut pool = Vec::new();
    for list in [&cases.all[..], &cases.endings, &cases.sparse, cases.grand_slams(rules)] {
        let mut work = 0;
        for batch in list.chunks(BATCH) {
            for (questions, spent) in parallel::map(batch, |it| questions_in(rules, it)) {
                pool.extend(questions);
                work += spent;
            }
            if work > WORK {
                break;
            }
        }
    }
    pool
}

/// An opening move; the smallest few questions of every kind, small boards first; and then others as they come.
pub(crate) fn chosen(rules: &Ruleset, cases: &Cases, most: usize) -> Vec<Question> {
    let pool = pool(rules, cases);
    let mut kinds = BTreeMap::<&Kind, Vec<usize>>::new();
    pool.iter().enumerate().for_each(|(at, it)| kinds.entry(&it.0).or_default().push(at));
    let size = |&at: &usize| pool[at].1.seeds(rules);
    kinds.values_mut().for_each(|it| it.sort_by_cached_key(size));
    let rounds = (0..most)
        .map(|round| Vec::from_iter(kinds.values().filter_map(|it| it.get(round).copied())));
    let mut picked: Vec<_> =
        rounds.take_while(|it| !it.is_empty()).flatten().take(most.div_ceil(2)).collect();
    picked.sort_by_cached_key(size);
    let mut is_picked = vec![false; pool.len()];
    picked.iter().for_each(|&it| is_picked[it] = true);
    let others: Vec<_> = (0..pool.len()).filter(|&it| !is_picked[it]).collect();
    let step = (others.len() / (most / 2).max(1)).max(1);
    let opening = pool.iter().position(|it| it.0.0.contains(&Feature::Legal));
    opening
        .into_iter()
        .chain(picked)
        .chain(others.into_iter().step_by(step))
        .take(most)
        .map(|it| pool[it].1.clone())
        .collect()
}
