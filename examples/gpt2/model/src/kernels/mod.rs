//! The operations. Each file has a kernel, and the host function that launches it.

pub mod attention;
pub mod embedding;
pub mod layer_norm;
pub mod matmul;
pub mod pack;
pub mod sampling;
#[cfg(test)]
mod tests;

use kernel_runtime::prelude::*;

/// Whether it is worth timing a candidate in which `lanes` threads share one dot product.
///
/// A GPU wants neighbouring threads to read neighbouring memory, and a CPU wants each thread to
/// read in order. `Checked` looks for races in both.
fn suits(device: &Device, lanes: usize) -> bool {
    match device.backend() {
        Backend::Checked => true,
        Backend::Cpu => lanes == 1,
        _ => lanes > 1,
    }
}
