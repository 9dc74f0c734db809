//! Pruning, reductions and extensions, which decide where the search goes less deep or deeper.

use std::sync::LazyLock;

use super::movepick::MovePicker;
use super::node::NodeState;
use super::parameters::PLY;
use super::scores::{DECIDED, is_decisive};
use super::transposition::{Bound, TtEntry};
use super::worker::Worker;
use crate::games::move_list::RankedMove;
use crate::games::position::{MoveStage, Score};
use crate::games::types::Move;
use crate::nnue::Inputs;

/// From this depth on, a null-move cutoff is verified by a normal search.
const MIN_VERIFICATION_DEPTH: i32 = 12;

/// A table of 32 ln(n), rounded.
static LOGS: LazyLock<[i32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| (32.0 * (n.max(1) as f64).ln()).round() as i32));

impl<P: Inputs> Worker<'_, P> {
    /// Returns the reduction of a move by its place in the order.
    #[inline(always)]
    fn base_reduction(&self, depth: i32, count: i32) -> i32 {
        let ([depth, count], tuned) =
            ([depth, count].map(|n| LOGS[n.min(63) as usize]), &self.tuned);
        tuned.reduction + tuned.reduction_growth * depth * count / PLY
    }

    /// Tries reverse futility pruning, razoring, a null move and ProbCut at a non-PV node. Returns
    /// a score if one of them makes it unnecessary to search the moves.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &NodeState) -> Option<Score> {
        let NodeState { ply, depth, alpha, beta, estimate, .. } = *node;
        if node.in_check || self.stack[ply].excluded.is_some() || is_decisive(beta) {
            return None;
        }
        let tuned = self.tuned;
        let margin = tuned.reverse_futility * depth
            + tuned.reverse_futility_doubt * node.doubt / 128
            - tuned.reverse_futility_worsening * i32::from(node.swing > 0)
            - tuned.reverse_futility_improving * i32::from(node.is_improving);
        if !node.was_pv && depth <= 9 && estimate - margin >= beta {
            return Some((estimate + beta) / 2);
        }
        if estimate + tuned.razoring * (1 + depth * depth) < alpha {
            return Some(self.quiescence::<false>(alpha, beta, ply, 0));
        }
        let is_strong = estimate >= beta
            && node.evaluation + tuned.null_move_margin_per_ply * depth
                >= beta + tuned.null_move_margin;
        if depth >= 3
            && is_strong
            && let Some(score) = self.null_move(node)
        {
            return Some(score);
        }
        let high = beta + tuned.table_probcut;
        let is_proved = |entry: TtEntry| {
            entry.depth >= depth - 4
                && entry.score >= high
                && entry.settles(high)
                && !is_decisive(entry.score)
        };
        if node.entry.is_some_and(is_proved) {
            return Some(high);
        }
        let is_refuted =
            |entry: TtEntry| entry.bound != Bound::None && entry.score < beta + tuned.probcut;
        if depth >= 5 && !node.entry.is_some_and(is_refuted) { self.probcut(node) } else { None }
    }

    /// Returns a score to cut with, if the position still reaches beta after a null move.
    #[inline(never)]
    fn null_move(&mut self, node: &NodeState) -> Option<Score> {
        let NodeState { ply, alpha, beta, .. } = *node;
        let follows_a_move = self.stack[ply - 1].piece_to.is_some();
        if !follows_a_move || ply < self.min_null_move_ply || !self.position.allows_null_move() {
            return None;
        }
        let reduction =
            self.tuned.null_move_reduction + self.tuned.null_move_reduction_per_ply * node.depth;
        let depth = node.depth - reduction / PLY - ((node.estimate - beta) / 200).min(3);
        self.pass(ply);
        let score = -self.search::<false>(-beta, -alpha, depth, ply + 1, false);
        self.position.undo();
        let mut holds = score >= beta;
        // In zugzwang a null move would be better than any real one, so a deep cutoff is verified
        // with real moves.
        if holds && node.depth >= MIN_VERIFICATION_DEPTH && self.min_null_move_ply == 0 {
            self.min_null_move_ply = ply + 1 + depth.max(0) as usize * 3 / 4;
            holds = self.search::<false>(alpha, beta, depth, ply, false) >= beta;
            self.min_null_move_ply = 0;
        }
        holds.then_some(if is_decisive(score) { beta } else { score })
    }

    #[inline(never)]
    fn probcut(&mut self, node: &NodeState) -> Option<Score> {
        let (ply, high, depth) = (node.ply, node.beta + self.tuned.probcut, node.depth - 4);
        let (mut picker, continuations) =
            (MovePicker::new(MoveStage::Quiescent(0), None, None), self.continuations(ply));
        while let Some(mv) = picker.next(self, &continuations).map(RankedMove::mv) {
            if !self.position.see_at_least(mv, high - node.evaluation) {
                continue;
            }
            self.play(mv, true, ply);
            let mut score = -self.quiescence::<false>(-high, 1 - high, ply + 1, 1);
            if score >= high {
                score = -self.search::<false>(-high, 1 - high, depth, ply + 1, !node.is_cut_node);
            }
            self.position.undo();
            if score >= high && !self.is_stopped {
                let (evaluation, was_pv, bound) = (node.raw, node.was_pv, Bound::Lower);
                let entry =
                    TtEntry { mv: Some(mv), score, evaluation, depth: depth + 1, bound, was_pv };
                self.table.store(self.position.key(), ply, entry);
                return Some(if is_decisive(score) { score } else { score - self.tuned.probcut });
            }
        }
        None
    }

    /// Returns whether to skip a move, by late-move, futility, history or SEE pruning. The caller
    /// asks only once some move is known not to lose, so pruning never produces a false mate.
    #[inline(always)]
    pub fn is_pruned(
        &self,
        node: &NodeState,
        ranked: RankedMove,
        is_noisy: bool,
        count: i32,
        picker: &mut MovePicker,
    ) -> bool {
        let (mv, depth, tuned) = (ranked.mv(), node.depth, self.tuned);
        // Once a mate is known, only a shorter one is of use, and any move could give it.
        if node.alpha >= DECIDED && node.was_pv {
            return false;
        }
        let late = (tuned.late_moves + tuned.late_moves_per_ply * depth * depth) / 16;
        picker.skips_quiets |= count >= if node.is_improving { late } else { late / 2 + 1 };
        if is_noisy {
            let hope =
                node.evaluation + self.position.gain(mv) + tuned.noisy_futility * (depth + 1);
            let is_futile =
                !node.in_check && depth <= 6 && hope <= node.alpha && !self.position.is_forcing(mv);
            return is_futile || !self.position.see_at_least(mv, -tuned.see_noisy * depth);
        }
        let promise = tuned.less_for_history * ranked.rank() / PLY;
        let reduced = (depth - (self.base_reduction(depth, count) - promise) / PLY).max(0);
        if !self.position.is_forcing(mv) {
            let is_futile = !node.in_check
                && reduced <= 8
                && node.evaluation + tuned.futility + tuned.futility_per_ply * reduced
                    <= node.alpha;
            if is_futile || depth <= 4 && ranked.rank() < -tuned.history_pruning * depth {
                picker.skips_quiets = true;
                return true;
            }
        }
        !self.position.see_at_least(mv, -tuned.see_quiet * reduced * reduced)
    }

    /// Returns the late-move reduction, in plies, for the move that was just played, which has
    /// this `history` score.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        node: &NodeState,
        history: i32,
        is_noisy: bool,
        count: i32,
    ) -> i32 {
        if node.depth < 2 || count == 1 {
            return 0;
        }
        let tuned = self.tuned;
        let terms = [
            (is_noisy, -tuned.less_if_noisy),
            (node.was_pv, -tuned.less_if_was_pv),
            (PV, -tuned.less_if_pv),
            (self.position.in_check(), -tuned.less_if_check),
            (node.is_cut_node, tuned.more_if_cut_node),
            (node.is_tt_move_noisy && !is_noisy, tuned.more_if_noisy_is_best),
            (!node.is_improving, tuned.more_if_not_improving),
            (self.stack[node.ply + 1].cutoffs > 2, tuned.more_after_cutoffs),
        ];
        let adjustment: i32 = terms.into_iter().map(|(holds, term)| i32::from(holds) * term).sum();
        let weight = if is_noisy { tuned.less_for_noisy_history } else { tuned.less_for_history };
        let less = weight * history / PLY + tuned.less_for_doubt * node.doubt;
        ((self.base_reduction(node.depth, count) + adjustment - less) / PLY).max(0)
    }

    /// Returns the extension of a move, in plies, which can be negative.
    ///
    /// The table's move is extended if it is singular, which means that no other move comes near
    /// its score. If another move also beats beta, the result is `Err` with a score to cut with
    /// (multi-cut).
    #[inline(always)]
    pub fn extension<const PV: bool>(&mut self, node: &NodeState, mv: Move) -> Result<i32, Score> {
        let NodeState { ply, depth, beta, .. } = *node;
        if node.in_check && P::EXTENDS_EVASIONS {
            return Ok(1);
        }
        let is_trusted = |entry: &TtEntry| {
            matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth >= depth - 3
                && !is_decisive(entry.score)
        };
        let is_candidate =
            Some(mv) == node.tt_move && depth >= 6 && (ply as i32) < 2 * self.root_depth;
        let Some(entry) = node.entry.filter(|entry| is_candidate && is_trusted(entry)) else {
            return Ok(0);
        };
        let singular_beta = entry.score - self.tuned.singular_margin * depth / 16;
        self.stack[ply].excluded = Some(mv);
        let score = self.search::<false>(
            singular_beta - 1,
            singular_beta,
            (depth - 1) / 2,
            ply,
            node.is_cut_node,
        );
        self.stack[ply].excluded = None;
        if score < singular_beta {
            Ok(1 + i32::from(!PV && score < singular_beta - self.tuned.double_extension_margin))
        } else if score >= beta && !is_decisive(score) {
            Err(score)
        } else {
            Ok(if entry.score >= beta { -2 } else { -i32::from(node.is_cut_node) })
        }
    }
}
