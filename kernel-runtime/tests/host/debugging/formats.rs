//! Kernels print what the same code prints when it is not marked.
#![allow(clippy::print_with_newline, clippy::print_literal)]

use super::child::{printed, printed_by};
use crate::common::device;
use kernel_runtime::prelude::*;
use std::fmt::{self, Debug, Display};

/// Has one body as a kernel and as a plain function, and compares their output.
macro_rules! prints_as_rust {
    ($name:ident, |$seed:ident, $x:ident, $y:ident| $body:block) => {
        mod $name {
            use super::*;

            #[gpu_kernel]
            #[allow(unused_variables)]
            fn $name($seed: u32, $x: &[f32], $y: &mut [i32]) $body

            #[allow(unused_variables)]
            fn plain($seed: u32, $x: &[f32], $y: &mut [i32]) $body

            #[test]
            fn prints_as_rust() {
                let x: Vec<f32> = (0..100).map(|i| i as f32 / 3.0).collect();
                let y = [3, -1, 4, -1, 5];
                let on_device = || {
                    let (x, mut y) = (device().upload(&x).unwrap(), device().upload(&y).unwrap());
                    launch!($name, 1, 1, (7, &x, &mut y)).unwrap();
                    device().synchronize().unwrap();
                };
                let [ours, rusts] =
                    printed([(&[], &on_device), (&[], &|| plain(7, &x, &mut { y }))]);
                assert!(rusts.stdout.len() + rusts.stderr.len() > 50);
                assert_eq!(ours, rusts);
            }
        }
    };
}

const DIGITS: usize = 2;
static TITLE: &str = "title";

prints_as_rust!(numbers, |seed, x, y| {
    let (width, precision, ratio, r#type) = (seed as usize + 2, 3, f64::from(seed) / 9.0, -2_i8);
    println!();
    println!("plain {{text}}, 100% \\ \"quoted\" é");
    println!("{} {0:#x} {0:#010b} {0:o} {1:+} {1:X} {type}", seed, -(seed as i16));
    println!("{ratio} {ratio:e} {ratio:>width$.precision$} {:.*} {named:?}", 2, x[1], named = x[2]);
    println!("{:$^1$}|{2:<5}|{3:?}", 'ß', width, true, '\n');
    println!("{} {} {:?} {}", u128::MAX - 1, i128::MIN, (f32::NAN, -0.0_f64), 1e30_f32 * x[3]);
    println!("{} {:?} {:.1}", f16::from_f32(x[1]), bf16::from_f32(x[2]), f16::MAX);
    print!(concat!("{}", " and "), "a \"text\"");
    print!("{:>8?}\n", if seed > 3 { "long" } else { "short" });
    println!("{TITLE} {ratio:.DIGITS$} {}", DIGITS);
    eprint!("to the ");
    eprintln!("other {}", y.len());
    eprintln!();
    let [a, b, c, d, e, f, g] = [seed; 7];
    println!("{a}{b}{c}{d}{e}{f}{g} {} {} {} {} {} {} {}", 1, 2.0, 3_u8, '4', "5", 6_u64, x[7]);
});

#[gpu_device]
#[derive(Clone, Copy, Debug)]
enum Shape<'a> {
    Dot,
    Box([u8; 3], i64),
    Path { points: &'a [f32], name: &'static str },
}

#[gpu_device]
#[derive(Clone, Copy, Debug)]
enum Padded {
    Short(u8),
    Long([u16; 2], Option<[i8; 2]>),
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Complex(f32, f32);

impl Display for Complex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = formatter.precision().unwrap_or(1);
        write!(formatter, "{:.digits$}{:+.digits$}i", self.0, self.1)
    }
}

#[gpu_device]
#[derive(Debug)]
struct Labelled<T>(&'static str, T);

#[gpu_device]
impl<T: Debug> Labelled<T> {
    fn show(&self) {
        println!("{self:?}");
    }
}

#[gpu_device]
fn show_count<const N: usize>(_: [u8; N]) {
    println!("{N} of them")
}

#[gpu_device]
fn show_both(first: impl Display, second: &(impl Debug + ?Sized)) {
    println!("{first:.2} {second:?}");
}

#[gpu_device]
fn show_and_clear(values: &mut [u32]) {
    println!("{values:?} {:?}", &mut values[1..].first());
    values.fill(0);
}

prints_as_rust!(compounds, |seed, x, y| {
    let shapes = [Shape::Path { points: &x[..2], name: "p" }, Shape::Dot, Shape::Box([1; 3], -9)];
    println!("{shapes:#?} {seed}");
    let padded = [Padded::Short(1), Padded::Long([2, 3], Some([4, 5])), Padded::Long([6, 7], None)];
    println!("{padded:?} {seed}");
    println!("{x:.1?} {:?} {:?}", &x[..0], [&x[..1], &x[1..3]]);
    println!("{:?} {:?}", (seed, ((), [[1, 2], [3, 4]]), &&seed), Ok::<_, u8>(Some(seed)));
    println!("{:?} {:?} {:?} {:?}", 1..seed, 1..=seed, ..seed, seed.cmp(&9));
    println!("{:?} {:?} {:?}", u8::try_from(seed * 99), &[(); 3][..], [0_u8; 0]);
    println!("{:?} {:?}", std::ptr::null::<u8>(), Vector::<f32, 4>::splat(x[1]));
    show_both(Complex(x[1], -x[2]), &x[4..6]);
    show_both("text", &Labelled("seed", seed));
    Labelled("pair", (x[3], 'c')).show();
    show_count([0; 3]);
    show_and_clear(&mut [seed, 2, 3]);
    x.iter().take(2).enumerate().for_each(|(i, value)| println!("{i}: {value}"));
});

prints_as_rust!(outputs, |seed, x, y| {
    y[1] += seed as i32;
    println!("{y:?} {} {:x?} {:?}", y[1], &y[1..3], y.get(9));
    for (i, value) in y.iter_mut().enumerate() {
        *value *= 2;
        println!("{i} {value:03} {} {:#x}", *value, value);
    }
    for pair in y.chunks(2) {
        println!("{pair:?} {:?}", pair.first());
    }
    println!("{} {}", y[0], { y.len() });
});

prints_as_rust!(dbg, |seed, x, y| {
    dbg!();
    let small: u8 = dbg!(200) + 1;
    let (a, b) = dbg!(small, x[1] * 2.0,);
    y[0] = dbg!(y[1] + i32::from(a)) + dbg!(dbg!(b) as i32);
    dbg!(&y[..2], "{a, text}", Labelled("y", y[0]));
    assert!(dbg!(seed > 1));
    println!("{}", dbg!(Shape::Dot, -1).1);
});

#[gpu_kernel]
fn cooperate(grid: View2<u8>, total: &[Atomic<u32>]) {
    let mut tile = shared!([[u32; 2]; 2]);
    let i = thread_idx().x;
    tile[i / 2][i % 2] = 10 * i as u32;
    total[0].fetch_add(1);
    sync_threads();
    if i == 3 {
        println!("{tile:?} {:?} {} {total:?} {:?}", tile[1], tile[0][1], thread_idx());
        println!("{grid:?}");
        dbg!(tile[1][i % 2] + 1, grid[(0, 1)]);
    }
}

#[test]
fn what_only_kernels_have_prints_as_its_contents() {
    let printed = printed_by(|| {
        let (grid, mut total) = (device().upload(&[1, 2]).unwrap(), device().zeros(1).unwrap());
        launch!(cooperate, 1, 4, (grid.view((1, 2)).unwrap(), &mut total)).unwrap();
    });
    let expected = "[[0, 10], [20, 30]] [20, 30] 10 [4] Dim3 { x: 3, y: 0, z: 0 }\n\
                    View { extents: [1, 2], elements: [1, 2] }\n";
    assert_eq!(printed.stdout, expected);
    let line = include_str!("formats.rs").lines().position(|it| it.contains("dbg!(tile")).unwrap();
    let at = format!("[{}:{}:9]", file!(), line + 1);
    assert_eq!(printed.stderr, format!("{at} tile[1][i % 2] + 1 = 31\n{at} grid[(0, 1)] = 2\n"));
}

#[test]
fn a_marked_function_prints_on_the_host_too() {
    assert_eq!(printed_by(|| show_both(0.5, &[1])).stdout, "0.50 [1]\n");
}
