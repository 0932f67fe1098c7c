use kernel_runtime::prelude::*;

#[gpu_kernel]
fn heap(values: Vec<f32>, name: String, label: &str) {}

#[gpu_kernel]
fn references(scale: &f32, total: &mut f32, buffer: &Buffer<f32>, table: &'static [f32]) {}

#[gpu_kernel]
fn anonymous(function: impl Fn(f32) -> f32, values: impl ReadSlice<f32>) {}

fn main() {
    let _ = launch!(heap, 1, 32, (vec![1.0], String::new(), "label"));
}
