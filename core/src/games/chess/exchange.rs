//! What captures would win, in pawns, if both sides took with their cheapest piece. Pins are ignored.

use shakmaty::{Bitboard, Board, Color, File, Role, Square, attacks};

pub fn value(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 100,
    }
}

/// What `side` wins by starting an exchange on `square`; 0 if it had better not.
pub fn gain(board: &Board, side: Color, square: Square) -> i32 {
    board.role_at(square).map_or(0, |role| exchange(board, side, square, board.occupied(), role))
}

fn exchange(board: &Board, side: Color, square: Square, occupied: Bitboard, prey: Role) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    if attackers.is_empty() {
        return 0;
    }
    let cheapest = |role| Some((role, (attackers & board.by_role(role)).first()?));
    Role::ALL.into_iter().find_map(cheapest).map_or(0, |(role, from)| {
        (value(prey) - exchange(board, !side, square, occupied.without(from), role)).max(0)
    })
}

/// The squares that `side`'s pieces of one kind attack.
pub fn attacked_by(board: &Board, side: Color, role: Role) -> Bitboard {
    let piece = role.of(side);
    let pieces = board.by_piece(piece).into_iter();
    pieces.fold(Bitboard::EMPTY, |all, from| all | attacks::attacks(from, piece, board.occupied()))
}

/// The pieces that `side` could win something by taking, and how much.
pub fn threats(board: &Board, side: Color) -> impl Iterator<Item = (Square, i32)> {
    let (own, occupied) = (board.by_color(side), board.occupied());
    let mut reach = pawn_attacks(board, side);
    let mut add = |pieces: Bitboard, attacks: &dyn Fn(Square) -> Bitboard| {
        (pieces & own).for_each(|from| reach |= attacks(from));
    };
    add(board.knights(), &attacks::knight_attacks);
    add(board.bishops_and_queens(), &|from| attacks::bishop_attacks(from, occupied));
    add(board.rooks_and_queens(), &|from| attacks::rook_attacks(from, occupied));
    add(board.kings(), &attacks::king_attacks);
    let prey = reach & board.by_color(!side) & !board.kings();
    prey.into_iter().map(move |at| (at, gain(board, side, at))).filter(|&(_, gain)| gain > 0)
}

pub fn pawn_attacks(board: &Board, side: Color) -> Bitboard {
    beside(board.by_piece(Role::Pawn.of(side)).shift(side.fold_wb(8, -8)))
}

/// The squares to the left and the right.
pub fn beside(squares: Bitboard) -> Bitboard {
    (squares & !Bitboard::from(File::A)).shift(-1) | (squares & !Bitboard::from(File::H)).shift(1)
}
