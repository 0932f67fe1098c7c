//! What a kernel asks of a device, which is known without lowering anything.

use super::describe::{Function, Need};
use super::linker::Linker;

/// The sum of the needs of every function that a kernel reaches.
#[derive(Default)]
pub(crate) struct Needs {
    /// Whether its threads may wait for each other.
    pub cooperates: bool,
    /// Whether its loops may have to notice that another thread has panicked.
    pub reads_atomics: bool,
}

impl Needs {
    pub fn of(kernel: &Function) -> Self {
        Linker::reaching(kernel).needs
    }

    pub(super) fn add(&mut self, need: Need) {
        match need {
            Need::Cooperation => self.cooperates = true,
            Need::AtomicRead => self.reads_atomics = true,
        }
    }
}
