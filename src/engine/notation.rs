//! Positions as text: Oware Game Notation, extended to other boards and to all that a game remembers.
//!
//! The counts come first, then `name=value` for whatever differs from what the counts suggest.

use super::event::Unobserved;
use super::position::Position;
use crate::board::{ByPlayer, Cell, PitSet, Player, Way};
use crate::diagnostic::Problem;
use crate::limits;
use crate::program::{NOTHING, Program, Type};
use crate::syntax::moment::Moment;
use crate::text::decode::plain;
use crate::text::words::{count, did_you_mean, one_of, quoted};

const DUE_OR_DONE: [&str; 2] = ["due", "done"];

/// A part of a position beyond its pits, stores and mover.
#[derive(Clone, Copy)]
enum Field {
    Seeds(Cell),
    Side(Player),
    Mark(usize),
    Variable(usize),
    Round,
    Move,
    Turn(Player),
    LastMover,
    Starter,
    BetweenMoves,
}

fn fields(program: &Program) -> Vec<(String, Field)> {
    let uses = program.uses;
    let mut fields = Vec::new();
    let mut add = |used: bool, owner: Option<Player>, name: &str, field| {
        let owner = owner.map(|player| format!("{}.", player.word())).unwrap_or_default();
        fields.extend(used.then(|| (owner + name, field)));
    };
    add(uses.rounds, None, "round", Field::Round);
    add(uses.moves > 0, None, "move", Field::Move);
    for player in Player::ALL {
        add(uses.turns > 0, Some(player), "turn", Field::Turn(player));
        add(uses.reserves, Some(player), "reserve", Field::Seeds(Cell::reserve(player)));
        add(uses.giving, Some(player), "side", Field::Side(player));
    }
    add(uses.last_mover, None, "last_mover", Field::LastMover);
    add(uses.starter, None, "starter", Field::Starter);
    for (index, mark) in program.marks.iter().enumerate() {
        add(true, None, &mark.name, Field::Mark(index));
    }
    for (slot, variable) in program.variables.iter().enumerate() {
        add(true, variable.owner, &variable.name, Field::Variable(slot));
    }
    add(!program.at(Moment::BetweenMoves).is_empty(), None, "between.moves", Field::BetweenMoves);
    add(true, None, "out", Field::Seeds(Cell::OUT));
    add(true, None, "hand", Field::Seeds(Cell::HAND));
    fields
}

impl Position {
    /// What bare counts stand for: the start if they look like it, and else a game past its opening.
    pub(crate) fn suggested(
        program: &Program,
        pits: &[u16],
        stores: ByPlayer<u16>,
        mover: Player,
    ) -> Position {
        let (first, _) = Position::first(program, &mut Unobserved);
        let mut position = Position { mover, ..first };
        position.seeds[..pits.len()].copy_from_slice(pits);
        for player in Player::ALL {
            position.seeds[Cell::store(player).index()] = stores[player];
        }
        if position.seeds != first.seeds {
            let uses = program.uses;
            (position.moves, position.turns) = (uses.moves, ByPlayer::all(uses.turns));
            position.last_mover = uses.last_mover.then_some(mover.opponent());
            for player in Player::ALL {
                position.seeds[Cell::reserve(player).index()] = 0;
            }
        }
        position
    }

    pub(crate) fn stores(&self) -> ByPlayer<u16> {
        ByPlayer::new(|player| self.at(Cell::store(player)))
    }

    /// Refuses a position that no game under this ruleset could hold.
    pub(crate) fn validate(&self, program: &Program) -> Result<(), Problem> {
        let table = &program.table;
        let is_stray = |&pit: &Cell| self.at(pit) > 0 && !table.tracks.pits.contains(pit);
        let fault = if self.total() > limits::SEEDS as i32 {
            format!("a position may hold at most {} seeds", limits::SEEDS)
        } else if let Some(pit) = (0..table.grid.pits() as u8).map(Cell).find(is_stray) {
            format!("there is no pit at {} to hold seeds", table.grid.name(pit))
        } else if !(self.sides[Player::South] & self.sides[Player::North]).is_empty() {
            "a pit is on both players' sides".into()
        } else if !self.claimed().is_empty() && !program.uses.claims {
            "pits are never claimed in this game".into()
        } else if !self.closed.is_empty() && !program.uses.closing {
            "pits are never closed in this game".into()
        } else if table.solitaire && self.mover == Player::North {
            "in a solitaire only South moves".into()
        } else if self.at(Cell::HAND) > 0 {
            "this position is in the middle of a move, with seeds in hand".into()
        } else {
            return Ok(());
        };
        Err(Problem::new(fault))
    }
}

/// A pit's count, with `s` or `n` if it is claimed and `x` if it is closed.
pub(crate) fn pit_text(position: &Position, pit: Cell) -> String {
    let claim = position.claimant(pit).map_or("", |player| &player.word()[..1]);
    let closed = if position.closed.contains(pit) { "x" } else { "" };
    format!("{}{claim}{closed}", position.at(pit))
}

pub(crate) fn write(program: &Program, position: &Position) -> String {
    let grid = program.table.grid;
    let row =
        |row: &[Cell]| row.iter().map(|&pit| pit_text(position, pit)).collect::<Vec<_>>().join("-");
    let rows: Vec<_> = grid.named_rows().iter().map(|pits| row(pits)).collect();
    let between = if grid.rows > 2 { "/" } else { "-" };
    let (ByPlayer([south, north]), mover) = (position.stores(), ["S", "N"][position.mover.index()]);
    let counts = format!("{}{between}{south}-{north}-{mover}", rows.join(between));
    extras(program, position).into_iter().fold(counts, |text, extra| format!("{text} {extra}"))
}

/// `name=value` for each field that the counts alone would get wrong.
pub(crate) fn extras(program: &Program, position: &Position) -> Vec<String> {
    let pits = &position.seeds[..program.table.grid.pits()];
    let suggested = Position::suggested(program, pits, position.stores(), position.mover);
    let differing = fields(program).into_iter().filter_map(|(name, field)| {
        let value = field.write(program, position);
        (value != field.write(program, &suggested)).then(|| format!("{name}={value}"))
    });
    differing.collect()
}

pub(crate) fn read(program: &Program, text: &str) -> Result<Position, Problem> {
    read_stated(program, text).map(|(position, _)| position)
}

/// Reads a position, and names the fields that the text states.
fn read_stated(program: &Program, text: &str) -> Result<(Position, Vec<Field>), Problem> {
    let grid = program.table.grid;
    let text: String = text.chars().map(plain).collect();
    let (extras, counts): (Vec<_>, Vec<_>) =
        text.split_whitespace().partition(|it| it.contains('='));
    let counts = counts
        .join(" ")
        .replace(" -", "-")
        .replace("- ", "-")
        .replace(" /", "/")
        .replace("/ ", "/");
    let parts: Vec<&str> = counts.split(['-', '/', ' ']).collect();
    let shape = || {
        let example = write(program, &Position::first(program, &mut Unobserved).0);
        format!(
            "give pits {}, both stores, and S or N to move, as in {example}",
            grid.name_ranges()
        )
    };
    let wrong = |message: String| Problem::new(message).with_help(shape());
    let (pits, south, north, mover) = match &parts[..] {
        [pits @ .., south, north, mover] if pits.len() == grid.pits() => {
            (pits, south, north, mover)
        }
        _ => {
            let (wanted, found) = (grid.pits() + 3, count(parts.len(), "part"));
            return Err(wrong(format!("this position has {found}, and the board needs {wanted}")));
        }
    };
    let mover = match mover.to_lowercase().as_str() {
        "s" => Player::South,
        "n" => Player::North,
        _ => return Err(wrong(format!("{} is not a side to move", quoted(mover)))),
    };
    let number = |text: &str| {
        let seeds = if text == "." { Some(0) } else { text.parse::<u16>().ok() };
        seeds.ok_or_else(|| {
            wrong(format!("{} is not a count of up to {} seeds", quoted(text), limits::SEEDS))
        })
    };

    let mut seeds = vec![0; grid.pits()];
    let (mut claims, mut closed) = (ByPlayer::all(PitSet::NONE), PitSet::NONE);
    for (pit, text) in grid.named_rows().into_iter().flatten().zip(pits) {
        let text = text.to_lowercase();
        let open = text.strip_suffix('x').inspect(|_| closed.insert(pit)).unwrap_or(&text);
        let claimed = |player: Player| Some((player, open.strip_suffix(&player.word()[..1])?));
        let claim = Player::ALL.into_iter().find_map(claimed);
        claim.inspect(|(player, _)| claims[*player].insert(pit));
        seeds[pit.index()] = number(claim.map_or(open, |(_, digits)| digits))?;
    }
    let suggested =
        Position::suggested(program, &seeds, ByPlayer([number(south)?, number(north)?]), mover);
    let mut position = Position { claims, closed, ..suggested };
    let stated = extras.iter().map(|extra| read_extra(program, extra, &mut position));
    let stated = stated.collect::<Result<_, _>>()?;
    position.validate(program)?;
    Ok((position, stated))
}

/// Whether a position has these counts, claims, closed pits and stated fields, and if `is_whole` these stores and this mover.
pub(crate) fn agrees(
    program: &Program,
    text: &str,
    actual: &Position,
    is_whole: bool,
) -> Result<bool, Problem> {
    let (stated, fields) = read_stated(program, text)?;
    let stated = Position { is_past_between_moves: false, ..stated };
    let pits = ..program.table.grid.pits();
    Ok(stated.seeds[pits] == actual.seeds[pits]
        && (stated.claims, stated.closed) == (actual.claims, actual.closed)
        && (!is_whole || (stated.stores(), stated.mover) == (actual.stores(), actual.mover))
        && fields.iter().all(|field| field.write(program, &stated) == field.write(program, actual)))
}

fn read_extra(program: &Program, extra: &str, position: &mut Position) -> Result<Field, Problem> {
    let (name, value) = extra.split_once('=').unwrap_or_default();
    let fields = fields(program);
    let Some(&(_, field)) = fields.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    else {
        let names = || fields.iter().map(|(name, _)| name.as_str()).filter(|&name| name != "hand");
        let help = format!("{} It can have {}", did_you_mean(name, names()), one_of(names()));
        let message = format!("a position of this game has no {}", quoted(name));
        return Err(Problem::new(message).with_help(help.trim()));
    };
    let help = format!("write it like `{name}={}`", field.write(program, position));
    match field.read(program, value, position) {
        Some(()) => Ok(field),
        None => {
            Err(Problem::new(format!("{} is not a value for `{name}`", quoted(value)))
                .with_help(help))
        }
    }
}

/// A remembered value in words.
pub(crate) fn value_text(program: &Program, kind: &Type, value: i32) -> String {
    match kind {
        Type::Truth => (value == 1).to_string(),
        Type::Player => Player::from_index(value).map_or("nobody", Player::word).into(),
        Type::Way => Way::from_index(value).word().into(),
        Type::Pit => {
            Cell::from_index(value).map_or("nowhere".into(), |it| program.table.grid.name(it))
        }
        Type::Word(words) => words.get(value as usize).cloned().unwrap_or_default(),
        _ => value.to_string(),
    }
}

fn read_value(program: &Program, kind: &Type, text: &str) -> Option<i32> {
    let mut values = match kind {
        Type::Number => return text.parse().ok(),
        Type::Pit if text != "nowhere" => {
            return Some(program.table.grid.pit_named(text)?.0.into());
        }
        Type::Pit => return Some(NOTHING),
        Type::Player => NOTHING..2,
        Type::Word(words) => 0..words.len() as i32,
        _ => 0..2,
    };
    values.find(|&value| value_text(program, kind, value).eq_ignore_ascii_case(text))
}

impl Field {
    fn write(self, program: &Program, position: &Position) -> String {
        let grid = program.table.grid;
        let pits = |set: PitSet| {
            let pits = grid.named_rows().into_iter().flatten().filter(|&pit| set.contains(pit));
            let names: Vec<_> = pits.map(|pit| grid.name(pit)).collect();
            if names.is_empty() { "none".into() } else { names.join(",") }
        };
        match self {
            Field::Seeds(cell) => position.at(cell).to_string(),
            Field::Side(player) => pits(position.sides[player]),
            Field::Mark(mark) => pits(position.marks[mark]),
            Field::Variable(slot) => {
                value_text(program, &program.variables[slot].kind, position.variables[slot].into())
            }
            Field::Round => (u64::from(position.rounds) + 1).to_string(),
            Field::Move => (u32::from(position.moves) + 1).to_string(),
            Field::Turn(player) => (u32::from(position.turns[player]) + 1).to_string(),
            Field::LastMover => position.last_mover.map_or("nobody", Player::word).into(),
            Field::Starter => position.starter.word().into(),
            Field::BetweenMoves => DUE_OR_DONE[usize::from(position.is_past_between_moves)].into(),
        }
    }

    fn read(self, program: &Program, text: &str, position: &mut Position) -> Option<()> {
        let table = &program.table;
        let pit = |name| table.grid.pit_named(name).filter(|&pit| table.tracks.pits.contains(pit));
        let pits =
            || if text == "none" { Some(PitSet::NONE) } else { text.split(',').map(pit).collect() };
        let finished = || u32::try_from(text.parse::<u64>().ok()?.checked_sub(1)?).ok();
        let capped = |cap: u16| Some(finished()?.min(cap.into()) as u16);
        let player = || read_value(program, &Type::Player, text).map(Player::from_index);
        match self {
            Field::Seeds(cell) => position.seeds[cell.index()] = text.parse().ok()?,
            Field::Side(player) => {
                let pits: PitSet = pits()?;
                position.sides = position.sides.map(|side| side - pits);
                position.sides[player] = pits;
            }
            Field::Mark(mark) => position.marks[mark] = pits()?,
            Field::Variable(slot) => {
                let value = read_value(program, &program.variables[slot].kind, text)?;
                position.variables[slot] = value.try_into().ok()?;
            }
            Field::Round => position.rounds = finished()?,
            Field::Move => position.moves = capped(program.uses.moves)?,
            Field::Turn(player) => position.turns[player] = capped(program.uses.turns)?,
            Field::LastMover => position.last_mover = player()?,
            Field::Starter => position.starter = player()??,
            Field::BetweenMoves => {
                let at = DUE_OR_DONE.iter().position(|it| it.eq_ignore_ascii_case(text))?;
                position.is_past_between_moves = at == 1;
            }
        }
        Some(())
    }
}
