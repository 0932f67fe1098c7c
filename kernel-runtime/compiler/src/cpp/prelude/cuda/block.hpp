// Shared memory and barriers on NVIDIA.

//> rs_shared
extern __shared__ __align__(16) unsigned char rs_shared[];

//> rs_shared_bytes
RS_INLINE u32 rs_shared_bytes() {
  u32 bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

//> rs_sync_threads
#define rs_sync_threads __syncthreads

//> rs_sync_count
#define rs_sync_count(vote, offset) __syncthreads_count(vote)

//> rs_add_in_block
#define rs_add_in_block atomicAdd

//> rs_sync_warps
RS_INLINE u32 rs_sync_warps(u32 bit, u32 all, u32 threads, usize offset) {
  return __syncthreads_count(1) == threads ? all : rs_sync_add(bit, offset);
}
