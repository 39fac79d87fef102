//! Puts the clauses of a sentence together: which conditions govern which effects, and what
//! "this hole" and "these" stand for. Whatever does not fit is refused, never guessed.

use super::conditions::Subject;
use super::deeds;
use super::lexicon::Token;
use super::standings::EMPTY;
use super::statements::{Condition, Item, RULES, Sense, Statement, Trigger, item, one_more, sure};

/// What the sentences before this one have said, and what its own words show.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting<'a> {
    /// The statement that this sentence may lean on.
    pub(super) earlier: Option<&'a Statement>,
    /// The sentence before speaks of a landing, but was not read.
    pub(super) is_adrift: bool,
    /// The sentence before has chosen a pit to play.
    pub(super) is_chosen: bool,
    /// The sentence as it is written.
    pub(super) written: &'a [Token],
    /// Somewhere the description speaks of pits that players claim.
    pub(super) has_claims: bool,
    /// The latest capture, and the latest rule of feeding, if nothing unread has come between.
    pub(super) capture: Option<&'a Statement>,
    pub(super) feeding: Option<&'a Statement>,
    /// It says that play or the game begins so.
    pub(super) is_starting: bool,
    /// It, or a sentence before it, speaks of rounds.
    pub(super) is_of_rounds: bool,
    /// The set-up or the sowing has been spoken of.
    pub(super) has_begun: bool,
}

impl Setting<'_> {
    pub(super) fn says(&self, classes: &[&str]) -> bool {
        self.written.iter().any(|it| it.is_any(classes))
    }
}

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
const OF_SLAMS: [&str; 2] = ["forbidden", "allowed"];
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
    sense: Sense,
    pub(super) now: Statement,
    /// Other conditions, joined by "or" or "even if", that have the effects of `now`.
    branches: Vec<Statement>,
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
    before_and: Option<usize>,
    /// `now` gave an effect before its conditions.
    is_inverted: bool,
}

/// `None` if the items do not fit together.
pub(super) fn compose(items: &[Item], setting: &Setting) -> Option<Sense> {
    let items = deeds::resolved(items, setting)?;
    let mut composer = Composer { setting: *setting, ..Composer::default() };
    for (at, (key, rest)) in items.iter().enumerate() {
        composer.take(key, rest, &items[at + 1..])?;
    }
    composer.finish()?;
    let sense = composer.sense;
    let has = |key| sense.said(key).is_some();
    let is_fact = |it: &Item| {
        ["fact", "start", "pits", "total", "owns", "side", "stores", "evenly", "listing"]
            .contains(&&*it.0)
    };
    let is_of_setup = sense.plain.iter().any(|it| is_fact(it) && !it.1.starts_with("store on"));
    let is_unfit = has("continues") && !sense.statements.iter().any(|it| it.is_until)
        || (has("in") || has("but")) && !has("start")
        || (has("setting") || is_of_setup) && (has("refill") || !sense.statements.is_empty())
        || has("setting") && has("moves")
        || has("stores")
            && (has("may") || has("start") && !has("fact") && !has("side") && !has("pits"))
        || has("refill") && !setting.is_of_rounds
        || has("from-left") && !has("listing")
        || is_of_setup
            && sense.plain.iter().any(|it| {
                it.1.starts_with("on dropping") || it.1.contains("sow into") && !has("moves")
            })
        || has("moves")
            && sense.statements.is_empty()
            && !sense.plain.iter().any(|it| it.1.starts_with("on ") || it.0 == "echo")
        || sense.said("scope").is_some_and(|it| it.starts_with("first"))
            && sense.plain.iter().any(|it| it.0 == "refill" || it.1.ends_with("new round"))
        || has("setting")
            && !sense
                .plain
                .iter()
                .any(|it| is_fact(it) || it.1.starts_with("at start") || it.1.ends_with("stored"))
        || (has("share") || has("whom")) && !has("refill")
        || has("refill") && has("moves")
        || !has("in")
            && sense.plain.iter().any(|it| it.0 == "start" && Some(&*it.1) != sense.said("start"))
        || has("side")
            && !has("pits")
            && !has("fact")
            && setting.says(&["between"])
            && sense.plain.last() == Some(&item("setting"))
        || has("moves")
            && sense.plain.iter().any(|it| it.1.starts_with("on landing | | never capture "))
        || sense.plain.iter().any(|it| it.1.starts_with("on landing | | never capture "))
            && sense.statements.iter().any(|it| !it.trigger.is_in_move())
        || !setting.has_claims
            && sense
                .statements
                .iter()
                .filter(|it| it.trigger.is_in_move())
                .flat_map(|it| it.conditions.iter().chain(&it.unless))
                .any(|it| it.text.contains("claim"))
        || sense.said("side").is_some_and(|it| ["1", "2"].contains(&it))
        || sense.plain.iter().any(|it| it.0 == "total" && Some(&*it.1) != sense.said("total"))
        || has("moves")
            && !sense.statements.is_empty()
            && sense.statements.iter().all(|it| it.is_until && it.condition("capturing").is_some())
        || sense.plain.iter().any(|it| it.1.ends_with("| | never relay"))
            && sense.statements.iter().any(|it| it.has("relay"))
        || setting.says(&["instead"]) && sense.statements.iter().any(|it| it.chain.is_some())
        || has("unnamed") && sense.plain.iter().any(|it| it.1.contains("lay out"))
        || sense.plain.iter().any(|it| it.0 == "total" && it.1.len() < 2)
        || sense.plain.iter().filter(|it| it.0 == "whom").count() > 1;
    (!is_unfit).then_some(sense)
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

    pub(super) fn haul(&self) -> Vec<String> {
        let is_own = self.now.trigger != Trigger::Unsaid;
        let earlier = self.context().filter(|_| !is_own).into_iter().flat_map(|it| &it.haul);
        let mut haul: Vec<_> = earlier.chain(&self.now.haul).cloned().collect();
        haul.dedup();
        haul
    }

    pub(super) fn finish(&mut self) -> Option<()> {
        let haul = self.haul();
        let done = Statement { haul, ..std::mem::take(&mut self.now) };
        (self.subject, self.before_and, self.is_inverted) = Default::default();
        let was_open = std::mem::take(&mut self.expecting) != Expecting::Effects;
        if !done.has_conditions() && done.effects.is_empty() {
            return sure(!was_open && self.branches.is_empty());
        }
        let is_counted = |it: &Statement| {
            it.conditions.iter().any(|it| !["place", "final", "capturing"].contains(&&*it.topic))
        };
        for branch in std::mem::take(&mut self.branches) {
            // In "this pit or that one, making four", the four may belong to both.
            let is_vague = done.has("capture")
                && done.condition("holds").is_some()
                && branch.condition("held") == Some("0");
            let is_part = branch.conditions.iter().all(|it| done.condition(&it.topic).is_some());
            sure(
                !is_vague
                    && (is_counted(&branch)
                        || !is_counted(&done)
                        || is_part && done.is_conceded
                        || !done.has("capture")
                        || !branch.trigger.is_in_move()),
            )?;
            let (effects, haul, unless) =
                (done.effects.clone(), done.haul.clone(), done.unless.clone());
            self.complete(
                Statement { effects, haul, unless, is_only: done.is_only, ..branch },
                false,
            )?;
        }
        self.complete(done, was_open)
    }

    /// Gives a statement what it leaves unsaid, and keeps it if it then makes sense.
    fn complete(&mut self, mut done: Statement, was_open: bool) -> Option<()> {
        done.settle_slam();
        if done.trigger == Trigger::Unsaid {
            self.lean(&mut done, was_open)?;
        }
        if done.is_until {
            let ending = if done.trigger.is_in_move() { "do never relay" } else { "ends" };
            done.effects.insert(0, item(ending));
            done.is_only = done.trigger.is_in_move();
        }
        if done.trigger.is_in_move() {
            settle_landing(&mut done)?;
        } else {
            done.settle_leftovers()?;
            done.settle_roles()?;
        }
        done.effects.dedup();
        sure(makes_sense(&done))?;
        self.sense.statements.push(done);
        Some(())
    }

    /// Finds the occasion of a statement that names none.
    fn lean(&self, done: &mut Statement, was_open: bool) -> Option<()> {
        let adds = done.chain.is_some()
            || ["capture", "extra", "resow", "spare"].iter().any(|it| done.has(it));
        let is_of = |topic| done.condition(topic).is_some();
        let is_of_capture = done.chain.is_some()
            || is_of("capturing")
            || done.has("extra")
            || done.has("spare")
            || done.has("resow");
        let context =
            self.context().filter(|it| it.trigger.is_in_move() || done.conditions.is_empty());
        let context = self
            .latest("capture")
            .filter(|it| is_of_capture && it.trigger == Trigger::Landing)
            .or(context);
        // These suppose a landing, even if none was spoken of.
        let stands_alone = is_of("capturing") && !adds
            || context.is_none() && done.chain.is_some()
            || context.is_none()
                && (is_of("pit after last")
                    || done.effect("relay").is_some_and(|it| it.contains("last")))
            || done.conditions.len() == 1
                && is_of("place")
                && (done.demands("never capture") || done.effects == [item("capture some")])
                && context.is_none_or(|_| !done.is_described)
            || !done.has_conditions()
                && done.demands("never capture")
                && self.sense.said("scope").is_some();
        let is_capturing = is_of("capturing");
        if stands_alone {
            sure(self.sense.statements.iter().all(|it| it.trigger.is_in_move()))?;
            done.trigger = Trigger::Landing;
            if done.chain.is_some() && !is_capturing {
                done.conditions.push(Condition { topic: "capturing".into(), text: String::new() });
            }
            return Some(());
        }
        if !done.has_conditions() && done.has("feeds") {
            (done.trigger, done.is_swapped) = (Trigger::Someone, true);
            done.conditions.push(Condition { topic: "state".into(), text: EMPTY.into() });
            return Some(());
        }
        let is_of_leftovers = |it: &Item| {
            it.0 == "unswept"
                || it.0 == "sweep" && ["each ", "owner "].iter().any(|who| it.1.starts_with(who))
        };
        if !done.has_conditions()
            && done.effects.first().is_some_and(is_of_leftovers)
            && context.is_none_or(|it| !it.has("ends"))
        {
            done.trigger = Trigger::AnyEnd;
            return Some(());
        }
        let is_aside = done.effects.iter().all(|it| it.1 == "any") && !done.has_conditions();
        sure(!is_aside && (!was_open || done.has_conditions()))?;
        // Only an "if" goes on with the conditions of the sentence before.
        let is_of_last =
            |it: &Condition| ["place", "held", "holds", "count", "test"].contains(&&*it.topic);
        sure(
            !done.is_described
                || !done.conditions.iter().any(is_of_last)
                || !self.sense.statements.is_empty(),
        )?;
        let context = context?;
        // A landing that was not read may have had conditions that this one supposes.
        let is_anchored = self
            .sense
            .statements
            .first()
            .map_or(is_of_capture, |it| it.conditions.len() > 1 || !it.has("capture"));
        sure(!self.setting.is_adrift || is_anchored)?;
        // What follows "nothing is captured" must be able to happen there.
        sure(
            !adds
                || done.has_conditions()
                || context.conditions.iter().all(|it| !it.text.ends_with("last is empty"))
                || context.has("capture"),
        )?;
        sure(done.chain.is_none() || context.has("capture"))?;
        sure(
            done.has_conditions()
                || !done.demands("never capture")
                || self.sense.said("moves").is_none(),
        )?;
        sure(
            done.has_conditions()
                || !done.unless.is_empty()
                || !done.demands("never capture")
                || !context.has("capture"),
        )?;
        // What follows "nothing is captured" and speaks of captures is about something earlier.
        sure(done.has_conditions() || !context.demands("never capture") || !adds)?;
        // "The seed that made the capture is taken too" supposes that there was one.
        let taken = context
            .focus
            .clone()
            .filter(|_| context.has("capture") && adds && done.chain.is_none());
        let is_unsaid = done.conditions.iter().all(|it| it.topic == "capturing");
        let taken = taken.filter(|pits| is_unsaid && context.condition(pits).is_none());
        let is_resown =
            done.has("resow") && !done.has_conditions() && context.condition("place").is_some();
        done.conditions.retain(|it| it.topic != "capturing");
        done.inherit(context);
        done.leans = self.sense.statements.is_empty();
        // All captures are sown again, not only those that reach the outer row.
        done.conditions.retain(|it| !is_resown || it.topic != "behind opposite last");
        done.inherited = done.inherited.min(done.conditions.len());
        done.conditions
            .extend(taken.map(|topic| Condition { text: format!("{topic} is not empty"), topic }));
        Some(())
    }
}

/// How many captures of a line across gaps are tried.
const LEAPS: usize = 3;

fn settle_landing(done: &mut Statement) -> Option<()> {
    // After a landing, "play ends" speaks of the turn.
    let plays = done.effects.iter_mut().filter(|it| it.1 == "play");
    plays.for_each(|it| *it = item("do expect turn ends"));
    // Nothing is lifted from a store, so a new sowing is a new move.
    if done.condition("place") == Some("own store") {
        done.effects
            .iter_mut()
            .filter(|it| **it == item("relay any"))
            .for_each(|it| *it = item("do expect move again"));
    }
    let is_counted = ["held", "holds", "count"].iter().any(|it| done.condition(it).is_some());
    if done.effect("relay") == Some("last") && !is_counted && done.unless.is_empty() {
        done.conditions.push(Condition { topic: "held".into(), text: "at least 1".into() });
    }
    // The last seed is all that its pit holds only if that was empty.
    // The pit that is claimed keeps its seeds, if nothing says that they are stored.
    if done.has("mark")
        && !done.demands("expect captures are stored")
        && done.effects[0] == item("capture last")
    {
        done.effects.remove(0);
    }
    // "Raids it, taking two" says how many of them are taken.
    if done.effects.iter().any(|it| it.1.ends_with("from last") && it.0 == "do") {
        done.effects.retain(|it| it.0 != "capture" || !["last", "some"].contains(&&*it.1));
    }
    // What is named later is what "captures" meant.
    if done.effects.iter().any(|it| it.0 == "capture" && it.1 != "some") {
        done.effects.retain(|it| *it != item("capture some"));
    }
    if done.trigger == Trigger::Dropping {
        done.conditions
            .iter_mut()
            .filter(|it| it.topic == "count")
            .for_each(|it| it.topic = "holds".into());
    }
    let is_all = done.condition("held") == Some("0") || done.has("resow") || done.demands("last");
    for effect in done.effects.iter_mut().filter(|it| it.1 == "seed") {
        *effect = item(if is_all { "capture last" } else { "do expect capture 1 from last" });
    }
    if let Some(pits) = done.focus.clone() {
        done.haul.iter_mut().filter(|it| *it == "some").for_each(|it| it.clone_from(&pits));
    }
    // "By the same rule" repeats the count of the first pit.
    let like_last = done.condition("holds").or(done.condition("count")).map(String::from);
    let like_last = like_last.or(done.condition("held").map(one_more));
    if let Some(chain) = done.chain.as_mut().filter(|it| it.counts == "same") {
        chain.counts = like_last?;
    }
    // What lies behind the opposite pit is "also" captured, so only along with that pit.
    if done.focus.as_deref() == Some("behind opposite last")
        && done.condition("opposite last").is_none()
        && !done.demands("opposite last")
        && done.haul.contains(&"opposite last".into())
    {
        let (topic, text) = ("opposite last".into(), "opposite last is not empty".into());
        done.conditions.push(Condition { topic, text });
    }
    Some(())
}

/// An exception for such a place could never apply, so it has been misread.
fn is_apart(place: &str, other: &str) -> bool {
    let is_plain = |it: &str| it.ends_with(" side") || it.ends_with(" row") && !it.contains("pit");
    let is_within =
        |a: &str, b: &str| a.ends_with("side") && a.split(' ').next() == b.split(' ').next();
    is_plain(place) && is_plain(other) && !is_within(place, other)
}

fn makes_sense(statement: &Statement) -> bool {
    let all =
        |fits: &dyn Fn(&str, &str) -> bool| statement.effects.iter().all(|it| fits(&it.0, &it.1));
    let is_stored = |rest: &str| rest.ends_with("stored");
    let is_state = |it: &Condition| ["state", "target", "times"].contains(&it.topic.as_str());
    let fits = match (statement.trigger, &statement.chain) {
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
        (Trigger::Dropping, _)
            if statement.conditions.iter().any(|it| it.text.ends_with("is claimed")) =>
        {
            false
        }
        (Trigger::Dropping, _) => {
            all(&|key, rest| ["capture", "taker"].contains(&key) || is_stored(rest))
        }
        (Trigger::GrandSlam, _) => {
            statement.conditions.is_empty()
                && statement.unless.is_empty()
                && all(&|key, rest| {
                    OF_SLAMS.contains(&key)
                        || key == "feeds" && statement.demands("expect move again")
                        || ["never capture", "expect move again"].contains(&rest)
                })
        }
        (Trigger::Count | Trigger::Level, _)
            if !all(&|key, _| ["wins", "draws"].contains(&key)) =>
        {
            false
        }
        _ => {
            all(&|key, _| AFTER_MOVE.contains(&key))
                && statement.unless.is_empty()
                && statement.conditions.iter().all(is_state)
        }
    };
    let said = |effect: &str| statement.effects.contains(&item(effect));
    let is_at_odds = said("do expect move again")
        && statement.trigger == Trigger::Landing
        && statement.conditions.is_empty()
        || said("relay last") && statement.condition("held") == Some("0") && statement.leans
        || said("do never capture") && statement.has("capture")
        || statement
            .effects
            .iter()
            .any(|it| it.0 == "capture" && statement.demands(&format!("never capture {}", it.1)))
        || statement.condition("target").is_some() && said("sweep player all")
        || statement.unless.iter().any(|it| {
            it.topic == "place"
                && statement.condition("place").is_some_and(|place| is_apart(place, &it.text))
        })
        || said("capture last") && said("relay last") && !statement.has("resow")
        || said("do expect turn ends") && (statement.has("relay") || said("do expect move again"));
    fits && !is_at_odds
        && (!statement.unless_capturing || statement.trigger.is_in_move())
        && !statement.effects.is_empty()
}
