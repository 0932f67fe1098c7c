// What differs on NVIDIA. It uses NVRTC's built-ins and no header.

#define RS_INLINE static __device__ __forceinline__

//> rs_thread_x rs_thread_y rs_thread_z rs_block_x rs_block_y rs_block_z
#define rs_thread_x threadIdx.x
#define rs_thread_y threadIdx.y
#define rs_thread_z threadIdx.z
#define rs_block_x blockIdx.x
#define rs_block_y blockIdx.y
#define rs_block_z blockIdx.z

//> rs_block_dim_x rs_block_dim_y rs_block_dim_z
#define rs_block_dim_x blockDim.x
#define rs_block_dim_y blockDim.y
#define rs_block_dim_z blockDim.z

//> rs_grid_dim_x rs_grid_dim_y rs_grid_dim_z
#define rs_grid_dim_x gridDim.x
#define rs_grid_dim_y gridDim.y
#define rs_grid_dim_z gridDim.z

//> rs_exchange rs_fence_system
#define rs_exchange atomicExch
#define rs_fence_system __threadfence_system

//> rs_before_16_bits
// NVRTC 13.0 turns a negation that is cut to 16 bits into `neg.s16`, and then assembles that as if
// it could not wrap: -i16::MIN comes out as 32768. This hides the negation, and costs no instruction.
RS_INLINE u32 rs_before_16_bits(u32 value) { asm("" : "+r"(value)); return value; }

//> rs_mul_high_64
#define rs_mul_high_64 __umul64hi

//> rs_div rs_rem rs_div_by rs_rem_by rs_before_dividing
#define rs_div(T, a, b) (T)((a) / (b))
#define rs_rem(T, a, b) (T)((a) % (b))
#define rs_div_by rs_div
#define rs_rem_by rs_rem
#define rs_before_dividing()

//> rs_opaque_true
#define rs_opaque_true() true

//> RS_MATH_1
// Defines `rs_name` for both widths of float.
#define RS_MATH_1(name) \
  RS_INLINE f32 rs_##name(f32 x) { return name##f(x); } \
  RS_INLINE f64 rs_##name(f64 x) { return name(x); }

//> RS_MATH_2
#define RS_MATH_2(name) \
  RS_INLINE f32 rs_##name(f32 x, f32 y) { return name##f(x, y); } \
  RS_INLINE f64 rs_##name(f64 x, f64 y) { return name(x, y); }

//> rs_sqrt
RS_MATH_1(sqrt)

//> rs_tgamma
RS_MATH_1(tgamma)

//> rs_normcdf
RS_MATH_1(normcdf)

//> rs_normcdfinv
RS_MATH_1(normcdfinv)

//> rs_fma
RS_INLINE f32 rs_fma(f32 x, f32 y, f32 z) { return fmaf(x, y, z); }
RS_INLINE f64 rs_fma(f64 x, f64 y, f64 z) { return fma(x, y, z); }

//> rs_sin_cos
template <class Pair, class F> RS_INLINE Pair rs_sin_cos(F x) {
  F sine, cosine;
  if constexpr (sizeof(F) == 4) sincosf(x, &sine, &cosine);
  else sincos(x, &sine, &cosine);
  return Pair{sine, cosine};
}

//> rs_saturate
// PTX's conversion clamps, which `__float2int_rz` does not promise. Only NVIDIA's compilers take it.
#ifdef __CUDACC_VER_MAJOR__
#define RS_CONVERT(T, F, types, to, from) \
  RS_INLINE T rs_convert(F x, T y) { asm("cvt.rzi." types " %0, %1;" : to(y) : from(x)); return y; }
RS_CONVERT(i32, f32, "s32.f32", "=r", "f")
RS_CONVERT(u32, f32, "u32.f32", "=r", "f")
RS_CONVERT(i64, f32, "s64.f32", "=l", "f")
RS_CONVERT(u64, f32, "u64.f32", "=l", "f")
RS_CONVERT(i32, f64, "s32.f64", "=r", "d")
RS_CONVERT(u32, f64, "u32.f64", "=r", "d")
RS_CONVERT(i64, f64, "s64.f64", "=l", "d")
RS_CONVERT(u64, f64, "u64.f64", "=l", "d")
template <class T, class F> RS_INLINE T rs_saturate(F x) {
  if constexpr (sizeof(T) > 8) {
    return rs_clamped_cast<T>(x);
  } else if constexpr (sizeof(T) < 4) {
    const T min = rs_Limits<T>::min, max = rs_Limits<T>::max;
    i32 wide = rs_saturate<i32>(x);
    return wide < min ? min : wide > max ? max : (T)wide;
  } else {
    // It gives 0 for NaN, as Rust does, only between 32-bit types.
    T converted = rs_convert(x, (T)0);
    return sizeof(F) + sizeof(T) > 8 && x != x ? (T)0 : converted;
  }
}
#else
#define rs_saturate rs_clamped_cast
#endif

//> rs_count_ones_32 rs_count_ones_64 rs_leading_zeros_32 rs_leading_zeros_64
#define rs_count_ones_32 __popc
#define rs_count_ones_64 __popcll
#define rs_leading_zeros_32 __clz
#define rs_leading_zeros_64 __clzll

//> rs_trailing_zeros_32 rs_trailing_zeros_64
#define rs_trailing_zeros_32(x) __clz(__brev(x))
#define rs_trailing_zeros_64(x) __clzll(__brevll(x))

//> rs_reverse_bits_32 rs_reverse_bits_64 rs_swap_bytes_32
#define rs_reverse_bits_32 __brev
#define rs_reverse_bits_64 __brevll
#define rs_swap_bytes_32(x) __byte_perm(x, 0, 0x0123)

//> rs_rotate_left_32 rs_rotate_right_32
#define rs_rotate_left_32(x, by) __funnelshift_l(x, x, by)
#define rs_rotate_right_32(x, by) __funnelshift_r(x, x, by)

//> rs_unroll_strided rs_unroll_strided_fully
#define rs_unroll_strided(hint) _Pragma(hint)
#define rs_unroll_strided_fully _Pragma("unroll")

//> rs_keep_counting
#define rs_keep_counting()
