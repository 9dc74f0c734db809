//! What is worked out once for a chess position, and shared by its planes and all its moves.

use shakmaty::{Bitboard, Board, Color, Position, Role, Square, attacks};

use super::exchange::{beside, threats, value};
use super::forcing::{balance, best_gain, spoils};
use super::{Chess, destination, origin, unpack_allowed};
use crate::games::features::{Fact, ages, band};
use crate::games::game::Move;

/// A legal move, played.
pub struct Tried {
    pub code: Move,
    pub mv: shakmaty::Move,
    pub after: shakmaty::Chess,
    /// What it wins once the captures and checks that can follow are over.
    pub balance: i32,
}

/// Pairs are ours, then theirs.
pub struct View<'a> {
    pub game: &'a Chess,
    pub board: &'a Board,
    pub us: Color,
    pub moves: Vec<Tried>,
    /// The best balance of any move, and how many have it.
    pub best: i32,
    pub best_moves: usize,
    /// What they would win if we passed.
    pub danger: i32,
    /// What the other side wins by taking the piece on each square.
    pub hanging: [i32; 64],
    /// What was hanging before their last move, and before ours.
    pub hung: [Bitboard; 2],
    /// The most that the side wins by one exchange.
    pub best_threat: [i32; 2],
    /// Attacked at least once, and at least twice.
    pub reach: [[Bitboard; 2]; 2],
    pub passed_pawns: Bitboard,
    pub material_lead: i32,
    /// How much is left besides pawns: ending, late middle game, or full board.
    pub phase: Fact,
    pub ages: [u8; 64],
}

impl<'a> View<'a> {
    pub fn new(game: &'a Chess, moves: &[Move]) -> Self {
        let (board, us) = (game.now.board(), game.now.turn());
        let moves: Vec<_> = moves.iter().map(|&code| Tried::new(&game.now, code)).collect();
        let best = moves.iter().map(|each| each.balance).max().unwrap_or(0);
        let mut hanging = [0; 64];
        let best_threat = [us, !us].map(|side| {
            threats(board, side).fold(0, |best, (square, gain)| {
                hanging[square as usize] = gain;
                gain.max(best)
            })
        });
        let hung = [0, 1].map(|back| {
            let earlier = game.earlier.iter().rev().nth(back).into_iter();
            let all = earlier.flat_map(|each| Color::ALL.map(|side| threats(each.board(), side)));
            all.flatten().map(|(square, _)| square).collect()
        });
        let material = |squares: Bitboard| -> i32 {
            (squares & !board.kings()).into_iter().flat_map(|at| board.role_at(at)).map(value).sum()
        };
        let ends = |&mv| [origin(mv) as usize, destination(mv) as usize];
        Self {
            game,
            board,
            us,
            best,
            best_moves: moves.iter().filter(|each| each.balance == best).count(),
            moves,
            danger: if game.now.is_check() { 0 } else { best_gain(board, !us) },
            hanging,
            hung,
            best_threat,
            reach: [us, !us].map(|side| reach(board, side)),
            passed_pawns: passed_pawns(board, us) | passed_pawns(board, !us),
            material_lead: material(board.by_color(us)) - material(board.by_color(!us)),
            phase: band(material(board.occupied() & !board.pawns()), [21, 45]),
            ages: ages(game.history.iter().rev().map(ends)),
        }
    }

    pub fn index(&self, square: Square) -> usize {
        index(self.us, square)
    }

    pub fn recent(&self, back: usize) -> Option<Move> {
        self.game.history.iter().rev().nth(back).copied()
    }
}

/// Black's board is flipped, so that the mover always plays upwards.
pub fn index(mover: Color, square: Square) -> usize {
    mover.fold_wb(square, square.flip_vertical()) as usize
}

impl Tried {
    fn new(now: &shakmaty::Chess, code: Move) -> Self {
        let (mv, mut after) = (unpack_allowed(now, code), now.clone());
        after.play_unchecked(mv);
        let balance = balance(spoils(mv), best_gain(after.board(), after.turn()));
        Self { code, mv, after, balance }
    }
}

fn reach(board: &Board, side: Color) -> [Bitboard; 2] {
    let each = board.by_color(side).into_iter().map(|from| board.attacks_from(from));
    each.fold([Bitboard::EMPTY; 2], |[once, twice], more| [once | more, twice | once & more])
}

/// `side`'s pieces that alone shield its king or queen from a cheaper line piece.
pub fn pinned(board: &Board, side: Color) -> Bitboard {
    let mut pinned = Bitboard::EMPTY;
    for target in (board.kings() | board.queens()) & board.by_color(side) {
        let queens = if board.kings().contains(target) { board.queens() } else { Bitboard::EMPTY };
        let snipers = attacks::rook_attacks(target, Bitboard::EMPTY) & (board.rooks() | queens)
            | attacks::bishop_attacks(target, Bitboard::EMPTY) & (board.bishops() | queens);
        for sniper in snipers & board.by_color(!side) {
            let shields = attacks::between(target, sniper) & board.occupied();
            if !shields.more_than_one() {
                pinned |= shields & board.by_color(side);
            }
        }
    }
    pinned
}

pub fn passed_pawns(board: &Board, side: Color) -> Bitboard {
    let (guards, back) = (board.by_piece(Role::Pawn.of(!side)), side.fold_wb(-8, 8));
    let first = (guards | beside(guards)).shift(back);
    let guarded =
        [1, 2, 4].iter().fold(first, |squares, steps| squares | squares.shift(steps * back));
    board.by_piece(Role::Pawn.of(side)) & !guarded
}
