use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::board::Board;
use super::value_error;
use crate::batch::{Pool, Sample};
use crate::features::Features;
use crate::game::{Colour, Move, Setup};

fn arrays(py: Python<'_>, features: Features) -> PyResult<Bound<'_, PyDict>> {
    let arrays = PyDict::new(py);
    arrays.set_item("size", features.size)?;
    arrays.set_item("planes", features.planes.into_pyarray(py))?;
    arrays.set_item("globals", features.globals.into_pyarray(py))?;
    arrays.set_item("move_ends", features.move_ends.into_pyarray(py))?;
    arrays.set_item("moves", features.moves.into_pyarray(py))?;
    arrays.set_item("origins", features.origins.into_pyarray(py))?;
    arrays.set_item("destinations", features.destinations.into_pyarray(py))?;
    arrays.set_item("facts", features.facts.into_pyarray(py))?;
    arrays.set_item("fact_rows", features.fact_rows)?;
    Ok(arrays)
}

#[pyfunction]
pub fn encode<'py>(
    py: Python<'py>,
    boards: Vec<Bound<'py, Board>>,
) -> PyResult<Bound<'py, PyDict>> {
    let mut features = Features::default();
    let mut kind = None;
    for board in boards {
        let board = &mut *board.try_borrow_mut()?;
        let this = (board.game.name(), board.game.size());
        if *kind.get_or_insert(this) != this {
            return Err(value_error("a batch holds one game and one board size".into()));
        }
        features.add_position(board.game.as_mut());
    }
    arrays(py, features)
}

#[pyclass(module = "kibitz._core", name = "Pool", frozen)]
pub struct PyPool(Pool);

#[pymethods]
impl PyPool {
    #[new]
    fn new(
        py: Python,
        game: String,
        setups: Vec<(Option<String>, Option<String>, Option<u8>)>,
        moves: PyReadonlyArray1<Move>,
        lengths: Vec<usize>,
    ) -> PyResult<Self> {
        let mut moves = moves.as_slice()?;
        let fill = || {
            let mut pool = Pool::new(game);
            for ((start, rules, size), length) in setups.into_iter().zip(lengths) {
                pool.add(
                    Setup { start, rules, size },
                    moves.split_off(..length).ok_or("too few moves")?,
                )?;
            }
            Ok(Self(pool))
        };
        py.detach(fill).map_err(value_error)
    }

    fn plies<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.0.plies().map(|plies| plies as i64))
    }

    fn black_opens<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.0.openers().map(|opener| opener == Colour::Black))
    }

    fn encode<'py>(
        &self,
        py: Python<'py>,
        games: Vec<usize>,
        plies: Vec<usize>,
        symmetries: Vec<u8>,
    ) -> PyResult<(Bound<'py, PyDict>, Vec<usize>)> {
        let samples = games.into_iter().zip(plies).zip(symmetries);
        let samples: Vec<_> =
            samples.map(|((game, ply), symmetry)| Sample { game, ply, symmetry }).collect();
        let (features, played) = py.detach(|| self.0.encode(&samples)).map_err(value_error)?;
        Ok((arrays(py, features)?, played))
    }
}
