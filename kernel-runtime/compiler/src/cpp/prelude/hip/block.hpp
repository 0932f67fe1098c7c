// Shared memory and barriers on AMD.

//> rs_shared
extern __attribute__((shared)) __attribute__((aligned(16))) unsigned char rs_shared[];

//> rs_shared_bytes
// The eighth word of an HSA dispatch packet is `group_segment_size`.
RS_INLINE u32 rs_shared_bytes() {
  return ((const u32*)__builtin_amdgcn_dispatch_ptr())[7] - __builtin_amdgcn_groupstaticsize();
}

//> rs_sync_threads
RS_INLINE void rs_sync_threads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

//> rs_sync_count
#define rs_sync_count rs_sync_add

//> rs_add_in_block
#define rs_add_in_block(address, amount) __hip_atomic_fetch_add(address, amount, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)

//> rs_sync_warps
#define rs_sync_warps(bit, all, threads, offset) rs_sync_add(bit, offset)
