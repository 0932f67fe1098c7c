//! What is particular to the CPU backend.

use crate::common::{assert_mentions, cpu};
use kernel_emulator::Emulator;
use kernel_runtime::prelude::*;
use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[gpu_kernel]
fn divide(by: u32) {
    let _ = 42 / by;
}

/// Runs `body` in a process of its own, with its own panic hook, and gives its standard error.
fn alone(body: impl FnOnce()) -> Option<String> {
    let output = Emulator::cuda().isolate(body)?;
    Some(String::from_utf8(output.stderr).unwrap())
}

fn assert_panic_is_located() {
    let error = launch!(divide, 4, 4, (0,), device = cpu()).unwrap_err();
    assert_eq!(error.panic().unwrap().line, kernel!(divide).location().line + 1);
}

#[test]
fn a_kernels_panic_prints_nothing_and_the_hosts_still_does() {
    let stderr = alone(|| {
        assert_panic_is_located();
        panic::catch_unwind(|| panic!("on the host")).unwrap_err();
    });
    if let Some(stderr) = stderr {
        assert!(stderr.contains("on the host") && !stderr.contains("divide by zero"), "{stderr}");
    }
}

#[test]
fn the_programs_hook_hears_only_the_hosts_panics_whenever_it_is_set() {
    static HEARD: AtomicUsize = AtomicUsize::new(0);
    alone(|| {
        for round in 1..=2 {
            panic::set_hook(Box::new(|_| _ = HEARD.fetch_add(1, Relaxed)));
            assert_panic_is_located();
            panic::catch_unwind(|| panic!("on the host")).unwrap_err();
            assert_eq!(HEARD.load(Relaxed), round);
        }
    });
}

#[test]
fn the_largest_grid_gives_up_when_every_thread_panics() {
    let launched = launch!(divide, (i32::MAX, 65_535, 65_535), 1024, (0,), device = cpu());
    let error = launched.unwrap_err();
    assert_mentions(&error, &["divide by zero", "thread (0, 0, 0)"]);
}

#[test]
fn indices_have_no_value_outside_a_launch() {
    launch!(divide, 1, 1, (0,), device = cpu()).unwrap_err();
    let payload = panic::catch_unwind(|| thread_idx().x).unwrap_err();
    assert_mentions(payload.downcast_ref::<String>().unwrap(), &["thread_idx", "outside a kernel"]);
}
