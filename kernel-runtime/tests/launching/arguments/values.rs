//! Values, whose form on a GPU is not the host's.

use super::zeros;
use kernel_runtime::Kernel;
use kernel_runtime::prelude::*;
use std::marker::PhantomData;

#[gpu_device]
#[derive(Clone, Copy)]
struct Padded {
    small: u8,
    wide: u128,
    flag: bool,
    letter: char,
    half: i16,
}

#[gpu_device]
#[derive(Clone, Copy)]
enum Figure {
    Point,
    Circle { radius: f32 },
    Row(u8, [u16; 3], Option<u64>),
}

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(i8)]
enum Level {
    Low = -3,
    High = 100,
}

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(u8, u32);

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Quad(u8);

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Nothing;

#[gpu_device]
#[derive(Clone, Copy)]
struct Pair<A, B> {
    first: A,
    gap: (Nothing, [u64; 0], PhantomData<A>),
    second: B,
}

#[gpu_device]
fn weigh(figure: Figure) -> u64 {
    match figure {
        Figure::Point => 1,
        Figure::Circle { radius } => radius as u64,
        Figure::Row(a, [b, _, c], Some(d)) => a as u64 + b as u64 + c as u64 + d,
        Figure::Row(..) => 2,
    }
}

#[gpu_kernel]
fn records(byte: u8, padded: Padded, figures: [Figure; 4], level: Level, out: &mut [u64]) {
    out[0] = byte as u64;
    out[1] = padded.small as u64;
    out[2] = (padded.wide >> 64) as u64;
    out[3] = padded.wide as u64;
    out[4] = padded.flag as u64;
    out[5] = padded.letter as u64;
    out[6] = padded.half as u64;
    out[7] = level as i8 as u64;
    for i in 0..4 {
        out[8 + i] = weigh(figures[i]);
    }
}

#[test]
fn padded_structs_and_enums() {
    let mut out = zeros(12);
    let padded = Padded { small: 2, wide: (3 << 64) + 4, flag: true, letter: '😀', half: -2 };
    let row = |last| Figure::Row(1, [10, 0, 100], last);
    let figures = [Figure::Point, Figure::Circle { radius: 7.0 }, row(Some(1 << 40)), row(None)];
    for (level, number) in [(Level::Low, u64::MAX - 2), (Level::High, 100)] {
        launch!(records, 1, 1, (9, padded, figures, level, &mut out)).unwrap();
        let expected = [9, 2, 3, 4, 1, 0x1F600, u64::MAX - 1, number, 1, 7, (1 << 40) + 111, 2];
        assert_eq!(out.to_vec().unwrap(), expected);
    }
}

#[gpu_kernel]
fn aligned(
    (first, ()): (u8, ()),
    _: Nothing,
    line: Line,
    between: bool,
    quad: Quad,
    nested: Option<(u8, [Line; 2])>,
    result: Result<u16, char>,
    out: &mut [u32],
) {
    let Some((byte, [_, last])) = nested else { return };
    let Err(letter) = result else { return };
    out[0] = first as u32 + line.0 as u32 + line.1;
    out[1] = between as u32 + quad.0 as u32;
    out[2] = byte as u32 + last.0 as u32 + last.1;
    out[3] = letter as u32;
}

#[test]
fn aligned_and_empty_types_keep_their_neighbours_in_place() {
    let mut out = zeros(4);
    let nested = Some((3, [Line(0, 0), Line(30, 300)]));
    launch!(
        aligned,
        1,
        1,
        ((1, ()), Nothing, Line(10, 100), true, Quad(20), nested, Err('a'), &mut out)
    )
    .unwrap();
    assert_eq!(out.to_vec().unwrap(), [111, 21, 333, 97]);
}

#[gpu_kernel]
fn second<A: Copy, B: Copy>(pair: Pair<A, B>, out: &mut [B]) {
    out[0] = pair.second;
}

pub fn instances() -> Vec<Kernel> {
    vec![kernel!(second::<u8, f64>), kernel!(second::<Line, i128>)]
}

#[test]
fn generic_structs_infer_from_their_literals() {
    let (mut floats, mut wide) = (zeros(1), zeros(1));
    let (first, line) = (1_u8, Line(1, 2));
    launch!(
        second,
        1,
        1,
        (Pair { first, gap: (Nothing, [], PhantomData), second: 2.5 }, &mut floats)
    )
    .unwrap();
    let base = Pair { first: line, gap: (Nothing, [], PhantomData), second: 0 };
    launch!(second, 1, 1, (Pair { second: i128::MIN + 1, ..base }, &mut wide)).unwrap();
    assert_eq!((floats.to_vec().unwrap()[0], wide.to_vec().unwrap()[0]), (2.5, i128::MIN + 1));
}

#[gpu_kernel]
fn one_figure(figure: Option<Figure>, out: &mut [u64]) {
    if let Some(figure) = figure {
        out[0] += weigh(figure);
    }
}

#[test]
fn literals_of_variants_stay_values() {
    use Figure::Circle;
    let (mut out, radius) = (zeros(1), 4.0);
    launch!(one_figure, 1, 1, (Some(Figure::Circle { radius }), &mut out)).unwrap();
    launch!(one_figure, 1, 1, (Some(Circle { radius: f32::from(3_u8) }), &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [7]);
}
