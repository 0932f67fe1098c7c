//! Runs deeply recursive code on a large stack, whatever its caller has.
//!
//! It stays on the calling thread. Starting another and waiting for it would cost two trips through
//! the scheduler, which on a busy machine take longer than compiling a kernel does.

use corosensei::stack::DefaultStack;
use kernel_support::lock;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

/// Only the pages that are touched cost memory.
const STACK_BYTES: usize = 64 << 20;

/// One is kept, so that its pages need not be faulted in again.
static SPARE: Mutex<Option<DefaultStack>> = Mutex::new(None);

/// Gives `None` if `work` panics, and fails if there is no room for a stack.
pub(crate) fn run<T>(work: impl FnOnce() -> T) -> io::Result<Option<T>> {
    let (mut work, mut result) = (Some(work), None);
    switch(&mut || result = work.take().map(|work| work()))?;
    Ok(result)
}

/// It is not generic, so that it is compiled once.
fn switch(work: &mut dyn FnMut()) -> io::Result<()> {
    let spare = lock(&SPARE).take();
    let mut stack = spare.map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)?;
    _ = corosensei::on_stack(&mut stack, || panic::catch_unwind(AssertUnwindSafe(work)));
    *lock(&SPARE) = Some(stack);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    fn descend(levels: usize) -> usize {
        let frame = black_box([1_u8; 1 << 16]);
        if levels == 0 { 0 } else { descend(levels - 1) + usize::from(black_box(&frame)[0]) }
    }

    #[test]
    fn it_outgrows_a_threads_stack_and_survives_a_panic() {
        assert_eq!(super::run::<()>(|| panic!("on purpose")).unwrap(), None);
        assert_eq!(super::run(|| descend(200)).unwrap(), Some(200));
    }
}
