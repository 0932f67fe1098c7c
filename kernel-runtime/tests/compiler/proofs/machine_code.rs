//! What NVRTC makes of proved code.

use crate::common::{device, disassembly};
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

#[gpu_kernel]
fn swap_pairs(x: &[[f32; 4]], y: &mut [[f32; 4]]) {
    for i in grid_stride(y.len()) {
        let [a, b, c, d] = x[i];
        y[i] = [b, a, d, c];
    }
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn an_element_of_16_bytes_takes_one_load() {
    let code = disassembly(kernel!(swap_pairs));
    let accesses = || code.lines().filter(|line| line.contains(" LDG") || line.contains(" STG"));
    assert!(
        accesses().all(|line| line.contains("LDG.E.128.CONSTANT") || line.contains("STG.E.128")),
        "{code}"
    );
    assert!(accesses().count() >= 2, "{code}");
}

#[test]
fn such_an_element_may_still_lie_anywhere() {
    let numbers = device().upload(&[0.0_f32, 1.0, 2.0, 3.0, 4.0]).unwrap();
    let mut y = device().zeros(1).unwrap();
    for (start, expected) in [(0, [1.0, 0.0, 3.0, 2.0]), (1, [2.0, 1.0, 4.0, 3.0])] {
        let x = numbers[start..start + 4].cast::<[f32; 4]>().unwrap();
        launch!(swap_pairs, 1, 1, (x, &mut y)).unwrap();
        assert_eq!(y.to_vec().unwrap(), [expected]);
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
