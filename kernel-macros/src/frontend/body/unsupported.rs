//! What cannot run on a GPU, and what to write in its place.

use super::{Code, Walker};
use crate::frontend::twin::is_generic;
use crate::known::names::private;
use crate::syntax::{Ast, Errors, imported, is_in_capitals, last, listed, plain_name};
use quote::{quote, quote_spanned};
use syn::{Expr, Item, Stmt, Type};

const HEAP_TYPES: &str =
    "Vec String Box Rc Arc VecDeque HashMap HashSet BTreeMap BTreeSet BinaryHeap LinkedList";

fn needs_heap(what: impl std::fmt::Display) -> String {
    format!(
        "`{what}` needs a heap, and a GPU has none: use an array, or a slice that the host passes in"
    )
}

/// A user's own `Box` or `Vec<3>` is told apart by its arguments. Where that fails, it has no twins.
fn is_heap_type(path: &syn::Path) -> bool {
    let holds_a_type = match &path.segments[path.segments.len() - 1].arguments {
        syn::PathArguments::AngleBracketed(list) => list.args.iter().all(|argument| {
            matches!(argument, syn::GenericArgument::Type(ty) if plain_name(ty).is_none_or(|name| !is_in_capitals(name)))
        }),
        _ => false,
    };
    listed(HEAP_TYPES, last(path)) && (holds_a_type || last(path) == "String")
}

/// Likewise for `Vec::new()` and `Box::new(value)`.
fn allocates(owner: &syn::Ident, function: &syn::Ident, arguments: usize) -> bool {
    let of_new = usize::from(listed("Box Rc Arc", owner));
    let is_standard = function == "new" && arguments == of_new || function == "with_capacity";
    listed(HEAP_TYPES, owner) && (is_standard || owner == "String")
}

pub fn reject_host_types(root: Ast, errors: &mut Errors) {
    root.top_down(&mut |node| {
        let Ast::Type(ty) = node else { return true };
        let message = match ty {
            Type::Path(path) if is_heap_type(&path.path) => &needs_heap(last(&path.path)),
            Type::TraitObject(_) => {
                "`dyn` cannot be used in GPU code: use `impl Trait`, a type parameter or an enum"
            }
            Type::BareFn(_) => "GPU code has no function pointers: use `impl Fn(…)`, or an enum",
            _ => return true,
        };
        errors.add(ty, message);
        false
    });
}

impl Walker<'_> {
    pub(super) fn check_type(&mut self, ty: &Type) {
        reject_host_types(Ast::Type(&mut ty.clone()), self.errors);
    }

    /// An item is in scope from the top of its block, where it would hide a local from outside.
    pub(super) fn reject_hiding_items(&mut self, block: &syn::Block) {
        let (mut names, mut globs) = (Vec::new(), Vec::new());
        for stmt in &block.stmts {
            match stmt {
                Stmt::Item(Item::Fn(function)) => names.push(&function.sig.ident),
                Stmt::Item(
                    Item::Const(syn::ItemConst { ident, .. })
                    | Item::Static(syn::ItemStatic { ident, .. })
                    | Item::Struct(syn::ItemStruct { ident, .. }),
                ) => names.push(ident),
                Stmt::Item(Item::Use(import)) => {
                    let imported = imported(&import.tree, false);
                    globs.extend(imported.contains(&None).then_some(import));
                    names.extend(imported.into_iter().flatten());
                }
                _ => {}
            }
        }
        // Only rustc knows a glob's names, so it is asked with a copy of the declarations.
        if !globs.is_empty() && !self.setting.is_library {
            let locals = Vec::from_iter(self.scope.names());
            let checks = locals.iter().map(|local| {
                let private = private(local.span());
                quote_spanned!(local.span()=> #private::hole::choice(#local);)
            });
            self.asides.push(quote!({ #(let mut #locals = 0_usize;)* { #(#globs)* #(#checks)* } }));
        }
        for name in names.into_iter().filter(|name| !self.scope.candidates(name).is_empty()) {
            self.errors.add(
                name,
                "in GPU code, an item cannot hide a local of an outer block: rename one of them",
            );
        }
    }

    pub(super) fn unsupported(&mut self, expr: &Expr) -> Code {
        match expr {
            Expr::Async(syn::ExprAsync { async_token, .. }) => {
                self.reject(async_token, "GPU code cannot be `async`: use a plain block")
            }
            Expr::Await(syn::ExprAwait { await_token, .. }) => {
                self.reject(await_token, "GPU code cannot `await`: call a plain function")
            }
            _ => self.reject(expr, "this kind of expression is not supported in GPU code"),
        }
    }

    pub(super) fn reject_macro(&mut self, call: &syn::Macro) -> Code {
        let name = last(&call.path);
        let message = match name.to_string().as_str() {
            "vec" | "format" => needs_heap(format_args!("{name}!")),
            "print" | "println" | "eprint" | "eprintln" | "dbg" => {
                format!("the arguments of `{name}!` must be expressions, with commas between them")
            }
            _ => format!(
                "`{name}!` cannot be expanded in GPU code: make it a `#[gpu_device]` function, or have the macro generate the whole marked function"
            ),
        };
        self.reject(&call.path, message)
    }

    pub(super) fn reject_call(&mut self, path: &syn::ExprPath, arguments: usize) -> Option<Code> {
        let mut names = path.path.segments.iter().rev().map(|segment| &segment.ident);
        let (function, owner) = (names.next()?, names.next());
        let is_plain = !self.setting.is_associated
            && !self.setting.is_generic
            && path.path.get_ident().is_some();
        match owner {
            Some(owner) if allocates(owner, function, arguments) => Some(self.reject(path, needs_heap(owner))),
            // With generic arguments of its own, or in generic code, it may be another instance.
            None if is_plain && *function == self.sig.ident && !is_generic(self.sig) => {
                Some(self.reject(path, format!("`{function}` calls itself, and GPU code cannot recurse: use a loop, with an array as the stack")))
            }
            _ => None,
        }
    }

    pub(super) fn reject_method(&mut self, call: &syn::ExprMethodCall) -> Option<Code> {
        let allocates = call.args.is_empty() && listed("to_string into_boxed_slice", &call.method);
        allocates.then(|| self.reject(&call.method, needs_heap(&call.method)))
    }
}
