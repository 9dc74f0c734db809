//! A short search of captures and checks. Unlike an exchange on one square, it sees a pin, an
//! overloaded defender, a fork with check and a mate.
//!
//! It runs twice for every legal move, so it keeps to a bare board, which knows no castling, en
//! passant or under-promotion.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Color, Move, Rank, Role, Square, attacks};

use super::exchange::{gain, value};

pub const MATE: i32 = 100;
const PLIES: u8 = 4;

#[derive(Clone, Copy)]
struct Step {
    role: Role,
    from: Square,
    to: Square,
    won: i8,
}

/// The greatest spoils first. A list that is full holds more than enough.
type Steps = ArrayVec<Step, 256>;

/// What a move takes or promotes to, in pawns.
pub fn spoils(mv: Move) -> i32 {
    mv.capture().map_or(0, value) + mv.promotion().map_or(0, |role| value(role) - 1)
}

/// The balance of a move that takes `won`, when the reply gains `reply`.
pub fn balance(won: i32, reply: i32) -> i32 {
    if reply.abs() > MATE / 2 { -MATE * reply.signum() } else { won - reply }
}

/// The most that `side` can win if it is to move, in pawns, or `MATE`. Only its first move may be
/// a check that takes nothing.
pub fn best_gain(board: &Board, side: Color) -> i32 {
    search(board, side, -MATE, MATE, PLIES)
}

fn search(board: &Board, side: Color, mut least: i32, most: i32, plies: u8) -> i32 {
    let checkers = checkers(board, side);
    if checkers.is_empty() {
        least = least.max(0);
        if least >= most || plies == 0 {
            return least;
        }
    }
    let checks = if plies == PLIES { checking_squares(board, side) } else { [Bitboard::EMPTY; 6] };
    let targets = match checkers.any() {
        true => evasions(board, side, checkers),
        false => checks.map(|squares| squares | board.by_color(!side)),
    };
    let is_optional =
        |role: Role, to| checkers.is_empty() && !checks[role as usize - 1].contains(to);
    let mut steps = Steps::new();
    for_each_move(board, side, targets, checkers.is_empty(), |role, from, to| {
        let won = board.role_at(to).map_or(0, value) + value(arriving(role, to)) - value(role);
        if (won > least || !is_optional(role, to)) && !steps.is_full() {
            let place = steps.iter().rposition(|each| each.won >= won as i8).map_or(0, |at| at + 1);
            steps.insert(place, Step { role, from, to, won: won as i8 });
        }
    });
    for &Step { role, from, to, won } in &steps {
        let (won, is_optional) = (i32::from(won), is_optional(role, to));
        if is_optional && won <= least {
            continue;
        }
        let mut after = board.clone();
        after.discard_piece_at(from);
        after.set_piece_at(to, arriving(role, to).of(side));
        let is_reckless = || won < value(role) && won - gain(&after, !side, to) < -1;
        if is_optional && is_reckless() || self::checkers(&after, side).any() {
            continue;
        }
        if plies == 0 {
            return 0;
        }
        let reply = search(&after, !side, won - most, won - least, plies - 1);
        least = least.max(balance(won, reply));
        if least >= most {
            break;
        }
    }
    least
}

#[inline]
fn checkers(board: &Board, side: Color) -> Bitboard {
    let king = board.king_of(side);
    king.map_or(Bitboard::EMPTY, |king| board.attacks_to(king, !side, board.occupied()))
}

/// For each kind of `side`'s pieces, where it would give check.
fn checking_squares(board: &Board, side: Color) -> [Bitboard; 6] {
    Role::ALL.map(|role| match board.king_of(!side) {
        Some(king) if role != Role::King => {
            attacks::attacks(king, role.of(!side), board.occupied())
        }
        _ => Bitboard::EMPTY,
    })
}

/// For each kind of piece, where it might end a check.
fn evasions(board: &Board, side: Color, checkers: Bitboard) -> [Bitboard; 6] {
    let line = checkers.single_square().zip(board.king_of(side));
    let line = line.map_or(Bitboard::EMPTY, |(from, king)| attacks::between(from, king).with(from));
    Role::ALL.map(|role| if role == Role::King { Bitboard::FULL } else { line })
}

fn arriving(role: Role, to: Square) -> Role {
    if role == Role::Pawn && Bitboard::BACKRANKS.contains(to) { Role::Queen } else { role }
}

/// To each kind's `targets`. They may leave the king in check.
#[inline(always)]
fn for_each_move(
    board: &Board,
    side: Color,
    targets: [Bitboard; 6],
    all_promotions: bool,
    mut add: impl FnMut(Role, Square, Square),
) {
    let (occupied, own) = (board.occupied(), board.by_color(side));
    let (forward, pawns) = (side.fold_wb(8, -8), own & board.pawns());
    let once = pawns.shift(forward) & !occupied;
    let twice = (once & side.relative_rank(Rank::Third)).shift(forward) & !occupied;
    let goals = targets[0] | if all_promotions { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
    for (arrivals, steps) in [(once, 1), (twice, 2)] {
        let origins = (arrivals & goals).shift(-steps * forward);
        origins.into_iter().zip(arrivals & goals).for_each(|(from, to)| add(Role::Pawn, from, to));
    }
    macro_rules! pieces {
        ($role:expr, $open:expr, $reach:expr) => {
            for from in own & board.by_role($role) {
                let goals = $reach(from) & targets[$role as usize - 1] & $open & !board.kings();
                goals.into_iter().for_each(|to| add($role, from, to));
            }
        };
    }
    pieces!(Role::Pawn, board.by_color(!side), |from| attacks::pawn_attacks(side, from));
    pieces!(Role::Knight, !own, attacks::knight_attacks);
    pieces!(Role::Bishop, !own, |from| attacks::bishop_attacks(from, occupied));
    pieces!(Role::Rook, !own, |from| attacks::rook_attacks(from, occupied));
    pieces!(Role::Queen, !own, |from| attacks::queen_attacks(from, occupied));
    pieces!(Role::King, !own, attacks::king_attacks);
}
