//! Stands in for those of `core`'s types whose fields are private.

use kernel_macros::gpu_library;

/// One of `core`'s types, which a GPU holds as a struct of ours.
pub trait Modelled {
    /// That struct.
    type Model;
}

/// `models! { [generics] Real => Model; … }`
macro_rules! models {
    ($([$($generics:tt)*] $real:ty => $model:ty $({ $($more:tt)* })?;)*) => {$(
        impl<$($generics)*> $crate::device_lib::library::model::Modelled for $real {
            type Model = $model;
        }

        #[diagnostic::do_not_recommend]
        // SAFETY: a GPU builds its values from these parts alone.
        unsafe impl<$($generics)*> $crate::describe::Shaped for $real {
            fn shape(facts: &mut $crate::describe::Facts) -> $crate::describe::Shape {
                $crate::describe::Shape::Alias($crate::describe::shape::<$model>(facts))
            }

            $($($more)*)?
        }
    )*};
}
pub(super) use models;

/// A value of the real type.
#[gpu_library]
#[intrinsic(Same)]
#[builds(T)]
pub fn from_model<T: Modelled + crate::describe::Shaped>(model: T::Model) -> T;

#[gpu_library]
#[intrinsic(Same)]
pub fn into_model<T: Modelled>(real: T) -> T::Model;

#[gpu_library]
#[intrinsic(Same)]
pub fn model<T: Modelled>(real: &T) -> &T::Model;

#[gpu_library]
#[intrinsic(Same)]
pub fn model_mut<T: Modelled>(real: &mut T) -> &mut T::Model;
