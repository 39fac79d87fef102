//! One ply in a runner: a plain move here, and else `packed`, and else `general`.

use std::hint::select_unpredictable;

use super::{Choice, Node, Runner, Tally};
use crate::engine::fast::board::{Board, Mask, lanes};
use crate::engine::fast::plain::Sown;
use crate::engine::fast::plan::{NO_RULE, rule_bit};

impl<const V: usize> Runner<V> {
    /// Makes each move with its captures, for a caller that wants nothing of what follows.
    /// Says how many there were.
    #[inline(always)]
    pub(crate) fn make_each(&mut self, node: &Node<V>) -> u64 {
        let Some(plan) = self.plans.get(node.plan).filter(|_| node.count == 0) else {
            let (bookmark, choices) = (self.bookmark(), self.choices(node));
            let make = |choice| {
                self.play(node, choice, &mut ());
                self.wind_back(bookmark);
            };
            return choices.map(make).fold(0, |made, ()| made + 1);
        };
        // The moves that rules act on are put off, so that this loop need not guess at them.
        let (mut made, mut busy) = (0, 0);
        for lane in lanes(node.legal) {
            let lap = plan.first_lap(&node.board, plan.starts(node.mover), lane);
            std::hint::black_box(lap.board);
            busy |= Mask::from(lap.is_busy) << lane;
            made += 1;
        }
        for lane in lanes(busy) {
            match self.plain_move(node, Choice(lane.into())) {
                Some((sown, _)) => _ = std::hint::black_box(sown.board),
                None => self.make(node, lane),
            }
        }
        made
    }

    /// Plays a ply with all its consequences.
    #[inline(always)]
    pub(crate) fn play(
        &mut self,
        node: &Node<V>,
        choice: Choice,
        tally: &mut impl Tally,
    ) -> Node<V> {
        if let Some((Sown { board, rule, .. }, fired)) = self.plain_move(node, choice)
            && let Some(next) = self.finish_plainly(node, board, rule != NO_RULE)
        {
            tally.fired(fired | rule_bit(rule));
            return next;
        }
        self.play_slowly(*node, choice, tally)
    }

    /// Kept apart, so that the node of a plain move can stay in registers.
    #[inline(never)]
    fn play_slowly(
        &mut self,
        mut node: Node<V>,
        choice: Choice,
        tally: &mut impl Tally,
    ) -> Node<V> {
        let packed = self.play_packed(&mut node, choice);
        self.finish(&mut node, choice, packed, tally);
        node
    }

    /// Reports the rules of a packed ply, or else has the general engine play it.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        node: &mut Node<V>,
        choice: Choice,
        packed: Option<(u64, Option<u8>)>,
        tally: &mut impl Tally,
    ) {
        match packed {
            Some((fired, ended_by)) => {
                tally.fired(fired & !(1 << NO_RULE));
                ended_by.inspect(|&rule| tally.ended_by(rule.into()));
            }
            None => *node = self.play_in_general(*node, choice, tally),
        }
    }

    #[inline(always)]
    fn plain_move(&self, node: &Node<V>, choice: Choice) -> Option<(Sown<'_, V>, u64)> {
        let plan = self.plans.get(node.plan).filter(|_| node.count == 0)?;
        let lap = plan.first_lap(&node.board, plan.starts(node.mover), choice.0 as u8);
        if !lap.is_busy {
            return Some((lap, 0));
        }
        plan.has_plain_moves.then_some(())?;
        plan.plain_move(&lap, &self.frame(node).memory, self.most_packed_laps())
    }

    /// For a plain move after which play simply goes on.
    #[inline(always)]
    fn finish_plainly(&mut self, node: &Node<V>, board: Board<V>, again: bool) -> Option<Node<V>> {
        let plan = self.plans.get(node.plan)?;
        let frame = &self.frames[node.frame as usize];
        let [own, other] = [node.mover, node.mover.opponent()].map(|it| (it, frame.playable[it]));
        let stays = again | self.is_solitaire;
        let mover = select_unpredictable(stays, own.0, other.0);
        let legal = board.occupied() & select_unpredictable(stays, own.1, other.1);
        if !plan.is_calm(&board, mover, legal) {
            return None;
        }
        let last_mover = node.last_mover.map(|_| node.mover);
        if let Some(repetition) = self.repetition {
            let print = frame.fingerprint(&self.program, plan, &board, mover, last_mover);
            self.history.visit_below(print, repetition)?;
        }
        Some(Node { board, legal, mover, last_mover, ..*node })
    }
}
