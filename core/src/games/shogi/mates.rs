//! The short mates that a shogi move gives, threatens or allows.

use rsshogi::board::{KING_ATTACKS, Position};
use rsshogi::mate::solve_mate_in_one_in_place;
use rsshogi::types::{Bitboard, Color, PieceType, Square};

use super::exchange::attacks;
use super::{PROMOTES, destination, legal_moves, moving_kind, unpack};
use crate::games::game::Move;

#[derive(Clone, Copy, Default)]
pub struct Mates {
    /// How many answers there are, if it gives check.
    pub replies: Option<usize>,
    /// We then mate in one: after every answer to a check, or else after a pass.
    pub threatens: bool,
    /// They then mate in one.
    pub allows: bool,
}

pub fn king(position: &Position, side: Color) -> Option<Square> {
    Some(position.king_square(side)).filter(|king| !king.is_none())
}

pub fn around_king(position: &Position, side: Color) -> Bitboard {
    king(position, side).map_or(Bitboard::EMPTY, |king| KING_ATTACKS[king])
}

/// Whether they would mate if we passed, and what each move does. Playing a move is dear, so one
/// that has nothing to do with either king is taken to do nothing.
pub fn find(position: &mut Position, moves: &[Move]) -> (bool, Vec<Mates>) {
    let us = position.turn();
    let [we_are_pressed, they_are_pressed] = [us, us.flip()].map(|side| {
        let mut around = around_king(position, side).iter();
        around.any(|at| !position.attackers_to_color_current(side.flip(), at).is_empty())
    });
    let threatened = we_are_pressed && mates_after_a_pass(position);
    let (is_in_danger, goal) =
        (threatened || position.is_in_check(), around_king(position, us.flip()));
    let of_move = |&code: &Move| {
        let (mv, to, kind) = (unpack(code), destination(code), moving_kind(position, code));
        let checks = position.gives_check_move(mv);
        let may_allow = is_in_danger || we_are_pressed && kind == PieceType::KING;
        let becomes = if code & PROMOTES != 0 { kind.promote() } else { kind };
        let may_threaten = !(attacks(becomes, us, to, position.pieces()) & goal).is_empty()
            || they_are_pressed && position.pieces().test(to);
        if !(checks || may_allow || may_threaten) {
            return Mates::default();
        }
        after(position, mv, |position| match checks {
            true => of_check(position),
            false => Mates {
                replies: None,
                threatens: may_threaten && mates_after_a_pass(position),
                allows: may_allow && mates(position),
            },
        })
    };
    (threatened, moves.iter().map(of_move).collect())
}

fn of_check(position: &mut Position) -> Mates {
    let replies = legal_moves(position);
    let threatens = replies.iter().all(|&reply| after(position, reply, mates));
    Mates { replies: Some(replies.len()), threatens, allows: false }
}

fn mates(position: &mut Position) -> bool {
    king(position, position.turn().flip()).is_some()
        && solve_mate_in_one_in_place(position).is_some()
}

fn mates_after_a_pass(position: &mut Position) -> bool {
    if position.is_in_check() || position.apply_null_move().is_err() {
        return false;
    }
    let found = mates(position);
    position.undo_null_move().expect("the pass just made");
    found
}

pub fn after<T>(
    position: &mut Position,
    mv: rsshogi::types::Move,
    look: impl FnOnce(&mut Position) -> T,
) -> T {
    position.apply_move(mv);
    let found = look(position);
    position.undo_move(mv).expect("the move just played");
    found
}
