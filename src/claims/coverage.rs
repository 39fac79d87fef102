//! Which rules are ever seen to do anything.

use super::cases::{Case, Cases};
use super::circles::{CIRCLING_PLIES, CIRCLING_SEEDS, habit};
use crate::engine::event::{Event, Observer};
use crate::program::{RuleId, Ruleset};

/// Steps of work for each kind of case.
const WORK: u64 = 1_500_000;
const MOVES_TRIED: usize = 24;

struct Fired(Vec<bool>);

impl Observer for Fired {
    fn see(&mut self, rule: Option<RuleId>, _: Event) {
        rule.inspect(|&rule| self.0[rule] = true);
    }
}

/// For each rule, whether it acts in any of the cases.
pub(crate) fn fired(rules: &Ruleset, cases: &Cases) -> Vec<bool> {
    let mut fired = Fired(vec![false; rules.program.rules.len()]);
    let [near_end, others] = cases.spares(rules);
    for list in
        [&cases.all, &cases.endings, &cases.sparse, cases.grand_slams(rules), near_end, others]
    {
        let mut work = 0;
        for case in list {
            if work > WORK || !fired.0.contains(&false) {
                break;
            }
            work += try_moves(rules, case, &mut fired);
        }
    }
    fired.0
}

fn try_moves(rules: &Ruleset, case: &Case, fired: &mut Fired) -> u64 {
    let (mut game, mut work) = (case.watched(rules, fired), 20);
    let moves = game.legal_moves().len();
    for index in (0..moves).step_by(moves.div_ceil(MOVES_TRIED).max(1)) {
        let mut next = game.clone();
        next.play_nth(index, fired);
        work += next.work + 20;
    }
    if case.seeds_on_board(rules) <= CIRCLING_SEEDS {
        while game.outcome().is_none()
            && game.plies() < CIRCLING_PLIES / 2
            && game.now.rounds == case.position.rounds
        {
            game.play_nth(habit(&game), fired);
        }
    }
    work + game.work
}
