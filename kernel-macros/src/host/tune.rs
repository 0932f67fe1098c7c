//! `tune!`. Its clauses become nested loops and tests in a closure, which the runtime calls to list
//! the candidates or to run one. A constant's loop is unrolled, so that each value is an item.

use crate::syntax::{Ast, hygienic, ours_at, ungroup_expr};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Pat, Result, Token, Type};

const USAGE: &str = "write `tune!(&device, size, name in [values] => launch!(…))`";
/// rustc compiles the body, and its kernels, once for each combination of constants.
const MOST_COPIES: usize = 256;

struct Tune {
    device: Expr,
    size: Expr,
    clauses: Vec<Clause>,
    body: Expr,
}

enum Clause {
    /// `pattern in values`
    Each(Pat, Expr),
    /// `const NAME: Type in [values]`, or that with a tuple of names. Each row has a value for each.
    Const(Vec<(Ident, Type)>, Vec<Vec<Expr>>),
    /// `if condition`
    If(Expr),
}

pub fn tune(input: TokenStream) -> Result<TokenStream> {
    // The remembered choice must not outlive a change to a grid, say.
    let text = input.to_string();
    let Tune { device, size, clauses, body } = syn::parse2(input)?;
    let walk = hygienic("__walk");
    let names = clauses.iter().flat_map(Clause::names);
    let labels = names.map(|name| {
        let text = name.unraw().to_string();
        quote_spanned!(ours_at(&name)=> (#text, &#name))
    });
    let run = quote_spanned!(ours_at(&body)=> return #body;);
    let innermost = quote!(if #walk.arrive(&[#(#labels),*]) { #run });
    let nest = clauses.iter().rfold(innermost, |inner, clause| clause.around(&inner, &walk));
    let device = quote_spanned!(ours_at(&device)=> &(#device));
    let size =
        quote_spanned!(size.span()=> <_ as ::kernel_runtime::ProblemSize>::summary(&(#size)));
    Ok(quote! {
        ::kernel_runtime::__private::Tuner::run(
            {
                static TUNER: ::kernel_runtime::__private::Tuner = ::kernel_runtime::__private::Tuner::new(
                    ::kernel_runtime::Location {
                        file: ::core::file!(), line: ::core::line!(), column: ::core::column!(),
                    },
                    #text,
                );
                &TUNER
            },
            // The body may borrow mutably whatever these two look at.
            ::kernel_runtime::Device::clone(#device),
            #size,
            // A constant that is 1 in one candidate is not in the others.
            #[allow(clippy::modulo_one, clippy::identity_op)]
            |#walk| {
                #nest
                ::core::result::Result::Ok(())
            },
        )
    })
}

impl Clause {
    fn around(&self, inner: &TokenStream, walk: &Ident) -> TokenStream {
        match self {
            Self::Each(pattern, values) => {
                quote!(for #pattern in (#values) { #walk.step()?; #inner })
            }
            Self::If(condition) => quote!(if #condition { #inner }),
            Self::Const(constants, rows) => {
                let (names, types): (Vec<_>, Vec<_>) = constants.iter().cloned().unzip();
                let items = rows.iter().map(|row| quote!(#(const #names: #types = #row;)*));
                quote!(#({ #items #walk.step()?; #inner })*)
            }
        }
    }

    fn names(&self) -> Vec<Ident> {
        match self {
            Self::Each(pattern, _) => {
                let mut names = Vec::new();
                Ast::Pat(&mut pattern.clone()).top_down(&mut |node| {
                    let Ast::Pat(Pat::Ident(binding)) = node else { return true };
                    names.push(binding.ident.clone());
                    false
                });
                names
            }
            Self::Const(constants, _) => constants.iter().map(|(name, _)| name.clone()).collect(),
            Self::If(_) => Vec::new(),
        }
    }
}

impl Parse for Tune {
    fn parse(input: ParseStream) -> Result<Self> {
        let (device, size) = (leading(input, "device")?, leading(input, "problem size")?);
        let (mut clauses, mut copies) = (Vec::new(), 1_usize);
        while !input.peek(Token![=>]) {
            let start = input.span();
            let clause = input.parse()?;
            if let Clause::Const(_, rows) = &clause {
                copies = copies.saturating_mul(rows.len());
            }
            if copies > MOST_COPIES {
                let message = format!(
                    "the constants have {copies} combinations, and the limit is {MOST_COPIES}: \
                     list the good ones, as in `const (M, N) in [(64, 64), (128, 32)]`"
                );
                return Err(Error::new(start, message));
            }
            clauses.push(clause);
            if !input.peek(Token![=>]) && input.parse::<Token![,]>().is_err() {
                return Err(input.error(format!("expected `,` or `=>`: {USAGE}")));
            }
        }
        let arrow: Token![=>] = input.parse()?;
        if clauses.iter().all(|clause| matches!(clause, Clause::If(_))) {
            return Err(Error::new_spanned(arrow, format!("nothing to choose from: {USAGE}")));
        }
        let body = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { device, size, clauses, body })
    }
}

/// One of the two expressions before the clauses, with its comma.
fn leading(input: ParseStream, what: &str) -> Result<Expr> {
    let missing = Error::new(input.span(), format!("expected the {what}: {USAGE}"));
    input.parse().and_then(|it| input.parse::<Token![,]>().map(|_| it)).map_err(|_| missing)
}

impl Parse for Clause {
    fn parse(input: ParseStream) -> Result<Self> {
        if input.parse::<Option<Token![if]>>()?.is_some() {
            return input.parse().map(Self::If);
        }
        let malformed = input.error(
            "expected `name in values`, `const NAME in [values]` or `if condition`, \
             and then `=>` before what to launch",
        );
        let is_const = input.parse::<Option<Token![const]>>()?.is_some();
        let pattern = Pat::parse_single(input).map_err(|_| malformed.clone())?;
        let has_type = is_const && input.parse::<Option<Token![:]>>()?.is_some();
        let ty = has_type.then(|| input.parse()).transpose()?;
        input.parse::<Token![in]>().map_err(|_| malformed)?;
        let values = input.parse()?;
        if is_const { constants(&pattern, ty, &values) } else { Ok(Self::Each(pattern, values)) }
    }
}

fn constants(pattern: &Pat, ty: Option<Type>, values: &Expr) -> Result<Clause> {
    let misfit = |at: &dyn ToTokens, message: &str| Error::new_spanned(at, message);
    let name = |pattern: &Pat| match pattern {
        Pat::Ident(name) => Ok(name.ident.clone()),
        other => Err(misfit(other, "expected a constant's name, or a tuple of names")),
    };
    let values = match ungroup_expr(values) {
        Expr::Array(array) if !array.elems.is_empty() => &array.elems,
        other => return Err(misfit(other, "write a constant's values out, as in `[8, 16, 32]`")),
    };
    let usize = || syn::parse_quote!(::core::primitive::usize);
    let Pat::Tuple(tuple) = pattern else {
        let rows = values.iter().map(|value| vec![value.clone()]).collect();
        return Ok(Clause::Const(vec![(name(pattern)?, ty.unwrap_or_else(usize))], rows));
    };
    let count = tuple.elems.len();
    let one_each = format!("expected a tuple of {count}, one for each name");
    let types: Vec<Type> = match ty {
        None => tuple.elems.iter().map(|_| usize()).collect(),
        Some(Type::Tuple(types)) if types.elems.len() == count => types.elems.into_iter().collect(),
        Some(other) => return Err(misfit(&other, &one_each)),
    };
    let row = |value| match ungroup_expr(value) {
        Expr::Tuple(row) if row.elems.len() == count => Ok(row.elems.iter().cloned().collect()),
        other => Err(misfit(other, &one_each)),
    };
    let names = tuple.elems.iter().map(name).collect::<Result<Vec<_>>>()?;
    let rows = values.iter().map(row).collect::<Result<_>>()?;
    Ok(Clause::Const(names.into_iter().zip(types).collect(), rows))
}
