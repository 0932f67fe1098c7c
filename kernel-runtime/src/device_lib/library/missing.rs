//! Twins that cannot be called, for the inherent methods that a GPU lacks. Without them, a probe
//! would settle for a trait's method of the same name, which Rust does not call.

/// `missing_twins!(Trait for [generics] Type { (parameters): name_on_gpu…; … })`
macro_rules! missing_twins {
    ($name:ident $(: $parent:ident)? for [$($generics:tt)*] $type:ty { $($parameters:tt: $($twin:ident)*;)* }) => {
        #[doc(hidden)]
        #[allow(clippy::wrong_self_convention)]
        pub trait $name $(: $parent)? {
            $($(
                fn $twin $parameters -> !
                where
                    Self: $crate::describe::probe::MethodOnGpu,
                {
                    $crate::describe::probe::any()
                }
            )*)*
        }

        impl<$($generics)*> $name for $type {}
    };
}
pub(super) use missing_twins;

missing_twins!(MissingBoundTwins: Sized for [T] std::ops::Bound<T> {
    (&self): as_ref_on_gpu;
    (self): cloned_on_gpu;
    (self, _: impl Sized): map_on_gpu;
});

missing_twins!(MissingControlFlowTwins: Sized for [B, C] std::ops::ControlFlow<B, C> {
    (self): break_ok_on_gpu continue_ok_on_gpu;
});

missing_twins!(MissingWrappingTwins: Sized for [T] std::num::Wrapping<T> {
    (self): reverse_bits_on_gpu;
});
