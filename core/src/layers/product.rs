//! Matrix products in which one side is narrow. Nothing is repacked: it would cost as much again.

use super::lanes::{Lanes, Vectors, prefetch};
use super::register::Register;
#[cfg(target_arch = "x86_64")]
use super::register::Wide;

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
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vl") {
        // SAFETY: the instructions have just been found.
        return unsafe { in_wide_registers(out, start, left, right, wanted) };
    }
    in_registers::<Lanes, 6, N>(out, start, left, right, wanted);
}

/// AVX-512 has twice as many registers, so its tiles are twice as tall. The sums are the same.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vl")]
fn in_wide_registers<const N: usize>(
    out: &mut Vectors,
    start: Start,
    left: Left,
    right: &Vectors,
    wanted: [&Vectors; N],
) {
    in_registers::<Wide, 12, N>(out, start, left, right, wanted);
}

#[inline(always)]
fn in_registers<W: Register, const TALL: usize, const N: usize>(
    out: &mut Vectors,
    start: Start,
    left: Left,
    right: &Vectors,
    wanted: [&Vectors; N],
) {
    let width = out.len() / left.rows;
    assert!(out.len() == left.rows * width && right.len() == left.terms * width);
    let out = out.as_mut_ptr();
    let turns = left.rows.div_ceil(TALL) * width.div_ceil(2 * W::VECTORS);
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
                    12.. => band::<W, 12, TALL>(panel, row, &mut fetch),
                    4.. => band::<W, 4, 4>(panel, row, &mut fetch),
                    _ => band::<W, 1, 1>(panel, row, &mut fetch),
                }
            };
        }
    }
}

/// `ROWS` whole rows, in tiles that fill the registers: `TALL` rows of two.
#[inline(always)]
unsafe fn band<W: Register, const ROWS: usize, const TALL: usize>(
    panel: Panel,
    first: usize,
    fetch: &mut impl FnMut(),
) -> usize {
    let mut column = 0;
    while column < panel.width {
        let rows = first..first + ROWS;
        column += match (panel.width - column) / W::VECTORS {
            0 => unsafe { tiles::<Lanes, ROWS, 1>(panel, rows, column, fetch) },
            1 => unsafe { tiles::<W, ROWS, 1>(panel, rows, column, fetch) },
            _ => unsafe { tiles::<W, TALL, 2>(panel, rows, column, fetch) },
        };
    }
    ROWS
}

/// Returns how many vectors wide they are.
#[expect(clippy::needless_range_loop, reason = "indices let the sums stay in registers")]
#[inline(always)]
unsafe fn tiles<W: Register, const R: usize, const C: usize>(
    panel: Panel,
    rows: std::ops::Range<usize>,
    column: usize,
    fetch: &mut impl FnMut(),
) -> usize {
    let Panel { steps, width, .. } = panel;
    for row in rows.step_by(R) {
        fetch();
        let mut sums = [[W::splat(0.0); C]; R];
        unsafe {
            if let Some((start, step)) = panel.start {
                for r in 0..R {
                    for c in 0..C {
                        sums[r][c] = W::read(start.add((row + r) * step + column + c * W::VECTORS));
                    }
                }
            }
            for term in 0..panel.terms {
                let left = panel.left.add(row * steps[0] + term * steps[1]);
                let right = panel.right.add(term * width + column);
                for r in 0..R {
                    let factor = W::splat(*left.add(r * steps[0]));
                    for c in 0..C {
                        let other = W::read(right.add(c * W::VECTORS));
                        sums[r][c] = sums[r][c].plus_product(factor, other);
                    }
                }
            }
            for r in 0..R {
                for c in 0..C {
                    sums[r][c].write(panel.out.add((row + r) * width + column + c * W::VECTORS));
                }
            }
        }
    }
    C * W::VECTORS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::lanes::{LANES, is_available};

    /// Small whole numbers, so that every sum is exact.
    fn numbers(count: usize, seed: usize) -> Vec<f32> {
        (0..count).map(|i| ((i * i + seed * i) % 13) as f32 - 6.0).collect()
    }

    #[test]
    fn every_shape_gives_the_plain_sums_in_either_kind_of_register() {
        if !is_available() {
            return;
        }
        for (rows, terms) in [(1, 3), (7, 24), (29, TERMS + 5)] {
            for width in (1..=7).map(|vectors| vectors * LANES) {
                let (left, right) = (numbers(rows * terms, 1), numbers(terms * width, 2));
                let held = numbers(rows * width, 3);
                let term = |i: usize, t| left[i / width * terms + t] * right[t * width + i % width];
                let sum = |i| held[i] + (0..terms).map(|t| term(i, t)).sum::<f32>();
                let expected: Vec<f32> = (0..rows * width).map(sum).collect();

                let (left, right) = (Left::new(&left, terms), right.as_chunks().0);
                let (mut widest, mut narrow) = (held.clone(), held);
                #[allow(unused_unsafe, reason = "only x86-64 has instructions to look for")]
                // SAFETY: they are available.
                unsafe {
                    multiply(widest.as_chunks_mut().0, Start::Held, left, right);
                }
                in_registers::<Lanes, 6, 0>(narrow.as_chunks_mut().0, Start::Held, left, right, []);
                assert_eq!((&widest, &narrow), (&expected, &expected));
            }
        }
    }
}
