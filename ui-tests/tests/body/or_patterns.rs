use kernel_runtime::prelude::*;

#[gpu_device]
fn at_two_depths(left: Option<(u32, u32)>, right: (u32, u32)) -> u32 {
    match (left, right) {
        (Some((a, _) | (_, a)), (b, _) | (_, b)) if a != b => a,
        _ => 0,
    }
}

#[gpu_device]
fn in_a_slice(pairs: &[(u32, u32)]) -> u32 {
    match *pairs {
        [.., (a, _) | (_, a), (b, _) | (_, b)] if a != b => a,
        _ => 0,
    }
}

fn main() {}
