//! The time to a kernel's first launch, by where its code comes from.
//!
//! Each sample is a new process, timed from before it asks for a device. The compiler is the real
//! NVRTC, and the driver does nothing, so that a GPU's own start stays out of the figures.

use std::path::{Path, PathBuf};
use std::{env, fs};

use benches::Result;
use benches::peer::this_program;
use kernel_runtime::prelude::*;
use kernel_runtime::{Export, Kernel, Precompile};

use crate::null_driver;
use crate::session::{Session, Target, time};

/// Tells a child what to time.
const TASK: &str = "STARTUP_TASK";
const KERNELS: usize = 16;

#[gpu_kernel]
fn smooth<const RADIUS: usize>(input: &[f32], output: &mut [f32]) {
    for i in grid_stride(output.len()) {
        let window = &input[i.saturating_sub(RADIUS)..input.len().min(i + RADIUS + 1)];
        output[i] = window.iter().sum::<f32>() / window.len() as f32;
    }
}

type Launch = fn(&Buffer<f32>, &mut Buffer<f32>) -> kernel_runtime::Result<()>;

macro_rules! instances {
    ($($radius:literal)*) => {[$((
        kernel!(smooth::<$radius>),
        |input, output| launch!(smooth::<$radius>, 4, 256, (input, output)),
    )),*]};
}

const INSTANCES: [(Kernel, Launch); KERNELS] = instances!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

/// Prints the milliseconds that a task takes for each kernel.
fn child(task: &str) -> Result {
    let (action, count) = task.split_once(' ').ok_or("a task has two words")?;
    let instances = &INSTANCES[..count.parse()?];
    let chosen = || Precompile::of(instances.iter().map(|(kernel, _)| *kernel));
    let seconds = time(|| {
        match action {
            "export" => return Ok(chosen().export(["sm_90"])?.write("kernels.bin")?),
            "serial" => return Ok(chosen().threads(1).load(&Device::best()?)?),
            "parallel" => return Ok(chosen().load(&Device::best()?)?),
            // SAFETY: this program wrote it.
            "shipped" => unsafe { Export::read("kernels.bin")?.install() },
            _ => {}
        }
        let device = Device::best()?;
        let (input, mut output) = (device.zeros(1000)?, device.zeros(1000)?);
        Ok(instances.iter().try_for_each(|(_, launch)| launch(&input, &mut output))?)
    })?;
    let has_compiler = fs::read_to_string("/proc/self/maps")?.contains("libnvrtc");
    if has_compiler && ["warm", "shipped"].contains(&action) {
        return Err(format!("a {action} start loaded NVRTC").into());
    }
    println!("{}", seconds * 1e3 / instances.len() as f64);
    Ok(())
}

struct Machine<'a> {
    folder: &'a Path,
    driver: PathBuf,
}

impl Machine<'_> {
    fn sample(&self, action: &str, count: usize, cache: &str) -> Result<f64> {
        let mut child = this_program()?;
        child.args(["--child", "startup"]).current_dir(self.folder);
        child.env(TASK, format!("{action} {count}")).env("GPU_KERNEL_CACHE_DIR", cache);
        child.env("GPU_KERNEL_BACKENDS", "cuda").env("GPU_KERNEL_CUDA_DRIVER", &self.driver);
        let output = child.output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr)
                .trim_start_matches("error: ")
                .into());
        }
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }

    fn cold(&self, count: usize) -> Result<f64> {
        let empty = tempfile::tempdir_in(self.folder)?;
        self.sample("cold", count, &empty.path().to_string_lossy())
    }

    /// Adds entries under keys that nothing asks for.
    fn crowd(&self, cache: &str, entries: usize) -> Result {
        let folder =
            self.folder.join(cache).read_dir()?.next().ok_or("the cache is empty")??.path();
        for key in 0..entries {
            fs::write(folder.join(format!("{key:032x}.kernel")), [0; 4096])?;
        }
        Ok(())
    }
}

pub fn run(session: &mut Session) -> Result {
    if let Ok(task) = env::var(TASK) {
        return child(&task);
    }
    let (folder, libraries) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let machine = Machine { folder: folder.path(), driver: null_driver::write(libraries.path())? };
    let (count, others) = session.size((KERNELS, 5000), (2, 50));
    machine.sample("cold", count, "warm")?;
    machine.sample("cold", count, "crowded")?;
    machine.crowd("crowded", others)?;
    machine.sample("export", count, "off")?;

    session.heading(&format!("First launches of {count} kernels, µs for each"), "limit");
    let warm = session.in_turns(
        21,
        || machine.sample("warm", count, "warm"),
        || machine.sample("warm", count, "crowded"),
    )?;
    let [shipped, alone] = session.in_turns(
        21,
        || machine.sample("shipped", count, "off"),
        || machine.sample("warm", 1, "warm"),
    )?;
    let crowded = format!("warm, among {others} entries");
    let rows =
        [("warm", warm[0], 200.0), (&crowded, warm[1], 200.0), ("from an export", shipped, 1e3)];
    for (label, time, limit) in rows {
        session.row(label, [time * 1e3, limit], Some(Target::AtMost(1.0)));
    }

    session.heading("A whole start, ms", "cold");
    let cold = session.in_turns(3, || machine.cold(1), || machine.cold(count))?;
    session.row("warm, one kernel", [alone, cold[0]], None);
    session.row(
        &format!("warm, {count} kernels"),
        [warm[0], cold[1]].map(|ms| ms * count as f64),
        None,
    );

    let cores = std::thread::available_parallelism()?;
    session.heading(&format!("Precompiling {count} kernels, ms"), "1 thread");
    let times = session.in_turns(
        3,
        || machine.sample("parallel", count, "off"),
        || machine.sample("serial", count, "off"),
    )?;
    session.row(&format!("on {cores} threads"), times.map(|ms| ms * count as f64), None);
    Ok(())
}
