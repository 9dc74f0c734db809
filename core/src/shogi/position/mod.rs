//! Shogi for alpha-beta, on the library's board.

mod inputs;
mod tactics;

use rsshogi::board::{self, CapturePlusPro, Evasions, MoveGenType, QuietsProMinus, generate_moves};
use rsshogi::types::{self, Bitboard, Move32, PieceType, RepetitionState};

use super::{
    PROMOTES, Shogi, colour, destination, is_well_formed, moving_kind, origin, pack, unpack,
};
use crate::game::{Colour, Move, Setup};
use crate::position::{Margins, MoveList, Position, Ranked, Score, Stage, Verdict, scrambled};

/// After so many plies of quiescence only recaptures are tried, since captures never run out.
const ALL_CAPTURES: u32 = 4;

/// To its owner.
fn value(kind: PieceType) -> Score {
    [0, 40, 120, 150, 200, 330, 390, 230, 0, 220, 220, 220, 225, 420, 530, 0][kind.to_index()]
}

/// One side loses the piece, and the other gets it unpromoted.
fn spoils(kind: PieceType) -> Score {
    value(kind) + value(kind.demote())
}

/// Pawn to king as the library has them, then any promoted minor piece, the horse and the dragon.
const KINDS: usize = 11;

fn kind_index(kind: PieceType) -> usize {
    [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 9, 10, 0][kind.to_index()]
}

#[derive(Clone)]
pub struct ShogiPosition {
    now: board::Position,
    /// `None` for a pass.
    played: Vec<Option<Move32>>,
}

impl ShogiPosition {
    #[inline]
    fn for_moves<Kind: MoveGenType>(&self, mut each: impl FnMut(Move)) {
        let (now, mut list) = (&self.now, board::MoveList::new());
        generate_moves::<Kind>(now, &mut list);
        let king = now.pieces_for(PieceType::KING, now.turn());
        let doubtful = now.blockers_for_king(now.turn()) | king;
        for &mv in list.iter() {
            if mv.is_drop() || !doubtful.test(mv.from_sq()) || now.is_legal_move(mv) {
                each(pack(mv));
            }
        }
    }

    fn can_declare(&self) -> bool {
        let us = self.now.turn();
        self.now.pieces_for(PieceType::KING, us).intersects(Bitboard::promotion_zone(us))
            && self.now.declaration_win_move() != Move32::MOVE_NONE
    }

    #[inline]
    fn quiet_rank(&self, mv: Move) -> i32 {
        let kind = moving_kind(&self.now, mv);
        let promotes = mv & PROMOTES != 0;
        let checks = self.now.check_square(if promotes { kind.promote() } else { kind });
        let is_safe_check = checks.test(destination(mv)) && self.wins_at_least(mv, -100);
        // Most drops are of no use, and there are many.
        let drop = if origin(mv).is_none() { 500 + 3 * value(kind) } else { 0 };
        6000 * i32::from(is_safe_check) + 4000 * i32::from(promotes) - drop
    }
}

impl Position for ShogiPosition {
    const MARGINS: Margins = Margins {
        reverse_futility: 75,
        razoring: 260,
        futility: 90,
        quiet_loss: 18,
        noisy_loss: 110,
        late_moves: (4, 16),
        reduction: (800, 440),
        answers_are_free: false,
        unsettled: 120,
    };
    const SLOTS: usize = 2 * (KINDS + 7) * 81;

    fn start(setup: &Setup) -> Result<Self, String> {
        Ok(Self { now: Shogi::new(setup)?.now, played: Vec::with_capacity(256) })
    }

    #[inline]
    fn turn(&self) -> Colour {
        colour(self.now.turn())
    }

    #[inline]
    fn key(&self) -> u64 {
        self.now.key().low_u64()
    }

    #[inline]
    fn partial_keys(&self) -> [u64; 3] {
        let keys = self.now.partial_keys();
        let [black, white] = self.now.hands_array().map(|hand| u64::from(hand.bits()));
        [keys.pawn.low_u64(), keys.minor.low_u64(), scrambled(black << 32 | white)]
    }

    #[inline]
    fn in_check(&self) -> bool {
        self.now.is_in_check()
    }

    #[inline]
    fn verdict(&self, ply: usize) -> Option<Verdict> {
        let now = &self.now;
        let is_inside = (now.repetition_distance().unsigned_abs() as usize) < ply;
        match now.repetition_type() {
            RepetitionState::None => {}
            _ if !is_inside && now.repetition_times() < 2 => {}
            RepetitionState::Draw => return Some(Verdict::Draw),
            RepetitionState::Win | RepetitionState::Superior => return Some(Verdict::Ahead),
            RepetitionState::Lose | RepetitionState::Inferior => return Some(Verdict::Behind),
        }
        self.can_declare().then_some(Verdict::Win(1))
    }

    fn verdict_without_moves(&self) -> Verdict {
        Verdict::Loss(0)
    }

    #[inline]
    fn mate_in_one(&mut self) -> Option<Move> {
        tactics::contact_mate(&mut self.now)
    }

    #[inline]
    fn generate(&self, stage: Stage, moves: &mut MoveList) {
        let noisy = |mv| Ranked::new(mv, 12 * self.gain(mv) - value(moving_kind(&self.now, mv)));
        match stage {
            _ if self.in_check() => {
                self.for_moves::<Evasions>(|mv| match (self.is_noisy(mv), stage == Stage::Quiet) {
                    (true, false) => moves.push(noisy(mv)),
                    (false, true) => moves.push(Ranked::new(mv, self.quiet_rank(mv))),
                    _ => {}
                })
            }
            Stage::Quiet => self.for_moves::<QuietsProMinus>(|mv| {
                moves.push(Ranked::new(mv, self.quiet_rank(mv)));
            }),
            Stage::Quiescent(ALL_CAPTURES..) => {
                let last = self.played.last().copied().flatten().map(|mv| mv.to_sq());
                self.for_moves::<CapturePlusPro>(|mv| {
                    if Some(destination(mv)) == last {
                        moves.push(noisy(mv));
                    }
                });
            }
            _ => self.for_moves::<CapturePlusPro>(|mv| moves.push(noisy(mv))),
        }
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        is_well_formed(mv) && self.now.is_legal_move(unpack(mv))
    }

    #[inline]
    fn is_noisy(&self, mv: Move) -> bool {
        !self.now.is_square_empty(destination(mv))
            || mv & PROMOTES != 0 && moving_kind(&self.now, mv) == PieceType::PAWN
    }

    #[inline]
    fn is_forcing(&self, mv: Move) -> bool {
        self.now.gives_check_move(unpack(mv))
    }

    #[inline]
    fn gain(&self, mv: Move) -> Score {
        let kind = moving_kind(&self.now, mv);
        let promotion = if mv & PROMOTES == 0 { 0 } else { value(kind.promote()) - value(kind) };
        spoils(self.now.piece_on(destination(mv)).piece_type()) + promotion
    }

    #[inline]
    fn wins_at_least(&self, mv: Move, least: Score) -> bool {
        tactics::exchange_wins(&self.now, mv, self.gain(mv) - least)
    }

    #[inline]
    fn slot(&self, mv: Move) -> usize {
        let kind = kind_index(moving_kind(&self.now, mv)) + origin(mv).map_or(KINDS, |_| 0);
        81 * ((KINDS + 7) * self.now.turn().to_index() + kind) + destination(mv).to_index()
    }

    #[inline]
    fn play(&mut self, mv: Move) {
        let mv: types::Move32 = self.now.move32_from_move(unpack(mv));
        self.now.apply_move32(mv);
        self.played.push(Some(mv));
    }

    fn may_pass(&self) -> bool {
        true
    }

    fn pass(&mut self) {
        self.now.apply_null_move().expect("a mover that is not in check");
        self.played.push(None);
    }

    #[inline]
    fn undo(&mut self) {
        match self.played.pop().expect("a move to take back") {
            Some(mv) => self.now.undo_move32(mv),
            None => self.now.undo_null_move(),
        }
        .expect("the move just played");
    }
}
