//! What a kernel asks of a device, which is known without lowering anything.

use super::describe::{Function, Need};
use super::linker::Linker;

/// The sum of the needs of every function that a kernel reaches.
#[derive(Default)]
pub(crate) struct Needs {
    /// Whether its threads may wait for each other.
    pub cooperates: bool,
}

impl Needs {
    pub fn of(kernel: &Function) -> Self {
        Linker::reaching(kernel).needs
    }

    pub(super) fn add(&mut self, need: Need) {
        match need {
            Need::Cooperation => self.cooperates = true,
        }
    }
}
