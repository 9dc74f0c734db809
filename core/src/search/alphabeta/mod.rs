//! An alpha-beta search that serves every game, and scores positions with the evaluator.
//!
//! Threads share only the transposition table (Lazy SMP). With one thread, and no limit but nodes
//! or depth, the search is deterministic.

mod control;
mod history;
mod learning;
mod movepick;
mod node;
mod pages;
mod parameters;
mod quiescence;
mod root;
mod scores;
mod selectivity;
pub mod selfplay;
mod transposition;
mod worker;

use std::sync::Arc;
use std::thread;

#[cfg(test)]
pub use control::SearchReport;
pub use control::{Limits, PvLine, SearchControl};
pub use parameters::Parameters;
pub use scores::mate_distance;
use transposition::TranspositionTable;
use worker::{ThreadData, Worker};

use crate::games::game::Game;
use crate::games::types::Move;
use crate::games::with_position;
use crate::nnue::sampler::Sampler;
use crate::nnue::samples::TrainingSamples;
use crate::nnue::{Inputs, Network};

/// The stack size of a search thread. Each ply keeps a move list on the stack, and the default size
/// may be too small.
const STACK_BYTES: usize = 16 << 20;

/// An `AlphaBetaEngine` whose game is chosen at run time.
pub trait AlphaBeta: Send + Sync {
    /// Searches `moves` and publishes the best `lines` principal variations to `control`. The moves
    /// must be legal, and there must be at least one.
    fn search(
        &mut self,
        game: &dyn Game,
        moves: &[Move],
        lines: usize,
        control: &SearchControl,
    ) -> Result<(), String>;

    /// Clears the transposition table and the histories.
    fn clear(&mut self);

    fn parameters(&mut self) -> &mut Parameters;

    /// Makes later searches keep one in every `interval` of the positions that they evaluate.
    fn start_sampling(&mut self, interval: usize);

    /// Stops keeping positions, and returns those that were kept.
    fn take_samples(&mut self) -> TrainingSamples;
}

/// Creates a search for `game`, with a transposition table of `bytes` bytes.
pub fn engine(
    game: &str,
    network: Arc<Network>,
    bytes: usize,
    threads: usize,
) -> Result<Box<dyn AlphaBeta>, String> {
    with_position!(game, P => {
        // This builds the game's lookup tables now, so that it does not happen while a clock runs.
        <P as crate::games::position::Position>::start(&Default::default())?;
        let thread_data =
            (0..threads.max(1)).map(|_| ThreadData::<P>::new(network.clone())).collect();
        let (table, parameters) = (TranspositionTable::new(bytes), Parameters::of(game)?);
        Ok(Box::new(AlphaBetaEngine { table, parameters, thread_data }) as Box<dyn AlphaBeta>)
    })
}

struct AlphaBetaEngine<P: Inputs> {
    table: TranspositionTable,
    parameters: Parameters,
    /// Each thread's own data. The first is the main thread's.
    thread_data: Vec<ThreadData<P>>,
}

impl<P: Inputs> AlphaBeta for AlphaBetaEngine<P> {
    fn search(
        &mut self,
        game: &dyn Game,
        moves: &[Move],
        lines: usize,
        control: &SearchControl,
    ) -> Result<(), String> {
        let position = P::after(game.setup(), game.history())?;
        self.table.new_search();
        let (table, (main, helpers)) = (&self.table, self.thread_data.split_at_mut(1));
        let tuned = &self.parameters;
        thread::scope(|scope| {
            for memory in helpers {
                let mut helper =
                    Worker::new(position.clone(), memory, table, control, tuned, false);
                let thread = thread::Builder::new().stack_size(STACK_BYTES);
                // If a helper thread cannot be started, the search goes on without it.
                let _ =
                    thread.spawn_scoped(scope, move || helper.iterative_deepening(moves, lines));
            }
            Worker::new(position, &mut main[0], table, control, tuned, true)
                .iterative_deepening(moves, lines);
            control.stop();
        });
        Ok(())
    }

    fn clear(&mut self) {
        self.table.clear();
        self.thread_data.iter_mut().for_each(|memory| memory.history.clear());
    }

    fn parameters(&mut self) -> &mut Parameters {
        &mut self.parameters
    }

    fn start_sampling(&mut self, interval: usize) {
        self.thread_data[0].sampler = Some(Box::new(Sampler::new(interval)));
    }

    fn take_samples(&mut self) -> TrainingSamples {
        self.thread_data[0].sampler.take().map(|sampler| sampler.samples).unwrap_or_default()
    }
}

/// Runs `work`, which searches, on a thread whose stack is large enough.
pub fn with_deep_stack<T: Send>(
    work: impl Send + FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let joined = thread.map_err(|cause| format!("cannot start a thread: {cause}"))?.join();
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
