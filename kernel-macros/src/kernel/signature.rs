//! Checks that a function can be a kernel.

use super::attributes::Attributes;
use super::generics;
use super::parameter::Parameter;
use crate::syntax::ungroup;
use syn::{Error, FnArg, ItemFn, PatType, ReturnType, Type};

const MAX_PARAMETERS: usize = 32;

pub struct Kernel {
    /// The function as the user wrote it, with the bounds that its parameters need.
    pub function: ItemFn,
    pub parameters: Vec<Parameter>,
    pub attributes: Attributes,
}

impl Kernel {
    /// Reads as much as it can, and adds each fault to `errors`.
    pub fn read(mut function: ItemFn, errors: &mut Vec<Error>) -> Self {
        check_qualifiers(&function.sig, errors);
        let mut parameters = Vec::new();
        for (position, input) in function.sig.inputs.iter().enumerate() {
            if position == MAX_PARAMETERS {
                let message = format!(
                    "a kernel can have at most {MAX_PARAMETERS} parameters: \
                     gather some of them in a struct or an array"
                );
                errors.push(Error::new_spanned(input, message));
            }
            match input {
                FnArg::Typed(typed) => {
                    parameters.push(Parameter::read(
                        typed.clone(),
                        position,
                        &function.sig.generics,
                        errors,
                    ));
                }
                FnArg::Receiver(receiver) => errors.push(Error::new_spanned(
                    receiver,
                    "a kernel cannot be a method: make it a free function",
                )),
            }
        }
        generics::add_bounds(&mut function.sig.generics, &parameters);
        Self { attributes: Attributes::sort(&function.attrs), function, parameters }
    }

    /// The function with each `&mut [T]` replaced by a slice of cells.
    pub fn with_cells(&self) -> ItemFn {
        let mut function = self.function.clone();
        let inputs = self.parameters.iter().map(|parameter| {
            let ty = Box::new(parameter.body_type());
            FnArg::Typed(PatType { ty, ..parameter.written.clone() })
        });
        function.sig.inputs = inputs.collect();
        function
    }

    pub fn is_generic(&self) -> bool {
        let generics = &self.function.sig.generics;
        generics.params.len() > generics.lifetimes().count()
    }
}

fn check_qualifiers(signature: &syn::Signature, errors: &mut Vec<Error>) {
    if let Some(token) = &signature.constness {
        errors.push(Error::new_spanned(token, "a kernel cannot be `const`"));
    }
    if let Some(token) = &signature.asyncness {
        errors.push(Error::new_spanned(token, "a kernel cannot be `async`"));
    }
    if let Some(abi) = &signature.abi {
        errors.push(Error::new_spanned(abi, "a kernel cannot be `extern`"));
    }
    if let Some(variadic) = &signature.variadic {
        errors.push(Error::new_spanned(variadic, "a kernel cannot be variadic"));
    }
    if let ReturnType::Type(_, returned) = &signature.output
        && !matches!(ungroup(returned), Type::Tuple(tuple) if tuple.elems.is_empty())
    {
        let message = "a kernel cannot return a value: write its results to a `&mut [T]` parameter";
        errors.push(Error::new_spanned(returned, message));
    }
}
