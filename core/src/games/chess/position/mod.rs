//! Chess as alpha-beta sees it. `shakmaty` supplies the attack tables, but it has neither staged
//! move generation nor a null move, so the board is our own. A test compares its moves with the
//! library's.

mod board;
mod endings;
mod inputs;
mod king_and_pawn;
mod moves;
mod prior;

use board::ChessBoard;
use shakmaty::{Bitboard, Role};

use super::exchange::ExchangeScale;
use super::{Chess, PROMOTIONS, colour, destination, origin};
use crate::games::move_list::{MoveList, RankedMove};
use crate::games::position::{MoveStage, Position, RulesVerdict, Score};
use crate::games::types::{Colour, Move, Setup};

const VALUES: [Score; 6] = [100, 310, 320, 490, 930, 0];
/// In an exchange, a king is worth more than all the other pieces, so it captures only where it is
/// safe.
const EXCHANGE_SCALE: ExchangeScale = {
    let [pawn, knight, bishop, rook, queen, _] = VALUES;
    let values = [0, pawn, knight, bishop, rook, queen, 100_000];
    ExchangeScale { values, sees_through_kings: false }
};
/// With this many pieces on the board or fewer, no capture is pruned as futile.
const MAX_ENDING_PIECES: usize = 8;

fn value(role: Role) -> Score {
    VALUES[role as usize - 1]
}

#[derive(Clone)]
pub struct ChessPosition {
    now: ChessBoard,
    earlier: Vec<ChessBoard>,
}

impl ChessPosition {
    /// Returns whether the position has occurred once before below the root, or twice before
    /// anywhere. The root is `ply` plies back.
    fn is_repeated(&self, ply: usize) -> bool {
        let reach = usize::from(self.now.reversible).min(self.earlier.len());
        let is_same = |&back: &usize| self.earlier[self.earlier.len() - back].key == self.now.key;
        let mut same = (4..=reach).step_by(2).filter(is_same);
        same.next().is_some_and(|back| back < ply || same.next().is_some())
    }

    fn has_a_move(&self) -> bool {
        let mut found = false;
        self.now.for_moves(Bitboard::FULL, true, true, |_, _| found = true);
        found
    }
}

impl Position for ChessPosition {
    const UNSETTLED: Score = 50;
    const PIECE_TO_COUNT: usize = 12 * 64;

    fn start(setup: &Setup) -> Result<Self, String> {
        Ok(Self { now: ChessBoard::of(&Chess::new(setup)?.now), earlier: Vec::with_capacity(256) })
    }

    #[inline(always)]
    fn turn(&self) -> Colour {
        colour(self.now.turn)
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.now.key
    }

    #[inline(always)]
    fn approximate_key_after(&self, mv: Move) -> u64 {
        self.now.approximate_key_after(mv)
    }

    #[inline(always)]
    fn partial_keys(&self) -> [u64; 3] {
        self.now.partial_keys
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.now.checkers.any()
    }

    #[inline(always)]
    fn verdict(&self, ply: usize) -> Option<RulesVerdict> {
        let board = &self.now;
        let is_dead = !endings::can_mate(board, board.occupied()) || endings::is_corner_draw(board);
        // Checkmate on the hundredth ply takes precedence over the fifty-move rule.
        let is_too_long = board.halfmoves >= 100 && self.has_a_move();
        (is_dead || is_too_long || self.is_repeated(ply)).then_some(RulesVerdict::Draw)
    }

    #[inline(always)]
    fn plies_left(&self) -> i32 {
        100 - i32::from(self.now.halfmoves)
    }

    fn verdict_without_moves(&self) -> RulesVerdict {
        if self.in_check() { RulesVerdict::Loss(0) } else { RulesVerdict::Draw }
    }

    #[inline(always)]
    fn generate(&self, _stage: MoveStage, moves: &mut MoveList) {
        self.now.for_moves(Bitboard::FULL, true, false, |mv, role| {
            moves.push(RankedMove::new(mv, 12 * self.gain(mv) - 50 * role as i32));
        });
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        let mut found = false;
        let is_noisy = self.is_noisy(mv);
        self.now.for_moves(origin(mv).into(), is_noisy, !is_noisy, |each, _| found |= each == mv);
        found
    }

    #[inline(always)]
    fn is_noisy(&self, mv: Move) -> bool {
        match mv >> 12 {
            0 => self.now.captured(mv).is_some(),
            promotion => promotion == moves::QUEEN,
        }
    }

    #[inline]
    fn is_forcing(&self, mv: Move) -> bool {
        let board = &self.now;
        // In an ending a capture can leave a dead draw, which changes far more than the material.
        if board.them().contains(destination(mv)) && board.occupied().count() <= MAX_ENDING_PIECES {
            return true;
        }
        let piece = board.moving(mv).of(board.turn);
        shakmaty::attacks::attacks(destination(mv), piece, board.occupied())
            .contains(board.king(!board.turn))
    }

    #[inline(always)]
    fn gain(&self, mv: Move) -> Score {
        let promotion = if mv >> 12 == 0 { 0 } else { VALUES[usize::from(mv >> 12)] - VALUES[0] };
        self.now.captured(mv).map_or(0, value) + promotion
    }

    #[inline]
    fn see_at_least(&self, mv: Move, threshold: Score) -> bool {
        let (board, surplus) = (&self.now, self.gain(mv) - threshold);
        let prey = value(PROMOTIONS[usize::from(mv >> 12)].unwrap_or(board.moving(mv)));
        let ends = [origin(mv), destination(mv)];
        surplus >= 0 && !board.bare().loses_at_least(&EXCHANGE_SCALE, ends, prey, surplus + 1)
    }

    #[inline(always)]
    fn piece_to(&self, mv: Move) -> usize {
        64 * (6 * self.now.turn as usize + self.now.moving(mv) as usize - 1)
            + destination(mv) as usize
    }

    #[inline]
    fn play(&mut self, mv: Move) {
        self.earlier.push(self.now);
        self.now.play(mv);
    }

    /// Zugzwang is common for a side that has only pawns and at most one minor piece.
    #[inline]
    fn allows_null_move(&self) -> bool {
        let (board, us) = (&self.now, self.now.us());
        board.straight().intersects(us)
            || (us & (board.role(Role::Knight) | board.role(Role::Bishop))).more_than_one()
    }

    fn pass(&mut self) {
        self.earlier.push(self.now);
        self.now.pass();
    }

    #[inline]
    fn undo(&mut self) {
        self.now = self.earlier.pop().expect("a move to take back");
    }

    #[inline]
    fn adjusted(&self, score: Score) -> Score {
        // A lead fades as the fifty moves run out, so that the side ahead makes progress.
        endings::corrected(&self.now, score) * (256 - Score::from(self.now.halfmoves)) / 256
    }
}
