//! `cfg` attributes on marked items and inside them.

use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
enum Mode {
    #[cfg(any())]
    Absent(Missing),
    Plain,
    #[cfg(all())]
    Scaled {
        #[cfg(any())]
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

#[cfg(any())]
#[gpu_device]
fn add(#[cfg(all())] a: Missing) {}

#[gpu_device]
#[cfg(all())]
fn add(a: u64, #[cfg(any())] b: Missing) -> u64 {
    #[cfg(any())]
    let a = missing(b);
    #[cfg(all())]
    let a = a + 10;
    #[cfg(any())]
    {
        missing()
    }
    #[cfg(not(any()))]
    {
        a
    }
}

#[gpu_device]
fn conditions(seed: u64) -> u64 {
    let modes = [
        Mode::Plain,
        #[cfg(any())]
        Mode::Absent(0),
        Mode::Scaled { by: 3 },
    ];
    let value = match modes[seed as usize % 2] {
        #[cfg(any())]
        Mode::Absent(_) => 0,
        Mode::Plain => 1,
        Mode::Scaled { by } => by,
    };
    add(
        value,
        #[cfg(any())]
        0,
    ) * Mode::profile()
}

agrees_with_rustc!(inside_helpers: conditions);

#[gpu_kernel]
fn store(#[cfg(any())] unused: Missing, out: &mut [u32]) {
    #[cfg(any())]
    missing!();
    #[cfg(all())]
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
