// `f16` and `bf16` on AMD. A `u16` is one, and a `u32` a pair.

//> rs_f16_widen rs_f16_narrow
#ifdef __AMDGPU__
RS_INLINE f32 rs_f16_widen(u16 x) { return rs_bit_cast(_Float16, x); }
// The empty statement keeps the compiler from merging the conversion with the operation before it.
RS_INLINE u16 rs_f16_narrow(f32 x) { asm("" : "+v"(x)); return rs_bit_cast(u16, (_Float16)x); }
#endif

//> rs_bf16_narrow
#define rs_bf16_narrow rs_bf16_round

//> rs_f16_add rs_f16_sub rs_f16_mul rs_f16_fma
#ifdef __AMDGPU__
typedef _Float16 rs_F16Pair __attribute__((ext_vector_type(2)));
#define RS_F16(T, F) \
  RS_INLINE T rs_f16_add(T a, T b) { return rs_bit_cast(T, (F)(rs_bit_cast(F, a) + rs_bit_cast(F, b))); } \
  RS_INLINE T rs_f16_sub(T a, T b) { return rs_bit_cast(T, (F)(rs_bit_cast(F, a) - rs_bit_cast(F, b))); } \
  RS_INLINE T rs_f16_mul(T a, T b) { return rs_bit_cast(T, (F)(rs_bit_cast(F, a) * rs_bit_cast(F, b))); } \
  RS_INLINE T rs_f16_fma(T a, T b, T c) { \
    return rs_bit_cast(T, __builtin_elementwise_fma(rs_bit_cast(F, a), rs_bit_cast(F, b), rs_bit_cast(F, c))); \
  }
RS_F16(u16, _Float16) RS_F16(u32, rs_F16Pair)
#else
RS_HALF_BY_F32(rs_f16, rs_f16_widen, rs_f16_narrow)
#endif

//> rs_bf16_add rs_bf16_sub rs_bf16_mul rs_bf16_fma
RS_HALF_BY_F32(rs_bf16, rs_bf16_widen, rs_bf16_narrow)
