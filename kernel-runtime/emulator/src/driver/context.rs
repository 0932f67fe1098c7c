//! A device's primary context, which owns everything that is made while it is current.

use super::Gpu;
use super::capture::Capture;
use super::event::Event;
use super::graph::{Executable, Graph};
use super::module::{Function, Module};
use super::pool::{Pool, Pooled};
use super::region::Region;
use super::stream::{LEGACY, Stream};
use crate::error::*;
use crate::handle::{Handle, new_handle};
use crate::{Counters, Setting};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) struct Context {
    pub gpu: Gpu,
    pub(super) handle: Handle,
    pub(super) retained: u32,
    /// The sticky error that every later call returns.
    pub(super) lost: Option<i32>,
    /// Both kinds of memory, by address.
    pub(super) memory: BTreeMap<u64, Arc<Region>>,
    /// Those of them that came from a pool.
    pub(super) pooled: BTreeMap<u64, Pooled>,
    pub(super) pools: Table<Pool>,
    pub(super) streams: Table<Stream>,
    /// By the stream that each has.
    pub(super) captures: BTreeMap<Handle, Capture>,
    pub(super) events: Table<Event>,
    pub(super) graphs: Table<Graph>,
    pub(super) executables: Table<Executable>,
    /// How many kernels have been launched outside graphs.
    pub(super) launches: u64,
    pub(super) modules: Table<Module>,
    pub(super) functions: Table<Function>,
}

impl Context {
    pub(super) fn new(gpu: Gpu) -> Self {
        let mut streams = Table::new("stream");
        streams.live.insert(LEGACY, Stream::default());
        Self {
            gpu,
            handle: new_handle(),
            retained: 0,
            lost: None,
            memory: BTreeMap::new(),
            pooled: BTreeMap::new(),
            pools: Table::new("pool"),
            streams,
            captures: BTreeMap::new(),
            events: Table::new("event"),
            graphs: Table::new("graph"),
            executables: Table::new("executable graph"),
            launches: 0,
            modules: Table::new("module"),
            functions: Table::new("function"),
        }
    }

    /// The driver's.
    pub(super) fn version(&self) -> (i32, i32) {
        Setting::DriverVersion.version(self.gpu.vendor)
    }

    pub(super) fn count_live_objects(&self, counters: &mut Counters) {
        let pinned = self.memory.values().filter(|region| region.is_pinned).count();
        let created = self.streams.live.values().filter(|stream| stream.is_created).count();
        let freed = self.pooled.values().filter(|pooled| pooled.is_freed).count();
        counters.contexts += 1;
        counters.allocations += (self.memory.len() - pinned - freed) as u64;
        counters.host_allocations += pinned as u64;
        counters.streams += created as u64;
        counters.events += self.events.live.len() as u64;
        counters.graphs += (self.graphs.live.len() + self.executables.live.len()) as u64;
        counters.modules += self.modules.live.len() as u64;
    }
}

/// One context's objects of one kind.
pub(super) struct Table<T> {
    noun: &'static str,
    pub live: BTreeMap<Handle, T>,
}

impl<T> Table<T> {
    fn new(noun: &'static str) -> Self {
        Self { noun, live: BTreeMap::new() }
    }

    pub fn add(&mut self, object: T) -> Handle {
        let handle = new_handle();
        self.live.insert(handle, object);
        handle
    }

    pub fn get(&mut self, handle: Handle) -> Result<&mut T> {
        let noun = self.noun;
        self.live.get_mut(&handle).ok_or_else(|| {
            misuse(INVALID_HANDLE, format!("{handle:#x} is no live {noun} of the current context"))
        })
    }

    pub fn remove(&mut self, handle: Handle) -> Result {
        self.get(handle)?;
        self.live.remove(&handle);
        Ok(())
    }
}
