//! Puts the clauses of a sentence together: which conditions govern which effects, and what
//! "this hole" and "these" stand for. Whatever does not fit is refused, never guessed.

use super::conditions::Subject;
use super::setting::Setting;
use super::statements::{Item, RULES, Sense, Statement, Trigger, item, sure};
use super::{deeds, plausibility};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Expecting {
    #[default]
    Effects,
    Conditions,
    Exceptions,
    /// After "even if".
    Concessions,
}

pub(super) const IN_MOVE: [&str; 11] = [
    "taker", "capture", "also", "relay", "take-on", "resow", "resume", "extra", "do", "mark",
    "spare",
];
pub(super) const AFTER_MOVE: [&str; 9] =
    ["ends", "wins", "loses", "draws", "passes", "others-play", "sweep", "unswept", "feeds"];
pub(super) const OF_SLAMS: [&str; 2] = ["forbidden", "allowed"];
/// How many captures of a line across gaps are tried.
const LEAPS: usize = 3;
/// Items that only colour the others.
const REMARKS: [&str; 16] = [
    "of-claims",
    "unnamed",
    "from-left",
    "next-pit",
    "any",
    "aside",
    "optional",
    "scope",
    "moves",
    "continues",
    "in",
    "whom",
    "setting",
    "finally",
    "look",
    "may",
];

fn is_effect(key: &str) -> bool {
    IN_MOVE.contains(&key) || AFTER_MOVE.contains(&key) || OF_SLAMS.contains(&key)
}

#[derive(Default)]
pub(super) struct Composer<'a> {
    pub(super) sense: Sense,
    pub(super) now: Statement,
    /// Other conditions, joined by "or" or "even if", that have the effects of `now`.
    pub(super) branches: Vec<Statement>,
    pub(super) expecting: Expecting,
    pub(super) setting: Setting<'a>,
    pub(super) subject: Subject,
    /// The effect in hand is said before the landing that brings it about.
    pub(super) is_before_landing: bool,
    /// The effect in hand adds to a list of captures.
    pub(super) is_listing: bool,
    /// The subject of the clause in hand.
    pub(super) doer: String,
    /// A number of seeds is about to be said of the pit in hand.
    pub(super) is_counted_ahead: bool,
    /// How many effects `now` had at the latest "and".
    pub(super) before_and: Option<usize>,
    /// `now` gave an effect before its conditions.
    pub(super) is_inverted: bool,
}

/// `None` if the items do not fit together.
pub(super) fn compose(items: &[Item], setting: &Setting) -> Option<Sense> {
    let items = deeds::resolved(items, setting)?;
    let mut composer = Composer { setting: *setting, ..Composer::default() };
    for (at, (key, rest)) in items.iter().enumerate() {
        composer.take(key, rest, &items[at + 1..])?;
    }
    composer.finish()?;
    Some(composer.sense).filter(|it| plausibility::is_whole(it, setting))
}

impl Composer<'_> {
    pub(super) fn context(&self) -> Option<&Statement> {
        self.sense.statements.last().or(self.setting.earlier)
    }

    /// The latest statement that captures, or that feeds.
    pub(super) fn latest(&self, effect: &str) -> Option<&Statement> {
        let earlier = if effect == "feeds" { self.setting.feeding } else { self.setting.capture };
        self.sense.statements.iter().rfind(|it| it.has(effect)).or(earlier)
    }

    fn take(&mut self, key: &str, rest: &str, ahead: &[Item]) -> Option<()> {
        match key {
            "stop" if self.now.effects.is_empty() && !self.now.is_until => {}
            "stop" => self.finish()?,
            "and" => self.before_and = Some(self.now.effects.len()),
            "doer" => self.doer = rest.into(),
            // "…and goes on, stopping only when" begins a statement of its own.
            "do" if rest == "expect turn ends"
                && self.now.has("relay")
                && !self.now.has("capture") =>
            {
                sure(ahead.first().is_some_and(|it| ["only", "if"].contains(&&*it.0)))?;
                self.finish()?;
                self.effect(key, rest)?;
            }
            "only" => {
                // A capture is tried from both sides in any case.
                let captures = |it: &Item| ["capture", "mark"].contains(&it.0.as_str());
                let stops = |it: &Item| {
                    ["expect turn ends", "never relay", "expect move again"]
                        .contains(&it.1.as_str())
                };
                let effects = || self.now.effects.iter().chain(ahead);
                sure(effects().any(|it| captures(it) || stops(it)))?;
                self.now.is_only = !effects().any(captures);
            }
            "if" => self.open(rest == "unsaid", ahead)?,
            "unless" => {
                sure(
                    !self.now.effects.is_empty()
                        && self.now.unless.is_empty()
                        && self.now.chain.is_none(),
                )?;
                self.expecting = Expecting::Exceptions;
            }
            "even" => {
                sure(!self.now.effects.is_empty())?;
                self.branches.extend(self.now.chain.is_none().then(|| self.now.clone()));
                self.subject =
                    if self.now.chain.is_some() { Subject::Chain } else { Subject::Last };
                (self.expecting, self.now.is_conceded) = (Expecting::Concessions, true);
            }
            "or" => {
                sure(self.now.has_conditions() && self.expecting == Expecting::Conditions)?;
                self.branches.push(self.now.clone());
                (self.now.trigger, self.subject) = (Trigger::Unsaid, Subject::Last);
                self.now.conditions.clear();
                (self.now.is_swapped, self.now.is_unplaced) = (false, false);
            }
            "case" if self.now.unless.is_empty() => self.before_and = Some(self.now.effects.len()),
            "case" => {
                let conditions = self.now.unless.clone();
                self.finish()?;
                self.now.conditions = conditions;
            }
            "otherwise" => self.otherwise(ahead)?,
            "until" => {
                let is_led = ["relay", "take-on"].iter().any(|it| self.now.has(it))
                    || ["continues", "moves"].iter().any(|it| self.sense.said(it).is_some());
                sure(is_led && !self.now.has("wins"))?;
                if !self.now.has_conditions() {
                    self.now.effects.retain(|it| it.1 != "any");
                }
                self.finish()?;
                (self.now.is_until, self.expecting) = (true, Expecting::Conditions);
            }
            _ if is_effect(key) => {
                self.is_before_landing =
                    ahead.iter().take_while(|it| it.0 != "stop").any(|it| it.0 == "land");
                self.effect(key, rest)?;
            }
            "within" | "line" => self.chain(key, rest)?,
            // "The opponent's pit" is the one across only from a pit that was empty.
            "if-empty" => {
                let held = self
                    .now
                    .condition("held")
                    .or(self.context().and_then(|it| it.condition("held")));
                sure(held == Some("0"))?;
            }
            "if-claims" => {
                let counts = self.now.conditions.iter().map(|it| &it.text);
                let is_parity =
                    counts.into_iter().any(|it| it.ends_with("number") || it.contains(" or "));
                sure(self.setting.has_claims && !is_parity)?;
            }
            "whoever-moves" => {
                sure(matches!(self.now.trigger, Trigger::Someone | Trigger::Either))?;
                self.now.trigger = Trigger::Either;
            }
            "no-more" => {
                sure(
                    self.now.chain.is_none()
                        && !self.now.haul.is_empty()
                        && !self.now.haul.contains(&"some".into()),
                )?;
                let taken = self.now.haul.join(" and ");
                self.effect("do", &format!("never capture board except ({taken})"))?;
            }
            // From the outer row, the pit opposite is not the inner one.
            "if-inner" => sure(self.now.condition("place") != Some("board"))?,
            "all-of" if rest.is_empty() => {}
            "all-of" => self.add("test", format!("seeds in board + seeds in hand is {rest}"))?,
            "likewise" => {
                let effects = self.context().filter(|it| it.has("ends"))?.effects.clone();
                sure(effects.iter().all(|it| it.0 == "ends" || it.1 == "each own"))?;
                self.now.effects.extend(effects);
            }
            "leaps" => self.leaps(rest == "once")?,
            "check" => self.check(rest)?,
            // "It cannot be played" is read only of a pit that has just been claimed.
            "marked" => {
                sure(
                    self.sense.said("of-claims").is_some()
                        || self.now.has("mark")
                        || self.context()?.has("mark"),
                )?;
                let never = "lap on moving | number of pits in claimed pits is at least 1 | never origin is claimed";
                self.sense.plain.push(item(never));
            }
            "of-store" => sure(
                self.sense
                    .plain
                    .last()
                    .is_some_and(|it| it.0 == "stores" || it.1.starts_with("store on")),
            )?,
            // A bare number counts what was last counted, pits or seeds.
            "apiece" => {
                sure(self.sense.plain.iter().any(|it| {
                    ["pits", "fact", "side"].contains(&&*it.0) && !it.1.starts_with("players")
                }))?;
                self.sense.plain.push(("start".into(), rest.into()));
            }
            "each-has" | "in-all" => {
                let counted = self.sense.plain.iter().rfind(|it| {
                    ["start", "total", "pits", "pit-count", "fact", "side"].contains(&&*it.0)
                })?;
                self.sense.plain.push(item(&match (key, ["start", "total"].contains(&&*counted.0) || self.sense.said("start").is_some() && key == "in-all") {
                    ("in-all", true) => format!("total {rest}"),
                    ("in-all", false) => format!("pits {rest}"),
                    (_, true) => format!("claim at start for each player | | expect (own side and own reserve) holds {rest}"),
                    (_, false) => format!("side {rest}"),
                }));
            }
            "opens" => {
                let opens = match self.doer.as_str() {
                    "loser" => {
                        "starter is mover | expect % is at most (beforehand opponent's score)"
                    }
                    "winner" => {
                        "starter is mover | expect % is at least (beforehand opponent's score)"
                    }
                    _ => return None,
                };
                self.sense.plain.push(("refill".into(), opens.into()));
            }
            "refill" if ["winner", "loser"].contains(&&*self.doer) => {
                let than =
                    if std::mem::take(&mut self.doer) == "winner" { "more" } else { "fewer" };
                self.sense
                    .plain
                    .push(item(&format!("whom % is {than} than (beforehand opponent's score)")));
                self.take(key, rest, ahead)?;
            }
            // "…and takes them in the next round" says when, which no claim on a landing can.
            "scope"
                if rest == "round"
                    && self.now.trigger.is_in_move()
                    && !self.now.effects.is_empty() =>
            {
                return None;
            }
            "refill" if self.now.trigger == Trigger::Circling => return None,
            "refill" if !["", "none", "player", "he", "each"].contains(&&*self.doer) => {
                return None;
            }
            // A rule of sowing cannot stand between a condition and its effect.
            "lap" if rest.contains("sow into") && self.expecting == Expecting::Conditions => {
                return None;
            }
            "lap" => self.sense.plain.push((key.into(), rest.into())),
            _ if RULES.contains(&key) => {
                if self.before_and.is_some_and(|it| it > 0 && it == self.now.effects.len())
                    && key == "claim"
                {
                    self.finish()?;
                }
                if self.now.has_conditions() && !self.now.has("ends") {
                    // "When the board is empty, a new round begins" says that play ends then.
                    sure(["refill", "share"].contains(&key) || rest.ends_with("new round"))?;
                    self.effect("ends", "")?;
                }
                self.sense.plain.push((key.into(), rest.into()));
            }
            _ if REMARKS.contains(&key) => self.sense.plain.push((key.into(), rest.into())),
            _ => {
                let mut traits = ahead.iter().take_while(|it| !["at", "stop"].contains(&&*it.0));
                self.is_counted_ahead = traits.any(|it| ["count", "holds"].contains(&&*it.0));
                self.condition(key, rest)?;
            }
        }
        Some(())
    }

    /// A condition follows. It belongs to the effect that follows it at once, or else to the one before.
    fn open(&mut self, is_unsaid: bool, ahead: &[Item]) -> Option<()> {
        let is_going_on = is_unsaid && self.expecting != Expecting::Effects;
        let is_idle = |it: &&Item| !["doer", "may", "only", "aside"].contains(&&*it.0);
        let ahead: Vec<_> = ahead.iter().filter(is_idle).map(|it| it.0.as_str()).collect();
        // In "a capture occurs when…, and both are taken" the second effect spells out the first.
        let is_spelt_out = self.now.effects == [item("capture some")];
        let ends = |key: &&str| is_effect(key) || *key == "stop" || is_going_on && *key == "and";
        let next = ahead.iter().position(ends).filter(|&at| is_effect(ahead[at]));
        // What a pit is said to hold comes before the verb that takes it.
        let joint =
            next.and_then(|at| ahead[..at].iter().rposition(|it| ["and", "case"].contains(it)));
        let is_joined =
            joint.zip(next).is_some_and(|(joint, next)| !ahead[joint..next].contains(&"if"));
        let is_stated =
            self.now.has_conditions() && (!self.now.effects.is_empty() || self.now.is_until);
        // In "and sows on in the opponent's row" the row is not where the seed fell.
        let is_trailing = is_unsaid && is_stated && next.is_none() && self.now.has("relay");
        sure(!is_trailing || !ahead.first().is_some_and(|it| ["place", "count"].contains(it)))?;
        // "When this, when that, or when the other."
        let is_listed = ahead[..next.unwrap_or(ahead.len())].contains(&"or")
            && self.expecting == Expecting::Conditions;
        if is_listed && !self.now.trigger.is_in_move() && self.now.trigger != Trigger::Unsaid {
            return self.take("or", "", &[]);
        }
        if is_stated
            && next.is_some()
            && !is_joined
            && !is_spelt_out
            && !(self.now.is_until && self.before_and.is_none() && self.now.trigger.is_in_move())
        {
            self.finish()?;
        } else if is_going_on {
            return Some(());
        } else if is_stated && self.now.chain.is_none() {
            let first = self.now.effects.first().map(|it| it.0.clone());
            let is_alike = |it: &Item| Some(&it.0) == first.as_ref() || it.1.ends_with("stored");
            if self.is_inverted && self.before_and.is_some_and(|it| it < self.now.effects.len())
                || !self.now.effects.iter().all(is_alike)
            {
                let cut = self.before_and.filter(|&it| it > 0 && it < self.now.effects.len())?;
                let effects = self.now.effects.split_off(cut);
                self.finish()?;
                self.now.effects = effects;
            }
        }
        if !self.now.has_conditions() {
            (self.is_inverted, self.now.is_described) = (!self.now.effects.is_empty(), is_unsaid);
        }
        self.expecting = Expecting::Conditions;
        Some(())
    }

    fn otherwise(&mut self, ahead: &[Item]) -> Option<()> {
        self.finish()?;
        // Each way for the game to end gives way to the others in any case.
        let has = |keys: &[&str]| ahead.iter().any(|it| keys.contains(&&*it.0));
        if has(&["plight", "state", "target", "lead-in", "circling"])
            && self.context().is_none_or(|it| !it.has("feeds") || has(&["target"]))
        {
            return Some(());
        }
        let is_only_end =
            ahead.iter().filter(|it| is_effect(&it.0)).all(|it| it.1 == "expect turn ends");
        if self.sense.statements.is_empty()
            && !has(&["if"])
            && ahead.contains(&item("do expect turn ends"))
        {
            sure(is_only_end || self.setting.capture.is_some())?;
            self.now.trigger = Trigger::Landing;
            return self.add("else", String::new());
        }
        // "Otherwise, when the last seed falls…" names its own occasion.
        let is_plain = |it: &Statement| {
            it.trigger == Trigger::Landing
                && it.unless.is_empty()
                && it.chain.is_none()
                && it.conditions.len() > it.inherited
        };
        if ahead.first().is_some_and(|it| it.0 == "if")
            && has(&["land"])
            && !self.context().is_some_and(is_plain)
        {
            self.now.trigger = Trigger::Landing;
            return self.add("else", String::new());
        }
        if self.context()?.has("feeds") {
            self.doer = "none".into();
            return self.standing("unable", "");
        }
        let base = self.context().filter(|it| it.trigger == Trigger::Landing)?;
        let (kept, denied) = base.conditions.split_at(base.inherited);
        sure(!denied.is_empty() && base.unless.is_empty() && base.chain.is_none())?;
        let (conditions, unless) = (kept.to_vec(), denied.to_vec());
        self.now = Statement { trigger: base.trigger, conditions, unless, ..Statement::default() };
        Some(())
    }

    /// A line of gaps and captured pits, followed as far as any board allows.
    fn leaps(&mut self, is_once: bool) -> Option<()> {
        for last in if is_once { 2..=2 } else { 2..=LEAPS } {
            self.finish()?;
            for step in 1..=2 * last {
                let pit = if step == 1 {
                    "pit after last".into()
                } else {
                    format!("pit {step} after last")
                };
                self.add(
                    &pit,
                    format!("{pit} is {}empty", if step % 2 == 0 { "not " } else { "" }),
                )?;
            }
            self.effect("capture", &format!("pit {} after last", 2 * last))?;
        }
        Some(())
    }
}
