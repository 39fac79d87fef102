//! A question as a line of JSON, and a program's answer held against the rules.

use serde_json::{Map, Value, json};

use super::questions::Ruling;
use crate::board::{PitSet, Player};
use crate::engine::{Game, Move, Outcome, notation};
use crate::records::writing::traced_move;
use crate::text::words::{list, quoted};

pub(crate) type Keys = Map<String, Value>;

/// The keys of a position. Only a game that has claims, closed pits or a memory gets those.
fn state(game: &Game) -> Keys {
    let (program, now) = (game.program(), &game.now);
    let pits =
        |set: PitSet| Vec::from_iter(set.iter().map(|it| program.table.grid.row_and_column(it)));
    let claims = || json!(Vec::from_iter(game.players().iter().map(|&it| pits(now.claims[it]))));
    let memory: Keys =
        notation::memory(program, now).into_iter().map(|it| (it.0, it.1.into())).collect();
    let keys = [
        ("board", Some(json!(game.board()))),
        ("stores", Some(json!(game.stores()))),
        ("turn", Some(game.mover().index().into())),
        ("claims", program.uses.claims.then(claims)),
        ("closed", program.uses.closing.then(|| json!(pits(now.closed)))),
        ("memory", (!memory.is_empty()).then(|| memory.into())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

pub(crate) fn question(game: &Game, ply: &Move) -> Keys {
    let mut keys = state(game);
    keys.insert("move".into(), traced_move(game, ply));
    keys
}

/// All that an answer may say, as the rules have it.
pub(crate) fn expected(ruling: &Ruling) -> Keys {
    let Ok(game) = &ruling.after else { return Keys::from_iter([("illegal".into(), true.into())]) };
    let (mut keys, result) = (state(game), game.outcome().filter(|it| it.is_result()));
    keys.insert("over".into(), result.is_some().into());
    keys.insert("winner".into(), json!(result.and_then(Outcome::winner).map(Player::index)));
    keys.insert("scores".into(), json!(game.scores()));
    let unchecked = if result.is_some() { &["turn", "memory"][..] } else { &[] };
    let unsettled = if ruling.is_endless() {
        &["board", "stores", "scores", "claims", "closed"][..]
    } else {
        &[]
    };
    keys.retain(|key, _| !unchecked.contains(&&**key) && !unsettled.contains(&&**key));
    keys
}

/// The error completes "Your program …".
pub(crate) fn read(line: &str, asked: &Keys) -> Result<Keys, String> {
    let shown = || format!("answered {}", quoted(line.trim()));
    let mut keys: Keys =
        serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|_| {
            format!(
                "{}, which is no JSON object on one line. Print anything else to standard error",
                shown()
            )
        })?;
    // A program may answer with the question, changed.
    if keys.get("move") == asked.get("move") {
        keys.remove("move");
    }
    match keys.remove("illegal") {
        Some(Value::Bool(true)) => return Ok(Keys::from_iter([("illegal".into(), true.into())])),
        None | Some(Value::Bool(false)) => {}
        Some(_) => return Err(format!("{}, in which `illegal` is not true or false", shown())),
    }
    let known = asked
        .keys()
        .map(String::as_str)
        .filter(|it| *it != "move")
        .chain(["over", "winner", "scores"]);
    let known: Vec<_> = known.collect();
    if let Some(key) = keys.keys().find(|it| !known.contains(&it.as_str())) {
        return Err(format!(
            "answered with the key {}, which cannot be checked. The keys are {}",
            quoted(key),
            list(known, "and")
        ));
    }
    for (key, model) in [
        ("board", &asked["board"]),
        ("stores", &asked["stores"]),
        ("turn", &json!(0)),
        ("over", &json!(false)),
    ] {
        let is_over = key == "turn" && keys.get("over") == Some(&true.into());
        match keys.get(key) {
            None if ["board", "stores"].contains(&key) => {
                return Err(format!("{}, which lacks `{key}`", shown()));
            }
            Some(value) if !is_over && !has_shape(value, model) => {
                return Err(format!(
                    "gave `{key}` as {}, which is not shaped as {model} is",
                    quoted(&value.to_string())
                ));
            }
            _ => {}
        }
    }
    Ok(keys)
}

fn has_shape(value: &Value, model: &Value) -> bool {
    match (value, model) {
        (Value::Array(all), Value::Array(models)) => {
            all.len() == models.len() && all.iter().zip(models).all(|it| has_shape(it.0, it.1))
        }
        _ => std::mem::discriminant(value) == std::mem::discriminant(model),
    }
}

/// Numbers are alike however they are written, and a memory may be given in part.
fn is_same(given: &Value, right: &Value) -> bool {
    match (given, right) {
        (Value::Array(all), Value::Array(rights)) => {
            all.len() == rights.len() && all.iter().zip(rights).all(|it| is_same(it.0, it.1))
        }
        (Value::Object(all), _) => {
            all.iter().all(|(key, it)| right.get(key).is_some_and(|right| is_same(it, right)))
        }
        (Value::Number(_), Value::Number(_)) => given.as_f64() == right.as_f64(),
        (Value::Number(_) | Value::Bool(_), Value::String(text)) => *text == *given.to_string(),
        _ => given == right,
    }
}

/// A list of pits is a set.
fn in_order(key: &str, mut value: Value) -> Value {
    let sort = |pits: &mut Value| {
        pits.as_array_mut()
            .into_iter()
            .for_each(|it| it.sort_by_key(|it| (it[0].as_u64(), it[1].as_u64())))
    };
    match key {
        "closed" => sort(&mut value),
        "claims" => value.as_array_mut().into_iter().flatten().for_each(sort),
        _ => {}
    }
    value
}

/// The keys in which an answer is wrong.
pub(crate) fn errors<'a>(answer: &'a Keys, expected: &Keys) -> Vec<&'a str> {
    if answer.contains_key("illegal") != expected.contains_key("illegal") {
        return vec!["illegal"];
    }
    let is_wrong = |(key, given): &(&String, &Value)| {
        expected.get(*key).is_some_and(|it| !is_same(&in_order(key, (*given).clone()), it))
    };
    answer.iter().filter(is_wrong).map(|it| it.0.as_str()).collect()
}
