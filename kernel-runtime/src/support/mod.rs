//! Small tools that know nothing of GPUs.

pub(crate) mod append_map;
pub(crate) mod deep_stack;
pub(crate) mod digest;
pub(crate) mod record;
pub(crate) mod setting;
