//! The evaluator, which is an NNUE (efficiently updatable neural network).
//!
//! The rows of a position's sparse inputs are summed into an int16 accumulator for each side's
//! perspective. Its units are clipped and squared (SCReLU), and then weighted by one of a few
//! heads. `kibitz.nets.nnue` defines the same network in PyTorch.

mod accumulator;
mod inputs;
pub mod sampler;
pub mod samples;
pub mod simd;
pub mod sparse;

pub use accumulator::Accumulators;
pub use inputs::{Input, InputDelta, InputLayout, Inputs, each_bit, row_and_sign};
pub use simd::bits;
use simd::{Block, Kernels};

use crate::games::position::Score;

/// The fixed-point value of 1.0 in an accumulator. It is also one unit of log-odds in a score.
pub const ONE: i32 = 255;
/// The fixed-point value of 1.0 in a head. No weight is greater, so that its product with a unit
/// fits in 16 bits.
pub const HEAD_ONE: i32 = 128;

pub struct Network {
    /// The number of units in an accumulator. The mover's first unit is also added straight to the
    /// score, so that material still counts when the other units saturate.
    width: usize,
    /// The input weights, as `[input, unit]`. Every position has input 0, so its row is the bias.
    rows: Vec<Block>,
    /// The output weights, as `[bucket, side, unit]`, with the mover's side first.
    heads: Vec<i16>,
    pub kernels: Kernels,
}

impl Network {
    pub fn new(
        layout: &InputLayout,
        rows: &[i16],
        heads: Vec<i16>,
        kernels: Kernels,
    ) -> Result<Self, String> {
        let width = rows.len() / layout.inputs;
        let fits = rows.len() == width * layout.inputs && heads.len() == 2 * width * layout.buckets;
        if !fits || width == 0 || !width.is_multiple_of(simd::BLOCK) {
            return Err("the weights do not fit the game's inputs".into());
        }
        if heads.iter().any(|&weight| i32::from(weight).abs() > HEAD_ONE) {
            return Err("a head's weight is out of range".into());
        }
        let rows = rows.as_chunks().0.iter().copied().map(Block).collect();
        Ok(Self { width, rows, heads, kernels })
    }

    /// Sets `sums` to `before`, or to zero, and applies the entries of an `InputDelta`.
    #[inline]
    fn update(&self, sums: &mut [i16], before: Option<&[i16]>, entries: &[Input]) {
        self.kernels.update(sums, before, &self.rows, entries);
    }

    /// Returns the score, given the mover's accumulator and then the opponent's.
    #[inline]
    fn score(&self, perspectives: [&[i16]; 2], bucket: usize) -> Score {
        let [ours, theirs] =
            [0, 1].map(|at| self.kernels.weigh(perspectives[at], self.head(bucket, at)));
        i32::from(perspectives[0][0]) + ours.wrapping_add(theirs) / (ONE * HEAD_ONE)
    }

    #[inline]
    fn head(&self, bucket: usize, perspective: usize) -> &[i16] {
        &self.heads[(2 * bucket + perspective) * self.width..][..self.width]
    }

    /// Returns the number of weights in the rows and in the heads.
    pub fn sizes(&self) -> [usize; 2] {
        [self.rows.len() * simd::BLOCK, self.heads.len()]
    }
}
