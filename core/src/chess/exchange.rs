//! What captures would win, in pawns, if both sides took with their cheapest piece. Pins are ignored.

use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};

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
    let reach = Role::ALL.map(|role| attacked_by(board, side, role));
    let reach = reach.into_iter().fold(Bitboard::EMPTY, |all, squares| all | squares);
    let prey = reach & board.by_color(!side) & !board.kings();
    prey.into_iter().map(move |at| (at, gain(board, side, at))).filter(|&(_, gain)| gain > 0)
}
