//! Vectors, and views of slices and buffers as vectors.

use crate::common::{assert_both_compile, assert_mentions, device, disassembly, failure};
use crate::oracle::noise;
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, FloatLane, Lane};
use std::ops::Neg;

#[gpu_kernel]
fn arithmetic<T, const N: usize>(x: &[Vector<T, N>], y: &mut [Vector<T, N>])
where
    T: Lane<N> + FloatLane + Neg<Output = T>,
{
    for i in grid_stride(x.len() / 3) {
        let (a, b, c) = (x[3 * i], x[3 * i + 1], x[3 * i + 2]);
        y[4 * i] = a * b + c;
        y[4 * i + 1] = a.mul_add(b, c);
        y[4 * i + 2] = -a / b;
        y[4 * i + 3] += a;
        y[4 * i + 3] -= c;
    }
}

macro_rules! arithmetic {
    ($($test:ident: $type:ident $lanes:literal,)*) => {
        $(#[test]
        fn $test() {
            let number = |word: u64| <$type>::from((word >> 56) as i8) / <$type>::from(word as u8 | 1);
            let x: Vec<$type> = noise().take(3 * $lanes * 50).map(number).collect();
            let mut expected = Vec::new();
            for three in x.chunks(3 * $lanes) {
                let each = |f: fn($type, $type, $type) -> $type| {
                    (0..$lanes).map(move |at| f(three[at], three[$lanes + at], three[2 * $lanes + at]))
                };
                expected.extend(each(|a, b, c| a * b + c).chain(each(|a, b, c| a.mul_add(b, c))));
                expected.extend(each(|a, b, _| -a / b).chain(each(|a, _, c| a - c)));
            }
            let (x, mut y) = (device().upload(&x).unwrap(), device().zeros(expected.len()).unwrap());
            let (from, to) = (x.as_vectors().unwrap(), y.as_vectors_mut().unwrap());
            launch!(arithmetic::<$type, $lanes>, 1, 32, (from, to)).unwrap();
            assert_eq!(format!("{:?}", y.to_vec().unwrap()), format!("{expected:?}"));
        })*

        #[test]
        #[ignore = "needs NVRTC and hipRTC"]
        fn arithmetic_compiles() {
            assert_both_compile(&[$(kernel!(arithmetic::<$type, $lanes>)),*]);
            // These lack instructions for `bf16`, or have other ones.
            for arch in ["sm_75", "sm_80", "gfx1100"] {
                kernel!(arithmetic::<f16, 2>).compile(arch).unwrap();
                kernel!(arithmetic::<bf16, 8>).compile(arch).unwrap();
            }
        }
    };
}
arithmetic! {
    pairs_of_f16: f16 2,
    eight_bf16: bf16 8,
    four_f32: f32 4,
}

const STEPS: Vector<u32, 4> = Vector::new([1, 2, 3, 4]);

#[gpu_kernel]
fn lanes(given: Vector<u32, 4>, lane: usize, y: &mut [Vector<u32, 4>]) {
    let mut sum = given.zip_with(STEPS, |a, b| a + b);
    assert_ne!(sum, STEPS);
    sum[lane] = sum[0] * 100;
    y[0] = sum;
    y[1] = Vector::from(<[u32; 4]>::from(given).map(|x| x + 1));
    y[1][lane] += y[0][3] + given.to_array()[0];
    y[2] = Vector::<u8, 4>::default().map(|byte| u32::from(byte) + 7);
}

#[test]
fn lanes_constants_and_arguments() {
    let mut y = device().zeros::<Vector<u32, 4>>(3).unwrap();
    launch!(lanes, 1, 1, (Vector::splat(10), 2, &mut y)).unwrap();
    let expected = [[11, 12, 1100, 14], [11, 11, 35, 11], [7; 4]].map(Vector::new);
    assert_eq!(y.to_vec().unwrap(), expected);

    let error = failure(launch!(lanes, 1, 1, (Vector::splat(10), 4, &mut y)));
    assert_mentions(&error, &["the len is 4 but the index is 4", "vectors.rs"]);
    let error = failure(launch!(lanes, 1, 1, (Vector::splat(0), 0, &mut y)));
    assert_mentions(&error, &["left: [1, 2, 3, 4]"]);
}

#[gpu_kernel]
fn through_shared(start: usize, end: usize, x: &[f16], y: &mut [f16]) {
    let (from, me) = (x[start..end].as_vectors::<8>(), thread_idx().x);
    let staged = shared!([f16; 16]).as_vectors::<8>();
    staged[me] = from[me];
    sync_threads();
    y.as_vectors::<8>()[me] = staged[1 - me] * staged[1 - me];
}

#[test]
fn a_kernel_views_its_slices_as_vectors() {
    let x = device().upload(&Vec::from_iter((0..32_u8).map(f16::from))).unwrap();
    let mut y = device().zeros::<f16>(16).unwrap();
    launch!(through_shared, 1, 2, (8, 24, &x, &mut y)).unwrap();
    let squares = (16..24_u8).chain(8..16).map(|n| f16::from(n) * f16::from(n));
    assert_eq!(y.to_vec().unwrap(), Vec::from_iter(squares));

    let error = failure(launch!(through_shared, 1, 2, (3, 19, &x, &mut y)));
    assert_mentions(&error, &["starts 6 bytes past a multiple of 16", "vectors.rs"]);
    let error = failure(launch!(through_shared, 1, 2, (0, 17, &x, &mut y)));
    assert_mentions(&error, &["cannot view 17 elements as vectors of 8", "vectors.rs"]);
    let error = failure(launch!(through_shared, 1, 1, (3, 3, &x, &mut y)));
    assert_mentions(&error, &["the len is 0 but the index is 0"]);
}

#[test]
fn the_host_views_a_buffer_as_vectors() {
    let mut buffer = device().upload(&[1_u32, 2, 3, 4, 5, 6]).unwrap();
    let pairs = buffer.as_vectors::<2>().unwrap();
    assert_eq!(pairs.to_vec().unwrap(), [[1, 2], [3, 4], [5, 6]].map(Vector::new));

    let error = buffer.as_vectors_mut::<4>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidShape);
    assert_mentions(&error, &["6 elements of `u32` as", "pad it to 8"]);
    assert_eq!(buffer.len(), 6);
    assert!(device().zeros::<f32>(0).unwrap().as_vectors::<4>().unwrap().is_empty());
}

#[gpu_kernel]
fn increment(bytes: &mut [Vector<u8, 16>]) {
    let i = global_idx().x;
    bytes[i] = bytes[i].map(|byte| byte.wrapping_add(1));
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn loads_and_stores_are_sixteen_bytes_wide() {
    for (kernel, expected) in [
        (kernel!(arithmetic::<f32, 4>), &["LDG", "STG"][..]),
        (kernel!(arithmetic::<f64, 2>), &["LDG", "STG"]),
        (kernel!(arithmetic::<bf16, 8>), &["LDG", "STG"]),
        (kernel!(increment), &["LDG", "STG"]),
        (kernel!(through_shared), &["LDG", "STS", "LDS", "STG"]),
    ] {
        let code = disassembly(kernel);
        let named = |name| code.split_whitespace().filter(move |word| word.starts_with(name));
        for name in expected {
            assert!(named(*name).any(|word| word.contains(".128")), "{kernel:?}, {name}: {code}");
        }
        // A panic's report has accesses of its own, but none of these.
        assert!(!named("LDG").chain(named("STG")).any(|word| word.contains(".U")), "{code}");
        assert_eq!(named("LDL").chain(named("STL")).count(), 0, "{kernel:?}: {code}");
    }
}

#[gpu_kernel]
fn packed(x: &[Vector<f16, 8>], y: &mut [Vector<f16, 8>]) {
    let i = global_idx().x;
    y[i] = x[i].mul_add(x[i], y[i]) + x[i];
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn halves_go_two_to_an_instruction() {
    let code = disassembly(kernel!(packed));
    // The assembler also uses `HFMA2` to load constants.
    let is_arithmetic = |line: &&str| {
        (line.contains("HFMA2") || line.contains("HADD2")) && !line.contains("-RZ, RZ")
    };
    assert_eq!(code.lines().filter(is_arithmetic).count(), 8, "{code}");
    assert!(!code.contains("PRMT"), "{code}");
}
