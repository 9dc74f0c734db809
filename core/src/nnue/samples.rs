//! The evaluator's training positions, and its forward and backward passes over them.
//!
//! Positions are kept in *runs* of neighbours from one game, each stored as its difference from the
//! one before. An accumulator then costs a few rows instead of dozens. The gradient is as cheap: a
//! row's gradient is the sum over the positions that have its input, which is a difference of two
//! running totals.

use std::array::from_fn;

use arrayvec::ArrayVec;

use super::simd::BLOCK;
use super::{HEAD_ONE, Input, InputDelta, Inputs, Network, ONE, row_and_sign};
use crate::games::position::splitmix64;
use crate::games::types::{Colour, Move};

/// The number of samples in a full run. Longer runs are faster, but leave fewer games in a batch.
pub const RUN: usize = 8;
/// The number of words in a sample's header: the mover, the bucket, and the length of each
/// perspective's delta.
const HEADER: usize = 4;

#[derive(Default)]
pub struct TrainingSamples {
    /// Each sample's header, followed by the entries of its two deltas.
    words: Vec<u16>,
    /// The index of each run's first word and first sample.
    starts: Vec<(usize, usize)>,
    count: usize,
}

struct RunSample<'a> {
    mover: usize,
    bucket: usize,
    /// Black's delta, then White's.
    deltas: [&'a [Input]; 2],
}

/// The gradients with respect to the weights as real numbers, in the same layout as the network's
/// weights.
pub struct Gradients<'a> {
    pub rows: &'a mut [f32],
    pub heads: &'a mut [f32],
}

/// Some runs as flat arrays, for a GPU. Every run has `RUN` samples here, and every sample has two
/// deltas, Black's and then White's. A short run is filled up with empty deltas.
#[derive(Default)]
pub struct FlatRuns {
    /// The entries of all the deltas.
    pub entries: Vec<Input>,
    /// The index in `entries` at which each delta starts.
    pub starts: Vec<i32>,
    /// For each real sample, the index of its mover's delta, and its bucket.
    pub movers: Vec<i32>,
    pub buckets: Vec<i32>,
}

impl TrainingSamples {
    /// Adds a game's `wanted` positions that are quiet, and returns their plies.
    pub fn add_positions<P: Inputs>(
        &mut self,
        position: P,
        moves: &[Move],
        wanted: &[bool],
    ) -> Result<Vec<usize>, String> {
        let (mut scratch, mut kept) = (Default::default(), Vec::new());
        for_settled(position, moves, wanted, |position, ply| {
            self.push(position, kept.len().is_multiple_of(RUN), &mut scratch);
            kept.push(ply);
        })?;
        Ok(kept)
    }

    /// Adds a run for each `wanted` quiet ply, made of the positions after the moves that `choice`
    /// picks. Returns those plies with their moves.
    pub fn add_choices<'a, P: Inputs>(
        &mut self,
        position: P,
        moves: &[Move],
        wanted: &[bool],
        favourites: impl Fn(usize) -> &'a [Move],
        seed: u64,
    ) -> Result<Vec<(usize, [Move; RUN])>, String> {
        let (mut scratch, mut kept) = (Default::default(), Vec::new());
        for_settled(position, moves, wanted, |position, ply| {
            let Some(choice) = choice(position, favourites(ply), seed) else { return };
            for (at, &mv) in choice.iter().enumerate() {
                position.play(mv);
                self.push(position, at == 0, &mut scratch);
                position.undo();
            }
            kept.push((ply, choice));
        })?;
        Ok(kept)
    }

    /// Appends one sample. `snapshots` holds the snapshots of the last two samples.
    pub(super) fn push<P: Inputs>(
        &mut self,
        position: &P,
        is_first: bool,
        (snapshots, delta): &mut ([P::Snapshot; 2], InputDelta),
    ) {
        if is_first {
            self.starts.push((self.words.len(), self.count));
        }
        position.snapshot(&mut snapshots[self.count % 2]);
        let (new, old) =
            (&snapshots[self.count % 2], (!is_first).then_some(&snapshots[1 - self.count % 2]));
        self.count += 1;
        let header = self.words.len();
        self.words.extend([position.turn() as u16, position.bucket() as u16, 0, 0]);
        for perspective in [Colour::Black, Colour::White] {
            let first = self.words.len();
            match old {
                None => P::list(new, perspective, delta),
                Some(old) if P::are_aligned(old, new, perspective) => {
                    P::differences(old, new, perspective, delta)
                }
                Some(old) => {
                    P::list(old, perspective, delta);
                    self.words.extend(delta.reversed());
                    P::list(new, perspective, delta);
                }
            }
            self.words.extend(delta.entries());
            self.words[header + 2 + perspective as usize] = (self.words.len() - first) as u16;
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.starts)
    }

    /// Returns the index of each run's first sample.
    pub fn firsts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.starts.iter().map(|&(_, sample)| sample)
    }

    fn run(&self, run: usize) -> impl Iterator<Item = RunSample<'_>> {
        let end = self.starts.get(run + 1).map_or(self.words.len(), |&(word, _)| word);
        let mut words = &self.words[self.starts[run].0..end];
        std::iter::from_fn(move || {
            let header = words.split_off(..HEADER)?;
            let deltas =
                from_fn(|at| words.split_off(..usize::from(header[2 + at])).unwrap_or_default());
            let (mover, bucket) = (header[0].into(), header[1].into());
            Some(RunSample { mover, bucket, deltas })
        })
    }

    pub fn flat(&self, runs: &[usize]) -> FlatRuns {
        let mut flat = FlatRuns::default();
        for (done, &run) in (1..).zip(runs) {
            for sample in self.run(run) {
                flat.movers.push((flat.starts.len() + sample.mover) as i32);
                flat.buckets.push(sample.bucket as i32);
                for delta in sample.deltas {
                    flat.starts.push(flat.entries.len() as i32);
                    flat.entries.extend(delta);
                }
            }
            flat.starts.resize(2 * RUN * done, flat.entries.len() as i32);
        }
        flat
    }

    /// Calls `each` with every sample of a run, and with its mover's sums and the opponent's.
    #[inline(always)]
    fn accumulate<'a>(
        &'a self,
        network: &Network,
        run: usize,
        scratch: &mut [i16],
        mut each: impl FnMut(RunSample<'a>, [&[i16]; 2]),
    ) {
        let width = network.width;
        let (mut before, mut sums) = scratch.split_at_mut(2 * width);
        for (at, sample) in self.run(run).enumerate() {
            for (perspective, sums) in sums.chunks_exact_mut(width).enumerate() {
                let before = (at > 0).then(|| &before[perspective * width..][..width]);
                network.update(sums, before, sample.deltas[perspective]);
            }
            let perspectives = [sample.mover, 1 - sample.mover]
                .map(|perspective| &sums[perspective * width..][..width]);
            each(sample, perspectives);
            std::mem::swap(&mut before, &mut sums);
        }
    }

    /// Returns the mover's log-odds in each sample of these runs.
    pub fn forward(&self, network: &Network, runs: &[usize]) -> Vec<f32> {
        let mut scratch = vec![0; 4 * network.width];
        let mut scores = Vec::with_capacity(RUN * runs.len());
        for &run in runs {
            self.accumulate(network, run, &mut scratch, |sample, perspectives| {
                scores.push(network.score(perspectives, sample.bucket) as f32 / ONE as f32);
            });
        }
        scores
    }

    /// Adds the gradients to `out`. `slopes` has the derivative of the loss for each of `forward`'s
    /// results.
    pub fn backward(&self, network: &Network, runs: &[usize], slopes: &[f32], out: Gradients) {
        let width = network.width;
        let (mut scratch, mut slopes) = (vec![0; 4 * width], slopes.iter());
        // This holds the gradients of the accumulators, as `[sample of the run, colour, unit]`.
        let mut at_sums = vec![0.0; RUN * 2 * width];
        let mut samples = Vec::with_capacity(RUN);
        network.kernels.run(
            #[inline(always)]
            || {
                for &run in runs {
                    samples.clear();
                    self.accumulate(
                        network,
                        run,
                        &mut scratch,
                        #[inline(always)]
                        |sample, perspectives| {
                            let slope = slopes.next().copied().unwrap_or_default();
                            for (side, sums) in perspectives.into_iter().enumerate() {
                                let perspective = 2 * samples.len() + (sample.mover ^ side);
                                let at_sums = &mut at_sums[perspective * width..][..width];
                                let head = network.head(sample.bucket, side);
                                let at_head = &mut out.heads[(2 * sample.bucket + side) * width..];
                                through_head(slope, sums, head, at_head, at_sums);
                                at_sums[0] += if side == 0 { slope } else { 0.0 };
                            }
                            samples.push(sample);
                        },
                    );
                    through_rows(&samples, &at_sums, width, out.rows);
                }
            },
        );
    }
}

/// Calls `each` at every wanted ply where both the position and the move played are quiet.
fn for_settled<P: Inputs>(
    position: P,
    moves: &[Move],
    wanted: &[bool],
    mut each: impl FnMut(&mut P, usize),
) -> Result<(), String> {
    position.replay(moves, wanted, |position, ply| {
        if !position.is_noisy(moves[ply]) && position.is_settled() {
            each(position, ply);
        }
    })
}

/// Picks `RUN` quiet moves: the `favourites`, best first, and then others at random. Only moves
/// that lead to a quiet position qualify. Returns `None` if there are too few, or if the best
/// favourite does not qualify.
fn choice<P: Inputs>(position: &mut P, favourites: &[Move], seed: u64) -> Option<[Move; RUN]> {
    let mut quiet = Vec::new();
    position.describe_quiet(|mv, _| quiet.push(mv));
    quiet.sort_by_cached_key(|&mv| {
        let place = favourites.iter().position(|&favourite| favourite == mv);
        (place.unwrap_or(usize::MAX), splitmix64(position.key() ^ seed << 16 ^ u64::from(mv)))
    });
    let mut is_calm = |mv| {
        if position.is_forcing(mv) || !position.see_at_least(mv, 0) {
            return false;
        }
        position.play(mv);
        let is_settled = position.is_settled();
        position.undo();
        is_settled
    };
    let calm: ArrayVec<Move, RUN> = quiet.into_iter().filter(|&mv| is_calm(mv)).take(RUN).collect();
    calm.into_inner().ok().filter(|calm| calm.first() == favourites.first())
}

/// Backpropagates `slope` through a head. It adds to the head's gradient `at_head`, and sets the
/// accumulator's gradient `at_sums`.
#[inline(always)]
fn through_head(slope: f32, sums: &[i16], head: &[i16], at_head: &mut [f32], at_sums: &mut [f32]) {
    let units = sums.iter().zip(head).zip(at_head).zip(at_sums);
    for (((&sum, &weight), at_weight), at_sum) in units {
        let clipped = f32::from(sum.clamp(0, ONE as i16)) * (1.0 / ONE as f32);
        *at_weight += slope * clipped * clipped;
        let rising = if i32::from(sum) < ONE { clipped } else { 0.0 };
        *at_sum = slope * (2.0 / HEAD_ONE as f32) * rising * f32::from(weight);
    }
}

#[inline(always)]
fn add(sums: &mut [f32; BLOCK], terms: &[f32; BLOCK], sign: f32) {
    for unit in 0..BLOCK {
        sums[unit] += sign * terms[unit];
    }
}

/// Backpropagates the accumulators' gradients for one run, and adds them to the rows' gradient
/// `at_rows`.
#[inline(always)]
fn through_rows(samples: &[RunSample], at_sums: &[f32], width: usize, at_rows: &mut [f32]) {
    let (at_sums, at_rows) = (at_sums.as_chunks::<BLOCK>().0, at_rows.as_chunks_mut::<BLOCK>().0);
    let blocks = width / BLOCK;
    for perspective in 0..2 {
        for block in 0..blocks {
            let mut total = [0.0; BLOCK];
            for (at, sample) in samples.iter().enumerate().rev() {
                let own = &at_sums[(2 * at + perspective) * blocks + block];
                add(&mut total, own, 1.0);
                for &entry in sample.deltas[perspective] {
                    let (input, sign) = row_and_sign(entry);
                    add(&mut at_rows[input * blocks + block], &total, sign.into());
                }
            }
        }
    }
}
