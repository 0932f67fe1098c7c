//! The locals in scope at a point of a function, with something attached to each.

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

pub struct Scope<T> {
    locals: Vec<(String, Ident, T)>,
}

impl<T> Scope<T> {
    pub fn new() -> Self {
        Self { locals: Vec::new() }
    }

    /// What to pass to [`Self::leave`] at the end of a block.
    pub fn enter(&self) -> usize {
        self.locals.len()
    }

    pub fn leave(&mut self, entered: usize) {
        self.locals.truncate(entered);
    }

    pub fn declare(&mut self, name: &Ident, data: T) {
        self.locals.push((name.unraw().to_string(), name.clone(), data));
    }

    /// What is attached to the local at a position that [`Self::candidates`] gave.
    pub fn at_mut(&mut self, position: usize) -> &mut T {
        &mut self.locals[position].2
    }

    pub fn names(&self) -> impl Iterator<Item = &Ident> {
        self.locals.iter().map(|(_, name, _)| name)
    }

    /// The locals that `name` may mean, latest first, each with its position in the scope.
    ///
    /// There are several only where `macro_rules!` has given one name two meanings.
    pub fn candidates(&self, name: &Ident) -> Vec<(usize, &Ident, &T)> {
        let text = name.unraw().to_string();
        let mut found = Vec::new();
        for (position, (local_text, local, data)) in self.locals.iter().enumerate().rev() {
            if *local_text == text {
                found.push((position, local, data));
                if same_hygiene(local, name) {
                    break;
                }
            }
        }
        found
    }
}

/// True only if both names certainly come from the same macro expansion.
pub fn same_hygiene(a: &Ident, b: &Ident) -> bool {
    // Stable Rust compares no spans, but prints their contexts. Should it stop, the second test
    // fails, and callers fall back on asking rustc.
    let context = |span: Span| format!("{:?}", Span::call_site().resolved_at(span));
    context(a.span()) == context(b.span())
        && context(Span::call_site()) != context(Span::mixed_site())
}
