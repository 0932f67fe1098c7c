//! The compiler's one error.

/// Why a kernel has no C++ source, as a whole message.
#[derive(Debug)]
pub struct Refusal(pub String);
