//! The CPU backend's split copy of a kernel, against `Checked`, which runs the body as written.

mod arithmetic;
mod atomics;
mod collectives;
mod control;
mod endless;
mod expected;
mod fallbacks;
mod harness;
mod impostors;
mod locals;
mod names;
mod neighbours;
mod operands;
mod ownership;
mod panics;
mod patterns;
mod statements;
mod variables;
