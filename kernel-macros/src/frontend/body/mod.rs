//! One walk over a function's body gives both its template and its probe, so the two cannot drift.
//!
//! The *probe* is a dead copy of the body in which each expression that needs a hole passes through
//! a zero-sized slot. rustc infers the slots' types, and live code beside the probe reads them.

mod aggregate;
mod block;
mod call;
mod cells;
mod closure;
mod control;
mod expr;
mod groups;
mod literal;
mod lookups;
mod macros;
mod message;
mod operator;
mod operator_methods;
mod pattern;
mod position;
mod real_copy;
mod shared;
mod unsupported;
mod variants;

pub use groups::listed_holes;
pub use position::folder;
pub use unsupported::reject_host_types;

use super::twin::{ProbeParameter, Results, Setting, Source, is_generic};
use crate::known::names::{ascii, private};
use crate::syntax::{Errors, Scope, hygienic};
use closure::Enclosing;
use control::JumpTarget;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::{BTreeMap, BTreeSet};

pub struct Walked {
    pub template: String,
    /// Statements that declare the slots and settle their types.
    pub probe: TokenStream,
    /// An expression of type `Hole` for each `$n`.
    pub holes: Vec<TokenStream>,
    pub prints: bool,
}

/// One piece of Rust, in both forms.
#[derive(Default)]
struct Code {
    cpp: String,
    probe: TokenStream,
}

/// A hole for a type, and the probe that records it.
type Typed = (String, TokenStream);

/// Where the value of a statement goes.
#[derive(Clone)]
enum Destination {
    Discard,
    Variable(String, UseContext),
    Return,
}

/// How the surroundings use an expression, where that changes its meaning.
#[derive(Clone, Copy, PartialEq)]
enum UseContext {
    Read,
    /// A read of what can be no function, so that a misspelt name is not looked up as one.
    Operand,
    /// The operand of `as`, where a literal takes the type that it is cast to.
    Cast,
    /// A method's receiver, which is written if the method takes `&mut self`.
    Receiver,
    Write,
}

struct Walker<'a> {
    sig: &'a syn::Signature,
    setting: &'a Setting,
    errors: &'a mut Errors,
    /// Each local's name in C++.
    scope: Scope<String>,
    names: usize,
    /// Those that are in no group.
    slots: Vec<Ident>,
    groups: groups::Groups,
    holes: Vec<TokenStream>,
    /// The slot of the innermost function's or closure's result.
    result: TokenStream,
    targets: Vec<JumpTarget>,
    closures: Vec<Enclosing>,
    /// Probe statements that have no place where they arise, and go at the top of their block.
    asides: Vec<TokenStream>,
    /// Probe statements about names that a pattern has just bound, which go where those are in scope.
    after_bindings: Vec<TokenStream>,
    /// The twins of the methods that the body calls.
    methods: BTreeSet<String>,
    lookups: lookups::Lookups,
    literals: real_copy::Literals,
    /// Whether it passes anything to a twin, whose bounds could steer a literal's type.
    may_steer: bool,
    calls_numeric_method: bool,
    file: String,
    depth: usize,
    in_unsafe: bool,
    prints: bool,
}

/// What the probe calls `self`, which it must not capture from the twin.
pub fn self_name(span: Span) -> Ident {
    Ident::new("__self", span)
}

/// The local that describes the traits in the function's bounds.
fn bounds_name() -> Ident {
    hygienic("__bounds")
}

pub fn walk(
    Source { sig, block, .. }: &Source,
    setting: &Setting,
    parameters: &[ProbeParameter],
    Results { probed: result, real }: Results,
    error_guard: Option<TokenStream>,
    errors: &mut Errors,
) -> Walked {
    let (span, empty) = (sig.ident.span(), syn::parse_quote!({}));
    let block = block.unwrap_or(&empty);
    let mut walker = Walker {
        sig,
        setting,
        errors,
        scope: Scope::new(),
        names: 0,
        slots: Vec::new(),
        groups: Default::default(),
        holes: Vec::new(),
        result: TokenStream::new(),
        targets: Vec::new(),
        closures: Vec::new(),
        asides: Vec::new(),
        after_bindings: Vec::new(),
        methods: BTreeSet::new(),
        lookups: Default::default(),
        literals: BTreeMap::new(),
        may_steer: false,
        calls_numeric_method: false,
        file: position::file(span),
        depth: 0,
        in_unsafe: sig.unsafety.is_some(),
        prints: false,
    };
    let result_hole = walker.hole(span, "named", &result);
    let types: Vec<String> =
        parameters.iter().map(|p| walker.hole(span, "named", &p.slot)).collect();
    // Declared with the other slots, so that an error guard reaches them.
    walker.result = walker.slot(span).into_token_stream();
    let given =
        Vec::from_iter([result].into_iter().chain(parameters.iter().map(|it| it.slot.clone())));
    let parameters =
        Vec::from_iter(parameters.iter().map(|it| ProbeParameter {
            slot: walker.slot(span).into_token_stream(),
            ..it.clone()
        }));
    let (params, bindings) = walker.parameters(&parameters, &types);
    let Code { cpp: body, probe } = walker.block_into(block, &Destination::Return);
    let result = walker.result.clone();
    let real_copy = (walker.real_copy(&parameters, block, real.as_ref().unwrap_or(&result)))
        .or_else(|| real.map(|real| quote!(#real.value(#result.get());)));

    let template = format!(
        "#line {} \"{}\"\n{result_hole} {}({params}) {{\n{}{body}}}",
        span.unwrap().line(),
        walker.file,
        ascii(&sig.ident),
        bindings.cpp,
    );
    let Walker { groups, slots, holes, methods, asides, lookups, prints, .. } = walker;
    let (private, bindings) = (private(Span::call_site()), bindings.probe);
    let values =
        given.into_iter().chain(std::iter::repeat(quote!(__probe::slot()))).take(slots.len());
    let names = methods.iter().map(|name| format_ident!("{name}"));
    // `MarkedGpuDevice` only improves an error, and the library has none.
    let missing_twins = (!methods.is_empty() && !setting.is_library).then(|| {
        quote! {
            trait MarkedGpuDevice { #(fn #names(&self) {})* }
            impl<T: ?::core::marker::Sized + __probe::MethodOnGpu> MarkedGpuDevice for T {}
        }
    });
    let bounds = missing_twins.is_some().then(|| {
        let (name, value) = (bounds_name(), setting.bounds.clone().with_signature(sig).described());
        quote!(let #name: &[#private::Bounded] = &#value;)
    });
    let lookups = lookups.confirmation();
    let checks = (lookups.is_some() || real_copy.is_some())
        .then(|| groups.dead(quote!(#lookups #real_copy)));
    let constants = if setting.is_generic || is_generic(sig) {
        quote!(GenericConstant)
    } else {
        quote!(UnmarkedConstant)
    };
    let body = groups.dead(quote!(#missing_twins #(#asides)* #bindings #result.leave(#probe);));
    let (reopened, batch) = (groups.reopened(0), groups.batched_callees());
    let probe = quote! {
        use #private::{probe as __probe, twins::*, #constants as _};
        let (#(#slots,)* ..) = (#(#values,)* #error_guard);
        #bounds
        #body
        #reopened
        #checks
        #batch
    };
    Walked { template, probe, holes, prints }
}

impl Walker<'_> {
    fn slot(&mut self, span: Span) -> Ident {
        let slot = format_ident!("__slot_{}", self.slots.len() + self.groups.slots, span = span);
        self.slots.push(slot.clone());
        slot
    }

    /// Adds a hole whose value is `read`, and gives its name in the template.
    fn hole_from(&mut self, read: TokenStream) -> String {
        self.holes.push(read);
        format!("${}", self.holes.len() - 1)
    }

    /// Adds a hole that the function `hole::how` reads from a slot.
    fn hole(&mut self, span: Span, how: &str, slot: &impl quote::ToTokens) -> String {
        let (private, how) = (private(span), Ident::new(how, span));
        self.hole_from(quote_spanned!(span=> #private::hole::#how(#slot)))
    }

    fn callee_hole(&mut self, span: Span, slot: &impl quote::ToTokens) -> String {
        self.late_hole(span, "callee", slot)
    }

    fn typed(&mut self, span: Span, how: &str, probe: &TokenStream) -> Typed {
        let slot = self.slot(span);
        (self.hole(span, how, &slot), quote_spanned!(span=> #slot.value(#probe)))
    }

    /// Like [`Self::typed`], for an expression that must see the type that is expected of it.
    fn typed_in_place(&mut self, span: Span, how: &str, probe: &TokenStream) -> Typed {
        let slot = self.slot(span);
        let label = syn::Lifetime::new(&format!("'{slot}"), span);
        let probe = quote_spanned! {span=>
            (#label: { if false { break #label #slot.get(); } #probe })
        };
        (self.hole(span, how, &slot), probe)
    }

    /// The operand of a cast must see its type.
    fn typed_for(&mut self, usage: UseContext, span: Span, probe: &TokenStream) -> Typed {
        let typed = if usage == UseContext::Cast { Self::typed_in_place } else { Self::typed };
        typed(self, span, "named", probe)
    }

    /// A C++ name that nothing else in the function has.
    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }

    /// A Rust name that nothing else in the function has.
    fn fresh_ident(&mut self, stem: &str, span: Span) -> Ident {
        Ident::new(&format!("__{}", self.fresh(stem)), span)
    }

    fn scoped<R>(&mut self, walk: impl FnOnce(&mut Self) -> R) -> R {
        let entered = self.scope.enter();
        let result = walk(self);
        self.scope.leave(entered);
        result
    }

    fn reject(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) -> Code {
        self.errors.add(tokens, message);
        Code::default()
    }
}
