//! Tells what happened in a ply, and which rule did it.

use crate::board::{Cell, PitSet, Way};
use crate::engine::event::{Event, Observer};
use crate::engine::notation::value_text;
use crate::program::{RuleId, Ruleset};
use crate::syntax::ast::{Lifetime, PitChange};
use crate::text::words::{capitalised, count, list};

/// Of a very long ply, so many sentences are told from its beginning and from its end.
const TOLD: usize = 20;

enum Happening {
    Lap { lifted: Vec<Cell>, way: Way, seeds: u32, last: Option<Cell> },
    Transfer { seeds: u32, from: Vec<Cell>, to: Vec<Cell> },
    Other(Event),
}

#[derive(Default)]
pub(crate) struct Narrator {
    happenings: Vec<(Option<RuleId>, Happening)>,
    lifted: (Option<RuleId>, Vec<Cell>),
    untold: usize,
}

impl Observer for Narrator {
    fn see(&mut self, rule: Option<RuleId>, event: Event) {
        let happening = match event {
            Event::Lifted { from, .. } => {
                self.lifted.0 = rule;
                return self.lifted.1.push(from);
            }
            Event::LapBegan { way, .. } => {
                let (rule, lifted) = std::mem::take(&mut self.lifted);
                return self.add(rule, Happening::Lap { lifted, way, seeds: 0, last: None });
            }
            Event::Dropped { seeds: dropped, into } => {
                let lap = self
                    .happenings
                    .iter_mut()
                    .rev()
                    .find(|it| matches!(it.1, Happening::Lap { .. }));
                if let Some((_, Happening::Lap { seeds, last, .. })) = lap {
                    (*seeds, *last) = (*seeds + u32::from(dropped), Some(into));
                }
                return;
            }
            Event::Moved { seeds: moved, from: source, to: target } => {
                if let Some((same, Happening::Transfer { seeds, from, to })) =
                    self.happenings.last_mut()
                    && *same == rule
                    && (to[..] == [target]
                        || from[..] == [source] && target.is_pit() && to[0].is_pit())
                {
                    *seeds = seeds.saturating_add(moved.into());
                    from.extend((!from.contains(&source)).then_some(source));
                    return to.extend((!to.contains(&target)).then_some(target));
                }
                Happening::Transfer { seeds: moved.into(), from: vec![source], to: vec![target] }
            }
            Event::Steered | Event::Asked | Event::Barred | Event::Offered | Event::Ended(_) => {
                return;
            }
            event => Happening::Other(event),
        };
        self.add(rule, happening);
    }
}

impl Narrator {
    fn add(&mut self, rule: Option<RuleId>, happening: Happening) {
        if self.happenings.len() == 2 * TOLD {
            self.happenings.remove(TOLD);
            self.untold += 1;
        }
        self.happenings.push((rule, happening));
    }

    /// The rules that the next telling will credit.
    pub(crate) fn rules(&self) -> Vec<RuleId> {
        let mut rules: Vec<_> = self.happenings.iter().filter_map(|it| it.0).collect();
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// The sentences for all that was seen since the last call.
    pub(crate) fn tell(&mut self, rules: &Ruleset) -> Vec<String> {
        let Narrator { happenings, untold, .. } = std::mem::take(self);
        let mut sentences = Vec::new();
        for (index, (rule, happening)) in happenings.iter().enumerate() {
            if index == TOLD && untold > 0 {
                sentences.push(format!("… {} …", count(untold, "more step")));
            }
            let credit = rule.map(|rule| format!(" (rule `{}`)", rules.rule_name(rule)));
            let sentence =
                describe(happening, rules).map(|it| it + &credit.unwrap_or_default() + ".");
            sentences.extend(sentence.filter(|sentence| sentences.last() != Some(sentence)));
        }
        sentences
    }
}

fn describe(happening: &Happening, rules: &Ruleset) -> Option<String> {
    let (program, grid) = (&*rules.program, rules.program.table.grid);
    let names = |cells: &[Cell]| {
        let mut cells = cells.to_vec();
        cells.sort_by_key(|&cell| (!cell.is_pit(), grid.name(cell).len(), grid.name(cell)));
        list(cells.into_iter().map(|cell| grid.name(cell)), "and")
    };
    let group = |pits: &PitSet| names(&pits.iter().collect::<Vec<_>>());
    let event = match happening {
        Happening::Lap { lifted, way, seeds, last } => {
            let from = if lifted.is_empty() { "the hand".into() } else { names(lifted) };
            let (seeds, last) = (count(seeds, "seed"), grid.name((*last)?));
            return Some(format!("Sows {seeds} from {from} {}, ending in {last}", way.word()));
        }
        Happening::Transfer { seeds, from, to } => {
            let (seeds, from) = (count(seeds, "seed"), names(from));
            return Some(match to[0].store_owner() {
                Some(player) => format!("{player} captures {seeds} from {from}"),
                None if to[0] == Cell::OUT => format!("Puts {seeds} from {from} out of play"),
                None => format!("Moves {seeds} from {from} to {}", names(to)),
            });
        }
        Happening::Other(event) => event,
    };
    Some(match event {
        Event::Changed { change: PitChange::Claim, pits, by } => {
            format!("{by} claims {}", group(pits))
        }
        Event::Changed { change: PitChange::Release, pits, .. } => {
            format!("Releases {}", group(pits))
        }
        Event::Changed { change: PitChange::Close, pits, .. } => format!("Closes {}", group(pits)),
        Event::Changed { change: PitChange::Open, pits, .. } => format!("Opens {}", group(pits)),
        Event::Gave { pits, to } => format!("{to} now owns {}", group(pits)),
        Event::Marked { mark, on, pits } if program.marks[*mark].lifetime != Lifetime::Move => {
            let verb = if *on { "Marks" } else { "No longer marks" };
            format!("{verb} {} as `{}`", group(pits), program.marks[*mark].name)
        }
        Event::Remembered { slot, value, is_new: true }
            if program.variables[*slot].lifetime != Lifetime::Move =>
        {
            let variable = &program.variables[*slot];
            let owner = variable.owner.map(|owner| format!("{owner}'s ")).unwrap_or_default();
            let value = value_text(program, &variable.kind, (*value).into());
            capitalised(&format!("{owner}`{}` is now {value}", variable.name))
        }
        Event::Stopped => "The sowing stops".into(),
        Event::MovesAgain(player) => format!("{player} moves again"),
        Event::Passed(player) => format!("{player} has no move, and passes"),
        Event::SwappedSeats => "The players change seats".into(),
        Event::RoundEnded => "The round ends".into(),
        Event::RoundScored(scores) => format!("The round's score is {}", scores),
        Event::Starts(player) => format!("{player} starts"),
        Event::CalledEnd => "The game ends".into(),
        _ => return None,
    })
}
