//! Checks and panics.

use super::{Body, Lowered, Value};
use crate::ir::{Action, Comparison, Intrinsic, Message, Site, Term};
use crate::template::{Expr, HoleId};

impl Body<'_> {
    /// Starts a panic whose payload has been written.
    fn raise<T>(&mut self, message: Message) -> Lowered<T> {
        self.blames_caller = true;
        let location = self.blamed();
        self.context.unit.sites.push(Site { location, message });
        self.jump(Action::Panic(self.context.unit.sites.len()))
    }

    fn fail_if(&mut self, failed: Term, fail: &dyn Fn(&mut Self) -> Lowered<()>) -> Lowered<()> {
        match failed.known() {
            Some(0) => {}
            Some(_) => fail(self)?,
            None => {
                let (failure, _) = self.nested(fail);
                self.push(Action::If(failed, failure, Vec::new()));
            }
        }
        Ok(())
    }

    pub(super) fn check(&mut self, failed: Term, message: &str) -> Lowered<()> {
        self.fail_if(failed, &|this| this.raise(Message::Fixed(message.into())))
    }

    pub(super) fn check_bounds(&mut self, base: &Value, index: &Value) -> Lowered<()> {
        let len = self.len(base)?;
        self.context.unit.payload_words = self.context.unit.payload_words.max(2);
        self.fail_if(index.term.compare(Comparison::AtLeast, &len.term), &|this| {
            let payload = vec![len.term.clone(), index.term.clone()];
            this.run(Intrinsic::IndexPayload, payload);
            this.raise(Message::OutOfBounds)
        })
    }

    /// Ends code that no run can reach. If that is ever wrong, it is an error and no wrong result.
    pub(super) fn unreachable<T>(&mut self) -> Lowered<T> {
        let text = "reached code that seemed unreachable, which is a bug in kernel-runtime";
        self.raise(Message::Fixed(text.into()))
    }

    pub(super) fn panic(&mut self, hole: HoleId, arguments: &Expr) -> Lowered {
        let message = self.panic_message(hole, arguments)?;
        self.raise(message)
    }
}
