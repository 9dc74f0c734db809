//! The default gomoku encoding. Nothing in it depends on the size of the board.

use super::shapes::Shape;
use super::{Gomoku, Point, Rules, renju};
use crate::features::{Fact, Features, fact, flag};
use crate::game::{Colour, Game, Move};

const RECENT_MOVES: usize = 4;
/// Nothing, then the shapes from a two up to a five.
const LEVELS: usize = 8;
const THREATS: usize = 8;

/// What one side would make by playing on an empty point.
#[derive(Clone, Copy, Default)]
struct Prospect {
    /// The levels of the four lines, best first.
    lines: [u8; 4],
    forbidden: bool,
}

const fn level(shape: Shape) -> u8 {
    (shape as u8).saturating_sub(Shape::One as u8)
}

impl Prospect {
    fn new(game: &Gomoku, side: Colour, point: Point) -> Self {
        let shapes = game.shapes(side, point);
        let [a, b, c, d] = shapes.map(level);
        let (high, low) = ([a.max(b), c.max(d)], [a.min(b), c.min(d)]);
        let middle = [high[0].min(high[1]), low[0].max(low[1])];
        let lines = [
            high[0].max(high[1]),
            middle[0].max(middle[1]),
            middle[0].min(middle[1]),
            low[0].min(low[1]),
        ];
        let forbidden = side == Colour::Black
            && matches!(game.rules, Rules::Renju | Rules::Unnamed)
            && (lines[0] >= level(Shape::OpenThree) || shapes.contains(&Shape::Overline))
            && renju::is_forbidden(&game.grid, point);
        Self { lines, forbidden }
    }

    /// How soon the move would win, from 0 (no threat) to 7 (at once).
    fn threat(self) -> usize {
        const OPEN_THREE: u8 = level(Shape::OpenThree);
        const FOUR: u8 = level(Shape::Four);
        const OPEN_FOUR: u8 = level(Shape::OpenFour);
        const FIVE: u8 = level(Shape::Five);
        match self.lines {
            _ if self.forbidden => 0,
            [FIVE, ..] => 7,
            [OPEN_FOUR, ..] | [FOUR, FOUR, ..] => 6,
            [FOUR, OPEN_THREE, ..] => 5,
            [OPEN_THREE, OPEN_THREE, ..] => 4,
            [FOUR, ..] => 3,
            [OPEN_THREE, ..] => 2,
            [best, ..] => usize::from(best >= level(Shape::OpenTwo)),
        }
    }

    fn best_lines(self) -> Fact {
        let [best, second, third, _] = self.lines.map(usize::from);
        fact(best, LEVELS).by(fact(second, LEVELS)).by(fact(third, 3))
    }

    /// Planes: the best line's level, the second's, whether a third has one, and a foul.
    const PLANES: usize = 2 * (LEVELS - 1) + 2;

    fn planes(self) -> u64 {
        let [best, second, third, _] = self.lines;
        let one_hot = |level: u8| (1 << level) >> 1;
        let extras = u64::from(third > 0) | u64::from(self.forbidden) << 1;
        one_hot(best) | one_hot(second) << (LEVELS - 1) | extras << (2 * (LEVELS - 1))
    }
}

pub fn encode(game: &Gomoku, moves: &[Move], out: &mut Features) {
    let (size, sides) = (game.size(), [game.turn(), !game.turn()]);
    let index = |point: Point| point.row * size + point.column;
    let recent = |back| game.history.iter().rev().nth(back).copied().map(Point::of);
    let edge_distance = |Point { column, row }| column.min(row).min(size - 1 - column.max(row));

    let mut prospects = vec![[Prospect::default(); 2]; size * size];
    let mut best_threat = [0; 2];
    for point in game.grid.points().filter(|&point| game.grid.is_empty(point)) {
        let here = sides.map(|side| Prospect::new(game, side, point));
        best_threat = [0, 1].map(|side| here[side].threat().max(best_threat[side]));
        prospects[index(point)] = here;
    }

    for side in 0..2 {
        let stones = game.history.iter().rev().skip(1 - side).step_by(2);
        out.plane(stones.map(|&mv| index(Point::of(mv))));
        out.planes(Prospect::PLANES, |square| prospects[square][side].planes());
        (1..THREATS).for_each(|least| out.global(best_threat[side] >= least));
    }
    (0..RECENT_MOVES).for_each(|back| out.plane(recent(back).map(index)));
    out.plane(game.grid.points().filter(|&point| edge_distance(point) < 2).map(index));
    out.plane(game.grid.points().filter(|&point| edge_distance(point) < 4).map(index));

    out.global(game.turn() == Colour::Black);
    out.global(game.history.len().min(80) as f32 / 40.0);
    for rules in [Rules::Freestyle, Rules::Standard, Rules::Renju] {
        out.global(game.rules == rules);
    }

    let black = flag(game.turn() == Colour::Black);
    let centre = Point { column: size / 2, row: size / 2 };
    let [our_best, their_best] = best_threat.map(|threat| fact(threat, THREATS));
    let [last, own_last] = [0, 1].map(recent);
    for point in moves.iter().copied().map(Point::of) {
        let [ours, theirs] = prospects[index(point)];
        let [makes, stops] = [ours, theirs].map(|prospect| fact(prospect.threat(), THREATS));
        let facts = [
            ours.best_lines().by(black),
            theirs.best_lines().by(black),
            makes.by(stops).by(flag(ours.forbidden)).by(flag(theirs.forbidden)),
            makes.by(our_best).by(their_best),
            stops.by(our_best).by(their_best),
            offset(last, point),
            offset(own_last, point),
            offset(Some(centre), point).by(fact(game.history.len(), 7)),
        ];
        out.add_move(index(point), index(point), facts);
    }
}

/// How far `point` is from `base` along its longer and its shorter axis.
fn offset(base: Option<Point>, point: Point) -> Fact {
    let (across, up) = base
        .map_or((7, 7), |base| (base.column.abs_diff(point.column), base.row.abs_diff(point.row)));
    fact(across.max(up), 8).by(fact(across.min(up), 8))
}
