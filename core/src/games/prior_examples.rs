//! Gathers the examples that `tools/move_priors.py` fits a move prior to.

use super::move_prior::for_places;
use super::position::Position;
use super::types::Move;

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
    /// Adds the `wanted` positions of a game.
    pub fn add_game<P: Position>(
        &mut self,
        position: P,
        moves: &[Move],
        wanted: &[bool],
    ) -> Result<(), String> {
        position.replay(moves, wanted, |position, ply| self.add(position, moves[ply]))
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
