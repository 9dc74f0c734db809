use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::board::Board;
use super::value_error;
use crate::batch::{Pool, Sample};
use crate::games::features::Features;
use crate::games::game::{Colour, Game, Move, Setup};
use crate::raw::Raw;

/// Runs `work` on the boards' games without the interpreter lock.
pub fn with_games<T: Send>(
    py: Python,
    boards: &[Bound<Board>],
    work: impl Send + FnOnce(&mut [&mut dyn Game]) -> T,
) -> PyResult<T> {
    let mut held = boards.iter().map(Bound::try_borrow_mut).collect::<Result<Vec<_>, _>>()?;
    let mut games: Vec<&mut dyn Game> =
        held.iter_mut().map(|board| board.game.as_mut() as _).collect();
    let kind = |game: &dyn Game| (game.name(), game.size());
    if games.iter().any(|game| kind(*game) != kind(games[0])) {
        return Err(value_error("a batch holds one game and one board size".into()));
    }
    Ok(py.detach(|| work(&mut games)))
}

#[pyfunction]
pub fn features<'py>(py: Python<'py>, boards: Vec<Bound<Board>>) -> PyResult<Bound<'py, PyDict>> {
    let features = with_games(py, &boards, Features::of)?;
    let arrays = PyDict::new(py);
    arrays.set_item("planes", features.planes.into_pyarray(py))?;
    arrays.set_item("globals", features.globals.into_pyarray(py))?;
    arrays.set_item("move_ends", features.move_ends.into_pyarray(py))?;
    arrays.set_item("moves", features.moves.into_pyarray(py))?;
    arrays.set_item("keys", features.keys.into_pyarray(py))?;
    arrays.set_item("origins", features.origins.into_pyarray(py))?;
    arrays.set_item("destinations", features.destinations.into_pyarray(py))?;
    arrays.set_item("facts", features.facts.into_pyarray(py))?;
    arrays.set_item("fact_rows", features.fact_rows)?;
    Ok(arrays)
}

#[pyfunction]
pub fn raw<'py>(py: Python<'py>, boards: Vec<Bound<Board>>) -> PyResult<Bound<'py, PyDict>> {
    let mut raw = Raw::default();
    with_games(py, &boards, |games| games.iter().for_each(|game| raw.add_position(*game)))?;
    let arrays = PyDict::new(py);
    arrays.set_item("squares", raw.squares.into_pyarray(py))?;
    arrays.set_item("hands", raw.hands.into_pyarray(py))?;
    arrays.set_item("move_ends", raw.move_ends.into_pyarray(py))?;
    arrays.set_item("moves", raw.moves.into_pyarray(py))?;
    arrays.set_item("keys", raw.keys.into_pyarray(py))?;
    Ok(arrays)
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

    #[expect(clippy::type_complexity, reason = "it is a tuple in Python")]
    fn positions<'py>(
        &self,
        py: Python<'py>,
        games: Vec<usize>,
        plies: Vec<usize>,
        symmetries: Vec<u8>,
    ) -> PyResult<(Vec<Board>, Vec<Move>, Bound<'py, PyArray1<i32>>)> {
        let samples = games.into_iter().zip(plies).zip(symmetries);
        let positions = samples.map(|((game, ply), symmetry)| {
            let (game, played, sequel) = self.0.position(&Sample { game, ply, symmetry })?;
            Ok((Board { game }, played, sequel))
        });
        let (boards, played, sequels): (_, _, Vec<_>) =
            py.detach(|| positions.collect::<Result<_, String>>()).map_err(value_error)?;
        Ok((boards, played, sequels.into_flattened().into_flattened().into_pyarray(py)))
    }
}
