//! The emulator refuses what the real libraries refuse, and exposes what they would let pass by luck.

mod captures;
mod client;
mod compiler;
mod contexts;
mod cooperation;
mod faults;
mod graphs;
mod kernels;
mod memory;
mod pools;
mod streams;
