//! Checks and panics. A panic notes its site and values, then returns through every caller.

use super::{Body, Lowered, Value};
use crate::link::site::{Message, Site};
use crate::link::template::{Expr, HoleId};
use crate::link::types::Type;

impl Body<'_> {
    /// The statement that carries a panic out of this function.
    pub(super) fn unwind(&mut self) -> String {
        self.panics = true;
        match self.result.clone() {
            _ if self.is_kernel => "goto panicked;".into(),
            Type::Unit | Type::Never => "return;".into(),
            ty if is_struct(&ty) => format!("return rs_unset<{}>();", self.cpp(&ty)),
            _ => "return {};".into(),
        }
    }

    /// The statements that start a panic whose payload has been written.
    fn raise(&mut self, message: Message) -> String {
        self.blames_caller = true;
        let location = self.caller.location.unwrap_or(self.out.location);
        self.linker.sites.push(Site { location, message });
        let (site, warning) = (self.linker.sites.len(), super::polling::WARN_POLLERS);
        format!("panic.site = {site}; {warning}{}", self.unwind())
    }

    fn fail_if(&mut self, failed: &Value, payload: &str, message: Message) -> Lowered<()> {
        if failed.known != Some(0) {
            let raise = self.raise(message);
            if failed.known.is_some() {
                return self.jump(&format!("{payload}{raise}"));
            }
            self.out.line(format!("if ({}) {{ {payload}{raise} }}", failed.bare()));
        }
        Ok(())
    }

    pub(super) fn check(&mut self, failed: &Value, message: &str) -> Lowered<()> {
        self.fail_if(failed, "", Message::Fixed(message.into()))
    }

    pub(super) fn check_bounds(&mut self, base: &Value, index: &Value) -> Lowered<()> {
        let len = self.len(base)?;
        self.linker.payload_words = self.linker.payload_words.max(2);
        let payload =
            format!("panic.payload[0] = {}; panic.payload[1] = {}; ", len.text, index.text);
        self.fail_if(&self.compare(">=", index, &len), &payload, Message::OutOfBounds)
    }

    /// Ends code that no run can reach. If that is ever wrong, it is an error and no wrong result.
    pub(super) fn unreachable<T>(&mut self) -> Lowered<T> {
        let text = "reached code that seemed unreachable, which is a bug in kernel-runtime";
        let raise = self.raise(Message::Fixed(text.into()));
        self.jump(&raise)
    }

    pub(super) fn panic(&mut self, hole: HoleId, arguments: &Expr) -> Lowered {
        let message = self.panic_message(hole, arguments)?;
        let raise = self.raise(message);
        self.jump(&raise)
    }
}

/// Only these may be left unset: Clang takes the return of an unset scalar to be unreachable.
fn is_struct(ty: &Type) -> bool {
    match ty {
        Type::Ref(to) => matches!(**to, Type::Slice(_)),
        _ => matches!(ty, Type::Named(_)),
    }
}
