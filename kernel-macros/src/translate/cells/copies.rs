//! Has rustc confirm that nothing depends on having a copy of an element in place of a reference.

use super::{Held, emit};
use proc_macro2::Span;
use quote::{format_ident, quote_spanned};
use syn::{Expr, parse_quote_spanned};

pub const HOLDS_COPIES: &str = "this holds copies of an output's elements, where a slice would give \
    references: call `.copied()` first";

/// Passes `value` through one of the runtime's checks.
pub fn check(name: &str, span: Span, value: &mut Expr) {
    *value = emit::call(name, span, quote_spanned!(span=> #value, 0));
}

/// Checks that whatever takes `value` could take no reference in place of any copy in it.
pub fn check_expected(value: &mut Expr, held: &Held) {
    let span = emit::ours(value);
    let bound = |index: usize, held| {
        let name = format_ident!("part_{index}", span = span);
        let mut checked = parse_quote_spanned!(span=> #name);
        check_expected(&mut checked, held);
        (name, checked)
    };
    *value = match held {
        _ if !held.has_copies() => return,
        Held::Tuple(parts) => {
            let (names, parts): (Vec<_>, Vec<Expr>) =
                parts.iter().enumerate().map(|(index, part)| bound(index, part)).unzip();
            parse_quote_spanned!(span=> (match #value { (#(#names,)*) => (#(#parts,)*) }))
        }
        Held::Option(content) => {
            let (name, content) = bound(0, content);
            parse_quote_spanned!(span=> ::core::option::Option::map(#value, |#name| #content))
        }
        Held::Iterator(item) => {
            let (name, item) = bound(0, item);
            let lent = matches!(value, Expr::Reference(_)).then(|| quote_spanned!(span=> &mut));
            parse_quote_spanned!(span=> (#lent ::core::iter::Iterator::map(#value, |#name| #item)))
        }
        Held::Reference(referent) => {
            let mut copy = emit::dereferenced(value);
            check_expected(&mut copy, referent);
            emit::borrowed(&copy)
        }
        _ => return check("expected", span, value),
    };
}

/// Makes a reference to an integer the integer, before a method that both have.
pub fn compare_by_value(reference: &mut Expr) {
    let wrapped = emit::call("compared", emit::origin(reference), emit::borrowed(reference));
    *reference = parse_quote_spanned!(emit::ours(reference)=> *#wrapped.__receiver());
}
