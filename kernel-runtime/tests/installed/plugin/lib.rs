//! A user's shared library, which gives the dependency yet another name.
#![deny(warnings)]

use my_kernels::prelude::*;

#[gpu_kernel]
fn double(values: &mut [u64]) {
    values[global_idx().x] *= 2;
}

fn run() -> my_kernels::Result<()> {
    let device = Device::best()?;
    let mut values = device.zeros::<u64>(3)?;
    my_kernels::find_kernel("count")?.launch(&device, 1, 3, &mut [(&mut values).into()])?;
    launch!(library::fill, 1, 1, (9, &mut values[..1]))?;
    launch!(double, 1, 3, (&mut values,))?;
    println!("{}: {:?} {:?}", device.backend(), values.to_vec()?, library::measured(&device)?);
    Ok(())
}

/// It is called from C.
#[unsafe(no_mangle)]
pub extern "C" fn plugin_run() {
    run().unwrap();
}
