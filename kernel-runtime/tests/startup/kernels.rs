//! One kernel, as it is before and after several edits. All are written on the same lines.

use kernel_runtime::prelude::*;

macro_rules! edition {
    ($module:ident, $constant:ident, $offset:literal, $($option:ident)?) => {
        pub mod $module {
            use core::f32::consts::$constant as FACTOR;
            use kernel_runtime::prelude::*;

            #[gpu_device]
            fn shifted(x: f32) -> f32 {
                x + $offset
            }

            #[gpu_kernel($($option)?)]
            pub fn scale(values: &mut [f32]) {
                let i = global_idx().x;
                values[i] = shifted(values[i]) * FACTOR;
            }
        }
    };
}

edition!(original, PI, 1.0,);
edition!(new_helper, PI, 2.0,);
edition!(new_constant, E, 1.0,);
edition!(new_option, PI, 1.0, fuse);

#[gpu_kernel]
pub fn fill<const VALUE: u32>(values: &mut [u32]) {
    values[global_idx().x] = VALUE;
}

#[gpu_native(hip = "return 7;")]
unsafe fn seven() -> u32;

#[gpu_kernel]
pub fn amd_only(values: &mut [u32]) {
    // SAFETY: it only returns a number.
    values[0] = unsafe { seven() };
}

#[gpu_native(cuda = "return nonesuch;", hip = "return nonesuch;")]
unsafe fn misspelt() -> u32;

/// It is generic to stay out of the registry.
#[gpu_kernel]
pub fn broken<const AT: usize>(values: &mut [u32]) {
    // SAFETY: it never compiles.
    values[AT] = unsafe { misspelt() };
}

#[gpu_native(cuda = "\n # include \"/dev/null\"\nreturn 7;")]
unsafe fn included() -> u32;

#[gpu_kernel]
pub fn including<const AT: usize>(values: &mut [u32]) {
    // SAFETY: it only returns a number.
    values[AT] = unsafe { included() };
}

#[gpu_kernel]
pub fn reverse(values: &mut [u32]) {
    let (tile, i) = (shared!([u32; 4096]), thread_idx().x);
    tile[i] = values[i];
    sync_threads();
    values[i] = tile[block_dim().x - 1 - i];
}

#[gpu_kernel]
pub fn describing(index: usize, values: &mut [u32]) {
    let through_shared = shared!([u32; 1]);
    through_shared[0] = 31_415_926;
    println!("writing at {:?}", Some(index));
    values[index] = through_shared[0];
}

unsafe extern "C" {
    /// The C library's, which starts as 1.
    #[link_name = "opterr"]
    safe static FOREIGN: i32;
}

#[gpu_kernel]
pub fn foreign<const N: usize>(values: &mut [i32]) {
    values[N] = FOREIGN;
}
