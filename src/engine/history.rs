//! The positions that a game has passed through.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::position::Position;
use crate::board::{Cell, Player};
use crate::program::Program;

/// A hash table whose latest entries can be taken back, as a search needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    visits: Vec<Visit>,
    /// For each bucket, its latest visit counted from 1.
    latest: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    fingerprint: u128,
    bucket: u32,
    earlier: u32,
    occurrences: u32,
}

/// Enough that visits in a usual game seldom meet, and few enough to stay in the cache.
const FEWEST_BUCKETS: usize = 2048;

/// Spreads a fingerprint over 64 bits.
#[inline]
pub(crate) fn scatter(fingerprint: u128) -> u64 {
    let (low, high) = (fingerprint as u64, (fingerprint >> 64) as u64);
    let mixed = u128::from(low ^ 0x9e37_79b9_7f4a_7c15) * u128::from(high ^ 0xd6e8_feb8_6659_fd93);
    mixed as u64 ^ (mixed >> 64) as u64
}

impl History {
    /// Notes a position, and says how many times it has now occurred.
    #[inline(always)]
    pub(crate) fn visit(&mut self, fingerprint: u128) -> u32 {
        self.visit_below(fingerprint, u32::MAX).unwrap_or(u32::MAX)
    }

    /// The same, unless it would then have occurred so many times.
    #[inline(always)]
    pub(super) fn visit_below(&mut self, fingerprint: u128, too_many: u32) -> Option<u32> {
        if self.visits.len() >= self.latest.len() {
            self.grow();
        }
        let (visits, latest) = (&self.visits[..], &mut self.latest[..]);
        let last_bucket = latest.len().checked_sub(1)?;
        let bucket = scatter(fingerprint) as usize & last_bucket;
        // A visit is linked in only at the next one, when its bucket has long been worked out.
        // Reads would otherwise wait for that address.
        if let Some(previous) = visits.last() {
            latest[previous.bucket as usize & last_bucket] = visits.len() as u32;
        }
        let earlier = latest[bucket];
        let (mut other, mut occurrences) = (earlier, 1);
        while let Some(visit) = visits.get((other as usize).wrapping_sub(1)) {
            if visit.fingerprint == fingerprint {
                occurrences = visit.occurrences + 1;
                break;
            }
            other = visit.earlier;
        }
        (occurrences < too_many).then(|| {
            self.visits.push(Visit { fingerprint, bucket: bucket as u32, earlier, occurrences });
            occurrences
        })
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.latest = vec![0; (2 * self.latest.len()).max(FEWEST_BUCKETS)];
        for visit in std::mem::take(&mut self.visits) {
            self.visit(visit.fingerprint);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.visits.len()
    }

    /// Takes back all but the first `length` visits.
    #[inline]
    pub(crate) fn truncate(&mut self, length: usize) {
        let latest = &mut self.latest[..];
        for visit in self.visits.get(length..).unwrap_or_default().iter().rev() {
            latest[visit.bucket as usize] = visit.earlier;
        }
        self.visits.truncate(length);
    }
}

/// The fingerprint's share for a board of one byte a pit or store. Small boards stand for themselves.
#[inline]
pub(super) fn seeds_print(counts: &[u8]) -> u128 {
    match <[u8; 16]>::try_from(counts) {
        Ok(bytes) => u128::from_le_bytes(bytes),
        Err(_) => xxhash_rust::xxh3::xxh3_128(counts),
    }
}

/// The fingerprint's share for whose turn it is, and was. It tells only two players apart.
#[inline]
pub(super) fn turn_print(mover: Player, last_mover: Option<Player>) -> u128 {
    const ODD: u128 = 0xa076_1d64_78bd_642f_e703_7ed1_a0b4_28db;
    const PRINTS: [[u128; 3]; 2] = [
        [0, ODD, ODD.wrapping_mul(ODD)],
        [ODD.rotate_left(43), ODD.rotate_left(71).wrapping_mul(ODD), ODD.swap_bytes()],
    ];
    PRINTS[mover.index() & 1][last_mover.map_or(2, |it| it.index() & 1)]
}

impl Position {
    /// A number that the seeds decide, and that is the same on every machine.
    pub(crate) fn dice(&self) -> usize {
        (xxhash_rust::xxh3::xxh3_64(self.seeds.map(u16::to_le_bytes).as_flattened()) >> 40) as usize
    }

    /// Stands for the position in a history. At 128 bits a clash is not to be expected in any game.
    /// It is made of three shares, so that a packed board can arrive at it cheaply.
    pub(crate) fn fingerprint(&self, program: &Program) -> u128 {
        let counts = || program.places().map(|cell| self.at(cell));
        let mut bytes: SmallVec<[u8; 256]> = counts().map(|count| count as u8).collect();
        if counts().any(|count| count > 255) {
            bytes.extend(counts().map(|count| (count >> 8) as u8).chain([0xff; 16]));
        } else {
            bytes.resize(bytes.len().next_power_of_two().max(16), 0);
        }
        seeds_print(&bytes) ^ turn_print(self.mover, self.last_mover) ^ self.memory_print(program)
    }

    /// The fingerprint's share for all but the program's places and the turn.
    pub(super) fn memory_print(&self, program: &Program) -> u128 {
        let (uses, seats) = (&program.uses, program.table.grid.seats);
        let mut bytes: SmallVec<[u8; 256]> = SmallVec::new();
        let first_heap = Cell::store(Player::South).index();
        let mut heaps: SmallVec<[u16; 8]> = self.seeds[first_heap..].into();
        for place in program.places().skip(program.table.tracks.pits.len()) {
            heaps[place.index() - first_heap] = 0;
        }
        for counts in [&heaps, &self.turns[..seats], &[self.moves, self.starter as u16]] {
            counts.iter().for_each(|count| bytes.extend_from_slice(&count.to_le_bytes()));
        }
        for value in &self.variables[..program.variables.len()] {
            bytes.extend_from_slice(&value.to_le_bytes());
        }
        let sets = [
            (uses.giving, &self.sides[..seats]),
            (uses.claims, &self.claims[..seats]),
            (uses.closing, &[self.closed][..]),
            (true, &self.marks[..program.marks.len()]),
        ];
        for set in sets.into_iter().filter(|(used, _)| *used).flat_map(|(_, sets)| sets) {
            bytes.extend_from_slice(&set.0.to_le_bytes());
        }
        if seats > 2 {
            bytes.extend([self.mover as u8, self.last_mover.map_or(u8::MAX, |it| it as u8)]);
        }
        if !program.kinds.is_empty() {
            bytes.extend(self.specials.map(|it| it.0));
        }
        if let Some(rival) = self.race {
            bytes.extend(FxBuildHasher.hash_one(rival).to_le_bytes());
        }
        bytes.extend_from_slice(&self.rounds.to_le_bytes());
        xxhash_rust::xxh3::xxh3_128(&bytes)
    }
}
