//! The evaluator's two inner loops, for each instruction set. Sums wrap on overflow, so every
//! version gives the same numbers.

use super::{Input, ONE, row_and_sign};

/// The number of units that are kept in registers together. A network's width is a multiple of
/// this.
pub const BLOCK: usize = 64;

/// A part of a row or of an accumulator, aligned to cache lines.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

impl Block {
    /// Returns the units of all the `blocks` as one slice.
    #[inline(always)]
    pub fn units(blocks: &mut [Self]) -> &mut [i16] {
        // SAFETY: a block is nothing but its units, and their size is a multiple of its alignment.
        unsafe { std::slice::from_raw_parts_mut(blocks.as_mut_ptr().cast(), BLOCK * blocks.len()) }
    }
}

/// The choice between vector instructions and plain code, which is made at run time.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Kernels {
    /// Whether to use vector instructions. It is true only if the processor has them.
    is_vector: bool,
    /// Whether the two inner loops use 512-bit vectors. It too is true only if the processor has
    /// them.
    is_wide: bool,
}

impl Kernels {
    pub const PLAIN: Self = Self { is_vector: false, is_wide: false };

    #[inline]
    pub fn fastest() -> Self {
        let is_vector = vector::is_available();
        Self { is_vector, is_wide: is_vector && wide::is_available() }
    }

    /// Returns these kernels without 512-bit vectors.
    #[cfg(test)]
    pub fn narrow(self) -> Self {
        Self { is_wide: false, ..self }
    }

    pub fn name(self) -> &'static str {
        if self.is_wide {
            wide::NAME
        } else if self.is_vector {
            vector::NAME
        } else {
            "plain"
        }
    }

    #[inline]
    pub fn update(
        self,
        sums: &mut [i16],
        before: Option<&[i16]>,
        rows: &[Block],
        entries: &[Input],
    ) {
        if self.is_wide {
            // SAFETY: `fastest` has found the instructions.
            unsafe { wide::update(sums, before, rows, entries) }
        } else if self.is_vector {
            // SAFETY: `fastest` has found the instructions.
            unsafe { vector::update(sums, before, rows, entries) }
        } else {
            update::<2>(sums, before, rows, entries);
        }
    }

    /// Returns the sum over the units, each clipped to `0..=ONE`, squared and multiplied by its
    /// weight.
    #[inline]
    pub fn weigh(self, sums: &[i16], weights: &[i16]) -> i32 {
        if self.is_wide {
            // SAFETY: `fastest` has found the instructions.
            unsafe { wide::weigh(sums, weights) }
        } else if self.is_vector {
            // SAFETY: `fastest` has found the instructions.
            unsafe { vector::weigh(sums, weights) }
        } else {
            weigh(sums, weights)
        }
    }

    /// Runs `work`. Whatever is inlined into it is compiled for these instructions.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `fastest` has found the instructions.
        if self.is_vector { unsafe { vector::run(work) } } else { work() }
    }
}

/// Prefetches the memory of `place`.
#[inline]
pub fn prefetch<T>(place: &T) {
    vector::prefetch(std::ptr::from_ref(place).cast());
}

/// Returns a mask whose bit i is `is_set(i)`, for i below 32.
#[inline(always)]
pub fn bits(is_set: impl Fn(usize) -> bool) -> u32 {
    let mut flags = [[0; 16]; 2];
    for (at, flag) in flags.as_flattened_mut().iter_mut().enumerate() {
        *flag = -i8::from(is_set(at));
    }
    vector::signs(&flags[0]) | vector::signs(&flags[1]) << 16
}

/// Applies a delta to an accumulator. The compiler vectorises this for whichever function it is
/// inlined into. That function's registers can hold `HELD` blocks.
#[inline(always)]
fn update<const HELD: usize>(
    sums: &mut [i16],
    before: Option<&[i16]>,
    rows: &[Block],
    entries: &[Input],
) {
    let (sums, before) = (sums.as_chunks_mut().0, before.map(|before| before.as_chunks().0));
    // Each pass over the inputs ends in an unpredictable branch, so as many blocks as possible
    // share a pass.
    let fits = |blocks: usize| blocks <= HELD && sums.len().is_multiple_of(blocks);
    if fits(8) {
        update_blocks::<8>(sums, before, rows, entries);
    } else if fits(6) {
        update_blocks::<6>(sums, before, rows, entries);
    } else if fits(4) {
        update_blocks::<4>(sums, before, rows, entries);
    } else if fits(2) {
        update_blocks::<2>(sums, before, rows, entries);
    } else {
        update_blocks::<1>(sums, before, rows, entries);
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "indices let the sums stay in registers")]
fn update_blocks<const N: usize>(
    sums: &mut [[i16; BLOCK]],
    before: Option<&[[i16; BLOCK]]>,
    rows: &[Block],
    entries: &[Input],
) {
    let (sums, rows) = (sums.as_chunks_mut::<N>().0, rows.as_chunks::<N>().0);
    let passes = sums.len();
    for (at, sums) in sums.iter_mut().enumerate() {
        let mut held = match before {
            Some(before) => before.as_chunks().0[at],
            None => [[0; BLOCK]; N],
        };
        for &entry in entries {
            let (input, sign) = row_and_sign(entry);
            let row = &rows[input * passes + at];
            for block in 0..N {
                for unit in 0..BLOCK {
                    let term = row[block].0[unit].wrapping_mul(sign);
                    held[block][unit] = held[block][unit].wrapping_add(term);
                }
            }
        }
        *sums = held;
    }
}

fn weigh(sums: &[i16], weights: &[i16]) -> i32 {
    sums.iter().zip(weights).fold(0, |total: i32, (&sum, &weight)| {
        let clipped = sum.clamp(0, ONE as i16);
        total.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped))
    })
}

#[cfg(target_arch = "x86_64")]
mod vector {
    use std::arch::x86_64::*;

    use super::{Block, Input, ONE};

    pub const NAME: &str = "avx2";

    #[inline]
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    }

    #[inline]
    pub fn prefetch(place: *const i8) {
        // SAFETY: every x86-64 processor has this instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(place) }
    }

    #[inline(always)]
    pub fn signs(flags: &[i8; 16]) -> u32 {
        // SAFETY: every x86-64 processor has these instructions, and the array is as long as the
        // vector.
        unsafe { _mm_movemask_epi8(_mm_loadu_si128(flags.as_ptr().cast())) as u32 }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub unsafe fn run<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx2")]
    pub unsafe fn update(
        sums: &mut [i16],
        before: Option<&[i16]>,
        rows: &[Block],
        entries: &[Input],
    ) {
        super::update::<2>(sums, before, rows, entries);
    }

    #[target_feature(enable = "avx2")]
    pub unsafe fn weigh(sums: &[i16], weights: &[i16]) -> i32 {
        // SAFETY: the array is as long as the vector.
        let load = |lanes: &[i16; 16]| unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) };
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ONE as i16));
        let mut total = zero;
        for (sums, weights) in sums.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(load(sums), zero), one);
            let weighed = _mm256_mullo_epi16(clipped, load(weights));
            total = _mm256_add_epi32(total, _mm256_madd_epi16(weighed, clipped));
        }
        let half =
            _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
        let quarter = _mm_add_epi32(half, _mm_shuffle_epi32::<0b1110>(half));
        _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32::<1>(quarter)))
    }
}

#[cfg(target_arch = "x86_64")]
mod wide {
    use std::arch::x86_64::*;

    use super::{Block, Input, ONE};

    pub const NAME: &str = "avx512";

    /// VBMI2 is not used, but the processors that lack it lower their clock speed for 512-bit work.
    #[inline]
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi2")
    }

    #[target_feature(enable = "avx512bw")]
    pub unsafe fn update(
        sums: &mut [i16],
        before: Option<&[i16]>,
        rows: &[Block],
        entries: &[Input],
    ) {
        super::update::<8>(sums, before, rows, entries);
    }

    #[target_feature(enable = "avx512bw")]
    pub unsafe fn weigh(sums: &[i16], weights: &[i16]) -> i32 {
        // SAFETY: the array is as long as the vector.
        let load = |lanes: &[i16; 32]| unsafe { _mm512_loadu_si512(lanes.as_ptr().cast()) };
        let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ONE as i16));
        let mut total = zero;
        for (sums, weights) in sums.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(load(sums), zero), one);
            let weighed = _mm512_mullo_epi16(clipped, load(weights));
            total = _mm512_add_epi32(total, _mm512_madd_epi16(weighed, clipped));
        }
        _mm512_reduce_add_epi32(total)
    }
}

/// Arm has no wider vectors to choose.
#[cfg(target_arch = "aarch64")]
mod wide {
    pub use super::vector::{NAME, update, weigh};

    pub fn is_available() -> bool {
        false
    }
}

#[cfg(target_arch = "aarch64")]
mod vector {
    use std::arch::aarch64::*;

    use super::{Block, Input, ONE};

    pub const NAME: &str = "neon";

    #[inline]
    pub fn is_available() -> bool {
        std::arch::is_aarch64_feature_detected!("neon")
    }

    /// Does nothing, because stable Rust has no prefetch intrinsic for Arm.
    pub fn prefetch(_place: *const i8) {}

    /// Returns a bit for each flag. One multiplication gathers eight of them.
    #[inline(always)]
    pub fn signs(flags: &[i8; 16]) -> u32 {
        let all = u128::from_le_bytes(flags.map(|flag| flag as u8 & 1));
        let gathered = |eight: u64| (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        gathered(all as u64) | gathered((all >> 64) as u64) << 8
    }

    #[target_feature(enable = "neon")]
    pub unsafe fn run<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "neon")]
    pub unsafe fn update(
        sums: &mut [i16],
        before: Option<&[i16]>,
        rows: &[Block],
        entries: &[Input],
    ) {
        super::update::<2>(sums, before, rows, entries);
    }

    #[target_feature(enable = "neon")]
    pub unsafe fn weigh(sums: &[i16], weights: &[i16]) -> i32 {
        // SAFETY: the array is as long as the vector.
        let load = |lanes: &[i16; 8]| unsafe { vld1q_s16(lanes.as_ptr()) };
        let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(ONE as i16));
        let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
        for (sums, weights) in sums.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let clipped = vminq_s16(vmaxq_s16(load(sums), zero), one);
            let weighed = vmulq_s16(clipped, load(weights));
            low = vmlal_s16(low, vget_low_s16(weighed), vget_low_s16(clipped));
            high = vmlal_high_s16(high, weighed, clipped);
        }
        vaddvq_s32(vaddq_s32(low, high))
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("kibitz runs where ONNX Runtime does: on x86-64 and on 64-bit Arm");
