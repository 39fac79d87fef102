use super::animation::{Animation, Scene};
use super::key::figure;
use super::layout::Layout;
use super::plot;
use crate::board::{Cell, Player};
use crate::{Game, Ruleset, catalogue};

fn animated(name: &str, position: &str, ply: &str) -> (Game, Animation) {
    let mut game = Game::from_position(&Ruleset::load(name).unwrap(), position).unwrap();
    let ply = game.find_move(ply).unwrap();
    let animation = Animation::play(&mut game, &ply);
    (game, animation)
}

/// The text of each element of a class, with its place.
fn texts(svg: &str, class: &str) -> Vec<(i32, i32, String)> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let of_class = document.descendants().filter(|it| it.attribute("class") == Some(class));
    let at = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse().unwrap();
    of_class.map(|it| (at(it, "x"), at(it, "y"), it.text().unwrap().into())).collect()
}

#[test]
fn every_game_is_drawn_with_each_count_at_its_pit() {
    for name in catalogue() {
        let mut game = Game::new(&Ruleset::load(name).unwrap());
        let seeds = game.now.total();
        while game.outcome().is_none() && game.plies() < 25 {
            let pick = game.legal_moves()[game.plies() * 5 % game.legal_moves().len()].clone();
            let animation = Animation::play(&mut game, &pick);
            assert!(animation.laps.iter().all(|(lap, _)| lap.position.total() == seeds), "{name}");
            let svg = figure(&game, &animation.scene);
            let (counts, layout) = (texts(&svg, "count"), Layout::new(game.program()));
            for pit in (game.program().table.tracks.pits - game.now.closed).iter() {
                let (x, y) = layout.centre(pit);
                let count = counts.iter().find(|it| it.0 == x && (y..y + 40).contains(&it.1));
                assert_eq!(count.unwrap().2, game.now.at(pit).to_string(), "{name}");
            }
        }
    }
}

#[test]
fn each_edge_is_labelled_from_its_players_left() {
    for (name, north, south) in [("uril", "fedcba", "ABCDEF"), ("selus", "654321", "123456")] {
        let game = Game::new(&Ruleset::load(name).unwrap());
        let mut labels = texts(&figure(&game, &Scene::of(&game)), "label");
        labels.sort();
        let layout = Layout::new(game.program());
        let edge = |player| -> String {
            labels.iter().filter(|it| it.1 == layout.edge(player)).map(|it| &*it.2).collect()
        };
        assert_eq!((&*edge(Player::North), &*edge(Player::South)), (north, south));
    }
}

#[test]
fn a_store_lies_at_the_end_that_the_rules_give() {
    for (name, is_right) in [("kalah", true), ("sungka", false)] {
        let rules = Ruleset::load(name).unwrap();
        let layout = Layout::new(&rules.program);
        let [south, north] = Player::PAIR.map(|it| layout.store(it).unwrap().0.0);
        assert_eq!(south > north, is_right, "{name}");
    }
}

#[test]
fn the_arrows_go_the_way_of_sowing() {
    let step_from_a = |sowing: &str| {
        let rules =
            Ruleset::parse(&format!("game \"x\"\nboard 2 x 3\nstart 1 per pit\n{sowing}")).unwrap();
        let steps = Layout::new(&rules.program).track();
        assert_eq!(steps.len(), 6);
        let (_, to, both_ways) = steps.into_iter().find(|it| it.0 == Cell(0)).unwrap();
        (rules.program.table.grid.name(to), both_ways)
    };
    assert_eq!(step_from_a("sow anticlockwise"), ("B".into(), false));
    assert_eq!(step_from_a("sow clockwise"), ("c".into(), false));
    assert!(step_from_a("sow either way").1);
    assert!(step_from_a("sow clockwise\nrule turn: on landing\n  go backward").1);
}

#[test]
fn a_move_leaves_its_origin_path_and_captures() {
    let (game, animation) = animated("uril", "1-0-0-0-0-3-1-2-1-4-0-0-10-10-S", "F");
    let (trail, name) = (&animation.scene.trail, |pit| game.program().table.grid.name(pit));
    assert_eq!(
        (trail.origin.map(name), trail.last.map(name)),
        (Some("F".into()), Some("c".into()))
    );
    let taken: Vec<_> =
        trail.taken.iter().map(|(&pit, seeds)| format!("{}{seeds}", name(pit))).collect();
    assert_eq!(taken, ["c2", "b3", "a2"]);
    let steps =
        trail.steps.iter().flat_map(|(&from, to)| to.iter().map(move |to| name(from) + &name(to)));
    assert_eq!(steps.collect::<Vec<_>>(), ["Fa", "bc", "ab"]);
    // The one lap is shown before its captures.
    assert_eq!(animation.laps[0].0.position.seeds[6..12], [0, 0, 4, 2, 3, 2]);
}

#[test]
fn a_relay_has_a_picture_for_each_lap() {
    let (_, animation) = animated("tchuka-ruma", "2-2-2-2-0-0-S", "A");
    let laps: Vec<_> =
        animation.laps.iter().map(|(lap, _)| lap.position.seeds[..4].to_vec()).collect();
    assert_eq!(laps, [[0, 3, 3, 2], [1, 3, 0, 3]]);
    assert_eq!(
        animation.laps[1].1,
        ["Sows 3 seeds from C anticlockwise, ending in A (rule `relay`)."]
    );
}

#[test]
fn a_histograms_bars_hold_all_the_counts() {
    let counts: Vec<_> = (-50..=60).map(|number| (2 * number, 3)).collect();
    let svg = plot::histogram("", "", &counts).into_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let titles = document.descendants().filter(|it| it.has_tag_name("title"));
    let bars: Vec<u64> =
        titles.map(|it| it.text().unwrap().rsplit(' ').next().unwrap().parse().unwrap()).collect();
    assert_eq!(bars, [9; 37]);
}

#[test]
fn seeds_gathered_at_the_end_are_no_capture_and_the_figure_gives_the_result() {
    let (game, animation) = animated("kalah", "0-0-0-0-0-1-3-2-0-4-0-1-20-17-S", "F");
    assert!(animation.scene.trail.taken.is_empty());
    assert!(figure(&game, &animation.scene).contains("North wins, 27 to 21."));
}
