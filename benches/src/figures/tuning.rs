//! What specialising and tuning cost the host, and what tuning gains.

use benches::Result;
use kernel_runtime::prelude::*;

use crate::kernels::{A, saxpy};
use crate::session::{Session, Target, time};

const LEN: usize = 256;

#[gpu_kernel]
fn marked(#[specialize] a: f32, x: &[f32], #[specialize] y: &mut [f32]) {
    let i = global_idx().x;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

/// One way to launch, given the number of the launch.
type Way = fn(usize, &Buffer<f32>, &mut Buffer<f32>) -> kernel_runtime::Result<()>;

const PLAIN: Way = |_, x, y| launch!(saxpy, cover(LEN), 256, (A, x, y));

const WAYS: [(&str, Way); 4] = [
    ("marked values", |_, x, y| launch!(marked, cover(LEN), 256, (A, x, y))),
    ("a marked value that always changes", |number, x, y| {
        launch!(marked, cover(LEN), 256, (number as f32, x, y))
    }),
    ("an automatic block", |_, x, y| launch!(saxpy, cover(LEN), auto_block(), (A, x, y))),
    ("the remembered best of five", |_, x, y| {
        let blocks = [64, 128, 256, 512, 1024];
        tune!(y.device(), LEN, block in blocks => launch!(saxpy, cover(LEN), block, (A, x, y)))
            .map(drop)
    }),
];

pub fn on_null_driver(session: &mut Session) -> Result {
    let device = Device::select(&[Backend::Cuda])?;
    let (x, batch) = (device.zeros(LEN)?, session.size(100_000, 100));
    let sample = |way: Way| {
        let mut y = device.zeros(LEN)?;
        let seconds = time(|| Ok((0..batch).try_for_each(|number| way(number, &x, &mut y))?));
        Ok(seconds? * 1e9 / batch as f64)
    };
    session.heading("One launch against a do-nothing driver, ns", "plain");
    for (name, way) in WAYS {
        let nanoseconds = session.in_turns(11, || sample(way), || sample(PLAIN))?;
        session.row(name, nanoseconds, None);
    }
    Ok(())
}

#[gpu_kernel]
fn transpose(from: View2<f32>, to: ViewMut2<f32>) {
    let (row, column) = (global_idx().y, global_idx().x);
    if row < from.rows() && column < from.columns() {
        to[(column, row)] = from[(row, column)];
    }
}

/// Times every block again at length, to see how near the tuner's quick choice is to the best.
pub fn choice(session: &mut Session) -> Result {
    const BLOCKS: [(u32, u32); 6] = [(256, 1), (64, 4), (32, 8), (16, 16), (8, 32), (1, 256)];
    let (device, side) = (Device::best()?, session.size(2048, 64));
    let values: Vec<f32> = (0..side * side).map(|at| at as f32).collect();
    let (from, mut to) = (device.upload(&values)?, device.zeros(side * side)?);
    let mut run = |block| {
        let (from, to) = (from.view((side, side))?, to.view_mut((side, side))?);
        launch!(transpose, cover(from), block, (from, to))
    };
    let mut chosen = 0;
    let tuning = time(|| {
        let tuned = tune!(&device, side, (index, block) in BLOCKS.into_iter().enumerate() => {
            chosen = index;
            run(block)
        });
        Ok(tuned.map(drop)?)
    })?;
    let mut best = [f64::MAX; BLOCKS.len()];
    for index in (0..BLOCKS.len()).cycle().take(session.size(30, 1) * BLOCKS.len()) {
        let took = device.default_stream().time(|| run(BLOCKS[index]))?;
        best[index] = best[index].min(took.as_secs_f64() * 1e6);
    }
    let is_right = |(at, &got): (usize, &f32)| got == values[at % side * side + at / side];
    if !to.to_vec()?.iter().enumerate().all(is_right) {
        return Err("the tuned transpose is wrong".into());
    }
    let fastest = best.into_iter().fold(f64::MAX, f64::min);
    session.heading(&format!("A transpose on {device}, tuned in {:.0} ms", tuning * 1e3), "other");
    session.row("beside the best block, µs", [best[chosen], fastest], Some(Target::AtMost(1.1)));
    session.row("beside a block of 256 × 1, µs", [best[chosen], best[0]], None);
    Ok(())
}
