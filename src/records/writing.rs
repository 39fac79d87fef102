//! Writes games out, as Oware Game Notation or as engine traces.
//!
//! Each writer takes a game and moves that are legal from it, one after another.

use serde_json::{Map, Value, json};

use super::tags::with_notation;
use super::{movetext, positions};
use crate::board::{ByPlayer, Player, Way};
use crate::diagnostic::Problem;
use crate::engine::position::Position;
use crate::engine::{Game, Move, Outcome};
use crate::limits::GAME_BYTES;
use crate::program::Type;
use crate::text::decode::{plain, size};
use crate::text::words::{count, folded};

/// Aualé writes these tags always, and in this order.
const ROSTER: [&str; 8] = ["Variant", "Event", "Site", "Date", "Round", "South", "North", "Result"];
/// Tags that the game itself gives, whatever an older record said.
const DERIVED: [&str; 6] = ["variant", "result", "fen", "setup", "options", "notation"];
const LINE_WIDTH: usize = 79;
/// A free set-up can offer thousands of moves, which would swamp a trace.
pub(crate) const MOST_LISTED: usize = 100;

/// What a record says beyond its moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub(crate) tags: Vec<(String, String)>,
    /// Each with the number of plies before it, in order.
    pub(crate) comments: Vec<(usize, String)>,
    /// The result of a game that the players ended before the rules did.
    pub(crate) early_result: Option<String>,
}

/// A form in which games are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Oware Game Notation, extended to other boards.
    Ogn,
    /// An engine trace: one line of JSON.
    Trace,
}

impl Form {
    /// Every one of them.
    pub const ALL: &[Form] = &[Form::Ogn, Form::Trace];

    /// Its name, the extension of its files, and what stands between two games.
    pub fn about(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Form::Ogn => ("ogn", "ogn", "\n"),
            Form::Trace => ("trace", "jsonl", ""),
        }
    }

    /// Refuses a game that could not be replayed.
    pub(crate) fn write(
        self,
        start: &Game,
        moves: &[Move],
        remarks: &Remarks,
    ) -> Result<String, Problem> {
        if !can_be_set_up(start) {
            let problem =
                Problem::new("there is no game to save, as it stops before the first move");
            return Err(problem.with_command("`sow show` says why"));
        }
        let text = match self {
            Form::Ogn => Some(ogn(start, moves, remarks)).filter(|it| it.len() < GAME_BYTES),
            Form::Trace => {
                let stated = [("start", traced_position(start))];
                trace(start, &stated, moves, true).or_else(|| trace(start, &stated, moves, false))
            }
        };
        text.ok_or_else(|| {
            let plies = count(moves.len(), "ply");
            Problem::new(format!(
                "a game of {plies} cannot be saved, as it would be over {}",
                size(GAME_BYTES)
            ))
        })
    }
}

/// Whether a start that is also the end comes to the same end when it is read back.
fn can_be_set_up(start: &Game) -> bool {
    let Some(outcome) = start.outcome() else { return true };
    !matches!(outcome, Outcome::CutOff | Outcome::Unsettled(_))
        && Game::from_position(&start.rules, &start.position())
            .is_ok_and(|it| it.outcome() == Some(outcome) && it.now == start.now)
}

fn play(game: &mut Game, ply: &Move) {
    game.play(ply).expect("only legal moves are written");
}

/// The game in the form that Aualé writes, ending in a line end.
pub(crate) fn ogn(start: &Game, moves: &[Move], remarks: &Remarks) -> String {
    let mut comments = remarks.comments.iter().peekable();
    // Aualé keeps one comment a move, and fails on one before the first move.
    let mut comment_after = |plies: usize| {
        let due = std::iter::from_fn(|| comments.next_if(|(after, _)| *after <= plies));
        let words: Vec<_> = due.flat_map(|(_, text)| text.split_whitespace()).collect();
        let comment = words.join(" ").replace('{', "(").replace('}', ")");
        // It must not be read back as a checkpoint.
        if positions::in_comment(&comment).is_some() { format!("note: {comment}") } else { comment }
    };
    let preface = comment_after(0);
    let (mut game, mut words, seats) =
        (start.clone(), Vec::new(), start.program().table.grid.seats);
    for (index, ply) in moves.iter().enumerate() {
        words.extend((index % seats == 0).then(|| format!("{}.", index / seats + 1)));
        let (name, mover) = (game.notation(ply), game.mover());
        let before = game.store(mover);
        play(&mut game, ply);
        words.push(match game.store(mover).saturating_sub(before) {
            0 if ply.origin().is_some() || !movetext::needs_a_mark(&name) => name,
            gain => format!("{name}+{gain}"),
        });
        let comment = comment_after(index + 1);
        if !comment.is_empty() {
            words.extend(format!("{{ {comment} }}").split(' ').map(String::from));
        }
    }
    let result = result(&game).or_else(|| remarks.early_result.clone());
    // Three numbers among the moves could be a turn of three moves.
    words.extend(result.clone().filter(|_| !moves.is_empty() && seats == 2));

    let mut tags = vec![
        ("Variant".to_string(), start.rules.name().to_string()),
        ("Result".into(), result.unwrap_or_else(|| "*".into())),
        ("Options".into(), start.rules.changed_options().join(" ")),
    ];
    tags.extend(with_notation(start.rules.name()).map(|_| ("Notation".into(), "ogn".into())));
    tags.extend((moves.is_empty() || !is_usual(start)).then(|| ("FEN".into(), start.position())));
    tags.extend(
        remarks.tags.iter().filter(|(name, _)| !DERIVED.contains(&&*folded(name))).cloned(),
    );
    tags.push(("Comment".into(), preface));
    tag_lines(tags) + &wrapped(&words)
}

/// Whether a start goes without saying. Aualé reads neither the variant nor the options, and takes
/// any game on its board for one from four seeds a pit.
fn is_usual(start: &Game) -> bool {
    let (rules, board) = (&start.rules, start.board());
    let defaults = rules.model.options.iter().map(|it| (&it.name.text, it.value.to_string()));
    let by_default = || rules.with_options(defaults).map(|it| Game::new(&it).position());
    let misleads_auale = (board.len(), board[0].len()) == (2, 6)
        && (board != [[4; 6]; 2]
            || start.stores().iter().any(|&it| it > 0)
            || start.mover() != Player::South);
    !misleads_auale
        && start.now == Game::new(rules).now
        && (rules.changed().next().is_none() || by_default() == Ok(start.position()))
}

/// In seeds, unless they would not tell who won.
fn result(game: &Game) -> Option<String> {
    let outcome = game.outcome().filter(|outcome| outcome.is_result())?;
    let scores = game.scores();
    let is_telling = scores.leader() == outcome.winner()
        || game.program().table.solitaire && outcome.winner().is_none();
    Some(if is_telling && scores.iter().all(|&score| u16::try_from(score).is_ok()) {
        scores.to_string()
    } else {
        points(outcome.winner(), scores.seats())
    })
}

pub(super) fn points(winner: Option<Player>, seats: usize) -> String {
    winner.map_or("1/2-1/2".into(), |winner| {
        ByPlayer::new(seats, |it| u8::from(it == winner)).to_string()
    })
}

fn tag_lines(tags: Vec<(String, String)>) -> String {
    let mut roster = ROSTER.map(|name| (name.to_string(), None));
    let mut others = std::collections::BTreeMap::<String, String>::new();
    for (name, value) in tags.into_iter().filter(|(_, value)| !value.is_empty()) {
        // At a name with any other sign Aualé stops reading tags, and takes their letters for moves.
        let name = name.replace(|c: char| !c.is_alphanumeric(), "_");
        let usual = match &*folded(&name) {
            "white" | "p1" => "South",
            "black" | "p2" => "North",
            _ => &name,
        };
        match roster.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(usual)) {
            Some((_, slot @ None)) => *slot = Some(value),
            // A tag that came twice would be read as the start of another game.
            Some((known, Some(first))) if known.eq_ignore_ascii_case(&name) => {
                *first += &format!(" {value}")
            }
            _ => {
                let known = others.keys().find(|known| known.to_lowercase() == name.to_lowercase());
                let joined = others.entry(known.cloned().unwrap_or(name)).or_default();
                *joined = format!("{joined} {value}").trim().into();
            }
        }
    }
    let roster = roster.map(|(name, value)| (name, value.unwrap_or_else(|| "?".into())));
    let line = |(name, value): (String, String)| {
        let value =
            value.replace('\\', "\\\\").replace(|c| plain(c) == '"', "\\\"").replace('\n', " ");
        format!("[{name} \"{value}\"]\n")
    };
    roster.into_iter().chain(others).map(line).collect()
}

fn wrapped(words: &[String]) -> String {
    let (mut text, mut room) = (String::new(), 0);
    for word in words {
        let width = word.chars().count();
        text.push(if width < room { ' ' } else { '\n' });
        room = if width < room { room - width - 1 } else { LINE_WIDTH.saturating_sub(width) };
        text.push_str(word);
    }
    if words.is_empty() { text } else { text + "\n" }
}

/// The game as one line of JSON, unless that is too long. A `full` one has more than the moves.
pub(crate) fn trace(
    start: &Game,
    keys: &[(&str, Value)],
    moves: &[Move],
    is_full: bool,
) -> Option<String> {
    let rules = &start.rules;
    let mut text = format!("{{\"game\":{}", json!(rules.name()));
    let options: Map<_, _> =
        rules.changed().map(|it| (it.name.text.clone(), json!(it.value))).collect();
    if !options.is_empty() {
        text += &format!(",\"options\":{}", Value::Object(options));
    }
    text.extend(keys.iter().map(|(key, value)| format!(",\"{key}\":{value}")));
    text += ",\"plies\":[";
    let mut game = start.clone();
    for (index, ply) in moves.iter().enumerate() {
        let mut traced = json!({ "move": traced_move(&game, ply) });
        if is_full {
            traced["player"] = game.mover().index().into();
        }
        if is_full && game.legal_moves().len() <= MOST_LISTED {
            traced["legal"] = game.legal_moves().iter().map(|it| traced_move(&game, it)).collect();
        }
        play(&mut game, ply);
        if is_full {
            (traced["board"], traced["stores"]) = (json!(game.board()), json!(game.stores()));
        }
        text += &format!("{}{traced}", if index == 0 { "" } else { "," });
        if text.len() >= GAME_BYTES {
            return None;
        }
    }
    text.push(']');
    if let Some(outcome) = game.outcome().filter(|outcome| outcome.is_result()) {
        let winner = outcome.winner().map(Player::index);
        text += &format!(",\"result\":{}", json!({ "winner": winner, "scores": game.scores() }));
    }
    Some(text + "}\n").filter(|it| it.len() < GAME_BYTES)
}

/// As counts where these say everything, since other programs read only those.
pub(crate) fn traced_position(game: &Game) -> Value {
    let (program, now) = (game.program(), &game.now);
    let pits = &now.seeds[..program.table.grid.pits()];
    let stated = if *now == Game::new(&game.rules).now { *now } else { game.set_up() };
    if Position::suggested(program, pits, now.stores(program), now.mover) == stated {
        json!({ "board": game.board(), "stores": game.stores(), "turn": game.mover().index() })
    } else {
        json!(game.position())
    }
}

pub(crate) fn traced_move(game: &Game, ply: &Move) -> Value {
    let square = ply.origin().map(|pit| game.program().table.grid.row_and_column(pit));
    let chosen: Vec<_> = ply.answers.iter().filter(|answer| !answer.forced).collect();
    match (square, &chosen[..]) {
        _ if ply.interleaving.is_some() => json!(game.notation(ply)),
        (Some((row, column)), []) => json!([row, column]),
        (Some((row, column)), [way]) if way.kind == Type::Way => {
            json!([row, column, Way::from_index(way.value).short()])
        }
        _ => json!(game.notation(ply)),
    }
}
