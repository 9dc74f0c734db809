//! Keeps some of the positions that a search evaluates, so that a teacher can score them.
//!
//! These are the positions that an evaluator most needs to judge well. Few of them would occur in a
//! game, and a search meets them hundreds of times faster than self-play plays moves.

use super::samples::{RUN, TrainingSamples};
use super::{InputDelta, Inputs, ONE};
use crate::games::position::Score;

/// A position with a larger score than this is kept `LOPSIDED_RARITY` times less often, since the
/// exact size of such a lead seldom decides a move.
const LOPSIDED: Score = 3 * ONE;
const LOPSIDED_RARITY: usize = 4;

pub struct Sampler<P: Inputs> {
    pub samples: TrainingSamples,
    scratch: ([P::Snapshot; 2], InputDelta),
    /// A position is kept each time that `credit` reaches this.
    price: usize,
    credit: usize,
}

impl<P: Inputs> Sampler<P> {
    /// Creates a sampler that keeps one position in every `interval`.
    pub fn new(interval: usize) -> Self {
        let (samples, scratch) = Default::default();
        Self { samples, scratch, price: LOPSIDED_RARITY * interval, credit: 0 }
    }

    #[inline(never)]
    pub fn offer(&mut self, position: &P, score: Score) {
        self.credit += if score.abs() > LOPSIDED { 1 } else { LOPSIDED_RARITY };
        if self.credit >= self.price && !position.in_check() {
            let is_first = self.samples.count().is_multiple_of(RUN);
            self.samples.push(position, is_first, &mut self.scratch);
            self.credit = 0;
        }
    }
}
