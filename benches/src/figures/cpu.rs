//! The CPU backend, beside rayon loops.

use std::hint::black_box;

use benches::Result;
use kernel_runtime::prelude::*;
use rayon::prelude::*;

use crate::kernels::{A, Ours, Saxpy, check_saxpy, escape_steps, mandelbrot, saxpy_input};
use crate::session::{Session, Target, time};

const TARGET: Option<Target> = Some(Target::AtMost(2.5));

struct RayonSaxpy {
    x: Vec<f32>,
    y: Vec<f32>,
    runs: usize,
}

impl Saxpy for RayonSaxpy {
    fn launch(&mut self) -> Result {
        self.runs += 1;
        let a = black_box(A);
        self.y.par_iter_mut().zip(&self.x).for_each(move |(y, x)| *y += a * x);
        Ok(())
    }

    fn synchronize(&self) -> Result {
        Ok(())
    }

    fn check(&self) -> Result {
        check_saxpy("rayon's", &self.y, self.runs)
    }
}

pub fn run(session: &mut Session) -> Result {
    let device = Device::select(&[Backend::Cpu])?;
    session.heading(&format!("On the CPU, {} threads", rayon::current_num_threads()), "rayon");
    let sizes = [(1 << 12, 500), (1 << 18, 50), (1 << 24, 2)];
    for &(len, batch) in session.size(&sizes[..], &[(5003, 2)]) {
        let mut ours = Ours::new(&device, len)?;
        let mut peer = RayonSaxpy { x: saxpy_input(len), y: vec![0.0; len], runs: 0 };
        let seconds = session.in_turns(21, || ours.time_batch(batch), || peer.time_batch(batch))?;
        ours.check()?;
        peer.check()?;
        session.row(&format!("saxpy, {len} elements, us"), seconds.map(|time| time * 1e6), TARGET);
    }
    for &(side, rounds) in session.size(&[(128, 51), (2048, 5)][..], &[(50, 1)]) {
        let seconds = time_mandelbrot(session, &device, side, rounds)?;
        session.row(
            &format!("mandelbrot, {side}x{side}, us"),
            seconds.map(|time| time * 1e6),
            TARGET,
        );
    }
    Ok(())
}

fn time_mandelbrot(
    session: &Session,
    device: &Device,
    side: usize,
    rounds: usize,
) -> Result<[f64; 2]> {
    let (mut ours, mut peer) = (device.zeros::<u32>(side * side)?, vec![0; side * side]);
    let mut launch = || {
        launch!(mandelbrot, cover((side, side)), (16, 16), (side, &mut ours))?;
        Ok(device.synchronize()?)
    };
    let mut rayon = || {
        peer.par_chunks_mut(side).enumerate().for_each(|(row, steps)| {
            for (column, steps) in steps.iter_mut().enumerate() {
                *steps = escape_steps(column, row, side);
            }
        });
        Ok(())
    };
    let seconds = session.in_turns(rounds, || time(&mut launch), || time(&mut rayon))?;
    if ours.to_vec()? == peer { Ok(seconds) } else { Err("the two pictures differ".into()) }
}
