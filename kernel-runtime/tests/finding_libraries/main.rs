//! What a program does on machines whose GPU libraries are missing, odd or in odd places.
//!
//! The GPUs here are the emulator's. The ignored tests use the vendors' real libraries.
#![cfg(target_os = "linux")]

mod choosing;
mod machine;
mod package;
mod places;
mod real_libraries;
mod versions;
