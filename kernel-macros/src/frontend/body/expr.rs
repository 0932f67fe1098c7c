//! Dispatches on the kind of expression, and handles names and places.

use super::{Code, Destination, UseContext, Walker, self_name};
use crate::input::{DEEPEST_NESTING, too_deep};
use crate::known::names::{self, private};
use crate::syntax::{is_capitalised, last, member_name, plain_name, same_hygiene, start};
use proc_macro2::{Ident, Span};
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

impl Walker<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Code {
        self.used_as(UseContext::Read, expr)
    }

    pub(super) fn used_as(&mut self, usage: UseContext, expr: &Expr) -> Code {
        self.nested(expr, |this| this.dispatch(usage, expr))
    }

    pub(super) fn nested(&mut self, expr: &Expr, walk: impl FnOnce(&mut Self) -> Code) -> Code {
        if self.depth == DEEPEST_NESTING {
            let message = too_deep();
            if !self.errors.0.iter().any(|error| error.to_string() == message) {
                self.errors.0.push(syn::Error::new(start(expr), message));
            }
            return Code::default();
        }
        self.depth += 1;
        let code = walk(self);
        self.depth -= 1;
        code
    }

    fn dispatch(&mut self, usage: UseContext, expr: &Expr) -> Code {
        match expr {
            Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. }) => self.used_as(usage, inner),
            Expr::Lit(literal) => self.literal(usage, &literal.lit, None),
            Expr::Path(path) => self.path(usage, path),
            Expr::Const(block) => self.const_block(block),
            Expr::Unary(unary) => self.unary(usage, unary),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assign) => self.assign(assign),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Reference(reference) => self.borrow(reference),
            Expr::RawAddr(raw) => self.raw_borrow(raw),
            Expr::Field(field) => self.field(usage, field),
            Expr::Index(index) => self.index(usage, index),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) if call.method == "cast" => {
                let pointer = self.method_call(call);
                self.reinterpreted(pointer, call.method.span())
            }
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Array(array) => self.array(array),
            Expr::Repeat(repeat) => self.repeat(repeat),
            Expr::Tuple(tuple) => self.tuple(tuple),
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Range(range) => self.range(range),
            Expr::Try(attempt) => self.attempt(attempt),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Block(block) if block.label.is_none() => self.block_value(usage, &block.block),
            Expr::Unsafe(block) => {
                self.in_unsafe_block(block, |this| this.block_value(usage, &block.block))
            }
            Expr::Block(_) | Expr::If(_) | Expr::Match(_) | Expr::Loop(_) => {
                self.through_variable(usage, expr)
            }
            Expr::While(_)
            | Expr::ForLoop(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_) => {
                let Code { cpp, probe } = self.expr_into(expr, &Destination::Discard);
                Code { cpp: format!("({{\n{cpp}{{}}; }})"), probe }
            }
            _ => self.unsupported(expr),
        }
    }

    /// Control flow that has a value.
    fn through_variable(&mut self, usage: UseContext, expr: &Expr) -> Code {
        let (span, result) = (start(expr), self.fresh("value"));
        let Code { cpp, probe } =
            self.expr_into(expr, &Destination::Variable(result.clone(), usage.of_value()));
        let (ty, probe) = self.typed_for(usage, span, &probe);
        Code { cpp: format!("({{ {ty} {result};\n{cpp}{result}; }})"), probe }
    }

    /// The local that a path names, if it names one.
    pub(super) fn local(&mut self, path: &syn::ExprPath) -> Option<Code> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        let name = if name == "self" { self_name(name.span()) } else { name.clone() };
        let candidates = self.scope.candidates(&name).into_iter().rev();
        let (positions, idents, names): (Vec<_>, Vec<Ident>, Vec<String>) = candidates
            .map(|(position, ident, cpp)| (position, ident.clone(), cpp.clone()))
            .collect();
        for ((position, ident), cpp) in positions.into_iter().zip(&idents).zip(&names) {
            self.mention(position, ident, cpp);
        }
        let cpp = match (&names[..], &idents[..]) {
            ([], _) => return None,
            ([only], [local]) if same_hygiene(local, &name) => only.clone(),
            // Macro hygiene decides, so rustc is asked with a copy of the declarations.
            _ => {
                let (span, numbers) = (name.span(), 0..names.len());
                let private = private(span);
                let choice = self.hole_from(quote_spanned! {span=>
                    { #(let #idents = #numbers;)* #private::hole::choice(#name) }
                });
                match &names[..] {
                    [only] => only.clone(),
                    _ => format!("{choice}?({})", names.join(", ")),
                }
            }
        };
        Some(Code { cpp, probe: name.into_token_stream() })
    }

    fn path(&mut self, usage: UseContext, path: &syn::ExprPath) -> Code {
        if let Some(local) = self.local(path) {
            local
        } else if usage != UseContext::Read || is_capitalised(last(&path.path)) {
            self.constant(last(&path.path).span(), path)
        } else {
            self.function_item(path)
        }
    }

    fn field(&mut self, usage: UseContext, field: &syn::ExprField) -> Code {
        let Code { cpp, probe } = self.used_as(usage.of_base(), &field.base);
        let (dot, member) = (&field.dot_token, &field.member);
        let probe = quote!((#probe) #dot #member);
        let place = Code { cpp: format!("{cpp}.{}", member_name(member)), probe };
        self.capturable(place, &cpp, member.span())
    }

    fn index(&mut self, usage: UseContext, index: &syn::ExprIndex) -> Code {
        let (base, at) = (
            self.used_as(usage.of_base(), &index.expr),
            self.used_as(UseContext::Operand, &index.index),
        );
        let span = index.bracket_token.span.join();
        let (slot, private) = (self.slot(span), private(span));
        let mut impls = self.callee_hole(span, &slot);
        let mutable = quote_spanned!(span=> #slot.same_operands(#private::operators::IndexMut));
        match usage {
            UseContext::Write => impls += &self.callee_hole(span, &mutable),
            UseContext::Receiver => {
                impls += &self.hole_from(quote_spanned!(span=> (&&#mutable).hole_if_marked()))
            }
            _ => {}
        }
        let (base_probe, at_probe) = (base.probe, at.probe);
        // A slice's own panics are placed at the brackets, and all others at the whole expression.
        let place = if let Expr::Range(_) = &*index.index { span } else { start(&index.expr) };
        Code {
            cpp: format!("{}[{}]{impls}{}", base.cpp, at.cpp, self.at(place)),
            // Without the `&`, the lookup would pass over an impl for a reference.
            probe: quote_spanned!(span=> (&(#base_probe)).indexed_on_gpu(#slot)[#slot.right(#at_probe)]),
        }
    }

    fn borrow(&mut self, reference: &syn::ExprReference) -> Code {
        let syn::ExprReference { and_token, mutability, expr, .. } = reference;
        let (usage, operator, record) = match mutability {
            Some(_) => (UseContext::Write, "&mutable ", "unique"),
            None => (UseContext::Read, "&", "shared"),
        };
        let Code { cpp, probe } = self.used_as(usage, expr);
        let mut probe = quote!((#and_token #mutability (#probe)));
        // The types of fields and elements are named along with what holds them.
        if !matches!(**expr, Expr::Field(_) | Expr::Index(_)) {
            let span = and_token.span;
            let (slot, record) = (self.slot(span), Ident::new(record, span));
            self.hole(span, "named", &slot);
            probe = quote_spanned!(span=> #slot.#record(#probe));
        }
        Code { cpp: format!("({operator}{cpp})"), probe }
    }

    /// rustc would settle the type of an `as *mut _` too late for the code that follows.
    fn raw_borrow(&mut self, raw: &syn::ExprRawAddr) -> Code {
        let (span, place) = (raw.span(), &raw.expr);
        self.value(&match raw.mutability {
            syn::PointerMutability::Const(_) => {
                syn::parse_quote_spanned!(span=> ::core::ptr::from_ref(&#place))
            }
            syn::PointerMutability::Mut(_) => {
                syn::parse_quote_spanned!(span=> ::core::ptr::from_mut(&mut #place))
            }
        })
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Code {
        let syn::ExprCast { expr, as_token, ty, .. } = cast;
        self.check_type(ty);
        let Code { cpp, probe } = self.used_as(UseContext::Cast, expr);
        let cast = quote!(((#probe) #as_token #ty));
        let (hole, probe) = match &**ty {
            syn::Type::Path(path) if path.path.get_ident().is_some() => {
                let slot = quote!(::kernel_runtime::__private::Slot::<#ty>::NEW);
                (self.hole(ty.span(), "named", &slot), cast)
            }
            _ => self.typed(as_token.span, "named", &cast),
        };
        let code = Code { cpp: format!("(({hole}){cpp})"), probe };
        let is_number = plain_name(ty).is_some_and(names::is_primitive);
        if is_number { code } else { self.reinterpreted(code, as_token.span) }
    }

    /// Describes what a cast points to, of which nothing may ever build a value. The compiler refuses
    /// a cast to a type that it has not been told about.
    fn reinterpreted(&mut self, pointer: Code, span: Span) -> Code {
        let (slot, private, probe) = (self.slot(span), private(span), pointer.probe);
        self.hole_from(quote_spanned! {span=>
            { use #private::{KnownType as _, UnknownType as _}; (&&#slot).description() }
        });
        Code { probe: quote_spanned!(span=> #slot.value(#probe)), ..pointer }
    }
}

impl UseContext {
    /// How an expression that is used this way uses the value that it is made from.
    pub(super) fn of_value(self) -> Self {
        if self == Self::Cast { self } else { Self::Read }
    }

    /// How a field or an element that is used this way uses what holds it.
    pub(super) fn of_base(self) -> Self {
        if matches!(self, Self::Cast | Self::Read) { Self::Operand } else { self }
    }
}
