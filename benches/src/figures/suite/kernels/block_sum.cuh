// Gives every thread the sum over a block of whole warps.
static __device__ __forceinline__ float block_sum(float value) {
    __shared__ float of_warps[32], total;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
    if (lane == 0) of_warps[warp] = value;
    __syncthreads();
    if (warp == 0) {
        value = lane < blockDim.x / 32 ? of_warps[lane] : 0.0f;
        for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
        if (lane == 0) total = value;
    }
    __syncthreads();
    return total;
}

