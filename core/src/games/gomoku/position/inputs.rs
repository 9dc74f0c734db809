//! The evaluator's inputs: each side's pattern on each empty point, and the rules. None says where
//! a point is, so a network plays on a board of any size, and needs no symmetries.

use super::GomokuPosition;
use super::patterns::{Code, LINES, PATTERNS, TABLES};
use super::points::Rows;
use crate::games::game::Colour;
use crate::games::gomoku::Rules;
use crate::games::position::Score;
use crate::nnue::{Change, Inputs, bits, each_bit};

/// Before the patterns: the bias, then freestyle, standard, and renju as black and as white.
const RULES: usize = 5;

#[derive(Clone, Default)]
pub struct Planes {
    /// Black's patterns, then white's.
    codes: [Rows<Code>; 2],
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
        let (size, rows) = (self.grid.size, self.grid.size.next_multiple_of(2));
        for (codes, points) in planes.codes.iter_mut().zip(&self.points) {
            codes[..rows].copy_from_slice(&points.codes[..rows]);
        }
        (planes.size, planes.rules) = (size, Some(self.rules));
    }

    #[inline(always)]
    fn alignment(planes: &Planes, _view: Colour) -> usize {
        4 * planes.size + planes.rules.map_or(0, |rules| rules as usize)
    }

    #[inline(always)]
    fn compare<const N: usize>(
        old: &Planes,
        new: &Planes,
        views: [Colour; N],
        changes: &mut [Change; N],
    ) {
        let is_renju = new.rules == Some(Rules::Renju);
        if let (None, Some(rules)) = (old.rules, new.rules) {
            for (change, view) in changes.iter_mut().zip(views) {
                change.note(
                    1 + rules as usize + if is_renju { view as usize } else { 0 },
                    true,
                    true,
                );
            }
        }
        let [was, is] = [old, new].map(|planes| &planes.codes);
        // Each loop over changed points ends in a branch that cannot be predicted, so there are few.
        for pair in 0..new.size.div_ceil(2) {
            let differing = |row: usize| {
                let (a, b, c, d) = (&was[0][row], &is[0][row], &was[1][row], &is[1][row]);
                u64::from(bits(|at| (a[at] != b[at]) | (c[at] != d[at])))
            };
            for bit in each_bit(differing(2 * pair) | differing(2 * pair + 1) << 32) {
                for side in 0..2 {
                    let restricted = if is_renju && side == 0 { 2 } else { 0 };
                    let number = |codes: &Rows<Code>| {
                        usize::from(codes.as_flattened()[64 * pair + bit].number())
                    };
                    let (old, new) = (number(&was[side]), number(&is[side]));
                    for at in 0..N {
                        let first = RULES + ((side ^ views[at] as usize) + restricted) * PATTERNS;
                        changes[at].note(first + old, false, (old != 0) & (old != new));
                        changes[at].note(first + new, true, (new != 0) & (old != new));
                    }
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
