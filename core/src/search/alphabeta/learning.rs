//! Updates the history tables from the result of a node.

use super::node::NodeState;
use super::scores::{NONE, is_decisive};
use super::transposition::{Bound, TtEntry};
use super::worker::Worker;
use crate::games::position::Score;
use crate::games::types::Move;
use crate::nnue::Inputs;

/// A bonus or a penalty is smaller by this much than its share of each ply adds up to.
const BONUS_OFFSET: i32 = 50;

impl<P: Inputs> Worker<'_, P> {
    /// Rewards the best move and penalises the moves that were tried before it. If the node failed
    /// low, it rewards the opponent's move that led here.
    #[inline]
    pub fn learn_from_moves(&mut self, node: &NodeState, best: Option<Move>, failed: &[Move]) {
        let (tuned, continuations) = (self.tuned, self.continuations(node.ply));
        let bonus = (tuned.bonus_per_ply * node.depth - BONUS_OFFSET).min(tuned.max_bonus);
        let penalty = (tuned.penalty_per_ply * node.depth - BONUS_OFFSET).min(tuned.max_penalty);
        let Some(best) = best else {
            return self.reward_last_move(node.ply, bonus * tuned.unrefuted_bonus / 128);
        };
        let (position, is_quiet) = (&self.position, !self.position.is_noisy(best));
        if is_quiet {
            self.stack[node.ply].killer = Some(best);
        }
        for (mv, bonus) in failed.iter().map(|&mv| (mv, -penalty)).chain([(best, bonus)]) {
            if position.is_noisy(mv) {
                self.history.update_noisy(position.piece_to(mv), position.gain(mv), bonus);
            } else if is_quiet {
                self.history.update_quiet(
                    position.turn(),
                    mv,
                    position.piece_to(mv),
                    &continuations,
                    bonus,
                );
            }
        }
    }

    /// Rewards or penalises the last move, if it was quiet, by how it changed the static
    /// evaluation.
    #[inline]
    pub fn learn_from_evaluation(&mut self, ply: usize, evaluation: Score) {
        let before = self.stack[ply - 1].evaluation;
        if before != NONE {
            let gain = (20 - before - evaluation).clamp(-100, 100);
            self.reward_last_move(ply, gain * self.tuned.evaluation_bonus / 16);
        }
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
