//! A user's shared library, which `linking` builds with link-time optimisation.

use kernel_runtime::prelude::*;

#[gpu_kernel]
fn double(values: &mut [u64]) {
    values[global_idx().x] *= 2;
}

fn run() -> kernel_runtime::Result<u64> {
    let device = Device::best()?;
    let mut values = device.zeros(3)?;
    // Nothing names this kernel of another crate, so only the registry can have kept it.
    let count = kernel_runtime::find_kernel("count")?;
    count.launch(&device, 1, 3, &mut [(&mut values).into()])?;
    launch!(library::fill, 1, 1, (9, &mut values[..1]))?;
    launch!(double, 1, 3, (&mut values,))?;
    Ok(values.to_vec()?.iter().fold(0, |digits, value| digits * 100 + value))
}

/// The results, two decimal digits each.
#[unsafe(no_mangle)]
pub extern "C" fn plugin_run() -> u64 {
    run().unwrap()
}
