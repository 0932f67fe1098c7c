//! Heat leaves a square plate whose edges are held at zero. Each MPI rank has a band of its rows.
//!
//! `mpirun -n 2 mpi-heat [SIDE [STEPS [FILE]]]` checks the result against the exact one, and writes
//! it to the file as rows of `f64`. Any number of ranks gives the same bits.

mod band;

use band::Band;
use kernel_runtime::prelude::*;
use mpi::datatype::PartitionMut;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Root};
use std::f64::consts::PI;
use std::ops::Range;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The share of each difference that flows in one step. Above a quarter, the steps diverge.
const RATE: f64 = 0.2;
/// MPI counts in `i32`, and the first rank gathers the whole plate.
const MAX_SIDE: usize = 46_340;

/// The ranks of one machine take its devices in turn.
fn own_device(world: &SimpleCommunicator) -> Result<Device> {
    let place = world.split_shared(world.rank()).rank() as usize;
    let devices = Device::best()?.backend().devices()?;
    Ok(devices[place % devices.len()].clone())
}

fn rows_of(rank: i32, world: &SimpleCommunicator, side: usize) -> Range<usize> {
    let start = |rank| side * rank as usize / world.size() as usize;
    start(rank)..start(rank + 1)
}

/// Half a sine wave along each axis. It keeps its shape as it cools.
fn initial(rows: Range<usize>, side: usize) -> Vec<f64> {
    let wave = |at: usize| (PI * (at + 1) as f64 / (side + 1) as f64).sin();
    rows.flat_map(|row| (0..side).map(move |column| wave(row) * wave(column))).collect()
}

/// The whole plate, on the first rank.
fn gather(own: &[f64], world: &SimpleCommunicator, side: usize) -> Option<Vec<f64>> {
    let root = world.process_at_rank(0);
    if world.rank() != 0 {
        root.gather_varcount_into(own);
        return None;
    }
    let bands = (0..world.size()).map(|rank| rows_of(rank, world, side));
    let (counts, starts): (Vec<_>, Vec<_>) =
        bands.map(|rows| ((rows.len() * side) as i32, (rows.start * side) as i32)).unzip();
    let mut plate = vec![0.0; side * side];
    root.gather_varcount_into_root(own, &mut PartitionMut::new(&mut plate[..], counts, starts));
    Some(plate)
}

fn check(plate: &[f64], side: usize, steps: usize) -> Result {
    let kept_by_a_step = 1.0 - 4.0 * RATE * (1.0 - (PI / (side + 1) as f64).cos());
    let kept = kept_by_a_step.powf(steps as f64);
    let is_right = |(start, now): (&f64, &f64)| (start * kept - now).abs() < 1e-9;
    if !initial(0..side, side).iter().zip(plate).all(is_right) {
        return Err("the result differs from the exact solution".into());
    }
    println!("after {steps} steps, {kept:.6} of the heat is left, as in the exact solution");
    Ok(())
}

fn run(world: &SimpleCommunicator) -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |at: usize, default| match arguments.get(at) {
        Some(text) => text.parse().map_err(|_| {
            format!("`{text}` is no whole number\nusage: mpi-heat [SIDE [STEPS [FILE]]]")
        }),
        None => Ok(default),
    };
    let (side, steps) = (number(0, 1024)?, number(1, 1000)?);
    if !(world.size() as usize..=MAX_SIDE).contains(&side) {
        let ranks = world.size();
        return Err(format!("the side must be from {ranks}, a row a rank, to {MAX_SIDE}").into());
    }

    let (device, rows) = (own_device(world)?, rows_of(world.rank(), world, side));
    println!("rank {} has the rows {rows:?} on {device}", world.rank());
    let mut band = Band::new(&device, &initial(rows, side), side)?;
    for _ in 0..steps {
        band.step(world)?;
    }
    let Some(plate) = gather(&band.to_vec()?, world, side) else { return Ok(()) };
    if let Some(file) = arguments.get(2) {
        let bytes: Vec<_> = plate.iter().flat_map(|value| value.to_le_bytes()).collect();
        std::fs::write(file, bytes).map_err(|error| format!("cannot write {file}: {error}"))?;
    }
    check(&plate, side, steps)
}

fn main() -> Result {
    // The CPU backend has threads of its own, which never call MPI.
    let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Funneled)
        .ok_or("MPI was started already")?;
    let world = universe.world();
    if let Err(error) = run(&world) {
        eprintln!("error on rank {}: {error}", world.rank());
        // The others would wait for this rank for ever.
        world.abort(1);
    }
    Ok(())
}
