//! One rank's rows, between two rows of halo that mirror its neighbours' edges.

use crate::RATE;
use kernel_runtime::Result;
use kernel_runtime::prelude::*;
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

/// `old` has one row more than `new` at each end.
#[gpu_kernel]
fn diffuse(old: View2<f64>, new: ViewMut2<f64>) {
    let (row, column) = (global_idx().y, global_idx().x);
    if row < new.rows() && column < new.columns() {
        let here = old[(row + 1, column)];
        let left = if column > 0 { old[(row + 1, column - 1)] } else { 0.0 };
        let right = if column + 1 < old.columns() { old[(row + 1, column + 1)] } else { 0.0 };
        let around = left + right + old[(row, column)] + old[(row + 2, column)];
        new[(row, column)] = here + RATE * (around - 4.0 * here);
    }
}

pub struct Band {
    now: Buffer<f64>,
    next: Buffer<f64>,
    /// Without the halos.
    rows: usize,
    side: usize,
    /// Rows travel through the host, so that MPI need not know about GPUs.
    outgoing: PinnedBuffer<f64>,
    incoming: PinnedBuffer<f64>,
    stream: Stream,
}

impl Band {
    pub fn new(device: &Device, values: &[f64], side: usize) -> Result<Self> {
        let mut now = device.zeros(values.len() + 2 * side)?;
        now[side..side + values.len()].copy_from_slice(values)?;
        Ok(Self {
            next: device.zeros(now.len())?,
            now,
            rows: values.len() / side,
            side,
            outgoing: device.pinned(side)?,
            incoming: device.pinned(side)?,
            stream: device.default_stream(),
        })
    }

    pub fn step(&mut self, world: &SimpleCommunicator) -> Result<()> {
        let Self { rows, side, .. } = *self;
        let mut edges = [(world.rank() - 1, 1, 0), (world.rank() + 1, rows, rows + 1)];
        // Even ranks start downwards and odd ones upwards, so that all pairs meet at once.
        if world.rank() % 2 == 0 {
            edges.reverse();
        }
        for (neighbour, edge, halo) in edges {
            if (0..world.size()).contains(&neighbour) {
                self.exchange(&world.process_at_rank(neighbour), edge, halo)?;
            }
        }
        let old = self.now.view((rows + 2, side))?;
        let new = self.next[side..(rows + 1) * side].view_mut((rows, side))?;
        launch!(diffuse, cover(&new), (32, 8), (old, new))?;
        std::mem::swap(&mut self.now, &mut self.next);
        Ok(())
    }

    /// Sends the row `edge`, and receives the row `halo`.
    fn exchange(
        &mut self,
        with: &(impl Source + Destination),
        edge: usize,
        halo: usize,
    ) -> Result<()> {
        let row = |row: usize| row * self.side..(row + 1) * self.side;
        self.stream.copy(&self.now[row(edge)], &mut self.outgoing)?;
        send_receive_into(self.outgoing.as_slice()?, with, self.incoming.as_mut_slice()?, with);
        self.stream.copy(&self.incoming, &mut self.now[row(halo)])
    }

    pub fn to_vec(&self) -> Result<Vec<f64>> {
        self.now[self.side..(self.rows + 1) * self.side].to_vec()
    }
}
