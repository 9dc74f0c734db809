//! The lists of ranked moves that a search keeps on the stack.

use arrayvec::ArrayVec;

use super::types::Move;

/// The capacity of a move list. Shogi has the most legal moves of any game here, 593.
const MAX_MOVES: usize = 600;

/// A move with its score for move ordering, which is called its rank. The rank is in the high half,
/// so the greatest number is the best move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RankedMove(i32);

impl RankedMove {
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline]
    pub fn new(mv: Move, rank: i32) -> Self {
        Self(rank.clamp(i16::MIN.into(), i16::MAX.into()) << 16 | i32::from(mv))
    }

    #[inline]
    pub fn mv(self) -> Move {
        self.0 as Move
    }

    #[inline]
    pub fn rank(self) -> i32 {
        self.0 >> 16
    }
}

pub type MoveList = ArrayVec<RankedMove, MAX_MOVES>;
