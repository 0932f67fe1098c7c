//! Lets a recording or a tuner stand between a thread and the work that it queues.

use crate::backend::{self, Access, CheckedLaunch, Held, Span};
use crate::{Error, ErrorKind, Result, Stream};
use std::cell::Cell;
use std::ptr::NonNull;

/// Something that a stream can queue. Its caller has the sole right to whatever it writes.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    Launch(&'a CheckedLaunch<'a>),
    Fill {
        stream: &'a Stream,
        to: Span<'a>,
        pattern: &'a [u8],
    },
    /// From the host.
    Write {
        stream: &'a Stream,
        from: &'a [u8],
        to: Span<'a>,
    },
    Copy {
        stream: &'a Stream,
        from: Span<'a>,
        to: Span<'a>,
    },
    ClearPoison(Span<'a>),
}

/// What a call that is no [`Work`] does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bypass {
    /// It waits, marks a stream, or lets other code read.
    Observes,
    /// It lets memory be written in a way that an interceptor cannot see.
    Writes,
}

impl From<Access> for Bypass {
    fn from(access: Access) -> Self {
        if access == Access::Write { Self::Writes } else { Self::Observes }
    }
}

/// Each method runs with no interceptor in place. An `action` completes "cannot …".
pub(crate) trait Interceptor {
    /// Gets the work in place of its stream.
    fn take(&self, work: Work<'_>) -> Result<()>;

    /// The host is about to read `span`. Gives the bytes to use instead, if any.
    fn substitute(&self, action: &str, span: Span<'_>) -> Result<Option<Held>>;

    /// Says whether any other call may go ahead.
    fn allow(&self, action: &str, bypass: Bypass) -> Result<()>;

    /// Whether the buffers may not show the work that it has taken.
    fn defers(&self) -> bool {
        true
    }
}

thread_local! {
    /// Set only within [`to`], for no longer than its argument is borrowed.
    static CURRENT: Cell<Option<NonNull<dyn Interceptor>>> = const { Cell::new(None) };
}

/// Runs `body` with this interceptor, or with none, in place of the thread's present one.
pub(crate) fn to<T>(interceptor: Option<&dyn Interceptor>, body: impl FnOnce() -> T) -> T {
    struct Restore(Option<NonNull<dyn Interceptor>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    // SAFETY: only the lifetime changes, and the guard takes the pointer back before that ends.
    let erased = interceptor.map(|it| unsafe {
        std::mem::transmute::<NonNull<dyn Interceptor + '_>, NonNull<dyn Interceptor>>(it.into())
    });
    let _restore = Restore(CURRENT.replace(erased));
    body()
}

/// Hands the present interceptor to `body`, which runs without it.
pub(crate) fn with_current<T>(body: impl FnOnce(Option<&dyn Interceptor>) -> T) -> T {
    // SAFETY: the call of `to` that set it is still on this thread's stack.
    let current = CURRENT.get().map(|pointer| unsafe { pointer.as_ref() });
    to(None, || body(current))
}

#[inline]
pub(crate) fn is_active() -> bool {
    CURRENT.get().is_some()
}

/// See [`Interceptor::defers`].
pub(crate) fn is_deferring() -> bool {
    with_current(|current| current.is_some_and(Interceptor::defers))
}

/// See [`Interceptor::allow`].
pub(crate) fn allow(action: &str, bypass: Bypass) -> Result<()> {
    with_current(|current| current.map_or(Ok(()), |it| it.allow(action, bypass)))
}

/// Like [`allow`], for a call that hands out memory. That could outlast a trial within a recording,
/// and so meet the replay.
pub(crate) fn allow_loan(action: &str, access: Access) -> Result<()> {
    forbid_while_recording(action).and_then(|()| allow(action, access.into()))
}

/// Has the host read `span`, or the bytes that stand in for it.
pub(crate) fn read(span: Span<'_>, body: impl FnOnce(Span<'_>) -> Result<()>) -> Result<()> {
    with_current(|current| {
        let other = current.map_or(Ok(None), |it| it.substitute("read a buffer", span))?;
        body(other.as_ref().map_or(span, Held::span))
    })
}

impl Work<'_> {
    /// Gives it to the thread's interceptor, or else queues it.
    #[inline(never)]
    pub fn submit(self) -> Result<()> {
        with_current(|current| current.map_or_else(|| self.run(), |it| it.take(self)))
    }

    /// For work that has just given a new buffer its contents. That is always done at once, since the
    /// buffer may outlive the interceptor, but a recording must do it again on each replay.
    pub fn repeat_if_deferring(self) -> Result<()> {
        if is_deferring() { self.submit() } else { Ok(()) }
    }

    /// Visits all that it reads or writes on a device.
    pub fn for_each_span(self, mut visit: impl FnMut(Span<'_>)) {
        match self {
            Self::Launch(launch) => launch.arguments.buffers().for_each(|(span, _)| visit(span)),
            Self::Fill { to, .. } | Self::Write { to, .. } | Self::ClearPoison(to) => visit(to),
            Self::Copy { from, to, .. } => [from, to].into_iter().for_each(visit),
        }
    }

    /// Queues it. No interceptor may be in place.
    pub fn run(self) -> Result<()> {
        match self {
            Self::Launch(launch) => launch.run(),
            Self::Fill { stream, to, pattern } => stream.fill_span(to, pattern),
            Self::Write { stream, from, to } => stream.write_span(from, to),
            Self::Copy { stream, from, to } => stream.copy_span(from, to),
            Self::ClearPoison(of) => of.clear_poison(),
        }
    }
}

/// Fails within a graph's closure, whatever interceptor is in place there.
pub(crate) fn forbid_while_recording(action: &str) -> Result<()> {
    if backend::is_recording() { Err(unrecordable(action)) } else { Ok(()) }
}

/// The error for an `action` that cannot wait for a replay.
#[cold]
pub(crate) fn unrecordable(action: &str) -> Error {
    let message = format!(
        "cannot {action} while a graph is being recorded, since none of its work has run yet: \
         do that outside the graph's closure"
    );
    Error::new(ErrorKind::Recording, message)
}
