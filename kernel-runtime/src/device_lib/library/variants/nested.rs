//! The methods that an `Option` or a `Result` has only for some contents.

use kernel_macros::gpu_library;

macro_rules! of_references {
    ($($reference:ty: $option:ident $result:ident;)*) => {$(
        #[gpu_library($option)]
        impl<'a, T: 'a> Option<$reference> {
            fn copied(self) -> Option<T> where T: Copy {
                if let Some(value) = self { Some(*value) } else { None }
            }

            fn cloned(self) -> Option<T> where T: Clone {
                if let Some(value) = self { Some(T::clone(value)) } else { None }
            }
        }

        #[gpu_library($result)]
        impl<'a, T: 'a, E> Result<$reference, E> {
            fn copied(self) -> Result<T, E> where T: Copy {
                self.map(|value| *value)
            }

            fn cloned(self) -> Result<T, E> where T: Clone {
                self.map(|value| T::clone(value))
            }
        }
    )*};
}

of_references! {
    &'a T: OptionOfRefTwins ResultOfRefTwins;
    &'a mut T: OptionOfMutTwins ResultOfMutTwins;
}

#[gpu_library(OptionOfPairTwins)]
impl<T, U> Option<(T, U)> {
    fn unzip(self) -> (Option<T>, Option<U>) {
        if let Some((a, b)) = self { (Some(a), Some(b)) } else { (None, None) }
    }
}

#[gpu_library(OptionOfOptionTwins)]
impl<T> Option<Option<T>> {
    fn flatten(self) -> Option<T> {
        if let Some(inner) = self { inner } else { None }
    }
}

#[gpu_library(OptionOfResultTwins)]
impl<T, E> Option<Result<T, E>> {
    fn transpose(self) -> Result<Option<T>, E> {
        match self {
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => Err(error),
            None => Ok(None),
        }
    }
}

#[gpu_library(ResultOfOptionTwins)]
impl<T, E> Result<Option<T>, E> {
    fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(Some(value)) => Some(Ok(value)),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

#[gpu_library(ResultOfResultTwins)]
impl<T, E> Result<Result<T, E>, E> {
    fn flatten(self) -> Result<T, E> {
        match self {
            Ok(inner) => inner,
            Err(error) => Err(error),
        }
    }
}
