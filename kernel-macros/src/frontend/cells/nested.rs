//! Items inside a function are marked only in its probe, unless they need rewriting for the CPU too.

use crate::frontend::items::mark_nested;
use crate::syntax::{listed, mentions};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Block, Item};

/// Code with none of these words runs on the CPU as it is written.
const REWRITTEN: &str =
    "DeviceCell ViewMut2 ViewMut3 shared unroll print println eprint eprintln dbg";

/// If any item in `block` may need it, marks them all, since its twin needs those of the rest.
pub fn mark_if_needed(block: &mut Block) {
    let mut is_needed = false;
    let is_rewritten = |word: &_, _| listed(REWRITTEN, word);
    Items(|item: &mut Item| is_needed |= mentions(item.to_token_stream(), &is_rewritten))
        .visit_block_mut(block);
    if is_needed {
        let mark = |item: &mut Item| {
            let marked = mark_nested(item);
            *item = syn::parse2(marked.clone()).unwrap_or(Item::Verbatim(marked));
        };
        Items(mark).visit_block_mut(block);
    }
}

/// Visits the outermost items.
struct Items<F>(F);

impl<F: FnMut(&mut Item)> VisitMut for Items<F> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        self.0(item);
    }
}
