//! Positions with nothing worked out, from which Python builds other encodings.

use crate::games::game::{Colour, Game, Move};
use crate::games::new_game;

#[derive(Default)]
pub struct Raw {
    /// `[position, row, column]`: 0 if empty, else the kind plus 1, negative for the opponent's.
    pub squares: Vec<i8>,
    /// `[position, mover then opponent, kind]`.
    pub hands: Vec<u8>,
    /// Where each position's legal moves end in `moves`.
    pub move_ends: Vec<i32>,
    pub moves: Vec<Move>,
    pub keys: Vec<u64>,
}

impl Raw {
    pub fn add_position(&mut self, game: &dyn Game) {
        self.squares.extend(squares(game));
        self.hands.extend(hands(game));
        self.keys.push(position_key(game));
        self.moves.extend(game.legal_moves());
        self.move_ends.push(self.moves.len() as i32);
    }
}

fn squares(game: &dyn Game) -> impl Iterator<Item = i8> {
    let (size, mover) = (game.size(), game.turn());
    let sign = move |colour: Colour| if colour == mover { 1 } else { -1 };
    let pieces = (0..size).flat_map(move |row| (0..size).map(move |at| game.piece_at(at, row)));
    pieces.map(move |piece| piece.map_or(0, |piece| sign(piece.colour) * (piece.kind as i8 + 1)))
}

fn hands(game: &dyn Game) -> impl Iterator<Item = u8> {
    [game.turn(), !game.turn()].into_iter().flat_map(|side| game.hand(side))
}

/// FNV-1a of the turn, the squares and the hands. Saved opening books depend on it.
pub fn position_key(game: &dyn Game) -> u64 {
    let turn = std::iter::once(u8::from(game.turn() == Colour::White));
    let bytes = turn.chain(squares(game).map(i8::cast_unsigned)).chain(hands(game));
    bytes.fold(0xcbf2_9ce4_8422_2325, |key, byte| {
        (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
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
