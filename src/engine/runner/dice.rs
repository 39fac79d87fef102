//! Picks a move at random, with no branch that depends on the dice.

use std::hint::select_unpredictable;

use super::{Choice, Node};
use crate::engine::fast::board::Mask;

/// For each byte, the places of its set bits, and then their number.
static BITS: [[u8; 9]; 256] = {
    let mut table = [[0; 9]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 == 1 {
            table[byte][table[byte][8] as usize] = bit as u8;
            table[byte][8] += 1;
        }
        index += 1;
    }
    table
};

/// One of six lanes in a single look: every number of moves up to six divides 60.
static PICKS: [[u8; 64]; 60] = {
    let mut table = [[0; 64]; 60];
    let mut index = 60;
    while index < 60 * 64 {
        let (dice, bits) = (index % 60, &BITS[index / 60]);
        table[dice][index / 60] = bits[dice * bits[8] as usize / 60];
        index += 1;
    }
    table
};

/// Scaling 32 bits favours no move by more than 1 in 200,000.
#[inline(always)]
fn among(dice: u32, count: u32) -> u32 {
    ((u64::from(dice) * u64::from(count)) >> 32) as u32
}

/// The lanes among which a player's moves lie. The narrower it is, the quicker is a pick.
#[derive(Clone, Copy)]
pub(super) struct Window {
    first: u32,
    width: u32,
}

impl Window {
    #[inline(always)]
    pub(super) fn round(lanes: Mask) -> Window {
        let first = lanes.trailing_zeros() & 63;
        Window { first, width: Mask::BITS - (lanes >> first).leading_zeros() }
    }

    /// One of some lanes in it, and their number. The same dice give the same lane in any window.
    #[inline(always)]
    pub(super) fn pick(self, lanes: Mask, dice: u32) -> (u8, u32) {
        // Lanes that lie far apart are seldom playable at once.
        let Window { first, width } = if self.width > 16 { Window::round(lanes) } else { self };
        let lanes = lanes >> first;
        let low = &BITS[lanes as usize & 255];
        let (lane, count) = if self.width <= 6 {
            (PICKS[among(dice, 60) as usize][lanes as usize & 63], low[8].into())
        } else if width <= 16 {
            let high = &BITS[lanes as usize >> 8 & 255];
            let count = u32::from(low[8] + high[8]);
            let pick = among(dice, count) as usize;
            let beyond = pick.wrapping_sub(low[8].into());
            (select_unpredictable(pick < low[8].into(), low[pick & 7], 8 + high[beyond & 7]), count)
        } else {
            pick_of_many(lanes, dice)
        };
        (first as u8 + lane, count)
    }
}

/// Counts the lanes up to each byte, all at once, and looks the pick up in the byte that has it.
#[inline(always)]
fn pick_of_many(lanes: Mask, dice: u32) -> (u8, u32) {
    const ONES: u64 = u64::MAX / 255;
    let pairs = lanes - (lanes >> 1 & (0x55 * ONES));
    let fours = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
    let sums = ((fours + (fours >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let count = (sums >> 56) as u32;
    let pick = u64::from(among(dice, count));
    let passed = (((pick | 0x80) * ONES) - sums) >> 7 & ONES;
    let first = (passed.wrapping_mul(ONES) >> 53) & 56;
    let within = pick.wrapping_sub(sums << 8 >> first) & 7;
    (first as u8 + BITS[(lanes >> first) as usize & 255][within as usize], count)
}

impl<const V: usize> Node<V> {
    /// The move that these random bits pick, and the number that there were to choose from.
    pub(crate) fn pick(&self, dice: u32) -> (Choice, u32) {
        self.pick_in(Window::round(self.legal), dice)
    }

    #[inline(always)]
    pub(super) fn pick_in(&self, window: Window, dice: u32) -> (Choice, u32) {
        if self.count > 0 {
            return (Choice(among(dice, self.count.into()) as u16), self.count.into());
        }
        let (lane, count) = window.pick(self.legal, dice);
        (Choice(lane.into()), count)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::Window;
    use crate::engine::fast::board::lanes;

    #[test]
    fn the_dice_are_shared_evenly_among_the_lanes_in_any_window() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        for _ in 0..20_000 {
            let all = u64::MAX >> random.random_range(0..64) << random.random_range(0..32);
            let some = all & random.random::<u64>() | all & all.wrapping_neg();
            let (dice, count) = (random.random::<u32>(), some.count_ones());
            let wanted = lanes(some).nth(((u64::from(dice) * u64::from(count)) >> 32) as usize);
            for window in [some, all, u64::MAX].map(Window::round) {
                assert_eq!(window.pick(some, dice), (wanted.unwrap(), count));
            }
        }
    }
}
