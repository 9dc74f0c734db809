//! The searches. None of them names a game.

pub mod alphabeta;
pub mod puct;
pub mod solvers;
