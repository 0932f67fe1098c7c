//! Turns a kernel's panic into a value, in silence. Only a panic hook can learn its location.

use super::position;
use crate::executor::CpuKernel;
use crate::{KernelPanic, Location};
use kernel_support::lock;
use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

static INSTALLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The file, line and column of this thread's latest panic in a kernel.
    static SITE: Cell<Option<(String, u32, u32)>> = const { Cell::new(None) };
}

/// Lives in the hook, to notice when the program replaces the hook with its own.
struct Installed;

impl Drop for Installed {
    fn drop(&mut self) {
        INSTALLED.store(false, Release);
    }
}

/// Puts a hook in front of the program's, which goes on receiving every panic outside a kernel.
pub(super) fn install_hook() {
    static INSTALLING: Mutex<()> = Mutex::new(());
    // A panic that aborts has to be printed, and a thread that is panicking may not set a hook.
    if cfg!(panic = "abort") || INSTALLED.load(Acquire) || std::thread::panicking() {
        return;
    }
    let _alone = lock(&INSTALLING);
    if INSTALLED.load(Acquire) {
        return;
    }
    let (previous, installed) = (panic::take_hook(), Installed);
    panic::set_hook(Box::new(move |info| {
        let _ = &installed;
        if !position::in_kernel() {
            return previous(info);
        }
        let site = info.location().map(|at| (at.file().to_owned(), at.line(), at.column()));
        let _ = SITE.try_with(|latest| latest.set(site));
    }));
    INSTALLED.store(true, Release);
}

#[inline(always)]
pub(super) fn catch<R>(
    kernel: &'static CpuKernel,
    run: impl FnOnce() -> R,
) -> Result<R, Box<KernelPanic>> {
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| describe(kernel, &*payload))
}

#[cold]
pub(super) fn describe(kernel: &'static CpuKernel, payload: &(dyn Any + Send)) -> Box<KernelPanic> {
    let site = SITE.try_with(Cell::take).ok().flatten();
    let location = match &site {
        Some((file, line, column)) => Location { file, line: *line, column: *column },
        None => {
            // The program took the hook away and kept it, so the next launch sets another.
            INSTALLED.store(false, Release);
            kernel.location
        }
    };
    let [block, thread] =
        [position::block_idx(), position::thread_idx()].map(|axes| axes.map(|index| index as u32));
    Box::new(KernelPanic::new(kernel.name, message(payload).into(), location, block, thread))
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic with no message")
}
