//! Events, which mark a point in a stream and may note when it is reached.

use super::Context;
use super::stream::{Point, Work};
use crate::error::*;
use crate::handle::Handle;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub(super) type Stamp = Arc<OnceLock<Instant>>;

pub(super) struct Event {
    /// Where it was last recorded.
    point: Option<Point>,
    /// `None` if it keeps no time.
    stamp: Option<Stamp>,
}

impl Context {
    pub fn create_event(&mut self, is_timed: bool) -> Handle {
        self.events.add(Event { point: None, stamp: is_timed.then(Stamp::default) })
    }

    pub fn destroy_event(&mut self, event: Handle) -> Result {
        self.events.remove(event)
    }

    pub fn record(&mut self, event: Handle, stream: Handle) -> Result {
        self.end_of(stream).and_then(|end| self.check_not_captured(end.stream))?;
        let stamp = self.events.get(event)?.stamp.as_ref().map(|_| Stamp::default());
        if let Some(stamp) = &stamp {
            self.enqueue(stream, Work::Stamp(stamp.clone()))?;
        }
        *self.events.get(event)? = Event { point: Some(self.end_of(stream)?), stamp };
        Ok(())
    }

    pub(super) fn wait_for(&mut self, event: Handle, stream: Handle) -> Result {
        match self.events.get(event)?.point {
            Some(point) => {
                self.enqueue(stream, Work::Wait(point))?;
                self.end_of(stream).map(|end| self.pass_on_spares(point, end.stream))
            }
            None => self.end_of(stream).map(drop),
        }
    }

    pub fn synchronize_event(&mut self, event: Handle) -> Result {
        let point = self.events.get(event)?.point;
        self.reach(point.as_slice())
    }

    pub fn query_event(&mut self, event: Handle) -> Result {
        let point = self.events.get(event)?.point;
        point.map_or(Ok(()), |point| self.poll(point))
    }

    pub fn milliseconds_between(&mut self, start: Handle, end: Handle) -> Result<f32> {
        let mut time_of = |event| -> Result<Instant> {
            let Event { point: Some(_), stamp: Some(stamp) } = self.events.get(event)? else {
                return Err(misuse(INVALID_HANDLE, "the event is not recorded, or keeps no time"));
            };
            stamp.get().copied().ok_or(NOT_READY.into())
        };
        let (start, end) = (time_of(start)?, time_of(end)?);
        // One of the two differences is zero.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1e3)
    }
}
