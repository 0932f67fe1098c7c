//! Reads the holes of paths that name a value: constants, unit variants and constructors.
//!
//! The macros cannot tell these apart, so method resolution does. `(&&&&Constant::new(slot)).hole()`
//! takes the first of these impls whose bounds hold.

use super::{
    DeviceType, Fact, Facts, Hole, Shaped, Slot, TypeHole, conjure, for_tuples, name, shape,
};
use std::any::TypeId;
use std::marker::PhantomData;

/// A value of type `T`, which the closure `F` lends, since a `static` cannot be moved.
pub struct Constant<T, F>(PhantomData<(T, F)>);

impl<T, F: Fn(&mut dyn FnMut(&T)) + Copy> Constant<T, F> {
    /// The value in a slot.
    pub fn new(_: Slot<(T, F)>) -> Self {
        Self(PhantomData)
    }

    fn of_type(ty: TypeHole) -> Hole {
        Hole::Constant(ty, |facts| {
            let mut datum = None;
            conjure::<F>()(&mut |value| datum = facts.read(value).map(|it| it.at(value)));
            datum
        })
    }
}

/// A constant whose type is known all the way down.
pub trait KnownConstant {
    /// Its hole.
    fn hole(&self) -> Hole;
}

impl<T: DeviceType, F: Fn(&mut dyn FnMut(&T)) + Copy> KnownConstant for &&&Constant<T, F> {
    fn hole(&self) -> Hole {
        Constant::<T, F>::of_type(T::describe)
    }
}

/// A constant such as `None::<T>`, whose parts are generic.
pub trait ShapedConstant {
    /// Its hole.
    fn hole(&self) -> Hole;
}

impl<T: Shaped, F: Fn(&mut dyn FnMut(&T)) + Copy> ShapedConstant for &&Constant<T, F> {
    fn hole(&self) -> Hole {
        Constant::<T, F>::of_type(shape::<T>)
    }
}

/// A constructor such as `Some`, used as a closure.
pub trait ConstructorConstant<A, R> {
    /// Its hole.
    fn hole(&self) -> Hole;
}

macro_rules! constructor {
    ($($index:tt: $type:ident)*) => {
        impl<T: Fn($($type),*) -> R, $($type,)* R: Shaped, Lender>
            ConstructorConstant<($($type,)*), R> for &Constant<T, Lender>
        {
            fn hole(&self) -> Hole {
                Hole::Type(constructor::<T, R>)
            }
        }
    };
}
for_tuples!(constructor);

fn constructor<T, R: Shaped>(facts: &mut Facts) -> TypeId {
    let result = shape::<R>(facts);
    // Its type is named by its path. A name that is no variant's is an error at the call.
    let mut path = std::any::type_name::<T>().rsplit("::");
    let variant = path.find(|name| !name.starts_with('{')).unwrap_or_default();
    if !variant.starts_with(char::is_uppercase) {
        return name::<T>(facts);
    }
    // SAFETY: `T` is a function that gives an `R`.
    unsafe { facts.learn(name::<T>, Fact::Constructor(result, variant)) }
}

/// A constant of a type parameter, such as `T::ONE`. Other code tells the compiler about its type.
pub trait GenericConstant {
    /// Its hole.
    fn hole(&self) -> Hole;
}

impl<T, F: Fn(&mut dyn FnMut(&T)) + Copy> GenericConstant for Constant<T, F> {
    fn hole(&self) -> Hole {
        Self::of_type(name::<T>)
    }
}

/// Takes the place of [`GenericConstant`] outside generic code, where it reports the type.
pub trait UnmarkedConstant<T> {
    /// Never compiles.
    fn hole(&self) -> Hole
    where
        T: Shaped,
    {
        Hole::Absent
    }
}

impl<T, F> UnmarkedConstant<T> for Constant<T, F> {}
