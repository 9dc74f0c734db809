//! A node's moves, the likeliest to cut first. Each stage is generated only if it is reached.

use super::history::{Context, History};
use crate::games::game::Move;
use crate::games::position::{MoveList, Position, Ranked, Stage};
use crate::nnue::simd::Kernels;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Hashed,
    GenerateNoisy,
    GoodNoisy,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct Picker {
    step: Step,
    first_stage: Stage,
    hashed: Option<Move>,
    killer: Option<Move>,
    /// Noisy moves that lose material, then moves already given, then those to come.
    moves: MoveList,
    bad: usize,
    next: usize,
    pub skips_quiets: bool,
}

impl Picker {
    /// `hashed` is legal.
    #[inline(always)]
    pub fn new(first_stage: Stage, hashed: Option<Move>, killer: Option<Move>) -> Self {
        let (moves, skips_quiets) = (MoveList::new(), first_stage != Stage::Noisy);
        Self {
            step: Step::Hashed,
            first_stage,
            hashed,
            killer,
            moves,
            bad: 0,
            next: 0,
            skips_quiets,
        }
    }

    /// Whether the last move given was noisy and loses material.
    #[inline(always)]
    pub fn is_at_bad_noisy(&self) -> bool {
        self.step == Step::BadNoisy
    }

    /// A quiet move's rank says how well it has done.
    pub fn next<P: Position>(
        &mut self,
        kernels: Kernels,
        position: &P,
        history: &History<P>,
        context: &Context,
    ) -> Option<Ranked> {
        kernels.run(
            #[inline(always)]
            || self.pick(position, history, context),
        )
    }

    #[inline(always)]
    fn pick<P: Position>(
        &mut self,
        position: &P,
        history: &History<P>,
        context: &Context,
    ) -> Option<Ranked> {
        loop {
            match self.step {
                Step::Hashed => {
                    self.step = Step::GenerateNoisy;
                    if let Some(mv) = self.hashed {
                        return Some(Ranked::new(mv, 0));
                    }
                }
                Step::GenerateNoisy => {
                    position.generate(self.first_stage, &mut self.moves);
                    for each in &mut self.moves {
                        let learnt =
                            history.noisy(position.slot(each.mv()), position.gain(each.mv()));
                        *each = Ranked::new(each.mv(), each.rank() + learnt / 2);
                    }
                    self.step = Step::GoodNoisy;
                }
                Step::GoodNoisy => match self.best() {
                    Some(best) if position.wins_at_least(best.mv(), -20) => return Some(best),
                    Some(best) => {
                        self.moves[self.bad] = best;
                        self.bad += 1;
                    }
                    None => self.step = Step::GenerateQuiet,
                },
                Step::GenerateQuiet => {
                    if !self.skips_quiets {
                        self.generate_quiet(position, history, context);
                    }
                    self.step = Step::Quiet;
                }
                Step::Quiet => {
                    if !self.skips_quiets
                        && let Some(best) = self.best()
                    {
                        return Some(best);
                    }
                    (self.step, self.next) = (Step::BadNoisy, 0);
                }
                Step::BadNoisy => {
                    self.next += 1;
                    return self.moves[..self.bad].get(self.next - 1).copied();
                }
            }
        }
    }

    #[inline(always)]
    fn generate_quiet<P: Position>(
        &mut self,
        position: &P,
        history: &History<P>,
        context: &Context,
    ) {
        position.generate(Stage::Quiet, &mut self.moves);
        let (quiet, killer) =
            (history.quiet(position.turn(), context), self.killer.unwrap_or(Move::MAX));
        for each in &mut self.moves[self.next..] {
            let mv = each.mv();
            let (learnt, killer) = (quiet(mv, position.slot(mv)), 8000 * i32::from(mv == killer));
            *each = Ranked::new(mv, each.rank() + learnt + killer);
        }
    }

    /// Most nodes need only their first few moves, so selecting beats sorting.
    #[inline(always)]
    fn best(&mut self) -> Option<Ranked> {
        loop {
            let rest = &mut self.moves[self.next..];
            let mut best = *rest.first()?;
            for &each in &*rest {
                best = best.max(each);
            }
            let at = rest.iter().position(|&each| each == best)?;
            rest.swap(0, at);
            self.next += 1;
            if Some(best.mv()) != self.hashed {
                return Some(best);
            }
        }
    }
}
