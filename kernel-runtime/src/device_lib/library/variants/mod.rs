//! `core`'s enums of outcomes: `Option`, `Result` and `ControlFlow`.

mod control_flow;
mod nested;
mod option;
mod result;

/// The traits that hold their inherent methods.
pub mod twins {
    pub use super::control_flow::ControlFlowTwins as _;
    pub use super::nested::{
        OptionOfMutTwins as _, OptionOfOptionTwins as _, OptionOfPairTwins as _,
        OptionOfRefTwins as _, OptionOfResultTwins as _, ResultOfMutTwins as _,
        ResultOfOptionTwins as _, ResultOfRefTwins as _, ResultOfResultTwins as _,
    };
    pub use super::option::{MissingOptionTwins as _, OptionTwins as _};
    pub use super::result::ResultTwins as _;
}
