//! The device-wide operations beside CUB's, and beside the driver's copy within the device.
//!
//! A sample is the host's time for a batch of calls, from the first to the last result.

mod cub;

use std::any::type_name;

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use kernel_runtime::{Buffer, Device, Number, device_wide};

use crate::session::{Session, Target, time};
use cub::Cub;

/// From a length at which the launch is most of the time, to one far past the caches.
const LENGTHS: [usize; 3] = [1 << 12, (1 << 22) + 12_345, LARGE];
const LARGE: usize = 1 << 28;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
enum Operation {
    Sum,
    Min,
    Max,
    InclusiveScan,
    ExclusiveScan,
}

use Operation::{ExclusiveScan, InclusiveScan, Max, Min, Sum};

impl Operation {
    fn is_scan(self) -> bool {
        matches!(self, InclusiveScan | ExclusiveScan)
    }

    fn start<T: Value>(self, input: &Buffer<T>, output: &mut Buffer<T>) -> Result {
        match self {
            Sum => *output = device_wide::sum(input)?,
            Min => *output = device_wide::min(input)?,
            Max => *output = device_wide::max(input)?,
            InclusiveScan => device_wide::inclusive_scan(input, output)?,
            ExclusiveScan => device_wide::exclusive_scan(input, output)?,
        }
        Ok(())
    }

    fn on_host<T: Value>(self, values: &[T]) -> Vec<T> {
        let fold = |combine: fn(T, T) -> T| Vec::from_iter(values.iter().copied().reduce(combine));
        let sums = values.iter().scan(T::zero(), |total, &value| {
            let before = std::mem::replace(total, total.plus(value));
            Some(if let ExclusiveScan = self { before } else { *total })
        });
        match self {
            Sum => fold(T::plus),
            Min => fold(T::lesser),
            Max => fold(T::greater),
            InclusiveScan | ExclusiveScan => sums.collect(),
        }
    }
}

trait Value: Number + PartialEq + DeviceRepr + ValidAsZeroBits {}

impl Value for u32 {}
impl Value for f32 {}

pub fn run(session: &mut Session) -> Result {
    let gpu = Gpu::open()?.fusing();
    let cub = Cub::build(&gpu)?.inspect_err(|why| println!("CUB: not measured, since {why}")).ok();
    session.heading(&format!("Device-wide operations on {}, GB/s", gpu.device), "the peer");
    let mut random = fastrand::Rng::with_seed(1);
    for &len in session.size(&LENGTHS[..], &[9001]) {
        let integers = Vec::from_iter((0..len).map(|_| random.u32(..)));
        compare(session, &gpu, cub.as_ref(), &integers)?;
        // Small whole numbers have exact sums in any order. Two stand out, as the extremes.
        let mut floats = Vec::from_iter(integers.iter().map(|bits| (bits % 9) as f32 - 4.0));
        (floats[len / 3], floats[len - 1]) = (-99.0, 99.0);
        compare(session, &gpu, cub.as_ref(), &floats)?;
    }
    check_bytes(&gpu.device, session.size((1 << 32) + 12_345, 12_345))
}

/// Our calls allocate their scratch memory and a reduction's result. CUB's are given theirs.
fn compare<T: Value>(session: &mut Session, gpu: &Gpu, cub: Option<&Cub>, values: &[T]) -> Result {
    let (len, stream) = (values.len(), &gpu.stream);
    let (input, peer_input) = (gpu.device.upload(values)?, stream.clone_htod(values)?);
    let mut copied = stream.alloc_zeros::<T>(len)?;
    let calls = session.size((4 * LARGE / len).min(200), 2);
    for operation in [Sum, Min, Max, InclusiveScan, ExclusiveScan] {
        let mut output = gpu.device.zeros(len)?;
        let peer = cub.map(|cub| cub.prepare(operation, &peer_input)).transpose()?;
        let seconds = session.in_rounds(11, 2 + usize::from(peer.is_some()), |side| {
            time(|| {
                (0..calls).try_for_each(|_| match (side, &peer) {
                    (0, _) => operation.start(&input, &mut output),
                    (2, Some(peer)) => peer.start().map(drop),
                    _ => Ok(stream.memcpy_dtod(&peer_input, &mut copied)?),
                })?;
                if side == 0 { Ok(gpu.device.synchronize()?) } else { Ok(stream.synchronize()?) }
            })
        })?;

        let label = format!("{operation:?} {len} {}", type_name::<T>());
        let expected = operation.on_host(values);
        if output.to_vec()? != expected {
            return Err(format!("{label}: our result is wrong").into());
        }
        let rate = |passes: usize, side: usize| {
            (passes * calls * size_of_val(values)) as f64 / seconds[side] / 1e9
        };
        let (passes, of_a_copy) = if operation.is_scan() { (2, 0.8) } else { (1, 0.9) };
        if let Some(peer) = peer {
            if peer.result()? != expected {
                return Err(format!("{label}: CUB's result is wrong").into());
            }
            let rates = [rate(passes, 0), rate(passes, 2)];
            session.row(&format!("{label}; CUB"), rates, Some(Target::AtLeast(0.9)));
        }
        if len == LARGE || session.is_quick {
            let rates = [rate(passes, 0), rate(2, 1)];
            session.row(&format!("{label}; copy"), rates, Some(Target::AtLeast(of_a_copy)));
        }
    }
    Ok(())
}

/// A length past 2³² takes too much memory for the test suite.
fn check_bytes(device: &Device, len: usize) -> Result {
    let mut values = vec![1_u8; len];
    values[len - 1] = 7;
    let (input, mut output) = (device.upload(&values)?, device.zeros(len)?);
    device_wide::wrapping_exclusive_scan(&input, &mut output)?;
    let is_right = output.to_vec()?.into_iter().enumerate().all(|(i, sum)| sum == i as u8)
        && device_wide::wrapping_sum(&input)?.to_vec()? == [(len + 6) as u8]
        && device_wide::max(&input)?.to_vec()? == [7];
    if !is_right {
        return Err(format!("the sum, maximum or scan of {len} bytes is wrong").into());
    }
    println!("  the sum, maximum and scan of {len} bytes are right");
    Ok(())
}
