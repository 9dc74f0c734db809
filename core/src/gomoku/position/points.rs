//! One side's pattern on every point, and its points by threat. Points are numbered as moves are.

use super::patterns::{Pattern, THREATS, Tables, Threat};
use crate::game::Move;

pub const ROWS: usize = 22;
const WORDS: usize = ROWS / 2;

pub type Rows = [[u16; 32]; ROWS];

#[derive(Clone, Copy, Default)]
pub struct PointSet([u64; WORDS]);

impl PointSet {
    #[inline]
    pub fn toggle(&mut self, point: Move) {
        self.0[usize::from(point / 64)] ^= 1 << (point % 64);
    }

    #[inline]
    pub fn with(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Move> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let point = 64 * word as Move + bits.trailing_zeros() as Move;
            bits &= bits - 1;
            Some(point)
        })
    }
}

#[derive(Clone)]
pub struct Points {
    tables: &'static Tables,
    /// The four lines, in four bits each. All are dead where there is a stone.
    lines: Rows,
    pub numbers: Rows,
    sets: [PointSet; THREATS],
    counts: [u16; THREATS],
}

impl Points {
    pub fn new(tables: &'static Tables) -> Self {
        let (mut sets, mut counts) = ([PointSet::default(); THREATS], [0; THREATS]);
        (sets[0], counts[0]) = (PointSet([u64::MAX; WORDS]), 64 * WORDS as u16);
        Self { tables, lines: Rows::default(), numbers: Rows::default(), sets, counts }
    }

    #[inline]
    pub fn lines(&self, point: Move) -> u16 {
        self.lines.as_flattened()[usize::from(point)]
    }

    #[inline]
    pub fn pattern(&self, point: Move) -> &'static Pattern {
        &self.tables.patterns[usize::from(self.numbers.as_flattened()[usize::from(point)])]
    }

    #[inline]
    pub fn set(&mut self, point: Move, lines: u16) {
        let old = self.pattern(point).threat as usize;
        self.lines.as_flattened_mut()[usize::from(point)] = lines;
        self.numbers.as_flattened_mut()[usize::from(point)] =
            self.tables.numbers[usize::from(lines)];
        let new = self.pattern(point).threat as usize;
        self.sets[old].toggle(point);
        self.sets[new].toggle(point);
        self.counts[old] -= 1;
        self.counts[new] += 1;
    }

    #[inline]
    pub fn count(&self, threat: Threat) -> u16 {
        self.counts[threat as usize]
    }

    #[inline]
    pub fn with(&self, threat: Threat) -> &PointSet {
        &self.sets[threat as usize]
    }
}
