// What Rust's operators and casts need beyond C++'s. The same for every vendor.

//> rs_Unsigned
// The unsigned type in which arithmetic on a T wraps and is not promoted to `int`.
template <class T> struct rs_Unsigned { typedef u32 type; };
template <> struct rs_Unsigned<i64> { typedef u64 type; };
template <> struct rs_Unsigned<u64> { typedef u64 type; };

//> rs_Limits
template <class T> struct rs_Limits {
  static constexpr bool is_signed = (T)-1 < (T)0;
  static constexpr T min = is_signed ? (T)((typename rs_Unsigned<T>::type)1 << (8 * sizeof(T) - 1)) : (T)0;
  static constexpr T max = (T)~min;
};

//> rs_narrow
// A cast that may drop high bits.
template <class T, class Wide> RS_INLINE T rs_narrow(Wide value) {
  if constexpr (sizeof(T) == 2 && (Wide)0.5 == 0) return (T)rs_before_16_bits((u32)value);
  else return (T)value;
}

//> rs_add_overflows
template <class T> RS_INLINE bool rs_add_overflows(T a, T b) {
  typedef typename rs_Unsigned<T>::type U;
  T sum = rs_narrow<T>((U)a + (U)b);
  return rs_Limits<T>::is_signed ? ((a ^ sum) & (b ^ sum)) < 0 : sum < a;
}

//> rs_sub_overflows
template <class T> RS_INLINE bool rs_sub_overflows(T a, T b) {
  typedef typename rs_Unsigned<T>::type U;
  T difference = rs_narrow<T>((U)a - (U)b);
  return rs_Limits<T>::is_signed ? ((a ^ b) & (a ^ difference)) < 0 : a < b;
}

//> rs_mul_high
// The upper half of the full product of two unsigned numbers.
template <class U> RS_INLINE U rs_mul_high(U a, U b) {
  if constexpr (sizeof(U) <= 4) {
    return (U)((u64)a * b >> 8 * sizeof(U));
  } else if constexpr (sizeof(U) == 8) {
    return rs_mul_high_64(a, b);
  } else {
    U a0 = (u64)a, a1 = a >> 64, b0 = (u64)b, b1 = b >> 64;
    U middle = a1 * b0 + (a0 * b0 >> 64), other = a0 * b1 + (u64)middle;
    return a1 * b1 + (middle >> 64) + (other >> 64);
  }
}

//> rs_mul_overflows
template <class T> RS_INLINE bool rs_mul_overflows(T a, T b) {
  typedef typename rs_Unsigned<T>::type U;
  if constexpr (sizeof(T) <= 4) {
    u64 product = (u64)a * (u64)b;
    return product != (u64)(T)product;
  } else if constexpr (rs_Limits<T>::is_signed) {
    U high = rs_mul_high((U)a, (U)b) - (a < 0 ? (U)b : 0) - (b < 0 ? (U)a : 0);
    return high != ((T)((U)a * (U)b) < 0 ? ~(U)0 : 0);
  } else {
    return rs_mul_high(a, b) != 0;
  }
}

//> rs_clamped_cast
// A cast from a float to an integer, where the vendor has no instruction for it.
template <class T, class F> RS_INLINE T rs_clamped_cast(F x) {
  const T min = rs_Limits<T>::min, max = rs_Limits<T>::max;
  // One more than `max`: a power of two, so exact, or infinity for `u128` from `f32`.
  F limit = (F)(max / 2 + 1);
  limit += limit;
  return x != x ? (T)0 : x <= (F)min ? min : x >= limit ? max : (T)x;
}

//> rs_wrapping_mul
template <class T> RS_INLINE T rs_wrapping_mul(T a, T b) { return rs_narrow<T>((typename rs_Unsigned<T>::type)a * b); }

//> rs_overflowing_pow
// A constant exponent leaves only the products.
template <class Pair, class T> RS_INLINE Pair rs_overflowing_pow(T square, u32 exponent) {
  T power = exponent & 1 ? square : (T)1;
  bool overflowed = false;
  for (exponent >>= 1; exponent; exponent >>= 1) {
    overflowed |= rs_mul_overflows(square, square);
    square = rs_wrapping_mul(square, square);
    if (exponent & 1) {
      overflowed |= rs_mul_overflows(power, square);
      power = rs_wrapping_mul(power, square);
    }
  }
  return Pair{power, overflowed};
}
