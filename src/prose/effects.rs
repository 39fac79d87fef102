//! Gathers the effects of a statement, and works out which seeds each is about.

use super::composing::{Composer, Expecting};
use super::conditions::Subject;
use super::statements::{Statement, Trigger, item, sure};

impl Composer<'_> {
    pub(super) fn effect(&mut self, key: &str, rest: &str) -> Option<()> {
        if self.expecting == Expecting::Exceptions {
            return None;
        }
        // What is left on the board is settled before the count, whichever is said first.
        if ["sweep", "unswept"].contains(&key)
            && matches!(self.now.trigger, Trigger::Count | Trigger::Level)
        {
            self.finish()?;
        }
        let doer = self.doer.trim_end_matches(" on turn").to_string();
        if ["wins", "loses", "passes", "feeds", "sweep"].contains(&key) {
            // In "takes the rest and wins" the subject is the same.
            let before = self
                .now
                .effects
                .last()
                .filter(|it| doer == "none" && ["sweep", "passes"].contains(&&*it.0));
            let doer = before.and_then(|it| it.1.split(' ').next()).unwrap_or(&doer).to_string();
            // "The owner of that row" is the one whose row was just said to be empty.
            let is_starved = doer == "owner"
                && rest == "theirs"
                && self
                    .setting
                    .written
                    .iter()
                    .find(|it| it.is_any(&["owner", "other"]))
                    .is_some_and(|it| it.is("owner"));
            let doer = if is_starved { "starved" } else { &doer };
            return self.push(key, format!("{doer} {rest}").trim());
        }
        let focus = self
            .now
            .focus
            .clone()
            .or_else(|| self.focus_before().filter(|_| !self.is_before_landing));
        // Seeds that were said not to be there are not "these".
        let is_gap =
            |pits: &String| self.now.condition(pits).is_some_and(|it| it.ends_with("is empty"));
        let focus = focus
            .filter(|it| !is_gap(it) && (self.now.chain.is_none() || self.now.focus.is_some()));
        let is_across = focus.as_ref().is_some_and(|it| !it.starts_with("pit "));
        let is_listed =
            std::mem::take(&mut self.is_listing) && matches!(self.subject, Subject::Last);
        // In "seeds are captured when…" it is not yet known which.
        let is_early = key == "capture" && !self.now.has_conditions() && self.is_before_landing;
        // "And the seeds" does not say which.
        sure(key != "also" || !rest.is_empty())?;
        let rest = if rest.is_empty() && is_early { "some" } else { rest };
        let rest = if rest.is_empty() && ["capture", "spare"].contains(&key) { "it" } else { rest };
        let (key, rest) = match (key, rest, focus) {
            ("also", "seed", _) if self.now.has("resow") => ("relay", "last".into()),
            ("also", ..) => {
                let leans = self.now.trigger == Trigger::Unsaid && self.now.conditions.is_empty();
                sure(self.now.has("capture") || leans && self.context()?.has("capture"))?;
                // In "the seeds are captured, and those opposite", the first are the last pit's.
                let unnamed = self.now.effects.iter_mut().filter(|it| it.1 == "some");
                unnamed.for_each(|it| it.1 = "last".into());
                self.is_listing = true;
                return self.effect("capture", rest);
            }
            ("capture", "both", Some(pits)) if pits.ends_with("opposite last") => {
                self.effect(
                    "capture",
                    if pits == "opposite last" { "last" } else { "opposite last" },
                )?;
                (key, pits)
            }
            // After "faces a single seed", "that seed" may be either.
            ("capture", "seed", Some(pits))
                if self.now.condition(&pits).is_some_and(|it| it.ends_with("holds 1")) =>
            {
                return None;
            }
            ("capture", "both", Some(pits)) if pits == "facing last" => (key, pits),
            ("capture", "theirs", Some(pits)) if is_across => (key, pits),
            ("capture", "theirs", _) if self.now.condition("held") == Some("0") => {
                (key, "opposite last".into())
            }
            ("capture", "theirs" | "captured", _) => (key, "some".into()),
            ("resow", "both", _) if self.haul().is_empty() => {
                self.effect("capture", "both")?;
                return self.effect("resow", "it");
            }
            (_, "both" | "theirs", _) if key != "resow" => return None,
            ("spare", "seed" | "last", _) | ("spare", "it", None) => {
                ("do", "never capture last".into())
            }
            ("spare", "it", Some(pits)) => ("do", format!("never capture {pits}")),
            ("spare", ..) => return None,
            ("take-on", "it", Some(_)) if is_across => {
                self.effect("capture", "it")?;
                return self.effect("resow", "it");
            }
            ("take-on", ..) if !self.now.has_conditions() && self.context()?.has("capture") => {
                return None;
            }
            ("take-on", ..) => return self.effect("relay", rest),
            ("resow", "it", _) if self.haul().is_empty() => return self.effect("relay", "it"),
            ("resow", ..) => {
                let haul = self.haul();
                sure(!haul.is_empty() && !haul.contains(&"some".into()))?;
                // Seeds of the last pit that are sown on are a relay, not a capture.
                sure(haul.iter().any(|it| it != "last"))?;
                (key, haul.join(" and "))
            }
            ("relay", "it", Some(_)) if is_across => return None,
            // In "those seeds, and that pit's", the two are not the same.
            ("capture", "it", Some(pits)) if is_listed && self.now.haul.contains(&pits) => {
                (key, "last".into())
            }
            ("capture", "it" | "some", Some(pits)) | ("relay", "it", Some(pits)) => (key, pits),
            ("capture" | "relay", "it", _) | ("relay", "seed", _) => (key, "last".into()),
            _ => (key, rest.into()),
        };
        if key == "capture" {
            if !["none", "player", "he", "each", ""].contains(&&*doer) {
                sure(
                    ["opponent", "other", "owner", "claimer"].contains(&&*doer)
                        || !self.now.trigger.is_in_move(),
                )?;
                // Of other pits than the last, "their owner" is somebody else.
                sure(
                    doer != "owner"
                        || !self.now.trigger.is_in_move() && self.now.has_conditions()
                        || !rest.contains(' '),
                )?;
                self.push("taker", if doer == "other" { "opponent" } else { &doer })?;
            }
            self.now.haul.push(if rest == "seed" { "last".into() } else { rest.clone() });
        }
        if key == "relay" && rest == "pit after last" && !self.now.has("capture") {
            self.now.focus = Some(rest.clone());
        }
        self.push(key, &rest)
    }

    fn push(&mut self, key: &str, rest: &str) -> Option<()> {
        self.now.effects.push((key.into(), rest.into()));
        self.expecting = Expecting::Effects;
        Some(())
    }
}

impl Statement {
    /// When play ends, "takes them" is said of the seeds that are left.
    pub(super) fn settle_leftovers(&mut self) -> Option<()> {
        let is_taking =
            |key: &str, rest: &str| key == "capture" && ["last", "some"].contains(&rest);
        if !self.has("sweep") && self.effects.iter().any(|it| is_taking(&it.0, &it.1)) {
            let taker = self.effect("taker")?;
            sure(taker == "holder" || self.condition("state")?.starts_with("board holds"))?;
            self.effects.push(item(&format!("sweep {taker} any")));
        }
        if self.has("sweep") {
            sure(!self.demands("some") || self.demands("expect captures are stored"))?;
            self.effects.retain(|it| {
                !is_taking(&it.0, &it.1) && it.0 != "taker" && !it.1.ends_with("stored")
            });
        }
        Some(())
    }
}
