//! A dense layer, `relu(weights × inputs)`, whose memory passes between two libraries and is never
//! copied: cudarc allocates the weights, our kernels run before and after, and cuBLAS multiplies.

mod bridge;

use bridge::Bridge;
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N;
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use kernel_runtime::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The side of each matrix. They are stored by columns, as cuBLAS has them.
const N: usize = 48;

/// Small whole numbers, so that sums in any order are exact.
#[gpu_device]
fn input(i: usize) -> f32 {
    (i % 7) as f32 - 3.0
}

#[gpu_kernel]
fn generate(inputs: &mut [f32]) {
    for i in grid_stride(inputs.len()) {
        inputs[i] = input(i);
    }
}

#[gpu_kernel]
fn relu(values: &mut [f32]) {
    for i in grid_stride(values.len()) {
        values[i] = values[i].max(0.0);
    }
}

fn multiply(
    bridge: &Bridge,
    blas: &CudaBlas,
    [a, b]: [&DeviceSlice<f32>; 2],
    product: &mut DeviceSlice<f32>,
) -> Result {
    assert_eq!([a.len(), b.len(), product.len()], [N * N; 3]);
    let (n, transa, transb) = (N as i32, CUBLAS_OP_N, CUBLAS_OP_N);
    let (alpha, beta) = (1.0, 0.0);
    let square = GemmConfig { transa, transb, m: n, n, k: n, alpha, lda: n, ldb: n, beta, ldc: n };
    // SAFETY: the matrices have that size, and `blas` works on the bridge's stream.
    unsafe {
        bridge.lend(a, |a| {
            bridge.lend(b, |b| bridge.lend_mut(product, |c| blas.gemm(square, a, b, c)))
        })????;
    }
    Ok(())
}

fn main() -> Result {
    // cudarc panics if a library is missing, so both are looked for first.
    let device = Device::select(&[Backend::Cuda])?;
    // SAFETY: loading cuBLAS has no conditions.
    if !unsafe { cudarc::cublas::sys::is_culib_present() } {
        return Err("found no cuBLAS: put the folder of libcublas.so on the library path".into());
    }
    let bridge = Bridge::new(&device)?;
    let blas = CudaBlas::new(bridge.theirs.clone())?;

    let on_host: Vec<_> = (0..N * N).map(|i| (i % 5) as f32 - 2.0).collect();
    let mut weights = bridge.adopt(bridge.theirs.clone_htod(&on_host)?)?;
    let (mut inputs, mut outputs) = (device.zeros(N * N)?, device.zeros(N * N)?);
    // These run on the default stream. Lending orders cuBLAS after them, and the last after it.
    launch!(relu, cover(N * N), 256, (&mut weights,))?;
    launch!(generate, cover(N * N), 256, (&mut inputs,))?;
    multiply(&bridge, &blas, [&weights, &inputs], &mut outputs)?;
    launch!(relu, cover(N * N), 256, (&mut outputs,))?;

    let term =
        |row: usize, column: usize, k: usize| on_host[k * N + row].max(0.0) * input(column * N + k);
    let expected = |i| (0..N).map(|k| term(i % N, i / N, k)).sum::<f32>().max(0.0);
    if !outputs.to_vec()?.into_iter().eq((0..N * N).map(expected)) {
        return Err("the result differs from the host's".into());
    }
    println!("cudarc, cuBLAS and three kernels shared their memory on {device}");
    Ok(())
}
