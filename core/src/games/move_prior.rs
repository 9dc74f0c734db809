//! The *move prior* guesses which quiet moves are best, so that alpha-beta can try those first.
//!
//! A game describes each quiet move by a few features, such as the kind of piece together with the
//! attacks on its destination. Every value of a feature has a weight, and a move's score is the sum
//! of its weights. `tools/move_priors.py` fits the weights to the moves of strong players, and has
//! to be run again after any change to the features.

use super::move_list::{MoveList, RankedMove};
use super::types::Move;

/// A move whose score is higher by this much is e times as likely to be played.
pub const PRIOR_ONE: i32 = 16;

pub trait MovePrior {
    /// The number of values that each feature can have.
    const FEATURES: &[usize];
    /// One signed byte for each value of each feature.
    const WEIGHTS: &[u8];

    /// Calls `each` with every legal quiet move that is worth searching, and with its features'
    /// values. A move that is left out is no better than one that is given.
    fn describe_quiet(&self, each: impl FnMut(Move, &[usize]));

    /// Adds the quiet moves, with their scores as their ranks.
    #[inline(always)]
    fn add_quiet(&self, moves: &mut MoveList) {
        self.describe_quiet(
            #[inline(always)]
            |mv, values| {
                let mut score = 0;
                for_places::<Self>(values, |at| {
                    score += i32::from(Self::WEIGHTS[at].cast_signed())
                });
                moves.push(RankedMove::new(mv, score));
            },
        );
    }
}

/// Calls `each` with the place among the weights of each feature's value.
#[inline(always)]
pub(super) fn for_places<P: MovePrior + ?Sized>(values: &[usize], mut each: impl FnMut(usize)) {
    let mut first = 0;
    for (&value, &count) in values.iter().zip(P::FEATURES) {
        each(first + value);
        first += count;
    }
}
