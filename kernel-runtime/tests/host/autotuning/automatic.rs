//! `auto_block()`.

use crate::common::{assert_mentions, device};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Extent};

#[gpu_kernel]
fn visit(counts: ViewMut3<u32>) {
    let at = global_idx();
    if at.z < counts.layers() && at.y < counts.rows() && at.x < counts.columns() {
        counts[(at.z, at.y, at.x)] += 1;
    }
}

#[gpu_kernel(max_threads = 96)]
fn narrow() {}

#[gpu_kernel]
fn idle() {}

#[test]
fn it_covers_each_point_once_in_any_number_of_dimensions() {
    for (x, y, z) in [(1000, 1, 1), (67, 35, 1), (3, 5, 70), (0, 4, 4)] {
        let mut counts = device().zeros(x * y * z).unwrap();
        let view = counts.view_mut((z, y, x)).unwrap();
        launch!(visit, cover(&view), auto_block(), (view,)).unwrap();
        assert_eq!(counts.to_vec().unwrap(), vec![1; x * y * z]);
    }
}

pub fn block_for(extent: impl Extent) -> String {
    let variant = variant!(idle, cover(extent), auto_block(), ()).unwrap().to_string();
    variant.split_once(" = ").unwrap().1.to_owned()
}

#[test]
fn it_suits_the_extent_and_the_kernels_bound() {
    let warp = device().warp_size();
    assert_eq!(block_for(1 << 24), "(256, 1, 1)");
    assert_eq!(block_for(100), format!("({warp}, 1, 1)"));
    assert_eq!(block_for((4096, 4096)), format!("({warp}, {}, 1)", 256 / warp));
    assert_eq!(block_for((2, 1 << 20)), "(2, 128, 1)");
    // Any shorter block would need more of them along y than a grid can have.
    assert_eq!(block_for((64, 8_000_000)), "(2, 128, 1)");
    let bounded = variant!(narrow, cover(1 << 24), auto_block(), ()).unwrap().to_string();
    assert!(["(96, 1, 1)", "(64, 1, 1)"].iter().any(|it| bounded.ends_with(it)), "{bounded}");
}

#[test]
fn it_needs_a_grid_that_counts_threads() {
    let error = launch!(idle, 10, auto_block(), ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert_mentions(&error, &["auto_block()", "cover(extent)"]);
}
