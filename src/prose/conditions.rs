//! Gathers the conditions of a statement: where the seed falls, and how the pits around it stand.

use super::composing::{Composer, Expecting};
use super::statements::{Condition, Trigger, is_one_more, item, sure};

pub(super) const SAME_ROW: &str = "(board where owner of pit is owner of last)";

/// The pit that conditions are being said of.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) enum Subject {
    #[default]
    Last,
    Other(String),
    /// The pits that a capture goes on to.
    Chain,
}

impl Composer<'_> {
    /// "These four seeds" must be the four that were spoken of.
    pub(super) fn check(&mut self, counts: &str) -> Option<()> {
        let landing = if self.now.has_conditions() { &self.now } else { self.context()? };
        if let Some(chain) = &landing.chain {
            return sure(chain.counts == counts);
        }
        if let Some(pits) = landing.focus.as_ref().filter(|it| *it != "last") {
            return sure(landing.condition(pits)? == format!("{pits} holds {counts}"));
        }
        let fits = match (landing.condition("holds"), landing.condition("count")) {
            (Some(after), _) => after == counts,
            (_, Some(count)) => count == counts || is_one_more(count, counts),
            _ => is_one_more(landing.condition("held")?, counts),
        };
        sure(fits)?;
        // That also settles when the pit was counted.
        for condition in self.now.conditions.iter_mut().filter(|it| it.topic == "count") {
            condition.topic = if condition.text == counts { "holds" } else { "held" }.into();
        }
        Some(())
    }

    pub(super) fn add(&mut self, topic: &str, text: String) -> Option<()> {
        let is_exception = self.expecting == Expecting::Exceptions;
        let list = if is_exception { &mut self.now.unless } else { &mut self.now.conditions };
        // "An occupied hole containing three" says no more than "a hole containing three".
        let narrows = |narrow: &str, broad: &str| {
            broad == "at least 1" && narrow != "0"
                || broad == "own side" && narrow.contains("own ") && !narrow.contains("opponent")
                || broad == "opponent's side" && narrow.starts_with("opponent's")
                || broad.ends_with("is not empty") && narrow.contains(" holds ")
        };
        match list.iter_mut().find(|it| it.topic == topic && (topic != "test" || it.text == text)) {
            Some(known) if self.expecting == Expecting::Concessions => known.text = text,
            Some(known) if known.text == text || narrows(&known.text, &text) => {}
            Some(known) if narrows(&text, &known.text) => known.text = text,
            Some(_) => return None,
            None => list.push(Condition { topic: topic.into(), text }),
        }
        Some(())
    }

    pub(super) fn trigger(&mut self, trigger: Trigger) -> Option<()> {
        if self.expecting == Expecting::Exceptions {
            return sure(trigger == Trigger::Landing);
        }
        let before = std::mem::replace(&mut self.now.trigger, trigger);
        sure(before == Trigger::Unsaid || before == trigger)
    }

    pub(super) fn condition(&mut self, key: &str, rest: &str) -> Option<()> {
        match key {
            "land" | "drop" => {
                if self.expecting != Expecting::Exceptions && self.now.effects.is_empty() {
                    (self.subject, self.now.focus) = (Subject::Last, self.now.focus.take());
                }
                sure(self.now.chain.is_none())?;
                self.trigger(if key == "land" { Trigger::Landing } else { Trigger::Dropping })
            }
            "any-seed" => {
                if self.now.trigger == Trigger::Dropping {
                    return Some(());
                }
                self.now.is_of_any_seed = true;
                self.condition("land", "")
            }
            // "In an empty pit it wins nothing" goes on from another landing.
            "elliptic" => sure(
                self.context().is_some_and(|it| it.trigger == Trigger::Landing)
                    && self.now.effects.is_empty(),
            ),
            "final" | "else" if self.expecting != Expecting::Exceptions => {
                self.add(key, String::new())
            }
            "at" => self.turn_to(rest),
            "place" | "held" | "holds" | "count" | "lacks" | "test" | "anywhere" => {
                self.describe(key, rest)
            }
            "such" => {
                let (topic, test) = rest.split_once(" | ")?;
                self.add(topic, test.into())
            }
            "capturing" if self.expecting != Expecting::Exceptions => self.add(key, String::new()),
            "capturing" | "not-capturing" => {
                self.now.unless_capturing = true;
                sure(!self.now.demands("expect turn ends"))?;
                sure((key == "capturing") == (self.expecting == Expecting::Exceptions))
            }
            "named" => {
                self.now.subject = Some("player");
                Some(())
            }
            _ => self.standing(key, rest),
        }
    }

    fn turn_to(&mut self, pit: &str) -> Option<()> {
        let focus = self.now.focus.clone().or_else(|| self.focus_before());
        let is_gap = |pit: &str| self.now.condition(pit).is_some_and(|it| it.ends_with("is empty"));
        let pit = match pit {
            "it" | "this" if self.now.chain.is_some() => return self.chain("near", ""),
            // In a line of captures, the pit opposite is that of each pit in it.
            "opposite last" if self.now.chain.is_some() => {
                self.now.focus = Some(pit.into());
                return Some(());
            }
            // A pit beyond the last that is only named in passing is not what "the seeds" then means.
            "last" => {
                let is_bare =
                    |it: &str| self.now.condition(it).is_some_and(|it| it.ends_with("empty"));
                if is_bare("pit after last") {
                    self.now.focus.take_if(|it| it == "pit after last");
                }
                None
            }
            "it" => focus,
            // After a capture across the board, "this pit" is still where the seed fell.
            "this" => focus.filter(|it| self.now.focus.is_some() || it.starts_with("pit ")),
            "back" if focus.as_deref() == Some("opposite last") && !self.is_counted_ahead => {
                Some("behind opposite last".into())
            }
            "back" => return self.chain("near", "backward"),
            "onward" => return self.chain("near", "forward"),
            "line" => return self.chain("near", ""),
            "opposite last"
                if focus
                    .as_ref()
                    .is_some_and(|it| it.starts_with("pit ") && self.haul().contains(it)) =>
            {
                sure(
                    !self.setting.says(&["empty"])
                        || self.now.conditions.iter().any(|it| it.text.ends_with("empty")),
                )?;
                focus.map(|it| format!("opposite ({it})"))
            }
            // Beyond an empty next pit, "the next" is the one after that.
            "pit after last" if is_gap(pit) => Some("pit 2 after last".into()),
            pit => Some(pit.into()),
        };
        sure(self.now.chain.is_none())?;
        if pit.is_some() {
            self.now.focus.clone_from(&pit);
        }
        self.subject = pit.map_or(Subject::Last, Subject::Other);
        Some(())
    }

    fn describe(&mut self, key: &str, rest: &str) -> Option<()> {
        let Subject::Other(pits) = self.subject.clone() else {
            return match (key, &self.subject) {
                ("anywhere", Subject::Chain) => self.chain("within", "board"),
                ("place", Subject::Chain) if self.expecting == Expecting::Concessions => {
                    self.chain("within", "board")
                }
                ("place", Subject::Chain) => self.chain("within", rest),
                ("held" | "holds" | "count", Subject::Chain) => self.chain("near-holds", rest),
                (_, Subject::Chain) => None,
                ("anywhere", _) => self.add("place", "board".into()),
                ("lacks", _) => self.add("test", format!("last does not hold {rest}")),
                _ => self.add(key, rest.into()),
            };
        };
        let test = match (key, rest) {
            ("held" | "count" | "holds", "0") => "is empty".into(),
            ("held" | "count" | "holds", "at least 1") => "is not empty".into(),
            ("held" | "count" | "holds", _) => format!("holds {rest}"),
            ("lacks", _) => format!("does not hold {rest}"),
            _ => return None,
        };
        match pits.as_str() {
            "facing last" => {
                sure(test.starts_with("is"))?;
                self.add(&pits, format!("every pit in {pits} {test}"))
            }
            _ => self.add(&pits, format!("{pits} {test}")),
        }
    }

    /// What the statement that this one leans on last spoke of.
    pub(super) fn focus_before(&self) -> Option<String> {
        self.context().filter(|_| self.now.trigger == Trigger::Unsaid)?.focus.clone()
    }

    pub(super) fn chain(&mut self, key: &str, rest: &str) -> Option<()> {
        if self.now.chain.is_none() {
            // A capture and the line that follows it are two statements.
            if self.now.has("capture") {
                // A capture with no condition of its own is that of the line itself.
                if self.now.has_conditions()
                    || self.now.haul.iter().any(|it| it != "some" && it != "last")
                {
                    self.finish()?;
                    self.now.effects.push(item("capture last"));
                }
            }
            sure(self.now.trigger == Trigger::Unsaid)?;
            // "This goes on until…" takes up the line that was last spoken of.
            if let Some(known) = self.latest("capture").and_then(|it| it.chain.clone())
                && (key != "near" || rest.is_empty() || known.way == rest && !known.is_line)
            {
                self.now.chain = Some(known);
                self.now.effects.push(item("capture last"));
            }
        }
        self.subject = Subject::Chain;
        let chain = self.now.chain.get_or_insert_default();
        match key {
            "near" if chain.way.is_empty() => chain.way = rest.into(),
            "near" => sure(chain.way == rest || rest.is_empty())?,
            "within" => {
                let area = if rest == "same" { SAME_ROW } else { rest };
                sure(chain.within.replace(area.into()).is_none_or(|it| it == area))?;
            }
            "line" => chain.is_line = true,
            _ if ["", "same"].contains(&&*chain.counts) => chain.counts = rest.into(),
            _ => sure(chain.counts == rest || rest == "same")?,
        }
        Some(())
    }
}
