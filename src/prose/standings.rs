//! Gathers the conditions of a statement on how the players stand, and works out who is who in it.
//!
//! A `state` is put as it is for `mover`. The sentence calls that player "the player", or, if the
//! statement `is_swapped`, "the opponent".

use super::composing::{Composer, Expecting};
use super::statements::{Statement, Trigger, item, sure};

pub(super) const EMPTY: &str = "own side is empty";
pub(super) const UNFED: &str =
    "opponent's side is empty and own side is not empty and mover is stuck";
const ONLY_SINGLES: &str = "every pit in own side holds at most 1 and own side is not empty";
const GONE: &str = "(own side and own reserve) is empty";

impl Composer<'_> {
    fn state(&mut self, trigger: Trigger, text: &str) -> Option<()> {
        // "Cannot move because their row is empty" gives the narrower of the two.
        if self.now.condition("state") == Some("mover is stuck")
            && [EMPTY, ONLY_SINGLES].contains(&text)
        {
            self.now.conditions.clear();
            return self.add("state", text.into());
        }
        // "If the opponent has no seeds and cannot be fed."
        if self.now.condition("state") == Some(EMPTY) && text == UNFED {
            (self.now.conditions, self.now.trigger) = Default::default();
        }
        self.trigger(trigger)?;
        self.add("state", text.into())
    }

    pub(super) fn standing(&mut self, key: &str, rest: &str) -> Option<()> {
        // In "when nobody can move, the player with most wins", play first ends.
        let is_over = self.now.condition("state").is_some() && self.now.effects.is_empty();
        if ["lead-in", "trail"].contains(&key)
            && (is_over || self.now.has("sweep") || self.now.has("unswept"))
        {
            self.now.effects.extend(is_over.then(|| item("ends")));
            self.now.is_described &= self.now.has_conditions();
            self.expecting = Expecting::Effects;
            self.finish()?;
        }
        let (is_on_turn, was_swapped) = (self.doer.ends_with(" on turn"), self.now.is_swapped);
        let mut doer = self.doer.trim_end_matches(" on turn").to_string();
        if ["none", "he"].contains(&&*doer) && self.now.subject.is_some() && key != "unable" {
            doer = self.now.subject.into_iter().collect();
        }
        // "A player whose opponent has no seeds" is about the player.
        let is_whose = doer == "whose";
        if is_whose || doer == "other" {
            doer = "opponent".into();
        }
        let is_personal = !["state", "level", "circling"].contains(&key);
        if is_personal {
            sure(
                ["none", "he", "player", "opponent", "either", "first", "each", "nobody"]
                    .contains(&&*doer),
            )?;
            self.now.is_swapped = doer == "opponent";
            self.now.subject =
                Some(if self.now.is_swapped && !is_whose { "opponent" } else { "player" });
        }
        let won = |whose: &str| match rest {
            "score" => format!("{whose} score"),
            "claims" => format!("seeds in {whose} claims"),
            _ => format!("seeds in ({whose} store and {whose} claims)"),
        };
        match (key, rest, doer.as_str()) {
            ("able", _, "nobody") | ("plight", "stuck", "each") => {
                self.state(Trigger::Mover, "mover is stuck and opponent is stuck")
            }
            ("plight", "empty" | "bare", "each") => self.state(Trigger::Mover, "board is empty"),
            ("plight", "singles", "each") => {
                self.state(Trigger::Mover, "every pit in board holds at most 1")
            }
            (_, _, "nobody") if is_personal => None,
            ("plight", _, "each") | ("able", ..) => None,
            ("plight", "stuck", _) => self.state(Trigger::Mover, "mover is stuck"),
            ("plight", "blocked", _) => {
                self.state(Trigger::Mover, "own side is not empty and mover is stuck")
            }
            ("plight", "singles", _) => self.state(Trigger::Mover, ONLY_SINGLES),
            ("plight", "empty" | "bare" | "cleared", _) => {
                self.now.is_unplaced = rest == "bare";
                let is_either = doer == "either" || rest == "cleared";
                let trigger = if is_either { Trigger::Either } else { Trigger::Someone };
                self.state(
                    if is_on_turn && rest != "cleared" { Trigger::Mover } else { trigger },
                    EMPTY,
                )
            }
            ("plight", "inner", _) => self.state(Trigger::Either, "own inner row is empty"),
            ("plight", "gone", _) => self.state(Trigger::Either, GONE),
            ("plight", "has-all", _) => {
                self.now.is_swapped ^= true;
                self.state(Trigger::Either, "(board and own store) is empty")
            }
            // Whether it is a grand slam or a win is known only from what follows.
            ("takes-all", ..) => self.trigger(Trigger::GrandSlam),
            ("state", ..) => self.state(Trigger::Mover, rest),
            ("level", "", _) => self.state(Trigger::Level, "own score is opponent's score"),
            ("level", ..) => self.state(
                Trigger::Level,
                &format!("own score is opponent's score and own score is {rest}"),
            ),
            ("lead-in", ..) => self.state(
                Trigger::Count,
                &format!("{} is more than {}", won("own"), won("opponent's")),
            ),
            ("trail", ..) => self.state(
                Trigger::Count,
                &format!("{} is fewer than {}", won("own"), won("opponent's")),
            ),
            ("circling", "", _) => self.trigger(Trigger::Circling),
            ("circling", ..) => {
                self.trigger(Trigger::Circling)?;
                self.add("times", rest.into())
            }
            ("target", ..) if self.setting.says(&["exactly", "precisely"]) => None,
            ("target", _, "none" | "he" | "player" | "first" | "either" | "opponent") => {
                self.state(Trigger::Mover, &format!("leader's score is at least {rest}"))?;
                self.add("target", rest.into())
            }
            ("ruin", "others", _) => {
                self.now.is_swapped ^= true;
                self.state(Trigger::Ruin, "pits 0")
            }
            ("ruin", ..) => self.state(Trigger::Ruin, rest),
            ("unable", ..) => {
                let feeding = self.latest("feeds");
                sure(feeding.is_some() || rest == "to feed")?;
                // Nobody feeds their own row.
                let is_starved = self.now.condition("state") == Some(EMPTY);
                sure(!is_starved || doer != if was_swapped { "opponent" } else { "player" })?;
                // The one who was to feed is the other of the two, whatever the starved one was called.
                if ["none", "he"].contains(&&*doer) {
                    self.now.is_swapped =
                        feeding.is_some_and(|it| !it.is_swapped && it.subject.is_some());
                    self.now.subject =
                        Some(if self.now.is_swapped { "opponent" } else { "player" });
                }
                self.state(Trigger::Mover, UNFED)
            }
            _ => None,
        }
    }
}

fn other(name: &str) -> &'static str {
    if name == "player" { "opponent" } else { "player" }
}

impl Statement {
    /// Makes "takes all the opponent's seeds" a win, if that is what it leads to.
    pub(super) fn settle_slam(&mut self) {
        if self.trigger == Trigger::GrandSlam
            && (self.has("wins") || self.has("loses") || self.has("ends"))
        {
            (self.trigger, self.is_swapped) = (Trigger::Either, !self.is_swapped);
            let text = format!("{GONE} and opponent's side is not empty");
            self.conditions.push(super::statements::Condition { topic: "state".into(), text });
        }
    }

    /// Puts `player` or `opponent`, or `each`, `latest` or `starter`, for whoever does each effect.
    pub(super) fn settle_roles(&mut self) -> Option<()> {
        let mover = if self.is_swapped { "opponent" } else { "player" };
        let (is_unfed, is_empty) =
            (self.condition("state") == Some(UNFED), self.condition("state") == Some(EMPTY));
        let starved = if is_unfed { other(mover) } else { mover };
        // After "if the opponent…", "he" may be either.
        let same = self.subject.filter(|it| *it == "player" || self.is_described || is_unfed);
        let name = |doer: &str| match doer {
            "none" | "he" | "either" | "first" => same,
            "player" => Some("player"),
            "opponent" => Some("opponent"),
            "other" if is_unfed => None,
            "other" => Some(other(self.subject.unwrap_or("player"))),
            "owner" if is_empty => Some(starved),
            "starved" if is_empty || is_unfed => Some(starved),
            "holder" if is_empty || is_unfed => Some(other(starved)),
            _ => None,
        };
        let mut effects = Vec::new();
        for (key, rest) in &self.effects {
            let (doer, area) = rest.split_once(' ').unwrap_or((rest, ""));
            effects.push(item(&match (key.as_str(), doer, area) {
                ("wins", ..) => format!("wins {}", name(doer)?),
                ("loses", ..) => format!("wins {}", other(name(doer)?)),
                // After "if he cannot feed", it is not said that the hungry one passes.
                ("passes", "none" | "he", _) if is_unfed => return None,
                ("passes", "none" | "he", _) => "passes".into(),
                ("passes", ..) => (name(doer)? == starved).then(|| "passes".into())?,
                ("others-play", ..) => (starved == "player").then(|| "passes".into())?,
                ("feeds", ..) if self.trigger == Trigger::GrandSlam => "feeds".into(),
                ("feeds", "none" | "he", _) => "feeds".into(),
                ("feeds", ..) => (name(doer)? != starved).then(|| "feeds".into())?,
                ("sweep", "owner", "any" | "all" | "own")
                | ("sweep", "each", "any" | "own" | "yours") => "sweep each own".into(),
                ("sweep", "none", "own" | "yours") if !is_unfed => "sweep each own".into(),
                ("sweep", "owner" | "none", "theirs") if !is_unfed => "sweep opponent own".into(),
                ("sweep", "each" | "owner" | "claimer", "claims") => "sweep each claims".into(),
                ("sweep", "latest", "any" | "all") => "sweep latest all".into(),
                ("sweep", "starter" | "first", "any" | "all") => "sweep starter all".into(),
                // Only the one who could not feed has seeds of their own.
                ("sweep", "player" | "he", "own") if is_unfed => {
                    format!("sweep {} own", other(starved))
                }
                ("sweep", "none", _) if !self.is_described && !is_unfed => return None,
                ("sweep", _, "any") => format!("sweep {} all", name(doer)?),
                ("sweep", ..) => format!("sweep {} {area}", name(doer)?),
                _ => format!("{key} {rest}"),
            }));
        }
        self.effects = effects;
        Some(())
    }
}
