//! The standard macros that work in GPU code.

use super::message::Message;
use super::{Code, Walker};
use crate::frontend::{printing, standard};
use crate::syntax::{last, listed, macro_arguments, matching_arm, quoted};
use proc_macro2::{Ident, Span};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::{Expr, Token, parse_quote_spanned};

/// These give a value that the host can work out.
const CONSTANT: &str = "cfg line column file module_path stringify concat env option_env \
    include_bytes include_str offset_of";

impl Walker<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Code {
        let name = last(&call.path);
        if listed(CONSTANT, name) {
            // Whichever macro has this name, a constant is the same on the host.
            let span = call.path.segments[0].ident.span();
            return self.constant(span, &quote_spanned!(span=> const { #call }));
        }
        let errors = self.errors.0.len();
        let Code { cpp, probe } = self.expand(call);
        let is_known = self.setting.is_library || name == "compile_error";
        match printing::as_written(&call.path)
            .filter(|_| !is_known && errors == self.errors.0.len())
        {
            Some(written) => {
                let check = standard::confirm_macro(&written);
                Code { cpp, probe: quote!(({ #check #probe })) }
            }
            None => Code { cpp, probe },
        }
    }

    fn expand(&mut self, call: &syn::Macro) -> Code {
        let (name, span) = (last(&call.path), call.path.segments[0].ident.span());
        if name == "shared" {
            return self.shared(call);
        } else if name == "compile_error" {
            // rustc reports it once, and nothing that follows from it.
            return Code { cpp: String::new(), probe: call.to_token_stream() };
        } else if name == "intrinsic" && self.setting.is_library {
            return self.intrinsic(call);
        }
        let Some((arguments, rest)) = macro_arguments(call) else { return self.reject_macro(call) };
        let arguments: Vec<Expr> = arguments.into_iter().collect();
        let follows_edition = listed("panic unreachable assert", name);
        let plain = |before| Message {
            before,
            users: &arguments,
            after: "",
            compared: &[],
            follows_edition,
        };
        match (name.to_string().as_str(), &arguments[..]) {
            ("panic", []) => self.panic(span, plain("explicit panic")),
            ("panic", _) => self.panic(span, plain("")),
            ("unreachable", _) => {
                self.panic(span, plain("internal error: entered unreachable code"))
            }
            ("todo", _) => self.panic(span, plain("not yet implemented")),
            ("unimplemented", _) => self.panic(span, plain("not implemented")),
            (name @ ("print" | "println" | "eprint" | "eprintln"), _) => {
                let after = if name.ends_with("ln") { "\n" } else { "" };
                self.print(name.trim_end_matches("ln"), span, Message { after, ..plain("") })
            }
            ("matches", [subject]) => {
                let arm = matching_arm(&rest);
                let cases = quote_spanned!(span=> match (#subject) { #arm _ => false });
                match syn::parse2(cases) {
                    Ok(cases) => self.value(&cases),
                    Err(error) => {
                        self.errors.0.push(error);
                        Code::default()
                    }
                }
            }
            ("assert", [condition, users @ ..]) => {
                let text = format!("assertion failed: {}", quoted(&call.tokens));
                let before = if users.is_empty() { &text } else { "" };
                self.unless(condition, span, Message { users, ..plain(before) })
            }
            (name @ ("assert_eq" | "assert_ne"), [left, right, users @ ..]) => {
                self.compare(name == "assert_eq", [left, right], users, span)
            }
            (name, _) if let Some(checked) = name.strip_prefix("debug_") => {
                let (checked, tokens) = (Ident::new(checked, span), &call.tokens);
                self.value(&parse_quote_spanned!(span=> if ::core::cfg!(debug_assertions) { ::core::#checked!(#tokens); }))
            }
            _ => self.reject_macro(call),
        }
    }

    /// `intrinsic!(name, arguments…)`, which the compiler's `$name` implements.
    fn intrinsic(&mut self, call: &syn::Macro) -> Code {
        let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        else {
            return self.reject_macro(call);
        };
        let (name, (cpp, probes)) =
            (arguments.first().to_token_stream(), self.values(arguments.iter().skip(1)));
        Code {
            cpp: format!("${name}({})", cpp.join(", ")),
            probe: quote!(({ #(#probes;)* __probe::any() })),
        }
    }

    fn unless(&mut self, condition: &Expr, span: Span, message: Message) -> Code {
        let condition = self.value(condition);
        let (panic, test) = (self.panic(span, message), condition.probe);
        let fail = panic.probe;
        Code {
            cpp: format!("({{ if ((!{})) {{ {}; }} {{}}; }})", condition.cpp, panic.cpp),
            probe: quote!((if (#test) {} else { #fail })),
        }
    }

    fn compare(
        &mut self,
        equal: bool,
        [left, right]: [&Expr; 2],
        users: &[Expr],
        span: Span,
    ) -> Code {
        self.scoped(|this| {
            let (a, b) = (this.fresh_ident("left", span), this.fresh_ident("right", span));
            let (borrows, probes) = this.values(&[
                parse_quote_spanned!(span=> &(#left)),
                parse_quote_spanned!(span=> &(#right)),
            ]);
            let names = [this.bring_into_scope(&a), this.bring_into_scope(&b)];
            let (operator, condition) = match equal {
                true => ("==", parse_quote_spanned!(span=> *#a == *#b)),
                false => ("!=", parse_quote_spanned!(span=> !(*#a == *#b))),
            };
            let message = Message {
                before: &format!("assertion `left {operator} right` failed"),
                users,
                follows_edition: false,
                after: "\n  left: {:?}\n right: {:?}",
                compared: &[parse_quote_spanned!(span=> *#a), parse_quote_spanned!(span=> *#b)],
            };
            let Code { cpp, probe } = this.unless(&condition, span, message);
            Code {
                cpp: format!(
                    "({{ const auto {} = {}; const auto {} = {}; {cpp}; }})",
                    names[0], borrows[0], names[1], borrows[1]
                ),
                probe: quote!(({ let (#a, #b) = (#(#probes),*); #probe })),
            }
        })
    }
}
