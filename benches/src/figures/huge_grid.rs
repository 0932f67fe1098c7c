//! A grid of more than 2³² threads, which is too many for a test that is built without optimisation.

use benches::Result;
use kernel_runtime::prelude::*;

use crate::session::{Session, time};

/// How many threads on each side of the boundary leave their numbers.
const MARGIN: usize = 1000;

#[gpu_kernel]
fn sign_from(first: usize, numbers: &mut [usize]) {
    let place = global_idx().x.wrapping_sub(first);
    if place < numbers.len() {
        numbers[place] += global_idx().x;
    }
}

pub fn run(session: &mut Session) -> Result {
    let boundary = session.size(1 << 32, 1 << 12);
    let (device, threads) = (Device::best()?, boundary + MARGIN);
    let mut numbers = device.zeros(2 * MARGIN)?;
    let seconds = time(|| {
        launch!(sign_from, cover(threads), 1024, (boundary - MARGIN, &mut numbers))?;
        Ok(device.synchronize()?)
    })?;
    if !numbers.to_vec()?.into_iter().eq(boundary - MARGIN..threads) {
        return Err(format!("of {threads} threads, the last did not each run once").into());
    }
    println!("{threads} threads ran on {device} in {seconds:.2} s, and the last knew their places");
    Ok(())
}
