// What differs on AMD. It uses the compiler's built-ins, since hipRTC's header is slow to parse.

#ifndef __device__
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#endif
#define RS_INLINE static __device__ inline __attribute__((always_inline))

//> rs_thread_x rs_thread_y rs_thread_z rs_block_x rs_block_y rs_block_z
#define rs_thread_x __builtin_amdgcn_workitem_id_x()
#define rs_thread_y __builtin_amdgcn_workitem_id_y()
#define rs_thread_z __builtin_amdgcn_workitem_id_z()
#define rs_block_x __builtin_amdgcn_workgroup_id_x()
#define rs_block_y __builtin_amdgcn_workgroup_id_y()
#define rs_block_z __builtin_amdgcn_workgroup_id_z()

//> rs_block_dim_x rs_block_dim_y rs_block_dim_z
#define rs_block_dim_x __builtin_amdgcn_workgroup_size_x()
#define rs_block_dim_y __builtin_amdgcn_workgroup_size_y()
#define rs_block_dim_z __builtin_amdgcn_workgroup_size_z()

//> rs_grid_dim_x rs_grid_dim_y rs_grid_dim_z
extern "C" __device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_num_groups(u32);
#define rs_grid_dim_x __ockl_get_num_groups(0)
#define rs_grid_dim_y __ockl_get_num_groups(1)
#define rs_grid_dim_z __ockl_get_num_groups(2)

//> rs_exchange rs_fence_system
#define rs_exchange(address, value) __atomic_exchange_n(address, value, __ATOMIC_RELAXED)
#define rs_fence_system() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "")

//> rs_before_16_bits
#define rs_before_16_bits(value) (value)

//> rs_mul_high_64
#define rs_mul_high_64(a, b) (u64)((unsigned __int128)(a) * (b) >> 64)

//> rs_opaque_true
// True, though the compiler cannot tell. emit/resume.rs says what it is for.
RS_INLINE bool rs_opaque_true() {
  u32 one = 1;
#ifdef __AMDGPU__
  asm volatile("s_mov_b32 %0, 1" : "=s"(one));
#endif
  return one;
}

//> RS_MATH_1
// Defines `rs_name` for both widths of float.
#define RS_MATH_1(name) \
  extern "C" __device__ f32 __ocml_##name##_f32(f32); \
  extern "C" __device__ f64 __ocml_##name##_f64(f64); \
  RS_INLINE f32 rs_##name(f32 x) { return __ocml_##name##_f32(x); } \
  RS_INLINE f64 rs_##name(f64 x) { return __ocml_##name##_f64(x); }

//> RS_MATH_2
#define RS_MATH_2(name) \
  extern "C" __device__ f32 __ocml_##name##_f32(f32, f32); \
  extern "C" __device__ f64 __ocml_##name##_f64(f64, f64); \
  RS_INLINE f32 rs_##name(f32 x, f32 y) { return __ocml_##name##_f32(x, y); } \
  RS_INLINE f64 rs_##name(f64 x, f64 y) { return __ocml_##name##_f64(x, y); }

//> rs_sqrt
// The built-ins round correctly, whatever the library was built to do.
RS_INLINE f32 rs_sqrt(f32 x) { return __builtin_sqrtf(x); }
RS_INLINE f64 rs_sqrt(f64 x) { return __builtin_sqrt(x); }

//> rs_tgamma
extern "C" __device__ f32 __ocml_tgamma_f32(f32);
extern "C" __device__ f64 __ocml_tgamma_f64(f64);
RS_INLINE f64 rs_tgamma(f64 x) { return __ocml_tgamma_f64(x); }
// For a negative `f32`, the library of ROCm 6 can be 80 ulps off, and below -31 it gives zero.
RS_INLINE f32 rs_tgamma(f32 x) { return x < 0 ? (f32)__ocml_tgamma_f64(x) : __ocml_tgamma_f32(x); }

//> rs_normcdf
RS_MATH_1(ncdf)
#define rs_normcdf rs_ncdf

//> rs_normcdfinv
RS_MATH_1(ncdfinv)
#define rs_normcdfinv rs_ncdfinv

//> rs_fma
RS_INLINE f32 rs_fma(f32 x, f32 y, f32 z) { return __builtin_fmaf(x, y, z); }
RS_INLINE f64 rs_fma(f64 x, f64 y, f64 z) { return __builtin_fma(x, y, z); }

//> rs_sin_cos
template <class Pair, class F> RS_INLINE Pair rs_sin_cos(F x) { return Pair{rs_sin(x), rs_cos(x)}; }

//> rs_saturate
#define rs_saturate rs_clamped_cast

//> rs_count_ones_32 rs_count_ones_64 rs_leading_zeros_32 rs_leading_zeros_64
#define rs_count_ones_32 __builtin_popcount
#define rs_count_ones_64 __builtin_popcountll
#define rs_leading_zeros_32(x) (x ? __builtin_clz(x) : 32)
#define rs_leading_zeros_64(x) (x ? __builtin_clzll(x) : 64)

//> rs_trailing_zeros_32 rs_trailing_zeros_64
#define rs_trailing_zeros_32(x) (x ? __builtin_ctz(x) : 32)
#define rs_trailing_zeros_64(x) (x ? __builtin_ctzll(x) : 64)

//> rs_reverse_bits_32 rs_reverse_bits_64 rs_swap_bytes_32
#define rs_reverse_bits_32 __builtin_bitreverse32
#define rs_reverse_bits_64 __builtin_bitreverse64
#define rs_swap_bytes_32 __builtin_bswap32

//> rs_rotate_left_32 rs_rotate_right_32
#define rs_rotate_left_32(x, by) ((u32)x << (by & 31) | (u32)x >> (-by & 31))
#define rs_rotate_right_32(x, by) ((u32)x >> (by & 31) | (u32)x << (-by & 31))
