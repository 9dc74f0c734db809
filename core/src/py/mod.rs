//! The Python module `kibitz._core`. It only converts types and errors, and `_core.pyi` documents
//! it.

mod alphabeta;
mod batch;
mod board;
mod layers;
mod nnue;
mod records;
mod search;
mod syzygy;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(kibitz._core, MoveError, PyValueError);

fn value_error(message: String) -> PyErr {
    PyValueError::new_err(message)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::MoveError;
    #[pymodule_export]
    use super::alphabeta::{PyAlphaBeta, PyControl};
    #[pymodule_export]
    use super::batch::{PyPool, Replays, features, piece_planes, raw};
    #[pymodule_export]
    use super::board::{PyBoard, PyOutcome};
    #[pymodule_export]
    use super::layers::{
        convolve, filter_gradient, has_layers, multiply, orthogonalise, pool, sum_rows,
        sum_rows_back,
    };
    #[pymodule_export]
    use super::nnue::{PyNetwork, PySamples, prior_examples, sparse, sparse_layout};
    #[pymodule_export]
    use super::records::{
        Sheet, is_professional, last_packed_game, last_pgn_game, parse_rank, rating_in_name,
        shogi_foul, shogi_remark, shogi_verdict,
    };
    #[pymodule_export]
    use super::search::{Leaves, PyExactProver, PyProver, PySearch, shortest_win};
    #[pymodule_export]
    use super::syzygy::Syzygy;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_PLIES: usize = crate::records::MAX_PLIES;
    #[pymodule_export]
    const MAX_TREE_DEPTH: usize = crate::records::MAX_TREE_DEPTH;
    #[pymodule_export]
    const MATE: f32 = crate::records::MATE;
}
