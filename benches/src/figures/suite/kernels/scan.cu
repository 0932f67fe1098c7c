constexpr int THREADS = 256, WARPS = THREADS / 32;

static __device__ __forceinline__ float warp_scan(float value, int lane) {
    for (int step = 1; step < 32; step *= 2) {
        float earlier = __shfl_up_sync(~0u, value, step);
        if (lane >= step) value += earlier;
    }
    return value;
}

extern "C" __global__ void scan(int columns, const float* __restrict__ x, float* __restrict__ y) {
    __shared__ float of_warps[WARPS], total;
    int me = threadIdx.x, lane = me % 32, warp = me / 32, start = blockIdx.x * columns;
    float carry = 0.0f;
    for (int first = 0; first < columns; first += THREADS) {
        int column = first + me;
        float sum = warp_scan(column < columns ? x[start + column] : 0.0f, lane);
        if (lane == 31) of_warps[warp] = sum;
        __syncthreads();
        if (warp == 0) {
            float scanned = warp_scan(lane < WARPS ? of_warps[lane] : 0.0f, lane);
            if (lane < WARPS) of_warps[lane] = scanned;
        }
        __syncthreads();
        if (warp > 0) sum += of_warps[warp - 1];
        sum += carry;
        if (column < columns) y[start + column] = sum;
        if (me == THREADS - 1) total = sum;
        __syncthreads();
        carry = total;
    }
}
