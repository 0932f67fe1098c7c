use kernel_runtime::prelude::*;

#[gpu_kernel]
fn mistakes(count: u32, out: &mut [f32]) {
    let (me, mut sum) = (thread_idx().x, 0.0);
    for k in (me..count).step_by(32) {
        sum += out[k];
    }
    sync_threads();
    if me < count {
        out[me] = warp::shuffle_down(sum, count);
    }
}

#[gpu_kernel]
fn unchangeable(out: &mut [f32]) {
    let sum = out[thread_idx().x];
    sum += block::sum(sum);
    out[0] = sum;
}

fn main() {}
