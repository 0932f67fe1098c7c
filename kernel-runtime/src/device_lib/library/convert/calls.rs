//! What a probe calls in place of `from`, `into`, `try_from` and `try_into`.
//!
//! Were it to call the twin traits, then `V::from(2.0)` would take `From<f32>` wherever that is the
//! only marked impl, though rustc takes `From<f64>`. These have the real bounds alone, and the twin
//! is looked for once the types are settled.

use crate::describe::probe::any;
use crate::describe::{Call, Describe, Function, Reach, definition_of, identity};
use std::marker::PhantomData;

macro_rules! calls {
    ($($call:ident $callee:ident: $real:ident $twin:ident $marked:ident $own:ident
        fn $method:ident($($parameter:tt)*) -> $result:ty $(, $taken:ty)?;)*) => {$(
        #[doc = concat!("Offers the twin of `", stringify!($real), "` to every impl.")]
        pub trait $call<T>: $real<T> {
            /// Names the impl.
            fn $method($($parameter)*) -> Call<$result, $callee<Self, T> $(, $taken)?> {
                Call::NEW
            }
        }

        impl<S: $real<T>, T> $call<T> for S {}

        #[doc = concat!("Describes `<S as ", stringify!($real), "<T>>`, if that is marked.")]
        pub struct $callee<S, T>(PhantomData<(S, T)>);

        impl<S: super::$twin<T>, T> Describe for $callee<S, T> {
            fn define() -> Function {
                definition_of(|| <S as super::$twin<T>>::$marked(any()))
                    .stands_for(identity(&<S as $real<T>>::$own))
            }
        }
    )*};
}

calls! {
    FromCall FromImpl: From FromTwin marked_from_on_gpu from
        fn from_on_gpu(_: T) -> Self;
    IntoCall IntoImpl: Into IntoTwin marked_into_on_gpu into
        fn into_on_gpu(self) -> T, Self;
    TryFromCall TryFromImpl: TryFrom TryFromTwin marked_try_from_on_gpu try_from
        fn try_from_on_gpu(_: T) -> Result<Self, Self::Error>;
    TryIntoCall TryIntoImpl: TryInto TryIntoTwin marked_try_into_on_gpu try_into
        fn try_into_on_gpu(self) -> Result<T, Self::Error>, Self;
}

/// Describes the same impl as `D`, for a call that has found its method in a bound.
pub struct ByBound<D>(PhantomData<D>);

impl<D: Describe> Describe for ByBound<D> {
    fn define() -> Function {
        D::define().of_impl(Reach::Cleared)
    }
}

/// No probe imports this, so only a bound offers its method. No other bound can hide that.
pub trait IntoBound<T>: Into<T> {
    /// Names the impl.
    fn into_on_gpu(self) -> Call<T, ByBound<IntoImpl<Self, T>>, Self> {
        Call::NEW
    }
}

impl<S: Into<T>, T> IntoBound<T> for S {}

/// Likewise.
pub trait TryIntoBound<T>: TryInto<T> {
    /// Names the impl.
    #[allow(clippy::type_complexity)]
    fn try_into_on_gpu(self) -> Call<Result<T, Self::Error>, ByBound<TryIntoImpl<Self, T>>, Self> {
        Call::NEW
    }
}

impl<S: TryInto<T>, T> TryIntoBound<T> for S {}
