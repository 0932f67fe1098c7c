//! How a program gets its machine code: finding the vendors' libraries, the disk cache,
//! precompiling, exports, and the reports.
//!
//! The GPUs here are the emulator's. The ignored tests use the vendors' real compilers.
#![cfg(target_os = "linux")]

mod cache;
mod exports;
mod finding_libraries;
mod kernels;
mod machine;
mod moved;
mod precompiling;
mod program;
mod real_compilers;
mod reports;
mod stored_programs;
