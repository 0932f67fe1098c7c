use kernel_runtime::prelude::*;

const fn squares() -> [u32; 512] {
    let (mut table, mut i) = ([0; 512], 0);
    while i < 512 {
        table[i] = (i * i) as u32;
        i += 1;
    }
    table
}

const SQUARES: [u32; 512] = squares();
static PRIMES: &[u16] = &[2, 3, 5, 7, 11];
const ROWS: [&[i8]; 3] = [&[], &[-128], &[1, 2, 3]];

#[gpu_device]
fn square(index: usize) -> &'static u32 {
    &SQUARES[index]
}

#[gpu_device]
fn tables(seed: u64) -> u64 {
    let i = seed as usize;
    let (row, text) = (ROWS[i % 3], b"GPU");
    let first = if let [first, ..] = row { *first as i64 + 128 } else { 0 };
    (SQUARES[i % 600] + square(i % 512)) as u64
        + PRIMES[i % 5] as u64
        + first as u64
        + text[i % 3] as u64
}

#[gpu_kernel]
fn look_up(index: usize, out: &mut [u32]) {
    out[0] = SQUARES[index] + square(index + 1) + SQUARES[index + 2];
}

#[test]
fn a_large_table_is_emitted_once() {
    let source = kernel!(look_up).source(Backend::Cuda).unwrap();
    assert_eq!(source.matches("261121u").count(), 1, "{source}");
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Material {
    tint: (u8, f32),
    rough: Option<u128>,
    letter: char,
}

#[gpu_device]
impl Material {
    const PLAIN: Self = Self { tint: (1, 0.5), rough: None, letter: '√' };

    fn darken(&mut self) -> u8 {
        self.tint.0 += 1;
        self.tint.0
    }
}

const MATERIALS: [Material; 2] =
    [Material::PLAIN, Material { rough: Some(u128::MAX - 5), ..Material::PLAIN }];

#[gpu_device]
#[allow(const_item_mutation)]
fn aggregates(seed: u64) -> u64 {
    let Material { tint, rough, letter } = MATERIALS[seed as usize % 2];
    // Each use of a constant is a fresh copy.
    let changed = Material::PLAIN.darken() + MATERIALS[1].darken() + Material::PLAIN.tint.0;
    let rough = if let Some(rough) = rough { (rough >> 100) as u64 } else { 3 };
    (tint.1 * 8.0) as u64 + rough + letter as u64 + changed as u64
}

#[gpu_device]
fn floats_are_exact(seed: u64) -> u64 {
    const TINY: f32 = f32::MIN_POSITIVE / 8.0;
    const EDGES: [f64; 6] = [f64::MAX, 5e-324, -0.0, f64::NEG_INFINITY, f64::NAN, 0.1];
    let edge = EDGES[seed as usize % 6];
    let tests = [
        TINY * 8.0 == f32::MIN_POSITIVE,
        edge > 0.0,
        1.0 / edge < 0.0,
        edge == edge,
        edge + 0.2 == 0.30000000000000004,
        16_777_217.0_f32 == 16_777_216.0,
        1.000_000_059_604_644_8_f32 > 1.0,
        1e-45_f32 > 0.0,
    ];
    let mut bits = 0;
    for i in 0..8 {
        bits = bits * 2 + tests[i] as u64;
    }
    bits
}

#[gpu_device]
fn worked_out_by_the_host(seed: u64) -> u64 {
    const LOCAL: usize = 2 * 3;
    let profile = if cfg!(debug_assertions) { 1 } else { 2 };
    seed % 2 + const { LOCAL as u64 * 7 } + profile + line!() as u64 + u64::BITS as u64
}

#[gpu_device]
fn ranges_start_afresh(seed: u64) -> u64 {
    const DIGITS: std::ops::RangeInclusive<u64> = 3..=9;
    struct Window(std::ops::RangeInclusive<u64>);
    const WINDOWS: [Window; 2] = [Window(DIGITS), Window(20..=29)];
    let mut rest = WINDOWS[seed as usize % 2].0.clone();
    let skipped = rest.nth(seed as usize % 4).unwrap() + rest.next().unwrap();
    const REST: std::ops::RangeInclusive<u64> = 5..=9;
    let skipped = skipped + matches!(rest, REST) as u64 * 50;
    skipped + DIGITS.map(|digit| digit * digit).sum::<u64>() * 100 + rest.sum::<u64>() * 100_000
}

agrees_with_rustc!(constants: ranges_start_afresh, tables, aggregates, floats_are_exact, worked_out_by_the_host);
