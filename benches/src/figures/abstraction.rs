//! The SASS instructions of iterators, generics and operators, beside those of plain loops.
//!
//! The plain loops read without bounds checks, which would otherwise flatter the ratios.

use std::io::Write;
use std::ops::{Add, Mul};
use std::process::Command;

use benches::Result;
use kernel_runtime::prelude::*;

use crate::session::{Session, Target};

const ARCH: &str = "sm_90";

#[gpu_device]
#[derive(Clone, Copy)]
struct Vec3(f32, f32, f32);

#[gpu_device]
impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

#[gpu_device]
impl Mul<f32> for Vec3 {
    type Output = Self;

    fn mul(self, scale: f32) -> Self {
        Self(self.0 * scale, self.1 * scale, self.2 * scale)
    }
}

#[gpu_device]
fn horner<T: Copy + Add<Output = T> + Mul<Output = T>>(terms: &[T], zero: T, at: T) -> T {
    terms.iter().fold(zero, |value, &term| value * at + term)
}

/// # Safety
/// The index must be in bounds.
#[gpu_device]
unsafe fn at(slice: &[f32], index: usize) -> f32 {
    // SAFETY: the caller has promised it.
    unsafe { *slice.get_unchecked(index) }
}

/// Makes a kernel of each form, in which `t` is the thread's index.
macro_rules! contests {
    (|$x:ident, $y:ident, $t:ident| $($name:ident $label:literal: $ours:block, $plain:block)*) => {
        $(mod $name {
            use super::*;

            #[gpu_kernel]
            #[allow(unused_variables)]
            pub fn ours($x: &[f32], $y: &[f32], out: &mut [f32]) {
                let $t = thread_idx().x;
                out[$t] = $ours;
            }

            #[gpu_kernel]
            #[allow(unused_variables, unused_unsafe)]
            pub fn plain($x: &[f32], $y: &[f32], out: &mut [f32]) {
                let $t = thread_idx().x;
                // SAFETY: each plain loop stays below the lengths of the slices that it reads.
                out[$t] = unsafe { $plain };
            }
        })*

        pub fn run(session: &mut Session) -> Result {
            session.heading(&format!("SASS instructions for {ARCH}"), "plain");
            let cpu = Device::select(&[Backend::Cpu])?;
            let x = cpu.upload(&Vec::from_iter((0..37_u8).map(|i| f32::from(i * 7 % 11) - 4.5)))?;
            let y = cpu.upload(&Vec::from_iter((0..29_u8).map(|i| f32::from(i) / 8.0)))?;
            let (mut ours, mut plain) = (cpu.zeros(4)?, cpu.zeros(4)?);
            $(
                launch!($name::ours, 1, 4, (&x, &y, &mut ours))?;
                launch!($name::plain, 1, 4, (&x, &y, &mut plain))?;
                if ours.to_vec()? != plain.to_vec()? {
                    return Err(concat!("the two forms of ", $label, " disagree").into());
                }
                let counts = [instructions(kernel!($name::ours))?, instructions(kernel!($name::plain))?];
                session.row($label, counts, Some(Target::AtMost(1.1)));
            )*
            Ok(())
        }
    };
}

contests! { |x, y, t|
    dot "zip, map, sum": {
        x.iter().zip(y).map(|(a, b)| a * b).sum()
    }, {
        let mut sum = -0.0;
        for i in 0..x.len().min(y.len()) {
            sum += at(x, i) * at(y, i);
        }
        sum
    }
    zip "for over zip": {
        let mut sum = 0.0;
        for (a, b) in x.iter().zip(y) {
            sum += a * b;
        }
        sum
    }, {
        let mut sum = 0.0;
        for i in 0..x.len().min(y.len()) {
            sum += at(x, i) * at(y, i);
        }
        sum
    }
    enumerate "enumerate, filter": {
        x.iter().enumerate().filter(|(i, _)| *i != t).map(|(_, a)| a).sum()
    }, {
        let mut sum = -0.0;
        for i in 0..x.len() {
            if i != t {
                sum += at(x, i);
            }
        }
        sum
    }
    step_by "skip, step_by": {
        x.iter().skip(t).step_by(block_dim().x).sum()
    }, {
        let (mut sum, mut i) = (-0.0, t);
        while i < x.len() {
            sum += at(x, i);
            i += block_dim().x;
        }
        sum
    }
    range_step_by "step_by of a range": {
        let mut value = 0.0;
        for i in (t..x.len()).step_by(32) {
            value = value * 0.5 + x[i];
        }
        value
    }, {
        let (mut value, mut i) = (0.0, t);
        while i < x.len() {
            value = value * 0.5 + at(x, i);
            i += 32;
        }
        value
    }
    stride "grid_stride": {
        grid_stride(x.len()).map(|i| x[i]).sum()
    }, {
        let (mut sum, mut i) = (-0.0, global_idx().x);
        while i < x.len() {
            sum += at(x, i);
            i += grid_dim().x * block_dim().x;
        }
        sum
    }
    rev "rev": {
        x.iter().rev().fold(0.0, |value, a| value * 0.5 + a)
    }, {
        let (mut value, mut i) = (0.0, x.len());
        while i > 0 {
            i -= 1;
            value = value * 0.5 + at(x, i);
        }
        value
    }
    chunks "chunks_exact": {
        x.chunks_exact(3).map(|chunk| chunk[0] * chunk[1] + chunk[2]).sum()
    }, {
        let mut sum = -0.0;
        for i in 0..x.len() / 3 {
            sum += at(x, 3 * i) * at(x, 3 * i + 1) + at(x, 3 * i + 2);
        }
        sum
    }
    windows "windows": {
        x.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum()
    }, {
        let mut sum = -0.0;
        for i in 0..x.len().saturating_sub(1) {
            sum += (at(x, i + 1) - at(x, i)).abs();
        }
        sum
    }
    inclusive "for over ..=": {
        let mut sum = x[t];
        for i in 1..=y.len() as u32 {
            sum = sum * 0.5 + i as f32;
        }
        sum
    }, {
        let mut sum = x[t];
        for i in 1..y.len() as u32 + 1 {
            sum = sum * 0.5 + i as f32;
        }
        sum
    }
    stencil "flat_map over a 3 x 3 stencil": {
        let tile = &x[t..][..9];
        (0..3).flat_map(|row| (0..3).map(move |column| tile[3 * column + row])).sum()
    }, {
        let (tile, mut sum) = (&x[t..][..9], -0.0);
        for row in 0..3 {
            for column in 0..3 {
                sum += at(tile, 3 * column + row);
            }
        }
        sum
    }
    generic "generic helper": {
        horner(x, 0.0, t as f32)
    }, {
        let mut value = 0.0;
        for i in 0..x.len() {
            value = value * t as f32 + at(x, i);
        }
        value
    }
    vector "vector type with operators": {
        let (mut position, mut velocity) = (Vec3(0.0, 1.0, 2.0), Vec3(t as f32, 0.5, 0.25));
        for &step in y {
            velocity = velocity + position * -step;
            position = position + velocity * step;
        }
        position.0 + position.1 + position.2
    }, {
        let (mut px, mut py, mut pz, mut vx, mut vy, mut vz) = (0.0, 1.0, 2.0, t as f32, 0.5, 0.25);
        for i in 0..y.len() {
            let step = at(y, i);
            (vx, vy, vz) = (vx + px * -step, vy + py * -step, vz + pz * -step);
            (px, py, pz) = (px + vx * step, py + vy * step, pz + vz * step);
        }
        px + py + pz
    }
}

/// Counts all but the padding.
fn instructions(kernel: kernel_runtime::Kernel) -> Result<f64> {
    let mut cubin = tempfile::NamedTempFile::new()?;
    cubin.write_all(kernel.compile(ARCH)?.binary())?;
    let output = Command::new("nvdisasm").arg("--print-code").arg(cubin.path()).output();
    let output = output.map_err(|error| format!("nvdisasm did not start: {error}"))?;
    let listing = String::from_utf8(output.stdout)?;
    let is_instruction = |line: &&str| line.trim_start().starts_with("/*") && line.ends_with(';');
    match listing.lines().filter(is_instruction).filter(|line| !line.contains("NOP")).count() {
        0 => Err(format!("nvdisasm failed: {}", String::from_utf8_lossy(&output.stderr)).into()),
        count => Ok(count as f64),
    }
}
