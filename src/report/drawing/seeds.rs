//! Heaps of seeds, each as one SVG path. Past what a hollow has room for, only its count grows.

use std::f32::consts::TAU;

use super::layout::{Point, RADIUS};

/// The angle between neighbours in a sunflower, which packs any number evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;
const MOST_IN_A_PIT: u16 = 40;

fn bean(centre: (f32, f32), size: f32, nth: i32) -> String {
    let degrees = nth * 67 % 180;
    let (long, short) = (6.0 * size, 4.4 * size);
    let (sin, cos) = (degrees as f32).to_radians().sin_cos();
    let (dx, dy) = (2.0 * long * cos, 2.0 * long * sin);
    // Radii that are too small are scaled up to fit, so only their ratio is given.
    let arc = format!("a{:.1} 1 {degrees} 0 0", long / short);
    let (x, y) = (centre.0 - dx / 2.0, centre.1 - dy / 2.0);
    format!("M{x:.1} {y:.1}{arc} {dx:.1} {dy:.1}{arc} {:.1} {:.1}", -dx, -dy)
}

/// Up to seven lie in a ring, to be counted at a glance.
pub(super) fn in_pit((x, y): Point, seeds: u16) -> String {
    let shown = seeds.min(MOST_IN_A_PIT);
    let (all, ring) = (f32::from(shown), f32::from(shown.min(6)));
    let seed = |nth: u16| {
        let place = f32::from(nth);
        let (reach, angle) = match shown {
            1 => (0.0, 0.0),
            7 if nth == 6 => (0.0, 0.0),
            ..=7 => (4.5 + 1.55 * ring, TAU * (place + 0.5) / ring - TAU / 4.0),
            _ => ((RADIUS - 9) as f32 * ((place + 0.5) / all).sqrt(), place * GOLDEN_ANGLE),
        };
        let centre = (x as f32 + reach * angle.cos(), (y - 4) as f32 + 0.92 * reach * angle.sin());
        bean(centre, (8.0 / all).sqrt().min(1.0), i32::from(nth) + x + y)
    };
    (0..shown).map(seed).collect()
}

/// In a store or a tray, of this half width and half height, they fill it from the middle.
pub(super) fn in_trough((x, y): Point, half: Point, seeds: u16) -> String {
    const APART: i32 = 11;
    let (length, breadth) = (half.0.max(half.1), half.0.min(half.1));
    let mut spots = Vec::new();
    for along in -length / APART..=length / APART {
        let stagger = (along & 1) * APART / 2;
        let across = (-breadth / APART - 1..=breadth / APART).map(|it| it * APART + stagger);
        spots.extend(across.filter(|it| it.abs() <= breadth).map(|it| (along * (APART - 1), it)));
    }
    spots.sort_by_key(|&(along, across)| along * along + 2 * across * across);
    let seed = |(&(along, across), nth): (&Point, i32)| {
        let (dx, dy) = if half.0 > half.1 { (along, across) } else { (across, along) };
        bean(((x + dx) as f32, (y + dy) as f32), 0.85, nth)
    };
    spots.iter().zip(0..seeds.into()).map(seed).collect()
}
