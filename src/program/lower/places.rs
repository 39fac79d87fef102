//! Expressions that find pits: rows, neighbours, runs, and what is counted over them.

use super::terms::Term;
use super::{Lowered, Lowerer};
use crate::board::{Cell, Grid, PitList, PitSet, Player};
use crate::diagnostic::Span;
use crate::program::{Bounds, Counts, FixedPits, Kind, NOTHING, Pits, Test, Value};
use crate::syntax::ast::{Expr, ExprKind, Prefix};
use crate::text::words::count;

impl Lowerer<'_> {
    pub(super) fn pit_name(&mut self, name: &str, span: Span) -> Lowered<Term> {
        let grid = self.table(span)?.grid;
        let Some(pit) = grid.pit_named(name) else {
            let help = format!("the pits are {}", grid.name_ranges());
            return self.fail(span, format!("this board has no pit `{name}`"), &help);
        };
        Ok(Term::Single(Kind::Pit, Value::Fixed(pit.0.into())))
    }

    /// `row` counts from the player's edge, from 0.
    pub(super) fn row(&mut self, player: Value, row: i64, span: Span) -> Lowered<Term> {
        let table = self.table(span)?;
        let (grid, present) = (table.grid, table.tracks.pits);
        if !(0..grid.rows as i64).contains(&row) {
            return self.fail(span, format!("the board has {}", count(grid.rows, "row")), "");
        }
        let pits = |player| grid.row(player, row as usize).into_iter();
        let pits = |player| pits(player).filter(|&pit| present.contains(pit)).collect();
        Ok(Term::Pits(Pits::of_player(player, Player::BOTH.map(pits))))
    }

    pub(super) fn prefixed(&mut self, prefix: Prefix, operand: &Expr) -> Lowered<Term> {
        let number = |value| Term::Single(Kind::Number, value);
        let player = |value| Term::Single(Kind::Player, value);
        let table = self.table(operand.span)?;
        let (grid, present) = (table.grid, table.tracks.pits);
        Ok(match prefix {
            Prefix::SeedsIn => number(seeds_in(self.places(operand)?)),
            Prefix::PitsIn => {
                let pits = self.pits(operand)?;
                number(match pits.by_mover() {
                    Some(lists) => Value::each(lists.map(|list| list.len() as i32)),
                    None => Value::Count(Box::new(pits)),
                })
            }
            Prefix::ColumnOf => match self.term(operand)? {
                Term::Single(Kind::Pit, pit) => {
                    number(pit.lookup(per_pit(grid, |pit| grid.number(pit) as i32), 0))
                }
                _ => {
                    let help = "`number of pits in …` counts pits, and `seeds in …` counts seeds";
                    return self.fail(operand.span, "only one pit has a column", help);
                }
            },
            Prefix::OwnerOf => player(Value::Owner(Box::new(self.pit(operand)?))),
            Prefix::FirstOf => nth(Value::Fixed(1), self.pits(operand)?),
            Prefix::LastOf => nth(Value::Fixed(1), reversed(self.pits(operand)?)),
            Prefix::Reversed => Term::Pits(reversed(self.pits(operand)?)),
            Prefix::Facing => Term::Pits(mapped(grid, present, self.pits(operand)?, Grid::facing)),
            Prefix::Opposite | Prefix::Behind => {
                let find = if prefix == Prefix::Opposite { Grid::opposite } else { Grid::behind };
                match self.term(operand)? {
                    Term::Single(Kind::Pit, pit) => {
                        let found = |pit| find(grid, pit).filter(|&pit| present.contains(pit));
                        let table = per_pit(grid, |pit| Value::cell(found(pit)));
                        Term::Single(Kind::Pit, pit.lookup(table, NOTHING))
                    }
                    group => Term::Pits(mapped(
                        grid,
                        present,
                        self.need_pits(group, operand.span)?,
                        find,
                    )),
                }
            }
        })
    }

    pub(super) fn numbered(&mut self, ranges: &[(Expr, Option<Expr>)], of: &Expr) -> Lowered<Term> {
        let pits = self.pits(of)?;
        let length = pits.by_mover().map(|[south, north]| south.len().max(north.len()) as i32);
        let mut alternatives = Vec::new();
        for (first, last) in ranges {
            let last = last.as_ref().unwrap_or(first);
            for end in [first, last] {
                if let ExprKind::Number(number) = *end.kind
                    && !(1..=length.unwrap_or(i32::MAX)).contains(&number)
                {
                    let help = length.map(|length| format!("they run from 1 to {length}"));
                    let message = format!("there is no pit {number} among these");
                    return self.fail(end.span, message, &help.unwrap_or_default());
                }
            }
            let (least, most) = (self.number(first)?, self.number(last)?);
            if let (Some(least), Some(most)) = (least.fixed(), most.fixed())
                && least > most
                && matches!((&*first.kind, &*last.kind), (ExprKind::Number(_), ExprKind::Number(_)))
            {
                let help = format!("write `reversed pits {most} to {least} of …`");
                return self.fail(first.span.to(last.span), "pits are numbered upwards", &help);
            }
            alternatives.push(Bounds { least, most, parity: None });
        }
        if let [(_, None)] = ranges {
            return Ok(nth(alternatives.remove(0).least, pits));
        }
        let counts = Counts::new(alternatives);
        if counts.small.is_none() {
            return Ok(Term::Pits(Pits::Numbered(Box::new(counts), Box::new(pits))));
        }
        let pick = |list: PitList| {
            let wanted = |&(number, _): &(i32, Cell)| counts.fixed_answer(number) == Some(true);
            (1..).zip(list).filter(wanted).map(|(_, pit)| pit).collect()
        };
        Ok(Term::Pits(pits.changed(pick, |pits| Pits::Numbered(Box::new(counts.clone()), pits))))
    }

    pub(super) fn step(&mut self, count: Option<&Expr>, way: &Expr, from: &Expr) -> Lowered<Term> {
        let count = Box::new(count.map_or(Ok(Value::Fixed(1)), |count| self.number(count))?);
        let (way, from) = (self.value(way, &Kind::Way), self.pit(from));
        let step = Value::Step { count, way: Box::new(way?), from: Box::new(from?) };
        Ok(Term::Single(Kind::Pit, step))
    }

    pub(super) fn run(
        &mut self,
        way: &Expr,
        from: &Expr,
        stride: i32,
        whilst: Option<&Expr>,
    ) -> Lowered<Term> {
        if stride == 0 {
            return self.fail(from.span, "a run must step by at least 1", "");
        }
        let (way, from) = (self.value(way, &Kind::Way), self.pit(from));
        let whilst =
            whilst.map_or(Ok(Test::Fixed(true)), |it| self.for_every_pit(|me| me.test(it)));
        let (way, from, whilst) = (Box::new(way?), Box::new(from?), Box::new(whilst?));
        Ok(Term::Pits(Pits::Run { way, from, stride, whilst }))
    }
}

pub(super) fn seeds_in(places: Pits) -> Value {
    match places {
        Pits::One(place) => Value::SeedsAt(place),
        group => Value::SeedsIn(Box::new(group)),
    }
}

fn per_pit<T>(grid: Grid, entry: impl Fn(Cell) -> T) -> Box<[T]> {
    (0..grid.pits()).map(|index| entry(Cell(index as u8))).collect()
}

fn nth(number: Value, pits: Pits) -> Term {
    let pit = match (number.fixed(), pits.by_mover()) {
        (Some(number), Some(lists)) => {
            let index = (number as usize).wrapping_sub(1);
            Value::each(lists.map(|list| Value::cell(list.get(index).copied())))
        }
        _ => Value::Nth(Box::new(number), Box::new(pits)),
    };
    Term::Single(Kind::Pit, pit)
}

fn reversed(pits: Pits) -> Pits {
    pits.changed(|list| list.into_iter().rev().collect(), Pits::Reversed)
}

fn mapped<I>(grid: Grid, present: PitSet, pits: Pits, image: fn(Grid, Cell) -> I) -> Pits
where
    I: IntoIterator<Item = Cell>,
{
    let table = per_pit(grid, |pit| {
        let found = image(grid, pit).into_iter().filter(|&pit| present.contains(pit));
        FixedPits::from(found.collect::<PitList>())
    });
    pits.changed(|list| FixedPits::images(&table, &list), |pits| Pits::Mapped(table.clone(), pits))
}

impl FixedPits {
    /// The table's entries for these pits, in order and each once.
    pub(crate) fn images(table: &[FixedPits], pits: &[Cell]) -> PitList {
        let mut images = PitList::new();
        for &image in pits.iter().flat_map(|pit| &table[pit.index()].list) {
            if !images.contains(&image) {
                images.push(image);
            }
        }
        images
    }
}
