//! Finishes a statement: gives it the occasion that it leaves unsaid, from the sentences before.

use super::composing::{Composer, Expecting};
use super::plausibility::makes_sense;
use super::standings::EMPTY;
use super::statements::{Condition, Item, Statement, Trigger, item, one_more, sure};

impl Composer<'_> {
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
            // "If it makes three there" keeps to the place of the landing before.
            let is_there = self.setting.says(&["there"])
                && done.condition("holds").is_some()
                && !self.setting.says_pair("there", &["be"]);
            let place = self
                .context()
                .filter(|_| is_there && done.conditions.iter().all(|it| it.topic == "holds"));
            done.conditions.extend(
                place.and_then(|it| it.conditions.iter().find(|it| it.topic == "place").cloned()),
            );
            let is_alike = done.chain.as_ref().is_some_and(|it| it.counts == "same");
            settle_landing(&mut done)?;
            // After "two or three", "the same number" may be either, or just that of the first pit.
            let is_choice = done.chain.as_ref().is_some_and(|it| it.counts.contains(" or "));
            sure(
                !(is_alike && is_choice && self.setting.says_pair("same", &["number", "'count"])),
            )?;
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
            || done.is_described
                && is_of("holds")
                && done.effects == [item("do never capture")]
                && self.sense.statements.is_empty()
            || !done.has_conditions()
                && done.demands("never capture")
                && self.sense.said("scope").is_some();
        let is_capturing = is_of("capturing");
        if stands_alone {
            // "From the outer row" may be where the seed falls, or where the seeds are taken.
            let is_row = done.condition("place").is_some_and(|it| it.ends_with(" row"));
            sure(!is_row || !self.setting.says(&["from"]) || self.setting.says(&["own"]))?;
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
    // The last seed is all that its pit holds only if that was empty.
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
