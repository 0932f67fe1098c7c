//! Checks and panics. A panic notes its site and values, then returns through every caller.

use super::{Body, Lowered, Value, continues};
use crate::link::describe::{Hole, Scalar};
use crate::link::fault::PAYLOAD_WORDS;
use crate::link::site::{Message, SLICE_ELEMENTS, Site, words};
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
        let Hole::Message(_, format, text) = self.hole(hole) else {
            return self.bug("a panic has no message");
        };
        let arguments = self.expr(arguments)?;
        let message = match words(&self.linker.types, &arguments.ty) {
            Some(count @ ..=PAYLOAD_WORDS) => {
                self.linker.payload_words = self.linker.payload_words.max(count);
                if count > 0 {
                    let arguments = self.reusable(arguments.clone());
                    self.send(arguments, 0)?;
                }
                Message::Formatted { arguments: arguments.ty, format, text }
            }
            _ => Message::Fixed(Message::unformatted(text)),
        };
        let raise = self.raise(message);
        self.jump(&raise)
    }

    /// Writes a value to the payload, from the word `at` on, as [`words`] lays it out.
    fn send(&mut self, value: Value, at: usize) -> Lowered<()> {
        let value = value.peeled();
        let text = &value.text;
        let mut word = |offset: usize, text: &str| {
            self.out.line(format!("panic.payload[{}] = {text};", at + offset));
        };
        match &value.ty {
            Type::Scalar(Scalar::F32) => word(0, &format!("rs_bit_cast(u32, {text})")),
            Type::Scalar(Scalar::F64) => word(0, &format!("rs_bit_cast(u64, {text})")),
            Type::Scalar(Scalar::I128 | Scalar::U128) => {
                word(0, &format!("(u64){text}"));
                word(1, &format!("(u64)({text} >> 64)"));
            }
            Type::Scalar(_) | Type::Text => word(0, &format!("(u64){text}")),
            Type::Slice(_) => {
                word(0, &format!("{text}.len"));
                self.send_elements(&value, SLICE_ELEMENTS, at + 1)?;
            }
            Type::Array(_, len) => self.send_elements(&value, *len, at)?,
            _ => self.send_record(&value, at)?,
        }
        Ok(())
    }

    fn send_elements(&mut self, base: &Value, count: usize, mut at: usize) -> Lowered<()> {
        let base = self.indexable(base.clone());
        for index in 0..count.min(PAYLOAD_WORDS) {
            let (index, len) = (self.integer(index as i128, Scalar::Usize), self.len(&base)?);
            let element = self.element(&base, &index)?;
            self.out.line(format!("if ({}) {{", self.compare("<", &index, &len).bare()));
            at = self.send_part(element, at)?;
            self.out.line("}");
        }
        Ok(())
    }

    fn send_record(&mut self, value: &Value, start: usize) -> Lowered<()> {
        let Some(record) = self.linker.types.record(&value.ty) else { return Ok(()) };
        let (tagged, variants) = (record.tagged, record.variants.len());
        if tagged {
            self.send(value.tag(), start)?;
        }
        for variant in 0..variants {
            let fields = self.variant_fields(&value.ty, variant)?;
            let is_guarded = tagged && !fields.is_empty();
            if is_guarded {
                self.out.line(format!("if ({} == {variant}) {{", value.tag().text));
            }
            let mut at = start + usize::from(tagged);
            for field in &fields {
                let part = self.member(value, field);
                at = self.send_part(part, at)?;
            }
            if is_guarded {
                self.out.line("}");
            }
        }
        Ok(())
    }

    /// Sends one part of a value, and returns where the next one goes.
    fn send_part(&mut self, part: Value, at: usize) -> Lowered<usize> {
        let count = words(&self.linker.types, &part.ty).unwrap_or(0);
        if count > 0 {
            continues(self.send(part, at))?;
        }
        Ok(at + count)
    }
}

/// Only these may be left unset: Clang takes the return of an unset scalar to be unreachable.
fn is_struct(ty: &Type) -> bool {
    match ty {
        Type::Ref(to) => matches!(**to, Type::Slice(_)),
        _ => matches!(ty, Type::Named(_)),
    }
}
