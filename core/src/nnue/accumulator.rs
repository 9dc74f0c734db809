//! The stack of accumulators along a search's current line, which are updated lazily.

use std::sync::Arc;

use super::inputs::ALIGNMENTS;
use super::simd::{BLOCK, Block, Kernels};
use super::{InputDelta, Inputs, Network};
use crate::games::position::Score;
use crate::games::types::Colour;

pub struct Accumulators<P: Inputs> {
    network: Arc<Network>,
    /// The accumulators, as `[ply, colour, unit]`.
    sums: Vec<Block>,
    snapshots: Vec<P::Snapshot>,
    /// Whether each ply's sums and snapshot belong to the current line.
    is_current: Vec<bool>,
    deltas: Box<[InputDelta; 2]>,
    /// The last accumulator computed for each `[colour, alignment]` (a "Finny table"). After a king
    /// move, the last position with the king on that square is far nearer than the empty board.
    refresh_cache: Vec<Option<Box<RefreshEntry<P::Snapshot>>>>,
}

#[derive(Default)]
struct RefreshEntry<Snapshot> {
    snapshot: Snapshot,
    sums: Vec<i16>,
}

impl<P: Inputs> Accumulators<P> {
    pub fn new(network: Arc<Network>, plies: usize) -> Self {
        Self {
            sums: vec![Block([0; BLOCK]); plies * 2 * network.width / BLOCK],
            snapshots: vec![P::Snapshot::default(); plies],
            is_current: vec![false; plies],
            deltas: Box::default(),
            refresh_cache: (0..2 * ALIGNMENTS).map(|_| None).collect(),
            network,
        }
    }

    pub fn kernels(&self) -> Kernels {
        self.network.kernels
    }

    /// Marks the accumulator at `ply` as stale, because another position now stands there.
    #[inline]
    pub fn forget(&mut self, ply: usize) {
        self.is_current[ply] = false;
    }

    /// Returns the network's score for `position`, which stands at `ply`.
    #[inline]
    pub fn score(&mut self, position: &P, ply: usize) -> Score {
        if !self.is_current[ply] {
            self.kernels().run(
                #[inline(always)]
                || self.update(position, ply),
            );
        }
        let (width, sums) = (self.network.width, Block::units(&mut self.sums));
        let perspective = |side: Colour| &sums[(2 * ply + side as usize) * width..][..width];
        self.network
            .score([perspective(position.turn()), perspective(!position.turn())], position.bucket())
    }

    #[inline(always)]
    fn update(&mut self, position: &P, ply: usize) {
        position.snapshot(&mut self.snapshots[ply]);
        let (width, new, deltas) = (self.network.width, &self.snapshots[ply], &mut *self.deltas);
        let (earlier, sums) = Block::units(&mut self.sums).split_at_mut(2 * ply * width);
        let nearest = self.is_current[..ply].iter().rposition(|&is_current| is_current);
        let base = |perspective| {
            nearest.filter(|&base| P::are_aligned(&self.snapshots[base], new, perspective))
        };
        let (perspectives, bases) =
            ([Colour::Black, Colour::White], [base(Colour::Black), base(Colour::White)]);
        if let [Some(base), Some(_)] = bases {
            deltas.iter_mut().for_each(InputDelta::clear);
            P::compare(&self.snapshots[base], new, perspectives, deltas);
        }
        for (at, sums) in sums.chunks_exact_mut(width).take(2).enumerate() {
            let (perspective, delta) = (perspectives[at], &mut deltas[at]);
            if let Some(base) = bases[at] {
                if bases[1 - at].is_none() {
                    P::differences(&self.snapshots[base], new, perspective, delta);
                }
                let before = &earlier[(2 * base + at) * width..][..width];
                self.network.update(sums, Some(before), delta.entries());
            } else {
                let last =
                    &mut self.refresh_cache[ALIGNMENTS * at + P::alignment(new, perspective)];
                match last {
                    Some(last) => P::differences(&last.snapshot, new, perspective, delta),
                    None => P::list(new, perspective, delta),
                }
                self.network.update(sums, last.as_ref().map(|last| &*last.sums), delta.entries());
                let last = last.get_or_insert_default();
                last.snapshot.clone_from(new);
                (*sums).clone_into(&mut last.sums);
            }
        }
        self.is_current[ply] = true;
    }
}
