//! The product of fragments: `mma.sync`, or the same sums from shuffles.

use super::LANES;
use super::checks::check_lanes;
use super::fragment::{Accumulator, FragmentA, FragmentB};
use super::tile::{MatrixElement, SLOTS, lane};
use crate::{executor, warp};
use kernel_macros::gpu_library;

#[gpu_library(real)]
impl<const M: usize, const N: usize> Accumulator<M, N> {
    /// Adds the matrix product `a × b`.
    ///
    /// Products are summed in at least the precision of `f32`. The order and the rounding of those
    /// additions depend on the device, so the last bits may too.
    ///
    /// # Panics
    /// If any of the 32 threads is absent.
    #[inline(always)]
    #[track_caller]
    pub fn add_product<T: MatrixElement, const K: usize>(
        &mut self,
        a: &FragmentA<T, M, K>,
        b: &FragmentB<T, K, N>,
    ) {
        check_lanes();
        #[unroll]
        for inner in 0..K {
            #[unroll]
            for down in 0..M {
                #[unroll]
                for across in 0..N {
                    let (a, b) = (a.tiles[down][inner].words, b.tiles[inner][across].words);
                    let sums = self.tiles[down][across].0;
                    self.tiles[down][across].0 = if has_tensor_cores() {
                        // SAFETY: all lanes are here.
                        unsafe { multiply_in_hardware(sums, a, b, T::IS_BF16) }
                    } else {
                        multiply::<T>(sums, a, b)
                    };
                }
            }
        }
    }
}

#[gpu_library(real)]
#[inline]
#[intrinsic(HasTensorCores)]
fn has_tensor_cores() -> bool {
    false
}

/// # Safety
/// [`has_tensor_cores`] holds, and all lanes are here.
#[gpu_library(real)]
#[inline]
#[intrinsic(MultiplyTiles)]
unsafe fn multiply_in_hardware(
    _sums: [f32; SLOTS],
    _a: [u32; 4],
    _b: [u32; 4],
    _is_bf16: bool,
) -> [f32; SLOTS] {
    unreachable!("the CPU has no tensor cores")
}

/// A lane's sums lie in two rows, which four lanes hold, and four columns, which eight lanes hold.
#[gpu_library(real)]
#[inline(never)]
#[track_caller]
fn multiply<T: MatrixElement>(mut sums: [f32; SLOTS], a: [u32; 4], b: [u32; 4]) -> [f32; SLOTS] {
    let lane = lane();
    #[unroll]
    for half in 0..2 {
        let rows = gather::<4>(join(a[2 * half], a[2 * half + 1]), lane / 4 * 4);
        let columns = gather::<8>(join(b[half], b[half + 2]), lane % 4 * 8);
        #[unroll]
        for pair in 0..4 {
            let row = widen::<T>(rows[pair]);
            let column = [widen::<T>(columns[pair]), widen::<T>(columns[pair + 4])];
            #[unroll]
            for slot in 0..SLOTS {
                let (x, y) = (row[slot / 2 % 2], column[slot % 2][slot / 4]);
                sums[slot] = sums[slot] + x[0] * y[0] + x[1] * y[1];
            }
        }
    }
    sums
}

#[gpu_library(real)]
#[inline]
fn join(low: u32, high: u32) -> u64 {
    low as u64 | (high as u64) << 32
}

/// The two pairs in a joined word.
#[gpu_library(real)]
#[inline]
fn widen<T: MatrixElement>(word: u64) -> [[f32; 2]; 2] {
    let at = |bit: u32| T::from_lower_half((word >> bit) as u32).to_sum();
    [[at(0), at(16)], [at(32), at(48)]]
}

/// The words of the `N` lanes from `first` on. On the CPU, one collective shows them all.
#[inline(always)]
#[track_caller]
fn gather<const N: usize>(word: u64, first: usize) -> [u64; N] {
    let met = executor::meet(LANES, word);
    let first = executor::lane() / LANES * LANES + first;
    std::array::from_fn(|offset| met.word(first + offset).unwrap_or(0))
}

#[gpu_library]
#[cooperates]
fn gather<const N: usize>(word: u64, first: usize) -> [u64; N] {
    std::array::from_fn(|offset| warp::part(LANES).shuffle(word, first + offset))
}
