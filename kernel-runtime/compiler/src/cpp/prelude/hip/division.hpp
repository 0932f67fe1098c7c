// Integer `/` and `%` on AMD.
//
// hipRTC shortens a division whose operands it knows to be narrow, and gets it wrong in three ways:
// it takes leading ones for leading zeros, it forgets that MIN / -1 needs one more bit, and it uses
// floats for up to 24 bits where they are exact for 22. A constant divisor is no protection, since
// it merges `c ? a / 3 : a / 7` into one division. So it gets only those that are right either way.

//> rs_is_known rs_is_tiny
// Whether the optimiser can tell that it holds. The answer changes speed alone.
#define rs_is_known(fact) (__builtin_constant_p(fact) && (fact))
#define rs_is_tiny(x) rs_is_known((x) >> 22 == 0)

//> rs_before_dividing
// At the top of a function, because the compiler moves no `asm` out of a loop.
#ifdef __AMDGPU__
#define rs_before_dividing() u32 rs_zero; asm("s_mov_b32 %0, 0" : "=s"(rs_zero))
#else
#define rs_before_dividing() u32 rs_zero = 0
#endif

//> rs_div rs_rem
#define rs_div(T, a, b) rs_divide<false, T>(a, b, rs_zero)
#define rs_rem(T, a, b) rs_divide<true, T>(a, b, rs_zero)
template <int BYTES> struct rs_HalfOf { typedef u32 type; };
template <> struct rs_HalfOf<16> { typedef u64 type; };
// An operand that is mixed with an unknown `zero` cannot be known to be narrow.
template <bool IS_REMAINDER, class T> RS_INLINE T rs_divide(T a, T b, u32 zero) {
  typedef typename rs_Unsigned<T>::type U;
  U unknown = rs_is_tiny(a) && rs_is_tiny(b) ? 0 : zero;
  if constexpr (sizeof(T) > 4) {
    typedef typename rs_HalfOf<sizeof(T)>::type Half;
    if (rs_is_known(a >> 4 * sizeof(T) == 0) && rs_is_known(b >> 4 * sizeof(T) == 0))
      return rs_divide<IS_REMAINDER, Half>(a, b, zero);
    unknown |= unknown << 32;
    if constexpr (sizeof(T) > 8) unknown |= unknown << 64;
  }
  // A divisor is mostly the same for a whole wave, which makes it the cheaper one to hide.
  bool has_shortcut = __builtin_constant_p(b) || rs_is_known(((U)b & ((U)b - 1)) == 0);
  a ^= has_shortcut ? unknown : 0;
  b ^= has_shortcut ? 0 : unknown;
  return IS_REMAINDER ? a % b : a / b;
}

//> rs_Reciprocal
// For a dividend under 2^bits, the quotient is its product with `factor`, less `width + shift` bits.
// The bound on the error is from Granlund and Montgomery, "Division by invariant integers".
struct rs_Reciprocal {
  unsigned __int128 factor = 0;
  u32 shift = 0;
  constexpr rs_Reciprocal(u64 divisor, u32 width, u32 bits) {
    for (;; shift++) {
      unsigned __int128 power = (unsigned __int128)1 << (width + shift);
      factor = power / divisor + 1;
      if (factor * divisor - power <= power >> bits) return;
    }
  }
};

//> rs_unsigned_quotient
template <class U, U B, u32 BITS = 8 * sizeof(U)> RS_INLINE U rs_unsigned_quotient(U a) {
  constexpr u32 width = 8 * sizeof(U), twos = __builtin_ctzll(B);
  if constexpr (B >> (width - 1) != 0) {
    return a >= B;
  } else if constexpr (constexpr rs_Reciprocal it(B, width, BITS); it.factor >> width == 0) {
    return rs_mul_high(a, (U)it.factor) >> it.shift;
  } else if constexpr (twos > 0) {
    return rs_unsigned_quotient<U, (B >> twos), width - twos>(a >> twos);
  } else {
    if (rs_is_known(a >> (width - 1) == 0)) return rs_unsigned_quotient<U, B, width - 1>(a);
    // The factor has one bit too many, which is worth `a`.
    U high = rs_mul_high(a, (U)it.factor);
    return (((a - high) >> 1) + high) >> (it.shift - 1);
  }
}

//> rs_signed_quotient
template <class T, T B> RS_INLINE T rs_signed_quotient(T a) {
  constexpr u32 width = 8 * sizeof(T);
  constexpr rs_Reciprocal it(B < 0 ? -B : B, width, width - 1);
  T high = sizeof(T) == 4 ? (T)((i64)a * (i32)it.factor >> 32) : (T)((__int128)a * (i64)it.factor >> 64);
  if constexpr ((T)it.factor < 0) high += a;
  T quotient = (high >> it.shift) + (a < 0);
  return B < 0 ? -quotient : quotient;
}

//> rs_div_by rs_rem_by
// For 32 or 64 bits, and a constant whose magnitude is no power of two.
#define rs_div_by(T, a, b) rs_divide_by<false, T, b>(a)
#define rs_rem_by(T, a, b) rs_divide_by<true, T, b>(a)
template <bool IS_REMAINDER, class T, T B> RS_INLINE T rs_divide_by(T a) {
  typedef typename rs_Unsigned<T>::type U;
  constexpr bool is_signed = rs_Limits<T>::is_signed;
  if constexpr (sizeof(T) == 8 && B == (u32)B) {
    if (rs_is_known(a == (u32)a)) return rs_divide_by<IS_REMAINDER, u32, (u32)B>(a);
  }
  if constexpr (sizeof(T) == 8 && is_signed && B == (i32)B) {
    if (rs_is_known(a == (i32)a)) return rs_divide_by<IS_REMAINDER, i32, (i32)B>(a);
  }
  if constexpr (is_signed && B > 0) {
    if (rs_is_known(a >= 0)) return rs_divide_by<IS_REMAINDER, U, (U)B>(a);
  }
  if (B >> 22 == 0 && rs_is_tiny(a)) return IS_REMAINDER ? a % B : a / B;
  T quotient;
  if constexpr (is_signed) quotient = rs_signed_quotient<T, B>(a);
  else quotient = rs_unsigned_quotient<T, B>(a);
  return IS_REMAINDER ? a - quotient * B : quotient;
}

//> rs_unroll_strided rs_unroll_strided_fully
// Unrolling in part would divide the loop's range by its stride.
#define rs_unroll_strided(hint)
#define rs_unroll_strided_fully _Pragma("clang loop unroll(full)")

//> rs_keep_counting
// So would deleting a loop that only counts.
#define rs_keep_counting() asm volatile("")
