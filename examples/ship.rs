//! Exports its kernels where there is a compiler, and runs them where there is only a driver.

use kernel_runtime::prelude::*;
use kernel_runtime::{Export, Precompile};

const USAGE: &str =
    "usage: ship export FILE ARCHITECTURE...   such as sm_80 sm_90 compute_90 gfx90a
       ship run [FILE]";

#[gpu_kernel]
fn square(values: &mut [u32]) {
    for i in grid_stride(values.len()) {
        values[i] *= values[i];
    }
}

fn export(file: &str, architectures: &[&str]) -> kernel_runtime::Result<()> {
    // Generic kernels are in no registry, and the device-wide sum is made of those.
    let kernels = Precompile::all().and(device_wide::kernels::<u32>());
    kernels.on_progress(|progress| eprintln!("{progress}")).export(architectures)?.write(file)
}

fn run(file: Option<&str>) -> kernel_runtime::Result<()> {
    if let Some(file) = file {
        // SAFETY: whoever names the file trusts it as they do this program.
        unsafe { Export::read(file)?.install() };
    }
    let device = Device::best()?;
    let mut values = device.upload(&Vec::from_iter(1..=100))?;
    launch!(square, 1, 128, (&mut values,))?;
    let total = device_wide::sum(&values)?.to_vec()?[0];
    assert_eq!(total, 338_350);
    println!("the first 100 squares come to {total} on {device}");
    Ok(())
}

fn main() -> kernel_runtime::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["export", file, ref architectures @ ..] => export(file, architectures),
        ["run", file] => run(Some(file)),
        [] | ["run"] => run(None),
        _ => {
            eprintln!("{USAGE}");
            std::process::exit(2)
        }
    }
}
