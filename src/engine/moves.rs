//! Moves, and how they are written: `C`, `A5:cw`, `A3:a4:b2`, `swap`.

use smallvec::SmallVec;

use crate::board::{Cell, Way};
use crate::program::{Program, RuleId, Type};

/// One ply: a pit or a named move, with every choice that is made on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) opening: Opening,
    pub(crate) answers: SmallVec<[Answer; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    Pit(Cell),
    Named(RuleId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    pub(crate) kind: Type,
    pub(crate) value: i32,
    /// Chance gives it, not a player.
    pub(crate) by_lot: bool,
    /// No other answer leads to a legal move, so it need not be written.
    pub(crate) forced: bool,
}

impl Answer {
    fn text(&self, program: &Program) -> String {
        match &self.kind {
            Type::Way => Way::from_index(self.value).short().into(),
            Type::Pit => Cell::from_index(self.value)
                .map_or("none".into(), |pit| program.table.grid.name(pit)),
            Type::Word(words) => words[self.value as usize].clone(),
            _ => self.value.to_string(),
        }
    }

    fn is_written(&self, word: &str, program: &Program) -> bool {
        match self.kind {
            Type::Pit if self.value >= 0 => word == self.text(program),
            Type::Way => Way::named(word) == Some(Way::from_index(self.value)),
            _ => word.to_lowercase() == self.text(program),
        }
    }
}

impl Opening {
    pub(crate) fn read(word: &str, program: &Program) -> Option<Opening> {
        let pit = program.table.grid.pit_named(word).map(Opening::Pit);
        pit.or_else(|| {
            program
                .named_moves()
                .find(|it| it.1 == word.to_lowercase())
                .map(|it| Opening::Named(it.0))
        })
    }

    pub(crate) fn text(self, program: &Program) -> String {
        match self {
            Opening::Pit(pit) => program.table.grid.name(pit),
            Opening::Named(rule) => program.rules[rule].name.clone(),
        }
    }
}

impl Move {
    pub(crate) fn plain(opening: Opening) -> Move {
        Move { opening, answers: SmallVec::new() }
    }

    pub(crate) fn origin(&self) -> Option<Cell> {
        match self.opening {
            Opening::Pit(pit) => Some(pit),
            Opening::Named(_) => None,
        }
    }

    pub(crate) fn text(&self, program: &Program) -> String {
        let chosen = self.answers.iter().filter(|answer| !answer.forced);
        chosen.fold(self.opening.text(program), |text, it| format!("{text}:{}", it.text(program)))
    }

    /// Whether these are its answers. Forced ones may be left out.
    pub(crate) fn has_answers(&self, words: &[String], program: &Program) -> bool {
        let are = |with_forced: bool| {
            let mut answers = self.answers.iter().filter(|answer| with_forced || !answer.forced);
            words.iter().all(|word| answers.next().is_some_and(|it| it.is_written(word, program)))
                && answers.next().is_none()
        };
        are(false) || are(true)
    }

    pub(crate) fn begins_with(&self, words: &[String], program: &Program) -> bool {
        words.len() <= self.answers.len() && self.starts_like(words, program)
    }

    /// Whether one list of answers is the front of the other.
    pub(crate) fn starts_like(&self, words: &[String], program: &Program) -> bool {
        self.answers.iter().zip(words).all(|(answer, word)| answer.is_written(word, program))
    }
}

/// Marks the answers that were no real choice. Moves that begin alike are next to each other.
pub(super) fn mark_forced(moves: &mut [Move]) {
    fn from_depth(moves: &mut [Move], depth: usize) {
        if moves[0].answers.len() <= depth {
            return;
        }
        let value = |one: &Move| one.answers.get(depth).map(|answer| answer.value);
        let forced = value(&moves[0]) == value(&moves[moves.len() - 1]);
        for branch in moves.chunk_by_mut(|a, b| value(a) == value(b)) {
            branch.iter_mut().for_each(|one| one.answers[depth].forced = forced);
            from_depth(branch, depth + 1);
        }
    }
    moves.chunk_by_mut(|a, b| a.opening == b.opening).for_each(|alike| from_depth(alike, 0));
}
