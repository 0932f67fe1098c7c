//! Patterns, as tests on a place and bindings of its parts.

use super::literal::digits;
use super::{Code, UseContext, Walker};
use crate::known::names::ascii;
use crate::syntax::{
    Ast, is_capitalised, is_in_capitals, is_path, is_rest, last, lends_mutably, member_name,
    plain_binding, qualifier, same_hygiene,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Pat, PatIdent, Token};

/// Or-patterns that bind names multiply out, because a guard is tried for each combination.
const MOST_ALTERNATIVES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Impossible,
    Possible,
    /// A guard follows, and runs again for each alternative that matches.
    Guarded,
}

/// One way for a pattern to match.
#[derive(Clone, Default)]
struct Alternative {
    tests: Vec<String>,
    /// Each binding, and its value.
    bindings: Vec<(PatIdent, String)>,
    /// Whether a guard may run for it and then for another, on the same value.
    may_overlap: bool,
}

impl Alternative {
    fn testing(test: Option<String>) -> Self {
        Self { tests: Vec::from_iter(test), ..Self::default() }
    }

    fn binds_as(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|it| it.bindings.iter().map(|(name, value)| (&name.ident, value)));
        own.eq(others)
    }
}

/// The pattern for the probe, where `x @ _` has rustc confirm that each presumed binding is one.
pub(super) fn probe(pattern: &Pat, refutable: bool) -> TokenStream {
    let mut pattern = pattern.clone();
    confirm_bindings(&mut pattern, refutable);
    pattern.into_token_stream()
}

fn confirm_bindings(pattern: &mut Pat, refutable: bool) {
    Ast::Pat(pattern).top_down(&mut |node| {
        match node {
            Ast::Pat(Pat::Ident(PatIdent { ident, subpat: subpat @ None, .. }))
                if refutable != is_capitalised(ident) =>
            {
                *subpat = Some((Default::default(), Box::new(syn::parse_quote!(_))));
            }
            Ast::Pat(cases @ Pat::Or(_)) if !refutable => {
                confirm_bindings(cases, true);
                return false;
            }
            Ast::FieldPat(field) => _ = field.colon_token.get_or_insert_default(),
            _ => {}
        }
        true
    });
}

/// The `else` of a probe's `let`. The probe matches through a reference, behind which rustc does not
/// rule out a variant that has no values.
pub(super) fn exhausted(pattern: &Pat) -> Option<TokenStream> {
    plain_binding(pattern).is_none().then(|| quote!(else { loop {} }))
}

/// Whether the cases are different literals or variants, so that at most one matches.
fn are_exclusive(cases: &Punctuated<Pat, Token![|]>) -> bool {
    let mut seen = std::collections::BTreeSet::new();
    cases.iter().all(|case| {
        let value = match case {
            Pat::Lit(literal) => digits(&literal.lit).map(|digits| {
                let is_float = matches!(literal.lit, syn::Lit::Float(_))
                    || literal.lit.suffix().starts_with('f');
                // One float has many spellings, and most as an `f32`.
                digits.parse::<f32>().ok().filter(|_| is_float).map_or(digits, |it| it.to_string())
            }),
            Pat::Path(path) if !is_in_capitals(last(&path.path)) => {
                Some(last(&path.path).to_string())
            }
            // Without a type before them, two names may be one struct's.
            Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => {
                qualifier(path).filter(|it| is_capitalised(it)).map(|_| last(path).to_string())
            }
            _ => None,
        };
        value.is_some_and(|value| seen.insert(value))
    })
}

fn is_or_pattern(pattern: &Pat) -> bool {
    match pattern {
        Pat::Paren(inner) => is_or_pattern(&inner.pat),
        _ => matches!(pattern, Pat::Or(_)),
    }
}

fn all(tests: impl IntoIterator<Item = String>) -> String {
    joined("&&", "true", tests)
}

fn any(tests: impl IntoIterator<Item = String>) -> String {
    joined("||", "false", tests)
}

fn joined(operator: &str, neutral: &str, parts: impl IntoIterator<Item = String>) -> String {
    let join = |all, part| format!("({all} {operator} {part})");
    parts.into_iter().reduce(join).unwrap_or(neutral.into())
}

impl Walker<'_> {
    /// The expression that `patterns` are matched against.
    pub(super) fn subject<'p>(
        &mut self,
        expr: &Expr,
        patterns: impl IntoIterator<Item = &'p Pat>,
    ) -> Code {
        let patterns = Vec::from_iter(patterns);
        let is_written = patterns.iter().any(|pattern| lends_mutably(pattern));
        let Code { cpp, probe } =
            self.used_as(if is_written { UseContext::Write } else { UseContext::Read }, expr);
        let cpp = if is_written { format!("$writable({cpp})") } else { cpp };
        Code { cpp, probe: self.matched_by(&patterns, probe) }
    }

    /// Statements that bind a pattern that cannot fail.
    pub(super) fn destructure(&mut self, pattern: &Pat, subject: &str) -> String {
        // Only an or-pattern can hold a part that may fail.
        let alternatives = self.alternatives(pattern, subject.into(), Failure::Impossible);
        match <[_; 1]>::try_from(alternatives) {
            Ok([only]) => self.declare_all(only.bindings),
            Err(several) => format!("({});\n", self.bind_in_condition(several, None).cpp),
        }
    }

    /// A condition, the statements that bind names once it has held, and the guard's probe.
    pub(super) fn test(
        &mut self,
        pattern: &Pat,
        subject: &str,
        guard: Option<&Expr>,
    ) -> ((String, String), Option<TokenStream>) {
        let failure = if guard.is_some() { Failure::Guarded } else { Failure::Possible };
        let mut alternatives = self.alternatives(pattern, subject.into(), failure);
        if guard.is_none() && alternatives.len() == 1 {
            let Alternative { tests, bindings, .. } = alternatives.remove(0);
            return ((all(tests), self.declare_all(bindings)), None);
        }
        let Code { cpp, probe } = self.bind_in_condition(alternatives, guard);
        ((cpp, String::new()), guard.map(|_| probe))
    }

    /// A condition that binds the pattern's names as it goes.
    pub(super) fn test_and_bind(&mut self, pattern: &Pat, subject: &str) -> String {
        let alternatives = self.alternatives(pattern, subject.into(), Failure::Possible);
        self.bind_in_condition(alternatives, None).cpp
    }

    fn declare_all(&mut self, bindings: Vec<(PatIdent, String)>) -> String {
        let declarations = bindings.into_iter().map(|(mut binding, value)| {
            binding.mutability.take_if(|_| binding.by_ref.is_some());
            let declarator = self.declare(&binding, "auto");
            let name = declarator.rsplit(' ').next().unwrap_or_default();
            self.bound_in_closure(&binding.ident, name);
            format!("{declarator} = {value};\n")
        });
        declarations.collect()
    }

    fn bind_in_condition(&mut self, alternatives: Vec<Alternative>, guard: Option<&Expr>) -> Code {
        let mut names: Vec<(syn::Ident, String)> = Vec::new();
        for (binding, _) in alternatives.iter().take(1).flat_map(|first| &first.bindings) {
            let name = self.bring_into_scope(&binding.ident);
            self.bound_in_closure(&binding.ident, &name);
            names.push((binding.ident.clone(), name));
        }
        let guard = guard.map(|guard| self.condition(guard));
        let conditions = alternatives.into_iter().map(|Alternative { tests, bindings, .. }| {
            let bindings = bindings.into_iter().map(|(PatIdent { ident, .. }, value)| {
                let mut named = names.iter().filter(|(name, _)| *name == ident);
                let name =
                    named.clone().find(|(name, _)| same_hygiene(name, &ident)).or(named.next());
                let name = name.map_or_else(|| ascii(&ident), |name| name.1.clone());
                format!("$let({name}, {value})")
            });
            let guard = guard.iter().map(|guard| guard.cpp.clone());
            all(tests.into_iter().chain(bindings).chain(guard))
        });
        Code { cpp: any(conditions), probe: guard.map(|guard| guard.probe).unwrap_or_default() }
    }

    fn alternatives(&mut self, pattern: &Pat, place: String, failure: Failure) -> Vec<Alternative> {
        let peeled = format!("$peel({place})");
        let testing = |test| vec![Alternative::testing(Some(test))];
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => vec![Alternative::default()],
            Pat::Paren(syn::PatParen { pat, .. }) | Pat::Type(syn::PatType { pat, .. }) => {
                self.alternatives(pat, place, failure)
            }
            Pat::Reference(inner) => self.alternatives(&inner.pat, format!("(*{place})"), failure),
            Pat::Ident(name) if is_path(name, failure != Failure::Impossible) => {
                let (attrs, path) = (Vec::new(), name.ident.clone().into());
                let path = syn::ExprPath { attrs, qself: None, path };
                testing(self.path_test(&path, &peeled))
            }
            Pat::Ident(name) => {
                let value = match (name.by_ref, name.mutability) {
                    (Some(_), _) => format!("(&{place})"),
                    (None, Some(_)) => place.clone(),
                    (None, None) => format!("$bind({place})"),
                };
                let mut alternatives = match &name.subpat {
                    Some((_, inner)) => self.alternatives(inner, place, failure),
                    None => vec![Alternative::default()],
                };
                if name.subpat.as_ref().is_some_and(|(_, inner)| matches!(**inner, Pat::Rest(_))) {
                    // `rest @ ..` can make an array of a length that nothing else builds.
                    let (ident, slot) = (&name.ident, self.slot(name.ident.span()));
                    self.hole(ident.span(), "built", &slot);
                    self.after_bindings.push(quote!(#slot.rest(&#ident);));
                }
                let binding = (PatIdent { subpat: None, ..name.clone() }, value);
                alternatives
                    .iter_mut()
                    .for_each(|alternative| alternative.bindings.push(binding.clone()));
                alternatives
            }
            Pat::Path(path) => testing(self.path_test(path, &peeled)),
            Pat::Lit(syn::ExprLit { lit: syn::Lit::ByteStr(text), .. }) => {
                let bytes =
                    text.value().into_iter().map(|byte| -> Pat { syn::parse_quote!(#byte) });
                self.sequence(&bytes.collect(), &peeled, failure)
            }
            Pat::Lit(literal) => {
                testing(format!("({peeled} == {})", self.bound(&Expr::Lit(literal.clone()))))
            }
            Pat::Range(syn::PatRange { start, limits, end, .. }) => {
                let below = if let syn::RangeLimits::Closed(_) = limits { "<=" } else { "<" };
                let bounds = [(">=", start), (below, end)].into_iter();
                let tests = bounds.filter_map(|(operator, bound)| {
                    Some(format!("({peeled} {operator} {})", self.bound(bound.as_ref()?)))
                });
                testing(all(tests))
            }
            Pat::Or(or) => {
                let failure = if failure == Failure::Guarded { failure } else { Failure::Possible };
                let cases = or
                    .cases
                    .iter()
                    .flat_map(|case| self.alternatives(case, place.clone(), failure));
                let mut cases: Vec<_> = cases.collect();
                if failure == Failure::Guarded && !are_exclusive(&or.cases) {
                    cases.iter_mut().for_each(|case| case.may_overlap = true);
                }
                if cases.iter().any(|case| case.may_overlap || !case.bindings.is_empty()) {
                    return cases;
                }
                testing(any(cases.into_iter().map(|case| all(case.tests))))
            }
            Pat::Tuple(tuple) => self.positional(None, &tuple.elems, &peeled, failure),
            Pat::TupleStruct(variant) => {
                self.positional(Some(last(&variant.path)), &variant.elems, &peeled, failure)
            }
            Pat::Struct(record) => {
                let variant = last(&record.path).unraw();
                let parts = record.fields.iter().map(|field| {
                    // The short form `Point { X }` always binds.
                    let failure = field.colon_token.map_or(Failure::Impossible, |_| failure);
                    let member = member_name(&field.member);
                    (&*field.pat, format!("$field({peeled}, {variant}, {member})"), failure)
                });
                self.all_of(Some(format!("$is({peeled}, {variant})")), parts.collect(), true)
            }
            Pat::Slice(slice) => self.sequence(&slice.elems, &peeled, failure),
            _ => {
                self.errors.add(
                    pattern,
                    "this pattern is not supported in GPU code: write it out without a macro",
                );
                vec![Alternative::default()]
            }
        }
    }

    /// A literal or a constant that a place is compared with.
    fn bound(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Group(group) => return self.bound(&group.expr),
            Expr::Lit(literal) if let Some(digits) = digits(&literal.lit) => return digits,
            _ => {}
        }
        let Code { cpp, probe } = self.constant(expr.span(), expr);
        self.asides.push(quote!(#probe;));
        cpp
    }

    /// A variant is found by its name, since a generic one's path alone does not give its type.
    fn path_test(&mut self, path: &syn::ExprPath, peeled: &str) -> String {
        match last(&path.path) {
            name if path.qself.is_none() && is_capitalised(name) && !is_in_capitals(name) => {
                format!("$is({peeled}, {})", name.unraw())
            }
            _ => format!("({peeled} == {})", self.bound(&Expr::Path(path.clone()))),
        }
    }

    fn positional(
        &mut self,
        variant: Option<&syn::Ident>,
        parts: &Punctuated<Pat, Token![,]>,
        peeled: &str,
        failure: Failure,
    ) -> Vec<Alternative> {
        let name = variant.map_or("Tuple".into(), |variant| variant.unraw().to_string());
        let rest =
            parts.iter().position(|part| matches!(part, Pat::Rest(_))).unwrap_or(parts.len());
        let places = parts.iter().enumerate().map(|(index, part)| {
            let place = match index < rest {
                true => format!("$field({peeled}, {name}, {index})"),
                false => format!("$field_from_end({peeled}, {name}, {})", parts.len() - index),
            };
            (part, place, failure)
        });
        self.all_of(variant.map(|_| format!("$is({peeled}, {name})")), places.collect(), true)
    }

    fn sequence(
        &mut self,
        parts: &Punctuated<Pat, Token![,]>,
        peeled: &str,
        failure: Failure,
    ) -> Vec<Alternative> {
        let (rest, count) = (parts.iter().position(is_rest), parts.len());
        let places = parts.iter().enumerate().map(|(index, part)| {
            let place = match rest {
                Some(rest) if index == rest => {
                    format!("$between({peeled}, {rest}, {})", count - rest - 1)
                }
                Some(rest) if index > rest => format!("$at_from_end({peeled}, {})", count - index),
                _ => format!("$at({peeled}, {index})"),
            };
            (part, place, failure)
        });
        let test = match rest {
            Some(_) => format!("($len({peeled}) >= {})", count - 1),
            None => format!("($len({peeled}) == {count})"),
        };
        self.all_of(Some(test), places.collect(), false)
    }

    /// Every way for all of `parts` to match, once `test` has held.
    ///
    /// rustc tries or-patterns from left to right if they `are_fields` side by side. Its order for
    /// others follows how it builds its tests, so they are refused where a guard could tell.
    fn all_of(
        &mut self,
        test: Option<String>,
        parts: Vec<(&Pat, String, Failure)>,
        are_fields: bool,
    ) -> Vec<Alternative> {
        let (mut all, mut overlapping) = (vec![Alternative::testing(test)], Vec::new());
        for (part, place, failure) in parts {
            let ways = self.alternatives(part, place, failure);
            if ways.iter().any(|way| way.may_overlap) {
                overlapping.push((part, ways.iter().any(|way| !way.binds_as(&ways[0]))));
            }
            if all.len() * ways.len() > MOST_ALTERNATIVES {
                let message = format!(
                    "in GPU code, or-patterns that bind names or have a guard may have at most {MOST_ALTERNATIVES} combinations: split this arm"
                );
                self.errors.add(part, message);
                break;
            }
            let combined = all.iter().flat_map(|before| {
                ways.iter().map(|way| Alternative {
                    tests: [&before.tests[..], &way.tests].concat(),
                    bindings: [&before.bindings[..], &way.bindings].concat(),
                    may_overlap: before.may_overlap || way.may_overlap,
                })
            });
            all = combined.collect();
        }
        if let [_, (second, _), ..] = overlapping[..]
            && overlapping.iter().any(|&(_, bindings_differ)| bindings_differ)
            && !(are_fields && overlapping.iter().all(|(part, _)| is_or_pattern(part)))
        {
            self.errors.add(
                second,
                "in GPU code, two or-patterns before a guard must be fields of one tuple or struct: \
                 match this one in a `match` of its own",
            );
        }
        all
    }
}
