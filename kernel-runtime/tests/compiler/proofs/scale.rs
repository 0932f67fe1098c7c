//! Kernels that are large, or would be if each use of a value or a helper were followed.

use crate::common::{device, failure};
use kernel_runtime::prelude::*;

#[gpu_device]
fn four_times<T>(value: T, step: impl Fn(T) -> T) -> T {
    step(step(step(step(value))))
}

#[gpu_device]
fn sixty_four_times<T>(value: T, step: impl Fn(T) -> T) -> T {
    four_times(value, |it| four_times(it, |it| four_times(it, &step)))
}

#[test]
fn a_step_is_a_long_hash_of_an_argument() {
    #[gpu_kernel]
    fn hop(seed: usize, y: &mut [u32]) {
        let mut at = 0;
        while at < y.len() {
            y[at] = 1;
            at += sixty_four_times(seed, |it| it ^ (it >> 3));
        }
    }
    let mut y = device().zeros(5).unwrap();
    launch!(hop, 1, 1, (2, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [1, 0, 1, 0, 1]);
}

#[test]
fn a_condition_is_built_of_earlier_ones() {
    #[gpu_kernel]
    fn mark(x: &[u32], y: &mut [u32]) {
        for at in 0..x.len() {
            let it = x[at];
            assert!(sixty_four_times(it != 7, |ok| (ok & (it < 90)) & (ok & (it > 3))));
            y[at] = it;
        }
    }
    let (x, mut y) = (device().upload(&[4_u32, 89]).unwrap(), device().zeros(2).unwrap());
    launch!(mark, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [4, 89]);
}

/// The size of a kernel's C++, without its indentation and `#line`s.
pub fn source_bytes(kernel: kernel_runtime::Kernel) -> usize {
    let source = kernel.source(Backend::Cuda).unwrap();
    source.lines().filter(|line| !line.starts_with("#line")).map(|line| line.trim().len()).sum()
}

/// Defines two kernels that xor all the items of `x`, through the adaptors once and ten times over.
macro_rules! stacked {
    ($short:ident, $long:ident: $($adaptors:tt)*) => {
        stacked!(@ $short: $($adaptors)*);
        stacked!(@ $long: $($adaptors)* $($adaptors)* $($adaptors)* $($adaptors)* $($adaptors)*
            $($adaptors)* $($adaptors)* $($adaptors)* $($adaptors)* $($adaptors)*);
    };
    (@ $name:ident: $($adaptors:tt)*) => {
        #[gpu_kernel]
        fn $name(x: &[u32], y: &mut [u32]) {
            for item in x.iter().copied() $($adaptors)* {
                y[0] ^= item;
            }
        }
    };
}

#[test]
fn ten_times_the_adaptors_give_at_most_twelve_times_the_source() {
    stacked!(skip_2, skip_20: .filter(|it| *it != 13).skip(1));
    stacked!(step_2, step_20: .filter(|it| *it != 13).step_by(2));
    stacked!(both_2, both_20: .skip(1).fuse().step_by(2));
    stacked!(pure_2, pure_20: .skip(1).skip(2));
    stacked!(peek_2, peek_20: .peekable().skip(1));
    stacked!(chain_2, chain_20: .chain(0..3).chain(5..9));
    for (short, long) in [
        (kernel!(skip_2), kernel!(skip_20)),
        (kernel!(step_2), kernel!(step_20)),
        (kernel!(both_2), kernel!(both_20)),
        (kernel!(pure_2), kernel!(pure_20)),
        (kernel!(peek_2), kernel!(peek_20)),
        (kernel!(chain_2), kernel!(chain_20)),
    ] {
        let (name, short, long) = (long.name(), source_bytes(short), source_bytes(long));
        assert!(long <= 12 * short, "{name}: {short} bytes became {long}");
    }
    let (x, mut y) = (device().upload(&Vec::from_iter(0..15)).unwrap(), device().zeros(1).unwrap());
    launch!(skip_20, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [10 ^ 11 ^ 12 ^ 14]);
}

/// So many nest too deep to be inlined. They must also stay within rustc's limit on recursion.
#[test]
fn each_of_twenty_flat_maps_adds_little() {
    stacked!(flat_2, flat_20: .flat_map(|it| [it, !it]).flat_map(|it| [it, !it]));
    let (short, long) = (source_bytes(kernel!(flat_2)), source_bytes(kernel!(flat_20)));
    assert!(long - short <= 18 * 4000, "{short} bytes became {long}");
}

#[test]
fn ten_times_the_depth_of_loops_gives_at_most_twelve_times_the_source() {
    /// Each loop's range is data, so each is worth writing twice.
    macro_rules! nest {
        ($name:ident, $ends:ident, $y:ident, [] $body:block) => {
            #[gpu_kernel]
            fn $name($ends: &[usize], $y: &mut [u32]) $body
        };
        ($name:ident, $ends:ident, $y:ident, [$level:literal $($rest:literal)*] $body:block) => {
            nest!($name, $ends, $y, [$($rest)*] {
                for at in $ends[$level]..$ends[$level + 1] {
                    $y[at] += 1;
                    $body
                }
            });
        };
    }
    nest!(shallow, ends, y, [0 1] {});
    nest!(deep, ends, y, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19] {});
    let (shallow, long) = (source_bytes(kernel!(shallow)), source_bytes(kernel!(deep)));
    assert!(long <= 12 * shallow, "{shallow} bytes became {long}");
    let ends = device().upload(&Vec::from_iter(0..=20)).unwrap();
    let mut y = device().zeros(20).unwrap();
    launch!(deep, 1, 1, (&ends, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [1; 20]);
}

#[test]
fn calls_that_double_at_each_level_stay_calls() {
    #[gpu_device]
    fn hops(next: &[u32], from: usize) -> usize {
        sixty_four_times(from, |at| sixty_four_times(at, |at| next[at] as usize))
    }
    #[gpu_kernel]
    fn far(next: &[u32], last: &mut [usize]) {
        last[0] = four_times(0, |at| hops(next, at));
    }
    let bytes = source_bytes(kernel!(far));
    assert!(bytes < 50_000, "{bytes} bytes for 16,384 hops");
    let source = kernel!(far).source(Backend::Cuda).unwrap();
    assert!(source.contains("\nRS_NEVER_INLINE "), "NVRTC would inline them all: {source}");
    let (next, mut last) = (device().upload(&[1, 2, 0]).unwrap(), device().zeros(1).unwrap());
    launch!(far, 1, 1, (&next, &mut last)).unwrap();
    assert_eq!(last.to_vec().unwrap(), [16_384 % 3]);
}

#[test]
fn a_helper_that_must_be_inlined_is_however_large_that_makes_the_kernel() {
    macro_rules! insistent {
        ($($divisor:literal)*) => {
            #[gpu_device]
            #[inline(always)]
            fn insistent(mut x: u32) -> u32 {
                $(x ^= $divisor / x; x ^= $divisor % x;)*
                x
            }
        };
    }
    insistent!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    /// It is generic to stay out of the registry, and so away from the real compilers.
    #[gpu_kernel]
    fn insist<T>(y: &mut [u32]) {
        let twice = |it| insistent(insistent(it));
        y[0] = sixty_four_times(y[0], |it| sixty_four_times(it, twice));
    }
    let source = kernel!(insist::<u8>).source(Backend::Cuda).unwrap();
    assert!(source.contains("\nRS_INLINE u32 insistent_"), "{source}");
}

#[test]
fn a_label_with_hundreds_of_jumps_forgets_what_they_wrote() {
    macro_rules! search {
        ($($step:literal)*) => {
            #[gpu_kernel]
            fn search(goal: usize, y: &mut [u32]) {
                let mut at = 0;
                'found: {
                    $(
                        at += $step; if at == goal { break 'found; }
                        at += $step; if at == goal { break 'found; }
                        at += $step; if at == goal { break 'found; }
                        at += $step; if at == goal { break 'found; }
                        at += $step; if at == goal { break 'found; }
                    )*
                }
                y[at] = 1;
            }
        };
    }
    search!(1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1);
    let mut y = device().zeros(140).unwrap();
    launch!(search, 1, 1, (139, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap().iter().position(|&it| it == 1), Some(139));
    let error = failure(launch!(search, 1, 1, (145, &mut y)));
    assert!(error.panic().unwrap().message.ends_with("the index is 145"), "{error}");
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Table {
    first: usize,
    rows: [[u32; 300]; 2],
}

/// Copies long arrays in each way, of which some overlap or decide their own place.
#[gpu_device]
fn shuffled(seed: usize) -> [u32; 5] {
    let mut table = Table { first: seed % 2, rows: [[1; 300]; 2] };
    table.rows[1][0] = 0;
    table.rows[1][299] = 7;
    let before = table;
    table.rows[table.first][seed] = 5;
    let mut spare = [2; 300];
    std::mem::swap(&mut spare, &mut table.rows[table.first]);
    let mut row = [1; 300];
    row = before.rows[row[0] as usize];
    let mut total = 0;
    for _ in 0..2 {
        let mut copy = spare;
        copy[seed] += 1;
        total += copy[seed];
    }
    [before.rows[1][seed], table.rows[1][299], spare[seed], row[299], total]
}

#[test]
fn a_long_array_is_copied_in_a_loop() {
    #[gpu_kernel]
    fn shuffle(seed: usize, y: &mut [[u32; 5]]) {
        y[0] = shuffled(seed);
    }
    let source = kernel!(shuffle).source(Backend::Cuda).unwrap();
    assert!(source.matches("_Pragma(\"unroll 8\")").count() >= 6, "{source}");
    let mut y = device().zeros(1).unwrap();
    for seed in [2, 3] {
        launch!(shuffle, 1, 1, (seed, &mut y)).unwrap();
        assert_eq!(y.to_vec().unwrap(), [shuffled(seed)]);
    }
}
