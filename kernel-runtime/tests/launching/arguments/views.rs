//! Views with two and three dimensions.

use super::{upload, zeros};
use crate::common::{assert_mentions, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Kernel};

#[gpu_kernel]
pub fn transpose<T>(from: View2<T>, to: ViewMut2<T>) {
    let (row, column) = (global_idx().y, global_idx().x);
    if row < from.rows() && column < from.columns() {
        to[(column, row)] = from[(row, column)];
    }
}

pub fn instances() -> Vec<Kernel> {
    vec![kernel!(transpose::<u8>)]
}

#[test]
fn rows_come_first() {
    let (from, mut to) = (upload(&[1_u8, 2, 3, 4, 5, 6]), zeros(6));
    let (rows, columns) = (from.view((2, 3)).unwrap(), to.view_mut((3, 2)).unwrap());
    launch!(transpose, 1, (4, 4), (rows, columns)).unwrap();
    assert_eq!(to.to_vec().unwrap(), [1, 4, 2, 5, 3, 6]);
}

#[gpu_kernel]
fn note_grid(grid: &mut [[usize; 3]]) {
    if global_idx().x + global_idx().y + global_idx().z == 0 {
        grid[0] = [grid_dim().x, grid_dim().y, grid_dim().z];
    }
}

#[test]
fn a_grid_covers_a_view_with_its_columns_along_x() {
    let (from, mut to) = (upload(&[1_u8, 2, 3, 4, 5, 6]), zeros(6));
    let (rows, columns) = (from.view((1, 6)).unwrap(), to.view_mut((6, 1)).unwrap());
    launch!(transpose, cover(rows), (2, 1), (rows, columns)).unwrap();
    assert_eq!(to.to_vec().unwrap(), [1, 2, 3, 4, 5, 6]);

    let grid_of = |grid| {
        let mut noted = zeros(1);
        launch!(note_grid, grid, (2, 1, 1), (&mut noted,)).unwrap();
        noted.get(0).unwrap()
    };
    let mut cells = zeros::<f32>(42);
    assert_eq!(grid_of(cover(cells.view((6, 7)).unwrap())), [4, 6, 1]);
    let volume = cells.view_mut((2, 3, 7)).unwrap();
    assert_eq!(grid_of(cover(&volume)), [4, 3, 2]);
    assert_eq!(grid_of(cover(zeros::<f32>(0).view((0, 5)).unwrap())), [0; 3]);
}

#[gpu_device]
fn add_layer(volume: View3<u32>, z: usize, sums: &ViewMut2<'_, u32>) {
    let (rows, columns) = sums.shape();
    for y in 0..rows {
        for x in 0..columns {
            sums[(y, x)] += volume[(z, y, x)];
        }
    }
}

#[gpu_kernel]
fn flatten(volume: View3<u32>, sums: ViewMut2<u32>, copy: Option<ViewMut3<u32>>) {
    for z in 0..volume.layers() {
        add_layer(volume, z, &sums);
    }
    let last = sums.row(1);
    last[0] += 100;
    sums.as_slice()[0] += volume.as_slice()[1];
    if let Some(copy) = copy {
        copy[(1, 0, 2)] = sums[(0, 0)];
    }
}

#[test]
fn helpers_take_views() {
    let (volume, mut sums, mut copy) = (upload(&(0..24).collect::<Vec<_>>()), zeros(6), zeros(6));
    let (volume, into) = (volume.view((4, 2, 3)).unwrap(), copy.view_mut((2, 1, 3)).ok());
    launch!(flatten, 1, 1, (volume, sums.view_mut((2, 3)).unwrap(), into)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [37, 40, 44, 148, 52, 56]);
    assert_eq!(copy.to_vec().unwrap(), [0, 0, 0, 0, 0, 37]);
}

#[test]
fn the_host_can_call_those_helpers() {
    let mut sums = [10, 20];
    let cells = ViewMut2::new(DeviceCell::from_mut_slice(&mut sums), (1, 2)).unwrap();
    add_layer(View3::new(&[1, 2, 3, 4], (2, 1, 2)).unwrap(), 1, &cells);
    assert_eq!(sums, [13, 24]);
}

const PROBE_LINE: u32 = line!() + 3;
#[gpu_kernel]
fn probe(from: View3<u8>, at: [usize; 5], to: ViewMut2<u8>) {
    to[(at[3], at[4])] = from[(at[0], at[1], at[2])];
}

#[test]
fn each_dimension_is_checked() {
    let (from, mut to) = (zeros(24), zeros(30));
    // Each but the last would be inside the buffer as a flat index.
    for (at, message) in [
        ([0, 3, 0, 0, 0], "3 rows but the row is 3"),
        ([0, 0, 4, 0, 0], "4 columns but the column is 4"),
        ([0, 0, 0, 0, 7], "6 columns but the column is 7"),
        ([0, 0, 0, 1 << 63, 0], "5 rows but the row is 9223372036854775808"),
        ([2, 0, 0, 0, 0], "2 layers but the layer is 2"),
    ] {
        let (from, to) = (from.view((2, 3, 4)).unwrap(), to.view_mut((5, 6)).unwrap());
        let error = failure(launch!(probe, 1, 1, (from, at, to)));
        let panic = error.panic().unwrap();
        assert_eq!(panic.message, format!("index out of bounds: the view has {message}"));
        assert_eq!((panic.file.as_str(), panic.line), (file!(), PROBE_LINE));
    }
}

#[test]
fn the_flat_index_is_not_checked_again() {
    #[gpu_kernel]
    fn gather(from: View3<u8>, at: &[usize], to: ViewMut2<u8>) {
        to[(at[3], at[4])] = from[(at[0], at[1], at[2])];
    }
    let source = kernel!(gather).source(Backend::Cuda).unwrap();
    let sites = source.matches("panic.site = ").count() - source.matches("panic.site = 0").count();
    assert_eq!(sites, 5, "{source}");
}

#[test]
fn a_shape_must_match_its_buffer() {
    let mut buffer = zeros::<f32>(6);
    let error = buffer.view((2, 4)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidShape);
    assert_mentions(&error, &["cannot view 6 elements as 2 × 4: that shape holds 8"]);
    assert_mentions(&buffer.view_mut((1, 2, 2)).unwrap_err(), &["holds 4"]);
    // The product wraps around to 6.
    assert_mentions(&buffer.view(((1 << 63) + 3, 2)).unwrap_err(), &["more than `usize::MAX`"]);
    assert!(zeros::<f32>(0).view((0, 5)).is_ok());
}
