//! What NVRTC makes of proved code.

use crate::common::disassembly;
use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
struct Layer<'a> {
    weights: View2<'a, f32>,
    bias: Option<&'a [f32]>,
}

#[gpu_kernel]
fn dense(layer: Layer, x: &[f32], y: &mut [f32]) {
    for row in grid_stride(y.len()) {
        y[row] = layer.bias.and_then(|bias| bias.get(row)).copied().unwrap_or(0.0);
        sync_threads();
        let weights = layer.weights.row(row);
        y[row] += weights.iter().zip(x).map(|(weight, x)| weight * x).sum::<f32>();
    }
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn inputs_are_loaded_through_the_read_only_cache() {
    let code = disassembly(kernel!(dense));
    let loads = || code.lines().filter(|line| line.contains(" LDG") || line.contains(" LD."));
    assert!(loads().count() > 3, "{code}");
    assert_eq!(
        loads().filter(|load| !load.contains(".CONSTANT")).count(),
        1,
        "only `y` is written: {code}"
    );
    assert!(!code.contains("ATOM"), "nothing can panic: {code}");
}
