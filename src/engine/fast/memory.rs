//! What a packed position holds besides its seeds, and the names that rules give within a ply.

use smallvec::SmallVec;

use super::board::{Layout, Mask};
use super::plan::{Plan, Setting};
use crate::board::{Cell, Player};
use crate::engine::position::Position;
use crate::limits;
use crate::program::Program;
use crate::syntax::ast::Lifetime;

/// Places in [`Memory::sets`]. The first holds every lane, and those from `LOCALS` on last a ply.
pub(in crate::engine) mod set {
    pub(in crate::engine) const SIDES: u8 = 1;
    pub(in crate::engine) const CLAIMS: u8 = 3;
    pub(in crate::engine) const CLAIMED: u8 = 5;
    pub(in crate::engine) const MARKS: u8 = 6;
    /// A byte for each store that has no lane.
    pub(in crate::engine) const STORES: u8 = MARKS + super::limits::MARKS as u8;
    pub(in crate::engine) const LOCALS: u8 = STORES + 1;
    /// For groups that are gathered on the way.
    pub(in crate::engine) const SPARE: u8 = LOCALS + super::limits::LOCALS as u8;
    /// The places that the move has sown.
    pub(in crate::engine) const SOWN: u8 = SPARE + 4;
    pub(in crate::engine) const COUNT: u8 = SOWN + 1;
}

/// Places in [`Memory::numbers`]. The locals come first, and those before `MOVE` last a ply.
pub(in crate::engine) mod number {
    pub(in crate::engine) const WAY: u8 = super::limits::LOCALS as u8;
    pub(in crate::engine) const FIRST_WAY: u8 = WAY + 1;
    /// For the very next step, or for whoever ran the program.
    pub(in crate::engine) const SPARE: u8 = WAY + 2;
    pub(in crate::engine) const MOVE: u8 = WAY + 3;
    pub(in crate::engine) const TURNS: u8 = WAY + 4;
    pub(in crate::engine) const STARTER: u8 = WAY + 6;
    pub(in crate::engine) const ROUND: u8 = WAY + 7;
    pub(in crate::engine) const VARIABLES: u8 = WAY + 8;
    pub(in crate::engine) const COUNT: u8 = VARIABLES + super::limits::VARIABLES as u8;
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Memory {
    pub(super) sets: [Mask; set::COUNT as usize],
    pub(super) numbers: [i16; number::COUNT as usize],
}

impl Memory {
    /// `None` if a counter is too high, a race is on, seeds are in hand, or a mark is where play
    /// could not have left it.
    pub(in crate::engine) fn pack(position: &Position, layout: &Layout) -> Option<Memory> {
        (position.race.is_none() && position.at(Cell::HAND) == 0).then_some(())?;
        let mut memory = Memory::default();
        let sets = position.sides[..2].iter().chain(&position.claims[..2]).copied();
        let sets = sets.chain([position.claimed()]).chain(position.marks);
        memory.sets[0] = Mask::MAX;
        for (mask, set) in memory.sets[1..].iter_mut().zip(sets) {
            *mask = layout.mask(set)?;
        }
        let mut marks = (set::MARKS..).zip(layout.marks);
        marks.all(|(slot, lanes)| memory.set(slot) & !lanes == 0).then_some(())?;
        let counters = [
            (number::MOVE, position.moves),
            (number::TURNS, position.turns[0]),
            (number::TURNS + 1, position.turns[1]),
        ];
        for (slot, finished) in counters {
            *memory.number_mut(slot) = finished.saturating_add(1).try_into().ok()?;
        }
        memory.set_rounds(position.rounds)?;
        for player in Player::PAIR.into_iter().filter(|_| !layout.has_stores()) {
            memory.store(player as u8, position.at(Cell::store(player)) as u8);
        }
        *memory.number_mut(number::STARTER) = position.starter as i16;
        memory.numbers[number::VARIABLES.into()..].copy_from_slice(&position.variables);
        Some(memory)
    }

    pub(in crate::engine) fn set_rounds(&mut self, finished: u32) -> Option<()> {
        *self.number_mut(number::ROUND) = finished.saturating_add(1).try_into().ok()?;
        Some(())
    }

    /// That of the position that was packed.
    pub(in crate::engine) fn setting(&self, program: &Program, position: &Position) -> Setting {
        let is_first = position.last_mover.is_some() != program.uses.last_mover;
        Setting { closed: position.closed, is_opening: is_first || self.is_counting(program) }
    }

    /// Its share of a fingerprint, with the rest of a position.
    #[inline(never)]
    pub(in crate::engine) fn print<const V: usize>(
        &self,
        program: &Program,
        plan: &Plan<V>,
        rest: &Position,
    ) -> u128 {
        let mut position = *rest;
        self.unpack(&plan.layout, &mut position);
        position.memory_print(program)
    }

    /// Adds the bytes of all that the rules `between rounds` can see.
    pub(super) fn add_legacy(&self, program: &Program, bytes: &mut SmallVec<[u8; 256]>) {
        let lasting = |lifetime| lifetime != Lifetime::Round;
        let marks = (set::MARKS..).zip(&program.marks).filter(|it| lasting(it.1.lifetime));
        for slot in marks.map(|it| it.0).chain([set::SIDES, set::SIDES + 1]) {
            bytes.extend_from_slice(&self.set(slot).to_le_bytes());
        }
        let variables = (number::VARIABLES..).zip(&program.variables);
        let variables = variables.filter(|it| lasting(it.1.lifetime)).map(|it| it.0);
        let round = program.uses.round_number.then_some(number::ROUND);
        for slot in variables.chain(round).chain([number::STARTER]) {
            bytes.extend_from_slice(&self.number(slot).to_le_bytes());
        }
    }

    /// Writes back all that packed play can change.
    pub(in crate::engine) fn unpack(&self, layout: &Layout, position: &mut Position) {
        for player in Player::PAIR {
            position.sides[player] = layout.places(self.set(set::SIDES + player as u8));
            position.claims[player] = layout.places(self.set(set::CLAIMS + player as u8));
            position.turns[player] = self.number(number::TURNS + player as u8) as u16 - 1;
            if !layout.has_stores() {
                position.seeds[Cell::store(player).index()] = self.stored(player).into();
            }
        }
        for (slot, mark) in (set::MARKS..).zip(&mut position.marks) {
            *mark = layout.places(self.set(slot));
        }
        position.moves = self.number(number::MOVE) as u16 - 1;
        position.variables.copy_from_slice(&self.numbers[number::VARIABLES.into()..]);
    }

    #[inline(always)]
    pub(in crate::engine) fn set(&self, slot: u8) -> Mask {
        self.sets[usize::from(slot)]
    }

    #[inline(always)]
    pub(super) fn set_mut(&mut self, slot: u8) -> &mut Mask {
        &mut self.sets[usize::from(slot)]
    }

    #[inline(always)]
    pub(super) fn number(&self, slot: u8) -> i16 {
        self.numbers[usize::from(slot % number::COUNT)]
    }

    #[inline(always)]
    pub(super) fn number_mut(&mut self, slot: u8) -> &mut i16 {
        &mut self.numbers[usize::from(slot % number::COUNT)]
    }

    /// Adds seeds to a player's store, where that has no lane.
    #[inline(always)]
    pub(super) fn store(&mut self, player: u8, seeds: u8) {
        *self.set_mut(set::STORES) += u64::from(seeds) << (8 * (player & 1));
    }

    fn stored(&self, player: Player) -> u8 {
        (self.set(set::STORES) >> (8 * player.index())) as u8
    }

    /// The seeds that a step takes from each place.
    #[inline(always)]
    pub(super) fn most(&self, stated: Option<u8>) -> u8 {
        stated.unwrap_or_else(|| self.number(number::SPARE).clamp(0, 255) as u8)
    }

    /// Whether the two differ in anything that outlasts a ply.
    #[inline]
    pub(in crate::engine) fn differs_from(&self, other: &Memory) -> bool {
        let (sets, numbers) = (..usize::from(set::LOCALS), usize::from(number::MOVE)..);
        // Written out, as a call to compare so few bytes would cost more.
        let sets = self.sets[sets].iter().zip(&other.sets[sets]);
        let numbers = self.numbers[numbers.clone()].iter().zip(&other.numbers[numbers]);
        sets.fold(0, |all, (a, b)| all | (a ^ b)) != 0
            || numbers.fold(0, |all, (a, b)| all | (a ^ b)) != 0
    }

    /// Takes over what rules have named in `other`.
    pub(super) fn take_locals(&mut self, other: &Memory) {
        let (sets, numbers) = (usize::from(set::LOCALS)..set::SOWN.into(), ..limits::LOCALS);
        self.sets[sets.clone()].copy_from_slice(&other.sets[sets]);
        self.numbers[numbers].copy_from_slice(&other.numbers[numbers]);
    }

    /// Takes over all of `other` that outlasts a ply.
    #[inline(always)]
    pub(in crate::engine) fn take_lasting(&mut self, other: &Memory) {
        let (sets, numbers) = (..usize::from(set::LOCALS), usize::from(number::MOVE)..);
        self.sets[sets].copy_from_slice(&other.sets[sets]);
        self.numbers[numbers.clone()].copy_from_slice(&other.numbers[numbers]);
    }

    /// Puts pits into one player's of a pair of sets, or into neither. Says whether that is news.
    pub(super) fn hand_over(&mut self, sets: u8, pits: Mask, to: Option<Player>) -> bool {
        let old = Player::PAIR.map(|it| self.set(sets + it as u8));
        let new =
            Player::PAIR.map(|it| if to == Some(it) { old[it] | pits } else { old[it] & !pits });
        self.sets[sets.into()..][..2].copy_from_slice(&new);
        *self.set_mut(set::CLAIMED) = self.set(set::CLAIMS) | self.set(set::CLAIMS + 1);
        old != new
    }

    /// Whether moves or turns are still being counted.
    pub(in crate::engine) fn is_counting(&self, program: &Program) -> bool {
        let turns = self.number(number::TURNS).min(self.number(number::TURNS + 1));
        self.number(number::MOVE) as u16 <= program.uses.moves || turns as u16 <= program.uses.turns
    }

    /// Counts a move, and the turn of a player who has finished one, as far as the rules care.
    pub(super) fn count(&mut self, program: &Program, finisher: Option<Player>) {
        let turn = finisher.map(|it| (number::TURNS + it as u8, program.uses.turns));
        for (slot, most) in turn.into_iter().chain([(number::MOVE, program.uses.moves)]) {
            *self.number_mut(slot) = self.number(slot).min(most as i16) + 1;
        }
    }
}
