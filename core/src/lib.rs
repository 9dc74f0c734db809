//! What kibitz runs once per position: rules, bulk record parsing, features and search.

#![cfg_attr(not(feature = "python"), allow(dead_code, unused_imports))]

mod batch;
mod chess;
mod features;
mod game;
mod gomoku;
mod lookahead;
mod nnue;
mod position;
#[cfg(feature = "python")]
mod py;
mod raw;
mod record;
mod rows;
mod search;
mod shogi;
#[cfg(test)]
mod tests;

use game::{Game, Setup};

/// Starts a game. Only this file lists the games.
fn new_game(name: &str, setup: &Setup) -> Result<Box<dyn Game>, String> {
    Ok(match name {
        "chess" => Box::new(chess::Chess::new(setup)?),
        "shogi" => Box::new(shogi::Shogi::new(setup)?),
        "gomoku" => Box::new(gomoku::Gomoku::new(setup)?),
        _ => return Err(format!("unknown game {name:?}")),
    })
}

/// Evaluates `$work`, a `Result`, with `$P` standing for the `Position` of the game of that name.
macro_rules! with_position {
    ($name:expr, $P:ident => $work:expr) => {
        match $name {
            "chess" => {
                type $P = $crate::chess::position::ChessPosition;
                $work
            }
            "shogi" => {
                type $P = $crate::shogi::position::ShogiPosition;
                $work
            }
            "gomoku" => {
                type $P = $crate::gomoku::position::GomokuPosition;
                $work
            }
            name => Err(format!("unknown game {name:?}")),
        }
    };
}
pub(crate) use with_position;
