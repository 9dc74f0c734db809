//! What a game shows the evaluator. Saved models depend on every input's number.

use crate::games::game::Colour;
use crate::games::position::{Position, Score};

pub type Input = u16;

pub const ALIGNMENTS: usize = 128;

/// Marks an input of a `Change` that is taken away.
const REMOVED: Input = 1 << 15;
/// An old and a new one for each side and each point of the largest gomoku board, and a few more.
const MOST_INPUTS: usize = 2048;

/// An entry of a `Change`: its row, and 1 if that is added or -1 if it is taken away.
#[inline(always)]
pub fn row_and_sign(entry: Input) -> (usize, i16) {
    (usize::from(entry & !REMOVED), entry as i16 >> 15 | 1)
}

/// How one view's inputs differ between two positions. An input can be there many times.
pub struct Change {
    entries: [Input; MOST_INPUTS],
    count: usize,
}

impl Default for Change {
    fn default() -> Self {
        Self { entries: [0; MOST_INPUTS], count: 0 }
    }
}

impl Change {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Only if it `counts`. Neither flag can be predicted, so neither is branched on.
    #[inline(always)]
    pub fn note(&mut self, input: usize, is_added: bool, counts: bool) {
        self.entries[self.count % MOST_INPUTS] =
            input as Input | (REMOVED * Input::from(!is_added));
        self.count += usize::from(counts);
    }

    #[inline(always)]
    pub fn entries(&self) -> &[Input] {
        &self.entries[..self.count]
    }

    /// The entries that undo it.
    pub fn reversed(&self) -> impl Iterator<Item = Input> {
        self.entries().iter().map(|entry| entry ^ REMOVED)
    }
}

#[inline(always)]
pub fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let bit = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            bit
        },
    )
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

    /// Under `ALIGNMENTS`. A piece has the same input for `view` in planes that share it.
    /// A king's move can change them all.
    fn alignment(planes: &Self::Planes, view: Colour) -> usize;

    #[inline(always)]
    fn are_aligned(old: &Self::Planes, new: &Self::Planes, view: Colour) -> bool {
        Self::alignment(old, view) == Self::alignment(new, view)
    }

    /// Inputs are numbered as in `new`, so `old` is aligned with it or else the default.
    fn compare<const N: usize>(
        old: &Self::Planes,
        new: &Self::Planes,
        views: [Colour; N],
        changes: &mut [Change; N],
    );

    /// Which head judges the position.
    fn bucket(&self) -> usize;

    /// What an input is worth to its view before any training: a piece's usual value.
    fn worth(input: usize) -> Score;

    /// Groups of like inputs that this one is in. Each group learns a row that its members share,
    /// so that a rare input starts from what its fellows have learnt.
    fn factors(input: usize) -> Vec<usize>;

    /// For one view.
    #[inline(always)]
    fn differences(old: &Self::Planes, new: &Self::Planes, view: Colour, change: &mut Change) {
        change.clear();
        Self::compare(old, new, [view], std::array::from_mut(change));
    }

    /// Makes `change` add every input of `view`.
    #[inline(always)]
    fn list(planes: &Self::Planes, view: Colour, change: &mut Change) {
        change.clear();
        change.note(0, true, true);
        Self::compare(&Self::Planes::default(), planes, [view], std::array::from_mut(change));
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
