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

//> rs_mul_high_64
#define rs_mul_high_64 __umul64hi

//> RS_MATH_1
// Defines `rs_name` for both widths of float.
#define RS_MATH_1(name) \
  RS_INLINE f32 rs_##name(f32 x) { return name##f(x); } \
  RS_INLINE f64 rs_##name(f64 x) { return name(x); }

//> RS_MATH_2
#define RS_MATH_2(name) \
  RS_INLINE f32 rs_##name(f32 x, f32 y) { return name##f(x, y); } \
  RS_INLINE f64 rs_##name(f64 x, f64 y) { return name(x, y); }
