//! Python bindings for the evaluator: its inputs, its network and its training samples.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::batch::encode;
use super::value_error;
use crate::games::move_prior::{MovePrior, PRIOR_ONE};
use crate::games::position::Position;
use crate::games::prior_examples::PriorExamples;
use crate::games::types::{Move, Setup};
use crate::games::with_position;
use crate::nnue::samples::{Gradients, RUN, TrainingSamples};
use crate::nnue::simd::{self, Kernels};
use crate::nnue::sparse::SparseInputs;
use crate::nnue::{HEAD_ONE, Input, InputLayout, Network, ONE};

fn layout(game: &str) -> PyResult<InputLayout> {
    with_position!(game, P => Ok(InputLayout::of::<P>())).map_err(value_error)
}

#[pyfunction]
pub fn sparse_layout<'py>(py: Python<'py>, game: &str) -> PyResult<Bound<'py, PyDict>> {
    let (layout, found) = (layout(game)?, PyDict::new(py));
    let worths = (0..layout.inputs).map(|input| (layout.worth)(input) as f32 / ONE as f32);
    found.set_item("worths", PyArray1::from_iter(py, worths))?;
    found.set_item("factors", (0..layout.inputs).map(layout.factors).collect::<Vec<_>>())?;
    found.set_item("buckets", layout.buckets)?;
    Ok(found)
}

#[pyfunction]
pub fn sparse<'py>(boards: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    let (py, sparse) = (boards.py(), encode::<SparseInputs>(boards)?);
    let arrays = PyDict::new(py);
    arrays.set_item("active", sparse.active.into_pyarray(py))?;
    arrays.set_item("view_ends", sparse.view_ends.into_pyarray(py))?;
    arrays.set_item("buckets", sparse.buckets.into_pyarray(py))?;
    Ok(arrays)
}

#[pyclass(module = "kibitz._core", name = "Network", frozen)]
pub struct PyNetwork {
    pub game: String,
    pub network: Arc<Network>,
}

#[pymethods]
impl PyNetwork {
    #[classattr]
    const ONE: i32 = ONE;
    #[classattr]
    const HEAD_ONE: i32 = HEAD_ONE;
    #[classattr]
    const BLOCK: usize = simd::BLOCK;

    #[new]
    #[pyo3(signature = (game, rows, heads, plain=false))]
    fn new(
        game: String,
        rows: PyReadonlyArray1<i16>,
        heads: PyReadonlyArray1<i16>,
        plain: bool,
    ) -> PyResult<Self> {
        let kernels = if plain { Kernels::PLAIN } else { Kernels::fastest() };
        let network =
            Network::new(&layout(&game)?, rows.as_slice()?, heads.as_slice()?.to_vec(), kernels);
        Ok(Self { game, network: Arc::new(network.map_err(value_error)?) })
    }

    #[getter]
    fn instructions(&self) -> &'static str {
        self.network.kernels.name()
    }

    fn log_odds<'py>(
        &self,
        py: Python<'py>,
        active: PyReadonlyArray1<Input>,
        view_ends: PyReadonlyArray1<i64>,
        buckets: PyReadonlyArray1<i64>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let sparse = SparseInputs {
            active: active.as_slice()?.to_vec(),
            view_ends: view_ends.as_slice()?.to_vec(),
            buckets: buckets.as_slice()?.to_vec(),
        };
        let found = py.detach(|| sparse.log_odds(&self.network));
        Ok(found
            .ok_or_else(|| value_error("the inputs do not fit the network".into()))?
            .into_pyarray(py))
    }
}

/// Several games: their setups, their moves joined together, their lengths, and whether each ply is
/// wanted.
type GameArrays<'py> = (
    Vec<(Option<String>, Option<String>, Option<u8>)>,
    PyReadonlyArray1<'py, Move>,
    Vec<usize>,
    PyReadonlyArray1<'py, bool>,
);
type ChoiceArrays<'py> = (Bound<'py, PyArray1<usize>>, Bound<'py, PyArray1<Move>>);

/// Calls `each` with every game's setup, moves and wanted plies, and with the number of plies in
/// the games before it.
fn for_each_game(
    py: Python,
    (setups, moves, lengths, wanted): GameArrays,
    mut each: impl FnMut(&Setup, &[Move], &[bool], usize) -> Result<(), String> + Send,
) -> PyResult<()> {
    let (moves, wanted, mut first) = (moves.as_slice()?, wanted.as_slice()?, 0);
    let all = || {
        setups.into_iter().zip(lengths).try_for_each(|((start, rules, size), length)| {
            let plies = first..first + length;
            let (moves, wanted) =
                moves.get(plies.clone()).zip(wanted.get(plies)).ok_or("too few moves")?;
            each(&Setup { start, rules, size }, moves, wanted, first)?;
            first += length;
            Ok(())
        })
    };
    py.detach(all).map_err(value_error)
}

#[pyfunction]
pub fn prior_examples<'py>(
    py: Python<'py>,
    game: &str,
    games: GameArrays,
) -> PyResult<Bound<'py, PyDict>> {
    let (mut examples, found) = (PriorExamples::default(), PyDict::new(py));
    let add = |setup: &Setup, moves: &[Move], wanted: &[bool], _| {
        with_position!(game, P => {
            examples.add_game(P::start(setup)?, moves, wanted)
        })
    };
    for_each_game(py, games, add)?;
    found.set_item("features", with_position!(game, P => Ok(P::FEATURES)).map_err(value_error)?)?;
    found.set_item("one", PRIOR_ONE)?;
    found.set_item("places", examples.places.into_pyarray(py))?;
    found.set_item("counts", examples.counts.into_pyarray(py))?;
    found.set_item("played", examples.played.into_pyarray(py))?;
    Ok(found)
}

#[pyclass(module = "kibitz._core", name = "Samples")]
pub struct PySamples {
    pub game: String,
    pub samples: TrainingSamples,
}

impl PySamples {
    fn check(&self, game: &str, runs: &[usize]) -> PyResult<()> {
        let count = self.samples.firsts().len();
        if game != self.game || runs.iter().any(|&run| run >= count) {
            return Err(value_error("the network or the runs do not fit the samples".into()));
        }
        Ok(())
    }
}

#[pymethods]
impl PySamples {
    #[classattr]
    const RUN: usize = RUN;

    #[new]
    fn new(game: String) -> Self {
        Self { game, samples: TrainingSamples::default() }
    }

    fn add_positions<'py>(
        &mut self,
        py: Python<'py>,
        games: GameArrays,
    ) -> PyResult<Bound<'py, PyArray1<usize>>> {
        let mut kept = Vec::new();
        for_each_game(py, games, |setup, moves, wanted, first| {
            let plies = with_position!(self.game.as_str(), P => {
                self.samples.add_positions(P::start(setup)?, moves, wanted)
            })?;
            kept.extend(plies.into_iter().map(|ply| first + ply));
            Ok(())
        })?;
        Ok(kept.into_pyarray(py))
    }

    fn add_choices<'py>(
        &mut self,
        py: Python<'py>,
        games: GameArrays,
        offsets: PyReadonlyArray1<i64>,
        favourites: PyReadonlyArray1<Move>,
        seed: u64,
    ) -> PyResult<ChoiceArrays<'py>> {
        let (offsets, favourites) = (offsets.as_slice()?, favourites.as_slice()?);
        let (mut plies, mut choices) = (Vec::new(), Vec::new());
        for_each_game(py, games, |setup, moves, wanted, first| {
            let own = |ply: usize| {
                &favourites[offsets[first + ply] as usize..offsets[first + ply + 1] as usize]
            };
            let kept = with_position!(self.game.as_str(), P => {
                self.samples.add_choices(P::start(setup)?, moves, wanted, own, seed)
            })?;
            for (ply, choice) in kept {
                plies.push(first + ply);
                choices.extend(choice);
            }
            Ok(())
        })?;
        Ok((plies.into_pyarray(py), choices.into_pyarray(py)))
    }

    #[getter]
    fn bytes(&self) -> usize {
        self.samples.bytes()
    }

    fn firsts<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.samples.firsts().map(|first| first as i64))
    }

    fn __len__(&self) -> usize {
        self.samples.count()
    }

    fn flat<'py>(
        &self,
        py: Python<'py>,
        runs: PyReadonlyArray1<usize>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let runs = runs.as_slice()?;
        self.check(&self.game, runs)?;
        let (flat, arrays) = (py.detach(|| self.samples.flat(runs)), PyDict::new(py));
        // The top bit of an entry marks a removal, so as a signed number such an entry is negative.
        let entries: Vec<i16> = flat.entries.into_iter().map(Input::cast_signed).collect();
        arrays.set_item("entries", entries.into_pyarray(py))?;
        arrays.set_item("starts", flat.starts.into_pyarray(py))?;
        arrays.set_item("movers", flat.movers.into_pyarray(py))?;
        arrays.set_item("buckets", flat.buckets.into_pyarray(py))?;
        Ok(arrays)
    }

    fn forward<'py>(
        &self,
        py: Python<'py>,
        network: &PyNetwork,
        runs: PyReadonlyArray1<usize>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let runs = runs.as_slice()?;
        self.check(&network.game, runs)?;
        Ok(py.detach(|| self.samples.forward(&network.network, runs)).into_pyarray(py))
    }

    fn backward(
        &self,
        py: Python,
        network: &PyNetwork,
        runs: PyReadonlyArray1<usize>,
        slopes: PyReadonlyArray1<f32>,
        mut rows: PyReadwriteArray1<f32>,
        mut heads: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let (runs, slopes) = (runs.as_slice()?, slopes.as_slice()?);
        self.check(&network.game, runs)?;
        let gradients = Gradients { rows: rows.as_slice_mut()?, heads: heads.as_slice_mut()? };
        if [gradients.rows.len(), gradients.heads.len()] != network.network.sizes() {
            return Err(value_error("the gradients do not fit the network".into()));
        }
        py.detach(|| self.samples.backward(&network.network, runs, slopes, gradients));
        Ok(())
    }
}
