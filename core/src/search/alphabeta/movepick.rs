//! Staged move ordering. It yields the moves that are likeliest to cause a cutoff first, and
//! generates each stage only when it is reached.

use super::history::Continuations;
use super::worker::Worker;
use crate::games::move_list::{MoveList, RankedMove};
use crate::games::move_prior::PRIOR_ONE;
use crate::games::position::MoveStage;
use crate::games::types::Move;
use crate::nnue::Inputs;

#[derive(Clone, Copy, PartialEq, Eq)]
enum PickStage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct MovePicker {
    stage: PickStage,
    first_stage: MoveStage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    /// The list holds the losing noisy moves up to `bad`, then the moves already yielded up to
    /// `next`, and then the moves still to come.
    moves: MoveList,
    bad: usize,
    next: usize,
    pub skips_quiets: bool,
}

impl MovePicker {
    /// Creates a picker. The `tt_move` must be legal.
    #[inline(always)]
    pub fn new(first_stage: MoveStage, tt_move: Option<Move>, killer: Option<Move>) -> Self {
        let (moves, skips_quiets) = (MoveList::new(), first_stage != MoveStage::Noisy);
        Self {
            stage: PickStage::TtMove,
            first_stage,
            tt_move,
            killer,
            moves,
            bad: 0,
            next: 0,
            skips_quiets,
        }
    }

    /// Returns whether the last move yielded was a noisy move that loses material.
    #[inline(always)]
    pub fn is_at_bad_noisy(&self) -> bool {
        self.stage == PickStage::BadNoisy
    }

    /// Returns the next move to search. A quiet move's rank includes its history score.
    pub fn next<P: Inputs>(
        &mut self,
        worker: &Worker<P>,
        continuations: &Continuations,
    ) -> Option<RankedMove> {
        worker.kernels.run(
            #[inline(always)]
            || self.pick(worker, continuations),
        )
    }

    #[inline(always)]
    fn pick<P: Inputs>(
        &mut self,
        worker: &Worker<P>,
        continuations: &Continuations,
    ) -> Option<RankedMove> {
        let Worker { position, history, .. } = worker;
        loop {
            match self.stage {
                PickStage::TtMove => {
                    self.stage = PickStage::GenerateNoisy;
                    if let Some(mv) = self.tt_move {
                        return Some(RankedMove::new(mv, 0));
                    }
                }
                PickStage::GenerateNoisy => {
                    position.generate(self.first_stage, &mut self.moves);
                    for each in &mut self.moves {
                        let learnt =
                            history.noisy(position.piece_to(each.mv()), position.gain(each.mv()));
                        *each = RankedMove::new(each.mv(), each.rank() + learnt / 2);
                    }
                    self.stage = PickStage::GoodNoisy;
                }
                PickStage::GoodNoisy => match self.best() {
                    Some(best) if position.see_at_least(best.mv(), -20) => return Some(best),
                    Some(best) => {
                        self.moves[self.bad] = best;
                        self.bad += 1;
                    }
                    None => self.stage = PickStage::GenerateQuiet,
                },
                PickStage::GenerateQuiet => {
                    if !self.skips_quiets {
                        self.generate_quiet(worker, continuations);
                    }
                    self.stage = PickStage::Quiet;
                }
                PickStage::Quiet => {
                    if !self.skips_quiets
                        && let Some(best) = self.best()
                    {
                        return Some(best);
                    }
                    (self.stage, self.next) = (PickStage::BadNoisy, 0);
                }
                PickStage::BadNoisy => {
                    self.next += 1;
                    return self.moves[..self.bad].get(self.next - 1).copied();
                }
            }
        }
    }

    #[inline(always)]
    fn generate_quiet<P: Inputs>(&mut self, worker: &Worker<P>, continuations: &Continuations) {
        let Worker { position, history, tuned, .. } = worker;
        worker.add_quiet(&mut self.moves);
        let (quiet, killer) =
            (history.quiet(position.turn(), continuations), self.killer.unwrap_or(Move::MAX));
        for each in &mut self.moves[self.next..] {
            let mv = each.mv();
            let (learnt, killer) =
                (quiet(mv, position.piece_to(mv)), tuned.killer_bonus * i32::from(mv == killer));
            *each = RankedMove::new(mv, each.rank() + learnt + killer);
        }
    }

    /// Selects the best remaining move. Most nodes need only their first few moves, so selection is
    /// faster than sorting.
    #[inline(always)]
    fn best(&mut self) -> Option<RankedMove> {
        loop {
            let rest = &mut self.moves[self.next..];
            let mut best = *rest.first()?;
            for &each in &*rest {
                best = best.max(each);
            }
            let at = rest.iter().position(|&each| each == best)?;
            rest.swap(0, at);
            self.next += 1;
            if Some(best.mv()) != self.tt_move {
                return Some(best);
            }
        }
    }
}

impl<P: Inputs> Worker<'_, P> {
    /// Adds the quiet moves, with the move prior's scores as ranks on the scale of the history
    /// tables.
    #[inline(always)]
    pub fn add_quiet(&self, moves: &mut MoveList) {
        let (first, tuned) = (moves.len(), self.tuned);
        self.position.add_quiet(moves);
        let best = moves[first..].iter().map(|each| each.rank()).max().unwrap_or(0);
        for each in &mut moves[first..] {
            let rank = tuned.prior_lead + tuned.prior_weight * (each.rank() - best) / PRIOR_ONE;
            *each = RankedMove::new(each.mv(), rank);
        }
    }
}
