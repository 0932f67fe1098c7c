//! Powers, logarithms and trigonometry, which round as each vendor's library does.

use crate::language::library::number::Float;
use kernel_macros::gpu_library;

#[gpu_library(ElementaryTwins)]
impl<T: Float> T {
    #[cpp("rs_powi($1, $2)")]
    fn powi(self, exponent: i32) -> T;

    #[cpp("rs_pow($1, $2)")]
    fn powf(self, exponent: T) -> T;

    #[cpp("rs_cbrt($1)")]
    fn cbrt(self) -> T;

    #[cpp("rs_hypot($1, $2)")]
    fn hypot(self, other: T) -> T;

    #[cpp("rs_exp($1)")]
    fn exp(self) -> T;

    #[cpp("rs_exp2($1)")]
    fn exp2(self) -> T;

    #[cpp("rs_expm1($1)")]
    fn exp_m1(self) -> T;

    #[cpp("rs_log($1)")]
    fn ln(self) -> T;

    #[cpp("rs_log2($1)")]
    fn log2(self) -> T;

    #[cpp("rs_log10($1)")]
    fn log10(self) -> T;

    #[cpp("rs_log1p($1)")]
    fn ln_1p(self) -> T;

    #[cpp("rs_sin($1)")]
    fn sin(self) -> T;

    #[cpp("rs_cos($1)")]
    fn cos(self) -> T;

    #[cpp("rs_tan($1)")]
    fn tan(self) -> T;

    #[cpp("rs_asin($1)")]
    fn asin(self) -> T;

    #[cpp("rs_acos($1)")]
    fn acos(self) -> T;

    #[cpp("rs_atan($1)")]
    fn atan(self) -> T;

    #[cpp("rs_atan2($1, $2)")]
    fn atan2(self, other: T) -> T;

    #[cpp("rs_sinh($1)")]
    fn sinh(self) -> T;

    #[cpp("rs_cosh($1)")]
    fn cosh(self) -> T;

    #[cpp("rs_tanh($1)")]
    fn tanh(self) -> T;

    #[cpp("rs_asinh($1)")]
    fn asinh(self) -> T;

    #[cpp("rs_acosh($1)")]
    fn acosh(self) -> T;

    #[cpp("rs_atanh($1)")]
    fn atanh(self) -> T;

    fn log(self, base: T) -> T {
        self.ln() / base.ln()
    }

    #[cpp("rs_sin_cos<$0>($1)")]
    #[builds((T, T))]
    fn sin_cos(self) -> (T, T);
}
