//! What kibitz runs once per position: rules, bulk record parsing, features and search.

mod batch;
mod chess;
mod features;
mod game;
mod gomoku;
mod lookahead;
mod py;
mod raw;
mod record;
mod rows;
mod search;
mod shogi;
mod solve;

use game::{Game, Setup};

/// Starts a game. This is the only place that lists the games.
fn new_game(name: &str, setup: &Setup) -> Result<Box<dyn Game>, String> {
    Ok(match name {
        "chess" => Box::new(chess::Chess::new(setup)?),
        "shogi" => Box::new(shogi::Shogi::new(setup)?),
        "gomoku" => Box::new(gomoku::Gomoku::new(setup)?),
        _ => return Err(format!("unknown game {name:?}")),
    })
}
