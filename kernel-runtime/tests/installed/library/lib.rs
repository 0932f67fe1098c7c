//! A user's library, in edition 2021, whose workspace renames the dependency. It uses every macro.
#![deny(warnings)]

use gpu::prelude::*;

#[gpu_device]
pub mod geometry {
    #[derive(Clone, Copy, Debug, Default, PartialEq, gpu::Pod)]
    #[repr(C)]
    pub struct Point {
        pub x: u32,
        pub y: u32,
    }

    impl std::ops::Add for Point {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self { x: self.x + other.x, y: self.y + other.y }
        }
    }

    pub trait Length {
        fn length(&self) -> u32;
    }

    impl Length for Point {
        fn length(&self) -> u32 {
            self.x + self.y
        }
    }

    pub fn lengths<T: Length>(items: &[T]) -> impl Iterator<Item = u32> + '_ {
        items.iter().map(|item| item.length())
    }
}

#[gpu_device]
pub struct Path<'a> {
    pub points: &'a [geometry::Point],
    pub start: Option<u32>,
}

#[gpu_native(cuda = "return 2 * x;", hip = "return x + x;")]
unsafe fn twice(x: u32) -> u32 {
    x * 2
}

#[gpu_kernel]
pub fn measure(path: Path, #[specialize] step: geometry::Point, out: &mut [u32]) {
    let (me, mut lengths) = (gpu::thread_idx().x, shared!([u32; 2]));
    lengths[me] = geometry::Length::length(&(path.points[me] + step));
    sync_threads();
    let Some(start) = path.start else { panic!("no start for {step:?}") };
    #[cfg(unix)]
    // SAFETY: each form only computes its result.
    let start = unsafe { twice(start) };
    out[me] = start + lengths[1 - me] + geometry::lengths(path.points).sum::<u32>();
}

/// Nothing names this one, so only the registry can keep it.
#[gpu_kernel]
fn count(values: &mut [u64]) {
    values[global_idx().x] = global_idx().x as u64 + 1;
    println!("counted to {}", values[global_idx().x]);
}

#[gpu_kernel]
pub fn fill<T: Copy>(value: T, values: &mut [T]) {
    values[global_idx().x] = value;
}

pub fn measured(device: &Device) -> gpu::Result<Vec<u32>> {
    let point = |x, y| geometry::Point { x, y };
    let points = device.upload(&[point(1, 2), point(3, 4)])?;
    let (path, mut out) = (lend!(Path { points: &points, start: Some(50) }), device.zeros(2)?);
    tune!(device, 2, block in [2] => launch!(measure, 1, block, (path, point(1, 0), &mut out)))?;
    assert!(variant!(measure, 1, 2, (path, point(1, 0), &mut out))?.to_string().contains("step"));
    assert_eq!(kernel!(measure).name(), "measure");
    out.to_vec()
}
