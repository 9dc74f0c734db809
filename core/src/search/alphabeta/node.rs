//! Principal-variation search of one node below the root.

use arrayvec::ArrayVec;

use super::movepick::MovePicker;
use super::scores::{self, DECIDED, INFINITE, MATE, NONE, is_decisive};
use super::transposition::{Bound, TtEntry};
use super::worker::Worker;
use crate::games::position::{MoveStage, Score};
use crate::games::types::Move;
use crate::nnue::Inputs;

/// A move that was reduced by this many plies gets one back if it raises the static evaluation.
const LARGE_REDUCTION: i32 = 3;
/// A larger correction than this says no more about how uncertain the evaluation is.
const MAX_DOUBT: Score = 200;

/// What is known of a node before its moves are tried.
pub struct NodeState {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// Whether the node is expected to fail high.
    pub is_cut_node: bool,
    pub was_pv: bool,
    pub in_check: bool,
    /// Whether the static evaluation is better than on the mover's previous turn.
    pub is_improving: bool,
    /// How much better the mover's static evaluation is than before the opponent's last move, or 0
    /// if either is unknown.
    pub swing: Score,
    /// The size of the correction history's change to the static evaluation.
    pub doubt: Score,
    pub entry: Option<TtEntry>,
    /// The transposition table's move, if it is legal.
    pub tt_move: Option<Move>,
    pub is_tt_move_noisy: bool,
    /// The network's score, without corrections.
    pub raw: Score,
    /// The static evaluation, which is `raw` with corrections.
    pub evaluation: Score,
    /// The table entry's score if its bound makes it the better guess, and otherwise `evaluation`.
    pub estimate: Score,
}

impl<P: Inputs> Worker<'_, P> {
    /// Returns the score of the current position, searched to `depth` in the window from `alpha` to
    /// `beta`.
    pub fn search<const PV: bool>(
        &mut self,
        alpha: Score,
        beta: Score,
        depth: i32,
        ply: usize,
        is_cut_node: bool,
    ) -> Score {
        if depth <= 0 {
            return self.quiescence::<PV>(alpha, beta, ply, 0);
        }
        self.kernels.run(
            #[inline(always)]
            || match self.open::<PV>(alpha, beta, depth, ply, is_cut_node) {
                Err(score) => score,
                Ok(node) if !PV && let Some(score) = self.prune_node(&node) => score,
                Ok(node) => self.search_moves::<PV>(node),
            },
        )
    }

    /// Probes the table and evaluates the position. Returns `Err` with the score if the rules or
    /// the table already decide the node.
    #[inline(always)]
    fn open<const PV: bool>(
        &mut self,
        alpha: Score,
        beta: Score,
        mut depth: i32,
        ply: usize,
        is_cut_node: bool,
    ) -> Result<NodeState, Score> {
        if PV {
            self.lines[ply].clear();
        }
        if let Some(score) = self.known(ply) {
            return Err(score);
        }
        // Mate distance pruning: no mate from here can beat one that is nearer the root.
        let (alpha, beta) = (alpha.max(ply as Score - MATE), beta.min(MATE - ply as Score));
        if alpha >= beta {
            return Err(alpha);
        }
        let (key, in_check) = (self.position.key(), self.position.in_check());
        let is_excluding = self.stack[ply].excluded.is_some();
        // The reduction is taken away, so that a second search of this node does not make up for it.
        let (entry, reduction) =
            (self.probe(ply), std::mem::take(&mut self.stack[ply - 1].reduction));
        let decides = |entry: &TtEntry| entry.depth >= depth && entry.settles(beta);
        if !PV
            && !is_excluding
            && let Some(entry) = entry.filter(decides)
        {
            if entry.score >= beta {
                self.learn_from_table_cutoff(entry.mv, depth, ply);
            }
            return Err(entry.score);
        }
        let was_pv = PV || entry.is_some_and(|entry| entry.was_pv);
        let tt_move = entry.and_then(|entry| entry.mv).filter(|&mv| self.position.is_legal(mv));

        let (mut raw, mut evaluation, mut estimate) = (NONE, NONE, NONE);
        if !in_check {
            raw = entry.map_or(NONE, |entry| entry.evaluation);
            if raw == NONE {
                if let Some(score) = self.short_mate(ply, was_pv) {
                    return Err(score);
                }
                raw = self.evaluate(ply);
                let only = TtEntry {
                    mv: None,
                    score: NONE,
                    evaluation: raw,
                    depth: 0,
                    bound: Bound::None,
                    was_pv,
                };
                if entry.is_none() {
                    self.table.store(key, ply, only);
                }
            } else if PV {
                // Evaluating brings this ply's accumulator up to date, and its children's are
                // computed from it.
                self.evaluate(ply);
            }
            evaluation = self.corrected(raw, ply);
            let closer =
                entry.filter(|entry| entry.settles(evaluation) && !is_decisive(entry.score));
            estimate = closer.map_or(evaluation, |entry| entry.score);
        }
        self.stack[ply].evaluation = evaluation;
        let earlier = [2, 4]
            .into_iter()
            .filter_map(|back| Some(self.stack[ply.checked_sub(back)?].evaluation));
        let is_improving = !in_check
            && earlier.into_iter().find(|&each| each != NONE).is_none_or(|each| evaluation > each);
        self.stack[ply + 1].killer = None;
        self.stack[ply + 2].cutoffs = 0;
        let (before, mut swing) = (self.stack[ply - 1].evaluation, 0);
        if !in_check && !is_excluding && before != NONE {
            swing = before + evaluation;
            self.learn_from_swing(ply, swing);
            // The move that led here was reduced before its evaluation was known. In hindsight it
            // deserves more depth if it gained, and less if it lost much.
            depth += i32::from(reduction >= LARGE_REDUCTION && swing <= 0);
            depth -= i32::from(reduction >= 1 && depth >= 2 && swing > self.tuned.hindsight_margin);
        }
        // Internal iterative reduction: with no table move, a shallower search finds one for next
        // time.
        depth -= i32::from((PV || is_cut_node) && depth >= 4 && tt_move.is_none() && !in_check);
        Ok(NodeState {
            ply,
            depth,
            alpha,
            beta,
            is_cut_node,
            was_pv,
            in_check,
            is_improving,
            swing,
            doubt: (evaluation - raw).abs().min(MAX_DOUBT),
            entry,
            tt_move,
            is_tt_move_noisy: tt_move.is_some_and(|mv| self.position.is_noisy(mv)),
            raw,
            evaluation,
            estimate,
        })
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, mut node: NodeState) -> Score {
        let NodeState { ply, depth, beta, .. } = node;
        let (excluded, continuations) = (self.stack[ply].excluded, self.continuations(ply));
        let mut picker = MovePicker::new(MoveStage::Noisy, node.tt_move, self.stack[ply].killer);
        let (mut best, mut best_move, mut count) = (-INFINITE, None, 0);
        let mut failed = ArrayVec::<Move, 32>::new();
        while let Some(ranked) = picker.next(self, &continuations) {
            let mv = ranked.mv();
            if Some(mv) == excluded {
                continue;
            }
            count += 1;
            self.table.prefetch(self.position.approximate_key_after(mv));
            let is_noisy = self.position.is_noisy(mv);
            if best > -DECIDED && self.is_pruned(&node, ranked, is_noisy, count, &mut picker) {
                continue;
            }
            let extension = match self.extension::<PV>(&node, mv) {
                Ok(plies) => plies,
                Err(score) => return score,
            };
            let history = if is_noisy {
                self.history.noisy(self.position.piece_to(mv), self.position.gain(mv))
            } else {
                ranked.rank()
            };
            self.play(mv, is_noisy, ply);
            let reduction = self.reduction::<PV>(&node, history, is_noisy, count);
            let score =
                self.search_move::<PV>(&node, depth - 1 + extension, reduction, count == 1, best);
            self.position.undo();
            if self.is_stopped {
                return 0;
            }
            best = best.max(score);
            if score > node.alpha {
                (node.alpha, best_move) = (score, Some(mv));
                if PV {
                    self.extend_line(ply, mv);
                }
                if score >= beta {
                    self.stack[ply].cutoffs += 1;
                    break;
                }
            } else {
                // If the list is full, the move came too late to be worth a penalty.
                let _ = failed.try_push(mv);
            }
        }
        if count == 0 {
            let verdict = || scores::of_verdict(self.position.verdict_without_moves(), ply);
            return if excluded.is_some() { node.alpha } else { verdict() };
        }
        self.learn_from_moves(&node, best_move, &failed);
        if excluded.is_none() {
            let bound = match best_move {
                None => Bound::Upper,
                Some(_) if best >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let (evaluation, was_pv) = (node.raw, node.was_pv);
            let entry = TtEntry { mv: best_move, score: best, evaluation, depth, bound, was_pv };
            self.table.store(self.position.key(), ply, entry);
            self.learn_from_score(&node, &entry);
        }
        best
    }

    /// Searches the move that was just played. Every move but the first gets a null window and any
    /// reduction, and is searched again if it beats alpha.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        node: &NodeState,
        mut depth: i32,
        reduction: i32,
        is_first: bool,
        best: Score,
    ) -> Score {
        let (alpha, next) = (node.alpha, node.ply + 1);
        let mut score = INFINITE;
        if !is_first || !PV {
            let reduced = (depth - reduction).max(depth.min(1));
            self.stack[node.ply].reduction = depth - reduced;
            score = -self.search::<false>(
                -alpha - 1,
                -alpha,
                reduced,
                next,
                reduced < depth || !node.is_cut_node,
            );
            // A child that returned at once has not taken the reduction.
            self.stack[node.ply].reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > best + self.tuned.deeper_margin + 2 * depth)
                    - i32::from(score < best + self.tuned.shallower_margin);
                if reduced < depth {
                    score =
                        -self.search::<false>(-alpha - 1, -alpha, depth, next, !node.is_cut_node);
                    self.learn_from_research(next, depth, score > alpha);
                }
            }
        }
        if PV && score > alpha {
            score = -self.search::<true>(-node.beta, -alpha, depth, next, false);
        }
        score
    }
}
