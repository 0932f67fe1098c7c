//! Runs a candidate on streams of its own, with its writes going to copies, and times its work.

use super::scratch::Scratch;
use crate::backend::{Access, CheckedLaunch, Held, Span};
use crate::host::intercept::{self, Bypass, Interceptor, Work};
use crate::poison::Role;
use crate::{Device, Error, ErrorKind, Event, Result, Stream, printing};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

/// What the rehearsals of one tuning share.
pub(super) struct Stage {
    /// Whether work that comes before the candidates has yet to run, as while recording a graph.
    pub is_early: bool,
    /// One for each device. A panic belongs to its stream, so the user's never hear of these.
    streams: RefCell<Vec<Rc<Stream>>>,
    lacked_room: Cell<bool>,
    met_poison: Cell<bool>,
}

impl Stage {
    pub fn new(is_early: bool) -> Self {
        let (streams, lacked_room, met_poison) = Default::default();
        Self { is_early, streams, lacked_room, met_poison }
    }

    /// Whether a copy has not fitted.
    pub fn lacked_room(&self) -> bool {
        self.lacked_room.get()
    }

    /// Whether a candidate has failed because the user's elements are poisoned.
    pub fn met_poison(&self) -> bool {
        self.met_poison.get()
    }

    /// The time that the devices spend on the work of `candidate`.
    pub fn rehearse(&self, candidate: impl FnOnce() -> Result<()>) -> Result<Duration> {
        self.perform(None, candidate)
    }

    /// Shows `look` the work of `candidate` up to its first read of a buffer, and queues none of it.
    pub fn read_through(&self, look: &dyn Fn(Work<'_>), candidate: impl FnOnce() -> Result<()>) {
        // A failure of its own shows in its rehearsal.
        let _ = self.perform(Some(look), candidate);
    }

    fn perform(
        &self,
        look: Option<&dyn Fn(Work<'_>)>,
        candidate: impl FnOnce() -> Result<()>,
    ) -> Result<Duration> {
        let (scratch, marks) = Default::default();
        let rehearsal = Rehearsal { stage: self, look, scratch, marks };
        let outcome = printing::muted(|| intercept::to(Some(&rehearsal), candidate));
        // A panic comes first, since it is the cause of whatever the candidate met after it.
        let streams = self.streams.borrow();
        let waits: Vec<_> = streams.iter().map(|stream| stream.synchronize()).collect();
        waits.into_iter().chain([outcome]).collect::<Result<()>>()?;
        rehearsal
            .marks
            .take()
            .iter()
            .map(|[start, end]: &[Event; 2]| end.elapsed_since(start))
            .sum()
    }

    fn stream(&self, device: &Device) -> Result<Rc<Stream>> {
        let mut streams = self.streams.borrow_mut();
        match streams.iter().find(|stream| stream.device == *device) {
            Some(stream) => Ok(stream.clone()),
            None => Ok(streams.push_mut(Rc::new(device.stream()?)).clone()),
        }
    }
}

struct Rehearsal<'a> {
    stage: &'a Stage,
    look: Option<&'a dyn Fn(Work<'_>)>,
    scratch: RefCell<Scratch>,
    /// Around each piece of work, so that neither the copies nor the host's pace count.
    marks: RefCell<Vec<[Event; 2]>>,
}

impl Rehearsal<'_> {
    fn cover(&self, span: Span<'_>, access: Access) -> Result<()> {
        let stream = self.stage.stream(&span.storage.device)?;
        self.scratch.borrow_mut().cover(&stream, span, access).inspect_err(|error| {
            self.stage
                .lacked_room
                .update(|lacked| lacked || error.kind() == ErrorKind::OutOfMemory);
        })
    }

    /// Covers what a candidate reads. Timing it on spoiled data would mislead every later run.
    fn cover_input(&self, span: Span<'_>, access: Access) -> Result<()> {
        for part in self.scratch.borrow().untouched(span) {
            part.settle(Access::Read)?;
            // Work that is only recorded may yet overwrite the poison, so only this candidate fails.
            match part.touch(Role::Read).poison() {
                Some(poison) if self.stage.is_early => {
                    return Err(poison.explained("its data is still poisoned"));
                }
                _ => part.vouch("tune on").inspect_err(|_| self.stage.met_poison.set(true))?,
            }
        }
        self.cover(span, access)
    }

    /// What to write in place of `span`.
    fn target(&self, span: Span<'_>) -> Result<Held> {
        self.cover(span, Access::Write)?;
        Ok(self.scratch.borrow().find(span).unwrap_or(span).hold())
    }

    fn timed(&self, device: &Device, work: impl FnOnce(&Stream) -> Result<()>) -> Result<()> {
        let stream = self.stage.stream(device)?;
        let start = stream.record()?;
        work(&stream)?;
        self.marks.borrow_mut().push([start, stream.record()?]);
        Ok(())
    }

    fn launch(&self, launch: &CheckedLaunch<'_>) -> Result<()> {
        if self.stage.is_early && launch.kernel.is_unsafe() {
            let why = "it is `unsafe`, and the work that it may rely on has yet to run";
            return Err(crate::backend::refuse(launch.kernel, why));
        }
        launch.arguments.buffers().try_for_each(|(span, access)| self.cover_input(span, access))?;
        let scratch = self.scratch.borrow();
        let arguments = &launch.arguments.with_spans(|span| scratch.find(span).unwrap_or(span));
        self.timed(launch.device, |stream| {
            CheckedLaunch { arguments, stream: Some(stream), ..*launch }.run()
        })
    }
}

impl Interceptor for Rehearsal<'_> {
    fn take(&self, work: Work<'_>) -> Result<()> {
        match (work, self.look) {
            (_, Some(look)) => look(work),
            (Work::Launch(launch), None) => self.launch(launch)?,
            (Work::Fill { stream, to, pattern }, None) => {
                let to = self.target(to)?;
                self.timed(&stream.device, |stream| stream.fill_span(to.span(), pattern))?;
            }
            (Work::Write { stream, from, to }, None) => {
                let to = self.target(to)?;
                self.timed(&stream.device, |stream| stream.write_span(from, to.span()))?;
            }
            (Work::Copy { stream, from, to }, None) => {
                self.cover_input(from, Access::Read)
                    .and_then(|()| self.cover(to, Access::Write))?;
                let scratch = self.scratch.borrow();
                let [from, to] = [from, to].map(|span| scratch.find(span).unwrap_or(span));
                self.timed(&stream.device, |stream| stream.copy_span(from, to))?;
            }
            (Work::ClearPoison(of), None) => self.target(of)?.span().clear_poison()?,
        }
        Ok(())
    }

    fn substitute(&self, action: &str, span: Span<'_>) -> Result<Option<Held>> {
        if self.look.is_some() {
            // A loop that waited for a result would never end.
            let message = format!("cannot {action} while `tune!` lists a candidate's launches");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.cover_input(span, Access::Read)?;
        Ok(self.scratch.borrow().find(span).map(Span::hold))
    }

    fn allow(&self, action: &str, bypass: Bypass) -> Result<()> {
        if bypass == Bypass::Observes {
            return Ok(());
        }
        let message = format!(
            "cannot {action} within `tune!`, whose trials must leave the data as it was: \
             do it before or after"
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}
