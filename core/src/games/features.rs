//! The arrays that the default encodings fill, for any number of positions of one board size.

use crate::games::game::{Game, Move};
use crate::raw::position_key;

/// A small category that describes a move. The network learns one vector for each value.
#[derive(Clone, Copy)]
pub struct Fact {
    value: usize,
    values: usize,
}

/// One of `values` categories. Anything larger counts as the last.
#[inline]
pub fn fact(value: usize, values: usize) -> Fact {
    Fact { value: value.min(values - 1), values }
}

#[inline]
pub fn flag(value: bool) -> Fact {
    fact(value.into(), 2)
}

/// Which of the ranges between rising `steps` holds `amount`. A step opens its range.
#[inline]
pub fn band<const N: usize>(amount: i32, steps: [i32; N]) -> Fact {
    fact(steps.iter().filter(|&&step| amount >= step).count(), N + 1)
}

impl Fact {
    /// Every pairing of two facts, as one fact.
    #[inline]
    pub fn by(self, other: Fact) -> Fact {
        Fact { value: self.value * other.values + other.value, values: self.values * other.values }
    }
}

/// For each of `N` squares, how many plies ago a move last began or ended there. `moves` gives
/// their squares, the latest first.
pub fn ages<const N: usize>(moves: impl Iterator<Item = [usize; 2]>) -> [u8; N] {
    let mut ages = [u8::MAX; N];
    for (age, squares) in (0..32).zip(moves) {
        squares.into_iter().for_each(|square| ages[square] = ages[square].min(age));
    }
    ages
}

/// The last move, our own last, and then ever longer spans.
#[inline]
pub fn age(plies: u8) -> Fact {
    band(plies.into(), [1, 2, 4, 6, 10, 20])
}

const MAX_PLANES: usize = u128::BITS as usize;

#[derive(Default)]
pub struct Features {
    /// `[position, row, column, plane]`, 0 or 1. Empty planes pad their number to a multiple of 8.
    pub planes: Vec<u8>,
    /// `[position, feature]`: what belongs to no square.
    pub globals: Vec<f32>,
    /// Where each position's moves end in the per-move arrays.
    pub move_ends: Vec<i32>,
    pub moves: Vec<Move>,
    pub keys: Vec<u64>,
    /// Each move's squares, counted through the whole batch.
    pub origins: Vec<i32>,
    pub destinations: Vec<i32>,
    /// `[move, fact]`: rows of one table of `fact_rows` embeddings.
    pub facts: Vec<i32>,
    pub fact_rows: usize,
    /// The position being written: a bit for each plane, by square.
    squares: Vec<u128>,
    planes_written: usize,
}

impl Features {
    pub fn of(games: &mut [&mut dyn Game]) -> Self {
        const ENOUGH_TO_JUDGE_BY: usize = 16;
        let (mut features, positions) = (Self::default(), games.len());
        for (done, game) in games.iter_mut().enumerate() {
            if done == ENOUGH_TO_JUDGE_BY {
                features.reserve(positions);
            }
            features.add_position(*game);
        }
        features
    }

    fn add_position(&mut self, game: &mut dyn Game) {
        self.squares.clear();
        self.squares.resize(game.size().pow(2), 0);
        self.planes_written = 0;

        let moves = game.legal_moves();
        game.encode(&moves, self);
        self.spread_planes();

        self.keys.push(position_key(game));
        self.moves.extend(moves);
        self.move_ends.push(self.moves.len() as i32);
    }

    /// Makes room for `positions` in all, going by those so far. Growing would copy megabytes.
    fn reserve(&mut self, positions: usize) {
        let (done, more) =
            (self.move_ends.len().max(1), positions.saturating_sub(self.move_ends.len()));
        self.planes.reserve(self.planes.len() / done * more);
        self.facts.reserve(self.facts.len() / done * more * 3 / 2);
    }

    /// Adds a plane that is 1 on `squares`.
    #[inline]
    pub fn plane(&mut self, squares: impl IntoIterator<Item = usize>) {
        let bit = 1 << self.reserve_planes(1);
        for square in squares {
            self.squares[square] |= bit;
        }
    }

    /// Adds `count` planes at once. Bit i of `bits(square)` is the i-th of them.
    #[inline]
    pub fn planes(&mut self, count: usize, bits: impl Fn(usize) -> u64) {
        let first = self.reserve_planes(count);
        for (square, planes) in self.squares.iter_mut().enumerate() {
            *planes |= u128::from(bits(square)) << first;
        }
    }

    #[inline]
    pub fn global(&mut self, value: impl Into<f32>) {
        self.globals.push(value.into());
    }

    /// Begins the next legal move.
    #[inline]
    pub fn add_move(&mut self, origin: usize, destination: usize) {
        let first_square = self.move_ends.len() * self.squares.len();
        self.origins.push((first_square + origin) as i32);
        self.destinations.push((first_square + destination) as i32);
        self.fact_rows = 0;
    }

    /// Adds to what is known about that move. Every move gets the same facts in the same order.
    #[inline]
    pub fn facts<const N: usize>(&mut self, facts: [Fact; N]) {
        let mut first_row = self.fact_rows;
        self.facts.extend(facts.map(|fact| {
            let row = first_row + fact.value;
            first_row += fact.values;
            row as i32
        }));
        self.fact_rows = first_row;
    }

    fn reserve_planes(&mut self, count: usize) -> usize {
        let first = self.planes_written;
        self.planes_written += count;
        assert!(self.planes_written <= MAX_PLANES);
        first
    }

    fn spread_planes(&mut self) {
        const BITS_AS_BYTES: [[u8; 8]; 256] = {
            let mut table = [[0; 8]; 256];
            let mut i = 0;
            while i < 256 * 8 {
                table[i / 8][i % 8] = ((i / 8) >> (i % 8)) as u8 & 1;
                i += 1;
            }
            table
        };
        let bytes = self.planes_written.div_ceil(8);
        self.planes.reserve(self.squares.len() * bytes * 8);
        for planes in &self.squares {
            for &byte in &planes.to_le_bytes()[..bytes] {
                self.planes.extend_from_slice(&BITS_AS_BYTES[usize::from(byte)]);
            }
        }
    }
}
