//! Games in, their positions out. Nothing here knows which game it is.

use crate::games::game::{Colour, Game, Move, Setup};
use crate::games::new_game;

/// Games of one kind and board size, checked once so that they can be replayed unchecked.
pub struct Pool {
    name: String,
    setups: Vec<Setup>,
    games: Vec<Entry>,
    moves: Vec<Move>,
}

struct Entry {
    setup: usize,
    first_move: usize,
    /// Plies that a policy can learn: a last move that loses by foul is not among the choices.
    plies: usize,
    opener: Colour,
}

/// One position: a game of the pool, the number of moves played, and how the board is turned.
pub struct Sample {
    pub game: usize,
    pub ply: usize,
    pub symmetry: u8,
}

pub const SEQUEL_PLIES: usize = 16;
/// The moves after the one played: each one's code, origin and destination, or else -1.
pub type Sequel = [[i32; 3]; SEQUEL_PLIES];

impl Pool {
    pub fn new(name: String) -> Self {
        Self { name, setups: Vec::new(), games: Vec::new(), moves: Vec::new() }
    }

    pub fn add(&mut self, setup: Setup, moves: &[Move]) -> Result<(), String> {
        let mut game = new_game(&self.name, &setup)?;
        if self.setups.first().is_some_and(|first| first.size != setup.size) {
            return Err("games of different board sizes".into());
        }
        let opener = game.turn();
        let mut plies = moves.len();
        for (ply, &mv) in moves.iter().enumerate() {
            if !game.allows(mv) {
                return Err(format!("an illegal move at ply {}", ply + 1));
            }
            if ply + 1 == moves.len() && !game.legal_moves().contains(&mv) {
                plies = ply;
            }
            game.play(mv);
        }
        if self.setups.last() != Some(&setup) {
            self.setups.push(setup);
        }
        let (setup, first_move) = (self.setups.len() - 1, self.moves.len());
        self.games.push(Entry { setup, first_move, plies, opener });
        self.moves.extend(moves);
        Ok(())
    }

    pub fn plies(&self) -> impl Iterator<Item = usize> {
        self.games.iter().map(|entry| entry.plies)
    }

    /// Who makes each game's first move.
    pub fn openers(&self) -> impl Iterator<Item = Colour> {
        self.games.iter().map(|entry| entry.opener)
    }

    /// A position, which can be encoded but not taken back, and what was played from it.
    pub fn position(&self, sample: &Sample) -> Result<(Box<dyn Game>, Move, Sequel), String> {
        let entry = self.games.get(sample.game).filter(|entry| sample.ply < entry.plies);
        let entry = entry.ok_or("no such position")?;
        let mut game = self.start(entry, sample.symmetry)?;
        let known = entry.plies.min(sample.ply + 1 + SEQUEL_PLIES);
        let moves = self.moves[entry.first_move..][..known].iter();
        let moves: Vec<Move> = moves.map(|&mv| game.turned_move(mv, sample.symmetry)).collect();
        game.fast_forward(&moves[..sample.ply]);
        let mut sequel = [[-1; 3]; SEQUEL_PLIES];
        for (place, &mv) in sequel.iter_mut().zip(&moves[sample.ply + 1..]) {
            let [origin, destination] = game.squares(mv).map(|square| square as i32);
            *place = [mv.into(), origin, destination];
        }
        Ok((game, moves[sample.ply], sequel))
    }

    fn start(&self, entry: &Entry, symmetry: u8) -> Result<Box<dyn Game>, String> {
        let game = new_game(&self.name, &self.setups[entry.setup])?;
        if symmetry >= game.symmetries() {
            return Err("no such symmetry".into());
        }
        match game.turned_setup(symmetry) {
            turned if turned == *game.setup() => Ok(game),
            turned => new_game(&self.name, &turned),
        }
    }
}
