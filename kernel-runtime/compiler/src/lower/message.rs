//! Sends the values in a message to the host, which formats them: a panic's, or a `println!`'s.

use super::{Body, Lowered, Value};
use crate::abi::{Outlet, PAYLOAD_WORDS};
use crate::description::{Hole, Scalar};
use crate::ir::{Action, Extern, Intrinsic, Message, Op, Site, Term};
use crate::listing::Listing;
use crate::template::{Expr, HoleId};
use crate::types::Type;
use crate::types::wire::{can_travel, is_straight, words};

impl Body<'_> {
    /// Evaluates a message's arguments, and gives its format string too.
    fn message(
        &mut self,
        hole: HoleId,
        arguments: &Expr,
    ) -> Lowered<(Value, Message, &'static str)> {
        let Hole::Message(_, format, text) = self.hole(hole) else {
            return self.bug("a message is missing");
        };
        let values = self.expr(arguments)?;
        let message = Message::Formatted { arguments: values.ty.clone(), format, text };
        Ok((values, message, text))
    }

    /// Writes a panic's payload.
    pub(super) fn panic_message(&mut self, hole: HoleId, arguments: &Expr) -> Lowered<Message> {
        let (values, message, text) = self.message(hole, arguments)?;
        let types = &self.context.types;
        let count = can_travel(types, &values.ty).then(|| words(types, &values.ty));
        let Some(count @ ..=PAYLOAD_WORDS) = count.map(|count| count.unwrap_or(PAYLOAD_WORDS))
        else {
            return Ok(Message::Fixed(Message::unformatted(text)));
        };
        self.context.unit.payload_words = self.context.unit.payload_words.max(count);
        if count > 0 {
            let values = if values.term.op == Op::Build { values } else { self.reusable(values) };
            // Sending what a reference leads to leaves no pointer to the variable.
            let members = self.context.types.members(&values.ty);
            let parts = members.iter().enumerate().map(|(at, it)| values.member(at, it).peeled());
            let parts = parts.map(|part| part.term).list();
            if parts.iter().all(|part| is_straight(&self.context.types, &part.ty)) {
                self.run(Intrinsic::Payload, parts);
            } else {
                let (count, encoder) =
                    (Term::int(count as i128, Scalar::I32), self.encoder(&values.ty));
                self.run(Intrinsic::EncodedPayload, vec![count, encoder, values.term]);
            }
        }
        Ok(message)
    }

    pub(super) fn print(&mut self, outlet: Outlet, hole: HoleId, arguments: &Expr) -> Lowered {
        let (values, message, _) = self.message(hole, arguments)?;
        if !can_travel(&self.context.types, &values.ty) {
            return self
                .error("GPU code cannot print a type that refers to itself: print its fields");
        }
        self.context.unit.sites.push(Site { location: self.location, message });
        let number = 2 * self.context.unit.sites.len() + usize::from(outlet == Outlet::Stderr);
        let (values, encoder) = (self.temporary(&values), self.encoder(&values.ty));
        let number = Term::int(number as i128, Scalar::I32);
        self.run(Intrinsic::Print, vec![number, encoder, values.term]);
        (self.context.unit.prints, self.touches_memory) = (true, true);
        Ok(Value::unit())
    }

    /// Adds an effect that has no result.
    pub(super) fn run(&mut self, intrinsic: Intrinsic, operands: Vec<Term>) {
        self.push(Action::Effect(None, Term::intrinsic(intrinsic, Type::Unit, operands)));
    }

    /// The name of a function that writes a value's words.
    fn encoder(&mut self, ty: &Type) -> Term {
        let (symbol, location) = (self.context.symbol("encode", 'e'), self.location);
        let (name, params) = (Term::symbol(&symbol), vec![ty.clone()]);
        let encoder = Extern { symbol, location, params, result: Type::Unit, native: None };
        self.context.unit.externs.push(encoder);
        name
    }
}
