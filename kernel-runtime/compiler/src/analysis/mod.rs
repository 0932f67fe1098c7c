//! Questions about a whole kernel's IR, and the one late pass that needs their answers.

pub mod abandoned;
pub mod atomics;
pub mod checks;
pub mod oversized;
pub mod spinning;
