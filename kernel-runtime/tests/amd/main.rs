//! What hipRTC gets wrong when left to itself, read from its real machine code.

mod disassembly;
mod division;
mod gamma;
mod panics;
