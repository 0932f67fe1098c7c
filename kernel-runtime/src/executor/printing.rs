//! Gathers what the CPU's threads print for the launching thread.

use crate::executor::CpuKernel;
use crate::printing::Transcript;
use kernel_compiler::abi::Outlet;
use kernel_support::lock;
use std::cell::Cell;
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

/// One launch's output, if its kernel can print.
pub(crate) struct Printer(Option<Box<Shared>>);

struct Shared {
    kernel: &'static CpuKernel,
    launcher: ThreadId,
    tried: AtomicU64,
    transcript: Mutex<Transcript>,
}

thread_local!(static CURRENT: Cell<*const Shared> = const { Cell::new(std::ptr::null()) });

/// While it lasts, this thread's prints go to a [`Printer`]. It must be dropped.
pub(crate) struct Entered<'a>(*const Shared, PhantomData<&'a Shared>);

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

impl Printer {
    #[inline]
    pub fn new(kernel: &'static CpuKernel) -> Self {
        Self(kernel.needs.prints.then(|| {
            let (launcher, transcript) = (thread::current().id(), Mutex::new(Transcript::new()));
            Box::new(Shared { kernel, launcher, tried: AtomicU64::new(0), transcript })
        }))
    }

    #[inline]
    pub fn enter(&self) -> Option<Entered<'_>> {
        Some(Entered(CURRENT.replace(self.0.as_deref()?), PhantomData))
    }

    /// Called on the launching thread, when the kernel has ended.
    #[inline]
    pub fn finish(self) {
        if let Some(shared) = self.0 {
            let transcript = shared.transcript.into_inner().unwrap_or_else(PoisonError::into_inner);
            let source = format_args!("kernel `{}`", shared.kernel.name);
            transcript.finish(source, shared.tried.into_inner());
        }
    }
}

/// What `print!` and its kin call in marked code. Outside a kernel, it is the standard macro.
#[cold]
pub fn print_from_kernel(outlet: Outlet, message: fmt::Arguments<'_>, end: &str) {
    // SAFETY: the pointer is set only while an `Entered` borrows its target.
    match unsafe { CURRENT.get().as_ref() } {
        Some(shared) => shared.print(outlet, format_args!("{message}{end}")),
        None => crate::printing::write(outlet, format_args!("{message}{end}")),
    }
}

impl Shared {
    fn print(&self, outlet: Outlet, message: fmt::Arguments<'_>) {
        self.tried.fetch_add(1, Relaxed);
        let Some(room) = self.transcript().room() else { return };
        // Formatting runs the user's code, which may print too, so it holds no lock.
        let mut bounded = Bounded { text: String::new(), room };
        if bounded.write_fmt(message).is_err() {
            return self.transcript().close();
        }
        let [x, y, z] = super::global_idx().map(|index| index as u64);
        let mut transcript = self.transcript();
        transcript.add([x, z << 32 | y], outlet, &bounded.text);
        if thread::current().id() == self.launcher {
            transcript.flush();
        }
    }

    fn transcript(&self) -> MutexGuard<'_, Transcript> {
        lock(&self.transcript)
    }
}

/// Stops the formatting of a huge slice early.
struct Bounded {
    text: String,
    room: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.checked_sub(text.len()).ok_or(fmt::Error)?;
        self.text.write_str(text)
    }
}
