//! Copies and waits between two devices of one vendor.

use super::Driver;
use super::region::Region;
use super::stream::Work;
use crate::Vendor;
use crate::error::*;
use crate::handle::Handle;
use std::ptr;
use std::sync::{Arc, Weak};

/// A queued copy. Either end may be another context's, and be freed before it runs.
pub(super) struct PeerCopy {
    /// The target, and then the source, each with its region and its tenant there.
    ends: [(u64, Weak<Region>, u64); 2],
    len: usize,
}

impl Driver {
    /// An end is an address, with its context on CUDA and its device's number on HIP.
    pub fn copy_between(&mut self, ends: [(u64, u64); 2], len: usize, stream: Handle) -> Result {
        let mut find = |(address, place)| -> Result<_> {
            let context = match self.vendor {
                Vendor::Cuda => self.find_context(place)?,
                Vendor::Hip => self.primary_context(place as i32)?,
            };
            context.check_range(address, len)?;
            let found = context.region_at(address).map(|it| (Arc::downgrade(it), it.latest()));
            let (region, tenant) = found.unwrap_or_default();
            Ok((address, region, tenant))
        };
        let ends = [find(ends[0])?, find(ends[1])?];
        let context = self.context()?;
        if len == 0 { Ok(()) } else { context.enqueue(stream, Work::Peer(PeerCopy { ends, len })) }
    }

    /// Another device's event is reached at once, which is one of the orders that are allowed.
    pub fn wait_for(&mut self, event: Handle, stream: Handle) -> Result {
        let own = self.context()?.gpu;
        let mut others = self.state.contexts.values_mut().filter(|other| other.gpu != own);
        match others.find(|other| other.events.live.contains_key(&event)) {
            Some(other) => {
                let is_alike = other.gpu.vendor == own.vendor;
                require!(is_alike, INVALID_HANDLE, "{event:#x} is another vendor's event");
                other.synchronize_event(event)?;
                self.context()?.end_of(stream).map(drop)
            }
            None => self.context()?.wait_for(event, stream),
        }
    }
}

impl PeerCopy {
    /// `is_open` says whether an address is in the context that runs it, whose memory is open.
    pub fn perform(self, is_open: impl Fn(u64) -> bool) -> Result {
        let mut closed = Vec::new();
        for (address, region, tenant) in &self.ends {
            let region = region.upgrade().filter(|region| region.holds(*tenant));
            require!(
                region.is_some(),
                ILLEGAL_ADDRESS,
                "a copy ran with no memory at {address:#x}"
            );
            closed.extend(region.filter(|_| !is_open(*address)));
        }
        closed.iter().for_each(|region| region.set_open(true));
        // SAFETY: both ranges were checked when it was queued, and are alive and open.
        unsafe { ptr::copy(self.ends[1].0 as *const u8, self.ends[0].0 as _, self.len) };
        closed.iter().for_each(|region| region.set_open(false));
        Ok(())
    }
}
