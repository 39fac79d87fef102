//! `replay` as a page: every picture is drawn here, and `viewer.js` only shows them in turn.

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{VIEWER, act, problem, scrolling, words};
use crate::board::ByPlayer;
use crate::diagnostic::{Error, Problem};
use crate::engine::Game;
use crate::engine::event::Unobserved;
use crate::limits::{MISTAKES, PAGE_GAMES, PAGE_PICTURES, PLY_STEPS};
use crate::records::Replay;
use crate::records::corrections::Corrections;
use crate::records::transcript::Transcript;
use crate::report::diagram;
use crate::report::drawing::animation::{Animation, Scene};
use crate::report::drawing::board::Board;
use crate::report::drawing::plot;
use crate::report::narration::Narrator;
use crate::report::replaying::{self, Tally};
use serde_json::json;

/// The games of a page, gathered one by one. Past its limits, those that disagree come first.
#[derive(Default)]
pub(crate) struct ReplayPage {
    /// Each game's verdict, and whether it agrees.
    verdicts: Vec<(String, bool, Option<Markup>)>,
    /// Every part of a drawing that occurs, with its number.
    parts: FxHashMap<String, usize>,
    pictures: usize,
    /// Of the rules of the latest game.
    title: Option<String>,
    warnings: Vec<Problem>,
}

#[derive(Serialize)]
struct Picture {
    parts: Vec<usize>,
    told: Vec<String>,
}

#[derive(Serialize)]
struct Step {
    /// As the list of moves shows it.
    name: String,
    heading: String,
    picture: Picture,
    laps: Vec<Picture>,
    all_laps: usize,
    position: String,
    standing: String,
}

impl ReplayPage {
    /// Games that agree may take half of the page.
    fn room(&self, agrees: bool) -> Option<usize> {
        let share = |limit: usize| if agrees { limit / 2 } else { limit };
        (self.verdicts.len() < share(PAGE_GAMES))
            .then(|| share(PAGE_PICTURES).saturating_sub(self.pictures))
    }

    pub(crate) fn warn(&mut self, warnings: Vec<Problem>) {
        self.warnings.extend(warnings.into_iter().take(MISTAKES - self.warnings.len()));
    }

    pub(crate) fn refuse(&mut self, title: &str, error: &Error) {
        if self.room(false).is_some() {
            let reasons =
                html! { div.finding.disagrees { @for it in error.problems() { (problem(it)) } } };
            self.verdicts.push((format!("{title}: cannot be read."), false, Some(reasons)));
        }
    }

    pub(crate) fn add(
        &mut self,
        (title, number): (&str, u64),
        transcript: &Transcript,
        replay: &Replay,
        corrections: Option<&Corrections>,
    ) {
        let agrees = replay.disagreement().is_none();
        self.title = Some(replay.game().rules.title());
        let Some(room) = self.room(agrees) else { return };
        let fits = replay.game().plies() < room || self.pictures == 0;
        let viewer = fits
            .then(|| self.viewer(transcript, replay, mendings(number, replay, corrections), room));
        self.verdicts.push((
            replaying::verdict(title, replay, diagram::standing).trim_end().into(),
            agrees,
            viewer,
        ));
    }

    fn picture(&mut self, board: &Board, scene: &Scene, told: Vec<String>) -> Picture {
        self.pictures += 1;
        let number = |part: Markup| {
            let next = self.parts.len();
            *self.parts.entry(part.into_string()).or_insert(next)
        };
        Picture { parts: board.parts(scene).into_iter().map(number).collect(), told }
    }

    fn step(
        &mut self,
        board: &Board,
        game: &Game,
        (name, heading): (String, String),
        animation: Animation,
    ) -> Step {
        Step {
            name,
            heading,
            picture: self.picture(board, &animation.scene, animation.told),
            laps: animation
                .laps
                .into_iter()
                .map(|(scene, told)| self.picture(board, &scene, told))
                .collect(),
            all_laps: animation.all_laps,
            position: game.position(),
            standing: diagram::standing(game),
        }
    }

    /// A game that is longer than its `room` is shown to its end, where any disagreement is.
    fn viewer(
        &mut self,
        transcript: &Transcript,
        replay: &Replay,
        mendings: Markup,
        room: usize,
    ) -> Markup {
        let (reading, rules) = (&replay.reading, &replay.game().rules);
        let (board, mut narrator) = (Board::new(&rules.program), Narrator::default());
        let mut game = Game::begin(rules, reading.record.start, PLY_STEPS, &mut narrator);
        let played = &reading.moves[..replay.game().plies()];
        let (skipped, shown) = played.split_at(played.len().saturating_sub(room));

        skipped.iter().for_each(|ply| game.play_legal(ply, &mut Unobserved));
        let (heading, told) = match skipped.len() {
            0 => ("At the start".into(), narrator.tell(rules)),
            plies => {
                (format!("After ply {plies}"), vec!["The game is too long to show whole.".into()])
            }
        };
        let first = Animation { told, ..Animation::still(&game) };
        let mut steps = vec![self.step(&board, &game, ("start".into(), heading), first)];
        let holdings = |game: &Game| {
            ByPlayer::new(rules.program.table.grid.seats, |it| game.now.sum(game.now.sides[it]))
        };
        let (mut scores, mut seeds) = (vec![game.round_scores()], vec![holdings(&game)]);
        let (mut room_for_laps, ply_titles) =
            (room - shown.len(), |game: &Game, verb: &str, name: &str| {
                let number = game.plies() + 1;
                (format!("{number}. {name}"), format!("{number}. {} {verb} {name}", game.mover()))
            });
        for ply in shown {
            let titles = ply_titles(&game, "plays", &game.notation(ply));
            let mut animation = Animation::play(&mut game, ply);
            animation.laps.truncate(room_for_laps);
            room_for_laps -= animation.laps.len();
            steps.push(self.step(&board, &game, titles, animation));
            scores.push(game.round_scores());
            seeds.push(holdings(&game));
        }
        if let Some(fault) = reading.fault.as_ref().filter(|fault| fault.ply > game.plies()) {
            let span = reading.record.plies.get(fault.ply - 1).map_or(fault.span, |ply| ply.span);
            let place = transcript.source.place(span);
            let written: String = place.pieces().1.chars().take(12).collect();
            let (name, _) = ply_titles(&game, "", &written);
            let heading = format!("Ply {} cannot be played as recorded", fault.ply);
            steps.push(self.step(&board, &game, (name, heading), Animation::still(&game)));
        }
        let remarks = transcript.remarks(reading);
        for (after, comment) in remarks.comments.iter().filter(|it| it.0 <= played.len()) {
            let step = after.checked_sub(skipped.len()).and_then(|ply| steps.get_mut(ply));
            step.into_iter().for_each(|it| {
                it.picture.told.push(format!("The record says: “{}”", comment.trim()))
            });
        }
        let is_scored =
            board.has_captures || scores.iter().flat_map(ByPlayer::iter).any(|&it| it != 0);
        let (plotted, values) =
            if is_scored { ("The score", scores) } else { ("Seeds on each side", seeds) };
        // Only `<` could end the element early, and JSON has it nowhere but inside strings.
        let data = serde_json::to_string(&steps).unwrap_or_default().replace('<', "\\u003c");
        html! {
            script.steps type="application/json" data-plotted=(values.len()) { (PreEscaped(data)) }
            div.viewer {
                div {
                    (scrolling("Board", board.stage()))
                    div.controls role="group" aria-label="Step through the game" {
                        button type="button" data-go="first" { "Start" }
                        button type="button" data-go="back" { "← Back" }
                        button type="button" data-go="on" { "On →" }
                        button type="button" data-go="last" { "End" }
                        label { input.by-lap type="checkbox"; " lap by lap" }
                    }
                    div.story aria-live="polite" { h2 {} ul {} p.standing {} }
                    @if let Some(disagreement) = replay.disagreement() {
                        div.finding.disagrees.fault {
                            @let verdict = if reading.is_cut_off() { "could not be checked" } else { "and the rules disagree" };
                            p { strong { "✗ The record " (verdict) " at ply " (disagreement.ply()) "." } }
                            (problem(disagreement.problem()))
                            @if game.outcome().is_none() { p { "Legal moves now: " (game.legal_text()) } }
                            (mendings)
                        }
                    }
                    p.faint { "Position: " code.position {} }
                    (board.key())
                }
                div {
                    dl.facts { @for (name, value) in &remarks.tags { dt { (name) } dd { (value) } } }
                    h2 { (plotted) }
                    (plot::course(plotted, skipped.len(), &values, rules.program.table.players()))
                    h2 { "The moves" }
                    div.moves role="group" aria-label="The moves" {}
                    p.faint { "The arrow keys, Home and End step through the game." }
                }
            }
        }
    }

    fn report(&self, tally: &Tally) -> Markup {
        let mut parts: Vec<_> = self.parts.iter().map(|(part, number)| (number, part)).collect();
        parts.sort_unstable();
        let ReplayPage { verdicts, warnings, .. } = self;
        let sign = |agrees: bool| if agrees { "✓ " } else { "✗ " };
        let unshown = tally.total() - verdicts.iter().filter(|it| it.2.is_some()).count();
        let first = verdicts.iter().position(|it| !it.1).unwrap_or(0);
        html! {
            div.gallery {
                div.finding.(if tally.faults() == 0 { "agrees" } else { "disagrees" }) {
                    @if let [(verdict, agrees, _)] = &verdicts[..] {
                        p { strong { (sign(*agrees)) (verdict) } }
                    } @else {
                        p { strong { (tally) } }
                        @for (cause, example) in tally.failures.summary() { p { (words(&cause)) " " span.faint { (words(&example)) } } }
                        @if unshown > 0 { p { "The page has no room for the boards of " (unshown) " of them." } }
                        label { "Game "
                            select.games {
                                @for (index, (verdict, agrees, _)) in verdicts.iter().enumerate() {
                                    option selected[index == first] { (sign(*agrees)) (verdict) }
                                }
                            }
                        }
                    }
                }
                (super::warnings(warnings))
                noscript { p { "Stepping through a game needs JavaScript. Open this file in a browser." } }
                div.shown {}
                @for (verdict, _, viewer) in verdicts {
                    template.game {
                        @if verdicts.len() > 1 { p { (verdict) } }
                        @if let Some(viewer) = viewer { (viewer) } @else { p { "Replay this game alone to see its boards." } }
                    }
                }
                template.parts { svg { @for (_, part) in parts { g { (PreEscaped(part)) } } } }
            }
        }
    }

    pub(crate) fn page(&self, tally: &Tally) -> String {
        let title = self.title.as_ref().filter(|_| tally.total() == 1);
        let title = title.map_or("Recorded games".into(), |it| format!("A game of {it}"));
        let script = format!("{VIEWER}\nview(find(document, \".gallery\"), document);\n");
        super::page(&title, &self.report(tally).into_string(), Some(&script))
    }
}

/// What would make the game of this number agree. An option comes first, as it asks for no slip to be believed.
fn mendings(game: u64, replay: &Replay, corrections: Option<&Corrections>) -> Markup {
    let corrections = corrections.filter(|it| replay.settings.is_empty() || !it.found.is_empty());
    html! {
        @if !replay.settings.is_empty() {
            p { "The record agrees as it stands with any one of these options:" }
            ul.mendings tabindex="0" {
                @for (name, value) in &replay.settings {
                    li { (words(&format!("`{name}={value}`"))) (act("Replay with it", json!({ "set": [name, value] }))) }
                }
            }
        }
        @if let Some(corrections) = corrections {
            @let (lead, scope) = replaying::about_slips(corrections, &replay.reading);
            p { (lead) }
            ul.mendings tabindex="0" {
                @for (at, it) in corrections.found.iter().enumerate() {
                    li { span { (it) } (act("Correct it", json!({ "correct": [game, at] }))) }
                }
            }
            @if let Some(scope) = scope { p { (scope) } }
        }
    }
}
