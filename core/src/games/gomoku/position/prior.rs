//! The features of gomoku's move prior.

use super::GomokuPosition;
use super::patterns::{LINES, PATTERNS, PatternThreat};
use crate::games::gomoku::Point;
use crate::games::move_prior::MovePrior;
use crate::games::types::Move;

const SHAPES: usize = LINES.len();
/// Distances from a stone, or from the edge, are told apart up to this.
const FAR: usize = 5;
const OFFSETS: usize = (FAR + 1).pow(2);

/// Returns a number below `OFFSETS` for where `point` lies from a `stone`, or 0 if there is none.
#[inline(always)]
fn offset(point: Point, stone: Option<Point>) -> usize {
    stone.map_or(0, |stone| {
        let [across, up] = [point.column.abs_diff(stone.column), point.row.abs_diff(stone.row)]
            .map(|steps| steps.min(FAR));
        (FAR + 1) * across + up
    })
}

impl MovePrior for GomokuPosition {
    const FEATURES: &[usize] = &[
        // The point's pattern for the mover and for the opponent. These, and the offsets below,
        // have other weights when the mover has to defend against an open three.
        2 * PATTERNS,
        2 * PATTERNS,
        // The mover's best two shapes, the opponent's, and the best one of each, in six situations.
        6 * SHAPES * SHAPES,
        6 * SHAPES * SHAPES,
        6 * SHAPES * SHAPES,
        // Where the point lies from each of the last two stones, and from the edge.
        2 * OFFSETS,
        2 * OFFSETS,
        FAR + 1,
    ];
    const WEIGHTS: &[u8] = include_bytes!("prior.bin");

    #[inline(always)]
    fn describe_quiet(&self, mut each: impl FnMut(Move, &[usize])) {
        let (own, other, turn) = (self.own(), self.other(), self.now.turn);
        let defends = usize::from(other.count(PatternThreat::OpenFour) > 0);
        // In renju the two sides value the same shapes differently.
        let fouls =
            usize::from(self.rules.has_fouls(turn)) + 2 * usize::from(self.rules.has_fouls(!turn));
        let situation = 2 * fouls + defends;
        let [last, own_last] = [self.now.last, self.earlier.last().and_then(|(then, _)| then.last)]
            .map(|mv| mv.map(Point::of));
        for mv in self.quiet_points().iter() {
            if self.is_forbidden(turn, mv) {
                continue;
            }
            let point = Point::of(mv);
            let [ours, theirs] = [own, other].map(|side| side.pattern(mv).lines);
            let pair = |a, b| (situation * SHAPES + a as usize) * SHAPES + b as usize;
            let edge =
                point.column.min(point.row).min(self.grid.size - 1 - point.column.max(point.row));
            each(
                mv,
                &[
                    2 * usize::from(own.get(mv).1.number()) + defends,
                    2 * usize::from(other.get(mv).1.number()) + defends,
                    pair(ours[0], ours[1]),
                    pair(theirs[0], theirs[1]),
                    pair(ours[0], theirs[0]),
                    2 * offset(point, last) + defends,
                    2 * offset(point, own_last) + defends,
                    edge.min(FAR),
                ],
            );
        }
    }
}
