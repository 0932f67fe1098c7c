//! A function's twin: the same signature, with a result that describes the function to the compiler.

pub mod error_guard;
mod remarks;

use super::items::TraitsInBounds;
use super::{body, bounds};
use crate::known::names::{allow_lints, private};
use crate::syntax::{Ast, Errors, has_attribute, has_instances, hygienic, is_capitalised};
use error_guard::ErrorGuard;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, Pat, Type, parse_quote};

/// A function as it was written.
pub struct Source<'a> {
    pub attrs: &'a [Attribute],
    pub sig: &'a syn::Signature,
    pub block: Option<&'a syn::Block>,
}

/// Where a function stands.
#[derive(Clone, Default)]
pub struct Setting {
    pub is_library: bool,
    /// Whether the enclosing item has generic parameters, as every trait does.
    pub is_generic: bool,
    pub is_associated: bool,
    /// The type that `Self` means, if that is a number.
    pub own_number: Option<Ident>,
    /// Whether its trait declares it `#[track_caller]`.
    pub track_caller: bool,
    /// Whether a derive wrote it, which may be in any crate.
    pub is_derived: bool,
    /// Whether it is the method of `From` or its kin.
    pub is_conversion: bool,
    /// The type of `self`, where the twin's own `Self` is another.
    pub self_type: Option<Type>,
    pub predicates: Vec<syn::WherePredicate>,
    /// What goes before its name in the real function's path, if a call could mistake another for it.
    pub owner: Option<TokenStream>,
    /// An expression for the `Reach` of its impl, if it is a method.
    pub reach: Option<TokenStream>,
    /// Those of the enclosing item.
    pub bounds: TraitsInBounds,
    /// A type beside that item, if it is a user's.
    pub neighbour: Option<Ident>,
}

impl Setting {
    /// The runtime's own lints are known, and the full list on each of its twins slows every build.
    pub fn allow_lints(&self) -> TokenStream {
        if self.is_library && !self.is_derived {
            quote!(#[allow(warnings, overflowing_literals, unsafe_op_in_unsafe_fn, clippy::all)])
        } else {
            allow_lints()
        }
    }
}

/// One parameter, as the probe binds it.
#[derive(Clone)]
pub struct ProbeParameter {
    pub pattern: Pat,
    pub ty: Type,
    /// An expression for the slot of its type.
    pub slot: TokenStream,
}

/// Expressions for the slots of a function's result.
pub struct Results {
    pub probed: TokenStream,
    /// That of the real body, if an `impl Trait` makes it another type.
    pub real: Option<TokenStream>,
}

/// The twin of a function, without a visibility.
pub fn function(
    name: &Ident,
    source: &Source,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    check_signature(source.sig, errors);
    let mut sig = source.sig.clone();
    bounds::add_twins(Ast::Signature(&mut sig));
    sig.generics.make_where_clause().predicates.extend(setting.predicates.iter().cloned());
    let private = private(Span::call_site());
    let result = result_type(&sig);
    if !setting.is_library {
        bounds::require_sizes(&mut sig.generics, &result);
    }
    let inputs = sig.inputs.iter().enumerate().map(|(index, input)| match input {
        FnArg::Receiver(receiver) => quote!(#receiver),
        FnArg::Typed(syn::PatType { ty, .. }) => {
            let name = argument(index);
            quote!(#name: #ty)
        }
    });
    let (unsafety, generics, predicates) =
        (&sig.unsafety, &sig.generics, &sig.generics.where_clause);
    let receiver = source.sig.inputs.first().filter(|input| matches!(input, FnArg::Receiver(_)));
    let taken = receiver.map_or(parse_quote!(()), |receiver| input_type(receiver, setting));
    let mut inferred = result_type(source.sig);
    let is_opaque = has_impl_trait(&inferred);
    let real = is_opaque.then(|| quote!(, #inferred));
    let header = quote! {
        #unsafety fn #name #generics (#(#inputs),*)
            -> #private::Call<#result, impl #private::Describe, #taken #real> #predicates
    };
    if source.block.is_none() && attribute(source.attrs, "intrinsic").is_none() {
        return quote!(#header;);
    }

    // A type with `impl` in it cannot be written in an expression, so its slot comes from outside.
    let mut outer_slots = Vec::new();
    let parameters = parameters(source.sig, setting, |index, ty| {
        let name = argument(index);
        if has_impl_trait(ty) {
            outer_slots.push(quote!(let #name = #private::probe::slot_of(&#name);));
            return quote!(#name);
        }
        slot(ty)
    });
    // The closure captures as little as it can: rustc cannot always relate a capture's lifetimes.
    infer_impl_traits(&mut inferred);
    let [probed, real] = ["__result", "__real_result"].map(|name| {
        let (name, slot) = (hygienic(name), slot(&inferred));
        outer_slots.extend(is_opaque.then(|| quote!(let #name = #slot;)));
        if is_opaque { quote!(#name) } else { slot }
    });
    let may_have_guard = !setting.is_library && !setting.is_generic;
    let error_guard = may_have_guard
        .then(|| error_guard::of(source, &parameters, setting.is_associated))
        .flatten();
    let error_guard = error_guard.map(|ErrorGuard { item, array }| quote!({ #item #array }));
    let results = Results { probed: probed.clone(), real: is_opaque.then(|| real.clone()) };
    let definition = definition(source, setting, &parameters, results, error_guard, errors);
    quote!(#header { #(#outer_slots)* #private::twin(#probed, #real, move || #definition) })
}

/// Also gives the error guard, whose item the caller must put in scope of the definition.
pub fn kernel_definition(
    source: &Source,
    neighbour: Ident,
    errors: &mut Errors,
) -> (TokenStream, Option<ErrorGuard>) {
    let setting = Setting { neighbour: Some(neighbour), ..Setting::default() };
    let parameters = parameters(source.sig, &setting, |_, ty| slot(ty));
    let result = Results { probed: slot(&parse_quote!(())), real: None };
    let error_guard = error_guard::of(source, &parameters, false);
    let array = error_guard.as_ref().map(|error_guard| error_guard.array.clone());
    let definition = definition(source, &setting, &parameters, result, array, errors);
    let allow = allow_lints();
    let definition = quote!({ #allow let definition = #definition; #[allow(clippy::let_and_return)] definition });
    (definition, error_guard.filter(|_| errors.0.is_empty()))
}

fn definition(
    source: &Source,
    setting: &Setting,
    parameters: &[ProbeParameter],
    results: Results,
    error_guard: Option<TokenStream>,
    errors: &mut Errors,
) -> TokenStream {
    let private = private(Span::call_site());
    let mut extra_holes = pointees(source.sig, setting);
    let remarks = remarks::of(source, setting, parameters);
    let (name, arity) = (source.sig.ident.unraw().to_string(), parameters.len());
    if let Some(intrinsic) = attribute(source.attrs, "intrinsic") {
        let kind = quote!(#private::FunctionKind::Intrinsic(#private::Intrinsic::#intrinsic));
        // An intrinsic builds its result out of the compiler's sight.
        for (name, read) in [("builds", quote!(built)), ("describes", quote!(described))] {
            let slot = attribute(source.attrs, name).map(|ty| slot(&Type::Verbatim(ty)));
            extra_holes.extend(slot.map(|slot| quote!(#private::hole::#read(#slot))));
        }
        let (result, slots) = (results.probed, parameters.iter().map(|parameter| &parameter.slot));
        return quote! {
            #private::Function::new(#name, #arity, "", #kind, &[
                #private::hole::named(#result), #(#private::hole::named(#slots),)* #(#extra_holes),*
            ]) #remarks
        };
    }
    let track_caller = setting.track_caller || has_attribute(source.attrs, "track_caller");
    let overflow_checks = crate::environment::overflow_checks();
    let kind = match setting.is_library {
        true => quote!(#private::FunctionKind::Library),
        false => quote! {
            #private::FunctionKind::User { overflow_checks: #overflow_checks, track_caller: #track_caller }
        },
    };

    let errors_before = errors.0.len();
    let walked = body::walk(source, setting, parameters, results, error_guard, errors);
    if errors.0.len() > errors_before || errors_before > 0 {
        // A probe with gaps in it would only add errors of its own.
        return quote!(#private::probe::any());
    }
    let body::Walked { template, probe, mut holes, prints } = walked;
    holes.extend(extra_holes);
    let holes = body::listed_holes(&holes);
    let prints = prints.then(|| quote!(.prints()));
    let folder = (!setting.is_library).then(|| body::folder(source.sig.ident.span())).flatten();
    let folder = folder.map(|folder| quote!(.built_in(#folder)));
    quote!({
        #probe
        #private::Function::new(#name, #arity, #template, #kind, &#holes)
            #remarks #prints #folder
    })
}

fn check_signature(sig: &syn::Signature, errors: &mut Errors) {
    if let Some(token) = &sig.asyncness {
        errors.add(token, "GPU code cannot be `async`: make it a plain function");
    }
    if is_capitalised(&sig.ident) {
        errors.add(&sig.ident, "GPU code takes a name with a capital for a constructor: start a function's in lower case");
    }
    body::reject_host_types(Ast::Signature(&mut sig.clone()), errors);
}

fn argument(index: usize) -> Ident {
    hygienic(&format!("__argument_{index}"))
}

fn slot(ty: &Type) -> TokenStream {
    quote_spanned!(ty.span()=> ::kernel_runtime::__private::Slot::<#ty>::NEW)
}

fn result_type(sig: &syn::Signature) -> Type {
    match &sig.output {
        syn::ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => {
            parse_quote!(::kernel_runtime::__private::Never)
        }
        syn::ReturnType::Type(_, ty) => (**ty).clone(),
        syn::ReturnType::Default => parse_quote!(()),
    }
}

fn input_type(input: &FnArg, setting: &Setting) -> Type {
    match (input, &setting.self_type) {
        (FnArg::Typed(typed), _) => (*typed.ty).clone(),
        (FnArg::Receiver(receiver), None) => (*receiver.ty).clone(),
        (FnArg::Receiver(syn::Receiver { reference: None, .. }), Some(ty)) => ty.clone(),
        (FnArg::Receiver(syn::Receiver { mutability, .. }), Some(ty)) => {
            parse_quote!(&#mutability #ty)
        }
    }
}

fn parameters(
    sig: &syn::Signature,
    setting: &Setting,
    mut slot: impl FnMut(usize, &Type) -> TokenStream,
) -> Vec<ProbeParameter> {
    let parameters = sig.inputs.iter().enumerate().map(|(index, input)| {
        let pattern = match input {
            FnArg::Typed(typed) => (*typed.pat).clone(),
            FnArg::Receiver(receiver) => {
                let mutability = receiver.mutability.filter(|_| receiver.reference.is_none());
                let name = body::self_name(receiver.self_token.span);
                parse_quote!(#mutability #name)
            }
        };
        let ty = input_type(input, setting);
        ProbeParameter { pattern, slot: slot(index, &ty), ty }
    });
    parameters.collect()
}

/// Holes for what the parameters point to. A caller may borrow with no syntax, and so name nothing.
fn pointees(sig: &syn::Signature, setting: &Setting) -> Vec<TokenStream> {
    let private = private(Span::call_site());
    let holes = sig.inputs.iter().filter_map(|input| {
        let Type::Reference(reference) = input_type(input, setting) else { return None };
        let target = &reference.elem;
        (!has_impl_trait(target)).then(|| match **target {
            Type::Slice(_) => {
                quote!(#private::hole::built(::kernel_runtime::__private::Slot::<&#target>::NEW))
            }
            _ => quote!(#private::hole::named(::kernel_runtime::__private::Slot::<#target>::NEW)),
        })
    });
    holes.collect()
}

/// The arguments of one of the library's own attributes.
pub fn attribute(attrs: &[Attribute], name: &str) -> Option<TokenStream> {
    let attr = attrs.iter().find(|attr| attr.path().is_ident(name))?;
    Some(attr.meta.require_list().ok()?.tokens.clone())
}

/// Whether the function has instances.
pub fn is_generic(sig: &syn::Signature) -> bool {
    let is_opaque =
        |input: &FnArg| matches!(input, FnArg::Typed(typed) if has_impl_trait(&typed.ty));
    has_instances(&sig.generics) || sig.inputs.iter().any(is_opaque)
}

pub fn has_impl_trait(ty: &Type) -> bool {
    infer_impl_traits(&mut ty.clone())
}

/// Replaces each `impl Trait` by `_`, and says whether there was one.
fn infer_impl_traits(ty: &mut Type) -> bool {
    let mut found = false;
    Ast::Type(ty).bottom_up(&mut |node| {
        if let Ast::Type(ty @ Type::ImplTrait(_)) = node {
            (*ty, found) = (parse_quote!(_), true);
        }
    });
    found
}
