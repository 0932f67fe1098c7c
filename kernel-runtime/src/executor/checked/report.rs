//! What the checker can find, and the words for it.

use super::access::{AccessKind, Site};
use super::block::Wait;
use super::region::{Name, Region};
use crate::error::Triple;
use crate::{Error, ErrorKind};
use kernel_compiler::abi::Geometry;
use std::fmt;

pub(super) enum Finding {
    /// The earlier access, and the later.
    Race(Place, [Incident; 2]),
    Unwritten(Place, Incident),
    Mismatch([Incident; 2]),
    AbsentLane {
        event: Incident,
        lane: usize,
        has_left: bool,
    },
    TooLarge,
}

/// One scalar.
#[derive(Clone, Copy)]
pub(super) struct Place {
    address: usize,
    name: Name,
    index: usize,
    /// Where it lies in its element, unless it is all of it.
    byte: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Deed {
    Access(AccessKind),
    Wait(Wait),
    Shuffle,
}

#[derive(Clone, Copy)]
pub(super) struct Incident {
    pub deed: Deed,
    pub site: Option<Site>,
    pub block: u64,
    /// Its number in the block.
    pub thread: u64,
}

impl Finding {
    pub fn is_at(&self, place: &Place) -> bool {
        matches!(self, Self::Race(own, _) | Self::Unwritten(own, _) if own.address == place.address)
    }

    pub fn into_error(self, kernel: &str, geometry: Geometry) -> Error {
        let (what, events, help) = match &self {
            Self::Race(place, events) => {
                (format!("has a race on {place}"), &events[..], help_for_race(events))
            }
            Self::Unwritten(place, event) => (
                format!("reads {place}, which nothing has written"),
                std::slice::from_ref(event),
                "shared memory starts with unspecified values: write it, and then `sync_threads()`",
            ),
            Self::Mismatch(events) => (
                "has threads that should meet, but wait at different places".into(),
                &events[..],
                "every thread of a block or warp that has not returned must come to the same call: \
                 move it out of the branch or loop on which they differ",
            ),
            Self::AbsentLane { event, lane, has_left } => {
                let why = if *has_left { "has returned" } else { "lies past the end of the block" };
                (
                    format!("shuffles from lane {lane}, which is absent since it {why}"),
                    std::slice::from_ref(event),
                    "keep that lane running, or ask `warp::ballot(true)` which lanes are present",
                )
            }
            Self::TooLarge => (
                "has too many threads, barriers and fences to be checked".into(),
                &[][..],
                "check it on a smaller grid",
            ),
        };
        let lines: String = events.iter().map(|event| event.line(geometry)).collect();
        let is_bug = !matches!(self, Self::TooLarge);
        let kind = if is_bug { ErrorKind::Check } else { ErrorKind::Unsupported };
        Error::new(kind, format_args!("kernel `{kernel}` {what}:\n{lines}  help: {help}"))
    }
}

fn help_for_race([first, second]: &[Incident; 2]) -> &'static str {
    if first.block == second.block {
        "put `sync_threads()` between the two, give each thread elements of its own, or use `Atomic`"
    } else {
        "give each block elements of its own, use `Atomic`, or pass the data on with \
         `store_release` and `load_acquire`, or with `fence_device()` on both sides of an atomic"
    }
}

impl Incident {
    fn line(&self, geometry: Geometry) -> String {
        let index = |number: u64, sizes: [u32; 3]| {
            let [width, height, _] = sizes.map(u64::from);
            Triple([number % width, number / width % height, number / width / height])
        };
        let (block, thread) =
            (index(self.block, geometry.grid), index(self.thread, geometry.block));
        let site = self.site.map_or("an unknown line".into(), ToString::to_string);
        format!("  {} at {site} in block {block}, thread {thread}\n", self.deed)
    }
}

impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Access(AccessKind::Read) => "read",
            Self::Access(AccessKind::Write | AccessKind::Overwritten) => "write",
            Self::Access(AccessKind::AtomicLoad) => "atomic read",
            Self::Access(AccessKind::AtomicStore | AccessKind::AtomicUpdate) => "atomic write",
            Self::Wait(Wait::Barrier) => "barrier",
            Self::Wait(Wait::Lanes(width)) => return write!(f, "warp operation of {width} lanes"),
            Self::Shuffle => "shuffle",
        })
    }
}

impl Place {
    pub fn new(region: &Region, address: usize, bytes: usize) -> Self {
        let (offset, size) = (address - region.addresses.start, region.element_bytes);
        let byte = (bytes < size).then_some(offset % size);
        Self { address, name: region.name, index: offset / size, byte }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(byte) = self.byte {
            write!(f, "byte {byte} of ")?;
        }
        write!(f, "element {} of ", self.index)?;
        match self.name {
            Name::Buffer { parameter, number: 0 } => write!(f, "`{parameter}`"),
            Name::Buffer { parameter, number } => {
                write!(f, "output {} of `{parameter}`", number + 1)
            }
            Name::Shared(site) => write!(f, "the `shared!` at {site}"),
        }
    }
}
