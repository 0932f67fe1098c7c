//! What the closure of `try_fold` may return. `core`'s own trait for that is unstable.

use kernel_macros::gpu_library;
use std::ops::ControlFlow;

#[gpu_library]
#[diagnostic::on_unimplemented(message = "`{Self}` is no `Option`, `Result` or `ControlFlow`")]
pub trait Fallible<T>: Sized {
    fn succeed(value: T) -> Self;

    /// The value to go on with, or else the failure as it came.
    fn into_success(self) -> Result<T, Self>;
}

macro_rules! fallible {
    ($([$($generics:tt)*] $type:ty: $success:path;)*) => {$(
        #[gpu_library]
        impl<$($generics)*> Fallible<T> for $type {
            fn succeed(value: T) -> Self {
                $success(value)
            }

            fn into_success(self) -> Result<T, Self> {
                match self {
                    $success(value) => Ok(value),
                    failure => Err(failure),
                }
            }
        }
    )*};
}

fallible! {
    [T] Option<T>: Some;
    [T, E] Result<T, E>: Ok;
    [T, B] ControlFlow<B, T>: ControlFlow::Continue;
}
