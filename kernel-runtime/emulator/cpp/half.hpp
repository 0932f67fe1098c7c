// The conversions of `f16`, for which the runtime's prelude uses each vendor's instructions.

inline float rs_f16_widen(unsigned short x) {
    int exponent = x >> 10 & 31, digits = x & 1023;
    float size = exponent == 31  ? (digits ? __builtin_nanf("") : __builtin_inff())
                 : exponent == 0 ? __builtin_ldexpf(digits, -24)
                                 : __builtin_ldexpf(1024 + digits, exponent - 25);
    return x >> 15 ? -size : size;
}

inline unsigned short rs_f16_narrow(float x) {
    if (x != x) return 0x7fff;
    int sign = __builtin_signbit(x) ? 0x8000 : 0;
    float size = __builtin_fabsf(x);
    if (size >= 65520) return sign | 0x7c00;
    int exponent = size < 0x1p-14f ? -14 : __builtin_ilogbf(size);
    return sign | ((exponent + 14) * 1024 + (int)__builtin_rintf(__builtin_ldexpf(size, 10 - exponent)));
}
