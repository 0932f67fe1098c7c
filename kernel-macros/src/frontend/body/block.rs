//! Blocks, and the statements in them.

use super::{Code, Destination, UseContext, Walker, pattern};
use crate::frontend::items::mark_nested;
use crate::known::names::ascii;
use crate::syntax::{borrows, for_each_binding, plain_binding, start};
use quote::{quote, quote_spanned};
use syn::{Expr, Pat, Stmt};

impl Walker<'_> {
    pub(super) fn block_into(&mut self, block: &syn::Block, destination: &Destination) -> Code {
        self.block(block, |this, tail| {
            tail.map(|tail| this.expr_into(tail, destination)).unwrap_or_default()
        })
    }

    pub(super) fn block_value(&mut self, usage: UseContext, block: &syn::Block) -> Code {
        let usage = usage.of_value();
        let Code { cpp, probe } = self.block(block, |this, tail| match tail {
            Some(tail) => {
                let Code { cpp, probe } = this.used_as(usage, tail);
                Code { cpp: format!("{}{cpp};", this.line(start(tail))), probe }
            }
            None => Code { cpp: "{};".into(), ..Code::default() },
        });
        Code { cpp: format!("({{\n{cpp} }})"), probe }
    }

    pub(super) fn in_unsafe_block(
        &mut self,
        block: &syn::ExprUnsafe,
        walk: impl FnOnce(&mut Self) -> Code,
    ) -> Code {
        let outer = std::mem::replace(&mut self.in_unsafe, true);
        let Code { cpp, probe } = walk(self);
        self.in_unsafe = outer;
        let keyword = block.unsafe_token;
        Code { cpp, probe: quote!((#keyword #probe)) }
    }

    /// Every local has a name of its own in C++, so a block needs no braces there.
    fn block(
        &mut self,
        block: &syn::Block,
        tail: impl FnOnce(&mut Self, Option<&Expr>) -> Code,
    ) -> Code {
        let outer_asides = std::mem::take(&mut self.asides);
        self.asides.append(&mut self.after_bindings);
        self.reject_hiding_items(block);
        let outside = self.enter_traits(block);
        let Code { cpp, probe } = self.scoped(|this| {
            let tail_macro;
            let (stmts, last) = match block.stmts.split_last() {
                Some((Stmt::Expr(last, None), stmts)) => (stmts, Some(last)),
                Some((Stmt::Macro(call), stmts)) if call.semi_token.is_none() => {
                    tail_macro =
                        Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.mac.clone() });
                    (stmts, Some(&tail_macro))
                }
                _ => (&block.stmts[..], None),
            };
            let (mut code, mut run) = (Code::default(), this.start_run());
            for stmt in stmts {
                run.code.append(this.stmt(stmt));
                code.append(this.end_long_run(&mut run).unwrap_or_default());
            }
            code.append(run.code);
            let mut tail = tail(this, last);
            if let Some(outside) = outside {
                this.leave_traits(outside, &mut tail.probe);
            }
            code.append(tail);
            code
        });
        let mut asides = std::mem::replace(&mut self.asides, outer_asides);
        if self.depth == 0 && !self.setting.is_library {
            // Inside the function's own block, they see the traits that it imports.
            asides.extend(
                self.methods.iter().filter_map(|twin| super::operator_methods::in_scope(twin)),
            );
        }
        Code { cpp, probe: quote_spanned!(block.brace_token.span.join()=> { #(#asides)* #probe }) }
    }

    fn stmt(&mut self, stmt: &Stmt) -> Code {
        let Code { cpp, probe } = match stmt {
            Stmt::Local(local) => {
                let mut code = self.let_stmt(local);
                code.probe.extend(self.after_bindings.drain(..));
                return code;
            }
            Stmt::Item(item) => return Code { cpp: String::new(), probe: mark_nested(item) },
            Stmt::Expr(Expr::Verbatim(empty), _) if empty.is_empty() => return Code::default(),
            Stmt::Expr(expr, _) => self.expr_into(expr, &Destination::Discard),
            Stmt::Macro(call) => {
                let call = Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.mac.clone() });
                self.expr_into(&call, &Destination::Discard)
            }
        };
        // A statement such as `if … {…}` has the type `()`, which can settle its branches' types.
        let is_unit = matches!(stmt, Stmt::Expr(_, None));
        Code { cpp, probe: if is_unit { quote!(let () = #probe;) } else { quote!(#probe;) } }
    }

    /// Brings a local into scope, and gives its C++ declarator.
    pub(super) fn declare(&mut self, binding: &syn::PatIdent, ty: &str) -> String {
        let name = self.bring_into_scope(&binding.ident);
        format!("{}{ty} {name}", if binding.mutability.is_some() { "" } else { "const " })
    }

    pub(super) fn bring_into_scope(&mut self, ident: &syn::Ident) -> String {
        let name = self.fresh(&ascii(ident));
        self.scope.declare(ident, name.clone());
        name
    }

    fn let_stmt(&mut self, local: &syn::Local) -> Code {
        let (pattern, annotation) = match &local.pat {
            Pat::Type(syn::PatType { pat, ty, .. }) => {
                self.check_type(ty);
                (&**pat, Some(quote!(: #ty)))
            }
            pattern => (pattern, None),
        };
        let span = local.let_token.span;
        let (mut cpp, refutable) =
            (self.line(span), local.init.as_ref().is_some_and(|i| i.diverge.is_some()));
        let pattern_probe = pattern::probe(pattern, refutable);
        let Some(init) = &local.init else {
            let mut probe = quote!(let #pattern_probe #annotation;);
            for_each_binding(pattern, &mut |syn::PatIdent { ident, .. }| {
                let slot = self.slot(span);
                cpp += &format!(
                    "{} {};\n",
                    self.hole(span, "named", &slot),
                    self.bring_into_scope(ident)
                );
                probe.extend(quote!(#slot.shared(&#ident);));
            });
            return Code { cpp, probe };
        };

        let is_coerced = annotation.is_some() && !borrows(pattern);
        let mut value = self.subject(&init.expr, (!is_coerced).then_some(pattern));
        let mut ty = "auto".to_owned();
        if is_coerced {
            let probe;
            (ty, probe) = self.typed(span, "named", &value.probe);
            value.probe = match plain_binding(pattern).filter(|_| !refutable) {
                Some(_) => probe,
                None => self
                    .matched_by(&[pattern], quote!({ let __value #annotation = #probe; __value })),
            };
        }
        let otherwise = init
            .diverge
            .as_ref()
            .map(|(_, otherwise)| self.expr_into(otherwise, &Destination::Discard));
        if let Some(binding) = plain_binding(pattern).filter(|_| !refutable) {
            cpp += &format!("{} = {};\n", self.declare(binding, &ty), value.cpp);
        } else {
            let subject = self.fresh("subject");
            cpp += &match ty.as_str() {
                "auto" => format!("auto&& {subject} = {};\n", value.cpp),
                _ => format!("auto&& {subject} = $coerced({}, {ty});\n", value.cpp),
            };
            cpp += &match &otherwise {
                Some(otherwise) => {
                    let (test, bindings) = self.test(pattern, &subject, None).0;
                    format!("if ((!{test})) {{\n{}}}\n{bindings}", otherwise.cpp)
                }
                None => self.destructure(pattern, &subject),
            };
        }
        let otherwise = otherwise.map(|it| it.probe).map(|probe| quote!(else { #probe }));
        let (value, otherwise) = (value.probe, otherwise.or_else(|| pattern::exhausted(pattern)));
        Code {
            cpp,
            probe: quote_spanned!(span=> let #pattern_probe #annotation = (#value) #otherwise;),
        }
    }
}

impl Code {
    fn append(&mut self, other: Self) {
        self.cpp += &other.cpp;
        self.probe.extend(other.probe);
    }
}
