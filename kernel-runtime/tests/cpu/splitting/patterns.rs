//! What a pattern binds, and what its bindings borrow.

use super::harness::{BLOCKS, SHAPES, compare, kernels, number};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

kernels! {
    CpuPath::Split, &SHAPES;

    #[allow(non_snake_case)]
    fn a_binding_with_a_capital(x: &[u32], out: &mut [u32]) {
        let N = 3;
        out[number()] = N;
        let Some(N @ 1..) = x.get(number()).copied() else { return };
        sync_threads();
        out[number()] = N;
    }

    fn the_rest_of_a_shared_array(x: &[u32], out: &mut [u32]) {
        let [_, rest @ ..] = shared!([u32; 4]) else { return };
        sync_threads();
        out[number()] = x[rest.len()];
    }
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_borrow_of_a_temporary_slice(x: &[u32], out: &mut [u32]) {
        let tile = shared!([u32; 128]);
        let (ref before, _) = tile.split_at(x[number()] as usize % 128);
        sync_threads();
        out[number()] = before.len() as u32;
    }
}

#[test]
fn a_borrow_of_a_parameter() {
    #[gpu_kernel]
    #[allow(clippy::toplevel_ref_arg)]
    fn count(ref mut start: u32, out: &mut [u32]) {
        *start += 1;
        out[number()] = *start;
        sync_threads();
    }
    compare(kernel!(count), CpuPath::Coroutines, &SHAPES, &|shape, _, out| {
        launch!(count, BLOCKS, shape, (1, out))
    });
}
