//! Functions with no mark, which hide the prelude's and leave its twins in sight.

use kernel_runtime::prelude::*;
use kernel_runtime::{CpuPath, Dim3};

fn thread_idx() -> Dim3 {
    Dim3 { x: 7 - kernel_runtime::prelude::thread_idx().x, y: 0, z: 0 }
}

fn sync_threads() {}

#[gpu_kernel]
fn position(out: &mut [usize]) {
    let at = thread_idx().x;
    out[global_idx().x] = block::sum(at) + at;
}

#[gpu_kernel]
fn barrier(out: &mut [usize]) {
    if global_idx().x < 5 {
        sync_threads();
    }
    out[global_idx().x] = 35 - global_idx().x;
}

#[test]
fn only_the_cpu_runs_them_and_as_they_are_written() {
    macro_rules! check {
        ($($kernel:ident: $name:literal),*) => {$(
            let mut out = Device::select(&[Backend::Cpu]).unwrap().zeros(8).unwrap();
            launch!($kernel, 1, 8, (&mut out,)).unwrap();
            assert_eq!(out.to_vec().unwrap(), Vec::from_iter((28..36).rev()));
            assert_eq!(kernel!($kernel).cpu_path(), Some(CpuPath::Coroutines));
            let message = crate::refusals::refusal(kernel!($kernel));
            assert!(message.contains(concat!($name, "` cannot be called from GPU")), "{message}");
        )*};
    }
    check!(position: "thread_idx", barrier: "sync_threads");
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Own;

impl std::ops::Deref for Own {
    type Target = Dim3;

    fn deref(&self) -> &Dim3 {
        const PLACES: [Dim3; 2] = [Dim3 { x: 0, y: 0, z: 0 }, Dim3 { x: 1, y: 0, z: 0 }];
        &PLACES[global_idx().x % 2]
    }
}

#[test]
fn a_deref_is_not_taken_to_be_the_same_for_all_threads() {
    #[gpu_kernel]
    fn parity(out: &mut [usize]) {
        let own = Own;
        let odd = own.x;
        out[global_idx().x] = block::sum(odd) + odd;
    }
    let mut out = Device::select(&[Backend::Cpu]).unwrap().zeros(4).unwrap();
    launch!(parity, 1, 4, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [2, 3, 2, 3]);
    assert_eq!(kernel!(parity).cpu_path(), Some(CpuPath::Coroutines));
}
