//! Items inside a function are marked only in its probe, unless they need rewriting for the CPU too.

use crate::frontend::items::mark_nested;
use crate::syntax::{Ast, listed, mentions};
use quote::ToTokens;
use syn::{Block, Item};

/// Code with none of these words runs on the CPU as it is written.
const REWRITTEN: &str =
    "DeviceCell ViewMut2 ViewMut3 shared unroll print println eprint eprintln dbg";

/// If any item in `block` may need it, marks them all, since its twin needs those of the rest.
pub fn mark_if_needed(block: &mut Block) {
    let mut is_needed = false;
    let is_rewritten = |word: &_, _| listed(REWRITTEN, word);
    outermost_items(block, &mut |item| {
        is_needed |= mentions(item.to_token_stream(), &is_rewritten)
    });
    if is_needed {
        outermost_items(block, &mut |item| {
            let marked = mark_nested(item);
            *item = syn::parse2(marked.clone()).unwrap_or(Item::Verbatim(marked));
        });
    }
}

fn outermost_items(block: &mut Block, visit: &mut dyn FnMut(&mut Item)) {
    Ast::Block(block).top_down(&mut |node| {
        let Ast::Item(item) = node else { return true };
        visit(item);
        false
    });
}
