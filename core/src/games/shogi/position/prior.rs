//! The features of shogi's move prior.
//!
//! Every feature includes the move's *class*, which is the kind of piece together with whether it
//! moves, promotes or is dropped. Squares are seen from the mover's side of the board.

use super::ShogiPosition;
use crate::games::move_prior::MovePrior;
use crate::games::shogi::PROMOTES;
use crate::games::shogi::board::attack_maps::MappedBoard;
use crate::games::shogi::board::squares::*;
use crate::games::shogi::board::{KINDS, ends, kind_index};
use crate::games::types::Move;

const CLASSES: usize = 3 * KINDS;
/// The number of different values in `OFFSETS`, and in a `Cover`.
const PLACES: usize = 5 * 9;
const COVERS: usize = 3 * 3 * 2;

/// Where one square lies from another, as `[side, origin, square]`. It counts up to four files to
/// either side, and up to four ranks ahead or behind.
static OFFSETS: [[[u8; 81]; 82]; 2] = {
    let (mut offsets, mut at) = ([[[0; 81]; 82]; 2], 0);
    while at < 2 * 81 * 81 {
        let (side, origin, square): (usize, usize, usize) = (at / 81 / 81, at / 81 % 81, at % 81);
        let files = (origin / 9).abs_diff(square / 9);
        let ahead =
            if side == 0 { 8 + origin % 9 - square % 9 } else { 8 + square % 9 - origin % 9 };
        let ranks = ahead.saturating_sub(4);
        offsets[side][origin][square] =
            (9 * if files < 4 { files } else { 4 } + if ranks < 8 { ranks } else { 8 }) as u8;
        at += 1;
    }
    offsets
};

/// Who attacks each square: the number of the mover's attackers, up to two, plus three times the
/// opponent's, plus nine if one of those is a pawn.
struct Cover([u8; 88]);

impl Cover {
    #[inline(always)]
    fn of(board: &MappedBoard) -> Self {
        /// Each byte with its bits spread over eight bytes.
        static SPREAD: [u64; 256] = {
            let (mut spread, mut at) = ([0; 256], 0);
            while at < 256 * 8 {
                spread[at / 8] |= (((at / 8) >> (at % 8) & 1) as u64) << (8 * (at % 8));
                at += 1;
            }
            spread
        };
        let (us, them) = (board.turn(), 1 - board.turn());
        let twice =
            |side: usize| board.reach[side].twice | board.reach[side].once & board.ring(side);
        let pawns = shifted(board.all(PAWN) & board.sides[them], 0, 2 * them as i32 - 1);
        let planes = [
            (board.attacked_by(us), 1),
            (twice(us), 1),
            (board.attacked_by(them), 3),
            (twice(them), 3),
            (pawns, 9),
        ]
        .map(|(squares, weight)| (squares.to_le_bytes(), weight));
        let mut cover = [0; 88];
        for (at, bytes) in cover.as_chunks_mut().0.iter_mut().enumerate() {
            let terms = planes.iter().map(|(bits, weight)| weight * SPREAD[usize::from(bits[at])]);
            *bytes = terms.sum::<u64>().to_le_bytes();
        }
        Self(cover)
    }

    #[inline(always)]
    fn at(&self, square: usize) -> usize {
        self.0[square].into()
    }
}

/// Returns 0 if a piece that lands on a square with this cover is not attacked, 1 if it is attacked
/// but defended, and 2 if it hangs. A piece that moves there is one of the square's attackers.
#[inline(always)]
fn risk(cover: usize, is_drop: bool) -> usize {
    const RISKS: [[u8; COVERS]; 2] = [
        [0, 0, 0, 2, 2, 1, 2, 2, 1, 0, 0, 0, 2, 2, 1, 2, 2, 1],
        [0, 0, 0, 2, 1, 1, 2, 1, 1, 0, 0, 0, 2, 1, 1, 2, 1, 1],
    ];
    RISKS[usize::from(is_drop)][cover].into()
}

impl MovePrior for ShogiPosition {
    const FEATURES: &[usize] = &[
        // The destination and the origin.
        CLASSES * 81,
        CLASSES * 81,
        // Where those two lie from the mover's king.
        CLASSES * PLACES,
        CLASSES * PLACES,
        // Where the destination lies from the other king, and from the last move.
        CLASSES * PLACES,
        CLASSES * PLACES,
        // The destination's cover, and whether the move gives check or answers one.
        CLASSES * COVERS * 3,
        // The origin's cover, and the risk at the destination.
        CLASSES * COVERS * 3,
        // What the piece then attacks and defends, and again its risk.
        CLASSES * 128 * 3,
    ];
    const WEIGHTS: &[u8] = include_bytes!("prior.bin");

    #[inline(always)]
    fn describe_quiet(&self, mut each: impl FnMut(Move, &[usize])) {
        let (board, cover) = (&self.now, Cover::of(&self.now));
        let (us, them, occupied) = (board.turn(), 1 - board.turn(), board.occupied());
        let last = self.last_destination().unwrap_or(NOWHERE);
        let [from_king, from_their_king, from_last] =
            [board.king(us), board.king(them), last].map(|origin| &OFFSETS[us][origin]);
        let (king, prey) = (only(board.king(them)), board.sides[them] & !board.all(KING));
        let majors = board.all(BISHOP) | board.all(ROOK) | board.all(HORSE) | board.all(DRAGON);
        let targets = [
            king,
            prey & majors,
            prey & (board.all(GOLD) | board.all(SILVER)),
            prey & !board.attacked_by(them),
            board.ring(them),
            (board.sides[us] | board.ring(us)) & board.reach[them].once,
        ];
        let valuable = king | prey & !board.all(PAWN);
        let turned = |square: usize| if us == 0 { square } else { 80 - square };
        board.for_quiet(
            #[inline(always)]
            |mv, landing| {
                let ((from, to), kind) = (ends(mv), board.moving(mv));
                let is_drop = from >= NOWHERE;
                let manner = 2 * usize::from(is_drop) + usize::from(mv & PROMOTES != 0);
                let (class, risk) =
                    (KINDS * manner + kind_index(kind), risk(cover.at(to), is_drop));
                let reach = attacks(landing, us, to, occupied);
                let is_fork = (reach & valuable).count_ones() > 1;
                let hits = targets.iter().fold(usize::from(is_fork), |hits, &squares| {
                    2 * hits + usize::from(reach & squares != 0)
                });
                let check = if board.checkers != 0 { 2 } else { usize::from(reach & king != 0) };
                // A drop has no origin. The number of such pieces in hand stands for its cover.
                let (origin, origin_from_king, origin_cover) = match is_drop {
                    true => (0, 0, usize::from(board.hands[us][usize::from(kind % 8)].min(4))),
                    false => (turned(from), usize::from(from_king[from]), cover.at(from)),
                };
                each(
                    mv,
                    &[
                        class * 81 + turned(to),
                        class * 81 + origin,
                        class * PLACES + usize::from(from_king[to]),
                        class * PLACES + origin_from_king,
                        class * PLACES + usize::from(from_their_king[to]),
                        class * PLACES + usize::from(from_last[to]),
                        (class * COVERS + cover.at(to)) * 3 + check,
                        (class * COVERS + origin_cover) * 3 + risk,
                        (class * 128 + hits) * 3 + risk,
                    ],
                );
            },
        );
    }
}
