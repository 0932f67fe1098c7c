// What the vendors' tuning.hpp files share.

//> rs_dot4_by_bytes
template <class Byte> RS_INLINE u32 rs_dot4_by_bytes(u32 a, u32 b, u32 sum) {
  for (int at = 0; at < 32; at += 8) sum += (Byte)(a >> at) * (Byte)(b >> at);
  return sum;
}

//> rs_Pieces
// A T, as pieces that are as wide as its alignment allows.
template <int N> struct rs_Piece { typedef rs_Wide type; };
template <> struct rs_Piece<1> { typedef u8 type; };
template <> struct rs_Piece<2> { typedef u16 type; };
template <> struct rs_Piece<4> { typedef u32 type; };
template <> struct rs_Piece<8> { typedef u64 type; };
template <class T> struct rs_Pieces {
  typedef typename rs_Piece<alignof(T)>::type Piece;
  static constexpr usize count = sizeof(T) / sizeof(Piece);
  Piece at[count];
};

//> rs_load_streaming
template <class T> RS_INLINE T rs_load_streaming(T* source) {
  if (!rs_can_stream(source)) return *source;
  rs_Pieces<T> pieces;
#pragma unroll
  for (usize i = 0; i < pieces.count; ++i) pieces.at[i] = rs_stream_in((typename rs_Pieces<T>::Piece*)source + i);
  return rs_bit_cast(T, pieces);
}

//> rs_store_streaming
template <class T> RS_INLINE void rs_store_streaming(T* target, T value) {
  if (!rs_can_stream(target)) return void(*target = value);
  rs_Pieces<T> pieces = rs_bit_cast(rs_Pieces<T>, value);
#pragma unroll
  for (usize i = 0; i < pieces.count; ++i) rs_stream_out((typename rs_Pieces<T>::Piece*)target + i, pieces.at[i]);
}

//> RS_NEVER_INLINE
#define RS_NEVER_INLINE static __device__ __attribute__((noinline))
