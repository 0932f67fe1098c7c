//! Has rustc confirm that nothing depends on having a copy of an element in place of a reference.

use super::{Held, emit};
use quote::{format_ident, quote_spanned};
use syn::{Expr, ExprMethodCall, parse_quote, parse_quote_spanned};

pub const HOLDS_COPIES: &str = "this holds copies of an output's elements, where a slice would give \
    references: call `.copied()` first";

/// Checks that whatever takes `value` could take no reference in place of any copy in it.
pub fn check_expected(value: &mut Expr, held: &Held) {
    check_each("expected", value, held);
}

/// Passes each copy in `value` through the runtime's function `check`.
pub fn check_each(check: &str, value: &mut Expr, held: &Held) {
    let span = emit::ours(value);
    let bound = |index: usize, held| {
        let name = format_ident!("part_{index}", span = span);
        let mut checked = parse_quote_spanned!(span=> #name);
        check_each(check, &mut checked, held);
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
            let is_lent = matches!(value, Expr::Reference(_))
                || matches!(value, Expr::MethodCall(call) if call.method == "by_ref");
            let lent = (is_lent && check == "expected").then(|| quote_spanned!(span=> &mut));
            parse_quote_spanned!(span=> (#lent ::core::iter::Iterator::map(#value, |#name| #item)))
        }
        Held::Reference(referent) => {
            let mut copy = emit::dereferenced(value);
            check_each(check, &mut copy, referent);
            emit::borrowed(&copy)
        }
        _ => emit::call(check, span, quote_spanned!(span=> #value, 0)),
    };
}

/// Checks that a call which took copies, and was followed for its name alone, is one of `core`'s.
pub fn check_standard(call: &mut Expr, result: &Held) {
    if result.has_copies() {
        let span = emit::ours(call);
        *call = emit::call("standard", span, quote_spanned!(span=> #call, 0));
    }
}

/// A call of `sum` or `product`, with a check that references would not choose another impl.
/// `body::cells` makes it the plain call again.
pub fn checked_total(call: &ExprMethodCall) -> Expr {
    let ExprMethodCall { receiver, method, .. } = call;
    let (span, name) = (method.span(), format_ident!("copies", span = emit::ours(receiver)));
    let total = ExprMethodCall { receiver: parse_quote!(#name), ..call.clone() };
    emit::call(&method.to_string(), span, quote_spanned!(span=> #receiver, |#name| #total, 0))
}

/// Makes a reference to an integer the integer, before a method that both have.
pub fn compare_by_value(reference: &mut Expr) {
    let wrapped = emit::call("compared", emit::origin(reference), emit::borrowed(reference));
    *reference = parse_quote_spanned!(emit::ours(reference)=> *#wrapped.__receiver());
}
