//! The host's versions of the special functions that `libm` lacks.

use libm::{erf, erfc};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, PI, SQRT_2};

/// What rounding took from `FRAC_1_SQRT_2`.
const FRAC_1_SQRT_2_REST: f64 = -4.833_646_656_726_457e-17;

/// Each step doubles the correct digits, and the first guesses have about one.
const NEWTON_STEPS: usize = 5;

#[inline]
pub fn rsqrt(x: f64) -> f64 {
    x.sqrt().recip()
}

pub fn sin_pi(x: f64) -> f64 {
    // Every step of the reduction is exact.
    let turn = libm::remainder(x, 2.0);
    let angle = turn.abs().min(1.0 - turn.abs());
    let sine = if angle <= 0.25 { (PI * angle).sin() } else { (PI * (0.5 - angle)).cos() };
    sine.copysign(if angle == 0.0 { x } else { turn })
}

pub fn cos_pi(x: f64) -> f64 {
    let angle = libm::remainder(x, 2.0).abs();
    if angle <= 0.25 { (PI * angle).cos() } else { sin_pi(0.5 - angle) }
}

fn erf_slope(x: f64) -> f64 {
    FRAC_2_SQRT_PI * (-x * x).exp()
}

pub fn normal_cdf(x: f64) -> f64 {
    // Beyond these the result is 0 or 1.
    let x = -x.clamp(-40.0, 40.0);
    // In the tail, the error of this product would grow a thousandfold.
    let scaled = x * FRAC_1_SQRT_2;
    let error = x.mul_add(FRAC_1_SQRT_2, -scaled) + x * FRAC_1_SQRT_2_REST;
    0.5 * (erfc(scaled) - error * erf_slope(scaled))
}

pub fn inverse_erf(y: f64) -> f64 {
    invert(y.abs(), 1.0 - y.abs()).copysign(y)
}

pub fn inverse_normal_cdf(p: f64) -> f64 {
    let y = 2.0 * p - 1.0;
    SQRT_2 * invert(y.abs(), 2.0 * p.min(1.0 - p)).copysign(y)
}

/// The x at which erf is `y` and erfc is `rest`. The smaller of the two has the more digits.
fn invert(y: f64, rest: f64) -> f64 {
    let newton =
        |guess, step: &dyn Fn(f64) -> f64| (0..NEWTON_STEPS).fold(guess, |x, _| x + step(x));
    if y <= rest {
        newton(y / FRAC_2_SQRT_PI, &|x| (y - erf(x)) / erf_slope(x))
    } else if rest == 0.0 {
        f64::INFINITY
    } else {
        let depth = -rest.ln();
        newton((depth - 0.5 * (PI * depth).ln()).sqrt(), &|x| tail_step(x, rest))
    }
}

/// A step of Newton's method on ln erfc(x) − ln `rest`, which is nearly a parabola.
fn tail_step(x: f64, rest: f64) -> f64 {
    if x < 26.0 {
        let value = erfc(x);
        return ((value - rest) / rest).ln_1p() * value / erf_slope(x);
    }
    // erfc would underflow, and its asymptotic series is exact enough.
    let t = 0.5 / (x * x);
    let ratio =
        [9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(1.0, |sum, odd| 1.0 - odd * t * sum) / (2.0 * x);
    ((FRAC_2_SQRT_PI * ratio).ln() + x.mul_add(-x, -rest.ln())) * ratio
}
