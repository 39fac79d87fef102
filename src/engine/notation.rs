//! Positions as text: Oware Game Notation, extended to other boards and to all that a game remembers.
//!
//! The counts come first, then `name=value` for whatever differs from what the counts suggest.

use super::event::Unobserved;
use super::fields::{Field, fields};
use super::position::Position;
use super::race::Rival;
use crate::board::{ByPlayer, Cell, PitSet, Player};
use crate::diagnostic::Problem;
use crate::limits;
use crate::program::Program;
use crate::text::decode::plain;
use crate::text::words::{count, did_you_mean, list, one_of, quoted};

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
        let (grid, uses) = (program.table.grid, program.uses);
        for &player in grid.seats() {
            position.seeds[Cell::store(player).index()] = stores[player];
        }
        if position.seeds != first.seeds {
            (position.moves, position.race) = (uses.moves, None);
            position.turns[..grid.seats].fill(uses.turns);
            position.last_mover =
                uses.last_mover.then_some(mover.later(grid.seats - 1, grid.seats));
            for reserve in grid.reserves() {
                position.seeds[reserve.index()] = 0;
            }
        }
        position
    }

    pub(crate) fn stores(&self, program: &Program) -> ByPlayer<u16> {
        ByPlayer::new(program.table.grid.seats, |player| self.at(Cell::store(player)))
    }

    /// Refuses a position that no game under this ruleset could hold.
    pub(crate) fn validate(&self, program: &Program) -> Result<(), Problem> {
        let table = &program.table;
        let is_stray = |&pit: &Cell| self.at(pit) > 0 && !table.tracks.pits.contains(pit);
        let is_lost = |&(_, at): &(u8, Cell)| {
            self.specials(program).filter(|it| it.1 == at).count() > self.at(at).into()
        };
        let waits_at = if let Some(Rival::Sowing(hand)) = self.race { Some(hand.at) } else { None };
        let fault = if self.total() > limits::SEEDS as i32 {
            format!("a position may hold at most {} seeds", limits::SEEDS)
        } else if let Some(pit) = (0..table.grid.pits() as u8).map(Cell).find(is_stray) {
            format!("there is no pit at {} to hold seeds", table.grid.name(pit))
        } else if let Some((kind, at)) = self.specials(program).find(is_lost) {
            let (name, at) = (&program.kinds[usize::from(kind)].name, table.grid.name(at));
            format!(
                "{at} holds too few seeds to have a `{name}`; say where each lies, as in `{name}=south.store,…`"
            )
        } else if waits_at == Some(Cell::OTHER_HAND)
            || waits_at.is_some() != (self.at(Cell::OTHER_HAND) > 0)
        {
            "a hand that waits in a race needs both its seeds and its place, as in `race.hand=7 race.after=C`".into()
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

/// A pit's count, with the claimant's initial if it is claimed and `x` if it is closed.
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
    let (stores, mover) = (position.stores(program), position.mover.initial());
    let counts = format!("{}{between}{stores}-{mover}", rows.join(between));
    extras(program, position).into_iter().fold(counts, |text, extra| format!("{text} {extra}"))
}

/// `name=value` for each field that the counts alone would get wrong.
pub(crate) fn extras(program: &Program, position: &Position) -> Vec<String> {
    let pits = &position.seeds[..program.table.grid.pits()];
    let suggested = Position::suggested(program, pits, position.stores(program), position.mover);
    let differing = fields(program).into_iter().filter_map(|(name, field)| {
        let value = field.write(program, position);
        (value != field.write(program, &suggested)).then(|| format!("{name}={value}"))
    });
    differing.collect()
}

/// All that a position holds beyond its seeds, claims and mover, as its text would have each part.
pub(crate) fn memory(program: &Program, position: &Position) -> Vec<(String, String)> {
    let kept = fields(program).into_iter().filter(|it| {
        !matches!(it.1, Field::BetweenMoves | Field::Seeds(Cell::HAND | Cell::OUT))
            && !it.0.starts_with("race.")
    });
    kept.map(|(name, field)| (name, field.write(program, position))).collect()
}

pub(crate) fn read(program: &Program, text: &str) -> Result<Position, Problem> {
    let (position, _) = read_stated(program, text)?;
    position.validate(program).map(|()| position)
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
        let movers = list(grid.seats().iter().map(|it| it.initial()), "or");
        let stores = if grid.seats == 2 { "both stores" } else { "each player's store" };
        format!("give pits {}, {stores}, and {movers} to move, as in {example}", grid.name_ranges())
    };
    let wrong = |message: String| Problem::new(message).with_help(shape());
    let wanted = grid.pits() + grid.seats + 1;
    if parts.len() != wanted {
        let found = count(parts.len(), "part");
        return Err(wrong(format!("this position has {found}, and the board needs {wanted}")));
    }
    let ((pits, stores), mover) = (parts[..wanted - 1].split_at(grid.pits()), parts[wanted - 1]);
    let Some(&mover) = grid.seats().iter().find(|it| it.initial().eq_ignore_ascii_case(mover))
    else {
        return Err(wrong(format!("{} is not a side to move", quoted(mover))));
    };
    let number = |text: &str| {
        let seeds = if text == "." { Some(0) } else { text.parse::<u16>().ok() };
        seeds.ok_or_else(|| {
            wrong(format!("{} is not a count of up to {} seeds", quoted(text), limits::SEEDS))
        })
    };

    let mut seeds = vec![0; grid.pits()];
    let (mut claims, mut closed) = ([PitSet::NONE; Player::MOST], PitSet::NONE);
    for (pit, text) in grid.named_rows().into_iter().flatten().zip(pits) {
        let text = text.to_lowercase();
        let open = text.strip_suffix('x').inspect(|_| closed.insert(pit)).unwrap_or(&text);
        let claimed = |player: Player| Some((player, open.strip_suffix(&player.word()[..1])?));
        let claim = grid.seats().iter().copied().find_map(claimed);
        claim.inspect(|(player, _)| claims[*player].insert(pit));
        seeds[pit.index()] = number(claim.map_or(open, |(_, digits)| digits))?;
    }
    let stores = stores.iter().map(|it| number(it)).collect::<Result<Vec<_>, _>>()?;
    let suggested = Position::suggested(
        program,
        &seeds,
        ByPlayer::new(grid.seats, |it| stores[it.index()]),
        mover,
    );
    let mut position = Position { claims, closed, ..suggested };
    let name = |extra: &str| extra.split('=').next().unwrap_or_default().to_lowercase();
    let mut named = rustc_hash::FxHashMap::default();
    // A repeat with the same value says nothing new.
    let mut is_changed = |it: &str| {
        named.insert(name(it), it.to_lowercase()).is_some_and(|old| old != it.to_lowercase())
    };
    if let Some(extra) = extras.iter().find(|it| is_changed(it)) {
        return Err(Problem::new(format!("this position gives {} twice", quoted(&name(extra)))));
    }
    let stated = extras.iter().map(|extra| read_extra(program, extra, &mut position));
    let stated = stated.collect::<Result<_, _>>()?;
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
    // Where special seeds lie need not be stated, as it must in a position to play from.
    if program.kinds.is_empty() {
        stated.validate(program)?;
    }
    let pits = ..program.table.grid.pits();
    Ok(stated.seeds[pits] == actual.seeds[pits]
        && (stated.claims, stated.closed) == (actual.claims, actual.closed)
        && (!is_whole
            || (stated.stores(program), stated.mover) == (actual.stores(program), actual.mover))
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
