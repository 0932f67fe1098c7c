// Operations on the bits of an integer of any width, from each vendor's for 32 and 64 bits.

//> rs_zero_extend
template <class T> RS_INLINE typename rs_Unsigned<T>::type rs_zero_extend(T x) {
  typedef typename rs_Unsigned<T>::type U;
  return (U)x & ~(U)0 >> 8 * (sizeof(U) - sizeof(T));
}

//> rs_count_ones
template <class T> RS_INLINE u32 rs_count_ones(T x) {
  if constexpr (sizeof(T) <= 4) return rs_count_ones_32(rs_zero_extend(x));
  else if constexpr (sizeof(T) == 8) return rs_count_ones_64(x);
  else return rs_count_ones((u64)x) + rs_count_ones((u64)(x >> 64));
}

//> rs_leading_zeros
template <class T> RS_INLINE u32 rs_leading_zeros(T x) {
  if constexpr (sizeof(T) <= 4) return rs_leading_zeros_32(rs_zero_extend(x)) - (u32)(32 - 8 * sizeof(T));
  else if constexpr (sizeof(T) == 8) return rs_leading_zeros_64(x);
  else return x >> 64 ? rs_leading_zeros((u64)(x >> 64)) : 64 + rs_leading_zeros((u64)x);
}

//> rs_trailing_zeros
template <class T> RS_INLINE u32 rs_trailing_zeros(T x) {
  if constexpr (sizeof(T) < 4) return rs_trailing_zeros((u32)x | 1u << 8 * sizeof(T));
  else if constexpr (sizeof(T) == 4) return rs_trailing_zeros_32(x);
  else if constexpr (sizeof(T) == 8) return rs_trailing_zeros_64(x);
  else return (u64)x ? rs_trailing_zeros((u64)x) : 64 + rs_trailing_zeros((u64)(x >> 64));
}

//> rs_reverse_bits
template <class T> RS_INLINE T rs_reverse_bits(T x) {
  typedef typename rs_Unsigned<T>::type U;
  if constexpr (sizeof(T) <= 4) return (T)(rs_reverse_bits_32(x) >> (32 - 8 * sizeof(T)));
  else if constexpr (sizeof(T) == 8) return (T)rs_reverse_bits_64(x);
  else return (T)((U)rs_reverse_bits((u64)x) << 64 | rs_reverse_bits((u64)(x >> 64)));
}

//> rs_swap_bytes
template <class T> RS_INLINE T rs_swap_bytes(T x) {
  typedef typename rs_Unsigned<T>::type U;
  if constexpr (sizeof(T) <= 4) return (T)(rs_swap_bytes_32(x) >> (32 - 8 * sizeof(T)));
  else if constexpr (sizeof(T) == 8) return (T)((U)rs_swap_bytes((u32)x) << 32 | rs_swap_bytes((u32)(x >> 32)));
  else return (T)((U)rs_swap_bytes((u64)x) << 64 | rs_swap_bytes((u64)(x >> 64)));
}

//> rs_rotate_left
template <class T> RS_INLINE T rs_rotate_left(T x, u32 by) {
  const u32 mask = 8 * sizeof(T) - 1;
  if constexpr (sizeof(T) == 4) return (T)rs_rotate_left_32(x, by);
  else return (T)(rs_zero_extend(x) << (by & mask) | rs_zero_extend(x) >> (-by & mask));
}

//> rs_rotate_right
template <class T> RS_INLINE T rs_rotate_right(T x, u32 by) {
  if constexpr (sizeof(T) == 4) return (T)rs_rotate_right_32(x, by);
  else return rs_rotate_left(x, -by);
}
