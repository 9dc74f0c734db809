//! Attacks, and what captures would win if both sides took with their cheapest piece.
//! Pins and promotions are ignored.

use rsshogi::board::attack_tables::{bishop_attacks, lance_attacks, rook_attacks};
use rsshogi::board::{
    GOLD_ATTACKS, KING_ATTACKS, KNIGHT_ATTACKS, PAWN_ATTACKS, Position, SILVER_ATTACKS,
};
use rsshogi::types::{Bitboard, Color, Piece, PieceType, Square};

const CHEAPEST_FIRST: [PieceType; 14] = [
    PieceType::PAWN,
    PieceType::LANCE,
    PieceType::PRO_PAWN,
    PieceType::KNIGHT,
    PieceType::PRO_LANCE,
    PieceType::SILVER,
    PieceType::PRO_KNIGHT,
    PieceType::GOLD,
    PieceType::PRO_SILVER,
    PieceType::BISHOP,
    PieceType::ROOK,
    PieceType::HORSE,
    PieceType::DRAGON,
    PieceType::KING,
];
pub const LINE_PIECES: [PieceType; 5] =
    [PieceType::LANCE, PieceType::BISHOP, PieceType::ROOK, PieceType::HORSE, PieceType::DRAGON];

/// In pawns. A promoted piece is cheaper than it looks, since its captor gets the plain one.
pub fn value(kind: PieceType) -> i32 {
    [0, 1, 3, 4, 5, 8, 10, 6, 100, 3, 4, 5, 6, 10, 12, 0][kind.to_index()]
}

#[inline(always)]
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
    counts: [u8; 2],
}

impl Contest {
    const MOST: usize = 6;

    /// The contest for every square.
    pub fn all(position: &Position) -> [Self; 81] {
        let (mut contests, occupied) = ([Self::default(); 81], position.pieces());
        let mut reach = [Bitboard::EMPTY; 81];
        let mut join = |piece: Piece, squares: Bitboard| {
            for square in squares.iter() {
                contests[square.to_index()].join(piece);
            }
        };
        for kind in CHEAPEST_FIRST {
            for from in position.pieces_by_type(kind).iter() {
                let piece = position.piece_on(from);
                reach[from.to_index()] = attacks(kind, piece.color(), from, occupied);
                join(piece, reach[from.to_index()]);
            }
        }
        for from in LINE_PIECES.into_iter().flat_map(|kind| position.pieces_by_type(kind).iter()) {
            let (piece, open) = (position.piece_on(from), reach[from.to_index()]);
            for front in (open & occupied).iter() {
                let without_front = occupied.and_not(Bitboard::from_square(front));
                let behind = attacks(piece.piece_type(), piece.color(), from, without_front);
                join(piece, behind.and_not(open) & reach[front.to_index()]);
            }
        }
        contests
    }

    /// Without the pieces that stand behind others.
    pub fn between(pieces: impl Iterator<Item = Piece>) -> Self {
        let mut contest = Self::default();
        pieces.for_each(|piece| contest.join(piece));
        for (values, count) in contest.values.iter_mut().zip(contest.counts) {
            values[..count.into()].sort_unstable();
        }
        contest
    }

    fn join(&mut self, piece: Piece) {
        let side = piece.color().to_index();
        if let Some(slot) = self.values[side].get_mut(usize::from(self.counts[side])) {
            *slot = value(piece.piece_type()) as i8;
            self.counts[side] += 1;
        }
    }

    /// What is left once one of `side`'s attackers has moved onto the square.
    pub fn without(mut self, side: Color, kind: PieceType) -> Self {
        let values = &mut self.values[side.to_index()];
        if let Some(at) = values.iter().position(|&each| i32::from(each) == value(kind)) {
            *values = std::array::from_fn(|i| *values.get(i + usize::from(i >= at)).unwrap_or(&0));
            self.counts[side.to_index()] -= 1;
        }
        self
    }

    pub fn count(&self, side: Color) -> usize {
        self.counts[side.to_index()].into()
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
