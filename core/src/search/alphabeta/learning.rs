//! Updates the history tables from the result of a node.

use super::node::NodeState;
use super::scores::is_decisive;
use super::transposition::{Bound, TtEntry};
use super::worker::Worker;
use crate::games::position::Score;
use crate::games::types::Move;
use crate::nnue::Inputs;

/// A bonus or a penalty is smaller by this much than its share of each ply adds up to.
const BONUS_OFFSET: i32 = 50;

impl<P: Inputs> Worker<'_, P> {
    #[inline(always)]
    fn bonus(&self, depth: i32) -> i32 {
        (self.tuned.bonus_per_ply * depth - BONUS_OFFSET).min(self.tuned.max_bonus)
    }

    /// Rewards the best move and penalises the moves that were tried before it. If the node failed
    /// low, it rewards the opponent's move that led here.
    #[inline]
    pub fn learn_from_moves(&mut self, node: &NodeState, best: Option<Move>, failed: &[Move]) {
        let (tuned, bonus) = (self.tuned, self.bonus(node.depth));
        let penalty = (tuned.penalty_per_ply * node.depth - BONUS_OFFSET).min(tuned.max_penalty);
        let Some(best) = best else {
            return self.reward_last_move(node.ply, bonus * tuned.unrefuted_bonus / 128);
        };
        let is_quiet = !self.position.is_noisy(best);
        if is_quiet {
            self.stack[node.ply].killer = Some(best);
        }
        for (mv, bonus) in failed.iter().map(|&mv| (mv, -penalty)).chain([(best, bonus)]) {
            let position = &self.position;
            if position.is_noisy(mv) {
                self.history.update_noisy(position.piece_to(mv), position.gain(mv), bonus);
            } else if is_quiet {
                self.reward_quiet(mv, node.ply, bonus);
            }
        }
    }

    /// Rewards or penalises the last move, if it was quiet, by how it changed the static
    /// evaluation.
    #[inline]
    pub fn learn_from_swing(&mut self, ply: usize, swing: Score) {
        self.reward_last_move(
            ply,
            (20 - swing).clamp(-100, 100) * self.tuned.evaluation_bonus / 16,
        );
    }

    /// Rewards the table's move, if it is quiet, for a cutoff that needed no search.
    #[inline]
    pub fn learn_from_table_cutoff(&mut self, mv: Option<Move>, depth: i32, ply: usize) {
        let position = &self.position;
        if let Some(mv) = mv.filter(|&mv| position.is_legal(mv) && !position.is_noisy(mv)) {
            self.reward_quiet(mv, ply, self.bonus(depth) * self.tuned.table_cutoff_bonus / 128);
        }
    }

    /// Rewards or penalises the last move, which was searched again after a reduction, by whether
    /// it `held`.
    #[inline]
    pub fn learn_from_research(&mut self, ply: usize, depth: i32, held: bool) {
        let bonus = self.bonus(depth) * self.tuned.research_bonus / 128;
        self.reward_last_move(ply, if held { bonus } else { -bonus });
    }

    /// Adds `bonus`, which may be negative, to the history of a quiet move of the side to move.
    #[inline(always)]
    fn reward_quiet(&mut self, mv: Move, ply: usize, bonus: i32) {
        let (turn, piece_to) = (self.position.turn(), self.position.piece_to(mv));
        self.history.update_quiet(turn, mv, piece_to, &self.continuations(ply), bonus);
    }

    #[inline]
    fn reward_last_move(&mut self, ply: usize, bonus: i32) {
        let last = self.stack[ply - 1];
        if let (Some(mv), Some(piece_to)) = (last.quiet, last.piece_to) {
            self.history.update_quiet(
                !self.position.turn(),
                mv,
                piece_to,
                &self.continuations(ply - 1),
                bonus,
            );
        }
    }

    /// Updates the correction history, if the search's bound shows that the static evaluation was
    /// off.
    #[inline]
    pub fn learn_from_score(&mut self, node: &NodeState, found: &TtEntry) {
        let is_tactical = node.in_check || found.mv.is_some_and(|mv| self.position.is_noisy(mv));
        if !is_tactical
            && !is_decisive(found.score)
            && found.bound != Bound::None
            && found.settles(node.evaluation)
        {
            let (keys, error) = (self.correction_keys(node.ply), found.score - node.evaluation);
            self.history.update_correction(self.position.turn(), keys, error, node.depth);
        }
    }
}
