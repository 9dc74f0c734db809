//! Exchanges, declarations, and the mates in one that are cheap to find.

use super::board::{Board, ends};
use super::moves::{code, drop_code};
use super::spoils;
use super::squares::*;
use crate::games::game::Move;
use crate::games::position::Score;
use crate::games::shogi::PROMOTES;

impl Board {
    /// Whether the mover keeps some of its `surplus` when both sides go on taking on a move's
    /// destination with their cheapest piece. Pins, and promotions by recapture, are ignored.
    #[inline(always)]
    pub fn exchange_wins(&self, mv: Move, surplus: Score) -> bool {
        let ((from, to), us) = (ends(mv), self.turn());
        let mut balance = surplus - spoils(self.landing(mv));
        let is_safe = self.attacked_by(1 - us) & (only(from) | only(to)) == 0;
        if surplus < 0 || balance >= 0 || is_safe {
            return surplus >= 0;
        }
        if from >= NOWHERE && !has(self.attacked_by(us), to) {
            return false;
        }
        let (mut occupied, mut side) = (self.occupied() & !only(from), 1 - us);
        let cost =
            |at| if self.kind_on(at) == KING { Score::MAX } else { spoils(self.kind_on(at)) };
        while let Some(from) = each(self.attackers(side, to, occupied)).min_by_key(|&at| cost(at)) {
            if cost(from) == Score::MAX {
                side ^= usize::from(self.attackers(1 - side, to, occupied) == 0);
                break;
            }
            occupied ^= only(from);
            (side, balance) = (1 - side, -balance - 1 - cost(from));
            if balance >= 0 {
                break;
            }
        }
        side != us
    }

    /// By the 27-point rule.
    #[inline(always)]
    pub fn can_declare(&self) -> bool {
        let (us, zone) = (self.turn(), far_ranks(self.turn(), 3));
        if !has(zone, self.king(us)) || self.checkers != 0 {
            return false;
        }
        let entered = self.sides[us] & zone & !self.all(KING);
        let points = |kind: Kind| if matches!(kind % PROMOTED, BISHOP | ROOK) { 5 } else { 1 };
        let held = (0..).zip(self.hands[us]).map(|(kind, count)| usize::from(count) * points(kind));
        let total: usize = held.chain(each(entered).map(|at| points(self.kind_on(at)))).sum();
        entered.count_ones() >= 10 && total >= 28 - us
    }

    /// A mate by a piece that lands next to the king, or by a knight's drop.
    #[inline(always)]
    pub fn contact_mate(&self) -> Option<Move> {
        let (us, them) = (self.turn(), 1 - self.turn());
        let (king, holds) = (self.king(them), |kind| self.hands[us][usize::from(kind)] > 0);
        let (ring, occupied) = (attacks(KING, them, king, 0), self.occupied() ^ only(king));
        let (covered, unguarded) = (self.attacked_by(us), !self.reach[them].once);
        let flights = ring & !covered & !self.sides[them];
        if flights == 0 && holds(KNIGHT) {
            let checks = each(attacks(KNIGHT, them, king, 0) & !occupied & unguarded);
            if let Some(mv) = checks.map(|to| drop_code(KNIGHT, to)).find(|&mv| self.mates(mv)) {
                return Some(mv);
            }
        }
        let supported =
            self.reach[us].twice | self.reach[us].once & attacks(KING, us, self.king(us), 0);
        for to in each(ring & covered & unguarded & !self.sides[us]) {
            let closes = |kind| (flights | only(king)) & !attacks(kind, us, to, occupied) == 0;
            for kind in [GOLD, SILVER, ROOK, BISHOP, LANCE] {
                let mv = drop_code(kind, to);
                if holds(kind) && closes(kind) && self.is_legal(mv) && self.mates(mv) {
                    return Some(mv);
                }
            }
            for from in each(self.attackers(us, to, self.occupied()) & !self.all(KING)) {
                // A piece that nothing else supports may have a line piece behind it.
                if has(supported, to) || has(self.reach[us].once, from) {
                    let flags = [PROMOTES, 0].into_iter().skip((self.kind_on(from) >= GOLD).into());
                    for mv in flags.map(|flag| code(from, to) | flag) {
                        if closes(self.landing(mv))
                            && self.attackers(us, to, occupied ^ only(from)) != 0
                            && self.is_legal(mv)
                            && self.mates(mv)
                        {
                            return Some(mv);
                        }
                    }
                }
            }
        }
        None
    }
}
