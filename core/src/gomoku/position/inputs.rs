//! The evaluator's inputs: each side's pattern on each empty point, and the rules. None says where
//! a point is, so a network plays on a board of any size, and needs no symmetries.

use super::GomokuPosition;
use super::patterns::{LINES, PATTERNS, TABLES};
use super::points::Rows;
use crate::game::Colour;
use crate::gomoku::Rules;
use crate::nnue::{Change, Input, Inputs};
use crate::position::Score;

/// Before the patterns: the bias, then freestyle, standard, and renju as black and as white.
const RULES: usize = 5;

#[derive(Clone, Default)]
pub struct Planes {
    /// Black's patterns, then white's.
    numbers: [Rows; 2],
    size: usize,
    rules: Option<Rules>,
}

impl Inputs for GomokuPosition {
    /// The view's patterns and the opponent's, and the same where they are black's in renju.
    const INPUTS: usize = RULES + 4 * PATTERNS;
    const BUCKETS: usize = 1;

    type Planes = Planes;

    #[inline(always)]
    fn planes(&self, planes: &mut Planes) {
        let size = self.grid.size;
        for (numbers, points) in planes.numbers.iter_mut().zip(&self.points) {
            numbers[..size].copy_from_slice(&points.numbers[..size]);
        }
        (planes.size, planes.rules) = (size, Some(self.rules));
    }

    #[inline(always)]
    fn are_aligned(_old: &Planes, _new: &Planes, _view: Colour) -> bool {
        true
    }

    #[inline(always)]
    fn compare(old: &Planes, new: &Planes, view: Colour, change: &mut Change) {
        let is_renju = new.rules == Some(Rules::Renju);
        if let (None, Some(rules)) = (old.rules, new.rules) {
            change.added.push(1 + rules as Input + if is_renju { view as Input } else { 0 });
        }
        for side in 0..2 {
            let block = (side ^ view as usize) + if is_renju && side == 0 { 2 } else { 0 };
            let first = (RULES + block * PATTERNS) as Input;
            for (old, new) in old.numbers[side].iter().zip(&new.numbers[side]).take(new.size) {
                let mut changed =
                    (0..32).fold(0u32, |all, at| all | u32::from(old[at] != new[at]) << at);
                while changed != 0 {
                    let at = changed.trailing_zeros() as usize;
                    if old[at] != 0 {
                        change.removed.push(first + old[at]);
                    }
                    if new[at] != 0 {
                        change.added.push(first + new[at]);
                    }
                    changed &= changed - 1;
                }
            }
        }
    }

    fn bucket(&self) -> usize {
        0
    }

    fn worth(input: usize) -> Score {
        let Some(input) = input.checked_sub(RULES) else { return 0 };
        let worth = Score::from(TABLES.patterns[input % PATTERNS].rank.min(6000)) / 250;
        if (input / PATTERNS).is_multiple_of(2) { worth } else { -worth }
    }

    /// The best line and the best two under any rules, and the best two under the same rules.
    fn factors(input: usize) -> Vec<usize> {
        let Some(input) = input.checked_sub(RULES) else { return Vec::new() };
        let [best, second, ..] = TABLES.patterns[input % PATTERNS].lines.map(|line| line as usize);
        let (block, pairs) = (input / PATTERNS, LINES.len() * (LINES.len() + 1));
        let of_best = pairs * (block % 2) + (LINES.len() + 1) * best;
        let mut factors = vec![of_best, of_best + 1 + second];
        factors.extend((block >= 2).then_some(2 * pairs + of_best + 1 + second));
        factors
    }
}
