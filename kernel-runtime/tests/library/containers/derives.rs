//! Derived `PartialEq`, `PartialOrd`, `Ord`, `Default` and `Clone`.

use super::comparisons::{partial, total};
use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::marker::PhantomData;

#[gpu_device]
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Pair<T> {
    first: T,
    second: T,
}

#[gpu_device]
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Nothing;

#[gpu_device]
#[derive(Default, PartialEq, PartialOrd)]
struct Weight(f32);

#[gpu_device]
#[derive(PartialEq)]
struct Views<'a, 'b>(&'a [u32], &'b [u32]);

#[gpu_device]
#[derive(PartialEq)]
struct Tagged<T>(u32, PhantomData<T>);

#[gpu_device]
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Circle(u32),
    #[default]
    Dot,
    Square(u32),
    Frame {
        inner: Pair<u32>,
    },
}

/// Its order is not the written one.
#[gpu_device]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    High = 7,
    Higher,
    Low = -1,
    #[default]
    Zero,
}

#[gpu_device]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u64)]
enum Mask {
    Top = 1 << 63,
    Bottom = 1,
}

#[gpu_device]
struct HostOnly(u64);

impl PartialEq for HostOnly {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

/// No kernel compares these, so it is no error that their fields cannot be compared.
#[gpu_device]
#[derive(PartialEq)]
struct Holder {
    host_only: HostOnly,
}

#[gpu_device]
#[derive(PartialEq)]
struct Link<'a> {
    next: Option<&'a Link<'a>>,
}

#[gpu_device]
fn structs(x: u64) -> u64 {
    let mut log = Log(0);
    let [a, b, c, d] = numbers(x, 2);
    log.add(total(Pair { first: a, second: b }, Pair { first: c, second: d }));
    log.add(total(Nothing, Nothing::default()));
    log.add(partial(Weight(a as f32 / b as f32), Weight(c as f32 / d as f32)));
    log.add(Views(&[a], &[b]) == Views(&[c], &[d]));
    log.add(Tagged::<HostOnly>(a, PhantomData) == Tagged(b, PhantomData));
    log.0
}

#[gpu_device]
fn enums(x: u64) -> u64 {
    let mut log = Log(0);
    let shape = |kind, size| match kind {
        0 => Shape::Dot,
        1 => Shape::Circle(size),
        2 => Shape::Square(size),
        _ => Shape::Frame { inner: Pair { first: 1, second: size } },
    };
    let [a, b, c, d] = numbers(x, 4);
    log.add(total(shape(a, b / 2), shape(c, d / 2)));
    let (levels, masks) =
        ([Level::High, Level::Higher, Level::Low, Level::Zero], [Mask::Top, Mask::Bottom]);
    log.add(total(levels[a as usize], levels[b as usize]));
    log.add(total(masks[c as usize / 2], masks[d as usize / 2]));
    log.add(levels[a as usize].max(Level::default()) as i32);
    log.0
}

#[gpu_device]
fn defaults_and_clones(x: u64) -> u64 {
    let mut log = Log(0);
    let mut pair = Pair::<u64> { first: x, ..Default::default() };
    let copy = pair.clone();
    pair.clone_from(&Pair::default());
    log.add((copy.first, copy.second));
    log.add(pair.first);
    log.add(Some(&copy).map(Clone::clone) == Some(Pair::clone(&copy)));
    log.add(Shape::default() == Shape::Dot);
    log.add(Weight::default().0);
    let mut count = x / 2;
    let next = move || {
        count += 1;
        count
    };
    log.add((next.clone()(), next.clone()()));
    log.add(Holder { host_only: HostOnly(x) }.host_only.0);
    log.0
}

agrees_with_rustc!(agree_with_rustc: structs, enums, defaults_and_clones);
