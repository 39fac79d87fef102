//! Refuses senses that no description would mean. The grammar is loose, and such a sense is the
//! mark of a sentence that was cut in the wrong places.

use super::composing::{AFTER_MOVE, IN_MOVE, OF_SLAMS};
use super::setting::Setting;
use super::statements::{Condition, Item, Sense, Statement, Trigger, item};
use super::vetoes::is_vetoed;

const FACTS: [&str; 9] =
    ["fact", "start", "pits", "total", "owns", "side", "stores", "evenly", "listing"];

/// Whether the parts of a sentence belong together.
pub(super) fn is_whole(sense: &Sense, setting: &Setting) -> bool {
    !lacks_partner(sense, setting)
        && !muddles_setup(sense, setting)
        && !muddles_play(sense, setting)
        && !is_vetoed(sense, setting)
}

fn claims(sense: &Sense, is_it: impl Fn(&str) -> bool) -> bool {
    sense.plain.iter().any(|it| is_it(&it.1))
}

/// Some item only leads up to, or qualifies, another that is not there.
fn lacks_partner(sense: &Sense, setting: &Setting) -> bool {
    let has = |key| sense.said(key).is_some();
    let is_fact = |it: &Item| {
        FACTS.contains(&&*it.0) || it.1.starts_with("at start") || it.1.ends_with("stored")
    };
    let says_how =
        !sense.statements.is_empty() || has("echo") || claims(sense, |it| it.starts_with("on "));
    has("continues") && !sense.statements.iter().any(|it| it.is_until)
        || (has("in") || has("but")) && !has("start")
        || has("from-left") && !has("listing")
        || has("setting") && !sense.plain.iter().any(is_fact)
        || has("moves") && !says_how
        || (has("share") || has("whom")) && !has("refill")
        || has("refill") && !setting.is_of_rounds
}

fn muddles_setup(sense: &Sense, setting: &Setting) -> bool {
    let has = |key| sense.said(key).is_some();
    let differs = |key| sense.plain.iter().any(|it| it.0 == key && Some(&*it.1) != sense.said(key));
    let is_setup =
        sense.plain.iter().any(|it| FACTS.contains(&&*it.0) && !it.1.starts_with("store on"));
    let is_sized = has("fact") || has("pits");
    let is_first_move = sense.said("scope").is_some_and(|it| it.starts_with("first"));
    let is_sown = claims(sense, |it| {
        it.starts_with("on dropping") || it.contains("sow into") && !has("moves")
    });
    let is_mixed = (has("setting") || is_setup) && (has("refill") || !sense.statements.is_empty())
        || (has("setting") || has("refill")) && has("moves")
        || is_setup && is_sown
        || is_first_move && (has("refill") || claims(sense, |it| it.ends_with("new round")));
    // "Four holes by ten" and "6 x 2" give the rows second.
    let is_on_end = |it: &Item| {
        it.0 == "fact"
            && matches!(super::numbers(&it.1)[..], [rows, columns] if rows > columns.max(4))
    };
    // No game has a side of two pits, or fewer than ten seeds: these count something else.
    let is_miscounted = sense.said("side").is_some_and(|it| ["1", "2"].contains(&it))
        || sense.said("total").is_some_and(|it| it.len() < 2)
        || sense.plain.iter().any(is_on_end)
        || differs("total")
        || differs("start") && !has("in")
        || sense.plain.iter().filter(|it| it.0 == "whom").count() > 1;
    // "Six pits between them", "four in each pit and store", "each has 32, which he lays out".
    let is_shared = has("side")
        && !is_sized
        && setting.says(&["between"])
        && sense.plain.last() == Some(&item("setting"))
        || has("stores") && (has("may") || has("start") && !is_sized && !has("side"))
        || has("unnamed") && claims(sense, |it| it.contains("lay out"));
    is_mixed || is_miscounted || is_shared
}

fn muddles_play(sense: &Sense, setting: &Setting) -> bool {
    let (all, moves) = (&sense.statements, sense.said("moves").is_some());
    let is_until_capture = |it: &Statement| it.is_until && it.condition("capturing").is_some();
    let names_claims = |it: &Statement| {
        it.trigger.is_in_move()
            && it.conditions.iter().chain(&it.unless).any(|it| it.text.contains("claim"))
    };
    let spares_side = claims(sense, |it| it.starts_with("on landing | | never capture "));
    // Of a grand slam, "the captured seeds are removed" says that there are some.
    let is_slam = all.iter().any(|it| it.trigger == Trigger::GrandSlam);
    is_slam && claims(sense, |it| it.ends_with("stored"))
        || spares_side && (moves || all.iter().any(|it| !it.trigger.is_in_move()))
        || ["expect", "never"]
            .iter()
            .all(|mode| claims(sense, |it| it.ends_with(&format!("{mode} sow into origin"))))
        || moves && !all.is_empty() && all.iter().all(is_until_capture)
        || claims(sense, |it| it.ends_with("| | never relay"))
            && all.iter().any(|it| it.has("relay"))
        || !setting.has_claims && all.iter().any(names_claims)
}

/// Whether a statement's effects can follow from its occasion, and from each other.
pub(super) fn makes_sense(statement: &Statement) -> bool {
    !statement.effects.is_empty() && suits_occasion(statement) && !is_at_odds(statement)
}

fn suits_occasion(statement: &Statement) -> bool {
    let all =
        |fits: &dyn Fn(&str, &str) -> bool| statement.effects.iter().all(|it| fits(&it.0, &it.1));
    let is_stored = |rest: &str| rest.ends_with("stored");
    let is_state = |it: &Condition| ["state", "target", "times"].contains(&it.topic.as_str());
    match (statement.trigger, &statement.chain) {
        (Trigger::Landing, Some(chain)) => {
            let is_taken = |key: &str, rest: &str| {
                key == "capture" && ["last", "some", "opposite last"].contains(&rest)
            };
            !chain.way.is_empty()
                && !chain.counts.is_empty()
                && statement.has("capture")
                && all(&|key, rest| {
                    is_taken(key, rest) || is_stored(rest) || rest == "expect turn ends"
                })
        }
        (_, Some(_)) => false,
        (Trigger::Landing, _) => {
            all(&|key, _| IN_MOVE.contains(&key)) && !statement.conditions.iter().any(is_state)
        }
        // Seeds that fall in a claimed pit may be gathered only when the round ends.
        (Trigger::Dropping, _) => {
            !statement.conditions.iter().any(|it| it.text.ends_with("is claimed"))
                && all(&|key, rest| ["capture", "taker"].contains(&key) || is_stored(rest))
        }
        _ if !statement.unless.is_empty() || statement.unless_capturing => false,
        (Trigger::GrandSlam, _) => {
            let is_fed = |key: &str| key == "feeds" && statement.demands("expect move again");
            statement.conditions.is_empty()
                && all(&|key, rest| {
                    OF_SLAMS.contains(&key)
                        || is_fed(key)
                        || ["never capture", "expect move again"].contains(&rest)
                })
        }
        (Trigger::Count | Trigger::Level, _)
            if !all(&|key, _| ["wins", "draws"].contains(&key)) =>
        {
            false
        }
        _ => all(&|key, _| AFTER_MOVE.contains(&key)) && statement.conditions.iter().all(is_state),
    }
}

fn is_at_odds(statement: &Statement) -> bool {
    let said = |effect: &str| statement.effects.contains(&item(effect));
    let is_spared =
        |pits: &str| said("do never capture") || said(&format!("do never capture {pits}"));
    let is_beside = |it: &Condition| {
        it.topic == "place"
            && statement.condition("place").is_some_and(|place| is_apart(place, &it.text))
    };
    said("do expect move again")
        && statement.trigger == Trigger::Landing
        && statement.conditions.iter().all(|it| it.text == "own side")
        || statement.condition("place") == Some("own store")
            && statement.condition("held") == Some("at least 1")
        // Seeds that fall in a claimed pit are seldom only the last ones.
        || statement.is_of_any_seed && statement.conditions.iter().any(|it| it.text.contains("claim"))
        || said("relay last") && statement.condition("held") == Some("0") && statement.leans
        || said("capture last") && said("relay last") && !statement.has("resow")
        || said("do expect turn ends") && (statement.has("relay") || said("do expect move again"))
        || said("sweep player all") && statement.condition("target").is_some()
        || statement.effects.iter().any(|it| it.0 == "capture" && is_spared(&it.1))
        || statement.unless.iter().any(is_beside)
}

/// An exception for such a place could never apply, so it has been misread.
fn is_apart(place: &str, other: &str) -> bool {
    let is_plain = |it: &str| it.ends_with(" side") || it.ends_with(" row") && !it.contains("pit");
    let is_within = place.ends_with("side") && place.split(' ').next() == other.split(' ').next();
    is_plain(place) && is_plain(other) && !is_within
}
