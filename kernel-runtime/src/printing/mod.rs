//! `println!` and its kin in kernels.
//!
//! A launch that can print ends before it returns, on every backend, and its own thread writes the
//! output. So nothing is left to lose at exit, and `cargo test` captures it with the right test.

mod limit;
mod macros;
mod on_cpu;
mod transcript;

pub(crate) use limit::Limit;
pub(crate) use on_cpu::Printer;
pub(crate) use transcript::Transcript;

pub(crate) mod private {
    pub use super::Outlet;
    pub use super::macros::*;
    pub use super::on_cpu::print_from_kernel;
}

use std::cell::Cell;

/// Where text goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outlet {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

impl Outlet {
    /// Only the standard macros write to what `cargo test` captures.
    fn write(self, text: impl std::fmt::Display) {
        match self {
            Self::Stdout => print!("{text}"),
            Self::Stderr => eprint!("{text}"),
        }
    }
}

thread_local!(static IS_MUTED: Cell<bool> = const { Cell::new(false) });

/// Discards what the kernels that `launches` runs from this thread print.
pub(crate) fn muted<T>(launches: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_MUTED.set(self.0);
        }
    }
    let _restore = Restore(IS_MUTED.replace(true));
    launches()
}
