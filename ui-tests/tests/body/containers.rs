use kernel_runtime::prelude::*;

#[gpu_device]
trait Repeat {
    fn repeat(&self, times: usize) -> usize {
        times
    }
}

#[gpu_device]
impl Repeat for [u32] {}

// Rust calls the slice's own `repeat`, so the trait's must not stand in for it.
#[gpu_device]
fn hidden_by_a_method_of_slices(values: &[u32]) {
    values.repeat(2);
}

#[gpu_device]
fn lacks_a_method(values: &mut [u32]) {
    values.sort_by_cached_key(u32::clone);
}

#[gpu_device]
struct Key(u32);

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.0 / 2 == other.0 / 2
    }
}

#[gpu_device]
#[derive(PartialEq)]
struct Entry(Key);

#[gpu_device]
fn compares_an_unmarked_field(a: Entry, b: Entry) -> bool {
    a == b
}

fn main() {}
