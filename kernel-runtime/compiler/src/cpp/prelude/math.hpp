// The functions of floats that are the same for every vendor, or that their libraries name alike.

//> rs_acos
RS_MATH_1(acos)
//> rs_acosh
RS_MATH_1(acosh)
//> rs_asin
RS_MATH_1(asin)
//> rs_asinh
RS_MATH_1(asinh)
//> rs_atan
RS_MATH_1(atan)
//> rs_atanh
RS_MATH_1(atanh)
//> rs_cbrt
RS_MATH_1(cbrt)
//> rs_ceil
RS_MATH_1(ceil)
//> rs_cos
RS_MATH_1(cos)
//> rs_cosh
RS_MATH_1(cosh)
//> rs_cospi
RS_MATH_1(cospi)
//> rs_erf
RS_MATH_1(erf)
//> rs_erfc
RS_MATH_1(erfc)
//> rs_erfinv
RS_MATH_1(erfinv)
//> rs_exp
RS_MATH_1(exp)
//> rs_exp10
RS_MATH_1(exp10)
//> rs_exp2
RS_MATH_1(exp2)
//> rs_expm1
RS_MATH_1(expm1)
//> rs_fabs
RS_MATH_1(fabs)
//> rs_floor
RS_MATH_1(floor)
//> rs_lgamma
RS_MATH_1(lgamma)
//> rs_log
RS_MATH_1(log)
//> rs_log10
RS_MATH_1(log10)
//> rs_log1p
RS_MATH_1(log1p)
//> rs_log2
RS_MATH_1(log2)
//> rs_rint
RS_MATH_1(rint)
//> rs_round
RS_MATH_1(round)
//> rs_rsqrt
RS_MATH_1(rsqrt)
//> rs_sin
RS_MATH_1(sin)
//> rs_sinh
RS_MATH_1(sinh)
//> rs_sinpi
RS_MATH_1(sinpi)
//> rs_tan
RS_MATH_1(tan)
//> rs_tanh
RS_MATH_1(tanh)
//> rs_trunc
RS_MATH_1(trunc)

//> rs_atan2
RS_MATH_2(atan2)
//> rs_copysign
RS_MATH_2(copysign)
//> rs_fdim
RS_MATH_2(fdim)
//> rs_fmax
RS_MATH_2(fmax)
//> rs_fmin
RS_MATH_2(fmin)
//> rs_fmod
RS_MATH_2(fmod)
//> rs_hypot
RS_MATH_2(hypot)
//> rs_pow
RS_MATH_2(pow)

//> rs_powi
// The same products in the same order as on the host. A constant exponent leaves only them.
template <class F> RS_INLINE F rs_powi(F square, i32 exponent) {
  F power = 1;
  for (u32 rest = exponent < 0 ? -(u32)exponent : exponent; rest; rest >>= 1, square *= square)
    if (rest & 1) power *= square;
  return exponent < 0 ? 1 / power : power;
}
