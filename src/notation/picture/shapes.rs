//! The outlines of lakes and arrows, as the data of an SVG path.

use std::fmt;
use std::ops::{Add, Mul, Sub};

/// The side of a square, in the picture's units.
pub(super) const SQUARE: i32 = 100;

/// A place in the picture, or a step. `y` counts downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Point {
    pub(super) x: i32,
    pub(super) y: i32,
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.x, self.y)
    }
}

const CLOCKWISE: [Point; 4] =
    [Point { x: 0, y: -1 }, Point { x: 1, y: 0 }, Point { x: 0, y: 1 }, Point { x: -1, y: 0 }];

/// The squares with these centres as one shape, which keeps `margin` from the land and has round corners.
pub(super) fn lakes(centres: &[Point], margin: i32) -> String {
    let outline = |&centre: &Point| {
        let is_water = |step: Point| centres.contains(&(centre + step * SQUARE));
        let sides = CLOCKWISE.iter().zip(CLOCKWISE.iter().cycle().skip(1));
        let corners: Vec<_> = sides.map(|(&side, &next)| corner(centre, side, next, margin, is_water)).collect();
        format!("M{}Z", corners.join("L"))
    };
    centres.iter().map(outline).collect()
}

/// The way round one corner of a lake's square, from its `side` to the `next` one clockwise.
fn corner(centre: Point, side: Point, next: Point, margin: i32, is_water: impl Fn(Point) -> bool) -> String {
    let reach = |step: Point| step * (SQUARE / 2 - if is_water(step) { 0 } else { margin });
    let tip = centre + reach(side) + reach(next);
    match (is_water(side), is_water(next)) {
        (false, false) => {
            // A lake that goes on behind has room for a wider bend.
            let bend = |step: Point| step * (if is_water(step * -1) { SQUARE * 4 / 5 } else { SQUARE / 2 } - margin);
            format!("{}Q{tip} {}", tip - bend(next), tip - bend(side))
        }
        (true, true) if !is_water(side + next) => {
            let around_land = tip - (side + next) * margin;
            format!("{}Q{around_land} {}", tip - next * margin, tip - side * margin)
        }
        _ => tip.to_string(),
    }
}

/// An arrow from near one centre to another, of the same shape as the page's.
pub(super) fn arrow(from: Point, to: Point) -> String {
    const TAIL: f64 = 25.0;
    const SHAFT: f64 = 8.0;
    const HEAD_WIDTH: f64 = 24.0;
    const HEAD_LENGTH: f64 = 36.0;

    let (x, y) = (f64::from(to.x - from.x), f64::from(to.y - from.y));
    let length = (x * x + y * y).sqrt();
    let neck = length - HEAD_LENGTH;
    let half = [(TAIL, SHAFT), (neck, SHAFT), (neck, HEAD_WIDTH)];
    let other_half = half.into_iter().rev().map(|(along, across)| (along, -across));
    let points = half.into_iter().chain([(length, 0.0)]).chain(other_half).map(|(along, across)| {
        let [x, y] = [x * along - y * across, y * along + x * across].map(|it| (it / length).round() as i32);
        (from + Point { x, y }).to_string()
    });
    format!("M{}Z", points.collect::<Vec<_>>().join("L"))
}
