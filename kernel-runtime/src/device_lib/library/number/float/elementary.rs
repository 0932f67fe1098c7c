//! Powers, logarithms and trigonometry, which round as each vendor's library does.

use crate::device_lib::library::number::Float;
use kernel_macros::gpu_library;

#[gpu_library(ElementaryTwins)]
impl<T: Float> T {
    #[intrinsic(Powi)]
    fn powi(self, exponent: i32) -> T;

    #[intrinsic(Pow)]
    fn powf(self, exponent: T) -> T;

    #[intrinsic(Cbrt)]
    fn cbrt(self) -> T;

    #[intrinsic(Hypot)]
    fn hypot(self, other: T) -> T;

    #[intrinsic(Exp)]
    fn exp(self) -> T;

    #[intrinsic(Exp2)]
    fn exp2(self) -> T;

    #[intrinsic(Expm1)]
    fn exp_m1(self) -> T;

    #[intrinsic(Log)]
    fn ln(self) -> T;

    #[intrinsic(Log2)]
    fn log2(self) -> T;

    #[intrinsic(Log10)]
    fn log10(self) -> T;

    #[intrinsic(Log1p)]
    fn ln_1p(self) -> T;

    #[intrinsic(Sin)]
    fn sin(self) -> T;

    #[intrinsic(Cos)]
    fn cos(self) -> T;

    #[intrinsic(Tan)]
    fn tan(self) -> T;

    #[intrinsic(Asin)]
    fn asin(self) -> T;

    #[intrinsic(Acos)]
    fn acos(self) -> T;

    #[intrinsic(Atan)]
    fn atan(self) -> T;

    #[intrinsic(Atan2)]
    fn atan2(self, other: T) -> T;

    #[intrinsic(Sinh)]
    fn sinh(self) -> T;

    #[intrinsic(Cosh)]
    fn cosh(self) -> T;

    #[intrinsic(Tanh)]
    fn tanh(self) -> T;

    #[intrinsic(Asinh)]
    fn asinh(self) -> T;

    #[intrinsic(Acosh)]
    fn acosh(self) -> T;

    #[intrinsic(Atanh)]
    fn atanh(self) -> T;

    fn log(self, base: T) -> T {
        self.ln() / base.ln()
    }

    #[intrinsic(SinCos)]
    #[builds((T, T))]
    fn sin_cos(self) -> (T, T);
}
