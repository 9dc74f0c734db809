//! What a stone would make on each empty point, and what it would do to the points around it.

use std::sync::LazyLock;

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

/// What the levels of a point's four lines come to, if it is not forbidden.
#[derive(Clone, Copy)]
struct Crossing {
    /// Best first.
    levels: [u8; 4],
    threat: Threat,
    /// A rough measure of promise. Lines that cross are worth more than their sum.
    worth: u8,
    /// Two open threes or two fours.
    is_double: bool,
}

/// Every crossing, by its number: a position's ripples ask for thousands.
static CROSSINGS: LazyLock<Vec<Crossing>> = LazyLock::new(|| {
    let levels = |index: usize| [0, 1, 2, 3].map(|at| (index / LEVELS.pow(at) % LEVELS) as u8);
    (0..LEVELS.pow(4)).map(levels).map(Crossing::new).collect()
});

impl Crossing {
    fn new(mut levels: [u8; 4]) -> Self {
        const OPEN_THREE: u8 = level(Shape::OpenThree);
        const FOUR: u8 = level(Shape::Four);
        const OPEN_FOUR: u8 = level(Shape::OpenFour);
        const FIVE: u8 = level(Shape::Five);
        levels.sort_by(|a, b| b.cmp(a));
        let threat = match levels {
            [FIVE, ..] => Threat::Five,
            [OPEN_FOUR, ..] | [FOUR, FOUR, ..] => Threat::OpenFour,
            [FOUR, OPEN_THREE, ..] => Threat::FourThree,
            [OPEN_THREE, OPEN_THREE, ..] => Threat::ThreeThree,
            [FOUR, ..] => Threat::Four,
            [OPEN_THREE, ..] => Threat::Three,
            [best, ..] if best >= level(Shape::OpenTwo) => Threat::Building,
            _ => Threat::None,
        };
        let [a, b, c, _] = levels.map(|level| [0, 1, 2, 2, 4, 4, 6, 6][usize::from(level)]);
        let twice = |level| levels.windows(2).any(|pair| pair == [level; 2]);
        let is_double = twice(OPEN_THREE) || twice(FOUR);
        Self { levels, threat, worth: a + b + c + a * b, is_double }
    }

    /// Its threat and its worth. A foul has neither.
    #[inline]
    fn promise(&self, is_foul: bool) -> (Threat, u8) {
        if is_foul { (Threat::None, 0) } else { (self.threat, self.worth) }
    }

    /// What the `line` adds to a crossing's number.
    #[inline]
    fn digit(line: usize, shape: Shape) -> u16 {
        u16::from(level(shape)) << (LEVELS.ilog2() as usize * line)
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
    worth: u8,
    crossing: u16,
}

const fn level(shape: Shape) -> u8 {
    (shape as u8).saturating_sub(Shape::One as u8)
}

impl Prospect {
    pub const NONE: Self = Self {
        shapes: [Shape::Dead; 4],
        levels: [0; 4],
        forbidden: false,
        threat: Threat::None,
        worth: 0,
        crossing: 0,
    };
    /// The best line's level, the second's, whether a third has one, and a foul.
    pub const PLANES: usize = 2 * (LEVELS - 1) + 2;

    pub fn new(game: &Gomoku, side: Colour, point: Point) -> Self {
        let shapes = game.shapes(side, point);
        let crossing = (0..4).map(|line| Crossing::digit(line, shapes[line])).sum();
        let forbidden = game.may_be_foul(&game.grid, side, point, shapes);
        let lines = &CROSSINGS[usize::from(crossing)];
        let (threat, worth) = lines.promise(forbidden);
        Self { shapes, levels: lines.levels, forbidden, threat, worth, crossing }
    }

    pub fn has(self, least: Shape) -> bool {
        self.levels[0] >= level(least)
    }

    pub fn worth(self) -> i32 {
        self.worth.into()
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
        let (has_fouls, crossings) = (game.has_fouls(side), CROSSINGS.as_slice());
        for line in (0..4).filter(|&line| here.shapes[line] >= Shape::Two) {
            for (place, extended) in game.grid.window(side, at, line).extensions() {
                let point = Grid::point_in_window(at, line, place);
                let before = &prospects[game.index(point)];
                let old = before.shapes[line];
                let new = if player == side {
                    table.shape(extended).max(old)
                } else {
                    table.shape(game.grid.window(side, point, line).blocked_at(2 * REACH - place))
                };
                if new != old {
                    let others = before.crossing - Crossing::digit(line, old);
                    let after = &crossings[usize::from(others + Crossing::digit(line, new))];
                    ripple.add(before, after, has_fouls && after.is_double);
                }
            }
        }
        ripple
    }

    #[inline]
    fn add(&mut self, before: &Prospect, after: &Crossing, is_foul: bool) {
        let (threat, worth) = after.promise(is_foul);
        let greater = before.threat.max(threat);
        if before.threat != threat && greater >= Threat::Three {
            self.best = self.best.max(greater);
            self.threats += 1;
        }
        self.worth += i32::from(worth.abs_diff(before.worth));
        self.fouls += usize::from(before.forbidden != is_foul);
    }
}
