//! Positions with nothing worked out, from which Python builds other encodings.

use crate::game::{Colour, Game, Move};
use crate::new_game;

#[derive(Default)]
pub struct Raw {
    /// `[position, row, column]`: 0 if empty, else the kind plus 1, negative for the opponent's.
    pub squares: Vec<i8>,
    /// `[position, mover then opponent, kind]`.
    pub hands: Vec<u8>,
    /// Where each position's legal moves end in `moves`.
    pub move_ends: Vec<i32>,
    pub moves: Vec<Move>,
}

impl Raw {
    pub fn add_position(&mut self, game: &dyn Game) {
        let (size, mover) = (game.size(), game.turn());
        self.squares.extend((0..size * size).map(|at| {
            let sign = |colour: Colour| if colour == mover { 1 } else { -1 };
            let piece = game.piece_at(at % size, at / size);
            piece.map_or(0, |piece| sign(piece.colour) * (piece.kind as i8 + 1))
        }));
        self.hands.extend([mover, !mover].into_iter().flat_map(|side| game.hand(side)));
        self.moves.extend(game.legal_moves());
        self.move_ends.push(self.moves.len() as i32);
    }
}

/// The last `plies` moves as people write them, oldest first.
pub fn recent_notations(game: &dyn Game, plies: usize) -> Result<Vec<String>, String> {
    let mut replay = new_game(game.name(), game.setup())?;
    let first = game.history().len().saturating_sub(plies);
    let mut notations = Vec::new();
    for (ply, &mv) in game.history().iter().enumerate() {
        if ply >= first {
            notations.push(replay.notation(mv));
        }
        replay.play(mv);
    }
    Ok(notations)
}
