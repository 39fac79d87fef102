//! Pits and stores as the bytes of a few vectors. With at most 255 seeds, no sum carries.

use wide::u8x16;

use crate::board::{Cell, PitSet, Player};
use crate::engine::position::Position;
use crate::limits;
use crate::program::{ActionKind, Program};

/// A set of lanes, a bit each.
pub(in crate::engine) type Mask = u64;
/// Stores that find no room on the board are kept in the memory, and numbered from here.
pub(super) const ASIDE: u8 = Mask::BITS as u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) struct Board<const V: usize>([u8x16; V]);

impl<const V: usize> Board<V> {
    pub(in crate::engine) const EMPTY: Self = Board([u8x16::new([0; 16]); V]);

    #[inline(always)]
    pub(in crate::engine) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub(in crate::engine) fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub(in crate::engine) fn at(&self, lane: u8) -> u8 {
        self.bytes()[usize::from(lane) % (16 * V)]
    }

    /// Eight lanes at once.
    #[inline(always)]
    pub(super) fn word(&self, index: u8) -> u64 {
        bytemuck::cast_slice(&self.0)[usize::from(index) % (2 * V)]
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, lane: u8) -> &mut u8 {
        &mut self.bytes_mut()[usize::from(lane) % (16 * V)]
    }

    /// Adds lane by lane, wrapping, so that a change can also take seeds away.
    #[inline(always)]
    pub(super) fn plus(&self, change: &Self) -> Self {
        Board(std::array::from_fn(|index| self.0[index] + change.0[index]))
    }

    #[inline(always)]
    fn lanes_where(&self, test: impl Fn(usize, u8x16) -> u8x16) -> Mask {
        let bits = |index: usize| Mask::from(test(index, self.0[index]).move_mask() as u16);
        (0..V).fold(0, |mask, index| mask | bits(index) << (16 * index))
    }

    #[inline(always)]
    pub(in crate::engine) fn occupied(&self) -> Mask {
        !self.lanes_where(|_, lanes| lanes.cmp_eq(u8x16::default()))
    }

    /// The lanes that hold from one count to another.
    #[inline(always)]
    pub(super) fn holding(&self, [least, most]: [u8; 2]) -> Mask {
        let (least, most) = (u8x16::splat(least), u8x16::splat(most));
        self.lanes_where(|_, lanes| lanes.max(least).min(most).cmp_eq(lanes))
    }

    /// The lanes that would hold 128 or more with these seeds added.
    #[inline(always)]
    pub(super) fn half_full(&self, more: &Self) -> Mask {
        self.lanes_where(|index, lanes| lanes.saturating_add(more.0[index]))
    }

    /// Keeps the lanes in which `kept` is all ones.
    #[inline(always)]
    pub(in crate::engine) fn within(&self, kept: &Self) -> Self {
        Board(std::array::from_fn(|index| self.0[index] & kept.0[index]))
    }

    /// So many seeds in each of some lanes.
    #[inline(always)]
    pub(super) fn each(mask: Mask, seeds: u8) -> Self {
        let eight = |index: usize| BYTES_OF_BITS[usize::from((mask >> (8 * index)) as u8)];
        let sixteen =
            |index: usize| bytemuck::cast::<_, u8x16>([eight(2 * index), eight(2 * index + 1)]);
        Board(std::array::from_fn(|index| sixteen(index) & u8x16::splat(seeds)))
    }

    /// The vector that has a lane, and all ones in that lane. Bytes are not written singly, as the
    /// next lap would have to wait for them.
    #[inline(always)]
    fn around(&mut self, lane: u8) -> (&mut u8x16, u8x16) {
        let one = bytemuck::pod_read_unaligned(&ONE_BYTE[16 - usize::from(lane % 16)..][..16]);
        (&mut self.0[usize::from(lane / 16) % V], one)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, lane: u8, seeds: u8) {
        let (lanes, one) = self.around(lane);
        *lanes += one & u8x16::splat(seeds);
    }

    /// Empties a lane, and says what it held.
    #[inline(always)]
    pub(super) fn lift(&mut self, lane: u8) -> u8 {
        let (seeds, (lanes, one)) = (self.at(lane), self.around(lane));
        *lanes = lanes.saturating_sub(one);
        seeds
    }

    #[inline(always)]
    fn total(&self) -> u8 {
        let [low, high]: [u64; 2] =
            bytemuck::cast(self.0.iter().fold(u8x16::default(), |sum, it| sum + *it));
        (low.wrapping_add(high).wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
    }

    #[inline(always)]
    pub(in crate::engine) fn sum(&self, mask: Mask) -> u8 {
        match mask.is_power_of_two() {
            true => self.at(mask.trailing_zeros() as u8),
            false => self.within(&Self::each(mask, u8::MAX)).total(),
        }
    }

    /// Takes at most so many seeds from each of some lanes, and says how many in all.
    #[inline(always)]
    pub(super) fn take(&mut self, mask: Mask, most: u8) -> u8 {
        let wanted = Self::each(mask, most);
        let taken = Board::<V>(std::array::from_fn(|index| self.0[index].min(wanted.0[index])));
        *self = Board(std::array::from_fn(|index| self.0[index] - taken.0[index]));
        taken.total()
    }
}

/// All ones in the middle, and nothing else.
static ONE_BYTE: [u8; 32] = {
    let mut all = [0; 32];
    all[16] = u8::MAX;
    all
};

/// For each eight bits, eight bytes of all ones or none.
static BYTES_OF_BITS: [[u8; 8]; 256] = {
    let (mut all, mut index) = ([[0; 8]; 256], 0);
    while index < 256 * 8 {
        all[index / 8][index % 8] = if index >> (3 + index % 8) & 1 == 1 { u8::MAX } else { 0 };
        index += 1;
    }
    all
};

#[inline(always)]
pub(in crate::engine) fn lanes(mut mask: Mask) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Which byte each of a program's places is.
#[derive(Clone, Debug)]
pub(in crate::engine) struct Layout {
    pub(super) cells: Vec<Cell>,
    lanes: [Option<u8>; Cell::COUNT],
    first_store: u8,
    /// The lanes that can have each mark. One that no rule puts down stays within its first pits.
    pub(super) marks: [Mask; limits::MARKS],
}

impl Layout {
    pub(in crate::engine) fn new(program: &Program) -> Layout {
        let cells: Vec<Cell> = program.places().collect();
        let mut lanes = [None; Cell::COUNT];
        (0..).zip(&cells).for_each(|(lane, cell)| lanes[cell.index()] = Some(lane));
        let pits = program.table.tracks.pits.len();
        let first_store = if cells.len() > pits { pits as u8 } else { ASIDE };
        let mut layout = Layout { cells, lanes, first_store, marks: [Mask::MAX; limits::MARKS] };
        for (index, mark) in program.marks.iter().enumerate() {
            let puts =
                |it: &_| matches!(*it, ActionKind::Mark { mark, on: true, .. } if mark == index);
            let first = layout.mask(mark.first).filter(|_| !program.has_action(&puts));
            layout.marks[index] = first.unwrap_or(Mask::MAX);
        }
        layout
    }

    pub(in crate::engine) fn lane(&self, cell: Cell) -> Option<u8> {
        self.lanes[cell.index()]
    }

    pub(in crate::engine) fn cell(&self, lane: u8) -> Cell {
        self.cells[usize::from(lane)]
    }

    #[inline(always)]
    pub(super) fn store(&self, player: Player) -> u8 {
        self.first_store + player as u8
    }

    /// The bytes of the smallest board that has room for it.
    pub(in crate::engine) fn width(&self) -> usize {
        self.cells.len().next_power_of_two().max(16)
    }

    pub(in crate::engine) fn has_stores(&self) -> bool {
        self.first_store != ASIDE
    }

    pub(super) fn stores(&self) -> Mask {
        if self.has_stores() { 3 << self.first_store } else { 0 }
    }

    pub(super) fn pits(&self) -> Mask {
        if self.has_stores() { (1 << self.first_store) - 1 } else { self.all() }
    }

    pub(super) fn all(&self) -> Mask {
        Mask::MAX >> (Mask::BITS as usize - self.cells.len())
    }

    pub(super) fn highest_pit(&self) -> Cell {
        self.places(self.pits()).iter().last().unwrap_or(Cell(0))
    }

    /// `None` if one of the places has no lane, as the hand has not.
    pub(in crate::engine) fn mask(&self, cells: PitSet) -> Option<Mask> {
        cells.iter().map(|cell| Some(1 << self.lane(cell)?)).sum()
    }

    pub(super) fn places(&self, mask: Mask) -> PitSet {
        lanes(mask).map(|lane| self.cell(lane)).collect()
    }

    pub(in crate::engine) fn pack<const V: usize>(&self, position: &Position) -> Board<V> {
        let mut board = Board::EMPTY;
        (0..)
            .zip(&self.cells)
            .for_each(|(lane, &cell)| *board.at_mut(lane) = position.at(cell) as u8);
        board
    }

    pub(in crate::engine) fn unpack<const V: usize>(
        &self,
        board: &Board<V>,
        position: &mut Position,
    ) {
        for (cell, &seeds) in self.cells.iter().zip(board.bytes()) {
            position.seeds[cell.index()] = seeds.into();
        }
    }
}
