//! Legal move generation for chess. Noisy moves (captures and promotions to a queen) can be
//! generated apart from quiet ones.

use shakmaty::{Bitboard, File, Role, Square, attacks};

use super::board::ChessBoard;
use crate::games::types::Move;

/// The promotion code of a queen.
pub const QUEEN: Move = 4;

#[inline(always)]
fn code(from: Square, to: Square) -> Move {
    from as Move | (to as Move) << 6
}

impl ChessBoard {
    /// Calls `each` with every legal move from `origins` that is of a wanted kind, and with the
    /// role that makes it.
    #[inline(always)]
    pub fn for_moves(
        &self,
        origins: Bitboard,
        noisy: bool,
        quiet: bool,
        mut each: impl FnMut(Move, Role),
    ) {
        let (king, occupied, origins) =
            (self.king(self.turn), self.occupied(), origins & self.us());
        let only_if = |wanted, squares| if wanted { squares } else { Bitboard::EMPTY };
        let targets = only_if(noisy, self.them()) | only_if(quiet, !occupied);
        if origins.contains(king) {
            for to in attacks::king_attacks(king) & targets {
                if !self.is_attacked(to, occupied.without(king)) {
                    each(code(king, to), Role::King);
                }
            }
            for rook in only_if(quiet && self.checkers.is_empty(), self.castling & self.us()) {
                if self.can_castle(king, rook) {
                    each(code(king, rook), Role::King);
                }
            }
        }
        if self.checkers.more_than_one() {
            return;
        }
        let answers =
            self.checkers.first().map_or(Bitboard::FULL, |at| attacks::between(king, at).with(at));
        let pinned = self.pinned(king);
        let allowed = |from| match pinned.contains(from) {
            true => answers & attacks::ray(king, from),
            false => answers,
        };
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            for from in origins & self.role(role) {
                let reach = attacks::attacks(from, role.of(self.turn), occupied);
                (reach & targets & allowed(from)).for_each(|to| each(code(from, to), role));
            }
        }
        let pawns = origins & self.role(Role::Pawn);
        let (step, third) = self.turn.fold_wb((8, 0xff << 16), (-8, 0xff << 40));
        let (ahead, prey) = (pawns.shift(step), self.them() & answers);
        let single = ahead & !occupied;
        let double = (single & Bitboard(third)).shift(step) & !occupied;
        let promoting = (if quiet { 1 } else { QUEEN })..QUEEN + Move::from(noisy);
        for (squares, by) in [
            (single & answers, step),
            (double & answers, 2 * step),
            ((ahead & !Bitboard::from(File::A)).shift(-1) & prey, step - 1),
            ((ahead & !Bitboard::from(File::H)).shift(1) & prey, step + 1),
        ] {
            for to in squares & (targets | Bitboard::BACKRANKS) {
                let from = Square::new((to as i32 - by) as u32 % 64);
                if !allowed(from).contains(to) {
                    continue;
                }
                if Bitboard::BACKRANKS.contains(to) {
                    promoting
                        .clone()
                        .for_each(|piece| each(code(from, to) | piece << 12, Role::Pawn));
                } else {
                    each(code(from, to), Role::Pawn);
                }
            }
        }
        if let Some(to) = self.en_passant.filter(|_| noisy) {
            for from in self.takers_en_passant(to).filter(|&from| pawns.contains(from)) {
                each(code(from, to), Role::Pawn);
            }
        }
    }

    /// Returns the mover's pawns that could legally capture en passant by moving to `to`.
    #[inline]
    pub fn takers_en_passant(&self, to: Square) -> impl Iterator<Item = Square> {
        let beside = attacks::pawn_attacks(!self.turn, to) & self.pieces(Role::Pawn, self.turn);
        beside.into_iter().filter(move |&from| {
            let taken = Square::from_coords(to.file(), from.rank());
            let occupied = self.occupied().without(from).without(taken).with(to);
            !self.is_attacked(self.king(self.turn), occupied)
        })
    }

    #[inline(always)]
    fn is_attacked(&self, square: Square, occupied: Bitboard) -> bool {
        self.enemy_attackers(square, occupied).any()
    }

    #[inline(always)]
    fn pinned(&self, king: Square) -> Bitboard {
        let snipers = attacks::rook_attacks(king, Bitboard::EMPTY) & self.straight()
            | attacks::bishop_attacks(king, Bitboard::EMPTY) & self.diagonal();
        (snipers & self.them()).into_iter().fold(Bitboard::EMPTY, |pinned, sniper| {
            let between = attacks::between(king, sniper) & self.occupied();
            if between.more_than_one() { pinned } else { pinned | between }
        })
    }

    fn can_castle(&self, king: Square, rook: Square) -> bool {
        let (king_to, rook_to) = self.castled(king, rook);
        let others = self.occupied().without(king).without(rook);
        let walk = attacks::between(king, king_to).with(king_to);
        !others.intersects(walk | attacks::between(rook, rook_to).with(rook_to))
            && !walk.into_iter().any(|at| self.is_attacked(at, others))
    }
}
