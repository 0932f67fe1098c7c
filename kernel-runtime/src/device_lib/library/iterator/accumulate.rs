//! `Sum` and `Product`.

use crate::device_lib::library::operators::Operand;
use kernel_macros::gpu_library;
use std::iter::{Product, Product as RealProduct, Sum, Sum as RealSum};
use std::ops::{Add, Mul};
// Under other names, so that these bounds gain no twins.

/// A number, with the values that adding and multiplying start from.
pub trait Accumulator: crate::DeviceValue {
    /// Negative for floats, so that a sum of negative zeros keeps its sign.
    const EMPTY_SUM: Self;
    /// 1
    const EMPTY_PRODUCT: Self;
}

macro_rules! accumulators {
    ($sum:expr, $product:expr; $($type:ty)*) => {$(
        impl Accumulator for $type {
            const EMPTY_SUM: Self = $sum;
            const EMPTY_PRODUCT: Self = $product;
        }
    )*};
}
accumulators!(0, 1; u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
accumulators!(-0.0, 1.0; f32 f64);

macro_rules! accumulation {
    ($name:ident $twin:ident $real:ident $method:ident $empty:ident $operator:ident $symbol:tt) => {
        #[gpu_library]
        #[diagnostic::on_unimplemented(
            message = "items of `{A}` cannot be combined into a `{Self}` in GPU code",
            label = "the impl that this uses is not marked",
            note = "put `#[gpu_device]` above the `impl Sum` or `impl Product`"
        )]
        pub trait $twin<A = Self>: $real<A> {
            fn $method<I: Iterator<Item = A>>(items: I) -> Self;
        }

        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl<T: Accumulator + $real<A> + $operator<A, Output = T>, A: Operand> $name<A> for T {
            fn $method<I: Iterator<Item = A>>(items: I) -> T {
                items.fold(T::$empty, |total, item| total $symbol item)
            }
        }

        #[gpu_library]
        impl<T: $name<U>, U> $name<Option<U>> for Option<T> {
            fn $method<I: Iterator<Item = Option<U>>>(items: I) -> Self {
                let mut is_complete = true;
                let present = items.map_while(|item| {
                    is_complete &= matches!(item, Some(_));
                    item
                });
                let total: T = $name::$method(present);
                if is_complete { Some(total) } else { None }
            }
        }

        #[gpu_library]
        impl<T: $name<U>, U, E> $name<Result<U, E>> for Result<T, E> {
            fn $method<I: Iterator<Item = Result<U, E>>>(items: I) -> Self {
                let mut failure = None;
                let successes = items.map_while(|item| match item {
                    Ok(value) => Some(value),
                    Err(error) => {
                        failure = Some(error);
                        None
                    }
                });
                let total: T = $name::$method(successes);
                if let Some(error) = failure { Err(error) } else { Ok(total) }
            }
        }
    };
}
accumulation!(Sum SumTwin RealSum sum EMPTY_SUM Add +);
accumulation!(Product ProductTwin RealProduct product EMPTY_PRODUCT Mul *);
