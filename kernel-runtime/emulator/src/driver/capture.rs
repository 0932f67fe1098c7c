//! Stream capture, which turns a stream's work into a graph, and forbids some calls meanwhile.
//!
//! A capture holds launches, fills and copies within the device. It cannot fork to another stream.

use super::graph::Node;
use super::stream::{LEGACY, Work};
use super::{Context, Driver, this_thread};
use crate::error::*;
use crate::handle::Handle;
use crate::{Setting, Vendor};
use std::cell::Cell;

/// `CUstreamCaptureMode` and `hipStreamCaptureMode`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Global,
    ThreadLocal,
    Relaxed,
}

impl Mode {
    pub fn new(number: i32) -> Result<Self> {
        let all = [Self::Global, Self::ThreadLocal, Self::Relaxed];
        let found = all.into_iter().find(|&mode| mode as i32 == number);
        found.ok_or_else(|| misuse(INVALID_VALUE, format!("{number} is no mode of capture")))
    }
}

thread_local!(static MODES: [Cell<Mode>; 2] = const { [const { Cell::new(Mode::Global) }; 2] });

pub(super) struct Capture {
    mode: Mode,
    thread: Handle,
    is_blocking: bool,
    is_invalid: bool,
    nodes: Vec<Node>,
}

impl Driver {
    pub fn exchange_mode(&self, new: Mode) -> Mode {
        MODES.with(|modes| modes[self.vendor as usize].replace(new))
    }

    /// The context, for a call that is "potentially unsafe" during a capture: one that allocates,
    /// frees, loads or waits.
    pub fn context_outside_capture(&mut self) -> Result<&mut Context> {
        self.check_captures(MODES.with(|modes| modes[self.vendor as usize].get()))
    }

    /// The same, for asking about an event. ROCm 7.2.0 then ignores the thread's mode.
    pub fn context_for_event(&mut self) -> Result<&mut Context> {
        match (self.vendor, Setting::DriverVersion.version(self.vendor)) {
            (Vendor::Hip, (7, 2)) => self.check_captures(Mode::Global),
            _ => self.context_outside_capture(),
        }
    }

    /// Fails, and invalidates each capture that forbids the call to a thread in this mode.
    fn check_captures(&mut self, own: Mode) -> Result<&mut Context> {
        let mut is_allowed = true;
        let contexts = self.state.contexts.values_mut().filter(|it| it.gpu.vendor == self.vendor);
        for capture in contexts.flat_map(|context| context.captures.values_mut()) {
            let forbids = match capture.thread == this_thread() {
                true => own != Mode::Relaxed && capture.mode != Mode::Relaxed,
                false => own == Mode::Global && capture.mode == Mode::Global,
            };
            capture.is_invalid |= forbids;
            is_allowed &= !forbids;
        }
        require!(is_allowed, CAPTURE_UNSUPPORTED, "the call has invalidated a stream's capture");
        self.context()
    }
}

impl Context {
    pub fn begin_capture(&mut self, stream: Handle, mode: Mode) -> Result {
        let stream = self.end_of(stream)?.stream;
        require!(stream != LEGACY, CAPTURE_UNSUPPORTED, "the legacy stream cannot be captured");
        require!(!self.captures.contains_key(&stream), ILLEGAL_STATE, "it is being captured");
        let (thread, is_blocking) = (this_thread(), self.streams.get(stream)?.is_blocking);
        let capture = Capture { mode, thread, is_blocking, is_invalid: false, nodes: Vec::new() };
        self.captures.insert(stream, capture);
        Ok(())
    }

    /// Gives the graph.
    pub fn end_capture(&mut self, stream: Handle) -> Result<Handle> {
        let stream = self.end_of(stream)?.stream;
        let capture = self.captures.remove(&stream);
        let capture = capture.ok_or_else(|| misuse(ILLEGAL_STATE, "it is not being captured"))?;
        let may_end = capture.mode == Mode::Relaxed || capture.thread == this_thread();
        require!(may_end, CAPTURE_WRONG_THREAD, "another thread began the capture");
        if capture.is_invalid {
            return Err(CAPTURE_INVALIDATED.into());
        }
        let (graph, mut last) = (self.create_graph(), None);
        for node in capture.nodes {
            last = Some(self.add_node(graph, last.as_slice(), node)?);
        }
        Ok(graph)
    }

    /// A `CUstreamCaptureStatus` or a `hipStreamCaptureStatus`. Asking invalidates nothing.
    pub fn capture_status(&mut self, stream: Handle) -> Result<i32> {
        let stream = self.end_of(stream)?.stream;
        if stream == LEGACY && self.captures.values().any(|capture| capture.is_blocking) {
            return Err(CAPTURE_IMPLICIT.into());
        }
        Ok(self.captures.get(&stream).map_or(0, |capture| 1 + i32::from(capture.is_invalid)))
    }

    /// For a use of a stream that no capture can hold, whatever the thread's mode.
    pub(super) fn check_not_captured(&mut self, stream: Handle) -> Result {
        let mut is_allowed = true;
        for (&captured, capture) in &mut self.captures {
            let conflicts = captured == stream || (stream == LEGACY && capture.is_blocking);
            capture.is_invalid |= conflicts;
            is_allowed &= !conflicts;
        }
        let code = if stream == LEGACY { CAPTURE_IMPLICIT } else { CAPTURE_UNSUPPORTED };
        require!(is_allowed, code, "the call has invalidated its stream's capture");
        Ok(())
    }

    /// Adds work to the stream's capture, or gives it back if there is none.
    pub(super) fn intercept(&mut self, stream: Handle, work: Work) -> Result<Option<Work>> {
        let node = self.captures.contains_key(&stream).then(|| self.node_for(&work)).flatten();
        let Some((node, capture)) = node.zip(self.captures.get_mut(&stream)) else {
            return self.check_not_captured(stream).map(|()| Some(work));
        };
        require!(!capture.is_invalid, CAPTURE_INVALIDATED, "the stream's capture is invalid");
        capture.nodes.push(node);
        Ok(None)
    }
}
