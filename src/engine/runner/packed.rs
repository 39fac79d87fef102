//! A ply on the packed board, and the way onto it.

use super::{Choice, Frame, GENERAL, Node, Runner, Standing};
use crate::board::Player;
use crate::engine::fast::board::Mask;
use crate::engine::fast::listing::Lines;
use crate::engine::fast::memory::Memory;
use crate::engine::fast::plan::{Exit, Pair, Plan, Setting};
use crate::engine::fast::play::{Context, PACKED_LAPS};
use crate::engine::fast::ply::Ply;
use crate::program::Program;
use crate::syntax::moment::Moment;

impl<const V: usize> Runner<V> {
    /// Makes a move with its captures, and keeps nothing of it.
    #[inline(never)]
    pub(super) fn make(&mut self, node: &Node<V>, lane: u8) {
        self.begin_ply(node);
        let (frame, bookmark) = (&self.frames[node.frame as usize], self.bookmark());
        let exit = self.plans.get(node.plan).map(|plan| {
            self.ply_frame = self.ply_frame.filter(|_| !plan.remembers);
            let context = Context::new(&self.program, plan, &frame.position, self.most_laps);
            node.make(Choice(lane.into()), &frame.lines, &frame.memory, &context, &mut self.ply)
        });
        if !matches!(exit, Some(Exit::Done | Exit::EndGame | Exit::Won(_))) {
            self.play_in_general(*node, Choice(lane.into()), &mut ());
            self.wind_back(bookmark);
        }
    }

    #[inline(always)]
    pub(super) fn begin_ply(&mut self, node: &Node<V>) {
        if self.ply_frame != Some(node.frame) {
            self.ply.memory = self.frames[node.frame as usize].memory;
            self.ply_frame = Some(node.frame);
        }
        self.ply.reset(node.board, node.mover, node.last_mover);
    }

    /// Gives the rules that fired and the one that ended the game, or leaves the node as it was.
    #[inline(never)]
    pub(super) fn play_packed(
        &mut self,
        node: &mut Node<V>,
        choice: Choice,
    ) -> Option<(u64, Option<u8>)> {
        self.begin_ply(node);
        let (program, frame, ply) =
            (&*self.program, &*self.frames[node.frame as usize], &mut self.ply);
        let (mut place, mut plan) = (node.plan, self.plans.get(node.plan)?);
        self.ply_frame = self.ply_frame.filter(|_| !plan.remembers);
        let mut context = Context::new(program, plan, &frame.position, self.most_laps);
        let exit = node.make(choice, &frame.lines, &frame.memory, &context, ply);
        let exit = context.close_move(ply, exit);
        if plan.setting.is_opening && !ply.memory.is_counting(program) {
            let setting = Setting { is_opening: false, ..plan.setting };
            place = self.plans.visit(program, setting).unwrap_or(place);
            plan = self.plans.get(place)?;
            context = Context::new(program, plan, &frame.position, self.most_laps);
        }

        let settled =
            if exit == Exit::Done { context.settle(ply, &mut self.lines) } else { Err(exit) };
        self.close_ply(node, place, settled)
    }

    /// Makes a node of the ply in hand, whose plan is in this place. It gives what `play_packed` does.
    #[inline(always)]
    pub(super) fn close_ply(
        &mut self,
        node: &mut Node<V>,
        place: u16,
        settled: Result<Mask, Exit>,
    ) -> Option<(u64, Option<u8>)> {
        let frames_in_use = self.frames_in_use;
        if self.arrive(node, place, settled).is_none() {
            self.lines.clear();
            self.frames_in_use = frames_in_use;
            return None;
        }
        Some((self.ply.fired, self.ply.ended_by))
    }

    #[inline(always)]
    fn arrive(
        &mut self,
        node: &mut Node<V>,
        mut place: u16,
        mut settled: Result<Mask, Exit>,
    ) -> Option<()> {
        let mut index = node.frame as usize;
        if settled == Err(Exit::EndRound) {
            index = self.frame_after(node);
            (place, settled) = self.end_round(index, place)?;
        }
        let (program, plan, frame) = (&*self.program, self.plans.get(place)?, &self.frames[index]);
        let is_limited = self.most_laps.is_some_and(|it| it <= PACKED_LAPS);
        let standing = match settled.inspect_err(|_| self.lines.clear()) {
            Ok(_) => Standing::Playing,
            Err(Exit::TooManyMoves) => Standing::Undecided,
            Err(Exit::CutOff) if is_limited && program.at(Moment::OnEndlessRelay).is_empty() => {
                Standing::Undecided
            }
            Err(exit) => {
                let context = Context::new(program, plan, &frame.position, self.most_laps);
                Standing::won_by(context.conclude(&mut self.ply, exit)?, program)
            }
        };
        if self.ply.has_seeds_in_hand() {
            return None;
        }

        let count = self.lines.len() as u16;
        if index != node.frame as usize {
            self.fill_frame(index, place);
        } else if count > 0
            || place != node.plan
            || plan.remembers && self.ply.memory.differs_from(&frame.memory)
        {
            index = self.fork(node, place);
        }
        let Ply { board, mover, last_mover, .. } = self.ply;
        if let Some(repetition) = self.repetition.filter(|_| standing == Standing::Playing) {
            let (frame, plan) = (&self.frames[index], self.plans.get(place)?);
            let print = frame.fingerprint(&self.program, plan, &board, mover, last_mover);
            self.history.visit_below(print, repetition)?;
        }
        (node.board, node.legal, node.count) = (board, settled.unwrap_or(0), count);
        (node.plan, node.frame, node.standing) = (place, index as u32, standing);
        (node.mover, node.last_mover) = (mover, last_mover);
        Some(())
    }

    /// A frame for a packed ply that has changed the memory, or has listed lines.
    #[inline(never)]
    pub(super) fn fork(&mut self, node: &Node<V>, plan: u16) -> usize {
        let index = self.frame_after(node);
        self.fill_frame(index, plan);
        index
    }

    fn fill_frame(&mut self, index: usize, plan: u16) {
        let frame = &mut *self.frames[index];
        std::mem::swap(&mut frame.lines, &mut self.lines);
        self.lines.clear();
        if let Some(plan) = self.plans.get(plan) {
            frame.remember(&self.program, plan, &self.ply);
        }
    }

    pub(crate) fn pack_root(&mut self) {
        if self.root.plan == GENERAL {
            self.root = self.packed(self.root).unwrap_or(self.root);
        }
    }

    /// A frame's position as a ply, and the place of its plan if there is one by now.
    pub(super) fn pack(&mut self, index: usize) -> Option<(u16, Ply<V>)> {
        let (program, position) = (&*self.program, &self.frames[index].position);
        let memory = Memory::pack(position, self.plans.layout.as_ref()?)?;
        let place = self.plans.visit(program, memory.setting(program, position))?;
        let board = self.plans.get(place)?.layout.pack(position);
        Some((place, Ply::new(board, &memory, position.mover, position.last_mover)))
    }

    /// The same node packed, if its plan can list its moves.
    pub(super) fn packed(&mut self, node: Node<V>) -> Option<Node<V>> {
        (node.standing == Standing::Playing).then_some(())?;
        let (place, mut ply) = self.pack(node.frame as usize)?;
        let (program, frame) = (&*self.program, &mut *self.frames[node.frame as usize]);
        let (plan, position) = (self.plans.get(place)?, &frame.position);
        if node.count > 0 {
            frame.lines.clear();
            Context::new(program, plan, position, self.most_laps)
                .list(&mut ply, &mut frame.lines)?;
            // A root's moves were listed with no limit on laps.
            (frame.lines.len() == usize::from(node.count)).then_some(())?;
        }
        frame.remember(program, plan, &ply);
        Some(Node { board: ply.board, plan: place, ..node })
    }
}

impl<const V: usize> Node<V> {
    /// Makes one of its moves on a ply that has begun here. `lines` and `memory` are its frame's.
    #[inline(never)]
    pub(super) fn make(
        &self,
        choice: Choice,
        lines: &Lines<V>,
        memory: &Memory,
        context: &Context<V>,
        ply: &mut Ply<V>,
    ) -> Exit {
        let line = (self.count > 0).then(|| lines.get(choice.0.into()));
        let (opening, answers) =
            line.as_ref().map_or((choice.0 as u8, &[][..]), |it| (it.0, &it.1));
        context.moving(&self.board, memory, answers).make(ply, opening)
    }
}

impl<const V: usize> Frame<V> {
    pub(super) fn remember(&mut self, program: &Program, plan: &Plan<V>, ply: &Ply<V>) {
        let stays = !plan.remembers || {
            let mut next = *ply;
            Context::new(program, plan, &self.position, None).forget(&mut next);
            !next.memory.differs_from(&ply.memory)
        };
        let playable = |player| match stays && plan.lists_plainly(player) {
            true => plan.playable(player, &ply.memory),
            false => 0,
        };
        (self.memory, self.playable) = (ply.memory, Pair(Player::PAIR.map(playable)));
        self.memory_print.take();
    }
}
