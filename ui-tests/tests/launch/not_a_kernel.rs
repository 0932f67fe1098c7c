use kernel_runtime::prelude::*;

fn plain(_count: u32) {}

fn fill(out: &mut [f32]) {
    out.fill(1.0);
}

fn run(mut y: Buffer<f32>) -> kernel_runtime::Result<()> {
    launch!(plain, 1, 32, (7,))?;
    launch!(fill, 1, 32, (&mut y,))?;
    launch!(missing, 1, 32, ())?;
    launch!("plain", 1, 32, (7,))
}

fn main() {
    kernel!(plain);
}
