//! Lowers what every game declares: board, tracks, set-up and sowing. Assembles the program.

use super::places::seeds_in;
use super::{Context, Lowered, Lowerer, Reported};
use crate::board::{ByPlayer, Cell, Grid, PitList, PitSet, Player, Tracks, Way};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::Declaration;
use crate::model::expr::Expr;
use crate::program::{Fact, Mark, Pits, Program, Table, Test, Type, Value, Variable};
use crate::syntax::ast::{Memory, MemoryKind, Sowing, Start, Word};
use crate::syntax::moment::Moment;
use crate::text::words::count;

/// The declaration of one kind, if the model has it.
macro_rules! declared {
    ($lowerer:expr, $pattern:pat => $parts:expr) => {
        $lowerer.model.declarations.iter().find_map(|declaration| match &declaration.item {
            $pattern => Some(($parts, declaration.span)),
            _ => None,
        })
    };
}

impl<'a> Lowerer<'a> {
    pub(super) fn program(&mut self) -> Lowered<Program> {
        let model = self.model;
        let sowing = declared!(self, Declaration::Sow(sowing) => sowing).ok_or(Reported);
        let start = declared!(self, Declaration::Start(start) => start).ok_or(Reported);
        let table = self.set_table(sowing.ok());
        if table.is_err() {
            // Any board will do for finding the other mistakes.
            self.table
                .get_or_insert_with(|| bare_table(Grid { rows: 2, columns: 26 }, false, None));
        }
        let start = start
            .and_then(|(start, span)| table.and(Ok(())).and_then(|()| self.start(start, span)));
        self.memories();

        self.context = Context::Position;
        let before = self.steps;
        let score = self.score();
        self.score_steps = self.steps - before + 1;
        let play_from = match declared!(self, Declaration::PlayFrom(pits) => pits) {
            Some((pits, _)) => self.pits(pits),
            None => self.side(Value::MOVER, Span::default()),
        };
        let sowing = sowing.and_then(|(sowing, _)| self.sowing(sowing));

        let (mut rules, mut filters) = (Vec::new(), Vec::new());
        let mut schedule = [const { Vec::new() }; Moment::ALL.len()];
        for (id, written) in model.rules.iter().enumerate() {
            let filters_before = filters.len();
            let rule = self.rule(&written.item, id, &mut filters);
            if !rule.guard.is(false) && (!rule.body.is_empty() || filters.len() > filters_before) {
                schedule[written.item.moment as usize].push(id);
            }
            self.check_steps(rule.span);
            rules.push(rule);
        }
        self.check_steps(Span::default());
        for (at, definition) in model.definitions.iter().enumerate() {
            let check = |it: &mut Self| it.of_pit(|it| it.definition(at, definition.span));
            let _ = self.unless_dead(true, |it| it.within(Context::Anywhere, check));
        }

        table?;
        let (way, skips, dropping) = sowing?;
        Ok(Program {
            table: self.table.clone().ok_or(Reported)?,
            start: start?,
            play_from: play_from?,
            way,
            skips,
            dropping,
            score: score?,
            rules,
            schedule,
            filters,
            variables: self.variables.clone(),
            marks: self.marks.clone(),
            uses: self.uses,
        })
    }

    fn check_steps(&mut self, span: Span) {
        if self.steps > limits::RULE_STEPS {
            let message =
                format!("these rules could take over {} steps at once", limits::RULE_STEPS);
            let help = "nest fewer of `where`, `while`, `every pit`, `for each` and `repeat`";
            let _: Lowered<()> = self.fail(span, message, help);
            self.steps = 0;
        }
    }

    fn set_table(&mut self, sowing: Option<(&Sowing<Expr>, Span)>) -> Lowered<()> {
        let board = declared!(self, Declaration::Board { rows, columns, store_on_right } => (rows, columns, *store_on_right));
        let ((rows, columns, store_on_right), span) = board.ok_or(Reported)?;
        let (rows, columns) = (self.fixed_number(rows), self.fixed_number(columns));
        let (rows, columns) = (i64::from(rows?), i64::from(columns?));
        if !(1..=limits::ROWS as i64).contains(&rows)
            || !(1..=limits::PITS as i64).contains(&(rows * columns))
        {
            let help =
                format!("it may have 1 to {} rows, and 1 to {} pits", limits::ROWS, limits::PITS);
            return self.fail(
                span,
                format!("a board of {rows} x {columns} is not possible"),
                &help,
            );
        }
        let grid = Grid { rows: rows as usize, columns: columns as usize };
        let solitaire = match declared!(self, Declaration::Players(players) => *players) {
            None | Some((2, _)) => false,
            Some((1, _)) => true,
            Some((_, span)) => return self.fail(span, "a game has 1 or 2 players", ""),
        };
        let mut table = bare_table(grid, solitaire, store_on_right);
        self.table = Some(table.clone());

        let usual = |find: fn(Grid, Player) -> Option<PitList>| {
            ByPlayer::new(|it| find(grid, it)).transpose()
        };
        let sides = match declared!(self, Declaration::Side(pits) => pits) {
            Some((pits, _)) => {
                Some(self.pits(pits).and_then(|it| self.fixed_pits(&it, pits.span))?)
            }
            None if solitaire => Some(table.tracks.orders.clone()),
            None => usual(Tracks::usual_side).filter(|_| grid.rows > 1),
        };
        let Some(sides) = sides else {
            let help = "add a line such as: side own outer row and own inner row";
            return self.fail(span, "on this board the ruleset must say whose the pits are", help);
        };
        table.sides = sides;
        self.table = Some(table.clone());

        let circuits = match declared!(self, Declaration::Track(pits) => pits) {
            Some((pits, _)) => {
                Some(self.pits(pits).and_then(|it| self.fixed_pits(&it, pits.span))?)
            }
            None => usual(Tracks::usual_circuit),
        };
        let Some(mut circuits) = circuits else {
            let help = "list its pits anticlockwise, as in: track own row 1 and reversed own row 2";
            return self.fail(span, "on this board the ruleset must give the track", help);
        };
        if let Some((sowing, span)) = sowing.filter(|(sowing, _)| sowing.own_store) {
            let Some(on_right) = store_on_right else {
                let help =
                    "end the `board` line with `, store on the right` or `, store on the left`";
                return self.fail(
                    span,
                    "the ruleset does not say where a player's store lies",
                    help,
                );
            };
            for player in Player::ALL {
                let circuit = &mut circuits[player];
                add_store(circuit, grid, player, on_right);
                if sowing.other_store {
                    add_store(circuit, grid, player.opponent(), on_right);
                }
            }
        }
        let is_sowable = |cell: &Cell| cell.is_pit() || cell.store_owner().is_some();
        if circuits.iter().any(|it| !it.iter().all(is_sowable) || !it.iter().any(|it| it.is_pit()))
        {
            let span = self.model.declaration("track").map_or(span, |track| track.span);
            return self.fail(span, "a track is one pit or more, and perhaps stores", "");
        }
        table.tracks = Tracks::new(circuits);
        if solitaire {
            table.sides[Player::North].clear();
        }
        table.sides.iter_mut().for_each(|side| side.retain(|pit| table.tracks.pits.contains(*pit)));
        if table.sides[Player::South].iter().any(|pit| table.sides[Player::North].contains(pit)) {
            let span = self.model.declaration("side").map_or(span, |side| side.span);
            let help = "if either player may move from any pit, write `play from board`";
            return self.fail(span, "a pit cannot be on both players' sides", help);
        }
        self.table = Some(table);
        Ok(())
    }

    fn fixed_pits(&mut self, pits: &Pits, span: Span) -> Lowered<ByPlayer<PitList>> {
        let help = "use rows, pits' names and numbers, `and`, `except` and `reversed`";
        pits.by_mover().map_or_else(|| self.fail(span, "these pits must be fixed", help), Ok)
    }

    fn start(&mut self, start: &Start<Expr>, span: Span) -> Lowered<[u16; Cell::COUNT]> {
        let table = self.table(span)?.clone();
        let mut seeds = [0_i64; Cell::COUNT];
        if start.fillings.is_empty() || !start.picture.is_empty() {
            self.picture(&start.picture, span, &table, &mut seeds)?;
        }
        for filling in &start.fillings {
            let amount = self.fixed_number(&filling.seeds)?;
            let places = match &filling.place {
                Some(place) => self.pits(place).and_then(|it| self.fixed_pits(&it, place.span))?,
                None => table.tracks.orders.clone(),
            };
            if amount < 0 {
                return self.fail(filling.seeds.span, "a pit cannot hold fewer than no seeds", "");
            } else if !filling.per_pit && places[Player::South].len() > 1 {
                let help = "write `per pit in`, as in `start 2 per pit in own outer row`";
                return self.fail(filling.seeds.span, "is this for each of these pits?", help);
            }
            for place in table.players().iter().flat_map(|&player| &places[player]) {
                seeds[place.index()] = amount.into();
            }
        }
        let total: i64 = seeds.iter().sum();
        if !(1..=limits::SEEDS as i64).contains(&total) {
            let help = format!("a game has 1 to {} seeds", limits::SEEDS);
            return self.fail(span, format!("this set-up has {total} seeds"), &help);
        }
        Ok(seeds.map(|seeds| seeds as u16))
    }

    fn picture(
        &mut self,
        rows: &[Word],
        span: Span,
        table: &Table,
        seeds: &mut [i64],
    ) -> Lowered<()> {
        let grid = table.grid;
        if rows.len() != grid.rows {
            let message =
                format!("{} of counts should be drawn under this", count(grid.rows, "row"));
            return self.fail(span, message, "or say it in words, as in `start 4 per pit`");
        }
        for (row, line) in rows.iter().rev().enumerate() {
            let read = |(column, text): (usize, &str)| {
                let pit = grid.at(row, column)?;
                let is_there = table.tracks.pits.contains(pit);
                let count =
                    if is_there { text.parse::<u32>().ok() } else { (text == ".").then_some(0) };
                Some((pit, count?))
            };
            let counts: Option<Vec<_>> = line.text.split(' ').enumerate().map(read).collect();
            let Some(counts) = counts.filter(|counts| counts.len() == grid.columns) else {
                let message = format!("this row should be {}", count(grid.columns, "count"));
                return self.fail(
                    line.span,
                    message,
                    "put spaces between them, and `.` for no pit",
                );
            };
            counts.into_iter().for_each(|(pit, count)| seeds[pit.index()] = count.into());
        }
        Ok(())
    }

    fn memories(&mut self) {
        for memory in &self.model.memories {
            let (Memory { kind, first, lifetime, .. }, name) =
                (&memory.item, &memory.item.name.text);
            if let (Some(first), false) = (first, *kind == MemoryKind::Mark) {
                let each_player = *kind == MemoryKind::ValueForEachPlayer;
                let owners = if each_player { &Player::ALL.map(Some)[..] } else { &[None] };
                for (&owner, value) in
                    owners.iter().zip(self.first_value(first, each_player).into_iter().flatten())
                {
                    let (name, kind) = (name.clone(), first.ty.clone());
                    self.variables.push(Variable {
                        name,
                        kind,
                        owner,
                        first: value,
                        lifetime: *lifetime,
                    });
                }
            } else {
                let pits = first
                    .iter()
                    .map(|it| self.pits(it).and_then(|pits| self.fixed_pits(&pits, it.span)));
                let first: PitSet = pits.flatten().flatten().flatten().collect();
                self.marks.push(Mark { name: name.clone(), first, lifetime: *lifetime });
            }
            if self.variables.len() > limits::VARIABLES || self.marks.len() > limits::MARKS {
                let (values, marks) = (limits::VARIABLES, limits::MARKS);
                let message =
                    format!("a ruleset may have {values} remembered values and {marks} marks");
                let _: Lowered<()> =
                    self.fail(memory.span, message, "a value for each player counts twice");
            }
        }
    }

    fn first_value(&mut self, first: &Expr, each_player: bool) -> Lowered<ByPlayer<i16>> {
        let small = |values: ByPlayer<i32>| values.map(|it| i16::try_from(it).ok()).transpose();
        if !first.ty.is_group()
            && first.ty != Type::Heap
            && let Some(firsts) = self.value(first)?.by_mover().and_then(small)
            && (each_player || firsts == ByPlayer::all(firsts[Player::South]))
        {
            return Ok(firsts);
        }
        let help = "give a number up to 32767, `true`, `false`, a player, a direction, a pit, or \
                    words as in `opening or middle`; for a group of pits use `mark`";
        self.fail(first.span, "this cannot be a remembered value's first value", help)
    }

    fn score(&mut self) -> Lowered<Value> {
        let Some((score, _)) = declared!(self, Declaration::Score(score) => score) else {
            return Ok(Value::SeedsAt(Box::new(Value::MOVER.heap(Cell::store))));
        };
        if score.ty == Type::Number { self.value(score) } else { self.pits(score).map(seeds_in) }
    }

    /// The direction, the pits that are skipped, and the seeds to a pit.
    fn sowing(&mut self, sowing: &Sowing<Expr>) -> Lowered<(Value, Option<Test>, Option<Value>)> {
        let way =
            self.within(Context::Rule(Moment::OnStarting), |it| it.way_or_choice(&sowing.way));
        if let Ok(way) = &way {
            self.usual_way = way.fixed().and_then(|way| Way::BOTH.get(way as usize).copied());
            self.uses.asks_early |= way.may_be_either_way();
            self.uses.asks_from_pits |= way.may_be_either_way();
        }
        self.context = Context::Rule(Moment::OnDropping);
        let skips: Vec<_> = sowing.skips.iter().map(|pits| self.pits(pits)).collect();
        let dropping = sowing.dropping.as_ref().map(|seeds| self.of_pit(|it| it.value(seeds)));
        let skips = skips.into_iter().collect::<Lowered<Vec<_>>>()?.into_iter();
        let skips = skips.map(|pits| Test::In(Value::Fact(Fact::Pit), pits)).reduce(Test::or);
        Ok((way?, skips, dropping.transpose()?))
    }
}

/// A table on which every pit of the grid exists, and is nobody's.
fn bare_table(grid: Grid, solitaire: bool, store_on_right: Option<bool>) -> Table {
    let pits = |player| (0..grid.rows).flat_map(|row| grid.row(player, row)).collect();
    let tracks = Tracks::new(ByPlayer::new(pits));
    Table { grid, tracks, sides: Default::default(), solitaire, store_on_right }
}

/// Puts a player's store at one end of their outer row.
fn add_store(circuit: &mut PitList, grid: Grid, player: Player, on_right: bool) {
    let row = grid.row(player, 0);
    let mut in_row = (0..circuit.len()).filter(|&index| row.contains(&circuit[index]));
    let index = if on_right { in_row.next_back().map(|index| index + 1) } else { in_row.next() };
    if let Some(index) = index.filter(|_| !circuit.contains(&Cell::store(player))) {
        circuit.insert(index, Cell::store(player));
    }
}
