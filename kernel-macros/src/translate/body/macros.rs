//! The standard macros that work in GPU code.

use super::{Code, Walker};
use crate::translate::cells::Ungroup;
use crate::translate::names::{last, listed};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, Token, parse_quote_spanned};

const PANICKING: &str = "panic unreachable todo unimplemented assert assert_eq assert_ne \
    debug_assert debug_assert_eq debug_assert_ne";

/// These give a value that the host can work out.
const CONSTANT: &str = "cfg line column file module_path stringify concat env option_env \
    include_bytes include_str offset_of";

/// The expressions in a call of a macro that GPU code supports, and the tokens after them.
pub fn macro_arguments(call: &syn::Macro) -> Option<(Punctuated<Expr, Token![,]>, TokenStream)> {
    let parsed = match last(&call.path) {
        name if listed(PANICKING, name) => call.parse_body_with(|input: ParseStream| {
            Ok((Punctuated::parse_terminated(input)?, TokenStream::new()))
        }),
        name if name == "matches" => call.parse_body_with(|input: ParseStream| {
            Ok((Punctuated::from_iter([input.parse::<Expr>()?]), input.parse()?))
        }),
        _ => return None,
    };
    let (mut arguments, rest): (Punctuated<Expr, Token![,]>, _) = parsed.ok()?;
    arguments.iter_mut().for_each(|argument| Ungroup.visit_expr_mut(argument));
    Some((arguments, rest))
}

/// The condition of a bare `assert!`, as its message quotes it.
pub fn quoted(tokens: &TokenStream) -> String {
    let text = tokens.to_string();
    text.trim_end_matches(',').split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A panic's message: `before`, then the user's format string and arguments, then `after`.
struct Message<'a> {
    before: &'a str,
    users: &'a [Expr],
    /// A format string with a `{:?}` for each of `compared`.
    after: &'a str,
    compared: &'a [Expr],
}

impl Walker<'_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Code {
        let (name, span) = (last(&call.path), call.path.segments[0].ident.span());
        if listed(CONSTANT, name) {
            return self.constant(span, call);
        } else if name == "shared" {
            return self.shared(call);
        } else if name == "compile_error" {
            // rustc reports it once, and nothing that follows from it.
            return Code { cpp: String::new(), probe: call.to_token_stream() };
        } else if name == "intrinsic" && self.context.is_library {
            return self.intrinsic(call);
        }
        let Some((arguments, rest)) = macro_arguments(call) else { return self.reject_macro(call) };
        let arguments: Vec<Expr> = arguments.into_iter().collect();
        let plain = |before| Message { before, users: &arguments, after: "", compared: &[] };
        match (name.to_string().as_str(), &arguments[..]) {
            ("panic", []) => self.panic(span, plain("explicit panic")),
            ("panic", _) => self.panic(span, plain("")),
            ("unreachable", _) => {
                self.panic(span, plain("internal error: entered unreachable code"))
            }
            ("todo", _) => self.panic(span, plain("not yet implemented")),
            ("unimplemented", _) => self.panic(span, plain("not implemented")),
            ("matches", [subject]) => {
                let mut arm: Vec<_> = rest.into_iter().skip(1).collect();
                arm.pop_if(|last| last.to_string() == ",");
                let cases =
                    quote_spanned!(span=> match (#subject) { #(#arm)* => true, _ => false });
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
                self.unless(condition, span, Message { before, users, after: "", compared: &[] })
            }
            (name @ ("assert_eq" | "assert_ne"), [left, right, users @ ..]) => {
                self.compare(name == "assert_eq", [left, right], users, span)
            }
            (name, _) if let Some(checked) = name.strip_prefix("debug_") => {
                let (checked, tokens) = (Ident::new(checked, span), &call.tokens);
                self.value(&parse_quote_spanned!(span=> if ::core::cfg!(debug_assertions) { #checked!(#tokens); }))
            }
            _ => self.reject_macro(call),
        }
    }

    /// `intrinsic!(name, arguments…)`, which the linker's `$name` implements.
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

    /// The GPU sends the arguments back, and the host formats them with Rust's own `format!`.
    fn panic(&mut self, span: Span, Message { before, users, after, compared }: Message) -> Code {
        let mut arguments: Vec<(Option<Ident>, Expr)> =
            compared.iter().map(|value| (None, value.clone())).collect();
        for argument in users.iter().skip(1) {
            arguments.push(match argument {
                Expr::Assign(named) => {
                    (syn::parse2(named.left.to_token_stream()).ok(), (*named.right).clone())
                }
                _ => (None, argument.clone()),
            });
        }
        let mut written = String::new();
        if let Some(Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(format), .. })) = users.first() {
            written = format.value();
            for name in captured_names(&written) {
                let Ok(mut name) = syn::parse_str::<Ident>(&name) else { continue };
                name.set_span(format.span());
                if arguments.iter().all(|(known, _)| known.as_ref() != Some(&name)) {
                    arguments.push((Some(name.clone()), syn::parse_quote!(#name)));
                }
            }
        }

        let inputs: Vec<Ident> = (0..arguments.len())
            .map(|i| format_ident!("input_{i}", span = Span::mixed_site()))
            .collect();
        let passed = arguments.iter().zip(&inputs).map(|((name, _), input)| {
            let name = name.iter();
            quote!(#(#name =)* *#input)
        });
        let passed: Vec<TokenStream> = passed.collect();
        // What is compared may be a slice, which is formatted only through its reference.
        let (compared, passed) = (&inputs[..compared.len()], &passed[compared.len()..]);
        let before =
            format!("{before}{}", if users.is_empty() || before.is_empty() { "" } else { ": " });
        let users = users
            .first()
            .map_or(quote!(""), |format| quote!(::core::format_args!(#format, #(#passed),*)));
        let whole = format!("{{}}{{}}{after}");

        let values = arguments.iter().map(|(_, value)| value);
        let Code { cpp, probe } = self.value(&parse_quote_spanned!(span=> (#(&(#values),)*)));
        let (slot, text) = (self.slot(span), before.clone() + &written);
        let hole = self.hole(span, "message", &quote!(#slot, #text));
        Code {
            cpp: format!("$panic({hole}, {cpp}){}", self.at(span)),
            probe: quote!(#slot.message(#probe, |(#(#inputs,)*)| ::std::format!(#whole, #before, #users, #(#compared),*))),
        }
    }
}

/// The names in `{name}`, `{:width$}` and `{:.precision$}`, and some other words of no harm.
fn captured_names(format: &str) -> Vec<String> {
    let format = format.replace("{{", "");
    let fields = format.split('{').skip(1).filter_map(|field| Some(field.split_once('}')?.0));
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let names = fields.flat_map(|field| {
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        let counts = spec
            .split_inclusive('$')
            .filter_map(|piece| piece.strip_suffix('$')?.rsplit(is_separator).next());
        counts.map(|count| count.trim_start_matches('0')).chain([name.trim()])
    });
    names.map(String::from).collect()
}
