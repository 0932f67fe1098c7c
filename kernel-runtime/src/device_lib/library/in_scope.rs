//! Gives a probe the twin of `a.add(b)` only if the user has `Add` in scope. Were it always there, it
//! could take the place of another method of that name, which Rust would call.

use std::ops;

/// A receiver whose operator methods give a [`Yes`] if their trait is in scope, and else a [`No`].
pub struct Ask;

/// What an [`Ask`] dereferences to, and a method's answer that its trait is not in scope.
pub struct No;

/// The answer that it is.
pub struct Yes;

/// Whether `ask` gives a [`Yes`]. An assignment can only give `()`, which counts as one.
pub const fn answer<A: Answer>(_ask: &impl Fn() -> A) -> bool {
    A::IS_YES
}

/// What a method of [`Ask`] gives.
pub trait Answer {
    /// Whether the method was the trait's.
    const IS_YES: bool = true;
}

impl Answer for Yes {}
impl Answer for () {}
impl Answer for No {
    const IS_YES: bool = false;
}

/// Met by every type if `IS_YES`, and by none otherwise.
pub trait Provided<const IS_YES: bool> {}
impl<T: ?Sized> Provided<true> for T {}

impl ops::Deref for Ask {
    type Target = No;

    fn deref(&self) -> &No {
        &No
    }
}

macro_rules! answers {
    ($($name:ident $method:ident $assign:ident $assign_method:ident)*; $($unary:ident $unary_method:ident)*) => {
        $(
            impl ops::$name<()> for Ask {
                type Output = Yes;
                fn $method(self, (): ()) -> Yes { Yes }
            }
            impl ops::$assign<()> for Ask {
                fn $assign_method(&mut self, (): ()) {}
            }
        )*
        $(impl ops::$unary for Ask {
            type Output = Yes;
            fn $unary_method(self) -> Yes { Yes }
        })*

        #[allow(missing_docs, clippy::should_implement_trait)]
        impl No {
            $(pub fn $method(&self, (): ()) -> No { No } pub fn $assign_method(&self, (): ()) -> No { No })*
            $(pub fn $unary_method(&self) -> No { No })*
        }
    };
}

answers! {
    Add add AddAssign add_assign Sub sub SubAssign sub_assign Mul mul MulAssign mul_assign
    Div div DivAssign div_assign Rem rem RemAssign rem_assign Shl shl ShlAssign shl_assign
    Shr shr ShrAssign shr_assign BitAnd bitand BitAndAssign bitand_assign
    BitOr bitor BitOrAssign bitor_assign BitXor bitxor BitXorAssign bitxor_assign;
    Neg neg Not not
}

#[doc(hidden)]
#[macro_export]
macro_rules! __operator_method {
    (binary $($names:tt)*) => {
        $crate::__operator_method! { [__R] (self: Self, right: __R) -> Self::Output, (()) $($names)* }
    };
    (assigning $($names:tt)*) => {
        $crate::__operator_method! { [__R] (self: &mut Self, right: __R) -> (), (()) $($names)* }
    };
    (unary $($names:tt)*) => {
        $crate::__operator_method! { [] (self: Self) -> Self::Output, () $($names)* }
    };
    (
        [$($right:ident)?] ($this:ident: $taken:ty $(, $parameter:ident: $type:ty)?) -> $output:ty, $asked:tt
        $local:ident: $name:ident $method:ident, $twin_trait:ident $twin:ident
    ) => {
        trait $local<$($right)?>: ::core::ops::$name<$($right)?> + ::core::marker::Sized {
            fn $twin($this: $taken $(, $parameter: $type)?)
                -> $crate::__private::Call<$output, impl $crate::__private::Describe, $taken>
            where
                Self: $crate::__private::traits::$twin_trait<$($right)?>,
            {
                <Self as $crate::__private::traits::$twin_trait<$($right)?>>::$twin($this $(, $parameter)?)
            }
        }

        impl<__L: ::core::ops::$name<$($right)?>, $($right)?> $local<$($right)?> for __L
        where
            __L: $crate::__private::in_scope::Provided<{
                $crate::__private::in_scope::answer(&|| $crate::__private::in_scope::Ask.$method $asked)
            }>,
        {
        }
    };
}
pub use __operator_method as operator_method;
