//! The accumulators along a search's current line.

use std::sync::Arc;

use super::simd::Kernels;
use super::{Change, Inputs, Network};
use crate::game::Colour;
use crate::position::Score;

pub struct Accumulators<P: Inputs> {
    network: Arc<Network>,
    /// `[ply, colour, unit]`.
    sums: Vec<i16>,
    planes: Vec<P::Planes>,
    /// Whether a ply's sums and planes are those of the current line.
    is_current: Vec<bool>,
    change: Box<Change>,
}

impl<P: Inputs> Accumulators<P> {
    pub fn new(network: Arc<Network>, plies: usize) -> Self {
        Self {
            sums: vec![0; plies * 2 * network.width],
            planes: vec![P::Planes::default(); plies],
            is_current: vec![false; plies],
            change: Box::default(),
            network,
        }
    }

    pub fn kernels(&self) -> Kernels {
        self.network.kernels
    }

    /// Another position now stands at `ply`.
    #[inline]
    pub fn forget(&mut self, ply: usize) {
        self.is_current[ply] = false;
    }

    #[inline]
    pub fn score(&mut self, position: &P, ply: usize) -> Score {
        if !self.is_current[ply] {
            self.kernels().run(
                #[inline(always)]
                || self.update(position, ply),
            );
        }
        let width = self.network.width;
        let view = |side: Colour| &self.sums[(2 * ply + side as usize) * width..][..width];
        self.network.score([view(position.turn()), view(!position.turn())], position.bucket())
    }

    #[inline(always)]
    fn update(&mut self, position: &P, ply: usize) {
        position.planes(&mut self.planes[ply]);
        let (width, new, change) = (self.network.width, &self.planes[ply], &mut *self.change);
        let (earlier, sums) = self.sums.split_at_mut(2 * ply * width);
        let nearest = self.is_current[..ply].iter().rposition(|&is_current| is_current);
        for view in [Colour::Black, Colour::White] {
            let base = nearest.filter(|&base| P::are_aligned(&self.planes[base], new, view));
            if let Some(base) = base {
                change.clear();
                P::compare(&self.planes[base], new, view, change);
            } else {
                P::list(new, view, change);
            }
            let before = base.map(|base| &earlier[(2 * base + view as usize) * width..][..width]);
            let sums = &mut sums[view as usize * width..][..width];
            self.network.update(sums, before, &change.added, &change.removed);
        }
        self.is_current[ply] = true;
    }
}
