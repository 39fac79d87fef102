//! Tells what happened in a ply, and which rule did it.

use crate::board::{Cell, PitSet, Player, Way};
use crate::engine::event::{Event, Observer};
use crate::engine::fields::value_text;
use crate::program::{RuleId, Ruleset};
use crate::syntax::ast::{Lifetime, PitChange};
use crate::text::words::{capitalised, count, list};

/// Of a very long ply, so many sentences are told from its beginning and from its end.
const TOLD: usize = 20;

enum Happening {
    /// In a race it says whose it is, and one that began in an earlier ply has no way.
    Lap {
        by: Option<Player>,
        lifted: Vec<Cell>,
        way: Option<Way>,
        seeds: u32,
        last: Option<Cell>,
    },
    Transfer {
        seeds: u32,
        from: Vec<Cell>,
        to: Vec<Cell>,
    },
    /// A rule says who has won a game that has already ended.
    Verdict,
    Other(Event),
}

#[derive(Default)]
pub(crate) struct Narrator {
    happenings: Vec<(Option<RuleId>, Happening)>,
    lifted: (Option<RuleId>, Vec<Cell>),
    untold: usize,
    /// Whose hand acts, once it is known that there is a race.
    racer: Option<Player>,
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
                return self.add(
                    rule,
                    Happening::Lap { by: self.racer, lifted, way: Some(way), seeds: 0, last: None },
                );
            }
            Event::HandsChanged(racer) => {
                for (_, happening) in self.happenings.iter_mut().filter(|_| self.racer.is_none()) {
                    if let Happening::Lap { by, .. } = happening {
                        *by = Some(racer.opponent());
                    }
                }
                return self.racer = Some(racer);
            }
            Event::Dropped { seeds: dropped, into } => {
                let is_own =
                    |it: &Happening| matches!(it, Happening::Lap { by, .. } if *by == self.racer);
                let lap = self.happenings.iter_mut().rev().find(|it| is_own(&it.1));
                if let Some((_, Happening::Lap { seeds, last, .. })) = lap {
                    return (*seeds, *last) = (*seeds + u32::from(dropped), Some(into));
                }
                let (by, seeds) = (self.racer, dropped.into());
                Happening::Lap { by, lifted: Vec::new(), way: None, seeds, last: Some(into) }
            }
            Event::Special { to: Cell::HAND, .. } => return,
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
            Event::Steered
            | Event::Asked { .. }
            | Event::Barred
            | Event::Offered
            | Event::Ended(_) => {
                return;
            }
            Event::CalledEnd if self.happenings.iter().any(is_end) => Happening::Verdict,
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

fn is_end((_, happening): &(Option<RuleId>, Happening)) -> bool {
    matches!(happening, Happening::Other(Event::CalledEnd))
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
        Happening::Lap { by, lifted, way, seeds, last } => {
            let from = if lifted.is_empty() { "the hand".into() } else { names(lifted) };
            let (seeds, way) = (count(seeds, "seed"), way.map(|it| format!(" {}", it.word())));
            return Some(match (by, last.map(|it| grid.name(it))) {
                (None, last) => format!("Sows {seeds} from {from}{}, ending in {}", way?, last?),
                (Some(by), None) => format!("{by} picks up the seeds in {from}"),
                (Some(by), Some(last)) => format!(
                    "{by} sows {seeds} from {from}{}, as far as {last}",
                    way.unwrap_or_default()
                ),
            });
        }
        Happening::Transfer { seeds, from, to } => {
            let (seeds, from) = (count(seeds, "seed"), names(from));
            return Some(match grid.store_owner(to[0]) {
                Some(player) => format!("{player} captures {seeds} from {from}"),
                None if to[0] == Cell::OUT => format!("Puts {seeds} from {from} out of play"),
                None => format!("Moves {seeds} from {from} to {}", names(to)),
            });
        }
        Happening::Verdict => return Some("The result is settled".into()),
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
        Event::Remembered { slot, value }
            if program.variables[*slot].lifetime != Lifetime::Move =>
        {
            let variable = &program.variables[*slot];
            let owner = variable.owner.map(|owner| format!("{owner}'s ")).unwrap_or_default();
            let value = value_text(program, &variable.kind, (*value).into());
            capitalised(&format!("{owner}`{}` is now {value}", variable.name))
        }
        Event::Special { kind, from, to } => {
            let (name, to) =
                (program.kinds[usize::from(*kind)].name.replace('_', " "), grid.name(*to));
            match *from {
                Cell::HAND => format!("The {name} falls in {to}"),
                from => format!("The {name} of {} goes to {to}", grid.name(from)),
            }
        }
        Event::Finished(player) => format!("{player} has finished the race"),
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
