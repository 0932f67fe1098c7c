//! The driver that both vendors' symbols lead to.
//!
//! One lock guards it, and queued work runs under that lock on whichever thread waits for it.

mod capture;
mod context;
mod event;
mod gpu;
mod graph;
mod launch;
mod memory;
mod module;
mod peer;
mod pool;
mod region;
mod stream;

use crate::error::{self, *};
use crate::handle::Handle;
use crate::monitor::monitor;
use crate::{Counters, Setting, Vendor};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};

pub(crate) use capture::Mode;
pub(crate) use context::Context;
pub(crate) use gpu::Gpu;
pub(crate) use graph::Node;
pub(crate) use launch::{Arguments, Shape};

fn this_thread() -> Handle {
    // SAFETY: it has no precondition.
    unsafe { libc::pthread_self() as Handle }
}

struct State {
    initialised: BTreeSet<Vendor>,
    contexts: BTreeMap<Gpu, Context>,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> =
        Mutex::new(State { initialised: BTreeSet::new(), contexts: BTreeMap::new() });
    STATE.lock().expect("a panic in an export aborts")
}

// These have no destructors, so they still work while the caller's thread-locals are dropped.
thread_local! {
    /// CUDA's current context, or zero.
    static CONTEXT: Cell<Handle> = const { Cell::new(0) };
    static HIP_DEVICE: Cell<i32> = const { Cell::new(0) };
}

/// One call's view of the driver.
pub(crate) struct Driver {
    pub vendor: Vendor,
    state: MutexGuard<'static, State>,
}

/// Runs the body of an exported function, and gives its status.
pub(crate) fn call(
    vendor: Vendor,
    symbol: &'static str,
    body: impl FnOnce(&mut Driver) -> Result,
) -> i32 {
    if vendor.is_stub() {
        return STUB_LIBRARY;
    }
    let mut driver = Driver { vendor, state: state() };
    let entered = monitor().enter(symbol, UNKNOWN);
    let outcome = entered.and_then(|()| body(&mut driver));
    if let Err(Error { code, .. }) = outcome
        && error::is_sticky(code)
        && let Ok(context) = driver.context()
    {
        context.lost = Some(code);
    }
    monitor().leave(symbol, outcome)
}

pub(crate) fn count_live_objects(counters: &mut Counters) {
    state().contexts.values().for_each(|context| context.count_live_objects(counters));
}

impl Driver {
    pub fn initialise(&mut self) -> Result {
        if Setting::Devices.number::<i32>(self.vendor) == 0 {
            return Err(NO_DEVICE.into());
        }
        self.state.initialised.insert(self.vendor);
        Ok(())
    }

    pub fn device_count(&mut self) -> Result<i32> {
        if self.vendor == Vendor::Hip {
            self.initialise()?;
        }
        require!(self.state.initialised.contains(&self.vendor), NOT_INITIALIZED, "no cuInit yet");
        Ok(Setting::Devices.number(self.vendor))
    }

    pub fn gpu(&mut self, ordinal: i32) -> Result<Gpu> {
        let count = self.device_count()?;
        require!((0..count).contains(&ordinal), INVALID_DEVICE, "no device {ordinal} of {count}");
        Ok(Gpu { vendor: self.vendor, ordinal })
    }

    /// The calling thread's context, if it has one and that is healthy.
    pub fn context(&mut self) -> Result<&mut Context> {
        let context = match self.vendor {
            Vendor::Cuda => self.find_context(CONTEXT.get())?,
            Vendor::Hip => self.primary_context(HIP_DEVICE.get())?,
        };
        context.lost.map_or(Ok(context), |code| Err(code.into()))
    }

    fn find_context(&mut self, handle: Handle) -> Result<&mut Context> {
        self.device_count()?;
        require!(handle != 0, INVALID_CONTEXT, "this thread has no current context");
        let found = self.state.contexts.values_mut().find(|context| context.handle == handle);
        found.ok_or_else(|| misuse(INVALID_CONTEXT, "the context was released, or never existed"))
    }

    fn primary_context(&mut self, ordinal: i32) -> Result<&mut Context> {
        let gpu = self.gpu(ordinal)?;
        Ok(self.state.contexts.entry(gpu).or_insert_with(|| Context::new(gpu)))
    }

    pub fn retain(&mut self, ordinal: i32) -> Result<Handle> {
        let context = self.primary_context(ordinal)?;
        context.retained += 1;
        Ok(context.handle)
    }

    pub fn release(&mut self, ordinal: i32) -> Result {
        let gpu = self.gpu(ordinal)?;
        let context = self.state.contexts.get_mut(&gpu);
        let context = context.ok_or_else(|| misuse(INVALID_CONTEXT, "it is not retained"))?;
        context.retained -= 1;
        if context.retained == 0 {
            self.state.contexts.remove(&gpu);
        }
        Ok(())
    }

    pub fn current(&mut self) -> Result<Handle> {
        self.device_count().map(|_| CONTEXT.get())
    }

    pub fn set_current(&mut self, handle: Handle) -> Result {
        if handle != 0 {
            self.find_context(handle)?;
        }
        self.device_count().map(|_| CONTEXT.set(handle))
    }

    pub fn set_hip_device(&mut self, ordinal: i32) -> Result {
        self.gpu(ordinal).map(|_| HIP_DEVICE.set(ordinal))
    }
}
