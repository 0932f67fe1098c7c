//! `From`, `Into`, `TryFrom` and `TryInto`.

pub mod calls;
mod errors;
mod fallible;
mod infallible;

pub use fallible::{TryFromTwin, TryIntoTwin};
pub use infallible::{FromTwin, IntoTwin};

pub mod twins {
    pub use super::calls::{FromCall as _, IntoCall as _, TryFromCall as _, TryIntoCall as _};
}
