//! Compiling ahead of a launch: at start-up, or into a file that a program ships.

mod export;
mod file;
pub(crate) mod parallel;
mod precompile;

pub use export::Export;
pub use parallel::Progress;
pub use precompile::Precompile;
