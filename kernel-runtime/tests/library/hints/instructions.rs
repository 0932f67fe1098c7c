//! The safe forms of special instructions.

use crate::common::{assert_both_compile, assert_mentions, device, disassembly, failure};
use kernel_runtime::Element;
use kernel_runtime::prelude::*;

#[gpu_device]
fn dots(word: u64) -> u64 {
    let (a, b) = (word as u32, (word >> 32) as u32);
    u64::from(dot4_i8(a, b, i32::MAX - 9) as u32) << 32 | u64::from(dot4_u8(a, b, u32::MAX - 9))
}
agrees_with_rustc!(dot_products_agree: dots);

#[test]
fn dot_products_heed_signs_and_wrap() {
    assert_eq!(dot4_i8(0x80ff_0102, 0x8003_ff04, 5), 128 * 128 - 3 - 1 + 8 + 5);
    assert_eq!(dot4_u8(0x80ff_0102, 0x8003_ff04, 5), 128 * 128 + 765 + 255 + 8 + 5);
    assert_eq!(dot4_i8(1, 1, i32::MAX), i32::MIN);
}

#[gpu_kernel]
fn approximate(x: &[f32], y: &mut [[f32; 5]]) {
    for i in grid_stride(x.len()) {
        let (x, positive) = (x[i], x[i].abs() * x[i].abs() * x[i].abs());
        let logarithms = (positive.fast_ln(), positive.fast_log2());
        y[i] = [x.fast_exp(), x.fast_exp2(), logarithms.0, logarithms.1, x.fast_div(positive)];
    }
}

#[test]
fn approximations_are_as_accurate_as_documented() {
    let x: Vec<f32> = (-8000..8000_i16).map(|step| (f32::from(step) + 0.5) * 0.0107).collect();
    let mut y = device().zeros(x.len()).unwrap();
    launch!(approximate, 4, 64, (&device().upload(&x).unwrap(), &mut y)).unwrap();
    for (x, got) in x.into_iter().zip(y.to_vec().unwrap()) {
        let (x, positive) = (f64::from(x), f64::from(x.abs() * x.abs() * x.abs()));
        let exact = [x.exp(), x.exp2(), positive.ln(), positive.log2(), x / positive];
        let [exp, exp2, ln, log2, quotient] = exact.map(f64::abs);
        let scales = [exp * (1.0 + x.abs() / 2.0), exp2, ln.max(1.0), log2.max(1.0), quotient];
        for (which, scale) in scales.into_iter().enumerate() {
            let error = (f64::from(got[which]) - exact[which]).abs();
            assert!(error <= scale * 0.5_f64.powi(21), "function {which} of {x}: {got:?}");
        }
    }
}

/// Streams from an input, from an output, from shared memory and from a local array.
#[gpu_kernel]
fn stream<T: Element>(x: &[T], y: &mut [T]) {
    let staged = shared!([T; 1]);
    staged.store_streaming(0, x.load_streaming(1));
    y.store_streaming(0, staged.load_streaming(0));
    let local = [x[0], y.load_streaming(2)];
    y.store_streaming(1, local.load_streaming(x.len() - 1));
    y.store_streaming(2, local.load_streaming(0));
}

fn streams<T: Element + PartialEq + std::fmt::Debug>([a, b, c]: [T; 3]) {
    let (x, mut y) = (device().upload(&[a, b]).unwrap(), device().upload(&[c; 3]).unwrap());
    launch!(stream::<T>, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [b, c, a]);
}

#[test]
fn streaming_moves_elements_of_every_alignment() {
    streams([[1_i8, -2, 3], [4, 5, -6], [7; 3]]);
    streams([1.5, -2.0, 3.0].map(f16::from_f32));
    streams([1.5_f32, -2.0, 3.0]);
    streams([1.5_f64, -2.0, 3.0]);
    streams([[1_u32, 2, 3, 4], [5, 6, 7, 8], [9; 4]].map(Vector::new));
}

#[test]
fn streaming_checks_bounds() {
    let (x, mut y) = (device().zeros(1).unwrap(), device().zeros(3).unwrap());
    let error = failure(launch!(stream::<f32>, 1, 1, (&x, &mut y)));
    assert_mentions(&error, &["the len is 1 but the index is 1", "instructions.rs"]);
}

#[gpu_kernel]
fn special(x: &[Vector<u32, 4>], y: &mut [Vector<u32, 4>]) {
    let i = global_idx().x;
    y.store_streaming(i, x.load_streaming(i).map(|word| dot4_u8(word, word, 1)));
}

#[test]
#[ignore = "needs NVRTC, nvdisasm and hipRTC"]
fn each_becomes_its_instruction() {
    assert_mentions(&disassembly(kernel!(special)), &["LDG.E.EF.128", "STG.E.EF.128", "IDP.4A"]);
    let code = disassembly(kernel!(approximate));
    assert_mentions(&code, &["MUFU.EX2", "MUFU.LG2", "MUFU.RCP"]);
    assert!(!code.contains("FCHK"), "{code}");
    let narrow = [kernel!(stream::<[i8; 3]>), kernel!(stream::<f16>), kernel!(stream::<f32>)];
    assert_both_compile(&narrow);
    assert_both_compile(&[kernel!(stream::<f64>)]);
    for arch in ["gfx900", "gfx942", "gfx1030", "gfx1100"] {
        kernel!(special).compile(arch).unwrap();
    }
}
