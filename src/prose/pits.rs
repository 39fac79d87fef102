//! Tidies the description of a pit, whose words may have come in any order.

use super::statements::{Item, item, said, sure};

const TRAITS: [&str; 12] = [
    "adjacent", "place", "row", "held", "holds", "count", "lacks", "test", "anywhere", "any",
    "line", "within",
];

pub(super) fn settled(items: &[Item]) -> Option<Vec<Item>> {
    let (mut done, mut rest) = (Vec::new(), items);
    while let Some(first) = rest.first() {
        let is_way =
            |it: &Item| first.0 == "chain" && it.0 == "at" && ["back", "onward"].contains(&&*it.1);
        let length =
            1 + rest[1..].iter().take_while(|it| TRAITS.contains(&&*it.0) || is_way(it)).count();
        done.extend(described(&rest[..length])?);
        rest = &rest[length..];
    }
    Some(done)
}

/// One item, and what is then said of the pit.
fn described(items: &[Item]) -> Option<Vec<Item>> {
    let mut items = items.to_vec();
    let row = said(&items, "row").map(String::from);
    sure(items.iter().all(|it| it.0 != "row" || Some(&it.1) == row.as_ref()))?;
    items.retain(|it| it.0 != "row");
    if items.first().is_some_and(|it| it.0 == "chain") {
        let way = said(&items, "at").map(String::from);
        sure(row.is_none() && items.iter().all(|it| it.0 != "at" || Some(&it.1) == way.as_ref()))?;
        items.retain(|it| it.0 != "at");
        items
            .splice(..1, [item(&format!("at {}", way.as_deref().unwrap_or("line"))), item("line")]);
        return Some(items);
    }
    // A player's claimed pit is one that they have claimed, on whichever side.
    if let Some(at) = items.iter().position(|it| *it == item("test last is claimed"))
        && let Some(whose) =
            items.iter_mut().take(at + 2).find(|it| it.0 == "place" && it.1.ends_with("side"))
    {
        *whose = item(&format!("test last is in {}", whose.1.replace("side", "claims")));
    }
    let is_theirs = |it: &Item| *it == item("place opponent's side");
    // An "adjacent" pit is the one across only if it is said to be the opponent's.
    sure(said(&items, "adjacent").is_none() || items.iter().any(is_theirs))?;
    items.retain(|it| it.0 != "adjacent");
    match (said(&items, "at"), row.as_deref()) {
        (Some("opposite last" | "back"), Some("outer")) => {
            items[0] = item("at behind opposite last");
            items.retain(|it| !is_theirs(it));
        }
        (Some("opposite last"), Some(_)) => {
            items.retain(|it| !is_theirs(it));
            items.push(item("if-inner"));
        }
        (Some("opposite last" | "behind opposite last" | "facing last"), _) => {
            items.retain(|it| !is_theirs(it))
        }
        (_, Some(row)) => {
            let whose = if items.iter().any(is_theirs) { "opponent's" } else { "own" };
            items.retain(|it| !is_theirs(it) && *it != item("place own side"));
            items.push(item(&format!("place {whose} {row} row")));
        }
        _ => {}
    }
    Some(items)
}

/// The test that a described pit passes, with `@` for the pit.
pub(super) fn test(traits: &[Item]) -> Option<String> {
    let mut tests = Vec::new();
    for (key, rest) in traits {
        match key.as_str() {
            "place" => tests.push(format!("@ is in {rest}")),
            "held" | "count" => tests.push(format!("@ holds {rest}")),
            "test" if rest.contains("claim") => tests.push(rest.replace("last", "@")),
            "any" | "lap" | "anywhere" => {}
            _ => return None,
        }
    }
    tests.dedup();
    if tests
        .iter()
        .any(|it| it.starts_with("@ is in") && it.contains("own ") && it.contains(" row"))
    {
        tests.retain(|it| it != "@ is in own side");
    }
    Some(tests.join(" and "))
}

/// Takes `pit ROLE … end` out of the items, and gives its traits. Facts among them stay.
pub(super) fn taken_out(items: &mut Vec<Item>, role: &str) -> Option<Vec<Item>> {
    let start = items.iter().position(|it| it.0 == "pit" && it.1 == role)?;
    let end = start + items[start..].iter().position(|it| it.0 == "end")?;
    let traits = items[start + 1..end].to_vec();
    items.splice(start..=end, traits.iter().filter(|it| it.0 == "lap").cloned());
    Some(traits)
}
