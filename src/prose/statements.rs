//! What a sentence says, before it is written as claims.

/// A part of a clause's meaning: a keyword and the rest.
pub(super) type Item = (String, String);

pub(super) fn item(text: &str) -> Item {
    let (key, rest) = text.split_once(' ').unwrap_or((text, ""));
    (key.into(), rest.trim().into())
}

/// The rest of the first item with this keyword.
pub(super) fn said<'a>(items: &'a [Item], key: &str) -> Option<&'a str> {
    items.iter().find(|it| it.0 == key).map(|it| it.1.as_str())
}

pub(super) fn has(items: &[Item], keys: &[&str]) -> bool {
    items.iter().any(|it| keys.contains(&it.0.as_str()))
}

pub(super) fn sure(is_so: bool) -> Option<()> {
    is_so.then_some(())
}

/// Whether the counts `after` are those `before` with one more seed.
pub(super) fn is_one_more(before: &str, after: &str) -> bool {
    before.starts_with("at ") == after.starts_with("at ")
        && super::numbers(before).iter().map(|it| it + 1).eq(super::numbers(after))
}

pub(super) fn one_more(counts: &str) -> String {
    let more = |word: &str| match word {
        "odd" => "even".into(),
        "even" => "odd".into(),
        _ => word.parse::<u32>().map_or(word.into(), |it| (it + 1).to_string()),
    };
    counts.split(' ').map(more).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trigger {
    #[default]
    Unsaid,
    Landing,
    Dropping,
    /// A capture would take all that the opponent has.
    GrandSlam,
    /// The board stands so, for the player to move.
    Mover,
    /// The board stands so for "a player": for either, or perhaps only for the one to move.
    Someone,
    Either,
    /// At the end, the scores are level, or one is ahead.
    Level,
    Count,
    /// A round leaves a player with too little for another.
    Ruin,
    Circling,
    /// Play ends, in whatever way.
    AnyEnd,
}

impl Trigger {
    pub(super) fn is_in_move(self) -> bool {
        matches!(self, Trigger::Landing | Trigger::Dropping)
    }
}

/// One condition. A later sentence's replaces an earlier one's on the same `topic`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Condition {
    pub(super) topic: String,
    pub(super) text: String,
}

/// A capture that goes on from the last pit to its neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Chain {
    pub(super) way: String,
    pub(super) counts: String,
    pub(super) within: Option<String>,
    pub(super) is_line: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Statement {
    pub(super) trigger: Trigger,
    pub(super) conditions: Vec<Condition>,
    /// How many of the first conditions come from an earlier statement.
    pub(super) inherited: usize,
    pub(super) unless: Vec<Condition>,
    pub(super) unless_capturing: bool,
    pub(super) effects: Vec<Item>,
    pub(super) chain: Option<Chain>,
    /// The pits last spoken of, if not the last pit sown.
    pub(super) focus: Option<String>,
    /// What has been captured by now, in this statement and those that it leans on.
    pub(super) haul: Vec<String>,
    /// "The player" of the sentence is the opponent in its conditions.
    pub(super) is_swapped: bool,
    /// What the sentence calls the player whom its condition is about.
    pub(super) subject: Option<&'static str>,
    /// It has no "if", as in "a player who has no seeds".
    pub(super) is_described: bool,
    /// It speaks of "a seed", and not of the last.
    pub(super) is_of_any_seed: bool,
    /// It takes its occasion from another sentence.
    pub(super) leans: bool,
    /// Its conditions follow an "even if".
    pub(super) is_conceded: bool,
    /// A player is said to have no seeds, but not where.
    pub(super) is_unplaced: bool,
    /// Play is said to go on until this.
    pub(super) is_until: bool,
    /// The sowing is said to stop in no other way.
    pub(super) is_only: bool,
}

impl Statement {
    pub(super) fn condition(&self, topic: &str) -> Option<&str> {
        self.conditions.iter().find(|it| it.topic == topic).map(|it| it.text.as_str())
    }

    pub(super) fn effect(&self, key: &str) -> Option<&str> {
        said(&self.effects, key)
    }

    pub(super) fn has(&self, effect: &str) -> bool {
        self.effect(effect).is_some()
    }

    pub(super) fn demands(&self, demand: &str) -> bool {
        self.effects.iter().any(|it| it.1 == demand)
    }

    pub(super) fn has_conditions(&self) -> bool {
        self.trigger != Trigger::Unsaid || !self.conditions.is_empty() || self.chain.is_some()
    }

    /// Takes over what an earlier statement said and this one does not.
    pub(super) fn inherit(&mut self, earlier: &Statement) {
        let is_count = |topic: &str| ["held", "holds", "count"].contains(&topic);
        let is_said = |it: &&Condition| {
            self.conditions
                .iter()
                .any(|own| own.topic == it.topic || is_count(&own.topic) && is_count(&it.topic))
        };
        // A seed that falls elsewhere leaves the pits around it out of account.
        let is_moved = self
            .condition("place")
            .is_some_and(|it| earlier.condition("place").is_some_and(|was| was != it));
        let is_kept = |it: &&Condition| {
            !is_said(it) && it.topic != "capturing" && !(is_moved && it.topic.contains("last"))
        };
        let kept: Vec<_> = earlier.conditions.iter().filter(is_kept).cloned().collect();
        self.inherited = kept.len();
        if self.conditions.is_empty() && self.unless.is_empty() {
            self.unless.clone_from(&earlier.unless);
        }
        self.conditions.splice(0..0, kept);
        (self.trigger, self.is_swapped) = (earlier.trigger, earlier.is_swapped);
        (self.subject, self.is_unplaced) = (earlier.subject, earlier.is_unplaced);
    }
}

/// What one sentence says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sense {
    pub(super) statements: Vec<Statement>,
    /// Items that stand by themselves, such as facts of the set-up.
    pub(super) plain: Vec<Item>,
}

impl Sense {
    pub(super) fn said(&self, key: &str) -> Option<&str> {
        said(&self.plain, key)
    }

    pub(super) fn states_rule(&self) -> bool {
        !self.statements.is_empty() || self.plain.iter().any(|it| RULES.contains(&it.0.as_str()))
    }
}

/// The plain items that state a rule.
pub(super) const RULES: [&str; 20] = [
    "fact",
    "claim",
    "lap",
    "start",
    "total",
    "pits",
    "pit-count",
    "owns",
    "listing",
    "evenly",
    "side",
    "stores",
    "compulsory",
    "keeps-alive",
    "echo",
    "more-seeds",
    "refill",
    "share",
    "but",
    "as-before",
];
