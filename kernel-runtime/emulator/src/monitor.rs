//! Counts every call, and fails the one that a test asked to fail.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, MutexGuard};

use crate::error::{Error, Result};
use crate::{Setting, Vendor};

/// What the emulator has been asked to do in this process, and what is still alive in it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Calls to the drivers and compilers, apart from those that name an error.
    pub calls: u64,
    /// Calls that broke a rule. Each is explained on standard error.
    pub misuses: u64,
    /// Faults that were injected.
    pub injected: u64,
    /// Programs that a compiler was asked to compile.
    pub compiles: u64,
    /// Kernels that a driver was asked to launch.
    pub launches: u64,
    /// Live contexts.
    pub contexts: u64,
    /// Live allocations of device memory, apart from those whose free is queued.
    pub allocations: u64,
    /// Live allocations of pinned host memory.
    pub host_allocations: u64,
    /// Live streams, apart from the default ones.
    pub streams: u64,
    /// Live events.
    pub events: u64,
    /// Live graphs and executable graphs.
    pub graphs: u64,
    /// Live modules.
    pub modules: u64,
    /// Live compiler programs.
    pub programs: u64,
}

struct Injection {
    /// `None` matches every call.
    symbol: Option<String>,
    /// How many matching calls are left, the failing one included.
    countdown: u64,
    code: Option<i32>,
}

impl Injection {
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse::<u64>().ok().filter(|&number| number > 0);
        let (call, code) = match text.split_once('=') {
            Some((call, code)) => (call, Some(number(code)?.try_into().ok()?)),
            None => (text, None),
        };
        let (symbol, countdown) = match (call.split_once(':'), number(call)) {
            (Some((symbol, nth)), _) => (Some(symbol), number(nth)?),
            (None, Some(nth)) => (None, nth),
            (None, None) => (Some(call), 1),
        };
        Some(Self { symbol: symbol.map(|symbol| symbol.trim().to_owned()), countdown, code })
    }
}

#[derive(Default)]
pub(crate) struct Monitor {
    calls: BTreeMap<&'static str, u64>,
    misuses: u64,
    injected: u64,
    injection: Option<Injection>,
}

pub(crate) fn monitor() -> MutexGuard<'static, Monitor> {
    static MONITOR: LazyLock<Mutex<Monitor>> = LazyLock::new(|| {
        let mut monitor = Monitor::default();
        monitor.inject(Setting::Fail.text(Vendor::Cuda));
        Mutex::new(monitor)
    });
    MONITOR.lock().expect("a panic in an export aborts")
}

impl Monitor {
    pub fn inject(&mut self, text: &str) {
        self.injection = (!text.is_empty()).then(|| {
            Injection::parse(text)
                .unwrap_or_else(|| panic!("{text:?} is none of N, NAME, NAME:N, each with =CODE"))
        });
    }

    /// Counts a call. An injected fault that names no code gets `default_code`.
    pub fn enter(&mut self, symbol: &'static str, default_code: i32) -> Result {
        *self.calls.entry(symbol).or_default() += 1;
        let due = self.injection.take_if(|injection| {
            let matches = injection.symbol.as_deref().is_none_or(|name| name == symbol);
            injection.countdown -= u64::from(matches);
            injection.countdown == 0
        });
        let Some(injection) = due else { return Ok(()) };
        self.injected += 1;
        Err(injection.code.unwrap_or(default_code).into())
    }

    /// Turns an outcome into a status. Misuse is logged, since `Drop` code tends to ignore it.
    pub fn leave(&mut self, symbol: &str, outcome: Result) -> i32 {
        let Err(Error { code, misuse }) = outcome else { return 0 };
        if let Some(reason) = misuse {
            self.misuses += 1;
            eprintln!("emulator: {symbol} returns {code}: {reason}");
        }
        code
    }

    pub fn calls_to(&self, symbol: &str) -> u64 {
        self.calls.get(symbol).copied().unwrap_or(0)
    }

    /// The counters of calls, with those of live objects at zero.
    pub fn counters(&self) -> Counters {
        Counters {
            calls: self.calls.values().sum(),
            misuses: self.misuses,
            injected: self.injected,
            compiles: self.calls_to("nvrtcCompileProgram") + self.calls_to("hiprtcCompileProgram"),
            launches: self.calls_to("cuLaunchKernel") + self.calls_to("hipModuleLaunchKernel"),
            ..Counters::default()
        }
    }
}
