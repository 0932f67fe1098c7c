//! The CPU time of release builds of three kernels, beside the same program in CubeCL.

use std::mem::MaybeUninit;

use benches::Result;

use super::Project;
use crate::session::{Session, Target};

const SOURCES: [&str; 2] =
    [include_str!("three_kernels.txt"), include_str!("three_kernels_in_cubecl.txt")];
/// Later releases download LLVM in a build script.
const CUBECL: &str = r#"cubecl = { version = "=0.10.0", features = ["cuda"] }"#;
/// Both programs have this line in a kernel.
const EDITED: &str = "y[i] += a * x[i]";

pub fn run(session: &mut Session) -> Result {
    session.heading("CPU time to build three kernels in release", "CubeCL");
    let projects = [Project::on_runtime()?, Project::on(CUBECL)?];
    let mut edits = 0;
    let mut build = |side: usize| {
        edits += 1;
        projects[side].write(&SOURCES[side].replace(EDITED, &format!("{EDITED} + {edits}.0")))?;
        let before = seconds_in_children()?;
        projects[side].cargo(&["build", "--release"])?;
        Ok(seconds_in_children()? - before)
    };
    session.row("from clean, s", [build(0)?, build(1)?], Some(Target::AtMost(0.35)));
    let times = session.in_rounds(3, 2, build)?;
    let times = [times[0] * 1e3, times[1] * 1e3];
    session.row("after an edit to a kernel, ms", times, Some(Target::AtMost(1.0 / 8.0)));
    Ok(())
}

/// The user and system time of all the processes that this one has waited for.
fn seconds_in_children() -> Result<f64> {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: it points to room for the result.
    if unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) } != 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    // SAFETY: the call succeeded, and so filled it.
    let usage = unsafe { usage.assume_init() };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
    Ok(seconds(usage.ru_utime) + seconds(usage.ru_stime))
}
