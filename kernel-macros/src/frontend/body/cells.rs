//! What `frontend::cells` wrote. On a GPU, a cell is the element itself.

use super::{Code, Walker};
use crate::syntax::member_name;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

/// The name of the runtime's function for cells, if that is what is called.
pub(super) fn cell_function(call: &syn::ExprCall) -> Option<String> {
    let Expr::Path(function) = &*call.func else { return None };
    let names: Vec<String> = function.path.segments.iter().map(|s| s.ident.to_string()).collect();
    Some(names.join("::").strip_prefix("kernel_runtime::__private::cell::")?.to_owned())
}

impl Walker<'_> {
    /// What stands after a `*` in place of an element.
    pub(super) fn cell_access(&mut self, operand: &Expr) -> Option<Code> {
        let Expr::Call(call @ syn::ExprCall { func, args, paren_token, .. }) = operand else {
            return self.compared(operand);
        };
        let how = cell_function(call)?;
        if how == "lend" {
            let Code { cpp, probe } = self.value(args.first()?);
            return Some(Code { cpp, probe: quote!((*#func(#probe))) });
        }
        let Expr::Reference(cell) = args.first()? else { return None };
        let ("read" | "write" | "edit" | "field" | "unhidden") = how.as_str() else { return None };
        let Code { cpp, probe } = self.value(&cell.expr);
        let closure = args.get(1);
        let cpp = match (how.as_str(), closure) {
            ("read", _) => format!("$load({cpp})"),
            ("field", Some(Expr::Closure(closure))) => {
                let Expr::Reference(borrow) = &*closure.body else { return None };
                let Expr::Field(field) = &*borrow.expr else { return None };
                format!("{cpp}.{}", member_name(&field.member))
            }
            _ => format!("$cell({cpp})"),
        };
        let cell = quote!(&(#probe));
        let call = quote_spanned!(paren_token.span.join()=> #func(#cell, #closure));
        Some(Code { cpp, probe: quote!((*#call)) })
    }

    /// A receiver that is an integer or a reference, as rustc decides. The compiler takes either.
    pub(super) fn compared(&mut self, operand: &Expr) -> Option<Code> {
        let Expr::MethodCall(syn::ExprMethodCall { receiver, method, .. }) = operand else {
            return None;
        };
        let Expr::Call(call) = &**receiver else { return None };
        cell_function(call).filter(|name| name == "compared")?;
        let Expr::Reference(reference) = call.args.first()? else { return None };
        let (Code { cpp, probe }, func) = (self.value(&reference.expr), &call.func);
        Some(Code { cpp, probe: quote!((*#func(&(#probe)).#method())) })
    }

    /// A value that passes through a check.
    pub(super) fn checked(&mut self, call: &syn::ExprCall) -> Option<Code> {
        let (first, way) = (call.args.first()?, call.args.last()?);
        let code = match cell_function(call)?.as_str() {
            "pass" => return self.passed_cells(call),
            "expected" | "flattened" | "standard" => {
                let (Code { cpp, probe }, check) = (self.value(first), &call.func);
                Code { cpp, probe: quote_spanned!(way.span()=> #check(#probe, #way)) }
            }
            "sum" | "product" => {
                let Expr::Closure(closure) = call.args.get(1)? else { return None };
                let Expr::MethodCall(total) = &*closure.body else { return None };
                self.method_call(&syn::ExprMethodCall {
                    receiver: first.clone().into(),
                    ..total.clone()
                })
            }
            _ => return None,
        };
        self.note_inferred(way.span(), true);
        Some(code)
    }

    /// An output that is an argument.
    fn passed_cells(&mut self, call: &syn::ExprCall) -> Option<Code> {
        let Expr::Call(syn::ExprCall { func: slice, args, .. }) = call.args.get(2)? else {
            return None;
        };
        let Code { cpp, probe } = self.value(args.first()?);
        let (pass, parameter, output) = (&call.func, &call.args[0], &call.args[1]);
        let probe = quote_spanned!(pass.span()=> #pass(#parameter, #output, #slice(#probe)));
        Some(Code { cpp, probe })
    }
}
