//! Shogi as alpha-beta sees it, with a stack of boards to return to.

mod exchange;
mod inputs;
mod prior;

use super::board::attack_maps::MappedBoard;
use super::board::squares::{ALL, Kind, PAWN, PROMOTED, attacks, has, only, ray};
use super::board::{KINDS, ends, kind_index};
use super::{PROMOTES, Shogi, repetition};
use crate::games::move_list::{MoveList, RankedMove};
use crate::games::position::{MoveStage, Position, RulesVerdict, Score};
use crate::games::types::{Colour, Move, Setup};

/// From this ply of quiescence on, only recaptures are tried. Captures never run out in shogi.
const FIRST_RECAPTURE_PLY: u32 = 4;
const REPETITION_FILTER_SIZE: usize = 4096;

/// Returns the value of a piece to its owner.
#[inline(always)]
fn value(kind: Kind) -> Score {
    const VALUES: [Score; 16] =
        [0, 40, 120, 150, 200, 330, 390, 230, 0, 220, 220, 220, 225, 420, 530, 0];
    VALUES[usize::from(kind % 16)]
}

/// Returns the material swing of capturing a piece. One side loses it, and the other gets it
/// unpromoted.
#[inline(always)]
fn capture_value(kind: Kind) -> Score {
    value(kind) + value(kind % PROMOTED)
}

#[derive(Clone)]
pub struct ShogiPosition {
    now: MappedBoard,
    /// Each earlier board, with the move that was played from it, or `None` for a null move.
    earlier: Vec<(MappedBoard, Option<Move>)>,
    /// The number of earlier boards whose key has each remainder. A count of zero rules out a
    /// repetition, so the history seldom has to be scanned.
    repetition_filter: Box<[u16; REPETITION_FILTER_SIZE]>,
}

impl ShogiPosition {
    #[inline(always)]
    fn filter_count(&mut self) -> &mut u16 {
        &mut self.repetition_filter[self.now.board_key as usize % REPETITION_FILTER_SIZE]
    }

    #[inline(always)]
    fn remember(&mut self, mv: Option<Move>) {
        *self.filter_count() = self.filter_count().wrapping_add(1);
        self.earlier.push((self.now, mv));
    }

    /// Returns the square that the last move went to, unless that was a null move.
    #[inline(always)]
    fn last_destination(&self) -> Option<usize> {
        self.earlier.last().and_then(|(_, mv)| *mv).map(|mv| ends(mv).1)
    }

    /// Judges a repeated position, or a repeated board on which one side now holds more in hand.
    /// The root is `ply` plies back.
    #[cold]
    fn repetition(&self, ply: usize) -> Option<RulesVerdict> {
        let now = &self.now;
        let line = || self.earlier.iter().rev().map_while(|(board, mv)| mv.map(|_| board));
        let alike = || (1..).zip(line()).filter(|(_, board)| board.board_key == now.board_key);
        let same = alike().filter(|(_, board)| board.hands == now.hands).map(|(back, _)| back);
        if let Some(span) = repetition::span(same, ply) {
            return Some(repetition::verdict(line().take(span).map(|board| board.checkers != 0)));
        }
        let holds_all = |a: &MappedBoard, b: &MappedBoard| {
            a.hands[now.turn()].iter().zip(&b.hands[now.turn()]).all(|(a, b)| a >= b)
        };
        alike().take_while(|&(back, _)| back < ply).find_map(|(_, then)| {
            let ahead = holds_all(now, then).then_some(RulesVerdict::Ahead);
            ahead.or(holds_all(then, now).then_some(RulesVerdict::Behind))
        })
    }
}

impl Position for ShogiPosition {
    const UNSETTLED: Score = 400;
    const PIECE_TO_COUNT: usize = 2 * KINDS * 81;

    fn start(setup: &Setup) -> Result<Self, String> {
        let now = MappedBoard::of(&Shogi::new(setup)?.board);
        Ok(Self {
            now,
            earlier: Vec::with_capacity(256),
            repetition_filter: Box::new([0; REPETITION_FILTER_SIZE]),
        })
    }

    #[inline(always)]
    fn turn(&self) -> Colour {
        self.now.mover()
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.now.key()
    }

    #[inline(always)]
    fn approximate_key_after(&self, mv: Move) -> u64 {
        self.now.key_after(mv)
    }

    #[inline(always)]
    fn partial_keys(&self) -> [u64; 3] {
        [self.now.partial_keys[0], self.now.partial_keys[1], self.now.hand_key]
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.now.checkers != 0
    }

    #[inline(always)]
    fn verdict(&self, ply: usize) -> Option<RulesVerdict> {
        if self.repetition_filter[self.now.board_key as usize % REPETITION_FILTER_SIZE] > 0
            && let Some(verdict) = self.repetition(ply)
        {
            return Some(verdict);
        }
        self.now.can_declare().then_some(RulesVerdict::Win(1))
    }

    fn verdict_without_moves(&self) -> RulesVerdict {
        RulesVerdict::Loss(0)
    }

    #[inline(always)]
    fn mate_in_one(&self) -> Option<Move> {
        self.now.contact_mate()
    }

    #[inline(always)]
    fn generate(&self, stage: MoveStage, moves: &mut MoveList) {
        let board = &self.now;
        let targets = match stage {
            MoveStage::Quiescent(FIRST_RECAPTURE_PLY..) => self.last_destination().map_or(0, only),
            _ => ALL,
        };
        board.for_noisy(
            targets,
            #[inline(always)]
            |mv| moves.push(RankedMove::new(mv, 12 * self.gain(mv) - value(board.moving(mv)))),
        );
    }

    #[inline(always)]
    fn is_legal(&self, mv: Move) -> bool {
        self.now.is_legal(mv)
    }

    #[inline(always)]
    fn is_noisy(&self, mv: Move) -> bool {
        (self.now.kind_on(ends(mv).1) != 0) | (mv & PROMOTES != 0) & (self.now.moving(mv) == PAWN)
    }

    #[inline(always)]
    fn is_forcing(&self, mv: Move) -> bool {
        let (board, (from, to), us) = (&self.now, ends(mv), self.now.turn());
        let king = board.king(1 - us);
        has(attacks(board.landing(mv), us, to, board.occupied() & !only(from)), king)
            || has(board.reach[us].once, from)
                && has(board.lone_blockers(1 - us), from)
                && !has(ray(king, from), to)
    }

    #[inline(always)]
    fn gain(&self, mv: Move) -> Score {
        let board = &self.now;
        capture_value(board.kind_on(ends(mv).1)) + value(board.landing(mv))
            - value(board.moving(mv))
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, threshold: Score) -> bool {
        exchange::is_non_negative(&self.now, mv, self.gain(mv) - threshold)
    }

    #[inline(always)]
    fn piece_to(&self, mv: Move) -> usize {
        81 * (KINDS * self.now.turn() + kind_index(self.now.moving(mv))) + ends(mv).1
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) {
        self.remember(Some(mv));
        self.now.play(mv);
    }

    fn allows_null_move(&self) -> bool {
        true
    }

    fn pass(&mut self) {
        self.remember(None);
        self.now.pass();
    }

    #[inline(always)]
    fn undo(&mut self) {
        self.now = self.earlier.last().expect("a move to take back").0;
        self.earlier.truncate(self.earlier.len() - 1);
        *self.filter_count() = self.filter_count().wrapping_sub(1);
    }
}
