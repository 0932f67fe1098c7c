//! A user's program, which `machine` starts with a list of things to do. It prints its log.

use std::f32::consts::{E, PI};

use kernel_runtime::prelude::*;
use kernel_runtime::{Export, Kernel, Precompile, Result};

use crate::kernels::*;
use crate::moved;

pub const STEPS: &str = "STARTUP_TEST_STEPS";

struct Printer;

impl log::Log for Printer {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        println!("{}: {}", record.level(), record.args());
    }

    fn flush(&self) {}
}

fn edition(name: &str) -> Kernel {
    match name {
        "original" => kernel!(original::scale),
        "moved" => kernel!(moved::scale),
        "including" => kernel!(including::<0>),
        "broken" => kernel!(broken::<0>),
        _ => panic!("no kernel is called {name}"),
    }
}

fn launch(name: &str, threads: usize) -> Result<()> {
    let device = Device::best()?;
    let mut values = device.upload(&[1.0_f32; 4])?;
    let (launched, expected) = match name {
        "original" => (launch!(original::scale, 1, threads, (&mut values,)), 2.0 * PI),
        "moved" => (launch!(moved::scale, 1, threads, (&mut values,)), 2.0 * PI),
        "new_helper" => (launch!(new_helper::scale, 1, threads, (&mut values,)), 3.0 * PI),
        "new_constant" => (launch!(new_constant::scale, 1, threads, (&mut values,)), 2.0 * E),
        "new_option" => (launch!(new_option::scale, 1, threads, (&mut values,)), 2.0 * PI),
        _ => panic!("no kernel is called {name}"),
    };
    launched?;
    assert_eq!(values.to_vec()?, [expected; 4]);
    println!("ran on {}", device.backend());
    Ok(())
}

fn describe(index: usize) -> Result<()> {
    let mut values = Device::best()?.zeros(4)?;
    launch!(describing, 1, 1, (index, &mut values))?;
    println!("gave {:?}", values.to_vec()?);
    Ok(())
}

fn step(words: &[&str]) -> Result<()> {
    match *words {
        ["launch", name] => launch(name, 4)?,
        ["describe", index] => describe(index.parse().unwrap())?,
        ["foresee"] => {
            let mut values = Device::best()?.zeros(4)?;
            println!("{}", kernel_runtime::variant!(describing, 1, 1, (3, &mut values))?);
        }
        ["foreign"] => {
            let mut values = Device::best()?.zeros(1)?;
            launch!(foreign::<0>, 1, 1, (&mut values,))?;
            println!("gave {:?}", values.to_vec()?);
        }
        ["overrun", name] => launch(name, 5)?,
        ["compile", name, arch] => println!("{:?}", edition(name).compile(arch)?),
        ["precompile"] => {
            Precompile::all().and(device_wide::kernels::<f32>()).load(&Device::best()?)?
        }
        ["precompile", name] => Precompile::of([edition(name)]).load(&Device::best()?)?,
        ["export", ref archs @ ..] => {
            Precompile::of([edition("original")]).export(archs)?.write("out/kernels.bin")?;
        }
        ["export-variant", arch] => {
            let mut values = Device::select(&[Backend::Cpu])?.zeros(4)?;
            let variant = kernel_runtime::variant!(original::scale, 1, 4, (&mut values,))?;
            Precompile::of([]).and_variants([variant]).export([arch])?.write("out/kernels.bin")?;
        }
        // SAFETY: this program wrote it.
        ["install"] => unsafe { Export::read("out/kernels.bin")?.install() },
        ["doctor"] => println!("{}", kernel_runtime::doctor()),
        _ => panic!("cannot {words:?}"),
    }
    Ok(())
}

/// As a test of its own, it checks the kernel that the others rely on.
#[test]
fn main() {
    let Ok(steps) = std::env::var(STEPS) else { return launch("original", 4).unwrap() };
    log::set_logger(&Printer).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let mut steps = steps.split(", ").map(|words| words.split(' ').collect::<Vec<_>>());
    let outcome = steps.try_for_each(|words| step(&words));
    let libraries = std::fs::read_to_string("/proc/self/maps").unwrap();
    if ["libnvrtc", "libhiprtc", "libamd_comgr"].iter().any(|name| libraries.contains(name)) {
        println!("the compiler is loaded");
    }
    outcome.unwrap();
}
