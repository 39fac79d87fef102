//! Works out values as far as what is known allows, and splits into cases where it does not.

use super::board::lanes;
use super::builder::{Builder, Known};
use super::memory::{number, set};
use super::plan::{BAIL, Between, Check, DONE, FAIL, Group, Local, Next, Reading, Step};
use crate::board::{Cell, Player, Way};
use crate::program::{Fact, NOTHING, Pits, Tense, Test, Type, Value};
use crate::syntax::ast::Arithmetic;

/// The cases that one action or condition may be split into.
const MOST_CASES: usize = 1100;

/// Why something cannot be worked out.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    /// It could be, for each value of this reading.
    About(Reading),
    NoShape,
}

pub(super) type Worked<T> = Result<T, Doubt>;

/// A reading and a number to add to it.
pub(super) type Term = (Reading, i32);

fn place(cell: Option<Cell>) -> i32 {
    cell.map_or(NOTHING, |cell| cell.0.into())
}

impl Builder<'_> {
    /// Builds something, once for each value of every reading that it is in doubt about.
    /// `None` if it fits no shape.
    pub(super) fn split(
        &mut self,
        known: Known,
        build: &dyn Fn(&mut Self) -> Worked<Next>,
    ) -> Option<Next> {
        let reading = match if self.is_tired() { Err(Doubt::NoShape) } else { build(self) } {
            Ok(built) => return Some(built),
            Err(Doubt::NoShape) => return None,
            Err(Doubt::About(reading)) => reading,
        };
        let values = self.values_of(reading, known);
        let (least, most) = (*values.iter().min()?, *values.iter().max()?);
        let outer = self.assumed.last().map_or(1, |it| it.cases);
        let count = Some(outer * values.len()).filter(|&it| it <= MOST_CASES)?;
        let mut cases: Box<[Next]> = (least..=most).map(|_| BAIL).collect();
        for value in values {
            cases[(value - least) as usize] =
                self.assuming(reading, value, count, |it| it.split(known, build))?;
        }
        let direct = match (reading, &*cases) {
            (Reading::Passes(program), &[no, yes]) => self.grafted(program, yes, no),
            (Reading::Count(group), &[no, yes]) => Some(self.exists(group, yes, no)),
            _ => None,
        };
        Some(direct.unwrap_or_else(|| self.step(Step::Switch { reading, least, cases })))
    }

    /// The values that are worth a case. Any other goes to the general engine.
    fn values_of(&self, reading: Reading, known: Known) -> Vec<i32> {
        let places =
            |mask| lanes(mask).map(|it| place(Some(self.layout.cell(it)))).chain([NOTHING]);
        let variable = |slot: u8| &self.program.variables[usize::from(slot - number::VARIABLES)];
        let (least, most) = match reading {
            Reading::Origin => return places(self.origins[known.turn]).collect(),
            Reading::Found(_, among) => return places(among).collect(),
            Reading::LapStart | Reading::Last => return places(self.layout.all()).collect(),
            Reading::Way | Reading::Endless | Reading::Passes(_) => (0, 1),
            Reading::Number(number::FIRST_WAY | number::STARTER) => (0, 1),
            Reading::Leader | Reading::LastMover => (NOTHING, 1),
            Reading::Count(group) => (0, group.lanes.count_ones() as i32),
            Reading::Number(slot @ number::VARIABLES..) => match &variable(slot).kind {
                Type::Pit => return places(self.layout.pits()).collect(),
                Type::Truth | Type::Way => (0, 1),
                Type::Player => (NOTHING, 1),
                Type::Word(words) => (0, words.len() as i32 - 1),
                _ => (0, self.total),
            },
            Reading::Number(slot) => match known.locals.get(usize::from(slot)) {
                Some(&Local::Number(least, most)) => (least.into(), most.into()),
                _ => (0, self.total),
            },
            _ => (0, self.total),
        };
        (least..=most).take(MOST_CASES + 1).collect()
    }

    /// The least and the most that a value is likely to come to.
    pub(super) fn range(&mut self, value: &Value, known: Known) -> Local {
        let range = std::cell::Cell::new((i16::MAX, i16::MIN));
        let is_found = self.split(known, &|it| {
            let number = it.number(value, known)?.try_into().or(Err(Doubt::NoShape))?;
            range.update(|(least, most)| (least.min(number), most.max(number)));
            Ok(DONE)
        });
        match (is_found, range.get()) {
            (Some(DONE), (least, most)) => Local::Number(least, most),
            // A value with no case must not be taken for the only one that has.
            (Some(_), (least, most)) => Local::Number(least, most.max(least.saturating_add(1))),
            (None, _) => Local::Number(NOTHING as i16, self.total.max(64) as i16),
        }
    }

    pub(super) fn read(&self, reading: Reading) -> Term {
        match reading {
            Reading::Seeds(Group { lanes: 0, .. }) => (Reading::Zero, 0),
            Reading::Count(group) if group.fixed().is_some() => {
                (Reading::Zero, group.lanes.count_ones() as i32)
            }
            _ => match self.assumed.iter().find(|it| it.reading == reading) {
                Some(assumed) => (Reading::Zero, assumed.value),
                None => (reading, 0),
            },
        }
    }

    pub(super) fn settled(term: Term) -> Worked<i32> {
        match term {
            (Reading::Zero, number) => Ok(number),
            (reading, _) => Err(Doubt::About(reading)),
        }
    }

    pub(super) fn number(&mut self, value: &Value, known: Known) -> Worked<i32> {
        Self::settled(self.term(value, known)?)
    }

    pub(super) fn player(&mut self, value: &Value, known: Known) -> Worked<Option<Player>> {
        match Player::from_index(self.number(value, known)?) {
            Some(player) if player.index() > 1 => Err(Doubt::NoShape),
            player => Ok(player),
        }
    }

    pub(super) fn cell(&mut self, value: &Value, known: Known) -> Worked<Option<Cell>> {
        self.number(value, known).map(Cell::from_index)
    }

    pub(super) fn lane_of(&self, cell: Cell) -> Worked<u8> {
        self.layout.lane(cell).ok_or(Doubt::NoShape)
    }

    /// The lane of a place, or `None` for `nowhere`.
    pub(super) fn lane(&mut self, value: &Value, known: Known) -> Worked<Option<u8>> {
        self.cell(value, known)?.map(|cell| self.lane_of(cell)).transpose()
    }

    /// Which way a test goes, in the case at hand.
    pub(super) fn decide(&mut self, test: &Test, known: Known) -> Worked<bool> {
        let program = self.test(test, known, DONE, FAIL);
        self.passes(program)
    }

    pub(super) fn passes(&self, program: Next) -> Worked<bool> {
        Ok(match program {
            DONE => true,
            FAIL => false,
            BAIL => return Err(Doubt::NoShape),
            program => Self::settled(self.read(Reading::Passes(program)))? == 1,
        })
    }

    pub(super) fn seeds_at(&self, place: Option<Cell>) -> Worked<Term> {
        Ok(self.read(match place {
            None => Reading::Zero,
            Some(Cell::HAND) => Reading::Hand,
            Some(cell) => Reading::Seeds(Group::of(1 << self.lane_of(cell)?)),
        }))
    }

    pub(super) fn term(&mut self, value: &Value, known: Known) -> Worked<Term> {
        let program = self.program;
        let number = match value {
            Value::Fixed(number) => *number,
            Value::ByMover(numbers) => numbers[known.mover],
            Value::Fact(fact) => return self.fact(*fact, known),
            Value::Local(slot) => match known.locals[*slot] {
                Local::Number(least, most) if least == most => least.into(),
                _ => return Ok(self.read(Reading::Number(*slot as u8))),
            },
            Value::Variable(slot) => {
                return Ok(self.read(Reading::Number(number::VARIABLES + *slot as u8)));
            }
            Value::PlayersVariable(slot, who) => match self.player(who, known)? {
                Some(who) => return self.term(&Value::Variable(slot + who.index()), known),
                None => NOTHING,
            },
            Value::TurnNumber(who) => match self.player(who, known)? {
                Some(who) => return Ok(self.counter(number::TURNS + who as u8, program.uses.turns)),
                None => 0,
            },
            Value::Lookup(table, missing, key) => {
                *table.get(self.number(key, known)? as usize).unwrap_or(missing)
            }
            Value::Score(who) => {
                // Nobody's score counts only when the scores are level.
                let is_level = self.read(Reading::Leader) == (Reading::Zero, NOTHING);
                let who = self.player(who, known)?.or(is_level.then_some(known.mover));
                let mover = who.ok_or(Doubt::NoShape)?;
                return self.term(&program.score, known.seen_by(mover));
            }
            Value::Owner(pit) => {
                let Some(lane) = self.lane(pit, known)? else {
                    return Ok((Reading::Zero, NOTHING));
                };
                for player in Player::PAIR {
                    let side = match program.uses.giving {
                        true => Group { lanes: 1 << lane, set: set::SIDES + player as u8 },
                        false => {
                            Group::of(self.lanes_of(&program.table.sides[player])? & 1 << lane)
                        }
                    };
                    if Self::settled(self.read(Reading::Count(side)))? == 1 {
                        return Ok((Reading::Zero, player as i32));
                    }
                }
                NOTHING
            }
            Value::SeedsAt(place) => {
                return self.cell(place, known).and_then(|it| self.seeds_at(it));
            }
            Value::SeedsIn(places) => return self.seeds_in(places, known),
            Value::Count(pits) => {
                return self.group(pits, known).map(|it| self.read(Reading::Count(it)));
            }
            Value::Nth(number, pits) => {
                let index = (self.number(number, known)? as usize).wrapping_sub(1);
                match self.nth(index, pits, known) {
                    Err(Doubt::NoShape) if index == 0 => return self.first(pits, known),
                    lane => place(lane?.map(|lane| self.layout.cell(lane))),
                }
            }
            Value::Step { count, way, from } => {
                let from = self.cell(from, known)?;
                let (count, way) = (self.number(count, known)?, self.number(way, known)?);
                place(from.and_then(|from| self.walk(from, Way::from_index(way), count, known)))
            }
            Value::Arithmetic(sign, left, right) => {
                let (left, right) = (self.term(left, known)?, self.number(right, known)?);
                let is_shift = matches!(sign, Arithmetic::Add | Arithmetic::Subtract);
                let number = if is_shift { left.1 } else { Self::settled(left)? };
                // Only the general evaluator reports a sum that overflows.
                let number = sign.apply(number, right).filter(|it| it.unsigned_abs() < 1 << 24);
                return Ok((left.0, number.ok_or(Doubt::NoShape)?));
            }
            Value::If(test, then, otherwise) => {
                let taken = if self.decide(test, known)? { then } else { otherwise };
                return self.term(taken, known);
            }
            // As `pit after origin` has it, before a move whose direction is open.
            Value::At(Tense::Afterwards, it)
                if matches!(**it, Value::Fact(Fact::FirstDirection)) =>
            {
                let first_way = (Reading::Number(number::FIRST_WAY), 0);
                let is_second = self.is(first_way, &[Between::new(1, 1)], DONE, FAIL);
                let program = self.branch(Check::Afterwards(is_second), DONE, FAIL);
                self.looks_ahead = true;
                self.passes(program)?.into()
            }
            Value::OfSort(..) | Value::Worth(_) | Value::At(..) => return Err(Doubt::NoShape),
        };
        Ok((Reading::Zero, number))
    }

    pub(super) fn seeds_in(&mut self, places: &Pits, known: Known) -> Worked<Term> {
        match places {
            Pits::One(place) => self.cell(place, known).and_then(|it| self.seeds_at(it)),
            places => self.group(places, known).map(|it| self.read(Reading::Seeds(it))),
        }
    }

    fn counter(&self, slot: u8, most: u16) -> Term {
        match self.setting.is_opening {
            true => self.read(Reading::Number(slot)),
            false => (Reading::Zero, i32::from(most) + 1),
        }
    }

    pub(super) fn fact(&mut self, fact: Fact, known: Known) -> Worked<Term> {
        let either = |value: Option<i32>, reading| match value {
            Some(value) => (Reading::Zero, value),
            None => self.read(reading),
        };
        Ok(match fact {
            Fact::Pit => (Reading::Zero, place(known.pit)),
            Fact::Origin => either(known.origin.map(|it| it.0.into()), Reading::Origin),
            Fact::LapStart => either(known.lap_start.map(|it| it.0.into()), Reading::LapStart),
            Fact::LastPlace => either(known.last.map(|it| it.0.into()), Reading::Last),
            Fact::Last => {
                let last = Cell::from_index(Self::settled(self.fact(Fact::LastPlace, known)?)?);
                (Reading::Zero, place(last.filter(|it| it.is_pit())))
            }
            Fact::Direction => either(known.way.map(|it| it as i32), Reading::Way),
            Fact::FirstDirection => self.read(Reading::Number(number::FIRST_WAY)),
            Fact::Held => self.read(Reading::Held),
            Fact::LapNumber => self.read(Reading::Laps),
            Fact::Captured => self.read(Reading::Captured),
            Fact::MoveNumber => self.counter(number::MOVE, self.program.uses.moves),
            Fact::RoundNumber => self.read(Reading::Number(number::ROUND)),
            Fact::Starter => self.read(Reading::Number(number::STARTER)),
            Fact::LastMover => self.read(Reading::LastMover),
            Fact::Leader => self.read(Reading::Leader),
            Fact::ToMove => (Reading::Zero, known.turn as i32),
            Fact::TotalSeeds => (Reading::Zero, self.total),
            Fact::Endless => self.read(Reading::Endless),
            // The general engine has every race.
            Fact::Racing => (Reading::Zero, 0),
            Fact::Trailer => {
                let leader = Player::from_index(Self::settled(self.read(Reading::Leader))?);
                (Reading::Zero, leader.map_or(NOTHING, |it| it.opponent() as i32))
            }
            Fact::RoundWinner | Fact::RoundLoser => return Err(Doubt::NoShape),
        })
    }

    pub(super) fn walk(&self, from: Cell, way: Way, count: i32, known: Known) -> Option<Cell> {
        self.program
            .table
            .tracks
            .walk(known.mover, from, way, count, self.setting.closed)
            .map(|it| it.0)
    }
}
