//! Writes a first ruleset from the claims about a description.

use super::account::{Account, Papers};
use super::{Verdict, report};
use crate::prose::{SLAM, UNDECIDED};
use crate::rules::Ruleset;
use crate::syntax::ast::{Count, ExprKind, Predicate, PredicateKind, Quantifier};
use crate::syntax::claims::{CheckKind, Claim, Effect, Hedge, Mode, Occasion, Property, Verb};
use crate::text::source::Source;
use crate::text::words::quote;

const ASSUMED_ENDINGS: &str = r#"
# The description may not settle what follows. Hold each against the source, or ask a player.

use passing
  assumed "A player with no move passes, if no rule above has ended the game."

use stuck_ends_game, keep_own_side
  assumed "If nobody can move, the game ends, and each player takes what is left on their side."

rule circling: when a position occurs 3 times
  assumed "A game that goes round in circles ends at the third occurrence of a position."
  end game
"#;

#[derive(Default)]
struct Drafter {
    rows: Option<usize>,
    columns: Option<usize>,
    players: Option<usize>,
    store_on_right: Option<bool>,
    start: Vec<String>,
    ways: Vec<&'static str>,
    sowing: Vec<&'static str>,
    /// The captures of a landing are made together, so that none hides the cause of another.
    hauls: Vec<String>,
    /// Each with its place in the order of rules.
    rules: Vec<(u8, String)>,
    to_do: Vec<String>,
    /// Some claim says that a grand slam takes nothing, or is forbidden.
    has_slam: bool,
}

fn text(effect: &Effect) -> &str {
    effect.object.as_ref().map_or("", |it| &it.text)
}

/// Claims keep clear of an opening, of later rounds and of a decided game. A draft's rules always apply.
fn unscoped(guard: &str) -> String {
    const SCOPES: [&str; 3] = ["turn number is at least 3", "round number is 1", UNDECIDED];
    let parts: Vec<_> = guard.split(" and ").filter(|part| !SCOPES.contains(part)).collect();
    if parts.is_empty() { "true".into() } else { parts.join(" and ") }
}

/// `sources` are the files of claims, by the numbers in their spans.
pub(crate) fn draft(account: &Account, name: &str, papers: &Papers, sources: &[Source]) -> String {
    let write = |broken: &[usize]| {
        drafted(account, sources, broken).ruleset(name, &papers.description.name)
    };
    // The draft is held against its own account, so that what it gets wrong is marked.
    let first = write(&[]);
    let Some(found) = Ruleset::parse(&first).ok().and_then(|it| report(&it, papers, 1, false).ok())
    else {
        return first;
    };
    let is_broken = |&at: &usize| found.sentences[at].verdict == Verdict::Contradicted;
    write(&(0..found.sentences.len()).filter(is_broken).collect::<Vec<_>>())
}

/// `broken` are the numbers of the sentences that the draft is known to contradict.
fn drafted(account: &Account, sources: &[Source], broken: &[usize]) -> Drafter {
    let mut drafter = Drafter::default();
    for (at, (sentence, claims)) in account.sentences.iter().zip(&account.claims).enumerate() {
        let states_rule = |it: &&Claim| !it.is_background && it.aside.is_none();
        let mut why = None;
        for claim in claims.iter().filter(states_rule) {
            let is_used = !claim.is_optional && drafter.claim(claim, sources);
            why = why.or(match () {
                _ if !claim.unread.is_empty() => Some("not read"),
                _ if claim.is_optional => Some("a variant"),
                _ => (!is_used).then_some("read, but not drafted"),
            });
        }
        let why = why.or(broken.contains(&at).then_some("the draft contradicts it"));
        drafter.to_do.extend(why.map(|why| format!("TODO ({why}): {}", sentence.text)));
        if !claims.is_empty() && claims.iter().all(|it| it.is_background && it.by_reader) {
            drafter.to_do.push(format!("Taken as background: {}", sentence.text));
        }
    }
    // The reader leaves grand slams out of its claims where an unread sentence may speak of them.
    if !drafter.has_slam && drafter.hauls.iter().any(|it| it.contains(SLAM)) {
        let guess = "TODO (assumed): a capture of all the opponent's seeds is not made.";
        drafter.to_do.push(guess.into());
    }
    drafter
}

impl Drafter {
    /// Whether all of it could be used. Of several readings, the first is taken.
    fn claim(&mut self, claim: &Claim, sources: &[Source]) -> bool {
        let mut is_used = true;
        for check in claim.checks.iter().filter(|it| it.reading.is_none_or(|it| it == 0)) {
            match &check.kind {
                CheckKind::Board { rows, columns } => {
                    let [rows, columns] =
                        [rows, columns].map(|it| it.first().map(|it| *it.start()));
                    (self.rows, self.columns) = (self.rows.or(rows), self.columns.or(columns));
                }
                CheckKind::Players(players) => self.players = Some(*players),
                CheckKind::Store { on_right } => self.store_on_right = Some(*on_right),
                CheckKind::Example(_) => is_used = false,
                CheckKind::Property(it) if it.occasion == Occasion::Start => {
                    is_used &= it.effect.verb != Verb::LayOut;
                    self.set_up(it, sources)
                }
                CheckKind::Property(it) => is_used &= self.property(it, &claim.quote.text),
            }
        }
        is_used
    }

    fn set_up(&mut self, property: &Property, sources: &[Source]) {
        let Some(said) = property.effect.object.as_ref().filter(|_| property.mode == Mode::Expect)
        else {
            return;
        };
        if let ExprKind::Quantified(Quantifier::Every, pits, predicate) = &*said.expr.kind
            && let Predicate { negated: false, kind: PredicateKind::Holds(counts) } = predicate
            && let [Count::Exactly(count)] = &counts[..]
            && let ExprKind::Number(seeds) = *count.kind
        {
            let clause = match &sources[pits.span.file].text[pits.span.start..pits.span.end] {
                "board" => format!("{seeds} per pit"),
                pits => format!("{seeds} per pit in {pits}"),
            };
            add(&mut self.start, clause);
        }
    }

    /// Whether it is drafted, or is so of any ruleset that says no more.
    fn property(&mut self, property: &Property, sentence: &str) -> bool {
        let Property { occasion, mode, effect, each_player, .. } = property;
        let guard = &unscoped(property.guard.as_ref().map_or("true", |it| &it.text));
        let when = if guard == "true" { String::new() } else { format!(" if {guard}") };
        let (object, player) =
            (text(effect), effect.player.as_ref().map_or("mover", |it| &it.text));
        self.has_slam |= *mode == Mode::Never
            && occasion != &Occasion::Moving
            && (object.starts_with(SLAM) || guard.contains(&format!("and {SLAM}")));
        let mut rule = |order: u8, head: &str, body: String| {
            let (cite, each) = (quote(sentence), "  for each player");
            let lines = match each_player {
                true => format!(
                    "{head}\n  cite {cite}\n{each}, if {guard}\n    {}",
                    body.replace('\n', "\n    ")
                ),
                false => format!("{head}{when}\n  cite {cite}\n  {}", body.replace('\n', "\n  ")),
            };
            let uncited = |text: &str| {
                text.lines().filter(|it| !it.starts_with("  cite")).collect::<String>()
            };
            if self.rules.iter().all(|it| uncited(&it.1) != uncited(&lines)) {
                self.rules.push((order, lines));
            }
        };
        let landing = if guard.contains("last is in own store") {
            "on landing in store"
        } else {
            "on landing"
        };
        match (occasion, mode, effect.verb) {
            _ if property.on_repetition => return false,
            (_, Mode::Expect | Mode::Sometimes, Verb::Clockwise) => {
                add(&mut self.ways, "clockwise")
            }
            (_, Mode::Expect | Mode::Sometimes, Verb::Anticlockwise) => {
                add(&mut self.ways, "anticlockwise")
            }
            (_, Mode::Expect, Verb::SowInto) if object == "own store" => {
                add(&mut self.sowing, "into own store")
            }
            (_, Mode::Never, Verb::SowInto) if object == "origin" => {
                add(&mut self.sowing, "skip origin")
            }
            (_, Mode::Never, Verb::SowInto) if object == "lap start" => {
                add(&mut self.sowing, "skip lap start")
            }
            (_, Mode::Never, Verb::SowInto) => return object.ends_with("store"),
            (_, Mode::Expect, Verb::BeginIn) if object != "origin" => {}
            (_, Mode::Expect, Verb::BeginIn) => {
                let body = format!("sow origin starting in {object}");
                self.rules.push((
                    0,
                    format!(
                        "on starting if origin holds at least 2\n  cite {}\n  {body}",
                        quote(sentence)
                    ),
                ));
            }
            (Occasion::Moving, Mode::Expect, Verb::IsTrue)
                if ["origin is in own side", "origin is not nowhere"].contains(&object) => {}
            (Occasion::Moving, Mode::Expect, Verb::IsTrue) => {
                rule(0, "before moving", format!("require {object}"))
            }
            (Occasion::Moving, Mode::Never, Verb::IsTrue) => {
                rule(0, "before moving", format!("require not {object}"))
            }
            (Occasion::Moving, Mode::Never, Verb::Afterwards) => {
                rule(0, "before moving", format!("require not afterwards {object}"));
            }
            (Occasion::Moving, Mode::Expect, Verb::Reach) => {
                rule(0, "before moving", format!("require afterwards {object} is not empty"));
            }
            (Occasion::Dropping, Mode::Expect, Verb::Capture) if !object.is_empty() => {
                rule(1, "on dropping", format!("{player} captures {object}"));
            }
            (Occasion::Landing, Mode::Expect, Verb::Capture) if player != "mover" => {
                rule(2, "on landing", format!("{player} captures {object}"));
            }
            (Occasion::Landing, Mode::Expect, Verb::Capture) if !object.is_empty() => {
                add(
                    &mut self.hauls,
                    format!("({object}) where {guard}\n  cite {}", quote(sentence)),
                );
            }
            (Occasion::Landing, Mode::Expect, Verb::Claim) if !object.is_empty() => {
                rule(3, "on landing", format!("claim {object}\nstop"));
            }
            (Occasion::Landing, Mode::Expect, Verb::MoveAgain) => {
                rule(3, landing, "move again".into())
            }
            (Occasion::Landing, Mode::Expect, Verb::Relay) if !object.starts_with('(') => {
                let from = if object.is_empty() { "last" } else { object };
                let gives_way = property.exceptions.iter().any(|it| it.verb == Verb::Capture);
                rule(
                    4,
                    "on landing",
                    format!(
                        "{}relay from {from}",
                        if gives_way { "if captured is 0, " } else { "" }
                    ),
                );
            }
            (Occasion::BetweenMoves, Mode::Expect, verb) => match verb {
                Verb::Wins => rule(5, "between moves", format!("{player} wins")),
                Verb::Draw => rule(5, "between moves", "draw".into()),
                Verb::Capture => {
                    rule(6, "between moves", format!("{player} captures {object}\nend game"))
                }
                Verb::PlayEnds => rule(7, "between moves", "end game".into()),
                Verb::Pass => rule(8, "when stuck", "pass".into()),
                _ => return false,
            },
            (
                _,
                Mode::Expect,
                Verb::TurnEnds
                | Verb::OneByOne
                | Verb::Stored
                | Verb::SowInto
                | Verb::Wins
                | Verb::Draw,
            ) => {}
            (Occasion::Lifting, Mode::Expect, Verb::IsTrue) => {}
            (_, Mode::Sometimes, verb) => {
                return matches!(verb, Verb::TurnEnds | Verb::MoveAgain)
                    || object == "mover is not stuck";
            }
            (Occasion::Dropping | Occasion::Landing, Mode::Never, Verb::IsTrue) => return false,
            (_, Mode::Never, _) => {}
            _ => return property.hedge == Hedge::Perhaps,
        }
        true
    }

    fn ruleset(mut self, name: &str, description: &str) -> String {
        let unsaid = |line: &str, what: &str| {
            format!("{line}\n  assumed \"TODO: no sentence that was read gives {what}.\"")
        };
        let mut lines =
            vec![format!("game {}", quote(name)), format!("source {}\n", quote(description))];
        lines.extend(self.to_do.iter().map(|it| textwrap::indent(&textwrap::fill(it, 96), "# ")));
        lines.extend((!self.to_do.is_empty()).then(String::new));
        lines.extend((self.players == Some(1)).then(|| "players 1".into()));
        let store = match self
            .store_on_right
            .or(self.sowing.contains(&"into own store").then_some(self.ways != ["clockwise"]))
        {
            Some(true) => ", store on the right",
            Some(false) => ", store on the left",
            None => "",
        };
        lines.push(match (self.rows, self.columns) {
            (Some(rows), Some(columns)) => format!("board {rows} x {columns}{store}"),
            (Some(rows), None) => {
                unsaid(&format!("board {rows} x 6{store}"), "the length of a row")
            }
            (None, columns) => {
                unsaid(&format!("board 2 x {}{store}", columns.unwrap_or(6)), "the board")
            }
        });
        lines.push(match self.start.is_empty() {
            true => unsaid("start 4 per pit", "the set-up"),
            false => format!("start {}", self.start.join(", ")),
        });
        let clauses: String = self.sowing.iter().map(|it| format!(", {it}")).collect();
        lines.push(match self.ways[..] {
            [] => unsaid(&format!("sow anticlockwise{clauses}"), "the direction"),
            [way] => format!("sow {way}{clauses}"),
            _ => format!("sow either way{clauses}"),
        });
        let names: Vec<_> = (1..=self.hauls.len()).map(|it| format!("haul_{it}")).collect();
        lines.extend(
            names.iter().zip(&self.hauls).map(|(name, it)| format!("\ndefine {name} = {it}")),
        );
        self.rules.extend(
            (!names.is_empty())
                .then(|| (2, format!("on landing\n  capture {}", names.join(" and ")))),
        );
        self.rules.sort_by_key(|it| it.0);
        const NAMES: [&str; 9] = [
            "choice",
            "in_passing",
            "harvest",
            "bonus",
            "sow_on",
            "result",
            "the_rest",
            "ending",
            "no_move",
        ];
        for (at, (order, rule)) in self.rules.iter().enumerate() {
            let number = self.rules[..at].iter().filter(|it| it.0 == *order).count();
            let suffix = if number == 0 { String::new() } else { format!("_{}", number + 1) };
            lines.push(format!("\nrule {}{suffix}: {rule}", NAMES[usize::from(*order)]));
        }
        lines.join("\n") + "\n" + ASSUMED_ENDINGS
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
