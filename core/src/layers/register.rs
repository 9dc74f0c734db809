//! The registers that a matrix product sums in: one vector wide, or two with AVX-512.

use super::lanes::{LANES, Lanes};

pub trait Register: Copy {
    const VECTORS: usize;

    fn splat(value: f32) -> Self;
    fn plus_product(self, a: Self, b: Self) -> Self;
    /// `from` must point at `VECTORS` vectors.
    unsafe fn read(from: *const [f32; LANES]) -> Self;
    /// So must `to`.
    unsafe fn write(self, to: *mut [f32; LANES]);
}

impl Register for Lanes {
    const VECTORS: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Lanes::splat(value)
    }

    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        Lanes::plus_product(self, a, b)
    }

    #[inline(always)]
    unsafe fn read(from: *const [f32; LANES]) -> Self {
        Lanes::load(unsafe { &*from })
    }

    #[inline(always)]
    unsafe fn write(self, to: *mut [f32; LANES]) {
        unsafe { *to = self.floats() }
    }
}

#[cfg(target_arch = "x86_64")]
pub use wide::Wide;

#[cfg(target_arch = "x86_64")]
mod wide {
    use std::arch::x86_64::*;

    use super::{LANES, Register};

    /// Only functions compiled for AVX-512 may use it.
    #[derive(Clone, Copy)]
    pub struct Wide(__m512);

    // SAFETY: the callers have the instructions.
    impl Register for Wide {
        const VECTORS: usize = 2;

        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(unsafe { _mm512_set1_ps(value) })
        }

        #[inline(always)]
        fn plus_product(self, a: Self, b: Self) -> Self {
            Self(unsafe { _mm512_fmadd_ps(a.0, b.0, self.0) })
        }

        #[inline(always)]
        unsafe fn read(from: *const [f32; LANES]) -> Self {
            Self(unsafe { _mm512_loadu_ps(from.cast()) })
        }

        #[inline(always)]
        unsafe fn write(self, to: *mut [f32; LANES]) {
            unsafe { _mm512_storeu_ps(to.cast(), self.0) }
        }
    }
}
