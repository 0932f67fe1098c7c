// `f16` and `bf16`, where the hardware has no instruction. A `u16` is one, and a `u32` a pair.

//> rs_bf16_widen
RS_INLINE f32 rs_bf16_widen(u16 x) { return rs_bit_cast(f32, (u32)x << 16); }

//> rs_bf16_round
RS_INLINE u16 rs_bf16_round(f32 x) {
  u32 bits = rs_bit_cast(u32, x);
  return x != x ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

//> rs_fused_to_odd
// `a * b + c` of three halves, towards zero, with the last bit set if any was lost.
RS_INLINE f32 rs_fused_to_odd(f64 a, f64 b, f64 c) {
  f64 product = a * b, sum = product + c, part = sum - product;
  f32 nearest = (f32)sum;
  f64 lost = (sum - nearest) + ((product - (sum - part)) + (c - part));
  if (!(lost < 0 || lost > 0)) return nearest;
  return rs_bit_cast(f32, (rs_bit_cast(u32, nearest) - ((lost < 0) != (sum < 0))) | 1);
}

//> RS_HALF_BY_F32
#define RS_HALF_BINARY(name, symbol, widen, narrow) \
  RS_INLINE u16 name(u16 a, u16 b) { return narrow(widen(a) symbol widen(b)); } \
  RS_INLINE u32 name(u32 a, u32 b) { return name((u16)a, (u16)b) | (u32)name((u16)(a >> 16), (u16)(b >> 16)) << 16; }
#define RS_HALF_BY_F32(H, widen, narrow) \
  RS_HALF_BINARY(H##_add, +, widen, narrow) \
  RS_HALF_BINARY(H##_sub, -, widen, narrow) \
  RS_HALF_BINARY(H##_mul, *, widen, narrow) \
  RS_INLINE u16 H##_fma(u16 a, u16 b, u16 c) { return narrow(rs_fused_to_odd(widen(a), widen(b), widen(c))); } \
  RS_INLINE u32 H##_fma(u32 a, u32 b, u32 c) { \
    return H##_fma((u16)a, (u16)b, (u16)c) | (u32)H##_fma((u16)(a >> 16), (u16)(b >> 16), (u16)(c >> 16)) << 16; \
  }
