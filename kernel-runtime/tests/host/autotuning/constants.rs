//! Marked parameters keep their meaning, and become constants in the source.

use crate::common::{AMD, NVIDIA, assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Variant};

#[gpu_device]
#[derive(Clone, Copy)]
enum Shift {
    None,
    By(i16),
}

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Style {
    flip: bool,
    taps: [u16; 2],
    wide: u128,
    shift: Shift,
}

#[gpu_kernel]
fn mixed(
    plain: u8,
    #[specialize] scale: f32,
    #[specialise] style: Style,
    #[specialize] grid: View2<u32>,
    #[specialize] extra: Option<&[u32]>,
    #[specialize] mut last: i8,
    out: &mut [u64],
) {
    last -= 1;
    let shift = if let Shift::By(by) = style.shift { by } else { 0 };
    out[0] = u64::from(scale.to_bits());
    out[1] = u64::from(style.taps[usize::from(style.flip)]) + (style.wide >> 100) as u64;
    out[2] = (i64::from(shift) + i64::from(last) + i64::from(plain)) as u64;
    out[3] = u64::from(grid[(grid.rows() - 1, 0)]);
    out[4] = if let Some(extra) = extra { extra.len() as u64 } else { 99 };
}

const STYLE: Style = Style { flip: true, taps: [5, 7], wide: 3 << 100, shift: Shift::By(-9) };

fn variant_of_mixed() -> Variant {
    let (cells, mut out) = (device().zeros(6).unwrap(), device().zeros(5).unwrap());
    let grid = cells.view((2, 3)).unwrap();
    variant!(mixed, 1, 1, (1, -0.0, STYLE, grid, Some(&cells), -4, &mut out)).unwrap()
}

#[test]
fn every_kind_of_marked_value_gives_what_it_would_unmarked() {
    let cells = device().upload(&[10, 11, 12, 13, 14, 15]).unwrap();
    let mut out = device().zeros(5).unwrap();
    let (wide, tall) = (cells.view((2, 3)).unwrap(), cells.view((3, 2)).unwrap());
    for plain in [20, 30] {
        launch!(mixed, 1, 1, (plain, -0.0, STYLE, wide, Some(&cells), -4, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [1 << 31, 10, u64::from(plain) - 14, 13, 6]);
    }
    let (style, nan) = (Style { flip: false, shift: Shift::None, ..STYLE }, 0x7fc0_1234);
    launch!(mixed, 1, 1, (1, f32::from_bits(nan), style, tall, None, 3, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [nan.into(), 8, 3, 14, 99]);
}

#[gpu_kernel]
fn pick(#[specialize] index: usize, x: &mut [u32]) {
    assert!(index != 9, "nine is refused");
    x[index] = 1;
}

#[test]
fn each_variant_reports_its_own_panic() {
    let mut x = device().zeros::<u32>(4).unwrap();
    let mut panic_at =
        |index| failure(launch!(pick, 1, 1, (index, &mut x))).panic().unwrap().clone();
    let (bounds, refusal) = (panic_at(7), panic_at(9));
    assert_eq!(bounds.message, "index out of bounds: the len is 4 but the index is 7");
    assert_eq!((&*refusal.message, refusal.line), ("nine is refused", bounds.line - 1));
    assert_eq!(panic_at(7), bounds);
}

#[gpu_kernel]
fn filter(#[specialize] taps: [i32; 500], #[specialize] divisor: i32, x: &mut [i32]) {
    x[0] = taps[x[0] as usize] / divisor;
}

fn taps() -> [i32; 500] {
    std::array::from_fn(|at| i32::MIN + at as i32)
}

#[test]
fn a_large_constant_can_be_indexed_and_one_that_must_panic_does() {
    let run = |at, divisor| {
        let mut x = device().upload(&[at]).unwrap();
        launch!(filter, 1, 1, (taps(), divisor, &mut x)).and_then(|()| x.get(0))
    };
    assert_eq!(run(499, -1).unwrap(), i32::MAX - 498);
    assert_mentions(&run(0, -1).unwrap_err(), &["attempt to divide with overflow"]);
    assert_mentions(&run(7, 0).unwrap_err(), &["attempt to divide by zero"]);
}

#[gpu_kernel]
fn shift(by: usize, from: &[u32], to: &mut [u32]) {
    to[global_idx().x] = from[global_idx().x + by];
}

#[test]
fn a_launch_that_differs_from_the_last_only_in_a_number_is_checked_again() {
    let (from, mut to) = (device().upload(&[1, 2, 3]).unwrap(), device().zeros(2).unwrap());
    for (by, len) in [(2, 3), (1, 2)] {
        launch!(shift, 1, 2, (1, &from, &mut to)).unwrap();
        assert_eq!(to.to_vec().unwrap(), [2, 3]);
        let error = failure(launch!(shift, 1, 2, (by, &from[..len], &mut to)));
        assert_mentions(&error, &[&format!("the len is {len} but the index is {len}")]);
        to.clear_poison();
    }
}

#[gpu_kernel]
fn never_launched(#[specialize] n: usize, unmarked: usize, #[specialize] x: &mut [usize]) {
    x[global_idx().x] = n * unmarked;
}

#[test]
fn a_variant_shows_its_constants_and_looking_uses_none_up() {
    let mut x = device().zeros(96).unwrap();
    for n in 7_654_300..7_654_320 {
        let variant = variant!(never_launched, cover(96), 48, (n, 1_234_567, &mut x)).unwrap();
        let constants = format!("block_dim() = (48, 1, 1), n = {n}, x.len() = 96");
        assert_eq!(variant.to_string(), format!("never_launched with {constants}"));
        let source = variant.source(Backend::Cuda).unwrap();
        assert_mentions(&source, &[&n.to_string(), "__launch_bounds__(48)"]);
        assert!(!source.contains("1234567"), "{source}");
    }
    assert_eq!(x.to_vec().unwrap(), [0; 96]);
    let nothing = variant!(never_launched, 0, 48, (1, 1, &mut x)).unwrap_err();
    assert_eq!(nothing.kind(), ErrorKind::InvalidLaunch);
}

#[test]
fn a_variant_names_each_part_of_a_value() {
    assert_mentions(
        &variant_of_mixed(),
        &[
            "scale = -0.0, style.flip = true, style.taps[0] = 5, style.taps[1] = 7",
            "style.shift.By.0 = -9, grid.extents[0] = 2, grid.extents[1] = 3",
            "extra.Some.0.len() = 6, last = -4",
        ],
    );
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn a_variant_compiles_with_both_compilers() {
    for arch in [NVIDIA.0, AMD.0] {
        let (special, general) = (variant_of_mixed().compile(arch), kernel!(mixed).compile(arch));
        assert_ne!(special.unwrap().binary(), general.unwrap().binary());
        let mut x = device().zeros(1).unwrap();
        variant!(filter, 1, 1, (taps(), 0, &mut x)).unwrap().compile(arch).unwrap();
    }
}
