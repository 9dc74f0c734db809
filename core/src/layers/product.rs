//! Matrix products in which one side is narrow. Nothing is repacked: it would cost as much again.

use super::lanes::{Lanes, Vectors, prefetch};

/// So many terms are summed at a time, which keeps their rows in the nearest cache.
const TERMS: usize = 96;

/// The left side of a product. Its entries are read one by one, so it can lie either way round.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    entries: &'a [f32],
    rows: usize,
    terms: usize,
    /// From one row to the next, and from one term to the next.
    steps: [usize; 2],
}

impl<'a> Left<'a> {
    pub fn new(entries: &'a [f32], terms: usize) -> Self {
        Self { entries, rows: entries.len() / terms, terms, steps: [terms, 1] }
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.terms, terms: self.rows, steps: [self.steps[1], self.steps[0]], ..self }
    }
}

/// What the product is added to.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Zero,
    /// One row, for every row.
    Bias(&'a Vectors),
    /// What `out` holds.
    Held,
}

/// Raw, since bounds checks would take the registers that the sums need.
#[derive(Clone, Copy)]
struct Panel {
    left: *const f32,
    steps: [usize; 2],
    right: *const [f32; 8],
    out: *mut [f32; 8],
    /// Of the start, and the step between its rows.
    start: Option<(*const [f32; 8], usize)>,
    width: usize,
    terms: usize,
}

/// `out = start + left x right`.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub fn multiply(out: &mut Vectors, start: Start, left: Left, right: &Vectors) {
    multiply_and_fetch(out, start, left, right, [&[]; 0]);
}

/// Meanwhile, brings the memory that is `wanted` next into the cache.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
pub fn multiply_and_fetch<const N: usize>(
    out: &mut Vectors,
    start: Start,
    left: Left,
    right: &Vectors,
    wanted: [&Vectors; N],
) {
    let width = out.len() / left.rows;
    assert!(out.len() == left.rows * width && right.len() == left.terms * width);
    let out = out.as_mut_ptr();
    let turns = left.rows.div_ceil(12) * width.div_ceil(2) * 2;
    let mut shares =
        wanted.map(|each| each.chunks(each.len().div_ceil(turns).next_multiple_of(2).max(2)));
    let mut fetch = || {
        for share in shares.iter_mut().flat_map(Iterator::next) {
            share.iter().step_by(2).for_each(prefetch);
        }
    };
    for first in (0..left.terms).step_by(TERMS) {
        let start = match start {
            Start::Zero if first == 0 => None,
            Start::Bias(bias) if first == 0 => Some((bias[..width].as_ptr(), 0)),
            _ => Some((out.cast_const(), width)),
        };
        let panel = Panel {
            left: left.entries[first * left.steps[1]..].as_ptr(),
            steps: left.steps,
            right: right[first * width..].as_ptr(),
            out,
            start,
            width,
            terms: TERMS.min(left.terms - first),
        };
        let mut row = 0;
        while row < left.rows {
            // SAFETY: the lengths have been checked, and no band passes the last row.
            row += unsafe {
                match left.rows - row {
                    12.. => band::<12, 6>(panel, row, &mut fetch),
                    4.. => band::<4, 4>(panel, row, &mut fetch),
                    _ => band::<1, 1>(panel, row, &mut fetch),
                }
            };
        }
    }
}

/// `ROWS` whole rows, in tiles that fill the registers: `TALL` rows of two vectors.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn band<const ROWS: usize, const TALL: usize>(
    panel: Panel,
    first: usize,
    fetch: &mut impl FnMut(),
) -> usize {
    for column in (0..panel.width).step_by(2) {
        match panel.width - column {
            1 => unsafe { tiles::<ROWS, 1>(panel, first..first + ROWS, column, fetch) },
            _ => unsafe { tiles::<TALL, 2>(panel, first..first + ROWS, column, fetch) },
        }
    }
    ROWS
}

#[expect(clippy::needless_range_loop, reason = "indices let the sums stay in registers")]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn tiles<const R: usize, const C: usize>(
    panel: Panel,
    rows: std::ops::Range<usize>,
    column: usize,
    fetch: &mut impl FnMut(),
) {
    let Panel { steps, width, .. } = panel;
    for row in rows.step_by(R) {
        fetch();
        let mut sums = [[Lanes::splat(0.0); C]; R];
        unsafe {
            if let Some((start, step)) = panel.start {
                for r in 0..R {
                    for c in 0..C {
                        sums[r][c] = Lanes::load(&*start.add((row + r) * step + column + c));
                    }
                }
            }
            for term in 0..panel.terms {
                let left = panel.left.add(row * steps[0] + term * steps[1]);
                let right = panel.right.add(term * width + column);
                for r in 0..R {
                    let factor = Lanes::splat(*left.add(r * steps[0]));
                    for c in 0..C {
                        sums[r][c] = sums[r][c].plus_product(factor, Lanes::load(&*right.add(c)));
                    }
                }
            }
            for r in 0..R {
                for c in 0..C {
                    *panel.out.add((row + r) * width + column + c) = sums[r][c].floats();
                }
            }
        }
    }
}
