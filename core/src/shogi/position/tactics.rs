//! Exchanges, and the mates in one that are cheap to find.

use rsshogi::board::{KING_ATTACKS, Position};
use rsshogi::types::{self, Bitboard, PieceType, Square};

use super::spoils;
use crate::game::Move;
use crate::position::Score;
use crate::shogi::exchange::attacks;
use crate::shogi::mates::king;
use crate::shogi::{PROMOTES, destination, moving_kind, origin, pack};

/// Whether the mover keeps some of its `surplus` when both sides go on taking on a move's
/// destination with their cheapest piece. Pins, and promotions by recapture, are ignored.
#[inline]
pub fn exchange_wins(position: &Position, mv: Move, surplus: Score) -> bool {
    let (to, kind) = (destination(mv), moving_kind(position, mv));
    let mut balance = surplus - spoils(if mv & PROMOTES == 0 { kind } else { kind.promote() });
    if surplus < 0 || balance >= 0 {
        return surplus >= 0;
    }
    let left = origin(mv).map_or(Bitboard::EMPTY, Bitboard::from_square);
    let (mut occupied, mut side) = (position.pieces().and_not(left), position.turn().flip());
    let cost = |at| match position.piece_on(at).piece_type() {
        PieceType::KING => Score::MAX,
        kind => spoils(kind),
    };
    loop {
        let attackers = |side| position.attackers_to_color(side, to, occupied) & occupied;
        let Some(from) = attackers(side).iter().min_by_key(|&at| cost(at)) else { break };
        if cost(from) == Score::MAX {
            side = if attackers(side.flip()).any() { side } else { side.flip() };
            break;
        }
        occupied.clear(from);
        (side, balance) = (side.flip(), -balance - 1 - cost(from));
        if balance >= 0 {
            break;
        }
    }
    side != position.turn()
}

/// A mate by a piece that lands next to the king, or by a knight's drop. The library's own test
/// finds every mate, but plays through all the checks to do it.
#[inline]
pub fn contact_mate(position: &mut Position) -> Option<Move> {
    let (us, them) = (position.turn(), position.turn().flip());
    let king = king(position, them)?;
    let occupied = position.pieces().and_not(Bitboard::from_square(king));
    let (own, their) = (position.pieces_by_color(us), position.pieces_by_color(them));
    let (mut covered, mut flights) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for at in KING_ATTACKS[king].iter() {
        if position.is_attacked_by_color(us, at, occupied) {
            covered.set(at);
        } else if !their.test(at) {
            flights.set(at);
        }
    }
    let closes = |kind, to| {
        let reach = attacks(kind, us, to, occupied);
        reach.test(king) && flights.and_not(reach).is_empty()
    };
    let is_guarded = |position: &Position, to: Square| {
        position.attackers_to_color(them, to, occupied).and_not(Bitboard::from_square(king)).any()
    };
    let hand = position.hand(us);
    if hand.has(PieceType::KNIGHT) && flights.is_empty() {
        for to in attacks(PieceType::KNIGHT, them, king, occupied).and_not(occupied).iter() {
            let mv = types::Move::drop(PieceType::KNIGHT, to);
            if !is_guarded(position, to) && mates(position, mv) {
                return Some(pack(mv));
            }
        }
    }
    const DROPS: [PieceType; 5] =
        [PieceType::GOLD, PieceType::SILVER, PieceType::ROOK, PieceType::BISHOP, PieceType::LANCE];
    for to in covered.and_not(own).iter() {
        if is_guarded(position, to) {
            continue;
        }
        for kind in DROPS.into_iter().filter(|&kind| !their.test(to) && hand.has(kind)) {
            let mv = types::Move::drop(kind, to);
            if closes(kind, to) && mates(position, mv) {
                return Some(pack(mv));
            }
        }
        for from in position.attackers_to_color(us, to, position.pieces()).iter() {
            let kind = position.piece_on(from).piece_type();
            let promoted =
                kind.is_promotable().then(|| (kind.promote(), types::Move::promotion(from, to)));
            for (kind, mv) in promoted.into_iter().chain([(kind, types::Move::normal(from, to))]) {
                let left = occupied.and_not(Bitboard::from_square(from));
                if closes(kind, to)
                    && (position.attackers_to_color(us, to, left) & left).any()
                    && mates(position, mv)
                {
                    return Some(pack(mv));
                }
            }
        }
    }
    None
}

fn mates(position: &mut Position, mv: types::Move) -> bool {
    position.is_legal_move(mv) && crate::shogi::mates::after(position, mv, |after| after.is_mated())
}
