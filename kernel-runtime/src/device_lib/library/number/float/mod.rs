//! The methods of floats.

pub mod elementary;
pub mod exact;
