//! Questions about Rust as it is written, which every other layer asks.

mod attributes;
mod errors;
mod exprs;
mod macros;
mod paths;
mod patterns;
mod scope;
mod tokens;
mod types;
mod walk;

pub use attributes::*;
pub use errors::*;
pub use exprs::*;
pub use macros::*;
pub use paths::*;
pub use patterns::*;
pub use scope::*;
pub use tokens::*;
pub use types::*;
pub use walk::*;
