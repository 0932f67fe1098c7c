//! Control flow, as C++ statements that leave their value at a destination.

use super::operator::marker;
use super::{Code, Destination, Walker, pattern};
use crate::syntax::{borrows, plain_binding, same_hygiene, start};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, Lifetime};

/// A loop or a labelled block, which `break` can leave.
pub(super) struct JumpTarget {
    /// Every loop has one in the probe, where a plain `break` may sit inside a labelled block.
    label: Lifetime,
    is_loop: bool,
    destination: Destination,
    /// The C++ labels after it and at the end of its body, once a jump needs them.
    done: Option<String>,
    next: Option<String>,
}

fn labelled(body: String, label: Option<String>) -> String {
    match label {
        Some(label) => format!("{{\n{body}}} {label}:;\n"),
        None => body,
    }
}

impl Walker<'_> {
    pub(super) fn expr_into(&mut self, expr: &Expr, destination: &Destination) -> Code {
        let Code { cpp, probe } = self.nested(expr, |this| this.control(expr, destination));
        Code { cpp: self.line(start(expr)) + &cpp, probe }
    }

    fn control(&mut self, expr: &Expr, destination: &Destination) -> Code {
        match expr {
            Expr::Paren(inner) => self.expr_into(&inner.expr, destination),
            Expr::Block(block) if block.label.is_none() => {
                self.block_into(&block.block, destination)
            }
            Expr::Unsafe(block) => {
                self.in_unsafe_block(block, |this| this.block_into(&block.block, destination))
            }
            Expr::Block(block) => self.breakable(block.label.as_ref(), None, destination, |this| {
                (this.block_into(&block.block, destination), String::new(), TokenStream::new())
            }),
            Expr::If(branch) => self.branch(branch, destination),
            Expr::Match(cases) => self.cases(cases, destination),
            Expr::Loop(endless) => {
                self.breakable(endless.label.as_ref(), Some(start(expr)), destination, |this| {
                    let keyword = endless.loop_token;
                    (
                        this.block_into(&endless.body, &Destination::Discard),
                        "for (;;) {\n".into(),
                        quote!(#keyword),
                    )
                })
            }
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::ForLoop(for_loop) => self.for_loop(for_loop),
            Expr::Break(jump) => self.break_out(jump),
            Expr::Continue(jump) => self.continue_loop(jump),
            Expr::Return(jump) => {
                let span = jump.return_token.span;
                let unit = syn::parse_quote_spanned!(span=> ());
                let Code { cpp, probe } =
                    self.expr_into(jump.expr.as_deref().unwrap_or(&unit), &Destination::Return);
                let result = &self.result;
                Code {
                    cpp: cpp + "return {};\n",
                    probe: quote_spanned!(span=> #result.leave(#probe)),
                }
            }
            _ => {
                // It has been counted once already.
                self.depth -= 1;
                let Code { cpp, probe } = match destination {
                    Destination::Variable(_, usage) => self.used_as(*usage, expr),
                    _ => self.value(expr),
                };
                self.depth += 1;
                let cpp = match destination {
                    Destination::Discard => format!("({cpp});\n"),
                    Destination::Variable(name, _) => format!("({name} = {cpp});\n"),
                    Destination::Return => format!("return {cpp};\n"),
                };
                Code { cpp, probe }
            }
        }
    }

    fn branch(&mut self, branch: &syn::ExprIf, destination: &Destination) -> Code {
        let (condition, then) = self.scoped(|this| {
            (this.condition(&branch.cond), this.block_into(&branch.then_branch, destination))
        });
        let mut cpp = format!("if ({}) {{\n{}}}", condition.cpp, then.cpp);
        let (keyword, condition, then) = (branch.if_token, condition.probe, then.probe);
        let otherwise = branch.else_branch.as_ref().map(|(keyword, otherwise)| {
            let Code { cpp: otherwise, probe } = self.expr_into(otherwise, destination);
            cpp += &format!(" else {{\n{otherwise}}}");
            quote!(#keyword { #probe })
        });
        Code { cpp: cpp + "\n", probe: quote!((#keyword #condition #then #otherwise)) }
    }

    /// A condition, in which `let` brings names into the current scope.
    pub(super) fn condition(&mut self, expr: &Expr) -> Code {
        // These speak of names that the condition may shadow.
        let records = std::mem::take(&mut self.after_bindings);
        if !records.is_empty() {
            let Code { cpp, probe } = self.condition(expr);
            return Code { cpp, probe: quote!(({ #(#records)* true }) && #probe) };
        }
        match expr {
            Expr::Binary(syn::ExprBinary { left, op: op @ syn::BinOp::And(_), right, .. }) => {
                let left = self.nested(expr, |this| this.condition(left));
                let (right, a) = (self.condition(right), left.probe);
                let b = right.probe;
                Code { cpp: format!("({} && {})", left.cpp, right.cpp), probe: quote!(#a #op #b) }
            }
            Expr::Let(syn::ExprLet { let_token, pat, expr: subject, .. }) => {
                let (Code { cpp, probe }, name) =
                    (self.subject(subject, [&**pat]), self.fresh("subject"));
                let (test, pattern) = (self.test_and_bind(pat, &name), pattern::probe(pat, true));
                Code {
                    cpp: format!("({{ auto&& {name} = {cpp}; {test}; }})"),
                    probe: quote!(#let_token #pattern = (#probe)),
                }
            }
            _ => {
                let Code { cpp, probe } = self.value(expr);
                Code { cpp, probe: quote!((#probe)) }
            }
        }
    }

    /// The arms stand side by side and jump to the end, so that many of them nest no deeper.
    fn cases(&mut self, cases: &syn::ExprMatch, destination: &Destination) -> Code {
        let subject = self.subject(&cases.expr, cases.arms.iter().map(|arm| &arm.pat));
        let (name, done) = (self.fresh("subject"), self.fresh("matched"));
        let (mut cpp, mut arms) = (String::new(), Vec::new());
        for (index, arm) in cases.arms.iter().enumerate() {
            self.scoped(|this| {
                let line = this.line(arm.fat_arrow_token.spans[0]);
                let ((test, bindings), guard) =
                    this.test(&arm.pat, &name, arm.guard.as_ref().map(|guard| &*guard.1));
                let records = std::mem::take(&mut this.after_bindings);
                let Code { cpp: body, probe } =
                    this.arm(index, |this| this.expr_into(&arm.body, destination));
                // rustc has checked that the last arm takes whatever is left.
                cpp += &if index + 1 < cases.arms.len() || guard.is_some() {
                    format!("{line}if ({test}) {{\n{bindings}{body}goto {done};\n}}\n")
                } else if test.contains("$let") {
                    format!("{line}({test});\n{body}")
                } else {
                    format!("{line}{bindings}{body}")
                };
                let (pattern, guard) = (pattern::probe(&arm.pat, true), guard.into_iter());
                arms.push(quote!(#pattern #(if #guard)* => { #(#records)* #probe }));
            });
        }
        if cases.arms.last().is_none_or(|arm| arm.guard.is_some()) {
            cpp += "$unreachable();\n";
        }
        let (keyword, probe) = (cases.match_token, subject.probe);
        Code {
            cpp: format!("auto&& {name} = {};\n{}", subject.cpp, labelled(cpp, Some(done))),
            probe: quote!((#keyword (#probe) { #(#arms)* _ => loop {} })),
        }
    }

    /// Walks something that `break` can leave. `walk` gives the body, and what comes before it.
    fn breakable(
        &mut self,
        label: Option<&syn::Label>,
        loop_span: Option<Span>,
        destination: &Destination,
        walk: impl FnOnce(&mut Self) -> (Code, String, TokenStream),
    ) -> Code {
        let label = match label {
            Some(label) => label.name.clone(),
            None => Lifetime::new(&format!("'__{}", self.fresh("loop")), Span::mixed_site()),
        };
        let (is_loop, destination) = (loop_span.is_some(), destination.clone());
        let (done, next) = (None, None);
        self.targets.push(JumpTarget { label: label.clone(), is_loop, destination, done, next });
        let (Code { cpp, probe }, header, header_probe) = self.scoped(walk);
        let (done, next) =
            self.targets.pop().map(|target| (target.done, target.next)).unwrap_or_default();
        let cpp = format!("{header}{}{}", labelled(cpp, next), if is_loop { "}\n" } else { "" });
        Code { cpp: labelled(cpp, done), probe: quote!((#label: #header_probe #probe)) }
    }

    fn while_loop(&mut self, repeat: &syn::ExprWhile) -> Code {
        let keyword = repeat.while_token;
        self.breakable(repeat.label.as_ref(), Some(keyword.span), &Destination::Discard, |this| {
            let condition = this.condition(&repeat.cond);
            let Code { cpp, probe } = this.block_into(&repeat.body, &Destination::Discard);
            let cpp = format!("if ((!{})) {{ break; }}\n{cpp}", condition.cpp);
            let condition = condition.probe;
            (Code { cpp, probe }, "for (;;) {\n".into(), quote!(#keyword #condition))
        })
    }

    fn for_loop(&mut self, for_loop: &syn::ExprForLoop) -> Code {
        let (keyword, source) = (for_loop.for_token, self.value(&for_loop.expr));
        let span = start(&for_loop.expr);
        let (slot, into_iter) = (self.slot(span), marker("IntoIter", span));
        let mut impls = self.callee_hole(span, &slot);
        for step in [marker("IsSpent", span), marker("Next", span)] {
            impls += &self.callee_hole(span, &quote_spanned!(span=> #slot.same_operands(#step)));
        }
        self.breakable(for_loop.label.as_ref(), Some(span), &Destination::Discard, |this| {
            let (item, bindings) =
                match plain_binding(&for_loop.pat).filter(|binding| binding.mutability.is_none()) {
                    Some(binding) => (this.bring_into_scope(&binding.ident), String::new()),
                    // A range's item is the loop's own counter, which a `ref mut` must not change.
                    None if borrows(&for_loop.pat) => {
                        let (item, copy) = (this.fresh("item"), this.fresh("item"));
                        let bindings = this.destructure(&for_loop.pat, &copy);
                        (item.clone(), format!("auto {copy} = {item};\n{bindings}"))
                    }
                    None => {
                        let item = this.fresh("item");
                        let bindings = this.destructure(&for_loop.pat, &item);
                        (item, bindings)
                    }
                };
            let Code { cpp, probe } = this.block_into(&for_loop.body, &Destination::Discard);
            let (pattern, source_probe) = (pattern::probe(&for_loop.pat, false), source.probe);
            let otherwise = pattern::exhausted(&for_loop.pat);
            let each = this.fresh_ident("item", Span::mixed_site());
            let value = this.matched_by(&[&for_loop.pat], quote!(#each));
            (
                Code {
                    cpp: bindings + &cpp,
                    probe: quote!({ let (#pattern) = #value #otherwise; #probe }),
                },
                format!("for (auto {item} : {impls} ({})) {{\n", source.cpp),
                quote_spanned!(span=> #keyword #each in #slot.operand(#into_iter, #source_probe).0),
            )
        })
    }

    /// The index of the target of a jump, and whether C++'s own `break` or `continue` reaches it.
    fn target(&self, label: Option<&Lifetime>) -> Option<(usize, bool)> {
        let innermost_loop = self.targets.iter().rposition(|target| target.is_loop);
        let index = match label {
            Some(label) => {
                let named = |target: &JumpTarget| target.label == *label;
                let exact = |target: &JumpTarget| {
                    named(target) && same_hygiene(&target.label.ident, &label.ident)
                };
                self.targets
                    .iter()
                    .rposition(exact)
                    .or_else(|| self.targets.iter().rposition(named))?
            }
            None => innermost_loop?,
        };
        Some((index, Some(index) == innermost_loop))
    }

    fn jump(&mut self, index: usize, is_direct: bool, continues: bool) -> String {
        if is_direct {
            return if continues { "continue;\n" } else { "break;\n" }.into();
        }
        let fresh = self.fresh(if continues { "next" } else { "done" });
        let JumpTarget { next, done, .. } = &mut self.targets[index];
        format!("goto {};\n", if continues { next } else { done }.get_or_insert(fresh))
    }

    fn break_out(&mut self, jump: &syn::ExprBreak) -> Code {
        // rustc reports a jump with no target.
        let Some((index, is_direct)) = self.target(jump.label.as_ref()) else {
            return Code { probe: quote!(loop {}), ..Code::default() };
        };
        let destination = self.targets[index].destination.clone();
        let Code { cpp, probe } =
            jump.expr.as_ref().map(|value| self.expr_into(value, &destination)).unwrap_or_default();
        let leave = self.jump(index, is_direct, false);
        let (keyword, label) = (jump.break_token, &self.targets[index].label);
        Code { cpp: cpp + &leave, probe: quote!((#keyword #label #probe)) }
    }

    fn continue_loop(&mut self, jump: &syn::ExprContinue) -> Code {
        let Some((index, is_direct)) = self.target(jump.label.as_ref()) else {
            return Code { probe: quote!(loop {}), ..Code::default() };
        };
        let cpp = self.jump(index, is_direct, true);
        let (keyword, label) = (jump.continue_token, &self.targets[index].label);
        Code { cpp, probe: quote!((#keyword #label)) }
    }

    /// `value?`
    pub(super) fn attempt(&mut self, attempt: &syn::ExprTry) -> Code {
        let span = attempt.question_token.span;
        let (Code { cpp, probe }, slot, name) =
            (self.value(&attempt.expr), self.slot(span), self.fresh("attempt"));
        let (callee, result) = (self.callee_hole(span, &slot), &self.result);
        let cpp = format!(
            "({{ const auto {name} = {callee}({cpp}){}; if ($is({name}, Err)) {{ return $field({name}, Err, 0); }} $field({name}, Ok, 0); }})",
            self.at(start(&attempt.expr))
        );
        Code {
            cpp,
            probe: quote_spanned!(span=> ::kernel_runtime::__private::attempt(#slot, #result, #probe)),
        }
    }
}
