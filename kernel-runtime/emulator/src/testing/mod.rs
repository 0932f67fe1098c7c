//! What tests call. This half is linked into the test, and shares no state with the shared library.

mod copy;
mod environment;
mod library;
mod rerun;

pub use copy::LibraryCopy;
pub use environment::Emulator;
pub use library::{calls_to, counters, inject, library_path};
pub use rerun::{rerun_checked, rerun_suite};
