//! Where ROCm needs special care: in hipRTC's real machine code, and on the emulator.

mod disassembly;
mod division;
mod gamma;
mod panics;
mod pinned_atomics;
mod releases;
