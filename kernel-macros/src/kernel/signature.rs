//! Checks that a function can be a kernel.

use super::attributes::Attributes;
use super::generics;
use super::parameter::Parameter;
use crate::syntax::{Errors, has_instances, ungroup};
use syn::{FnArg, ItemFn, PatType, ReturnType, Type};

const MAX_PARAMETERS: usize = 32;

pub struct Kernel {
    /// The function as the user wrote it, with the bounds that its parameters need.
    pub function: ItemFn,
    pub parameters: Vec<Parameter>,
    pub attributes: Attributes,
}

impl Kernel {
    /// Reads as much as it can, and adds each fault to `errors`.
    pub fn read(mut function: ItemFn, errors: &mut Errors) -> Self {
        check_qualifiers(&function.sig, errors);
        let mut parameters = Vec::new();
        for (position, input) in function.sig.inputs.iter().enumerate() {
            if position == MAX_PARAMETERS {
                let message = format!(
                    "a kernel can have at most {MAX_PARAMETERS} parameters: \
                     gather some of them in a struct or an array"
                );
                errors.add(input, message);
            }
            match input {
                FnArg::Typed(typed) => {
                    let generics = &function.sig.generics;
                    parameters.push(Parameter::read(typed.clone(), position, generics, errors));
                }
                FnArg::Receiver(receiver) => {
                    errors.add(receiver, "a kernel cannot be a method: make it a free function")
                }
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
        has_instances(&self.function.sig.generics)
    }
}

fn check_qualifiers(signature: &syn::Signature, errors: &mut Errors) {
    let syn::Signature { constness, asyncness, abi, variadic, .. } = signature;
    constness.iter().for_each(|it| errors.add(it, "a kernel cannot be `const`"));
    asyncness.iter().for_each(|it| errors.add(it, "a kernel cannot be `async`"));
    abi.iter().for_each(|it| errors.add(it, "a kernel cannot be `extern`"));
    variadic.iter().for_each(|it| errors.add(it, "a kernel cannot be variadic"));
    if let ReturnType::Type(_, returned) = &signature.output
        && !matches!(ungroup(returned), Type::Tuple(tuple) if tuple.elems.is_empty())
    {
        let message = "a kernel cannot return a value: write its results to a `&mut [T]` parameter";
        errors.add(returned, message);
    }
}
