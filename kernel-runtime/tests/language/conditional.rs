//! `cfg` attributes on marked items and inside them.

use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
enum Mode {
    #[cfg(false)]
    Absent(Missing),
    Plain,
    #[cfg(true)]
    Scaled {
        #[cfg(false)]
        unused: Missing,
        by: u64,
    },
}

#[gpu_device]
impl Mode {
    #[cfg(debug_assertions)]
    fn profile() -> u64 {
        1
    }

    #[cfg(not(debug_assertions))]
    fn profile() -> u64 {
        2
    }
}

#[cfg(false)]
#[gpu_device]
fn add(#[cfg(true)] a: Missing) {}

#[gpu_device]
#[cfg(true)]
fn add(a: u64, #[cfg(false)] b: Missing) -> u64 {
    #[cfg(false)]
    let a = missing(b);
    #[cfg(true)]
    let a = a + 10;
    #[cfg(false)]
    {
        missing()
    }
    #[cfg(not(false))]
    {
        a
    }
}

#[gpu_device]
fn conditions(seed: u64) -> u64 {
    let modes = [
        Mode::Plain,
        #[cfg(false)]
        Mode::Absent(0),
        Mode::Scaled { by: 3 },
    ];
    let value = match modes[seed as usize % 2] {
        #[cfg(false)]
        Mode::Absent(_) => 0,
        Mode::Plain => 1,
        Mode::Scaled { by } => by,
    };
    add(
        value,
        #[cfg(false)]
        0,
    ) * Mode::profile()
}

#[gpu_device]
#[derive(Default)]
enum Fallback {
    #[cfg_attr(false, default)]
    Never,
    #[cfg_attr(true, default)]
    Always,
}

#[gpu_device]
fn conditional_attributes(mut seed: u64) -> u64 {
    #[cfg_attr(true, allow(unused), cfg(false))]
    {
        seed /= 2;
    }
    #[cfg_attr(false, cfg(false))]
    {
        seed ^= Fallback::default() as u64 + Fallback::Never as u64;
    }
    #[cfg_attr(true, unroll)]
    for _ in 0..2 {
        seed /= 3;
    }
    seed
}

agrees_with_rustc!(inside_helpers: conditions, conditional_attributes);

#[gpu_kernel]
fn store(#[cfg(false)] unused: Missing, out: &mut [u32]) {
    #[cfg(false)]
    missing!();
    #[cfg(true)]
    {
        out[0] = 4;
    }
}

#[test]
fn inside_kernels() {
    let mut out = Device::best().unwrap().zeros(1).unwrap();
    launch!(store, 1, 1, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [4]);
}
