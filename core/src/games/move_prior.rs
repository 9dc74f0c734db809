//! The *move prior* guesses which quiet moves are best, so that alpha-beta can try those first.
//!
//! A game describes each quiet move by a few features, such as the kind of piece together with the
//! attacks on its destination. Every value of a feature has a weight, and a move's score is the sum
//! of its weights. `tools/move_priors.py` fits the weights to the moves of strong players, and has
//! to be run again after any change to the features.

use super::position::{MoveList, Position, RankedMove};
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
fn for_places<P: MovePrior + ?Sized>(values: &[usize], mut each: impl FnMut(usize)) {
    let mut first = 0;
    for (&value, &count) in values.iter().zip(P::FEATURES) {
        each(first + value);
        first += count;
    }
}

/// Positions in which a quiet move was played, to fit the weights to.
#[derive(Default)]
pub struct PriorExamples {
    /// The places of every quiet move's weights, with one for each feature.
    pub places: Vec<u16>,
    /// For each position, the number of its quiet moves, and the index of the one played.
    pub counts: Vec<i64>,
    pub played: Vec<i64>,
}

impl PriorExamples {
    /// Adds the `wanted` positions of a game, up to its first illegal move.
    pub fn add_game<P: Position>(&mut self, mut position: P, moves: &[Move], wanted: &[bool]) {
        for (&mv, &is_wanted) in moves.iter().zip(wanted) {
            if !position.is_legal(mv) {
                break;
            }
            if is_wanted {
                self.add(&position, mv);
            }
            position.play(mv);
        }
    }

    fn add<P: Position>(&mut self, position: &P, chosen: Move) {
        let (first, mut count, mut played) = (self.places.len(), 0, None);
        position.describe_quiet(|mv, values| {
            for_places::<P>(values, |at| self.places.push(at as u16));
            played = played.or((mv == chosen).then_some(count));
            count += 1;
        });
        match played {
            Some(played) => {
                self.counts.push(count);
                self.played.push(played);
            }
            None => self.places.truncate(first),
        }
    }
}
