//! Integer `/` and `%`. Each of hipRTC's ways to divide leaves a mark of its own in the code.

use super::disassembly::{Listing, listings};
use kernel_runtime::Kernel;
use kernel_runtime::prelude::*;

/// One product of floats, corrected by this comparison. It is right only for 22 bits with no sign.
const IN_FLOATS: &str = "v_cmp_ge_f32";
/// The scales of a reciprocal: just under 2³², and just under 2⁶⁴.
const IN_32_BITS: &str = "0x4f7ffffe";
const IN_64_BITS: &str = "0x5f7ffffc";
/// Every way but multiplying by a constant, or shifting and subtracting.
const BY_RECIPROCAL: &str = "v_rcp";

/// A kernel that works out an expression of two numbers from memory.
macro_rules! case {
    ($name:ident($a:ident: $A:ty, $b:ident: $B:ty) -> $R:ty = $result:expr) => {{
        #[gpu_kernel]
        fn $name(a: &[$A], b: &[$B], out: &mut [$R]) {
            let i = global_idx().x;
            #[allow(unused_variables)]
            let ($a, $b) = (a[i], b[i]);
            out[i] = $result;
        }
        kernel!($name)
    }};
}

#[track_caller]
fn assert_all(kernels: &[Kernel], is_right: impl Fn(&Listing) -> bool) {
    let all = kernels.iter().flat_map(|kernel| listings(*kernel));
    let wrong: Vec<_> = all.filter(|it| !is_right(it)).map(|it| it.name).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs hipRTC"]
fn floats_divide_only_what_they_hold_exactly() {
    let kernels = [
        case!(leading_ones(a: i16, b: u8) -> u32 = a as u32 / b as u32),
        case!(constant_dividend(a: u8, b: u8) -> u32 = u32::MAX / b as u32),
        case!(negative_divisor(a: u8, b: i8) -> u32 = a as u32 % b as u32),
        case!(lowest_i16(a: i16, b: i16) -> i32 = a as i32 / b as i32),
        case!(lowest_i8(a: i8, b: i8) -> i32 = (a as i32).wrapping_div(b as i32 | 1)),
        // 0xe3170d / 0xc32 would be one too many.
        case!(bits_24(a: u32, b: u16) -> u32 = (a >> 8) / b as u32),
        case!(wide_bits_24(a: u32, b: u16) -> u64 = (a >> 8) as u64 % b as u64),
        case!(euclid(a: i16, b: i16) -> i32 = (a as i32).div_euclid(b as i32)),
        case!(ceiling(a: i16, b: u8) -> u32 = (a as u32).div_ceil(b as u32)),
        case!(multiple(a: i16, b: u8) -> u32 = (a as u32).next_multiple_of(b as u32)),
        case!(checked(a: i16, b: u8) -> u32 = (a as u32).checked_rem(b as u32).unwrap_or(0)),
    ];
    assert_all(&kernels, |it| it.mentions(IN_32_BITS) && !it.mentions(IN_FLOATS));
}

/// Floats are right for all of these types, but hipRTC would cut -8 / -1 down to the operands' 4 bits.
#[test]
#[ignore = "needs hipRTC"]
fn a_small_quotient_keeps_all_its_bits() {
    let cuts_to = |listing: &Listing, bits| {
        let mut all = listing.instructions.iter();
        all.any(|it| it.text.starts_with("v_bfe_i32") && it.text.ends_with(bits))
    };
    let lowest = case!(lowest_nibble(a: i8, b: i8) -> i8 = (a >> 4) / (b >> 4));
    assert_all(&[lowest], |it| !cuts_to(it, ", 0, 4"));
    let lowest = case!(lowest_12_bits(a: i16, b: i16) -> i16 = (a >> 4) / (b >> 4));
    assert_all(&[lowest], |it| !cuts_to(it, ", 0, 12"));
}

#[test]
#[ignore = "needs hipRTC"]
fn numbers_that_need_64_bits_are_divided_in_them() {
    let kernels = [
        case!(widened(a: i32, b: u32) -> u64 = a as u64 / b as u64),
        case!(highest(a: u8, b: u32) -> u64 = u64::MAX / b as u64),
        case!(lowest_i32(a: i32, b: i32) -> i64 = a as i64 / b as i64),
        case!(index(a: i16, b: u8) -> usize = a as usize % b as usize),
        case!(wide_euclid(a: i32, b: i32) -> i64 = (a as i64).div_euclid(b as i64)),
        case!(wide_ceiling(a: i32, b: u16) -> u64 = (a as u64).div_ceil(b as u64)),
        case!(from_128_bits(a: i32, b: u16) -> u128 = a as u64 as u128 / b as u128),
    ];
    assert_all(&kernels, |it| it.mentions(IN_64_BITS) && !it.mentions(IN_FLOATS));
}

#[test]
#[ignore = "needs hipRTC"]
fn numbers_of_128_bits_are_not_narrowed_wrongly() {
    let kernels = [
        case!(lowest_in_128(a: i16, b: i16) -> i128 = a as i128 / b as i128),
        case!(bits_24_in_128(a: u32, b: u16) -> u128 = (a >> 8) as u128 / b as u128),
        case!(constant_in_128(a: i32, b: u8) -> u128 = (a >> 16) as u64 as u128 % 1000),
    ];
    assert_all(&kernels, |it| !it.mentions(IN_FLOATS));
}

#[test]
#[ignore = "needs hipRTC"]
fn a_constant_divisor_is_a_product_of_the_full_width() {
    // Each has the upper word of its divisor's reciprocal.
    for (kernel, factor) in [
        (case!(thousands(a: i32, b: u8) -> u64 = a as u64 % 1000), "0x20c49ba5"),
        (case!(key(a: i16, b: u8) -> usize = a as usize % 7), "0x24924924"),
        (
            case!(either(a: i16, b: u8) -> u32 = if b > 0 { a as u32 / 3 } else { a as u32 / 7 }),
            "0xaaaaaaab",
        ),
    ] {
        assert_all(&[kernel], |it| it.mentions(factor) && !it.mentions(BY_RECIPROCAL));
    }
}

#[gpu_device]
fn left_over(mut rest: u32, step: u32) -> u32 {
    while rest >= step {
        rest -= step;
    }
    rest
}

#[gpu_device]
fn turns(start: i32, end: i32, step: usize) -> u32 {
    (start..end).step_by(step).fold(0, |count: u32, _| count.wrapping_add(1))
}

#[gpu_kernel]
fn strided_sum(ends: &[u32], steps: &[u16], x: &[u32], out: &mut [u32]) {
    let (i, mut sum) = (global_idx().x, 0);
    #[unroll(4)]
    for j in (0..ends[i] as usize >> 9).step_by(steps[i] as usize + 1) {
        sum ^= x[j];
    }
    out[i] = sum;
}

#[gpu_kernel]
fn counts_in_memory(ends: &[u32], steps: &[u16], out: &mut [u32]) {
    let i = global_idx().x;
    for _ in (0..ends[i] >> 10).step_by(steps[i] as usize + 1) {
        let own = global_idx().x;
        out[own] = out[own].wrapping_add(2);
    }
}

#[gpu_device]
fn count_and_mix(x: &[u32], step: usize, mut both: [u32; 2]) -> [u32; 2] {
    for v in x.iter().step_by(step) {
        both = [both[0].wrapping_add(1), both[1] ^ v];
    }
    both
}

#[gpu_kernel]
fn loads_in_vain(ends: &[u32], steps: &[u16], x: &[u32], out: &mut [u32]) {
    let i = global_idx().x;
    out[i] = count_and_mix(&x[..ends[i] as usize >> 9], steps[i] as usize + 1, [0, 0])[0];
}

/// hipRTC would make a division of its own for each, to count the loop's turns.
#[test]
#[ignore = "needs hipRTC"]
fn the_turns_of_a_loop_are_not_counted_in_floats() {
    let kernels = [
        kernel!(strided_sum),
        case!(steps(a: u32, b: u16) -> u32 = turns(0, (a >> 8) as i32, b as usize + 1)),
        case!(to_constant(a: u8, b: u16) -> u32 = turns(0, 0xe3170d, b as usize + 1)),
        case!(by_blocks(a: u32, b: u8) -> usize =
            (thread_idx().x..a as usize >> 9).step_by(block_dim().x).count()),
        kernel!(counts_in_memory),
        kernel!(loads_in_vain),
        case!(subtracting(a: u32, b: u16) -> u32 = left_over(a >> 8, b as u32 + 1)),
        case!(merged(a: u32, b: u8) -> u32 =
            if b > 0 { left_over(a >> 8, 3) } else { left_over(a >> 8, 7) }),
    ];
    assert_all(&kernels, |it| !it.mentions(IN_32_BITS) && !it.mentions(IN_FLOATS));
}

/// A kernel that counts the turns until `$is_done`, over a range of 23 bits. hipRTC counts none of a
/// loop that may be endless, so this is a `for`.
macro_rules! counting {
    ($name:ident($end:ident, $step:ident, $cells:ident) { $($start:tt)* }
        until $is_done:expr => $turn:expr) => {{
        #[gpu_kernel]
        #[allow(unused_variables)]
        fn $name(a: &[u32], b: &[u16], $cells: &mut [u32], out: &mut [usize]) {
            let (i, mut count) = (global_idx().x, 0_usize);
            let ($end, $step) = (a[i] >> 9, b[i] as u32 + 1);
            $($start)*
            for _ in 0..100_000 {
                $turn;
                if $is_done {
                    break;
                }
                count = count.wrapping_add(1);
            }
            out[i] = count;
        }
        kernel!($name)
    }};
}

// These take arrays, which keeps them functions until hipRTC inlines them.
#[gpu_device]
fn stepped([at, step]: [u32; 2]) -> [u32; 2] {
    [at.wrapping_add(step), step]
}

#[gpu_device]
fn is_past([at, end]: [u32; 2]) -> u8 {
    (at >= end) as u8
}

#[gpu_device]
fn falling(mut rest: i32, end: i32, step: i32) -> i32 {
    while rest > end {
        rest = rest.wrapping_add(step);
    }
    rest
}

#[test]
#[ignore = "needs hipRTC"]
fn nor_are_those_of_a_loop_whose_counter_is_hard_to_see() {
    let kernels = [
        counting!(in_array(end, step, cells) {
            let (mut all, k) = ([0_u32; 4], end as usize & 3);
            all[k] = 0;
        } until all[k] >= end => all[k] = all[k].wrapping_add(step)),
        counting!(in_output(end, step, cells) { let k = global_idx().x; cells[k] = 0; }
            until cells[k] >= end => cells[k] = cells[k].wrapping_add(step)),
        counting!(in_shared(end, step, cells) {
            let (all, k) = (shared!([u32; 1024]), thread_idx().x);
            all[k] = 0;
        } until all[k] >= end => all[k] = all[k].wrapping_add(step)),
        counting!(called_step(end, step, cells) { let mut both = [0, step]; }
            until both[0] >= end => both = stepped(both)),
        counting!(called_test(end, step, cells) { let mut at = 0_u32; }
            until is_past([at, end]) != 0 => at = at.wrapping_add(step)),
        counting!(by_option(end, step, cells) { let mut at = 0_u32; }
            until (at < end).then_some(at).is_none() => at = at.wrapping_add(step)),
        counting!(inner_step(end, step, cells) { let mut at = 0_u32; }
            until at >= end => for _ in 0..step { at = at.wrapping_add(1) }),
        counting!(inner_test(end, step, cells) { let mut at = 0_u32; }
            until (at..end).all(|_| false) => at = at.wrapping_add(step)),
        counting!(by_float(end, step, cells) { let mut at = 0_u32; }
            until at as f64 >= 8e6 => at = at.wrapping_add(step)),
        counting!(in_float(end, step, cells) {
            let (all, k) = (shared!([f32; 1024]), thread_idx().x);
            all[k] = 0.0;
        } until all[k].to_bits() >= end =>
            all[k] = f32::from_bits(all[k].to_bits().wrapping_add(step))),
        case!(negative_step(a: u32, b: u16) -> i32 =
            falling((a >> 10) as i32, b as i32, -1 - b as i32)),
    ];
    assert_all(&kernels, |it| !it.mentions(IN_32_BITS) && !it.mentions(IN_FLOATS));
}

#[test]
#[ignore = "needs hipRTC"]
fn a_short_loop_with_a_stride_is_still_worked_out() {
    let short = case!(short(a: u8, b: u8) -> usize = (-60..60).step_by(3).count());
    let back =
        case!(back(a: u32, b: u8) -> u32 = (0..12).rev().step_by(3).fold(a, |x, k| x ^ x >> k));
    assert_all(&[short, back], |it| it.instructions.iter().all(|it| it.target.is_none()));
}

#[gpu_kernel]
fn hinted(x: &[u32], out: &mut [u32]) {
    let mut sum = 0;
    #[unroll(8)]
    for k in 0..x.len() {
        sum ^= x[k].rotate_left(sum);
    }
    out[global_idx().x] = sum;
}

#[test]
#[ignore = "needs hipRTC"]
fn a_loop_that_counts_by_one_is_still_unrolled() {
    assert_all(&[kernel!(hinted)], |it| {
        it.instructions.iter().filter(|it| it.text.contains("v_alignbit_b32")).count() > 4
    });
}

#[gpu_kernel]
fn plain_loops(x: &[u32], y: &[u32], out: &mut [u32]) {
    let mut sum = x.iter().zip(y).fold(0, |sum, (x, y)| sum ^ x & y);
    for (i, v) in x.iter().enumerate() {
        sum ^= v.rotate_left(i as u32);
    }
    out[global_idx().x] = (0..x.len()).rev().fold(sum, |sum, i| sum.rotate_left(x[i]));
}

/// Keeping a loop has the compiler read memory anew at each turn.
#[test]
fn only_a_loop_with_a_stride_is_kept_from_being_deleted() {
    let is_kept = |kernel: Kernel| {
        kernel.source(kernel_runtime::Backend::Hip).unwrap().contains("rs_keep_counting();")
    };
    assert!(is_kept(kernel!(counts_in_memory)));
    assert!(!is_kept(kernel!(plain_loops)));
}

/// How many instructions each lane works through. One that does two things counts as two.
fn vector_work(listing: &Listing) -> usize {
    let vector = listing.instructions.iter().filter(|it| it.text.starts_with("v_"));
    vector.map(|it| 1 + it.text.matches("::").count()).sum()
}

/// An expression in Rust, and the same in plain HIP.
macro_rules! pair {
    ($name:ident($a:ident: $A:ty, $b:ident: $B:ty) -> $R:ty = $rust:expr, $hip:tt) => {{
        #[gpu_native(hip = $hip)]
        #[allow(unused_variables)]
        unsafe fn plain($a: $A, $b: $B) -> $R {
            $rust
        }
        // SAFETY: it is only compiled.
        let by_hand = case!(by_hand($a: $A, $b: $B) -> $R = unsafe { plain($a, $b) });
        [case!($name($a: $A, $b: $B) -> $R = $rust), by_hand]
    }};
}

#[track_caller]
fn assert_as_fast(pairs: &[[Kernel; 2]]) {
    let both = pairs.iter().flat_map(|pair| listings(pair[0]).into_iter().zip(listings(pair[1])));
    let counts = both.map(|(ours, plain)| (vector_work(&ours), vector_work(&plain), ours.name));
    let slower: Vec<_> = counts.filter(|(ours, plain, _)| ours > plain).collect();
    assert!(slower.is_empty(), "{slower:?}");
}

#[test]
#[ignore = "needs hipRTC"]
fn a_division_by_a_constant_costs_what_it_does_in_hip() {
    assert_as_fast(&[
        pair!(by_7(a: u32, b: u8) -> u32 = a / 7, "return a / 7;"),
        pair!(by_14(a: u32, b: u8) -> u32 = a % 14, "return a % 14;"),
        pair!(signed_by_7(a: i32, b: u8) -> i32 = a / 7, "return a / 7;"),
        pair!(signed_by_10(a: i32, b: u8) -> i32 = a % 10, "return a % 10;"),
        pair!(wide_by_10(a: u64, b: u8) -> u64 = a / 10, "return a / 10;"),
        pair!(wide_signed(a: i64, b: u8) -> i64 = a / 1000, "return a / 1000;"),
        pair!(widened_by_10(a: u32, b: u8) -> usize = a as usize % 10, "return (u64)a % 10;"),
        pair!(short_by_10(a: u16, b: u8) -> u32 = a as u32 / 10, "return (u32)a / 10;"),
    ]);
}

#[gpu_kernel]
fn row(width: usize, out: &mut [u32]) {
    let i = global_idx().x;
    out[i] = (i / (width | 1)) as u32;
}

#[gpu_native(hip = "return a / b;")]
unsafe fn plain_quotient(a: u32, b: u32) -> u32 {
    a / b
}

#[gpu_kernel]
fn row_by_hand(width: usize, out: &mut [u32]) {
    let i = global_idx().x;
    // SAFETY: it is only compiled.
    out[i] = unsafe { plain_quotient(i as u32, width as u32 | 1) };
}

#[test]
#[ignore = "needs hipRTC"]
fn a_division_of_narrow_numbers_with_no_sign_costs_what_it_does_in_hip() {
    assert_as_fast(&[
        [kernel!(row), kernel!(row_by_hand)],
        pair!(shorts(a: u16, b: u8) -> u32 = a as u32 / (b as u32 + 1), "return a / (b + 1u);"),
        pair!(wide_shorts(a: u16, b: u8) -> u64 = a as u64 % (b as u64 + 1), "return a % (b + 1ull);"),
    ]);
}

#[gpu_kernel]
fn divide_and_wait(a: &[i16], flag: &[Atomic<u32>]) {
    let a = a[thread_idx().x] as u32;
    while flag[0].load() < a / 7 + a / 8 + a % a.count_ones() {}
}

/// Without its optimiser, hipRTC ends the process on some forms of `asm`.
#[test]
#[ignore = "needs hipRTC"]
fn code_for_a_debugger_is_right_too() {
    const VARIABLE: &str = "GPU_KERNEL_DEBUG_INFO";
    if std::env::var_os(VARIABLE).is_some() {
        return assert_all(&[kernel!(divide_and_wait)], |it| !it.mentions(IN_FLOATS));
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.args(["--ignored", "--exact", std::thread::current().name().unwrap()]);
    let output = again.env(VARIABLE, "full").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
}
