//! Declares the slots of a long block a few at a time, just before the statements that use them.
//!
//! rustc looks at every type that it has yet to infer at each call that it checks. Slots that were
//! all declared at the top would make its time grow with the square of a function's length.

use super::{Code, Walker};
use crate::known::names::private;
use crate::syntax::hygienic;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// A run of statements gets a group once it has this many slots.
const SMALLEST_GROUP: usize = 64;

/// After this many arms of a `match`, each gets a group.
const MOST_PLAIN_ARMS: usize = 16;

/// Past this many holes, callees are read together, and an error in one no longer says which.
const MOST_LONE_HOLES: usize = 1000;

#[derive(Default)]
pub(super) struct Groups {
    /// Each declares the slots in a group, whose own slot holds their types as a tuple.
    declarations: Vec<TokenStream>,
    /// How many slots they hold.
    pub slots: usize,
    /// The slots of the callees that are read together.
    callees: Vec<TokenStream>,
}

impl Groups {
    /// Declares the list that [`Walker::late_hole`] refers to, if it does.
    pub fn batched_callees(&self) -> Option<TokenStream> {
        let (name, private) = (batch_name(), private(Span::call_site()));
        let tree = (!self.callees.is_empty()).then(|| tree(&self.callees))?;
        Some(quote!(let #name = &#private::hole::callees(0, #tree);))
    }

    /// Unreachable code, which is type-checked but neither borrow-checked nor compiled.
    pub fn dead(&self, code: TokenStream) -> TokenStream {
        if self.declarations.is_empty() {
            return quote!(if false { loop {} #code });
        }
        // For each local in it, rustc reads all the live code of the same function or closure.
        quote!(if false { loop {} let _ = || { loop {} #code }; })
    }

    pub fn count(&self) -> usize {
        self.declarations.len()
    }

    /// Declares the slots of the groups from `first` on again. Outer groups hold inner ones.
    pub fn reopened(&self, first: usize) -> TokenStream {
        self.declarations[first..].iter().rev().cloned().collect()
    }
}

/// Statements whose slots have no group yet.
pub(super) struct Run {
    pub code: Code,
    first_slot: usize,
    first_aside: usize,
}

/// An array or a vector of them. Borrow checking and LLVM are slow on one long function, so a long
/// list is made in closures.
pub fn listed_holes(holes: &[TokenStream]) -> TokenStream {
    if holes.len() < MOST_LONE_HOLES {
        return quote!([#(#holes),*]);
    }
    let parts = holes.chunks(SMALLEST_GROUP).map(|part| quote!(&(move || [#(#part),*])()[..]));
    quote!([#(#parts),*].concat())
}

fn batch_name() -> Ident {
    hygienic("__callees")
}

/// It is balanced, to stay within rustc's limit on recursion.
fn tree(leaves: &[TokenStream]) -> TokenStream {
    if let [leaf] = leaves {
        return quote!((#leaf));
    }
    let (left, right) = leaves.split_at(leaves.len() / 2);
    let (left, right) = (tree(left), tree(right));
    quote!((#left, (), #right))
}

impl Walker<'_> {
    /// Adds a hole that `hole::how` reads from slots once rustc has given literals their types.
    pub(super) fn late_hole(&mut self, span: Span, how: &str, slots: &impl ToTokens) -> String {
        if self.holes.len() < MOST_LONE_HOLES {
            return self.hole(span, how, &quote_spanned!(span=> 0, #slots));
        }
        let (name, index) = (batch_name(), self.groups.callees.len());
        self.groups.callees.push(slots.to_token_stream());
        self.hole_from(quote!(#name[#index]))
    }

    pub(super) fn start_run(&self) -> Run {
        Run { code: Code::default(), first_slot: self.slots.len(), first_aside: self.asides.len() }
    }

    /// Ends the run if it has enough slots, and gives its code.
    pub(super) fn end_long_run(&mut self, run: &mut Run) -> Option<Code> {
        (self.slots.len() - run.first_slot >= SMALLEST_GROUP).then(|| self.end_run(run))
    }

    /// Walks the body of an arm. No place between two arms could declare a group for several.
    pub(super) fn arm(&mut self, index: usize, walk: impl FnOnce(&mut Self) -> Code) -> Code {
        let mut run = self.start_run();
        run.code = walk(self);
        let is_worth_it = index >= MOST_PLAIN_ARMS && self.slots.len() > run.first_slot + 1;
        if is_worth_it { self.end_run(&mut run) } else { run.code }
    }

    fn end_run(&mut self, run: &mut Run) -> Code {
        // The slot of what a closure captures is also used outside that closure.
        let (kept, slots): (Vec<_>, Vec<_>) = (self.slots.split_off(run.first_slot).into_iter())
            .partition(|slot| self.closures.iter().any(|closure| closure.is_tied_to(slot)));
        self.slots.extend(kept);
        self.groups.slots += slots.len();
        let (group, private) = (self.slot(Span::call_site()), private(Span::call_site()));
        let new = slots.iter().map(|_| quote!(#private::Slot::NEW));
        let declaration = quote!(let (#(#slots,)*) = #group.value((#(#new,)*)););
        let asides = self.asides.split_off(run.first_aside);
        let Code { cpp, probe } = std::mem::replace(run, self.start_run()).code;
        let probe = quote!(#declaration #(#asides)* #probe);
        self.groups.declarations.push(declaration);
        Code { cpp, probe }
    }
}
