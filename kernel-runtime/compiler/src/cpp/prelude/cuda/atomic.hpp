// Atomics on NVIDIA. The compiler picks the instructions for global or shared memory.

//> rs_load_relaxed rs_store_relaxed
// PTX treats a volatile access as a relaxed atomic one, and keeps its address space.
#ifdef __CUDACC_VER_MAJOR__
template <class T> RS_INLINE T rs_load_relaxed(T* at) { return *(volatile T*)at; }
template <class T> RS_INLINE void rs_store_relaxed(T* at, T value) { *(volatile T*)at = value; }
#endif

//> rs_fence_block rs_fence_device
#define rs_fence_block __threadfence_block
#define rs_fence_device __threadfence

//> rs_acquire rs_release
RS_INLINE void rs_acquire() {
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 700
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
  __threadfence();
#endif
}
#define rs_release rs_acquire

//> rs_load_acquire
template <class T> RS_INLINE T rs_load_acquire(T* at) {
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 700
  rs_Bits<T> bits;
  if constexpr (sizeof(T) == 4) asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(bits) : "l"(at) : "memory");
  else asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(bits) : "l"(at) : "memory");
  return rs_bit_cast(T, bits);
#else
  T value = rs_load_relaxed(at);
  return __threadfence(), value;
#endif
}

//> rs_store_release
template <class T> RS_INLINE void rs_store_release(T* at, T value) { rs_release(), rs_store_relaxed(at, value); }

//> rs_fetch_add
template <class T> RS_INLINE T rs_fetch_add(T* at, T value) { return atomicAdd(at, value); }
RS_INLINE i64 rs_fetch_add(i64* at, i64 value) { return atomicAdd((u64*)at, (u64)value); }
#if __CUDA_ARCH__ < 600
RS_INLINE f64 rs_fetch_add(f64* at, f64 value) { return rs_change(at, [=](f64 old) { return old + value; }); }
#endif

//> rs_fetch_and rs_fetch_or rs_fetch_xor rs_integer_min rs_integer_max
#define rs_fetch_and atomicAnd
#define rs_fetch_or atomicOr
#define rs_fetch_xor atomicXor
#define rs_integer_min atomicMin
#define rs_integer_max atomicMax

//> rs_swap_bits rs_compare_and_swap_bits
#define rs_swap_bits atomicExch
#define rs_compare_and_swap_bits atomicCAS
