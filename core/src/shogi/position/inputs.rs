//! The evaluator's inputs. Each side sees its own pieces move up the board, mirrored so that its
//! king is on files 1 to 5.
//!
//! A row for each pair of a king's square and a piece needs billions of labels. So a piece has one
//! input for its square, and another for its place beside the view's king, wherever that stands.
//! The attacks around that king, and the pieces under attack, are given too.

use std::sync::LazyLock;

use rsshogi::types::{Bitboard, Color, HandPiece, PieceType};

use super::{KINDS, ShogiPosition, kind_index, value};
use crate::game::Colour;
use crate::nnue::{Change, Inputs};
use crate::position::Score;
use crate::shogi::exchange::attacks;
use crate::shogi::mates::king;

/// Files and ranks from the king within which pieces, and attacks, have inputs.
const PIECES_NEAR: usize = 3;
const ATTACKS_NEAR: usize = 2;
const NEAR: usize = (2 * PIECES_NEAR + 1).pow(2);
const ATTACK_PLANES: usize = 5;
/// The first bit of each kind in hand, which has one for each piece.
const HAND: [usize; 8] = [0, 18, 22, 26, 30, 32, 34, 38];
/// After the hand: each kind that is attacked and defended, and attacked and not.
const THREATS: usize = HAND[7];

const ON_SQUARES: usize = 1;
const BESIDE_KING: usize = ON_SQUARES + 2 * KINDS * 81;
const ATTACKS: usize = BESIDE_KING + 2 * KINDS * NEAR;
const FACTS: usize = ATTACKS + ATTACK_PLANES * NEAR;

#[derive(Clone, Default)]
pub struct Planes {
    /// Black's, then white's.
    sides: [Side; 2],
}

#[derive(Clone, Default)]
struct Side {
    pieces: [Bitboard; KINDS],
    /// The squares that its pieces, less the king, attack at least once and at least twice.
    attacks: [Bitboard; 2],
    /// The hand and the threats; and a bit for each line piece's number of squares.
    facts: [u64; 2],
    king: usize,
}

/// For each square, those within `PIECES_NEAR` and `ATTACKS_NEAR` of it.
static ZONES: LazyLock<[[Bitboard; 2]; 81]> = LazyLock::new(|| {
    std::array::from_fn(|king| {
        [PIECES_NEAR, ATTACKS_NEAR].map(|reach| {
            let is_near =
                |at: &usize| (at / 9).abs_diff(king / 9).max((at % 9).abs_diff(king % 9)) <= reach;
            Bitboard::from_packed_bits((0..81).filter(is_near).map(|at| 1 << at).sum())
        })
    })
});

#[inline(always)]
fn of_squares(change: &mut Change, old: Bitboard, new: Bitboard, input: impl Fn(usize) -> usize) {
    let (old, new) = (old.parts(), new.parts());
    change.of_bits(old[0], new[0], &input);
    change.of_bits(old[1], new[1], |bit| input(63 + bit));
}

impl Inputs for ShogiPosition {
    const INPUTS: usize = FACTS + 4 * 64;
    const BUCKETS: usize = 1;

    type Planes = Planes;

    #[inline(always)]
    fn planes(&self, planes: &mut Planes) {
        let now = &self.now;
        for (side, owner) in planes.sides.iter_mut().zip([Color::BLACK, Color::WHITE]) {
            *side = Side::default();
            // A mate problem's attacker has no king.
            side.king = king(now, owner).map_or(44 - 8 * owner.to_index(), |at| at.to_index());
            for at in now.pieces_by_color(owner).iter() {
                let kind = now.piece_on(at).piece_type();
                side.pieces[kind_index(kind)].set(at);
                if kind == PieceType::KING {
                    continue;
                }
                let reach = attacks(kind, owner, at, now.pieces());
                side.attacks = [side.attacks[0] | reach, side.attacks[1] | side.attacks[0] & reach];
                let first = match kind {
                    PieceType::BISHOP => 0,
                    PieceType::ROOK => 16,
                    PieceType::HORSE => 32,
                    PieceType::DRAGON => 48,
                    _ => continue,
                };
                side.facts[1] |=
                    1 << (first + reach.and_not(now.pieces_by_color(owner)).count().min(15));
            }
            for kind in HandPiece::iter() {
                let first = HAND[kind.to_piece_type().to_index() - 1];
                side.facts[0] |= ((1 << now.hand(owner).count(kind)) - 1) << first;
            }
        }
        for own in 0..2 {
            let attacked = planes.sides[1 - own].attacks[0];
            let side = &mut planes.sides[own];
            let (held, hanging) = (attacked & side.attacks[0], attacked.and_not(side.attacks[0]));
            for (kind, pieces) in side.pieces.iter().enumerate() {
                let bits =
                    u64::from(pieces.intersects(held)) | u64::from(pieces.intersects(hanging)) << 1;
                side.facts[0] |= bits << (THREATS + 2 * kind);
            }
        }
    }

    #[inline(always)]
    fn are_aligned(old: &Planes, new: &Planes, view: Colour) -> bool {
        old.sides[view as usize].king == new.sides[view as usize].king
    }

    #[inline(always)]
    fn compare(old: &Planes, new: &Planes, view: Colour, change: &mut Change) {
        let (view, king) = (view as usize, new.sides[view as usize].king);
        let is_mirrored = if king / 9 == 4 { view == 1 } else { king / 9 > 4 };
        let turned = |at: usize| {
            (
                if is_mirrored { 8 - at / 9 } else { at / 9 },
                if view == 1 { 8 - at % 9 } else { at % 9 },
            )
        };
        let (king_file, king_rank) = turned(king);
        let beside = |at| {
            let (file, rank) = turned(at);
            (2 * PIECES_NEAR + 1) * (file + PIECES_NEAR - king_file) + rank + PIECES_NEAR
                - king_rank
        };
        let [wide, close] = ZONES[king];
        for owner in 0..2 {
            let (old, new) = (&old.sides[owner ^ view], &new.sides[owner ^ view]);
            for (kind, (&old, &new)) in old.pieces.iter().zip(&new.pieces).enumerate() {
                if old != new {
                    let plane = KINDS * owner + kind;
                    of_squares(change, old, new, |at| {
                        ON_SQUARES + 81 * plane + 9 * turned(at).0 + turned(at).1
                    });
                    of_squares(change, old & wide, new & wide, |at| {
                        BESIDE_KING + NEAR * plane + beside(at)
                    });
                }
            }
            for word in 0..2 {
                let first = FACTS + 64 * (2 * owner + word);
                change.of_bits(old.facts[word], new.facts[word], |bit| first + bit);
            }
        }
        let attacks = |planes: &Planes| {
            let ([ours, our_twice], [theirs, their_twice]) =
                (planes.sides[view].attacks, planes.sides[1 - view].attacks);
            [ours, our_twice, theirs, their_twice, theirs.and_not(ours)]
        };
        for (plane, (old, new)) in attacks(old).into_iter().zip(attacks(new)).enumerate() {
            of_squares(change, old & close, new & close, |at| ATTACKS + NEAR * plane + beside(at));
        }
    }

    fn bucket(&self) -> usize {
        0
    }

    fn worth(input: usize) -> Score {
        let of = |kind: usize| {
            let same = (1..15).map(PieceType::new).find(|&each| kind_index(each) == kind);
            same.map_or(0, value)
        };
        let (owner, worth) = match input {
            ON_SQUARES..BESIDE_KING => {
                let plane = (input - ON_SQUARES) / 81;
                (plane / KINDS, of(plane % KINDS))
            }
            FACTS.. if (input - FACTS) % 128 < THREATS => {
                let kind = HAND.partition_point(|&first| first <= (input - FACTS) % 128) - 1;
                ((input - FACTS) / 128, of(kind) * 9 / 8)
            }
            _ => (0, 0),
        };
        if owner == 0 { worth } else { -worth }
    }

    /// A kind of piece anywhere, and on one rank; any piece in one place beside the king; and
    /// every piece of a kind in hand.
    fn factors(input: usize) -> Vec<usize> {
        const PLACES: usize = 2 * KINDS * 10;
        match input {
            ON_SQUARES..BESIDE_KING => {
                let (plane, at) = ((input - ON_SQUARES) / 81, (input - ON_SQUARES) % 81);
                vec![10 * plane, 10 * plane + 1 + at % 9]
            }
            BESIDE_KING..ATTACKS => {
                let (plane, place) = ((input - BESIDE_KING) / NEAR, (input - BESIDE_KING) % NEAR);
                vec![PLACES + NEAR * (plane / KINDS) + place]
            }
            FACTS.. if (input - FACTS) % 128 < THREATS => {
                let kind = HAND.partition_point(|&first| first <= (input - FACTS) % 128) - 1;
                vec![PLACES + 2 * NEAR + 7 * ((input - FACTS) / 128) + kind]
            }
            _ => Vec::new(),
        }
    }
}
