//! Streams. Work runs as late as the rules allow, so a missing wait gives stale data.

use super::event::Stamp;
use super::launch::Launch;
use super::peer::PeerCopy;
use super::{Context, this_thread};
use crate::error::*;
use crate::handle::Handle;
use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ptr;
use std::time::Instant;

/// `CU_STREAM_LEGACY`, which the null stream means.
pub(super) const LEGACY: Handle = 1;
const PER_THREAD: Handle = 2;
/// A full queue makes the host wait, as on a real device.
const QUEUE_LIMIT: usize = 1024;

pub(super) enum Work {
    Copy { to: u64, from: u64, len: usize },
    Upload { to: u64, staged: Box<[MaybeUninit<u8>]> },
    Fill { to: u64, pattern: Box<[u8]>, len: usize },
    Launch(Launch),
    Wait(Point),
    Download { host: u64, from: u64, len: usize },
    Peer(PeerCopy),
    Allocate { address: u64, tenant: u64 },
    Free { address: u64, tenant: u64 },
    Stamp(Stamp),
}

impl Work {
    /// The device addresses that it may use. Any word of a kernel's arguments could be one.
    fn addresses(&self) -> Vec<u64> {
        match *self {
            Self::Copy { to, from, .. } => vec![to, from],
            Self::Upload { to: at, .. }
            | Self::Fill { to: at, .. }
            | Self::Download { from: at, .. } => vec![at],
            Self::Launch(ref launch) => launch.words(),
            _ => Vec::new(),
        }
    }
}

/// Work, with the pools' blocks that it names and the tenant that each had been promised to.
struct Queued(Work, Vec<(u64, u64)>);

/// The moment when a stream has finished this many pieces of work.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub stream: Handle,
    done: usize,
}

impl Point {
    /// Whether `other` is this point or an earlier one of the same stream.
    pub fn covers(self, other: Self) -> bool {
        self.stream == other.stream && self.done >= other.done
    }
}

#[derive(Default)]
pub(super) struct Stream {
    /// False for the default streams.
    pub is_created: bool,
    /// Whether it is ordered with the legacy stream.
    pub is_blocking: bool,
    queue: VecDeque<Queued>,
    done: usize,
}

impl Context {
    pub fn create_stream(&mut self, is_blocking: bool) -> Handle {
        self.streams.add(Stream { is_created: true, is_blocking, ..Stream::default() })
    }

    pub fn destroy_stream(&mut self, stream: Handle) -> Result {
        require!(stream > PER_THREAD, INVALID_HANDLE, "a default stream cannot be destroyed");
        self.synchronize_stream(stream)?;
        self.streams.remove(stream)
    }

    /// The point after all that is queued on a stream.
    pub(super) fn end_of(&mut self, stream: Handle) -> Result<Point> {
        let stream = match stream {
            0 => LEGACY,
            PER_THREAD => {
                let thread = this_thread();
                let own = || Stream { is_blocking: true, ..Stream::default() };
                self.streams.live.entry(thread).or_insert_with(own);
                thread
            }
            stream => stream,
        };
        let Stream { queue, done, .. } = self.streams.get(stream)?;
        Ok(Point { stream, done: *done + queue.len() })
    }

    /// The ends of the busy streams that the filter accepts.
    fn busy(&self, filter: impl Fn(Handle, &Stream) -> bool) -> Vec<Point> {
        let streams = self.streams.live.iter();
        streams
            .filter(|(handle, stream)| !stream.queue.is_empty() && filter(**handle, stream))
            .map(|(&stream, state)| Point { stream, done: state.done + state.queue.len() })
            .collect()
    }

    pub(super) fn enqueue(&mut self, stream: Handle, work: Work) -> Result {
        let stream = self.end_of(stream)?.stream;
        let Some(work) = self.intercept(stream, work)? else { return Ok(()) };
        let is_blocking = self.streams.get(stream)?.is_blocking;
        let earlier = self.busy(|handle, other| {
            (stream == LEGACY && other.is_blocking) || (handle == LEGACY && is_blocking)
        });
        let regions = work.addresses().into_iter().filter_map(|address| self.region_at(address));
        let blocks = regions.filter(|region| self.pooled.contains_key(&region.address));
        let tenants = blocks.map(|region| (region.address, region.latest())).collect();
        let Stream { queue, done, .. } = self.streams.get(stream)?;
        queue.extend(earlier.into_iter().map(|point| Queued(Work::Wait(point), Vec::new())));
        queue.push_back(Queued(work, tenants));
        if queue.len() > QUEUE_LIMIT {
            let done = *done + QUEUE_LIMIT / 2;
            self.reach(&[Point { stream, done }])?;
        }
        Ok(())
    }

    /// As a caller asks for it, which unlike the driver's own waits conflicts with any capture.
    pub fn synchronize_device(&mut self) -> Result {
        let captured: Vec<_> = self.captures.keys().copied().collect();
        let outcomes: Vec<_> = captured.into_iter().map(|it| self.check_not_captured(it)).collect();
        outcomes.into_iter().collect::<Result>()?;
        self.synchronize()
    }

    pub(super) fn synchronize(&mut self) -> Result {
        self.reach(&self.busy(|_, _| true))
    }

    pub fn synchronize_stream(&mut self, stream: Handle) -> Result {
        let end = self.end_of(stream)?;
        self.check_not_captured(end.stream)?;
        self.reach(&[end])
    }

    pub fn query_stream(&mut self, stream: Handle) -> Result {
        let end = self.end_of(stream)?;
        self.check_not_captured(end.stream)?;
        self.poll(end)
    }

    /// Unfinished work is reported as such, and advances one step so that polling ends.
    pub(super) fn poll(&mut self, point: Point) -> Result {
        let Some(stream) = self.short_of(point) else { return Ok(()) };
        let done = stream.done + 1;
        self.reach(&[Point { done, ..point }])?;
        Err(NOT_READY.into())
    }

    /// The point's stream, unless it has got there. A destroyed stream has finished its work.
    pub(super) fn short_of(&mut self, point: Point) -> Option<&mut Stream> {
        self.streams.live.get_mut(&point.stream).filter(|stream| stream.done < point.done)
    }

    pub(super) fn reach(&mut self, points: &[Point]) -> Result {
        if points.iter().all(|&point| self.short_of(point).is_none()) {
            return Ok(());
        }
        self.memory.values().for_each(|region| region.set_open(true));
        let outcome = points.iter().try_for_each(|&point| self.run_until(point));
        self.memory.values().for_each(|region| region.set_open(false));
        outcome.and(self.trim_to_thresholds())
    }

    fn run_until(&mut self, point: Point) -> Result {
        while let Some(stream) = self.short_of(point) {
            stream.done += 1;
            let Queued(work, tenants) = stream.queue.pop_front().expect("a point is in its queue");
            // A use after a free is caught even where the address has been handed out again.
            let reused = Vec::from_iter(tenants.into_iter().filter_map(|(address, tenant)| {
                let region = self.memory.get(&address)?;
                (region.exists() && !region.holds(tenant)).then(|| region.clone())
            }));
            reused.iter().for_each(|region| region.set_hidden(true));
            // SAFETY: `reach` opened the memory. Ranges were checked when the work was queued, and
            // their memory was just seen to exist.
            let outcome = self.check_memory_of(&work).and_then(|()| unsafe { self.perform(work) });
            reused.iter().for_each(|region| region.set_hidden(false));
            outcome?;
        }
        Ok(())
    }

    fn check_memory_of(&self, work: &Work) -> Result {
        match *work {
            Work::Copy { to, from, len } => {
                self.check_exists(to, len).and(self.check_exists(from, len))
            }
            Work::Upload { to, ref staged } => self.check_exists(to, staged.len()),
            Work::Fill { to: at, len, .. } | Work::Download { from: at, len, .. } => {
                self.check_exists(at, len)
            }
            _ => Ok(()),
        }
    }

    /// # Safety
    /// The context's memory is open, and holds the work's ranges.
    unsafe fn perform(&mut self, work: Work) -> Result {
        // SAFETY: the caller's promise.
        unsafe {
            match work {
                Work::Copy { to, from, len } | Work::Download { host: to, from, len } => {
                    ptr::copy(from as *const u8, to as _, len)
                }
                Work::Upload { to, staged } => ptr::copy(staged.as_ptr(), to as _, staged.len()),
                Work::Fill { to, pattern, len } => {
                    let chunk = pattern.repeat(1024);
                    for at in (0..len).step_by(chunk.len()) {
                        ptr::copy(
                            chunk.as_ptr(),
                            (to as *mut u8).add(at),
                            chunk.len().min(len - at),
                        );
                    }
                }
                Work::Launch(launch) => self.execute(launch)?,
                Work::Wait(point) => self.run_until(point)?,
                Work::Peer(copy) => copy.perform(|address| self.region_at(address).is_some())?,
                Work::Allocate { address, tenant } => self.take_up(address, tenant)?,
                Work::Free { address, tenant } => self.give_back(address, tenant)?,
                Work::Stamp(stamp) => _ = stamp.set(Instant::now()),
            }
        }
        Ok(())
    }
}
