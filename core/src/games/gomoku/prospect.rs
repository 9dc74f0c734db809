//! What a stone would make on each empty point, and what it would do to the points around it.

use super::grid::Grid;
use super::shapes::{REACH, Shape};
use super::{Gomoku, Point};
use crate::games::features::{Fact, fact};
use crate::games::game::Colour;

/// Nothing, then the shapes from a two up to a five.
const LEVELS: usize = 8;

/// How soon a move would win.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    Building,
    Three,
    Four,
    ThreeThree,
    FourThree,
    OpenFour,
    Five,
}

impl Threat {
    pub const COUNT: usize = 8;

    pub fn fact(self) -> Fact {
        fact(self as usize, Self::COUNT)
    }
}

/// What one side would make by playing on an empty point.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub shapes: [Shape; 4],
    /// The levels of the four lines, best first.
    levels: [u8; 4],
    pub forbidden: bool,
    pub threat: Threat,
}

const fn level(shape: Shape) -> u8 {
    (shape as u8).saturating_sub(Shape::One as u8)
}

impl Prospect {
    pub const NONE: Self =
        Self { shapes: [Shape::Dead; 4], levels: [0; 4], forbidden: false, threat: Threat::None };
    /// The best line's level, the second's, whether a third has one, and a foul.
    pub const PLANES: usize = 2 * (LEVELS - 1) + 2;

    pub fn new(game: &Gomoku, side: Colour, point: Point) -> Self {
        let shapes = game.shapes(side, point);
        Self::of(shapes, game.may_be_foul(&game.grid, side, point, shapes))
    }

    fn of(shapes: [Shape; 4], forbidden: bool) -> Self {
        const OPEN_THREE: u8 = level(Shape::OpenThree);
        const FOUR: u8 = level(Shape::Four);
        const OPEN_FOUR: u8 = level(Shape::OpenFour);
        const FIVE: u8 = level(Shape::Five);
        let [a, b, c, d] = shapes.map(level);
        let (high, low) = ([a.max(b), c.max(d)], [a.min(b), c.min(d)]);
        let middle = [high[0].min(high[1]), low[0].max(low[1])];
        let levels = [
            high[0].max(high[1]),
            middle[0].max(middle[1]),
            middle[0].min(middle[1]),
            low[0].min(low[1]),
        ];
        let threat = match levels {
            _ if forbidden => Threat::None,
            [FIVE, ..] => Threat::Five,
            [OPEN_FOUR, ..] | [FOUR, FOUR, ..] => Threat::OpenFour,
            [FOUR, OPEN_THREE, ..] => Threat::FourThree,
            [OPEN_THREE, OPEN_THREE, ..] => Threat::ThreeThree,
            [FOUR, ..] => Threat::Four,
            [OPEN_THREE, ..] => Threat::Three,
            [best, ..] if best >= level(Shape::OpenTwo) => Threat::Building,
            _ => Threat::None,
        };
        Self { shapes, levels, forbidden, threat }
    }

    pub fn has(self, least: Shape) -> bool {
        self.levels[0] >= level(least)
    }

    /// A rough measure of promise. Lines that cross are worth more than their sum.
    pub fn worth(self) -> i32 {
        let [a, b, c, _] = self.levels.map(|level| [0, 1, 2, 2, 4, 4, 6, 6][usize::from(level)]);
        if self.forbidden { 0 } else { a + b + c + a * b }
    }

    pub fn best_lines(self) -> Fact {
        let [best, second, third, _] = self.levels.map(usize::from);
        fact(best, LEVELS).by(fact(second, LEVELS)).by(fact(third, 3))
    }

    pub fn planes(self) -> u64 {
        let [best, second, third, _] = self.levels;
        let one_hot = |level: u8| (1 << level) >> 1;
        let extras = u64::from(third > 0) | u64::from(self.forbidden) << 1;
        one_hot(best) | one_hot(second) << (LEVELS - 1) | extras << (2 * (LEVELS - 1))
    }
}

/// How a stone changes one side's prospects on the other points of its lines.
#[derive(Clone, Copy)]
pub struct Ripple {
    /// The best threat that comes or goes, and how many do.
    pub best: Threat,
    pub threats: usize,
    /// The change in their worth, without its sign.
    pub worth: i32,
    /// Points that become, or stop being, double threats which renju forbids to black.
    pub fouls: usize,
}

impl Ripple {
    /// `prospects` are `side`'s, and the stone is `player`'s.
    pub fn of(
        game: &Gomoku,
        prospects: &[Prospect],
        side: Colour,
        player: Colour,
        at: Point,
    ) -> Self {
        let mut ripple = Self { best: Threat::None, threats: 0, worth: 0, fouls: 0 };
        let (table, here) = (game.table(side), prospects[game.index(at)]);
        for line in (0..4).filter(|&line| here.shapes[line] >= Shape::Two) {
            for (place, extended) in game.grid.window(side, at, line).extensions() {
                let point = Grid::point_in_window(at, line, place);
                let before = prospects[game.index(point)];
                let mut shapes = before.shapes;
                shapes[line] = if player == side {
                    table.shape(extended).max(shapes[line])
                } else {
                    table.shape(game.grid.window(side, point, line).blocked_at(2 * REACH - place))
                };
                if shapes[line] != before.shapes[line] {
                    let twice = |shape| shapes.iter().filter(|&&each| each == shape).count() >= 2;
                    let foul =
                        game.has_fouls(side) && (twice(Shape::OpenThree) || twice(Shape::Four));
                    ripple.add(before, Prospect::of(shapes, foul));
                }
            }
        }
        ripple
    }

    fn add(&mut self, before: Prospect, after: Prospect) {
        let greater = before.threat.max(after.threat);
        if before.threat != after.threat && greater >= Threat::Three {
            self.best = self.best.max(greater);
            self.threats += 1;
        }
        self.worth += (after.worth() - before.worth()).abs();
        self.fouls += usize::from(before.forbidden != after.forbidden);
    }
}
