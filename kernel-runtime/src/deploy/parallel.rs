//! Runs one task for each kernel on a few threads, reports each, and gathers the failures.

use crate::{Error, Kernel, Result};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::{fmt, thread};

/// The vendors' compilers recurse, and expect a main thread's stack.
const STACK_BYTES: usize = 16 << 20;
const FAILURES_SHOWN: usize = 20;

/// One kernel that a [`Precompile`](crate::Precompile) has finished with, for one target.
///
/// It prints as `[3/12] saxpy for sm_90`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// How many have finished, with this one.
    pub done: usize,
    /// How many there are.
    pub total: usize,
    /// The kernel.
    pub kernel: Kernel,
    /// The architecture or the device.
    pub target: &'a str,
    /// Why it failed, if it did.
    pub error: Option<&'a Error>,
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { done, total, kernel, target, error } = self;
        let outcome = if error.is_some() { " failed" } else { "" };
        write!(f, "[{done}/{total}] {} for {target}{outcome}", kernel.name())
    }
}

pub(crate) struct Task<'a, I> {
    pub kernel: Kernel,
    pub target: &'a str,
    pub input: I,
}

type Report<'a> = Box<dyn FnMut(&Progress<'_>) + 'a>;

#[derive(Default)]
pub(crate) struct Workers<'a> {
    /// Zero means one for each core.
    pub threads: usize,
    pub report: Option<Report<'a>>,
}

impl Workers<'_> {
    /// A failure stops no other task. Results are in the order of the tasks.
    pub fn run<I: Sync, T: Send + Sync>(
        self,
        tasks: &[Task<I>],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let values = Vec::from_iter(tasks.iter().map(|_| OnceLock::new()));
        let labels = Vec::from_iter(tasks.iter().map(|task| (task.kernel, task.target)));
        self.run_each(&labels, &|index| {
            work(&tasks[index].input).map(|it| _ = values[index].set(it))
        })?;
        Ok(values.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn run_each(
        mut self,
        tasks: &[(Kernel, &str)],
        work: &(dyn Fn(usize) -> Result<()> + Sync),
    ) -> Result<()> {
        let threads = match self.threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            chosen => chosen,
        };
        let next = AtomicUsize::new(0);
        let run_next = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            (index < tasks.len()).then(|| (index, work(index)))
        };
        let mut errors = vec![None; tasks.len()];
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, threads.min(tasks.len())) {
                // Sending fails once a report has panicked, which ends the work.
                let worker = move || std::iter::from_fn(run_next).all(|it| sender.send(it).is_ok());
                let builder = thread::Builder::new().name("kernel compiler".into());
                let _ = builder.stack_size(STACK_BYTES).spawn_scoped(scope, worker);
            }
            // Tasks are left over only if no thread could be started.
            let outcomes = receiver.into_iter().chain(std::iter::from_fn(run_next));
            for (done, (index, outcome)) in (1..).zip(outcomes) {
                errors[index] = outcome.err();
                if let Some(report) = &mut self.report {
                    let ((kernel, target), error) = (tasks[index], errors[index].as_ref());
                    report(&Progress { done, total: tasks.len(), kernel, target, error });
                }
            }
        });
        let failures =
            tasks.iter().zip(&errors).filter_map(|(task, it)| Some((task.0, task.1, it.as_ref()?)));
        check(&Vec::from_iter(failures), tasks.len())
    }
}

fn check(failures: &[(Kernel, &str, &Error)], total: usize) -> Result<()> {
    let Some((.., first)) = failures.first() else { return Ok(()) };
    let mut message = format!("{} of {total} kernels failed:", failures.len());
    for (kernel, target, error) in failures.iter().take(FAILURES_SHOWN) {
        let (module, name) = (kernel.module(), kernel.name());
        let why = error.to_string().replace('\n', "\n  ");
        message += &format!("\n  {module}::{name} for {target}: {why}");
    }
    if failures.len() > FAILURES_SHOWN {
        message += &format!("\n  and {} more", failures.len() - FAILURES_SHOWN);
    }
    Err(Error::new(first.kind(), message))
}
