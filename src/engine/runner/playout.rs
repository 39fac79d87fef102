//! A whole game in one go. No ply is taken back, so one frame serves and is changed in place.

use super::dice::Window;
use super::{Choice, Frame, Node, Runner, Standing, Tally};
use crate::board::Player;
use crate::engine::fast::board::Mask;
use crate::engine::fast::plan::{Calm, Exit, NO_RULE, Pair, Start, rule_bit};
use crate::engine::fast::play::Context;
use crate::engine::history::turn_print;

/// Rolls for random moves, and is told what they come to.
pub(crate) trait Dice: Tally {
    fn roll(&mut self) -> u32;
    /// A move was picked among so many.
    fn picked(&mut self, among: u32);
    /// At most one rule fired in a ply: this one, unless it is [`NO_RULE`].
    fn fired_alone(&mut self, rule: u8);
}

/// What plain plies need of the player to move, close at hand.
#[repr(align(64))]
struct Side<'a, const V: usize> {
    starts: &'a [Start; 64],
    calm: Calm<V>,
    playable: Mask,
    window: Window,
    /// A fingerprint's share for all but the seeds.
    print: u128,
}

/// A ply that a tight loop has to leave to others, and what its move came to if that is known.
type Unfinished = (Choice, Option<Result<Mask, Exit>>);

impl<const V: usize> Runner<V> {
    /// Plays from the root until the game stops or has so many plies. Also says how many it had.
    #[inline(always)]
    pub(crate) fn play_out(&mut self, most: u32, dice: &mut impl Dice) -> (Node<V>, u32) {
        let (mut node, start, mut left) = (self.root, self.bookmark(), most);
        while node.standing == Standing::Playing && left > 0 {
            let plan = self.plans.get(node.plan).filter(|it| !it.setting.is_opening);
            let unfinished = match plan.map(|it| it.has_plain_moves) {
                Some(true) if node.count == 0 && node.last_mover.is_none() => match self.repetition
                {
                    Some(_) => self.plain_plies::<true>(&mut node, &mut left, dice),
                    None => self.plain_plies::<false>(&mut node, &mut left, dice),
                },
                Some(_) => {
                    if (node.frame as usize) < start.frames {
                        self.take_own_frame(&mut node);
                    }
                    self.packed_plies(&mut node, &mut left, dice)
                }
                None => {
                    let (choice, among) = node.pick(dice.roll());
                    dice.picked(among);
                    Some((choice, None))
                }
            };
            let Some((choice, settled)) = unfinished else { break };
            let place = node.plan;
            let packed = match settled {
                Some(settled) => self.close_ply(&mut node, place, settled),
                None => self.play_packed(&mut node, choice),
            };
            self.finish(&mut node, choice, packed, dice);
            self.keep_only(&mut node, start);
            left -= 1;
        }
        (node, most - left)
    }

    fn take_own_frame(&mut self, node: &mut Node<V>) {
        let index = self.frame_after(node);
        let (earlier, later) = self.frames.split_at_mut(index);
        let (old, new) = (&earlier[node.frame as usize], &mut later[0]);
        (new.memory, new.playable) = (old.memory, old.playable);
        new.memory_print.take();
        if node.count > 0 {
            new.lines = old.lines.clone();
        }
        node.frame = index as u32;
    }

    /// Plays for as long as plain moves lead to calm boards.
    #[inline(never)]
    fn plain_plies<const REPEATS: bool>(
        &mut self,
        node: &mut Node<V>,
        left: &mut u32,
        dice: &mut impl Dice,
    ) -> Option<Unfinished> {
        let (plan, frame) = (self.plans.get(node.plan)?, &*self.frames[node.frame as usize]);
        // The turn passes unless a rule grants a move, and in a solitaire never.
        let (most_laps, passing) = (self.most_packed_laps(), NO_RULE + u8::from(self.is_solitaire));
        let too_many = self.repetition.unwrap_or(u32::MAX);
        let memory_print = if REPEATS { frame.memory_print(&self.program, plan) } else { 0 };
        let side = |player| Side {
            starts: plan.starts(player),
            calm: plan.calm(player).clone(),
            playable: frame.playable[player],
            window: Window::round(plan.origins(player)),
            print: memory_print ^ turn_print(player, None),
        };
        // Players are numbers here, which are quicker to choose between.
        let (sides, mut mover) =
            ([side(Player::South), side(Player::North)], node.mover.index() & 1);
        let (mut board, mut legal, mut plies) = (node.board, node.legal, *left);
        let history = &mut self.history;
        let unfinished = loop {
            let (lane, among) = sides[mover].window.pick(legal, dice.roll());
            dice.picked(among);
            let (mut sown, mut fired) = (plan.first_lap(&board, sides[mover].starts, lane), 0);
            if sown.is_busy {
                let Some(whole) = plan.plain_move(&sown, &frame.memory, most_laps) else {
                    break Some(lane);
                };
                (sown, fired) = whole;
            }
            let next_mover = mover ^ usize::from(sown.rule == passing);
            let next = &sides[next_mover];
            let moves = sown.board.occupied() & next.playable;
            if moves == 0 || !next.calm.has(&sown.board) {
                break Some(lane);
            }
            let print = || plan.seeds_print(&sown.board) ^ next.print;
            if REPEATS && history.visit_below(print(), too_many).is_none() {
                break Some(lane);
            }
            match fired {
                0 => dice.fired_alone(sown.rule),
                _ => dice.fired(fired | rule_bit(sown.rule)),
            }
            (board, legal, mover, plies) = (sown.board, moves, next_mover, plies - 1);
            if plies == 0 {
                break None;
            }
        };
        (*node, *left) = (Node { board, legal, mover: Player::PAIR[mover], ..*node }, plies);
        unfinished.map(|lane| (Choice(lane.into()), None))
    }

    /// Plays for as long as the game goes on under one plan. The node's frame must be its own.
    #[inline(never)]
    fn packed_plies(
        &mut self,
        node: &mut Node<V>,
        left: &mut u32,
        dice: &mut impl Dice,
    ) -> Option<Unfinished> {
        self.begin_ply(node);
        let (program, plan, ply) = (&*self.program, self.plans.get(node.plan)?, &mut self.ply);
        let Frame { position, memory, lines, playable, memory_print, .. } =
            &mut *self.frames[node.frame as usize];
        let context = Context::new(program, plan, position, self.most_laps);
        (self.ply_frame, *playable) = (None, Pair([0; 2]));
        let windows = Pair(Player::PAIR.map(|it| Window::round(plan.origins(it))));
        loop {
            let (choice, among) = node.pick_in(windows[node.mover], dice.roll());
            dice.picked(among);
            let exit = match node.count == 0 && !program.uses.beforehand {
                true => context.make(ply, choice.0 as u8),
                false => node.make(choice, lines, memory, &context, ply),
            };
            let settled = match context.close_move(ply, exit) {
                Exit::Done => context.settle(ply, &mut self.lines),
                exit => Err(exit),
            };
            let Some(legal) = settled.ok().filter(|_| !ply.has_seeds_in_hand()) else {
                return Some((choice, Some(settled)));
            };
            if let Some(occurrences) = self.repetition {
                let is_known = !(plan.remembers && ply.memory.differs_from(memory));
                let known = memory_print.take().filter(|_| is_known);
                let known = known.unwrap_or_else(|| ply.memory.print(program, plan, position));
                let print = plan.seeds_print(&ply.board) ^ turn_print(ply.mover, ply.last_mover);
                if self.history.visit_below(print ^ known, occurrences).is_none() {
                    return Some((choice, Some(settled)));
                }
                *memory_print = known.into();
            }
            if plan.remembers {
                memory.take_lasting(&ply.memory);
            }
            (node.board, node.legal, node.count) = (ply.board, legal, self.lines.len() as u16);
            (node.mover, node.last_mover) = (ply.mover, ply.last_mover);
            if node.count > 0 {
                std::mem::swap(lines, &mut self.lines);
                self.lines.clear();
            }
            dice.fired(std::mem::take(&mut ply.fired) & !(1 << NO_RULE));
            ply.forget_sowing();
            *left -= 1;
            if *left == 0 {
                return None;
            }
        }
    }
}
