//! Attacks, and what captures would win if both sides took with their cheapest piece.
//! Pins and promotions are ignored.

use rsshogi::board::attack_tables::{bishop_attacks, lance_attacks, rook_attacks};
use rsshogi::board::{
    GOLD_ATTACKS, KING_ATTACKS, KNIGHT_ATTACKS, PAWN_ATTACKS, Position, SILVER_ATTACKS,
};
use rsshogi::types::{Bitboard, Color, PieceType, Square};

/// In pawns. A promoted piece is cheaper than it looks, since its captor gets the plain one.
pub fn value(kind: PieceType) -> i32 {
    [0, 1, 3, 4, 5, 8, 10, 6, 100, 3, 4, 5, 6, 10, 12, 0][kind.to_index()]
}

pub fn attacks(kind: PieceType, side: Color, from: Square, occupied: Bitboard) -> Bitboard {
    let side_index = side.to_index();
    match kind {
        PieceType::PAWN => PAWN_ATTACKS[from][side_index],
        PieceType::LANCE => lance_attacks(from, occupied, side),
        PieceType::KNIGHT => KNIGHT_ATTACKS[from][side_index],
        PieceType::SILVER => SILVER_ATTACKS[from][side_index],
        PieceType::BISHOP => bishop_attacks(from, occupied),
        PieceType::ROOK => rook_attacks(from, occupied),
        PieceType::KING => KING_ATTACKS[from],
        PieceType::HORSE => bishop_attacks(from, occupied) | KING_ATTACKS[from],
        PieceType::DRAGON => rook_attacks(from, occupied) | KING_ATTACKS[from],
        _ => GOLD_ATTACKS[from][side_index],
    }
}

/// The pieces that bear on one square, black's and white's, each cheapest first.
/// A line piece behind another attacker comes after those in the open.
#[derive(Clone, Copy, Default)]
pub struct Contest {
    values: [[i8; Self::MOST]; 2],
    counts: [usize; 2],
}

impl Contest {
    const MOST: usize = 6;

    /// `occupied` leaves out a piece that has just left its square.
    pub fn on(position: &Position, square: Square, mut occupied: Bitboard) -> Self {
        let mut contest = Self::default();
        for _in_the_open_then_behind in 0..2 {
            let settled = contest.counts;
            let attackers = position.attackers_to(square, occupied) & occupied;
            for from in attackers.iter() {
                let piece = position.piece_on(from);
                let side = piece.color().to_index();
                if let Some(slot) = contest.values[side].get_mut(contest.counts[side]) {
                    *slot = value(piece.piece_type()) as i8;
                    contest.counts[side] += 1;
                }
            }
            for side in 0..2 {
                contest.values[side][settled[side]..contest.counts[side]].sort_unstable();
            }
            if attackers.is_empty() {
                break;
            }
            occupied = occupied.and_not(attackers);
        }
        contest
    }

    pub fn count(&self, side: Color) -> usize {
        self.counts[side.to_index()]
    }

    /// The value of `side`'s cheapest attacker; 0 if it has none.
    pub fn cheapest(&self, side: Color) -> i32 {
        self.values[side.to_index()][0].into()
    }

    /// What `side` wins by taking a piece worth `prey` here; 0 if it had better not.
    pub fn gain(&self, side: Color, prey: i32) -> i32 {
        let queue = |side: Color| &self.values[side.to_index()][..self.count(side)];
        exchange(queue(side), queue(side.flip()), prey)
    }
}

fn exchange(takers: &[i8], defenders: &[i8], prey: i32) -> i32 {
    takers
        .split_first()
        .map_or(0, |(&taker, rest)| (prey - exchange(defenders, rest, taker.into())).max(0))
}
