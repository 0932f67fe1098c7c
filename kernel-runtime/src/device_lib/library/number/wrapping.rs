//! `Wrapping` and its operators.

use super::Integer;
use kernel_macros::gpu_library;
use std::num::Wrapping;
// Under other names, so that these bounds gain no twins.
use std::ops::{Neg as RealNeg, Not as RealNot};

#[gpu_library(foreign)]
#[derive(PartialEq, PartialOrd, Ord, Default)]
struct Wrapping<T>(T);

/// A right operand: an integer, bare or wrapped.
#[gpu_library]
pub trait Holds<T>: Sized {
    fn integer(self) -> T;
}

#[gpu_library]
impl<T: Integer> Holds<T> for T {
    #[intrinsic(Same)]
    fn integer(self) -> T;
}

#[gpu_library]
impl<T> Holds<T> for Wrapping<T> {
    fn integer(self) -> T {
        self.0
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident:
        |$left:ident, $right:ident: $operand:ty| $result:expr;)*) => {$(
        use std::ops::{$name as $method, $assign as $assign_method};

        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl<T: Integer, R: Holds<$operand>> $name<R> for Wrapping<T>
        where
            Self: $method<R, Output = Self>,
        {
            fn $method(self, right: R) -> Self {
                let ($left, $right) = (self.0, right.integer());
                Wrapping($result)
            }
        }

        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl<T: Integer, R: Holds<$operand>> $assign<R> for Wrapping<T>
        where
            Self: $assign_method<R>,
        {
            fn $assign_method(&mut self, right: R) {
                let ($left, $right) = (self.0, right.integer());
                self.0 = $result;
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign: |a, b: T| a.wrapping_add(b);
    Sub sub SubAssign sub_assign: |a, b: T| a.wrapping_sub(b);
    Mul mul MulAssign mul_assign: |a, b: T| a.wrapping_mul(b);
    Div div DivAssign div_assign: |a, b: T| a.wrapping_div(b);
    Rem rem RemAssign rem_assign: |a, b: T| a.wrapping_rem(b);
    BitAnd bitand BitAndAssign bitand_assign: |a, b: T| a & b;
    BitOr bitor BitOrAssign bitor_assign: |a, b: T| a | b;
    BitXor bitxor BitXorAssign bitxor_assign: |a, b: T| a ^ b;
    Shl shl ShlAssign shl_assign: |a, by: usize| a.wrapping_shl(by as u32);
    Shr shr ShrAssign shr_assign: |a, by: usize| a.wrapping_shr(by as u32);
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T: Integer> Neg for Wrapping<T>
where
    Self: RealNeg<Output = Self>,
{
    fn neg(self) -> Self {
        Wrapping(self.0.wrapping_neg())
    }
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T: Integer> Not for Wrapping<T>
where
    Self: RealNot<Output = Self>,
{
    fn not(self) -> Self {
        Wrapping(!self.0)
    }
}
