//! Twins that cannot be called, for the inherent methods that a GPU lacks. Without them, a probe
//! would settle for a trait's method of the same name, which Rust does not call.

/// `missing_twins!(Trait for [generics] Type { receiver: name_on_gpu…; … })`
macro_rules! missing_twins {
    ($name:ident for [$($generics:tt)*] $type:ty { $($receiver:ty: $($twin:ident)*;)* }) => {
        #[doc(hidden)]
        #[allow(clippy::needless_arbitrary_self_type, clippy::wrong_self_convention)]
        pub trait $name {
            $($(
                fn $twin(self: $receiver) -> !
                where
                    Self: Sized + $crate::link::describe::probe::MethodOnGpu,
                {
                    $crate::link::describe::probe::any()
                }
            )*)*
        }

        impl<$($generics)*> $name for $type {}
    };
}
pub(super) use missing_twins;
