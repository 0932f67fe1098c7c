//! From a kernel's description to code on a GPU: which variant a launch gets, its C++, and its
//! machine code.

mod listing;
pub(crate) mod machine_code;
mod subject;
mod variants;

pub(crate) use listing::{Listing, Source};
pub(crate) use subject::Subject;
pub(crate) use variants::{Demand, Loaded, Residency, Runnable, Variants};
