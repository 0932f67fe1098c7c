//! The twins of the operator traits, and the markers by which probes name each operator.

use super::traits::{
    AttemptTwin, IndexMutTwin, IndexTwin, IntoIteratorTwin, IteratorTwin, PartialEqTwin,
    PartialOrdTwin,
};
use crate::describe::probe::{Operation, any};
use crate::describe::{Describe, Function, Hole, Settled, Slot, definition_of, hole};
use kernel_macros::gpu_library;

/// A number, `bool` or `char`.
pub trait Primitive: Copy {}

/// A primitive, or a reference to one, which `core`'s operators take as well.
pub trait Operand: Copy {}

macro_rules! primitives {
    ($($type:ty)*) => {$(impl Primitive for $type {} impl Operand for $type {} impl Operand for &$type {})*};
}
primitives!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char);

/// Tells a compound assignment that Rust does itself from one that calls an impl.
pub trait PrimitiveAssignment {
    /// No impl.
    fn hole_unless_primitive(&self, _late: i32) -> Hole {
        Hole::Absent
    }
}

impl<O, L: Primitive, R: Primitive> PrimitiveAssignment for &Slot<Operation<O, L, R>> {}

/// Serves where [`PrimitiveAssignment`] does not.
pub trait OverloadedAssignment<D> {
    /// The impl.
    fn hole_unless_primitive<Late: Settled>(&self, late: Late) -> Hole
    where
        Late::Same<D>: Describe,
    {
        hole::callee::<Late, D>(late, Slot::NEW)
    }
}

impl<D> OverloadedAssignment<D> for Slot<D> {}

/// Declares a marker, and has it describe the twin that `$call` calls on an `L` and an `R`.
macro_rules! operation {
    ($marker:ident where [$($bounds:tt)*] $call:expr) => {
        #[doc = concat!("The operator of `", stringify!($marker), "`.")]
        pub struct $marker;

        impl<$($bounds)*> Describe for Operation<$marker, L, R> {
            fn define() -> Function {
                definition_of(|| $call)
            }
        }
    };
}

macro_rules! twin_trait {
    ($twin:ident $([$right:ident])?: $real:path { $($method:tt)* }) => {
        #[gpu_library]
        #[diagnostic::on_unimplemented(
            message = "this operator on `{Self}` cannot be used in GPU code",
            label = "the impl that it uses is not marked",
            note = "put `#[gpu_device]` above the `impl` of the operator's trait, or above the trait of yours that requires it"
        )]
        pub trait $twin $(<$right = Self>)?: $real {
            $($method)* where Self: Sized;
        }
    };
}

// The compiler never calls the twin of an operator on scalars, so in these impls there is no recursion.
macro_rules! operators {
    (
        @binary: $($name:ident $twin:ident $method:ident $on_gpu:ident $symbol:tt,
            $assign:ident $assign_twin:ident $assign_method:ident $assign_on_gpu:ident $assign_symbol:tt;)*
        @unary: $($unary:ident $unary_twin:ident $unary_method:ident $unary_on_gpu:ident $unary_symbol:tt;)*
    ) => {
        /// The twin traits.
        pub mod traits {
            use super::{Operand, Primitive, gpu_library};
            // Under other names, so that these bounds gain no twins.
            use std::ops::{$($name as $method, $assign as $assign_method,)* $($unary as $unary_method,)*};
            $(
                twin_trait!($twin[R]: $method<R> { fn $method(self, right: R) -> Self::Output });
                twin_trait!($assign_twin[R]: $assign_method<R> { fn $assign_method(&mut self, right: R) });

                #[gpu_library]
                #[diagnostic::do_not_recommend]
                impl<L: Operand + $method<R>, R: Operand> $twin<R> for L {
                    fn $method(self, right: R) -> Self::Output {
                        self $symbol right
                    }
                }

                #[gpu_library]
                #[diagnostic::do_not_recommend]
                impl<L: Primitive + $assign_method<R>, R: Operand> $assign_twin<R> for L {
                    fn $assign_method(&mut self, right: R) {
                        *self $assign_symbol right;
                    }
                }
            )*
            $(
                twin_trait!($unary_twin: $unary_method { fn $unary_method(self) -> Self::Output });

                #[gpu_library]
                #[diagnostic::do_not_recommend]
                impl<T: Operand + $unary_method> $unary_twin for T {
                    fn $unary_method(self) -> Self::Output {
                        $unary_symbol self
                    }
                }
            )*
        }
        $(
            operation!($name where [L: traits::$twin<R>, R] L::$on_gpu(any(), any()));
            operation!($assign where [L: traits::$assign_twin<R>, R] L::$assign_on_gpu(any(), any()));
        )*
        $(operation!($unary where [L: traits::$unary_twin, R] L::$unary_on_gpu(any()));)*
    };
}

operators! {
    @binary:
    Add AddTwin add add_on_gpu +, AddAssign AddAssignTwin add_assign add_assign_on_gpu +=;
    Sub SubTwin sub sub_on_gpu -, SubAssign SubAssignTwin sub_assign sub_assign_on_gpu -=;
    Mul MulTwin mul mul_on_gpu *, MulAssign MulAssignTwin mul_assign mul_assign_on_gpu *=;
    Div DivTwin div div_on_gpu /, DivAssign DivAssignTwin div_assign div_assign_on_gpu /=;
    Rem RemTwin rem rem_on_gpu %, RemAssign RemAssignTwin rem_assign rem_assign_on_gpu %=;
    BitAnd BitAndTwin bitand bitand_on_gpu &,
        BitAndAssign BitAndAssignTwin bitand_assign bitand_assign_on_gpu &=;
    BitOr BitOrTwin bitor bitor_on_gpu |,
        BitOrAssign BitOrAssignTwin bitor_assign bitor_assign_on_gpu |=;
    BitXor BitXorTwin bitxor bitxor_on_gpu ^,
        BitXorAssign BitXorAssignTwin bitxor_assign bitxor_assign_on_gpu ^=;
    Shl ShlTwin shl shl_on_gpu <<, ShlAssign ShlAssignTwin shl_assign shl_assign_on_gpu <<=;
    Shr ShrTwin shr shr_on_gpu >>, ShrAssign ShrAssignTwin shr_assign shr_assign_on_gpu >>=;
    @unary:
    Neg NegTwin neg neg_on_gpu -;
    Not NotTwin not not_on_gpu !;
}

operation!(Eq where [L: ?Sized + PartialEqTwin<R>, R: ?Sized] L::eq_on_gpu(any(), any()));
operation!(Ne where [L: ?Sized + PartialEqTwin<R>, R: ?Sized] L::ne_on_gpu(any(), any()));
operation!(Lt where [L: ?Sized + PartialOrdTwin<R>, R: ?Sized] L::lt_on_gpu(any(), any()));
operation!(Le where [L: ?Sized + PartialOrdTwin<R>, R: ?Sized] L::le_on_gpu(any(), any()));
operation!(Gt where [L: ?Sized + PartialOrdTwin<R>, R: ?Sized] L::gt_on_gpu(any(), any()));
operation!(Ge where [L: ?Sized + PartialOrdTwin<R>, R: ?Sized] L::ge_on_gpu(any(), any()));
operation!(Index where [L: ?Sized + IndexTwin<R>, R] L::index_on_gpu(any(), any()));
operation!(IndexMut where [L: ?Sized + IndexMutTwin<R>, R] L::index_mut_on_gpu(any(), any()));
operation!(IntoIter where [L: IntoIteratorTwin, R] L::into_iter_on_gpu(any()));
operation!(IsSpent where [L: IntoIteratorTwin, R] L::IntoIter::is_spent_on_gpu(any()));
operation!(Next where [L: IntoIteratorTwin, R] L::IntoIter::next_unless_spent_on_gpu(any()));
operation!(Try where [L: AttemptTwin<R>, R] L::branch_on_gpu(any()));
