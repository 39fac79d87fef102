//! What a statement about the end of play demands of a ruleset.

use super::claiming::{Line, SHARE, UNDECIDED, Writer};
use super::guards::{Counted, not, tests};
use super::standings::{EMPTY, UNFED};
use super::statements::{Item, Statement, Trigger, item, sure};

/// Neither an empty side nor a lack of moves, so nothing but a stated ending should stop play.
const IN_FULL_PLAY: &str = "own side is not empty and opponent's side is not empty \
                            and mover is not stuck and opponent is not stuck";

/// A game that is played "until the board is empty" may still stop at the last few seeds.
const MANY_LEFT: &str = "board holds at least 10";

pub(super) fn starved_passes() -> Line {
    let guards = [EMPTY.into(), "opponent is not stuck".into(), UNDECIDED.into()];
    Line::new("between moves", &guards, "expect pass")
}

impl Writer<'_> {
    pub(super) fn after_move(&self, statement: &Statement, is_either: bool) -> Vec<Line> {
        if statement.has("feeds") {
            let is_starved =
                statement.condition("state").is_some_and(|it| it.ends_with("side is empty"));
            let guard = ["opponent's side is empty".into()];
            let fed = if is_either {
                "reach opponent's side"
            } else {
                "afterwards opponent's side is not empty"
            };
            let line = Line::new("on moving", &guard, format!("expect {fed}, if possible"));
            // "If possible" would be met by a ruleset that never let it be.
            let few = "every pit in own side holds at most number of pits in own outer row".into();
            let is_possible = Line::new(
                "between moves",
                &[guard[0].clone(), few],
                "sometimes mover is not stuck",
            );
            return if is_starved && statement.effects.len() == 1 {
                vec![line, is_possible]
            } else {
                Vec::new()
            };
        }
        if statement.trigger == Trigger::Ruin {
            return self.ruin(statement).unwrap_or_default();
        }
        // "If that cannot be done, he passes" is said of the one who was not fed.
        if statement.condition("state") == Some(UNFED) && statement.has("passes") {
            return if statement.effects.len() == 1 { vec![starved_passes()] } else { Vec::new() };
        }
        let is_ruined = statement.is_unplaced
            || statement
                .condition("state")
                .is_some_and(|it| it.starts_with("(board and own store)"));
        // In a match of rounds, having no seeds at all is how the whole game ends.
        let is_match = self.own.is_later_round
            || self.all.iter().any(|it| it.is_later_round)
                && statement.condition("state").is_some_and(|it| it.starts_with("(board"));
        if is_ruined && is_match && !statement.has("sweep") && !statement.has("passes") {
            let is_winner =
                statement.effect("wins").is_some_and(|it| (it == "player") != statement.is_swapped);
            let other = if is_winner { "unless opponent wins" } else { "unless mover wins" };
            let demands = [other, "unless draw", "expect (own side and own store) is empty"];
            let line = Line::new("at game end for each player", &[], "");
            let goes_on = "never (own side and own store and own reserve) is empty";
            return vec![
                Line { demands: demands.map(Into::into).into(), ..line },
                Line::new("at round start for each player", &[], goes_on),
            ];
        }
        let occasion = match statement.trigger {
            Trigger::Level => "at game end",
            Trigger::Count => "at game end for each player",
            Trigger::Circling => "on repetition",
            Trigger::Either => "between moves for each player",
            Trigger::Someone if is_either && !statement.has("passes") => {
                "between moves for each player"
            }
            _ => "between moves",
        };
        let guards = tests(&statement.conditions, Counted::Before);
        let target = statement.condition("target");
        if target.is_some()
            && (!is_either || self.counts_at_end())
            && statement.effects == [item("wins player")]
        {
            let guard = [format!("own score is at least {}", target.unwrap_or_default())];
            let wins = Line::new("at game end for each player", &guard, "expect mover wins");
            let short = Line::converse(&wins.occasion, &[not(&guard)], "never mover wins");
            return vec![wins, short];
        }
        // A game that is won on the spot ends before anything else is done.
        let races = self
            .statements(statement)
            .filter(|it| it.condition("target").is_some() && target.is_none());
        let mut unwon: Vec<_> =
            races.map(|it| not(&tests(&it.conditions, Counted::Before))).collect();
        unwon.dedup();
        // Sources seldom say whether a game that is already decided is played out.
        let is_tidying = ["sweep", "passes", "unswept"].iter().any(|it| statement.has(it));
        unwon.extend(
            (unwon.is_empty() && is_tidying && target.is_none() && !statement.has("wins"))
                .then(|| UNDECIDED.into()),
        );
        unwon.retain(|_| !occasion.starts_with("at game end"));
        let unwon = [guards.clone(), unwon].concat();
        let who = |role: &str| match (role == "player") != statement.is_swapped {
            _ if target.is_some() => {
                if (role == "player") != statement.is_swapped {
                    "leader"
                } else {
                    "trailer"
                }
            }
            true => "mover",
            false => "opponent",
        };
        let (one, other) = (who("player"), who("opponent"));
        let sweep = |who: &str, area: &str| {
            let of = |who: &str, what| format!("{who}'s {what}").replace("mover's", "own");
            let pits = match area {
                "all" => "board except claimed pits".into(),
                "claims" => of(who, "claims"),
                "yours" => of(one, "side except claimed pits"),
                "theirs" => of(other, "side except claimed pits"),
                _ => of(who, "side except claimed pits"),
            };
            Line::new(occasion, &unwon, format!("expect {who} captures {pits}"))
        };
        let is_bare = statement.condition("state") == Some("own side is empty");
        // Where nobody in particular was spoken of, "the opponent" is nobody in particular.
        let is_nobodys =
            matches!(statement.trigger, Trigger::Level | Trigger::Circling | Trigger::AnyEnd)
                || guards
                    .iter()
                    .any(|it| it.starts_with("board ") || it.ends_with("opponent is stuck"));
        let names_one = |it: &Item| {
            it.1.starts_with("player") || it.1.starts_with("opponent") || it.0 == "passes"
        };
        if is_nobodys && statement.effects.iter().any(names_one) {
            return Vec::new();
        }
        let mut lines = Vec::new();
        for (key, rest) in &statement.effects {
            match (key.as_str(), rest.split_once(' ')) {
                ("ends", _) => lines.push(Line::new(occasion, &guards, "expect play ends")),
                ("wins", _) => {
                    lines.push(Line::new(occasion, &unwon, format!("expect {} wins", who(rest))))
                }
                ("unswept", _) => lines.push(Line::new(occasion, &unwon, "never capture")),
                ("draws", _) => lines.push(Line::new(occasion, &unwon, "expect draw")),
                ("passes", _) => {
                    let guards = [&unwon[..], &["opponent is not stuck".into()]].concat();
                    lines.push(Line::new(occasion, &guards, "expect pass"));
                }
                // One line for both, since a player with no move often has nothing to take.
                (_, Some(("each", area))) if guards == ["mover is stuck"] => {
                    let mut line = sweep("mover", area);
                    line.guards[0] = "last mover's opponent is stuck".into();
                    lines.push(Line { occasion: format!("{occasion} for each player"), ..line });
                }
                (_, Some(("each", area))) => {
                    let takers = ["mover", "opponent"].into_iter();
                    let empty = if statement.condition("state") == Some(UNFED) {
                        "opponent"
                    } else if is_bare {
                        "mover"
                    } else {
                        ""
                    };
                    let takers = takers.filter(|it| *it != empty || area != "own");
                    lines.extend(takers.map(|it| sweep(it, area)))
                }
                (_, Some(("latest", area))) => lines.push(sweep("last mover", area)),
                (_, Some(("starter", area))) => lines.push(sweep("starter", area)),
                // A player with no seeds can only take the other's, so this is said of the other.
                (_, Some((role, "own"))) if is_bare && who(role) == "mover" => return Vec::new(),
                (_, Some((role, area))) => lines.push(sweep(who(role), area)),
                _ => {}
            }
        }
        if statement.trigger == Trigger::AnyEnd {
            lines.iter_mut().for_each(|it| it.demands.insert(0, "unless play goes on".into()));
        }
        if let Some(times) = statement.condition("times") {
            lines.push(Line::new(occasion, &[], format!("expect occurrence {times}")));
        }
        let is_last_gasp = ["board is empty", "mover is stuck and opponent is stuck"]
            .iter()
            .any(|it| guards == [*it]);
        let ends_sooner = |it: &Statement| {
            let state = it.condition("state").unwrap_or_default();
            !it.has("passes")
                && !it.has("feeds")
                && !it.trigger.is_in_move()
                && (state.contains("side is") || state == "mover is stuck")
        };
        let few = statement
            .condition("state")
            .filter(|it| it.starts_with("board holds ") && statement.has("ends"));
        let few = few.and_then(|it| super::numbers(it).into_iter().max());
        if target.is_some()
            || statement.is_until && !self.own.is_later_round
            || is_last_gasp && statement.has("ends")
            || few.is_some()
        {
            let endings = self.statements(statement).chain([statement]);
            let is_early = |state: &str| state.contains(" holds ") || state.contains("score");
            let endings = endings.filter(|it| it.trigger != Trigger::Level);
            let endings = endings.filter(|it| it.condition("state").is_some_and(is_early));
            let mut guards: Vec<_> =
                endings.map(|it| not(&tests(&it.conditions, Counted::Before))).collect();
            guards.dedup();
            let goes_on = |more: &[&str]| {
                let guards: Vec<_> =
                    guards.iter().cloned().chain(more.iter().map(|it| it.to_string())).collect();
                Line::converse("between moves", &guards, "never play ends")
            };
            lines
                .extend((target.is_some() || statement.is_until).then(|| goes_on(&[IN_FULL_PLAY])));
            lines.extend(
                few.map(|it| goes_on(&[IN_FULL_PLAY, &format!("board holds more than {it}")])),
            );
            // If play ends when both sides are empty, it goes on while only one is.
            let is_only_end = is_last_gasp && !self.statements(statement).any(ends_sooner);
            lines.extend(
                is_only_end
                    .then(|| goes_on(&[EMPTY, "opponent is not stuck", MANY_LEFT, UNDECIDED])),
            );
        }
        lines
    }

    /// "Whoever then has 25 wins" is said of the count at the end.
    pub(super) fn counts_at_end(&self) -> bool {
        let pairs = [
            ("at", "end"),
            ("end", "with"),
            ("last", "points"),
            ("that", "point"),
            ("that", "time"),
        ];
        self.own.mentions("about-count")
            || self.own.mentions("aim")
            || self.own.sense.said("finally").is_some()
            || pairs.iter().any(|it| self.own.has_pair(&[it.0], &[it.1]))
    }

    /// A match ends once a player has too little for another round, and not before.
    fn ruin(&self, statement: &Statement) -> Option<Vec<Line>> {
        let (kind, number) = statement.condition("state")?.split_once(' ')?;
        let (won, share) = ("seeds in (own side and own store)", SHARE);
        let both = |test: String| (test.clone(), test);
        let (in_the_end, never_at_start) = match (kind, number) {
            ("pits", _) => (
                format!("number of pits in own side is 0 or {won} is fewer than {share}"),
                "number of pits in own side is 0".into(),
            ),
            ("fills", "1") => (format!("{won} is fewer than {share}"), "own side is empty".into()),
            ("seeds", _) => both(format!("{won} is fewer than {number}")),
            ("fills", _) => both(format!("{won} is fewer than {number} * {share}")),
            _ => both(format!("{won} is at least {number} * {share}")),
        };
        let wins = statement
            .effect("wins")
            .map_or(kind == "wins", |it| (it == "player") != statement.is_swapped);
        sure(statement.effects.iter().all(|it| ["wins", "ends"].contains(&&*it.0)))?;
        let other = if wins { "unless opponent wins" } else { "unless mover wins" };
        let demands = vec![other.into(), "unless draw".into(), format!("expect {in_the_end}")];
        let mut lines = vec![
            Line { demands, ..Line::new("at game end for each player", &[], "") },
            Line::new("at round start for each player", &[], format!("never {never_at_start}")),
        ];
        // Few matches are played to their end, so one must be seen to stop just short of the limit.
        if kind == "fills" && number != "1" {
            let nearly = format!(
                "sometimes {won} is at least ({number} - 1) * {share} and {won} is fewer than {number} * {share}"
            );
            lines.push(Line::new("at game end for each player", &[], nearly));
        }
        Some(lines)
    }
}
