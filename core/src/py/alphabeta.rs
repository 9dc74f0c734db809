//! Python bindings for the alpha-beta search and its self-play.

use std::collections::HashMap;

use pyo3::prelude::*;

use super::board::PyBoard;
use super::nnue::{PyNetwork, PySamples};
use super::value_error;
use crate::games::position::Score;
use crate::games::types::Move;
use crate::nnue::ONE;
use crate::search::alphabeta::{
    self, AlphaBeta, Limits, SearchControl, mate_distance, selfplay, with_deep_stack,
};

/// A score as Python receives it: the log-odds, and the number of plies to mate if there is one.
type ScoreFields = (f32, Option<i32>);
type ReportFields = (Vec<(Vec<Move>, ScoreFields)>, i32, usize, u64, f32);
type PlayedFields = (Vec<Option<(String, f32, Option<i32>)>>, Option<(&'static str, &'static str)>);

fn fields(score: Score) -> ScoreFields {
    (score as f32 / ONE as f32, mate_distance(score))
}

#[pyclass(module = "kibitz._core", name = "Control", frozen)]
pub struct PyControl(SearchControl);

#[pymethods]
impl PyControl {
    #[new]
    fn new() -> Self {
        Self(SearchControl::new(Limits::NONE))
    }

    fn limit(&self, depth: Option<i32>, nodes: Option<u64>, seconds: f64, usual_seconds: f64) {
        let (depth, nodes) = (depth.unwrap_or(i32::MAX), nodes.unwrap_or(u64::MAX));
        self.0.limit(Limits { depth, nodes, seconds, usual_seconds, ..Limits::NONE });
    }

    fn stop(&self) {
        self.0.stop();
    }

    fn report(&self) -> ReportFields {
        let report = self.0.report();
        let lines = report.lines.into_iter().map(|line| (line.moves, fields(line.score)));
        (lines.collect(), report.depth, report.selective_depth, report.nodes, report.fullness)
    }
}

#[pyclass(module = "kibitz._core", name = "AlphaBeta")]
pub struct PyAlphaBeta {
    game: String,
    engine: Box<dyn AlphaBeta>,
}

impl PyAlphaBeta {
    fn check(&self, board: &PyBoard) -> PyResult<()> {
        if board.game.name() != self.game {
            return Err(value_error(format!("the network does not play {}", board.game.name())));
        }
        Ok(())
    }
}

#[pymethods]
impl PyAlphaBeta {
    #[new]
    fn new(py: Python, network: &PyNetwork, megabytes: usize, threads: usize) -> PyResult<Self> {
        let (game, network) = (network.game.clone(), network.network.clone());
        let engine = py.detach(|| alphabeta::engine(&game, network, megabytes << 20, threads));
        Ok(Self { game, engine: engine.map_err(value_error)? })
    }

    fn clear(&mut self, py: Python) {
        py.detach(|| self.engine.clear());
    }

    fn parameters(&mut self) -> Vec<(&'static str, i32)> {
        self.engine.parameters().named().into_iter().map(|(name, value)| (name, *value)).collect()
    }

    fn set_parameters(&mut self, mut values: HashMap<String, i32>) -> PyResult<()> {
        for (name, value) in self.engine.parameters().named() {
            *value = values.remove(name).unwrap_or(*value);
        }
        match values.keys().next() {
            Some(name) => Err(value_error(format!("the search has no parameter {name:?}"))),
            None => Ok(()),
        }
    }

    fn start_sampling(&mut self, interval: usize) {
        self.engine.start_sampling(interval);
    }

    fn take_samples(&mut self) -> PySamples {
        PySamples { game: self.game.clone(), samples: self.engine.take_samples() }
    }

    fn search(
        &mut self,
        py: Python,
        board: &PyBoard,
        only: Vec<Move>,
        lines: usize,
        control: &PyControl,
    ) -> PyResult<()> {
        self.check(board)?;
        let (game, mut moves) = (board.game.as_ref(), board.game.legal_moves());
        moves.retain(|mv| only.is_empty() || only.contains(mv));
        if moves.is_empty() {
            return Err(value_error("there is no move to search".into()));
        }
        py.detach(|| with_deep_stack(|| self.engine.search(game, &moves, lines, &control.0)))
            .map_err(value_error)
    }

    #[pyo3(signature = (board, record, *, nodes, first_scored, move_limit, varied_plies, seed, opponent=None))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn play(
        &mut self,
        py: Python,
        board: &mut PyBoard,
        record: Vec<Move>,
        nodes: u64,
        first_scored: usize,
        move_limit: usize,
        varied_plies: usize,
        seed: u64,
        opponent: Option<&mut PyAlphaBeta>,
    ) -> PyResult<PlayedFields> {
        let mut engines: Vec<&mut dyn AlphaBeta> = Vec::new();
        for each in [Some(self), opponent].into_iter().flatten() {
            each.check(board)?;
            engines.push(each.engine.as_mut());
        }
        let plan = selfplay::SelfPlayPlan { nodes, first_scored, move_limit, varied_plies, seed };
        let play = || selfplay::play(&mut engines, board.game.as_mut(), &record, &plan);
        let played = py.detach(|| with_deep_stack(play)).map_err(value_error)?;
        let advice = played
            .advice
            .into_iter()
            .map(|each| each.map(|(mv, score)| (mv, fields(score).0, fields(score).1)));
        Ok((
            advice.collect(),
            played.outcome.map(|outcome| (outcome.winner_name(), outcome.ending)),
        ))
    }
}
