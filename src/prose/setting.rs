//! What the reader knows of a sentence's surroundings as it puts the sentence together.

use std::sync::LazyLock;

use super::lexicon::Token;
use super::parsing::Parsed;
use super::statements::{Statement, Trigger};

/// How many sentences back "the capture" or "if that is impossible" may reach.
const LOOK_BACK: usize = 4;

/// What "Look at the last pit" leaves for the next sentence to lean on.
static ANY_LANDING: LazyLock<Statement> =
    LazyLock::new(|| Statement { trigger: Trigger::Landing, ..Statement::default() });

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
    /// It, or a sentence before it, speaks of rounds.
    pub(super) is_of_rounds: bool,
    /// The set-up or the sowing has been spoken of.
    pub(super) has_begun: bool,
}

impl<'a> Setting<'a> {
    /// For the sentence that is `written` next in a section.
    pub(super) fn after(section: &'a [Parsed], written: &'a [Token]) -> Setting<'a> {
        let before = section.iter().rfind(|it| !it.is_background);
        let read = before.filter(|it| it.is_read());
        let is_announced = section
            .last()
            .and_then(|it| it.points_to.as_deref())
            .is_some_and(|it| it != "previous");
        let recent = || section.iter().rev().take(LOOK_BACK);
        let latest = |effect, topic| {
            let clear = recent().take_while(|it| it.is_read() || !it.mentions(topic));
            clear.flat_map(|it| it.sense.statements.iter().rev()).find(|it| it.has(effect))
        };
        let chooses = |it: &Parsed| it.mentions("choose") || it.sense.said("moves").is_some();
        Setting {
            earlier: is_announced
                .then_some(&*ANY_LANDING)
                .or(read.and_then(|it| it.sense.statements.last())),
            is_adrift: before.is_some_and(|it| !it.is_read() && it.mentions("about-landing")),
            is_chosen: read.is_some_and(|it| chooses(it) && it.sense.statements.is_empty()),
            written,
            has_claims: false,
            capture: latest("capture", "about-capture"),
            feeding: latest("feeds", "about-ending"),
            is_of_rounds: recent().any(|it| it.is_later_round || it.mentions("about-ending"))
                || written.iter().any(|it| it.is("about-rounds")),
            has_begun: section
                .iter()
                .any(|it| it.sense.said("start").is_some() || it.mentions("sow")),
        }
    }

    fn words(&self) -> Vec<&Token> {
        self.written.iter().filter(|it| !it.is("passed-over")).collect()
    }

    /// Whether it says "play begins with", or "the game begins with".
    pub(super) fn is_starting(&self) -> bool {
        self.words()
            .windows(3)
            .any(|it| it[0].is_any(&["'play", "game"]) && it[1].is("begin") && it[2].is("with"))
    }

    pub(super) fn says_pair(&self, first: &str, second: &[&str]) -> bool {
        self.words().windows(2).any(|it| it[0].is(first) && it[1].is_any(second))
    }

    pub(super) fn says(&self, classes: &[&str]) -> bool {
        self.written.iter().any(|it| it.is_any(classes))
    }
}
