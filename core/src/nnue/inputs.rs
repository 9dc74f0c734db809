//! What a game shows the evaluator. Saved models depend on every input's number.

use arrayvec::ArrayVec;

use crate::game::Colour;
use crate::position::{Position, Score};

pub type Input = u16;

/// Two for each point of the largest gomoku board, and a few more.
const MOST_INPUTS: usize = 1024;

/// How one view's inputs differ between two positions. An input can be there many times.
#[derive(Default)]
pub struct Change {
    pub added: ArrayVec<Input, MOST_INPUTS>,
    pub removed: ArrayVec<Input, MOST_INPUTS>,
}

impl Change {
    #[inline]
    pub fn clear(&mut self) {
        self.added.clear();
        self.removed.clear();
    }

    /// For a set of inputs that is kept as bits.
    #[inline]
    pub fn of_bits(&mut self, old: u64, new: u64, input: impl Fn(usize) -> usize) {
        let mut changed = old ^ new;
        while changed != 0 {
            let bit = changed.trailing_zeros() as usize;
            let list = if new >> bit & 1 != 0 { &mut self.added } else { &mut self.removed };
            list.push(input(bit) as Input);
            changed &= changed - 1;
        }
    }
}

/// A search evaluates only some of the positions that it passes through. So inputs are not
/// updated with each move, but by comparing `Planes` with those of the last one evaluated.
pub trait Inputs: Position {
    /// Input 0 is the bias, which is not the game's to list.
    const INPUTS: usize;
    const BUCKETS: usize;

    /// All that the inputs of both views are made from. The default has none.
    type Planes: Clone + Default + Send + Sync;

    fn planes(&self, planes: &mut Self::Planes);

    /// Whether a piece has the same input in both, for `view`. A king's move can change them all.
    fn are_aligned(old: &Self::Planes, new: &Self::Planes, view: Colour) -> bool;

    /// Inputs are numbered as in `new`, so `old` is aligned with it or else the default.
    fn compare(old: &Self::Planes, new: &Self::Planes, view: Colour, change: &mut Change);

    /// Which head judges the position.
    fn bucket(&self) -> usize;

    /// What an input is worth to its view before any training: a piece's usual value.
    fn worth(input: usize) -> Score;

    /// Groups of like inputs that this one is in. Each group learns a row that its members share,
    /// so that a rare input starts from what its fellows have learnt.
    fn factors(input: usize) -> Vec<usize>;

    /// Makes `change` add every input of `view`.
    #[inline(always)]
    fn list(planes: &Self::Planes, view: Colour, change: &mut Change) {
        change.clear();
        change.added.push(0);
        Self::compare(&Self::Planes::default(), planes, view, change);
    }
}

/// A game's `Inputs`, for code that is not generic.
pub struct Layout {
    pub inputs: usize,
    pub buckets: usize,
    pub worth: fn(usize) -> Score,
    pub factors: fn(usize) -> Vec<usize>,
}

impl Layout {
    pub fn of<P: Inputs>() -> Self {
        Self { inputs: P::INPUTS, buckets: P::BUCKETS, worth: P::worth, factors: P::factors }
    }
}
