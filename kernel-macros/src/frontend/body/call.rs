//! Calls. The probe calls each function's twin, which rustc resolves as it does the function.

use super::cells::cell_function;
use super::{Code, UseContext, Walker};
use crate::frontend::standard;
use crate::known::names::{self, private, twin_name};
use crate::syntax::{is_capitalised, last, listed, plain_name, start, without_arguments};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;

/// The runtime's functions that `frontend::cells` writes in place of a method of the same name.
const METHODS_OF_CELLS: &str =
    "iter get swap fill reverse contains as_ptr as_mut_ptr copy_from_slice";

/// The path of a function's twin.
struct Twin {
    path: TokenStream,
    found: Certainty,
}

/// How far a twin can be trusted to be that of the function which rustc calls.
#[derive(PartialEq)]
enum Certainty {
    /// rustc has confirmed it, or the macros wrote the path.
    Surely,
    /// The compiler must compare the two.
    ByName,
    /// Likewise, and it may be the twin of one of `core`'s functions, which only share a name with it.
    InCore,
}

/// A `&mut` to the function. The twins of a number's functions stand for no particular one, and a
/// module of the number's name would come before it.
fn real_function(path: &syn::ExprPath) -> TokenStream {
    match Vec::from_iter(&path.path.segments)[..] {
        [number, function]
            if path.qself.is_none()
                && names::numeric_twins(&number.ident, &function.ident).is_some() =>
        {
            let span = function.ident.span();
            quote_spanned!(span=> __probe::of_a_number(&mut #path, &mut <#number>::#function))
        }
        _ => quote!(&mut #path),
    }
}

impl Walker<'_> {
    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Code {
        if let Some(value) = self.checked(call) {
            return value;
        }
        let function = match &*call.func {
            Expr::Path(path) => match self.local(path) {
                Some(local) => local,
                None if is_capitalised(last(&path.path)) => return self.constructor(path, call),
                None => return self.path_call(path, call),
            },
            other => self.value(other),
        };
        self.call_value(function, call)
    }

    fn path_call(&mut self, path: &syn::ExprPath, call: &syn::ExprCall) -> Code {
        if let Some(rejected) = self.reject_call(path, call.args.len()) {
            return rejected;
        }
        let span = last(&path.path).span();
        let (Twin { path: twin, found }, slot) = (self.twin_of(path), self.slot(span));
        let (cpp, mut probes) = self.values(&call.args);
        let is_method = cell_function(call).is_some() && listed(METHODS_OF_CELLS, last(&path.path));
        if is_method && !self.setting.is_library && !probes.is_empty() {
            let ((called, receiver), cells) = (self.lookup(last(&path.path)), &probes[0]);
            // Only a row's `get` is replaced, and the lookup must pass over that of the row's cell.
            let start = if last(&path.path) == "get" { quote!(row) } else { quote!(shared) };
            probes[0] = quote_spanned!(span=> #called.on_cells(&*#receiver.#start(#cells)));
        }
        let arguments = quote_spanned!(call.paren_token.span.join()=> (#(#probes),*));
        self.may_steer |= !probes.is_empty();
        let (callee, probe) = if found == Certainty::InCore {
            let probe = quote_spanned!(span=> #slot.tie(&mut #path, #twin) #arguments);
            (self.hole(span, "tied", &slot), probe)
        } else if found == Certainty::ByName && !self.setting.is_library {
            // Calling both with the same arguments gives the real function the twin's generics.
            let (pair, real) = (self.slot(span), real_function(path));
            let ours = Span::mixed_site().located_at(span);
            let values =
                Vec::from_iter((0..probes.len()).map(|i| format_ident!("__{i}", span = ours)));
            let probe = quote_spanned! {span=>
                (#slot.call(#pair.twin(&mut #twin) #arguments).0, {
                    #(let #values = __probe::any();)*
                    #pair.same_twin()(#(#values),*).returns(#pair.real(#real)(#(#values),*))
                }).0
            };
            (self.late_hole(span, "named_callee", &quote!(#slot, #pair)), probe)
        } else {
            (self.callee_hole(span, &slot), quote_spanned!(span=> #slot.call(#twin #arguments).0))
        };
        Code { cpp: format!("{callee}({}){}", cpp.join(", "), self.at(start(&call.func))), probe }
    }

    /// A function's path, used as a closure.
    pub(super) fn function_item(&mut self, path: &syn::ExprPath) -> Code {
        let span = last(&path.path).span();
        let (twin, slot, real) = (self.twin_of(path).path, self.slot(span), real_function(path));
        self.may_steer = true;
        Code {
            cpp: self.hole(span, "function_item", &quote_spanned!(span=> 0, #slot)),
            probe: quote_spanned!(span=> (*#slot.tie(#real, #twin))),
        }
    }

    fn twin_of(&mut self, path: &syn::ExprPath) -> Twin {
        let segments: Vec<_> = path.path.segments.iter().collect();
        let (function, owners) = (segments[segments.len() - 1], &segments[..segments.len() - 1]);
        let (span, generics) = (function.ident.span(), &function.arguments);
        let owner = owners.last().map(|owner| &owner.ident);
        // `std::char::from_u32` is a module's function, and `char::from_u32` a type's.
        let is_module =
            |owner| !names::is_type(owner) || names::is_primitive(owner) && owners.len() == 2;
        if path.qself.is_none() && owner.is_none_or(is_module) {
            let import = without_arguments(&path.path);
            // A `use` cannot choose between the prelude's function and one that a macro has written.
            let is_ours = names::is_private(&import);
            if is_ours || import.get_ident().is_some_and(names::is_in_prelude) {
                let found = if is_ours { Certainty::Surely } else { Certainty::ByName };
                return Twin { path: quote!(#import::on_gpu #generics), found };
            }
            // The inner import brings the function's twin type along, if it has one.
            let (fallback, in_core) = names::fallback_twin(&import);
            let check = names::unsafe_function_of_core(&import)
                .map(|it| standard::confirm_item(&import, &it));
            let path = quote_spanned! {span=>
                ({ #check use #fallback as __callee; { use #import as __callee; __callee::on_gpu #generics } })
            };
            return Twin {
                path,
                found: if in_core { Certainty::InCore } else { Certainty::ByName },
            };
        }

        let (name, private) = (twin_name(&function.ident, self.setting.is_library), private(span));
        self.methods.insert(name.to_string());
        let owner_path = syn::Path {
            leading_colon: path.path.leading_colon,
            segments: owners.iter().map(|segment| (*segment).clone()).collect(),
        };
        let number = match (&path.qself, owner) {
            (Some(syn::QSelf { ty, position: 0, .. }), _) => plain_name(ty),
            (_, owner) => owner.filter(|_| path.qself.is_none()),
        };
        let number = number.and_then(|name| {
            if name == "Self" { self.setting.own_number.as_ref() } else { Some(name) }
        });
        let numeric = number.and_then(|number| names::numeric_twins(number, &function.ident));
        // `Clone` has a twin for every type, which no bound or impl needs to mention.
        let clone = owner
            .filter(|owner| *owner == "Clone")
            .map(|_| syn::parse_quote!(#private::traits::CloneTwin));
        let twin_trait = names::called_trait(&owner_path).or(clone);
        let check = (twin_trait.is_some() && !self.setting.is_library)
            .then(|| standard::confirm_trait(&owner_path));
        let found = if twin_trait.is_some() { Certainty::Surely } else { Certainty::ByName };
        let path = match (twin_trait, numeric, &path.qself) {
            (Some(twin_trait), _, Some(syn::QSelf { ty, .. })) => {
                quote!(<#ty as #twin_trait>::#name #generics)
            }
            (Some(twin_trait), ..) => quote!(#twin_trait::#name #generics),
            (_, Some(twins), qself) => {
                let ty = qself
                    .as_ref()
                    .map_or(owner_path.to_token_stream(), |qself| qself.ty.to_token_stream());
                quote!(<#ty as #private::traits::#twins<_>>::#name #generics)
            }
            _ => {
                let mut path = path.clone();
                path.path.segments[owners.len()].ident = name;
                path.into_token_stream()
            }
        };
        self.asides.extend(check);
        Twin { path, found }
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Code {
        if let Some(rejected) = self.reject_method(call) {
            return rejected;
        }
        let (span, name) = (call.method.span(), twin_name(&call.method, self.setting.is_library));
        self.methods.insert(name.to_string());
        let Code { cpp: receiver, mut probe } = self.used_as(UseContext::Receiver, &call.receiver);
        if call.method == "into_iter" && !self.setting.is_library {
            let (private, method) = (private(span), &call.method);
            probe = quote_spanned!(span=> *#private::into_iter_receiver([(); 0].#method(), &(#probe)).place());
        }
        let lookup = (!self.setting.is_library).then(|| self.lookup(&call.method));
        if let Some((_, receiver)) = &lookup {
            probe = quote_spanned!(span=> *#receiver.shared(&(#probe)));
        }
        if names::is_numeric_method(&call.method) {
            self.calls_numeric_method = true;
            probe = quote_spanned!(span=> __probe::receiver(&(#probe)));
        }
        let ((cpp, probes), slot, generics) =
            (self.values(&call.args), self.slot(span), &call.turbofish);
        let arguments = quote_spanned!(call.paren_token.span.join()=> (#(#probes),*));
        let mut probe = quote_spanned!(span=> (#probe).#name #generics #arguments);
        if let Some((called, _)) = lookup {
            let (place, bounds) = (self.place(span), super::bounds_name());
            self.hole_from(quote_spanned!(span=> (&&#called).unhidden(#place, #bounds)));
            probe = quote_spanned!(span=> #called.value(#probe));
        }
        self.may_steer = true;
        Code {
            cpp: format!(
                "{receiver}.{}({}){}",
                self.callee_hole(span, &slot),
                cpp.join(", "),
                self.at(span)
            ),
            probe: quote_spanned!(span=> #slot.call(#probe).0),
        }
    }
}
