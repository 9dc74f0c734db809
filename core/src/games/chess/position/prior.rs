//! The features of chess's move prior. Squares are seen from the mover's side of the board.
//!
//! Features for what a move attacks and defends predict moves better, but they slow the search by
//! an eighth, and a short match showed no gain from them.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::ChessPosition;
use super::board::ChessBoard;
use crate::games::chess::bitboards::pawn_attacks;
use crate::games::chess::{destination, origin};
use crate::games::move_prior::MovePrior;
use crate::games::types::Move;

/// A move's *class* is its role, together with one of three phases of the game.
const CLASSES: usize = 6 * 3;

/// Returns the squares that the opponent attacks. For each of the mover's roles, it also returns
/// those that a cheaper piece attacks.
#[inline(always)]
fn dangers(board: &ChessBoard) -> (Bitboard, [Bitboard; 6]) {
    let (them, none) = (!board.turn, Bitboard::EMPTY);
    let reach = |role: Role| {
        board
            .pieces(role, them)
            .into_iter()
            .fold(none, |all, from| all | attacks::attacks(from, role.of(them), board.occupied()))
    };
    let pawns = pawn_attacks(board.pieces(Role::Pawn, them), them);
    let minors = pawns | reach(Role::Knight) | reach(Role::Bishop);
    let rooks = minors | reach(Role::Rook);
    let all = rooks | reach(Role::Queen) | attacks::king_attacks(board.king(them));
    (all, [none, pawns, pawns, minors, rooks, none])
}

impl MovePrior for ChessPosition {
    /// These are the destination, the origin, and the risks on both together with the move's effect.
    const FEATURES: &[usize] = &[CLASSES * 64, CLASSES * 64, CLASSES * 3 * 3 * 4];
    const WEIGHTS: &[u8] = include_bytes!("prior.bin");

    #[inline(always)]
    fn describe_quiet(&self, mut each: impl FnMut(Move, &[usize])) {
        let (board, pieces) = (&self.now, self.now.occupied().count());
        let (attacked, by_lesser) = dangers(board);
        let mut forcing = board.bare().checking_squares();
        // A pawn that attacks any piece is nearly as forcing as one that gives check.
        forcing[0] = pawn_attacks(board.them() & !board.role(Role::Pawn), !board.turn);
        let phase = usize::from(pieces > 14) + usize::from(pieces > 26);
        let flip = board.turn.fold_wb(0, 56);
        board.for_moves(
            Bitboard::FULL,
            false,
            true,
            #[inline(always)]
            |mv, role| {
                let (from, to, role) = (origin(mv), destination(mv), role as usize - 1);
                let class = 3 * role + phase;
                let risk = |at: Square| {
                    usize::from(attacked.contains(at)) + usize::from(by_lesser[role].contains(at))
                };
                let effect =
                    2 * usize::from(mv >> 12 != 0) + usize::from(forcing[role].contains(to));
                each(
                    mv,
                    &[
                        class * 64 + (to as usize ^ flip),
                        class * 64 + (from as usize ^ flip),
                        ((class * 3 + risk(from)) * 3 + risk(to)) * 4 + effect,
                    ],
                );
            },
        );
    }
}
