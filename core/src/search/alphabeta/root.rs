//! Iterative deepening at the root: aspiration windows, several principal variations (MultiPV), and
//! time management.

use std::cmp::Reverse;

use super::control::{PvLine, SearchReport};
use super::node::NodeState;
use super::scores::{INFINITE, MAX_PLY, NONE, is_decisive, mate_distance};
use super::worker::Worker;
use crate::games::move_list::MoveList;
use crate::games::position::{MoveStage, Score};
use crate::games::types::Move;
use crate::nnue::Inputs;

struct RootMove {
    line: PvLine,
    /// The score that the root moves are sorted by. It is `-INFINITE` for a move that has not
    /// beaten those before it.
    sort_score: Score,
    /// The move's static rank, without its history.
    rank: i32,
    nodes: u64,
}

impl<P: Inputs> Worker<'_, P> {
    /// Searches the legal `moves` ever deeper for the best `lines` principal variations, until a
    /// limit is reached or the search is stopped.
    pub fn iterative_deepening(&mut self, moves: &[Move], lines: usize) {
        let evaluation = self.evaluate(0);
        let evaluation = self.position.adjusted(evaluation);
        let mut roots = self.root_moves(moves, lines, evaluation);
        let lines = lines.clamp(1, roots.len());
        self.stack[0].evaluation = if self.position.in_check() { NONE } else { evaluation };
        let (mut finished, mut stability) = (0, 0);
        for depth in 1..MAX_PLY as i32 - 20 {
            let (previous_best, expected) = (roots[0].line.moves[0], roots[0].line.score);
            (self.root_depth, self.selective_depth) = (depth, 0);
            for index in 0..lines {
                self.aspiration_search(&mut roots[index..], depth);
                if !self.is_stopped {
                    roots[..=index].sort_by_key(|root| Reverse(root.line.score));
                }
            }
            self.check_limits_unless_finished(&mut finished, depth);
            stability = if roots[0].line.moves[0] == previous_best { stability + 1 } else { 0 };
            // Lines of different depths cannot be compared, so several lines are published only
            // after a whole iteration.
            if self.is_main && (lines == 1 || finished == depth) {
                self.publish(&roots[..lines], finished);
            }
            if self.control.is_stopped()
                || self.is_main && self.should_stop(&roots, lines, stability, expected)
            {
                break;
            }
        }
        self.check_limits();
    }

    fn root_moves(&self, moves: &[Move], lines: usize, evaluation: Score) -> Vec<RootMove> {
        let mut ranked = MoveList::new();
        self.position.generate(MoveStage::Noisy, &mut ranked);
        let noisy = ranked.len();
        self.add_quiet(&mut ranked);
        let tt_move = self.table.probe(self.position.key(), 0).and_then(|entry| entry.mv);
        let root = |&mv: &Move| {
            let at = ranked.iter().position(|each| each.mv() == mv);
            let rank = at.map_or_else(|| self.position.fallback_rank(mv), |at| ranked[at].rank());
            let line = PvLine { moves: vec![mv], score: evaluation };
            let order = (Some(mv) == tt_move, at.is_some_and(|at| at < noisy), rank);
            (order, RootMove { line, sort_score: -INFINITE, rank, nodes: 0 })
        };
        let mut roots: Vec<_> = moves.iter().map(root).collect();
        // When the sensible moves lose, a pointless one could be chosen only because its shallower
        // search misses the loss.
        let is_sensible =
            |(_, root): &(_, RootMove)| !self.position.is_pointless(root.line.moves[0]);
        if roots.iter().filter(|each| is_sensible(each)).count() >= lines.max(2) {
            roots.retain(is_sensible);
        }
        roots.sort_by_key(|&(order, _)| Reverse(order));
        roots.into_iter().map(|(_, root)| root).collect()
    }

    /// Searches `roots` in a window around the last score, widening it as needed, and moves the
    /// best to the front.
    fn aspiration_search(&mut self, roots: &mut [RootMove], depth: i32) {
        let (expected, mut failed_high) = (roots[0].line.score, 0);
        let mut width = if depth < 4 || is_decisive(expected) {
            2 * INFINITE
        } else {
            self.tuned.aspiration + expected.abs() / 16
        };
        let (mut alpha, mut beta) =
            ((expected - width).max(-INFINITE), (expected + width).min(INFINITE));
        while !self.is_stopped {
            let score = self.search_root(roots, alpha, beta, (depth - failed_high).max(1));
            roots.sort_by_key(|root| Reverse(root.sort_score));
            width = (width + width / 2).min(2 * INFINITE);
            if score <= alpha {
                (alpha, beta, failed_high) =
                    ((score - width).max(-INFINITE), (alpha + beta) / 2, 0);
            } else if score >= beta {
                (beta, failed_high) = ((score + width).min(INFINITE), (failed_high + 1).min(3));
            } else {
                break;
            }
        }
    }

    fn search_root(
        &mut self,
        roots: &mut [RootMove],
        alpha: Score,
        beta: Score,
        depth: i32,
    ) -> Score {
        let (evaluation, in_check) = (self.stack[0].evaluation, self.position.in_check());
        let mut node = NodeState {
            ply: 0,
            depth,
            alpha,
            beta,
            is_cut_node: false,
            was_pv: true,
            in_check,
            is_improving: true,
            swing: 0,
            doubt: 0,
            is_tt_move_noisy: false,
            entry: None,
            tt_move: None,
            raw: NONE,
            evaluation,
            estimate: evaluation,
        };
        let mut best = -INFINITE;
        roots.iter_mut().for_each(|root| root.sort_score = -INFINITE);
        self.stack[2].cutoffs = 0;
        for (count, root) in (1..).zip(roots) {
            let (mv, nodes) = (root.line.moves[0], self.nodes);
            let is_noisy = self.position.is_noisy(mv);
            let learnt = self.history.quiet(self.position.turn(), &[None; 3])(
                mv,
                self.position.piece_to(mv),
            );
            self.play(mv, is_noisy, 0);
            let reduction = self.reduction::<true>(
                &node,
                if is_noisy { 0 } else { root.rank + learnt },
                is_noisy,
                count,
            );
            let score = self.search_move::<true>(&node, depth - 1, reduction, count == 1, best);
            self.position.undo();
            root.nodes += self.nodes - nodes;
            if self.is_stopped {
                break;
            }
            best = best.max(score);
            if score > node.alpha {
                self.extend_line(0, mv);
                // A move that fails high has hardly any line. If the search stops before it has an
                // exact score, its line from an earlier iteration is of more use.
                if score < beta || self.lines[0].len() >= root.line.moves.len() {
                    root.line.moves.clone_from(&self.lines[0]);
                }
                root.line.score = score;
                (root.sort_score, node.alpha) = (score, score);
                if score >= beta {
                    break;
                }
            }
        }
        best
    }

    fn check_limits_unless_finished(&mut self, finished: &mut i32, depth: i32) {
        if !self.is_stopped {
            *finished = depth;
            self.check_limits();
        }
    }

    fn publish(&self, roots: &[RootMove], depth: i32) {
        self.control.publish(SearchReport {
            lines: roots.iter().map(|root| root.line.clone()).collect(),
            depth,
            selective_depth: self.selective_depth,
            nodes: 0,
            fullness: self.table.fullness(),
        });
    }

    /// Returns whether to stop after an iteration. The best move has been the same for `stability`
    /// iterations, and `expected` is the previous iteration's score.
    fn should_stop(
        &self,
        roots: &[RootMove],
        lines: usize,
        stability: i32,
        expected: Score,
    ) -> bool {
        let ((limits, seconds), depth) = (self.control.limits(), self.root_depth);
        if depth >= limits.depth || self.nodes >= limits.soft_nodes {
            return true;
        }
        // Reductions can hide a shorter mate, so the search goes well beyond the length of the mate
        // that it has.
        let is_mate = |root: &RootMove| {
            mate_distance(root.line.score).is_some_and(|plies| depth >= 2 * plies.abs() + 4)
        };
        if limits.depth == i32::MAX && !limits.is_endless() && roots[..lines].iter().all(is_mate) {
            return true;
        }
        if roots.len() == 1 && limits.usual_seconds.is_finite() {
            return depth >= 4;
        }
        // More time is used if other moves were hard to refute, if the best move is new, or if the
        // score is falling.
        let doubt = 1.0 - roots[0].nodes as f64 / self.nodes.max(1) as f64;
        let fall = f64::from((expected - roots[0].line.score).clamp(-20, 60));
        let stretch = (0.55 + 1.3 * doubt)
            * (1.3 - 0.08 * f64::from(stability.min(6)))
            * (1.0 + fall / 150.0);
        seconds >= limits.usual_seconds * stretch
    }
}
