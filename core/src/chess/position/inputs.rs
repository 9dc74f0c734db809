//! The evaluator's inputs. Each side sees its own pieces move up the board, mirrored so that its
//! king is on files a to d. A plane has an input for each square, and a fact has one.
//!
//! Two cores label too few positions for a network to work out mobility, threats and passed pawns
//! from the squares alone, so it is told them.

use shakmaty::{Bitboard, Color, File, Role, attacks};

use super::board::Board;
use super::{ChessPosition, VALUES};
use crate::chess::exchange::beside;
use crate::game::Colour;
use crate::nnue::{Change, Inputs};
use crate::position::Score;

/// Each side has one for each role, then its passed pawns, then two words of facts.
const PLANES: usize = 9;
const PASSED: usize = 6;
const MOBILITY: usize = 7;
const FACTS: usize = 8;

#[derive(Clone, Default)]
pub struct Planes {
    /// Black's, then white's.
    sides: [[u64; PLANES]; 2],
    is_mirrored: [bool; 2],
}

/// What one side's pieces attack.
struct Reach {
    /// Pawns to queens.
    roles: [Bitboard; 5],
    all: Bitboard,
    /// A bit for each piece's number of safe squares.
    mobility: u64,
    king_attackers: usize,
}

impl Reach {
    #[inline(always)]
    fn of(board: &Board, side: Color) -> Self {
        let safe = !(board.sides[side as usize] | board.pawn_attacks(!side));
        let ring = attacks::king_attacks(board.king(!side));
        let mut roles = [Bitboard::EMPTY; 5];
        roles[0] = board.pawn_attacks(side);
        let (mut mobility, mut king_attackers) = (0, 0);
        let firsts = [(Role::Knight, 0), (Role::Bishop, 9), (Role::Rook, 23), (Role::Queen, 38)];
        for (role, first) in firsts {
            for from in board.pieces(role, side) {
                let reach = attacks::attacks(from, role.of(side), board.occupied());
                roles[role as usize - 1] |= reach;
                mobility |= 1 << (first + (reach & safe).count().min(25));
                king_attackers += usize::from(reach.intersects(ring));
            }
        }
        let all =
            roles.iter().fold(attacks::king_attacks(board.king(side)), |all, &each| all | each);
        Self { roles, all, mobility, king_attackers }
    }
}

#[inline(always)]
fn filled(pawns: Bitboard, side: Color) -> Bitboard {
    let step = side.fold_wb(8, -8);
    [1, 2, 4].into_iter().fold(pawns.shift(step), |all, ranks| all | all.shift(step * ranks))
}

/// About `side`, each as a bit, or as one of a few bits for a count.
#[inline(always)]
fn facts(board: &Board, side: Color, own: &Reach, other: &Reach, passed: Bitboard) -> u64 {
    let (mut word, mut next) = (0, 0);
    let mut note = |count: usize, most: usize| {
        word |= 1 << count.min(most) >> 1 << next;
        next += most;
    };
    let pieces = |role| board.pieces(role, side);
    let minors = other.roles[0] | other.roles[1] | other.roles[2];
    let lesser = [other.roles[0], other.roles[0], minors, minors | other.roles[3]];
    note((pieces(Role::Pawn) & other.all & !own.all).count(), 2);
    let king = board.king(!side);
    let undefended = !(other.all | board.sides[side as usize]);
    for (at, role) in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen].into_iter().enumerate()
    {
        note(pieces(role).intersects(lesser[at]).into(), 1);
        note(pieces(role).intersects(other.all & !own.all).into(), 1);
        note(pieces(role).intersects(!own.all).into(), 1);
        let checks = attacks::attacks(king, role.of(side), board.occupied());
        note((checks & own.roles[at + 1] & undefended).any().into(), 1);
    }
    let ring = attacks::king_attacks(king);
    let guarded = other.roles.iter().fold(Bitboard::EMPTY, |all, &each| all | each);
    note((ring & own.all).count(), 6);
    note((ring & own.all & !guarded).count(), 4);
    note(own.king_attackers, 4);
    let (pawns, their_pawns) = (pieces(Role::Pawn), board.pieces(Role::Pawn, !side));
    let files = |pawns| pawns | filled(pawns, side) | filled(pawns, !side);
    let (own_files, their_files) = (files(pawns), files(their_pawns));
    note((pawns & !beside(own_files)).count(), 3);
    note((pawns & filled(pawns, side)).count(), 2);
    note((pawns & (own.roles[0] | beside(pawns))).count() / 2, 4);
    note((pieces(Role::Rook) & !own_files & !their_files).count(), 2);
    note((pieces(Role::Rook) & !own_files & their_files).count(), 2);
    note(pieces(Role::Bishop).more_than_one().into(), 1);
    let outposts = own.roles[0] & !beside(filled(their_pawns, !side));
    note((pieces(Role::Knight) | pieces(Role::Bishop)).intersects(outposts).into(), 1);
    let stops = passed.shift(side.fold_wb(8, -8));
    note((stops & !board.occupied() & !other.all).count(), 2);
    note((stops & board.occupied()).any().into(), 1);
    note(passed.intersects(own.roles[0] | beside(passed)).into(), 1);
    note((!own_files).contains(board.king(side)).into(), 1);
    note(board.castling.intersects(board.sides[side as usize]).into(), 1);
    for shade in [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES] {
        let is_alone = pieces(Role::Bishop).any() && pieces(Role::Bishop).is_subset(shade);
        note(if is_alone { 1 + (pawns & shade).count() / 2 } else { 0 }, 3);
    }
    word
}

impl Inputs for ChessPosition {
    const INPUTS: usize = 1 + 2 * PLANES * 64;
    const BUCKETS: usize = 4;

    type Planes = Planes;

    #[inline(always)]
    fn planes(&self, planes: &mut Planes) {
        let board = &self.now;
        let reach = [Reach::of(board, Color::Black), Reach::of(board, Color::White)];
        for side in [Color::Black, Color::White] {
            let (own, other) = (&reach[side as usize], &reach[!side as usize]);
            let words = &mut planes.sides[side as usize];
            for role in Role::ALL {
                words[role as usize - 1] = board.pieces(role, side).0;
            }
            let stopped = filled(board.pieces(Role::Pawn, !side), !side);
            let passed = board.pieces(Role::Pawn, side) & !(stopped | beside(stopped));
            (words[PASSED], words[MOBILITY]) = (passed.0, own.mobility);
            words[FACTS] = facts(board, side, own, other, passed);
            planes.is_mirrored[side as usize] = board.king(side).file() >= File::E;
        }
    }

    #[inline(always)]
    fn are_aligned(old: &Planes, new: &Planes, view: Colour) -> bool {
        old.is_mirrored[view as usize] == new.is_mirrored[view as usize]
    }

    #[inline(always)]
    fn compare(old: &Planes, new: &Planes, view: Colour, change: &mut Change) {
        let turn = if view == Colour::White { 0 } else { 56 }
            ^ if new.is_mirrored[view as usize] { 7 } else { 0 };
        for side in 0..2 {
            for plane in 0..PLANES {
                let first = 1 + 64 * (PLANES * (side ^ view as usize) + plane);
                let turn = if plane <= PASSED { turn } else { 0 };
                let (old, new) = (old.sides[side][plane], new.sides[side][plane]);
                change.of_bits(old, new, |bit| first + (bit ^ turn));
            }
        }
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        (self.now.occupied().count() - 1) / 8
    }

    fn worth(input: usize) -> Score {
        let Some(plane) = input.checked_sub(1).map(|input| input / 64) else { return 0 };
        let sign = if plane < PLANES { 1 } else { -1 };
        sign * VALUES.get(plane % PLANES).unwrap_or(&0)
    }

    /// A kind of piece anywhere, and on one rank.
    fn factors(input: usize) -> Vec<usize> {
        match input.checked_sub(1).map(|input| (input / 64, input % 64 / 8)) {
            Some((plane, rank)) if plane % PLANES <= PASSED => {
                vec![9 * plane, 9 * plane + 1 + rank]
            }
            _ => Vec::new(),
        }
    }
}
