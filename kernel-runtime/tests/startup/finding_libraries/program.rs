//! A user's program, which `machine` builds with `panic = "abort"`.
//!
//! It runs a kernel and prints the backend, or compiles it for the architecture in its argument.

use kernel_runtime::prelude::*;

const _: () = assert!(cfg!(panic = "abort"));

#[gpu_kernel]
fn double(values: &mut [f32]) {
    let i = global_idx().x;
    values[i] *= 2.0;
}

fn main() -> kernel_runtime::Result<()> {
    if let Some(arch) = std::env::args().nth(1) {
        assert!(kernel!(double).compile(&arch)?.binary().starts_with(b"\x7fELF"));
        println!("compiled");
        return Ok(());
    }
    let device = Device::best()?;
    // A second choice must not bring a second warning.
    assert_eq!(Device::best()?, device);
    let mut values = device.upload(&[1.5, 21.0])?;
    launch!(double, 1, 2, (&mut values,))?;
    assert_eq!(values.to_vec()?, [3.0, 42.0]);
    println!("{}", device.backend());
    Ok(())
}
