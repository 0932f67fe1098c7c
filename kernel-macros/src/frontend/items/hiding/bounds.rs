//! A bound's method comes before that of a blanket impl, as an inherent one would. Only a marked
//! trait's twin does too, so generic code must know whether its bounds are all marked.

use crate::frontend::standard;
use crate::known::names::private;
use crate::syntax::{last, plain_name, without_arguments};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit_mut::{self, VisitMut};
use syn::{Path, TypeParamBound};

/// The traits in the bounds that it has visited.
#[derive(Clone, Default)]
pub struct TraitsInBounds {
    traits: BTreeMap<Subject, Vec<Path>>,
    /// Those that stand inside a bound, like the `T` of `Item = T`. It may pass others on to them.
    arguments: BTreeSet<Subject>,
    is_inside_bound: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Named(Ident),
    ImplTrait,
    /// Such as `I::Item`. Only a parameter has its bounds' methods first, but this may be any.
    Other,
}

impl VisitMut for TraitsInBounds {
    fn visit_type_param_mut(&mut self, param: &mut syn::TypeParam) {
        self.add(Subject::Named(param.ident.clone()), &param.bounds);
    }

    fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
        let name = plain_name(&predicate.bounded_ty).cloned().map(Subject::Named);
        let parameter = name.filter(|it| self.traits.contains_key(it));
        self.add(parameter.unwrap_or(Subject::Other), &predicate.bounds);
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        let subject = match ty {
            syn::Type::ImplTrait(_) => Some(Subject::ImplTrait),
            _ => plain_name(ty).cloned().map(Subject::Named),
        };
        self.arguments.extend(subject.filter(|_| self.is_inside_bound));
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
        self.add(Subject::ImplTrait, &ty.bounds);
    }

    fn visit_constraint_mut(&mut self, constraint: &mut syn::Constraint) {
        self.add(Subject::Other, &constraint.bounds);
    }
}

impl TraitsInBounds {
    fn add<'a>(&mut self, subject: Subject, all: impl IntoIterator<Item = &'a TypeParamBound>) {
        let mut paths = Vec::new();
        let was_inside = std::mem::replace(&mut self.is_inside_bound, true);
        for bound in all {
            if let TypeParamBound::Trait(bound) = bound {
                paths.push(without_arguments(&bound.path));
                visit_mut::visit_trait_bound_mut(self, &mut bound.clone());
            }
        }
        self.is_inside_bound = was_inside;
        self.traits.entry(subject).or_default().extend(paths);
    }

    /// Those that a trait's own methods have.
    pub fn of_trait(definition: &syn::ItemTrait) -> Self {
        let mut bounds = Self::default();
        bounds.add(own_type(), &definition.supertraits);
        bounds.with_generics(&definition.generics)
    }

    pub fn with_generics(mut self, generics: &syn::Generics) -> Self {
        self.visit_generics_mut(&mut generics.clone());
        self
    }

    pub fn with_signature(self, sig: &syn::Signature) -> Self {
        let mut bounds = self.with_generics(&sig.generics);
        sig.inputs.clone().iter_mut().for_each(|input| bounds.visit_fn_arg_mut(input));
        bounds
    }

    /// A `bool` for those of `Self`, and of its associated types.
    pub fn own_are_marked(&self) -> TokenStream {
        let own = [own_type(), Subject::Other].map(|subject| self.traits.get(&subject));
        are_marked(&own.into_iter().flatten().flatten().cloned().collect::<Vec<_>>())
    }

    /// An array with a `Bounded` for each type.
    pub fn described(&self) -> TokenStream {
        let private = private(Span::call_site());
        // An impl's `Self` may be a parameter under another name.
        let may_be_any =
            self.arguments.contains(&own_type()) && !self.traits.contains_key(&own_type());
        let each = self.traits.iter().map(|(subject, traits)| {
            let receivers = match subject {
                Subject::Named(ty) => quote!(#private::Receivers::of::<#ty>()),
                Subject::ImplTrait => quote!(#private::Receivers::Any),
                Subject::Other => quote!(#private::Receivers::OfOthers),
            };
            let are_marked = are_marked(traits);
            let may_inherit = may_be_any || self.arguments.contains(subject);
            let has_into_iter = matches!(subject, Subject::Named(_))
                && traits.iter().any(|path| last(path) == "IntoIterator");
            quote!(#private::Bounded {
                receivers: #receivers,
                are_marked: #are_marked,
                may_inherit: #may_inherit,
                has_into_iter: #has_into_iter,
            })
        });
        quote!([#(#each),*])
    }
}

fn own_type() -> Subject {
    Subject::Named(Ident::new("Self", Span::call_site()))
}

/// A `bool`, from the constants that marked traits have of their own names.
fn are_marked(traits: &[Path]) -> TokenStream {
    let answers = traits.iter().map(|path| match path.get_ident() {
        // Their methods have twins, or cannot be called from GPU code.
        _ if standard::is_trait(last(path)) => {
            let check = standard::confirm_trait(path);
            quote!({ #check true })
        }
        // With no such constant, the name is a binding. An import of it could be ambiguous.
        Some(name) => quote!(match false { #name => false, _ => true }),
        None => quote!({ const __BOUND: bool = false; { use #path as __BOUND; __BOUND } }),
    });
    quote!(true #(&& #answers)*)
}
