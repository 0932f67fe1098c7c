//! Writes the split copy.

mod block;
mod thread;

use super::thread_loops::Plan;
use super::tree::{Node, flatten};
use super::uses::Part;
use super::variables::{Borrowing, Var, Vars, counter_name};
use super::{assumptions, ownership};
use crate::syntax::hygienic;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};
use syn::Lifetime;

#[derive(Default)]
struct Writer {
    plan: Plan,
    /// The variables that have a slot, if only for its type.
    typed: Vars,
    /// The variables that a thread's code needs, and those of them that the block has a spare of.
    captured: Vars,
    spared: Vars,
    /// Those that may have been moved from, though they seem to be needed.
    doubtful: Vars,
    /// What must be `Copy` for the copy to run.
    copied: Vec<Part>,
    /// Another name for each word that gives a position, and that a variable hides.
    functions: BTreeMap<Ident, Ident>,
    /// Where to go when no thread is active.
    regions: Vec<Lifetime>,
    divergent: BTreeSet<usize>,
    labels: usize,
}

pub fn block_name() -> Ident {
    hygienic("__block")
}

fn slot_name(var: Var) -> Ident {
    hygienic(&format!("__slot_{var}"))
}

fn spare_name(var: Var) -> Ident {
    hygienic(&format!("__spare_{var}"))
}

/// The slot that has the type of something that must be `Copy`, and its gate.
fn copied_names(number: usize) -> (Ident, Ident) {
    (hygienic(&format!("__copied_{number}")), hygienic(&format!("__gate_{number}")))
}

impl Writer {
    /// Makes what follows unreachable, and so free of the borrow checker, unless `parts` are `Copy`.
    fn only_if_copy(&mut self, parts: Vec<Part>) -> TokenStream {
        let (start, mut guards) = (self.copied.len(), TokenStream::new());
        for part in parts {
            if !self.copied[start..].contains(&part) {
                let ((slot, gate), fields) = (copied_names(self.copied.len()), &part.fields);
                let name = &self.plan.variables[part.var].name;
                guards.extend(quote! {
                    if false { loop {} #slot.holds(&#name #(.#fields)*); }
                    #gate.go_on();
                });
                self.copied.push(part);
            }
        }
        guards
    }
}

fn runtime() -> TokenStream {
    quote!(::kernel_runtime::__private::split)
}

pub fn function(mut plan: Plan, error_guard: Option<TokenStream>) -> TokenStream {
    let (block, runtime, assumptions) = (block_name(), runtime(), assumptions::of(&plan));
    let nodes = std::mem::take(&mut plan.nodes);
    let mut functions = BTreeMap::new();
    let remats = plan.variables.remats().map(|remat| &remat.code.uses);
    let uses = flatten(&nodes).into_iter().flat_map(Node::uses).chain(remats);
    let words = uses.flat_map(|uses| &uses.positions).filter_map(syn::Path::get_ident);
    for word in words.filter(|word| plan.variables.has(word)) {
        let name = hygienic(&format!("__function_{}", functions.len()));
        functions.entry(word.clone()).or_insert(name);
    }
    let is_of_thread =
        |node: &&Node| matches!(node, Node::ThreadLoop(_) | Node::Guard { .. } | Node::Retire(_));
    let reads = flatten(&nodes).into_iter().filter(is_of_thread).flat_map(Node::reads);
    let mut captured = plan.variables.with_remat_inputs(reads);
    for node in flatten(&nodes) {
        captured.extend(ownership::needed_again(node, &plan.variables).into_iter().flatten());
    }
    let doubtful = &ownership::doubtfully_live(&nodes) | &plan.variables.read_late;
    let mut writer = Writer { plan, captured, doubtful, functions, ..Writer::default() };
    let spares = writer.spare(0..writer.plan.variables.parameters);
    let body = writer.region(&nodes);
    let Writer { plan: Plan { variables, stored, .. }, typed, functions, copied, .. } = writer;
    let (copied, gates): (Vec<_>, Vec<_>) = (0..copied.len()).map(copied_names).unzip();
    let counters = Vec::from_iter((0..variables.counters).map(counter_name));
    let functions = functions.iter().map(|(word, name)| quote!(let #name = #word;));
    let slots = typed.union(&stored).map(|&var| {
        let (slot, may_borrow) = (slot_name(var), variables[var].borrowing != Borrowing::Never);
        match stored.contains(&var) {
            true => quote!(let #slot = #block.slot(#may_borrow);),
            false => quote!(let #slot = #runtime::ThreadArray::UNUSED;),
        }
    });
    let parameters = Vec::from_iter((0..variables.parameters).map(|var| &variables[var].name));
    // If the body has a mistake, nothing here then has a type, and rustc says no more about it.
    let hush = error_guard.map(
        |error_guard| quote!(let (#block, #(#parameters,)* ..) = (#block, #(#parameters,)* #error_guard);),
    );
    // The original has shown that the user's own code needs no more `unsafe` than it has.
    quote!({
        #hush
        #(#functions)*
        #(#slots)*
        use #runtime::NotCopy as _;
        #(let (#copied, #gates) = (#runtime::ThreadArray::UNUSED, #runtime::ThreadArray::UNUSED);)*
        #(let #counters = #runtime::ThreadArray::UNUSED;)*
        #block.assume(&#assumptions);
        while #block.start() {
            unsafe {
                #(let #parameters = #runtime::duplicate(&#parameters);)*
                #spares
                #body
            }
        }
        #(#block.require(#copied.is_copy(#gates));)*
        #(#block.require(#counters.is_count());)*
    })
}
