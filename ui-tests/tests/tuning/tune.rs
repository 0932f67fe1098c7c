use kernel_runtime::prelude::*;

#[gpu_kernel]
fn idle<const N: usize>() {}

const TILES: [usize; 2] = [8, 16];

fn syntax(device: &Device) {
    let _ = tune!(device, block in [32, 64] => launch!(idle::<1>, 1, block, ()));
    let _ = tune!(device, 1, block = [32, 64] => launch!(idle::<1>, 1, block, ()));
    let _ = tune!(device, 1, block in [32, 64], launch!(idle::<1>, 1, block, ()));
    let _ = tune!(device, 1, if true => launch!(idle::<1>, 1, 32, ()));
    let _ = tune!(device, 1, const N in TILES => launch!(idle::<N>, 1, 32, ()));
    let _ = tune!(device, 1, const (M, N) in [(1, 2), 3] => launch!(idle::<N>, 1, M, ()));
}

fn types(device: &Device) {
    let _ = tune!(device, 1.5, block in [32, 64] => launch!(idle::<1>, 1, block, ()));
    let _ = tune!(device, 1, block in [32, 64] => {
        let _ = launch!(idle::<1>, 1, block, ());
    });
    let _ = tune!(device, 1, const N in [1, 2] => launch!(idle::<N>, 1, "32", ()));
}

fn main() {}
