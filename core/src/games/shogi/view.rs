//! What is worked out once for a shogi position, and shared by its planes and all its moves.

use rsshogi::board::Position;
use rsshogi::types::{Bitboard, Color, PieceType, Square};

use super::exchange::{Contest, LINE_PIECES, attacks, value};
use super::mates::{around_king, king};
use super::{Shogi, destination, origin};
use crate::games::features::ages;
use crate::games::game::Move;

pub const KINDS: usize = 14;
/// Kinds that move alike share a class: P, L, N, S, golds, bishops, rooks, K.
pub const CLASSES: usize = 8;

pub fn class_of(kind: PieceType) -> usize {
    [0, 0, 1, 2, 3, 5, 6, 4, 7, 4, 4, 4, 4, 5, 6][kind.to_index()]
}

/// Column and row from the far left corner. White's board is turned round, so that the mover
/// always plays upwards.
pub fn place(mover: Color, square: usize) -> (i8, i8) {
    let seen = if mover == Color::BLACK { square } else { 80 - square } as i8;
    (8 - seen / 9, seen % 9)
}

pub fn union(all: impl IntoIterator<Item = Bitboard>) -> Bitboard {
    all.into_iter().fold(Bitboard::EMPTY, |all, more| all | more)
}

pub fn only(square: Option<Square>) -> Bitboard {
    square.map_or(Bitboard::EMPTY, Bitboard::from_square)
}

/// The squares that one side attacks.
#[derive(Default)]
pub struct Reach {
    pub by_class: [Bitboard; CLASSES],
    pub once: Bitboard,
    pub twice: Bitboard,
    pub thrice: Bitboard,
}

impl Reach {
    fn of(position: &Position, side: Color) -> Self {
        let mut reach = Self::default();
        for from in position.pieces_by_color(side).iter() {
            let squares = reach_from(position, from, from);
            reach.by_class[class_of(position.piece_on(from).piece_type())] |= squares;
            reach.thrice |= reach.twice & squares;
            reach.twice |= reach.once & squares;
            reach.once |= squares;
        }
        reach
    }
}

/// What the piece on `square` would attack from `from`.
fn reach_from(position: &Position, square: Square, from: Square) -> Bitboard {
    let piece = position.piece_on(square);
    attacks(piece.piece_type(), piece.color(), from, position.pieces())
}

/// Pairs are ours, then theirs.
pub struct View<'a> {
    pub game: &'a Shogi,
    pub now: &'a Position,
    pub us: Color,
    places: [(i8, i8); 81],
    pub reach: [Reach; 2],
    pub kings: [Option<Square>; 2],
    pub around_kings: [Bitboard; 2],
    pub contests: [Contest; 81],
    /// What the other side wins by taking the piece on each square.
    pub hanging: [i32; 81],
    pub hanging_pieces: [Bitboard; 2],
    /// The most that the side can win by a capture.
    pub best_threat: [i32; 2],
    /// For each square, the line pieces that attack it.
    pub watchers: [Bitboard; 81],
    /// Where they could promote, as we do not hold the square.
    pub gaps: Bitboard,
    pub pawn_files: [Bitboard; 2],
    pub rook_files: [Bitboard; 2],
    /// Plies since each square changed, and since we last took each kind of piece.
    pub ages: [u8; 81],
    pub hand_ages: [u8; KINDS + 1],
    /// What the pieces attack that arrived one ply ago and two, and what the first no longer does.
    pub recent_reach: [Bitboard; 2],
    pub abandoned: Bitboard,
}

impl<'a> View<'a> {
    pub fn new(game: &'a Shogi) -> Self {
        let (now, us) = (&game.now, game.now.turn());
        let sides = [us, us.flip()];
        let files = |kind| {
            let pieces = sides.map(|side| now.pieces_for(kind, side).iter());
            pieces.map(|each| union(each.map(|at| Bitboard::file_mask(at.file()))))
        };
        let ends =
            |&mv| [origin(mv).unwrap_or(destination(mv)), destination(mv)].map(Square::to_index);
        let mut view = Self {
            game,
            now,
            us,
            places: std::array::from_fn(|index| place(us, index)),
            reach: sides.map(|side| Reach::of(now, side)),
            kings: sides.map(|side| king(now, side)),
            around_kings: sides.map(|side| around_king(now, side)),
            contests: Contest::all(now),
            hanging: [0; 81],
            hanging_pieces: [Bitboard::EMPTY; 2],
            best_threat: [0; 2],
            watchers: [Bitboard::EMPTY; 81],
            gaps: Bitboard::EMPTY,
            pawn_files: files(PieceType::PAWN),
            rook_files: files(PieceType::ROOK),
            ages: ages(game.history.iter().rev().map(ends)),
            hand_ages: [u8::MAX; KINDS + 1],
            recent_reach: [Bitboard::EMPTY; 2],
            abandoned: Bitboard::EMPTY,
        };
        view.find_threats();
        view.look_back();
        view
    }

    fn find_threats(&mut self) {
        let (now, them) = (self.now, self.us.flip());
        for square in now.pieces().and_not(now.pieces_by_type(PieceType::KING)).iter() {
            let (piece, at) = (now.piece_on(square), square.to_index());
            let gain = self.contests[at].gain(piece.color().flip(), value(piece.piece_type()));
            let owner = usize::from(piece.color() == them);
            self.hanging[at] = gain;
            self.best_threat[1 - owner] = gain.max(self.best_threat[1 - owner]);
            self.hanging_pieces[owner] |= only((gain > 0).then_some(square));
        }
        for from in union(LINE_PIECES.map(|kind| now.pieces_by_type(kind))).iter() {
            reach_from(now, from, from)
                .iter()
                .for_each(|at| self.watchers[at.to_index()].set(from));
        }
        let [ours, theirs] = &self.reach;
        let promoters = now.pieces_by_color(them).iter();
        let promoters = promoters.filter(|&at| now.piece_on(at).piece_type().is_promotable());
        let entries = union(promoters.map(|at| reach_from(now, at, at)));
        let held = ours.once.and_not(theirs.twice) | ours.twice | now.pieces_by_color(them);
        self.gaps = (entries & Bitboard::promotion_zone(them)).and_not(held);
    }

    fn look_back(&mut self) {
        let now = self.now;
        for (plies, kind) in (0..32).zip(self.game.captures.iter().rev()).skip(1).step_by(2) {
            let age = &mut self.hand_ages[kind.demote().to_index()];
            *age = plies.min(*age);
        }
        let arrivals = [0, 1].map(|back| self.recent(back).map(destination));
        self.recent_reach = arrivals.map(|at| union(at.map(|at| reach_from(now, at, at))));
        let last = arrivals[0].zip(self.recent(0).and_then(origin));
        let before = union(last.map(|(to, from)| reach_from(now, to, from)));
        self.abandoned = before.and_not(self.recent_reach[0]);
    }

    fn place(&self, square: Square) -> (i32, i32) {
        let (column, row) = self.places[square.to_index()];
        (column.into(), row.into())
    }

    pub fn index(&self, square: Square) -> usize {
        let (column, row) = self.place(square);
        (9 * row + column) as usize
    }

    /// Columns to the right and rows back from `base` to `square`.
    pub fn offset(&self, base: Square, square: Square) -> (i32, i32) {
        let (base, square) = (self.place(base), self.place(square));
        (square.0 - base.0, square.1 - base.1)
    }

    pub fn ahead(&self, square: Square, rows: i32) -> Option<Square> {
        let step = if self.us == Color::BLACK { -rows } else { rows };
        let is_on_board = (0..9).contains(&(self.place(square).1 - rows));
        is_on_board
            .then(|| Square::from_index(square.to_index().wrapping_add_signed(step as isize)))
    }

    pub fn recent(&self, back: usize) -> Option<Move> {
        self.game.history.iter().rev().nth(back).copied()
    }
}
