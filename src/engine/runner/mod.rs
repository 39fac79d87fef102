//! Plays and takes back plies in bulk, packed where the rules allow and in general where not.

mod dice;
mod general;
mod packed;
mod plans;
mod playing;
mod playout;
mod rounds;
mod setting_up;

use std::cell::OnceCell;
use std::sync::Arc;

use self::plans::Plans;
pub(crate) use self::playout::Dice;
use self::rounds::Refills;
use super::evaluate::{Meter, View};
use super::fast::board::{Board, Mask};
use super::fast::listing::Lines;
use super::fast::memory::{Memory, set};
pub(crate) use super::fast::plan::NO_RULE;
use super::fast::plan::{Pair, Plan};
use super::fast::play::PACKED_LAPS;
use super::fast::ply::Ply;
use super::history::{History, turn_print};
use super::moves::{Move, Opening};
use super::position::Position;
use super::{Game, Outcome};
use crate::board::{ByPlayer, Cell, Player};
use crate::limits;
use crate::program::{Program, RuleId};

/// Work that is written once for every size of packed board.
pub(crate) trait Job {
    type Output;

    fn run<const V: usize>(self, runner: Runner<V>) -> Self::Output;
}

impl Game {
    /// Runs a job from this position. A move of more than `most_laps` laps cuts its game off.
    pub(crate) fn run<J: Job>(&self, most_laps: Option<u32>, job: J) -> J::Output {
        // The page keeps to one size of board, as each makes it larger.
        #[cfg(target_family = "wasm")]
        return job.run(Runner::<4>::new(self, most_laps));
        #[cfg(not(target_family = "wasm"))]
        match self.program().places().count() {
            17..=32 => job.run(Runner::<2>::new(self, most_laps)),
            33..=64 => job.run(Runner::<4>::new(self, most_laps)),
            _ => job.run(Runner::<1>::new(self, most_laps)),
        }
    }
}

/// How play stands. The ways of stopping without a result are told apart by [`Runner::outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Playing,
    Won(Player),
    Drawn,
    Lost,
    Undecided,
}

impl Standing {
    fn won_by(winner: Option<Player>, program: &Program) -> Standing {
        match winner {
            Some(Player::North) if program.table.solitaire => Standing::Lost,
            Some(player) => Standing::Won(player),
            None => Standing::Drawn,
        }
    }
}

/// A position, valid in its runner until that is wound back to before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<const V: usize> {
    board: Board<V>,
    /// The lanes that can be played, where every move is a pit and no more. Otherwise `count` moves
    /// are listed in the frame. Which it is does not depend on whether the node is packed.
    legal: Mask,
    count: u16,
    /// The place of its plan, or [`GENERAL`].
    plan: u16,
    frame: u32,
    last_mover: Option<Player>,
    pub(crate) mover: Player,
    pub(crate) standing: Standing,
    /// The people have changed seats an odd number of times.
    pub(crate) swapped: bool,
}

/// No plan has this place.
const GENERAL: u16 = u16::MAX;

/// One of a node's moves: a lane, or an index in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice(pub(crate) u16);

/// What does not fit in a node. Packed nodes share one for as long as only seeds and turn change.
#[derive(Clone, Debug)]
struct Frame<const V: usize> {
    /// As the general engine last left it.
    position: Position,
    moves: Vec<Move>,
    outcome: Option<Outcome>,
    rounds: Rounds,
    memory: Memory,
    lines: Lines<V>,
    /// None if a plain lap would change the memory, or there is more to listing the moves.
    playable: Pair<Mask>,
    memory_print: OnceCell<u128>,
}

/// The rounds that have been scored since a runner's root.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rounds {
    pub(crate) first_scores: Option<ByPlayer<i32>>,
    pub(crate) won: [u32; Player::MOST],
    pub(crate) level: u32,
}

/// Told which rules fired in each ply. Rules past the 64th are reported apart.
pub(crate) trait Tally {
    fn fired(&mut self, _first_rules: u64) {}
    fn fired_late(&mut self, _rule: RuleId) {}
    fn ended_by(&mut self, _rule: RuleId) {}
}

impl Tally for () {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bookmark {
    frames: usize,
    visits: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Runner<const V: usize> {
    program: Arc<Program>,
    plans: Plans<V>,
    pub(crate) root: Node<V>,
    /// Those past `frames_in_use` are kept for their allocations.
    #[expect(clippy::vec_box, reason = "frames are large, and change places")]
    frames: Vec<Box<Frame<V>>>,
    frames_in_use: usize,
    /// Kept from one ply to the next, with the frame whose memory it holds, to spare a copy.
    ply: Ply<V>,
    ply_frame: Option<u32>,
    /// Empty between plies.
    lines: Lines<V>,
    refills: Refills<V>,
    history: History,
    repetition: Option<u32>,
    most_laps: Option<u32>,
    is_solitaire: bool,
    #[cfg(test)]
    pub(in crate::engine) general_plies: u64,
}

impl<const V: usize> Runner<V> {
    fn new(game: &Game, most_laps: Option<u32>) -> Runner<V> {
        let program = game.rules.program.clone();
        let frame = Frame {
            position: game.now,
            moves: game.legal_moves().to_vec(),
            outcome: game.outcome().cloned(),
            rounds: Rounds::default(),
            memory: Memory::default(),
            lines: Lines::default(),
            playable: Pair([0; 2]),
            memory_print: OnceCell::new(),
        };
        let plans = Plans::new(&program, game.now.total());
        Runner {
            root: Node::general(0, &frame, &plans, false),
            plans,
            frames: vec![Box::new(frame)],
            frames_in_use: 1,
            ply: Ply::new(Board::EMPTY, &Memory::default(), Player::South, None),
            ply_frame: None,
            lines: Lines::default(),
            refills: Refills::default(),
            history: game.history.clone(),
            repetition: program.first_repetition(),
            most_laps,
            is_solitaire: program.table.solitaire,
            program,
            #[cfg(test)]
            general_plies: 0,
        }
    }

    /// A new runner that waits so long with each plan: not at all, or for ever.
    #[cfg(test)]
    pub(crate) fn building_after(&self, visits: u32) -> Runner<V> {
        Runner { plans: self.plans.building_after(visits), ..self.clone() }
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    #[inline(always)]
    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark { frames: self.frames_in_use, visits: self.history.len() }
    }

    /// Whether a ply since the bookmark may have taken long.
    #[inline(always)]
    pub(crate) fn left_the_fast_path(&self, bookmark: Bookmark) -> bool {
        self.frames_in_use > bookmark.frames
    }

    /// Takes back every ply that was played since the bookmark.
    #[inline(always)]
    pub(crate) fn wind_back(&mut self, bookmark: Bookmark) {
        self.frames_in_use = bookmark.frames;
        self.history.truncate(bookmark.visits);
    }

    /// Lets go of the nodes between the bookmark and this one, in a game that only goes forward.
    #[inline(always)]
    pub(crate) fn keep_only(&mut self, node: &mut Node<V>, bookmark: Bookmark) {
        if node.frame as usize > bookmark.frames {
            self.frames.swap(node.frame as usize, bookmark.frames);
            (node.frame, self.frames_in_use) = (bookmark.frames as u32, bookmark.frames + 1);
        }
    }

    #[inline(always)]
    fn frame(&self, node: &Node<V>) -> &Frame<V> {
        &self.frames[node.frame as usize]
    }

    /// The place of a frame that is free to be filled.
    fn new_frame(&mut self) -> usize {
        if self.frames_in_use == self.frames.len() {
            let (moves, lines) = Default::default();
            self.frames.push(Box::new(Frame { moves, lines, ..*self.frames[0].clone() }));
        }
        (self.frames_in_use, self.ply_frame) = (self.frames_in_use + 1, None);
        self.frames_in_use - 1
    }

    /// The place of a new frame with a node's position and rounds.
    fn frame_after(&mut self, node: &Node<V>) -> usize {
        let index = self.new_frame();
        let (earlier, later) = self.frames.split_at_mut(index);
        let (old, new) = (&earlier[node.frame as usize], &mut later[0]);
        (new.position, new.rounds) = (old.position, old.rounds);
        index
    }

    #[inline(always)]
    fn most_packed_laps(&self) -> u32 {
        self.most_laps.map_or(PACKED_LAPS, |it| it.min(PACKED_LAPS))
    }

    #[inline(always)]
    pub(crate) fn choices(&self, node: &Node<V>) -> impl Iterator<Item = Choice> + use<V> {
        let (mut lanes, mut indices) = (node.legal, 0..node.count);
        std::iter::from_fn(move || {
            if lanes == 0 {
                return indices.next().map(Choice);
            }
            let lane = lanes.trailing_zeros();
            lanes &= lanes - 1;
            Some(Choice(lane as u16))
        })
    }

    pub(crate) fn to_move(&self, node: &Node<V>, choice: Choice) -> Move {
        let (frame, index) = (self.frame(node), usize::from(choice.0));
        match (&self.plans.layout, self.plans.get(node.plan)) {
            (Some(layout), _) if node.count == 0 => {
                Move::plain(Opening::Pit(layout.cell(choice.0 as u8)))
            }
            (_, Some(plan)) => frame.lines.to_move(index, plan),
            _ => frame.moves[index].clone(),
        }
    }

    /// Whether chance, and not the mover, picks among some of these moves.
    pub(crate) fn has_lots(&self, node: &Node<V>) -> bool {
        let answers = || self.frame(node).moves.iter().flat_map(|it| &it.answers);
        node.plan == GENERAL && answers().any(|answer| answer.by_lot && !answer.forced)
    }

    pub(crate) fn position(&self, node: &Node<V>) -> Position {
        let mut position = self.frame(node).position;
        if let Some(plan) = self.plans.get(node.plan) {
            self.frame(node).memory.unpack(&plan.layout, &mut position);
            plan.layout.unpack(&node.board, &mut position);
            (position.mover, position.last_mover) = (node.mover, node.last_mover);
        }
        position
    }

    pub(crate) fn outcome(&self, node: &Node<V>) -> Option<Outcome> {
        Some(match node.standing {
            Standing::Playing => return None,
            Standing::Won(player) => Outcome::Won(player),
            Standing::Drawn => Outcome::Draw,
            Standing::Lost => Outcome::Lost,
            Standing::Undecided if node.plan != GENERAL => Outcome::CutOff,
            Standing::Undecided => return self.frame(node).outcome.clone(),
        })
    }

    /// Those that decide the game.
    #[inline(always)]
    pub(crate) fn scores(&self, node: &Node<V>) -> ByPlayer<i32> {
        match self.program.decision.match_score {
            Some(_) => self.look(node, |view| view.final_scores()),
            None => self.round_scores(node),
        }
    }

    #[inline(always)]
    pub(crate) fn round_scores(&self, node: &Node<V>) -> ByPlayer<i32> {
        match self.plans.get(node.plan).and_then(|plan| plan.scores) {
            Some(lanes) => lanes.0.map(|lanes| node.board.sum(lanes).into()).into(),
            _ => self.look(node, |view| view.scores()),
        }
    }

    #[inline(never)]
    fn look(&self, node: &Node<V>, scores: fn(&View) -> ByPlayer<i32>) -> ByPlayer<i32> {
        scores(&View::of(&self.program, &self.position(node), &Meter::new(limits::PLY_STEPS)))
    }

    pub(crate) fn rounds(&self, node: &Node<V>) -> Rounds {
        self.frame(node).rounds
    }

    /// The seeds on each player's side.
    #[inline]
    pub(crate) fn holdings(&self, node: &Node<V>) -> ByPlayer<i32> {
        let Frame { memory, position, .. } = self.frame(node);
        if node.plan != GENERAL {
            return [0, 1].map(|it| node.board.sum(memory.set(set::SIDES + it)).into()).into();
        }
        ByPlayer::new(self.program.table.grid.seats, |player| position.sum(position.sides[player]))
    }

    /// The position's fingerprint, or that of the same position with empty stores.
    #[inline(always)]
    pub(crate) fn fingerprint(&self, node: &Node<V>, with_stores: bool) -> u128 {
        let frame = self.frame(node);
        let plan = self.plans.get(node.plan).filter(|it| with_stores || it.layout.has_stores());
        let Some(plan) = plan else {
            let mut position = self.position(node);
            for player in Player::PAIR.into_iter().filter(|_| !with_stores) {
                position.seeds[Cell::store(player).index()] = 0;
            }
            return position.fingerprint(&self.program);
        };
        let board = if with_stores { node.board } else { node.board.within(&plan.pits) };
        frame.fingerprint(&self.program, plan, &board, node.mover, node.last_mover)
    }
}

impl<const V: usize> Frame<V> {
    #[inline(always)]
    fn fingerprint(
        &self,
        program: &Program,
        plan: &Plan<V>,
        board: &Board<V>,
        mover: Player,
        last_mover: Option<Player>,
    ) -> u128 {
        plan.seeds_print(board) ^ turn_print(mover, last_mover) ^ self.memory_print(program, plan)
    }

    #[inline(always)]
    fn memory_print(&self, program: &Program, plan: &Plan<V>) -> u128 {
        *self.memory_print.get_or_init(|| self.memory.print(program, plan, &self.position))
    }
}

impl<const V: usize> Node<V> {
    fn general(index: usize, frame: &Frame<V>, plans: &Plans<V>, swapped: bool) -> Node<V> {
        let standing = match frame.outcome {
            None => Standing::Playing,
            Some(Outcome::Won(player)) => Standing::Won(player),
            Some(Outcome::Draw) => Standing::Drawn,
            Some(Outcome::Lost) => Standing::Lost,
            Some(_) => Standing::Undecided,
        };
        let lane =
            |it: &Move| plans.layout.as_ref()?.lane(it.origin().filter(|_| it.answers.is_empty())?);
        let legal: Option<Mask> = frame.moves.iter().map(|it| Some(1 << lane(it)?)).sum();
        let (legal, count) = legal.map_or((0, frame.moves.len() as u16), |lanes| (lanes, 0));
        let Position { mover, last_mover, .. } = frame.position;
        let (board, frame) = (Board::EMPTY, index as u32);
        Node { board, legal, count, plan: GENERAL, frame, last_mover, mover, standing, swapped }
    }
}
