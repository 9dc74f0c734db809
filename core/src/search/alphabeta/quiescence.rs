//! Quiescence search, which plays out the noisy moves at the end of a line so that only quiet
//! positions are evaluated.

use super::movepick::MovePicker;
use super::scores::{self, INFINITE, NONE, is_decisive};
use super::transposition::{Bound, TtEntry};
use super::worker::Worker;
use crate::games::position::{MoveStage, Score};
use crate::nnue::Inputs;

impl<P: Inputs> Worker<'_, P> {
    /// Returns the score of the current position. `plies` counts the moves since quiescence began.
    #[inline(always)]
    pub fn quiescence_body<const PV: bool>(
        &mut self,
        mut alpha: Score,
        beta: Score,
        ply: usize,
        plies: u32,
    ) -> Score {
        if PV {
            self.lines[ply].clear();
        }
        if let Some(score) = self.known(ply) {
            return score;
        }
        let (key, in_check) = (self.position.key(), self.position.in_check());
        let entry = self.probe(ply);
        if !PV && let Some(entry) = entry.filter(|entry| entry.settles(beta)) {
            return entry.score;
        }
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let mut found = TtEntry {
            mv: None,
            score: -INFINITE,
            evaluation: NONE,
            depth: 0,
            bound: Bound::Upper,
            was_pv,
        };
        let mut stand_pat = NONE;
        if !in_check {
            found.evaluation = entry.map_or(NONE, |entry| entry.evaluation);
            if found.evaluation == NONE {
                if let Some(score) = self.short_mate(ply, was_pv) {
                    return score;
                }
                found.evaluation = self.evaluate(ply);
            }
            stand_pat = self.corrected(found.evaluation, ply);
            let closer =
                entry.filter(|entry| entry.settles(stand_pat) && !is_decisive(entry.score));
            found.score = closer.map_or(stand_pat, |entry| entry.score);
            if found.score >= beta {
                found.score = self.softened(found.score, beta);
                if entry.is_none() {
                    self.table.store(key, ply, TtEntry { bound: Bound::Lower, ..found });
                }
                return found.score;
            }
            alpha = alpha.max(found.score);
        }
        self.stack[ply].evaluation = stand_pat;

        let tt_move = entry
            .and_then(|entry| entry.mv)
            .filter(|&mv| self.position.is_legal(mv) && self.position.is_noisy(mv) && !in_check);
        let stage = if in_check { MoveStage::Noisy } else { MoveStage::Quiescent(plies) };
        let (mut picker, continuations) =
            (MovePicker::new(stage, tt_move, None), self.continuations(ply));
        let mut tried = 0;
        while let Some(ranked) = picker.next(self, &continuations) {
            let mv = ranked.mv();
            if found.score > -scores::DECIDED {
                if picker.is_at_bad_noisy() || tried >= 3 && !self.position.is_forcing(mv) {
                    break;
                }
                let futility_score =
                    stand_pat + self.tuned.quiescence_futility + self.position.gain(mv);
                if !in_check && futility_score <= alpha && !self.position.is_forcing(mv) {
                    found.score = found.score.max(futility_score);
                    continue;
                }
            }
            tried += 1;
            self.table.prefetch(self.position.approximate_key_after(mv));
            self.play(mv, !in_check || self.position.is_noisy(mv), ply);
            let score = -self.quiescence::<PV>(-beta, -alpha, ply + 1, plies + 1);
            self.position.undo();
            if self.is_stopped {
                return 0;
            }
            picker.skips_quiets |= score > -scores::DECIDED;
            found.score = found.score.max(score);
            if score > alpha {
                (alpha, found.mv) = (score, Some(mv));
                if PV {
                    self.extend_line(ply, mv);
                }
                if score >= beta {
                    (found.score, found.bound) = (self.softened(score, beta), Bound::Lower);
                    break;
                }
            }
        }
        if found.score == -INFINITE {
            return scores::of_verdict(self.position.verdict_without_moves(), ply);
        }
        self.table.store(key, ply, found);
        found.score
    }

    /// Moves a score that failed high part of the way back to `beta`. So shallow a search often
    /// overestimates by how much it failed.
    #[inline(always)]
    fn softened(&self, score: Score, beta: Score) -> Score {
        if is_decisive(score) || is_decisive(beta) {
            score
        } else {
            score - (score - beta) * self.tuned.softening / 128
        }
    }

    pub fn quiescence<const PV: bool>(
        &mut self,
        alpha: Score,
        beta: Score,
        ply: usize,
        plies: u32,
    ) -> Score {
        self.kernels.run(
            #[inline(always)]
            || self.quiescence_body::<PV>(alpha, beta, ply, plies),
        )
    }
}
