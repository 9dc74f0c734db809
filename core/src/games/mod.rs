//! The traits that a game implements, and a folder for each game.
//!
//! Imports run one way. `types`, `move_list` and `features` come first, then the traits in
//! `lookahead`, `move_prior`, `position` and `game`, and then each game's folder. Neither a game's
//! folder nor `nnue` may import `new_game` or `with_position`, since those import every game.

pub mod chess;
pub mod features;
pub mod game;
pub mod gomoku;
pub mod lookahead;
pub mod move_list;
pub mod move_prior;
pub mod position;
pub mod prior_examples;
pub mod shogi;
pub mod types;

use game::Game;
use types::Setup;

/// Starts a game. Only this file lists the games.
pub fn new_game(name: &str, setup: &Setup) -> Result<Box<dyn Game>, String> {
    Ok(match name {
        "chess" => Box::new(chess::Chess::new(setup)?),
        "shogi" => Box::new(shogi::Shogi::new(setup)?),
        "gomoku" => Box::new(gomoku::Gomoku::new(setup)?),
        _ => return Err(format!("unknown game {name:?}")),
    })
}

/// Evaluates `$work`, which is a `Result`, with `$P` standing for the `Position` type of the game
/// called `$name`.
macro_rules! with_position {
    ($name:expr, $P:ident => $work:expr) => {
        match $name {
            "chess" => {
                type $P = $crate::games::chess::position::ChessPosition;
                $work
            }
            "shogi" => {
                type $P = $crate::games::shogi::position::ShogiPosition;
                $work
            }
            "gomoku" => {
                type $P = $crate::games::gomoku::position::GomokuPosition;
                $work
            }
            name => Err(format!("unknown game {name:?}")),
        }
    };
}
pub(crate) use with_position;
