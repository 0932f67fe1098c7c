//! A bound's method comes before that of a blanket impl, as an inherent one would. Only a marked
//! trait's twin does too, so generic code must know whether its bounds are all marked.

use crate::translate::names::{last, plain_name, private, without_arguments};
use crate::translate::standard;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::collections::BTreeMap;
use syn::visit_mut::{self, VisitMut};
use syn::{Path, TypeParamBound};

/// The traits in the bounds that it has visited.
#[derive(Clone, Default)]
pub struct Bounds {
    traits: BTreeMap<Subject, Vec<Path>>,
    /// The `T` of each `Item = T`, which has the bounds of that associated type.
    equated: Vec<Ident>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Named(Ident),
    ImplTrait,
    /// Such as `I::Item`. Only a parameter has its bounds' methods first.
    Other,
}

impl VisitMut for Bounds {
    fn visit_type_param_mut(&mut self, param: &mut syn::TypeParam) {
        self.add(Subject::Named(param.ident.clone()), &param.bounds);
    }

    fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
        let name = plain_name(&predicate.bounded_ty).cloned();
        self.add(name.map_or(Subject::Other, Subject::Named), &predicate.bounds);
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
        self.add(Subject::ImplTrait, &ty.bounds);
    }

    fn visit_constraint_mut(&mut self, constraint: &mut syn::Constraint) {
        self.add(Subject::Other, &constraint.bounds);
    }

    fn visit_assoc_type_mut(&mut self, binding: &mut syn::AssocType) {
        self.equated.extend(plain_name(&binding.ty).cloned());
        visit_mut::visit_assoc_type_mut(self, binding);
    }
}

impl Bounds {
    fn add<'a>(&mut self, subject: Subject, all: impl IntoIterator<Item = &'a TypeParamBound>) {
        for bound in all {
            if let TypeParamBound::Trait(bound) = bound {
                self.traits
                    .entry(subject.clone())
                    .or_default()
                    .push(without_arguments(&bound.path));
                visit_mut::visit_trait_bound_mut(self, &mut bound.clone());
            }
        }
    }

    /// Those that a trait's own methods have.
    pub fn of_trait(definition: &syn::ItemTrait) -> Self {
        let mut bounds = Self::default().with_generics(&definition.generics);
        bounds.add(own_type(), &definition.supertraits);
        bounds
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

    /// A `bool` for those of `Self`.
    pub fn own_are_marked(&self) -> TokenStream {
        are_marked(self.traits.get(&own_type()).map_or(&[], Vec::as_slice))
    }

    /// An array with a `Bounded` for each type.
    pub fn described(&self) -> TokenStream {
        let private = private(Span::call_site());
        let each = self.traits.iter().map(|(subject, traits)| {
            let marked = are_marked(traits);
            let of = |ty: &Ident| quote!(#private::Bounded::of::<#ty>(#marked),);
            match subject {
                Subject::Named(ty) => of(ty),
                Subject::ImplTrait => quote!(#private::Bounded::unnamed(#marked),),
                Subject::Other => self.equated.iter().map(of).collect(),
            }
        });
        quote!([#(#each)*])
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
