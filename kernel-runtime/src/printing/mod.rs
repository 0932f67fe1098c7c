//! `println!` and its kin in kernels.
//!
//! A launch that can print ends before it returns, on every backend, and its own thread writes the
//! output. So nothing is left to lose at exit, and `cargo test` captures it with the right test.

mod limit;
mod transcript;

pub(crate) use limit::Limit;
pub(crate) use transcript::Transcript;

use kernel_compiler::abi::Outlet;
use std::cell::Cell;

/// Only the standard macros write to what `cargo test` captures.
pub(crate) fn write(outlet: Outlet, text: impl std::fmt::Display) {
    match outlet {
        Outlet::Stdout => print!("{text}"),
        Outlet::Stderr => eprint!("{text}"),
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
