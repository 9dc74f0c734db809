//! One search thread: its position, its search stack, and the data that it keeps between searches.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::control::SearchControl;
use super::history::{Continuations, History};
use super::parameters::Parameters;
use super::scores::{self, DECIDED, MAX_PLY, NONE};
use super::transposition::{Bound, TranspositionTable, TtEntry};
use crate::games::position::{Score, splitmix64};
use crate::games::types::Move;
use crate::nnue::sampler::Sampler;
use crate::nnue::simd::Kernels;
use crate::nnue::{Accumulators, Inputs, Network};

/// The limits are checked once in this many nodes.
const NODES_BETWEEN_CHECKS: u64 = 256;

/// What a thread keeps from one search to the next.
pub struct ThreadData<P: Inputs> {
    pub history: History<P>,
    /// If there is a sampler, it is offered every position that the thread evaluates.
    pub sampler: Option<Box<Sampler<P>>>,
    accumulators: Accumulators<P>,
    stack: Vec<StackEntry>,
    /// The principal variation from each ply.
    lines: Vec<Vec<Move>>,
}

impl<P: Inputs> ThreadData<P> {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            history: History::new(),
            sampler: None,
            accumulators: Accumulators::new(network, MAX_PLY + 1),
            stack: vec![StackEntry::EMPTY; MAX_PLY + 3],
            lines: vec![Vec::new(); MAX_PLY + 1],
        }
    }
}

/// The search's state at one ply of the current line.
#[derive(Clone, Copy)]
pub struct StackEntry {
    /// The corrected static evaluation, or `NONE` in check.
    pub evaluation: Score,
    /// The `piece_to` index of the move being searched, or `None` for a null move.
    pub piece_to: Option<usize>,
    /// The move being searched, if it is quiet.
    pub quiet: Option<Move>,
    pub killer: Option<Move>,
    /// The move that a singular-extension search leaves out.
    pub excluded: Option<Move>,
    /// The number of beta cutoffs at this ply under the current grandparent.
    pub cutoffs: u32,
    /// The number of plies by which the move being searched is reduced.
    pub reduction: i32,
}

impl StackEntry {
    const EMPTY: Self = Self {
        evaluation: NONE,
        piece_to: None,
        quiet: None,
        killer: None,
        excluded: None,
        cutoffs: 0,
        reduction: 0,
    };
}

pub struct Worker<'a, P: Inputs> {
    pub position: P,
    /// The instruction set for whole nodes, so that bit counting and move selection also use the
    /// faster instructions.
    pub kernels: Kernels,
    pub table: &'a TranspositionTable,
    pub control: &'a SearchControl,
    pub tuned: &'a Parameters,
    pub history: &'a mut History<P>,
    sampler: Option<&'a mut Sampler<P>>,
    accumulators: &'a mut Accumulators<P>,
    pub stack: &'a mut [StackEntry],
    pub lines: &'a mut [Vec<Move>],
    /// Whether this is the main thread. Only that one checks the limits and publishes results.
    pub is_main: bool,
    pub root_depth: i32,
    pub selective_depth: usize,
    /// No null move is tried before this ply, while a null-move cutoff is being verified.
    pub min_null_move_ply: usize,
    pub nodes: u64,
    counted: u64,
    next_check: u64,
    /// Whether the search has been stopped. After that, the scores that it returns are meaningless.
    pub is_stopped: bool,
}

impl<'a, P: Inputs> Worker<'a, P> {
    pub fn new(
        position: P,
        memory: &'a mut ThreadData<P>,
        table: &'a TranspositionTable,
        control: &'a SearchControl,
        tuned: &'a Parameters,
        is_main: bool,
    ) -> Self {
        let ThreadData { history, sampler, accumulators, stack, lines } = memory;
        accumulators.forget(0);
        stack.fill(StackEntry::EMPTY);
        Self {
            position,
            kernels: accumulators.kernels(),
            table,
            control,
            tuned,
            history,
            sampler: sampler.as_deref_mut(),
            accumulators,
            stack,
            lines,
            is_main,
            root_depth: 0,
            selective_depth: 0,
            min_null_move_ply: 0,
            nodes: 0,
            counted: 0,
            next_check: 0,
            is_stopped: false,
        }
    }

    /// Adds this thread's nodes to the total, and sets `is_stopped` if the search must end. The
    /// main thread always completes the first iteration, however tight the limits are.
    #[cold]
    pub fn check_limits(&mut self) {
        let new = self.nodes - std::mem::replace(&mut self.counted, self.nodes);
        let total = self.control.nodes.fetch_add(new, Relaxed) + new;
        self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
        if self.is_main {
            let (limits, seconds) = self.control.limits();
            let left =
                if self.root_depth > 1 { limits.nodes.saturating_sub(total) } else { u64::MAX };
            self.next_check = self.nodes + left.min(NODES_BETWEEN_CHECKS);
            if left == 0 || seconds >= limits.seconds {
                self.control.stop();
            }
        }
        self.is_stopped = self.control.is_stopped() && (self.root_depth > 1 || !self.is_main);
    }

    /// Returns a score without searching if the rules decide the position, `MAX_PLY` is reached, or
    /// the search has stopped.
    #[inline]
    pub fn known(&mut self, ply: usize) -> Option<Score> {
        if self.nodes >= self.next_check {
            self.check_limits();
        }
        if self.is_stopped {
            return Some(0);
        }
        self.selective_depth = self.selective_depth.max(ply);
        if let Some(verdict) = self.position.verdict(ply) {
            return Some(scores::of_verdict(verdict, ply));
        }
        (ply >= MAX_PLY).then(|| self.evaluate(ply))
    }

    /// Returns the transposition table's entry for the position. The key does not include the
    /// fifty-move count, so a mate that could now come too late is not trusted.
    #[inline(always)]
    pub fn probe(&self, ply: usize) -> Option<TtEntry> {
        let mut entry = self.table.probe(self.position.key(), ply)?;
        let is_too_slow = |plies: i32| plies.abs() - ply as i32 > self.position.plies_left();
        if entry.score != NONE && scores::mate_distance(entry.score).is_some_and(is_too_slow) {
            entry.bound = Bound::None;
        }
        Some(entry)
    }

    /// Returns the score of a mate in one if the position finds one, and stores it in the table.
    #[inline]
    pub fn short_mate(&mut self, ply: usize, was_pv: bool) -> Option<Score> {
        let (mv, score) = (self.position.mate_in_one()?, scores::MATE - ply as Score - 1);
        let (depth, bound) = (MAX_PLY as i32, Bound::Exact);
        let entry = TtEntry { mv: Some(mv), score, evaluation: NONE, depth, bound, was_pv };
        self.table.store(self.position.key(), ply, entry);
        self.lines[ply].clear();
        self.lines[ply].push(mv);
        Some(score)
    }

    #[inline]
    pub fn evaluate(&mut self, ply: usize) -> Score {
        let score = self.accumulators.score(&self.position, ply);
        if let Some(sampler) = &mut self.sampler {
            sampler.offer(&self.position, score);
        }
        score.clamp(-DECIDED / 2, DECIDED / 2)
    }

    #[inline]
    pub fn correction_keys(&self, ply: usize) -> [u64; 4] {
        let ([a, b, c], [last, own, _]) = (self.position.partial_keys(), self.continuations(ply));
        [a, b, c, splitmix64((last.unwrap_or(0) << 16 | own.unwrap_or(0)) as u64)]
    }

    #[inline]
    pub fn corrected(&self, evaluation: Score, ply: usize) -> Score {
        let learnt = self.history.correction(self.position.turn(), self.correction_keys(ply));
        self.position.adjusted(evaluation + learnt * self.tuned.correction_weight / 128)
    }

    #[inline]
    pub fn continuations(&self, ply: usize) -> Continuations {
        [1, 2, 4].map(|back| self.stack[ply.checked_sub(back)?].piece_to)
    }

    #[inline]
    pub fn play(&mut self, mv: Move, is_noisy: bool, ply: usize) {
        let frame = &mut self.stack[ply];
        (frame.piece_to, frame.quiet) =
            (Some(self.position.piece_to(mv)), Some(mv).filter(|_| !is_noisy));
        self.kernels.run(
            #[inline(always)]
            || self.position.play(mv),
        );
        self.arrive(ply + 1);
    }

    #[inline]
    pub fn pass(&mut self, ply: usize) {
        (self.stack[ply].piece_to, self.stack[ply].quiet) = (None, None);
        self.position.pass();
        self.arrive(ply + 1);
    }

    #[inline]
    fn arrive(&mut self, ply: usize) {
        self.accumulators.forget(ply);
        self.nodes += u64::from(!self.is_stopped);
    }

    /// Sets the principal variation at `ply` to `mv` followed by that of the next ply.
    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let (line, rest) = self.lines[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(mv);
        line[0].extend(&rest[0]);
    }
}
