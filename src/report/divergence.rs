//! Where two rulesets part: the boards, and the rules that are responsible.

use super::diagram;
use super::narration::Narrator;
use crate::analysis::diff::{Aspect, Comparison, Divergence};
use crate::board::Grid;
use crate::engine::Game;
use crate::program::RuleId;
use crate::text::words::{as_sentence, count, list, wrapped};

/// The game after a legal move, what the move did, and the rules that had a part in it.
pub(super) fn narrated(game: &Game, ply: usize) -> (Game, Vec<String>, Vec<RuleId>) {
    let (mut after, mut narrator) = (game.clone(), Narrator::default());
    after.play_nth(ply, &mut narrator);
    let acted = narrator.rules();
    (after, narrator.tell(&game.rules), acted)
}

/// One of the two games before the ply at which they part, and that ply.
pub(super) fn last_ply(divergence: &Divergence, side: usize) -> Option<(&Game, usize)> {
    let (pair, pick) = divergence.before.as_ref()?;
    Some((&pair.0[side], if side == 0 { *pick } else { pair.counterpart(*pick)? }))
}

/// The moves that are legal in one game and not in the other.
fn only_in(game: &Game, other: &Game) -> Vec<String> {
    let texts =
        |game: &Game| game.legal_moves().iter().map(|it| game.notation(it)).collect::<Vec<_>>();
    let others = texts(other);
    texts(game).into_iter().filter(|it| !others.contains(it)).collect()
}

/// What one of the two rulesets does at the parting, a sentence at a time.
pub(crate) fn events(divergence: &Divergence, side: usize) -> Vec<String> {
    let (game, other) = (&divergence.after.0[side], &divergence.after.0[1 - side]);
    let mut told =
        last_ply(divergence, side).map_or(Vec::new(), |(game, ply)| narrated(game, ply).1);
    match divergence.aspect {
        Aspect::Moves => {
            let allowed = list(only_in(game, other).iter().take(6), "or");
            told.extend(
                (!allowed.is_empty()).then(|| format!("{} may play {allowed}.", game.mover())),
            );
            let refusals =
                only_in(other, game).into_iter().filter_map(|it| game.find_move(&it).err());
            told.extend(
                refusals
                    .take(3)
                    .map(|it| format!("{}.", as_sentence(&it.problems()[0].to_string()))),
            );
        }
        Aspect::Board => {
            let Grid { rows, columns, .. } = game.program().table.grid;
            told.push(format!("The board is {rows} x {columns}."));
        }
        _ => {}
    }
    told
}

/// Where a ruleset declares what differs before any move.
fn declared(divergence: &Divergence, side: usize) -> Option<String> {
    let keyword = match (divergence.aspect, &divergence.before) {
        (Aspect::Board, _) => "board",
        (Aspect::Seeds, None) => "start",
        _ => return None,
    };
    let rules = &divergence.after.0[side].rules;
    let place = rules.place(rules.model.declaration(keyword)?.span);
    Some(format!("Its `{keyword}` is on line {} of {}.", place.line, place.file))
}

/// Both boards as they stand at the parting, each under its title.
pub(super) fn both(divergence: &Divergence, titles: [&str; 2], margin: &str) -> String {
    let inner = format!("{margin}  ");
    let one = |side: usize| {
        let told = events(divergence, side).into_iter().chain(declared(divergence, side));
        let told: String = told.map(|it| wrapped(&inner, &it)).collect();
        format!(
            "{margin}{}:\n{told}{}",
            titles[side],
            diagram::position(&divergence.after.0[side], &inner)
        )
    };
    one(0) + &one(1)
}

/// What to ask a player, with the position before them.
pub(crate) fn question(divergence: &Divergence) -> String {
    let [one, other] = &divergence.after.0;
    let played = match (&divergence.before, &divergence.moves[..]) {
        (Some((pair, _)), [only]) => format!("{} plays {only} here. ", pair.0[0].mover()),
        (Some(_), moves) => format!("From here the players go {}. ", moves.join(" ")),
        (None, _) => String::new(),
    };
    let asked = match divergence.aspect {
        Aspect::Board => "How many rows and pits has the board?".into(),
        Aspect::Seeds if played.is_empty() => "How are the seeds laid out at the start?".into(),
        Aspect::Seeds => "Where do the seeds end up, and who captures what?".into(),
        Aspect::Pits => "Which pits are now claimed or closed?".into(),
        Aspect::Outcome if one.outcome().is_some() && other.outcome().is_some() => {
            "What is the result, and with what scores?".into()
        }
        Aspect::Outcome => "Is the game over? If so, who has won; if not, who moves?".into(),
        Aspect::Mover => "Who moves next?".into(),
        Aspect::Moves => {
            let disputed = [only_in(one, other), only_in(other, one)].concat();
            let now = if played.is_empty() { "here" } else { "next" };
            format!("May {} play {} {now}?", one.mover(), list(disputed.iter().take(6), "or"))
        }
    };
    played + &asked
}

pub(crate) fn comparison(found: &Comparison, titles: [&str; 2]) -> String {
    let tried = format!("Every game of up to {} was tried", count(found.depth, "ply"));
    let cut = if found.was_cut_off { " Some plies took too much work to follow." } else { "" };
    let random = count(found.random_games, "random game");
    let Some(divergence) = &found.divergence else {
        let looked = match found.is_exhausted {
            true => format!("{tried}, and none from the start is longer."),
            false => format!(
                "{tried}, and {random}.{cut} A longer or rarer game may still tell them apart."
            ),
        };
        return wrapped("", &format!("No difference was found. {looked}"));
    };
    let Some((before, _)) = &divergence.before else {
        return format!(
            "They differ at the start, before any move.\n\n{}",
            both(divergence, titles, "")
        );
    };
    let proof = match found.is_proved_shortest() {
        true => "This is proved shortest: every shorter game was tried.".into(),
        false => {
            format!("This is not proved shortest. {tried}; it is the shortest of {random}.{cut}")
        }
    };
    let plies = divergence.moves.len();
    format!(
        "{}{}\nBefore ply {plies}, in which {} plays {}:\n{}\n{}",
        wrapped("", &format!("They differ after {}. {proof}", count(plies, "ply"))),
        wrapped("Moves: ", &divergence.moves.join(" ")),
        before.0[0].mover(),
        divergence.moves[plies - 1],
        diagram::position(&before.0[0], "  "),
        both(divergence, titles, "")
    )
}
