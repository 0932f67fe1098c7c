// Atomics on AMD, among the threads of one device.

//> RS_RELAXED
#define RS_RELAXED __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT

//> rs_load_relaxed rs_store_relaxed
#define rs_load_relaxed(at) __hip_atomic_load(at, RS_RELAXED)
#define rs_store_relaxed(at, value) __hip_atomic_store(at, value, RS_RELAXED)

//> rs_fence_block rs_fence_device rs_acquire rs_release
#define rs_fence_block() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup")
#define rs_fence_device() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#define rs_acquire() __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent")
#define rs_release() __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent")

//> rs_load_acquire rs_store_release
#define rs_load_acquire(at) __hip_atomic_load(at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT)
#define rs_store_release(at, value) __hip_atomic_store(at, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT)

//> rs_fetch_add rs_fetch_and rs_fetch_or rs_fetch_xor rs_integer_min rs_integer_max
#define rs_fetch_add(at, value) __hip_atomic_fetch_add(at, value, RS_RELAXED)
#define rs_fetch_and(at, value) __hip_atomic_fetch_and(at, value, RS_RELAXED)
#define rs_fetch_or(at, value) __hip_atomic_fetch_or(at, value, RS_RELAXED)
#define rs_fetch_xor(at, value) __hip_atomic_fetch_xor(at, value, RS_RELAXED)
#define rs_integer_min(at, value) __hip_atomic_fetch_min(at, value, RS_RELAXED)
#define rs_integer_max(at, value) __hip_atomic_fetch_max(at, value, RS_RELAXED)

//> rs_swap_bits rs_compare_and_swap_bits
#define rs_swap_bits(at, value) __hip_atomic_exchange(at, value, RS_RELAXED)
template <class T> RS_INLINE T rs_compare_and_swap_bits(T* at, T expected, T value) {
  __hip_atomic_compare_exchange_strong(at, &expected, value, __ATOMIC_RELAXED, RS_RELAXED);
  return expected;
}
