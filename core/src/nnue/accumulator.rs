//! The accumulators along a search's current line.

use std::sync::Arc;

use super::inputs::ALIGNMENTS;
use super::simd::Kernels;
use super::{Change, Inputs, Network};
use crate::games::game::Colour;
use crate::games::position::Score;

pub struct Accumulators<P: Inputs> {
    network: Arc<Network>,
    /// `[ply, colour, unit]`.
    sums: Vec<i16>,
    planes: Vec<P::Planes>,
    /// Whether a ply's sums and planes are those of the current line.
    is_current: Vec<bool>,
    changes: Box<[Change; 2]>,
    /// `[colour, alignment]`. After a king's move, the last position with the king on that square
    /// is far nearer than the empty board.
    last_aligned: Vec<Option<Box<View<P::Planes>>>>,
}

#[derive(Default)]
struct View<Planes> {
    planes: Planes,
    sums: Vec<i16>,
}

impl<P: Inputs> Accumulators<P> {
    pub fn new(network: Arc<Network>, plies: usize) -> Self {
        Self {
            sums: vec![0; plies * 2 * network.width],
            planes: vec![P::Planes::default(); plies],
            is_current: vec![false; plies],
            changes: Box::default(),
            last_aligned: (0..2 * ALIGNMENTS).map(|_| None).collect(),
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
        let (width, new, changes) = (self.network.width, &self.planes[ply], &mut *self.changes);
        let (earlier, sums) = self.sums.split_at_mut(2 * ply * width);
        let nearest = self.is_current[..ply].iter().rposition(|&is_current| is_current);
        let base = |view| nearest.filter(|&base| P::are_aligned(&self.planes[base], new, view));
        let (views, bases) =
            ([Colour::Black, Colour::White], [base(Colour::Black), base(Colour::White)]);
        if let [Some(base), Some(_)] = bases {
            changes.iter_mut().for_each(Change::clear);
            P::compare(&self.planes[base], new, views, changes);
        }
        for (at, sums) in sums.chunks_exact_mut(width).take(2).enumerate() {
            let (view, change) = (views[at], &mut changes[at]);
            if let Some(base) = bases[at] {
                if bases[1 - at].is_none() {
                    P::differences(&self.planes[base], new, view, change);
                }
                let before = &earlier[(2 * base + at) * width..][..width];
                self.network.update(sums, Some(before), change.entries());
            } else {
                let last = &mut self.last_aligned[ALIGNMENTS * at + P::alignment(new, view)];
                match last {
                    Some(last) => P::differences(&last.planes, new, view, change),
                    None => P::list(new, view, change),
                }
                self.network.update(sums, last.as_ref().map(|last| &*last.sums), change.entries());
                let last = last.get_or_insert_default();
                last.planes.clone_from(new);
                (*sums).clone_into(&mut last.sums);
            }
        }
        self.is_current[ply] = true;
    }
}
