// The math that both vendors supply. Each list calls X(name, type, C suffix, OCML suffix).

#define __EMULATOR_UNARY(X, ...)                                                                  \
    X(acos, __VA_ARGS__) X(acosh, __VA_ARGS__) X(asin, __VA_ARGS__) X(asinh, __VA_ARGS__)         \
    X(atan, __VA_ARGS__) X(atanh, __VA_ARGS__) X(cbrt, __VA_ARGS__) X(ceil, __VA_ARGS__)          \
    X(cos, __VA_ARGS__) X(cosh, __VA_ARGS__) X(erf, __VA_ARGS__) X(erfc, __VA_ARGS__)             \
    X(exp, __VA_ARGS__) X(exp10, __VA_ARGS__) X(exp2, __VA_ARGS__) X(expm1, __VA_ARGS__)          \
    X(fabs, __VA_ARGS__) X(floor, __VA_ARGS__) X(lgamma, __VA_ARGS__) X(log, __VA_ARGS__)         \
    X(log10, __VA_ARGS__) X(log1p, __VA_ARGS__) X(log2, __VA_ARGS__) X(logb, __VA_ARGS__)         \
    X(nearbyint, __VA_ARGS__) X(rint, __VA_ARGS__) X(round, __VA_ARGS__) X(sin, __VA_ARGS__)      \
    X(sinh, __VA_ARGS__) X(sqrt, __VA_ARGS__) X(tan, __VA_ARGS__) X(tanh, __VA_ARGS__)            \
    X(tgamma, __VA_ARGS__) X(trunc, __VA_ARGS__)

#define __EMULATOR_BINARY(X, ...)                                                                 \
    X(atan2, __VA_ARGS__) X(copysign, __VA_ARGS__) X(fdim, __VA_ARGS__) X(fmax, __VA_ARGS__)      \
    X(fmin, __VA_ARGS__) X(fmod, __VA_ARGS__) X(hypot, __VA_ARGS__) X(nextafter, __VA_ARGS__)     \
    X(pow, __VA_ARGS__) X(remainder, __VA_ARGS__)

#define __EMULATOR_BOTH_WIDTHS(LIST, X) LIST(X, float, f, f32) LIST(X, double, , f64)

namespace __emulator {

inline unsigned long long reverse_bits(unsigned long long bits, int width) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < width; bit++) reversed = reversed << 1 | (bits >> bit & 1);
    return reversed;
}

// What the C library lacks. support.cpp defines them, with bits to spare for a `double`.
namespace special {
long double cospi(long double), sinpi(long double), rsqrt(long double), erfinv(long double);
long double normcdf(long double), normcdfinv(long double);
}  // namespace special

}  // namespace __emulator

