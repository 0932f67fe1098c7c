//! Types and calls that are wide or deep.

use crate::common::device;
use kernel_runtime::prelude::*;

/// rustc would run out of memory if a probe's type held that of its callee once for each call.
#[test]
fn each_of_twenty_closures_calls_the_last_twice() {
    macro_rules! doubling {
        ($name:ident $($level:literal)*) => {
            #[gpu_kernel]
            fn $name(step: u32, y: &mut [u32]) {
                let next = |it: u32| it + step;
                $(let next = |it: u32| if it < $level { next(next(it)) } else { next(it) };)*
                y[0] = next(y[0]);
            }
        };
    }
    doubling!(count 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20);
    let mut y = device().upload(&[19]).unwrap();
    launch!(count, 1, 1, (3, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [25]);
}

#[test]
fn a_wide_enum_stays_in_one_variable() {
    macro_rules! wide {
        ($($variant:ident $number:literal)*) => {
            #[gpu_device]
            enum Wide { $($variant(u32, u32, u32, u32),)* }

            #[gpu_kernel]
            fn pick(which: u32, y: &mut [u32]) {
                let wide = match which {
                    $($number => Wide::$variant(0, y[1], 0, $number),)*
                    _ => return,
                };
                y[0] = match wide { $(Wide::$variant(_, a, _, b) => a * $number + b,)* };
            }
        };
    }
    wide!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
    let statements = kernel!(pick).source(Backend::Cuda).unwrap().matches(" = ").count();
    assert!(statements < 16 * 16, "{statements} assignments for 16 variants");
    let mut y = device().upload(&[0, 10]).unwrap();
    launch!(pick, 1, 1, (7, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [77, 10]);
}

#[test]
fn a_chain_of_helpers_nests_no_deeper_than_hip_allows() {
    macro_rules! chain {
        ($name:ident) => {
            #[gpu_device]
            fn $name(_: &[usize], at: usize) -> usize { at }
        };
        ($name:ident $next:ident $($rest:ident)*) => {
            #[gpu_device]
            fn $name(x: &[usize], at: usize) -> usize {
                for _ in 0..x[0] { for _ in 0..x[1] { for _ in 0..x[2] { for _ in 0..x[3] {
                    if x[4] > 0 { if x[5] > 0 { if x[6] > 0 { if x[7] > 0 {
                        return $next(x, at + 1);
                    }}}}
                }}}}
                0
            }
            chain!($next $($rest)*);
        };
    }
    chain!(a b c d e f g h i j k l m n o p q r s t u v w a2 b2 c2 d2 e2 f2 g2 h2 i2 j2 k2 l2 m2);
    #[gpu_kernel]
    fn descend(x: &[usize], y: &mut [usize]) {
        y[0] = a(x, 0);
    }
    let source = kernel!(descend).source(Backend::Hip).unwrap();
    let depths = source.bytes().scan(0, |depth, byte| {
        *depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        Some(*depth)
    });
    assert!(depths.max().unwrap() < 256);
    let (x, mut y) = (device().upload(&[1; 8]).unwrap(), device().zeros(1).unwrap());
    launch!(descend, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [35]);
}
