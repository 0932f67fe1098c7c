//! What `launch!` is built on: the types of a launch's sizes and arguments.

mod block;
pub mod call;
mod chunks;
mod dynamic;
mod grid;
pub mod lent;
pub mod literal;
mod parameter;
mod submit;
mod target;
mod view;

pub use block::{Block, auto_block, with_shared_bytes};
pub use call::{Call, Launch};
pub use dynamic::Arg;
pub use grid::{Cover, Domain, Extent, Grid, cover};
pub use lent::Lent;
pub use parameter::KernelParameter;
pub use target::Target;
