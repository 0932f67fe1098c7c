//! Launches kernels that take `(data: &mut [u32], flags: &[Atomic<u32>])`, at both widths of warp.

use crate::common::assert_mentions;
use kernel_runtime::prelude::*;
use kernel_runtime::{Error, ErrorKind, Kernel, Result};

pub fn checked(warp_size: usize) -> Device {
    Device::select(&[Backend::Checked]).unwrap().with_warp_size(warp_size).unwrap()
}

type Launch = fn(&mut Buffer<u32>, &mut Buffer<u32>) -> Result<()>;

/// The contents of `data` afterwards.
pub fn outcomes(launch: Launch) -> [Result<Vec<u32>>; 2] {
    [32, 64].map(|warp_size| {
        let device = checked(warp_size);
        let (mut data, mut flags) = (device.zeros(4096)?, device.zeros(4096)?);
        launch(&mut data, &mut flags)?;
        data.to_vec()
    })
}

macro_rules! outcomes {
    ($kernel:ident, $grid:expr, $block:expr) => {
        $crate::checked::harness::outcomes(|data, flags| {
            launch!($kernel, $grid, $block, (data, flags))
        })
    };
}

/// A kernel with a planted bug, and a test that the report has these words and the right lines: the
/// one that ends in `// 1`, and then the one that ends in `// 2`, if any. `// 1 2` is both.
macro_rules! caught {
    ($grid:expr, $block:expr, $words:expr; fn $name:ident $($rest:tt)*) => {
        #[test]
        fn $name() {
            #[gpu_kernel]
            fn $name $($rest)*

            for outcome in outcomes!($name, $grid, $block) {
                let error = outcome.map(drop).expect_err("the bug should be found");
                $crate::checked::harness::assert_report(kernel!($name), &error, &$words);
            }
        }
    };
}

pub fn assert_report(kernel: Kernel, error: &Error, words: &[&str]) {
    assert_eq!(error.kind(), ErrorKind::Check, "{error}");
    assert_mentions(error, words);
    let start = kernel.location();
    let workspace = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let source = std::fs::read_to_string(workspace.join(start.file)).unwrap();
    let lines = source.lines().zip(1..).skip(start.line as usize);
    let body: Vec<(&str, u32)> = lines.take_while(|(line, _)| *line != "}").collect();
    let marked = |mark: &str| {
        let has_mark = |line: &str| {
            line.split_once(" // ")
                .is_some_and(|(_, marks)| marks.split(' ').any(|word| word == mark))
        };
        body.iter()
            .find(|(line, _)| has_mark(line))
            .map(|(_, number)| format!(" at {}:{number}:", start.file))
    };
    let expected: Vec<String> = ["1", "2"].into_iter().filter_map(marked).collect();
    let message = error.to_string();
    let events: Vec<&str> = message.lines().filter(|line| line.contains(" in block (")).collect();
    assert!(!events.is_empty() && events.len() == expected.len(), "{expected:?}: {error}");
    for (event, site) in events.iter().zip(&expected) {
        assert!(event.contains(site), "no {site:?} in {event:?}: {error}");
    }
}
