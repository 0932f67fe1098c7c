constexpr int THREADS = 128, BLOCK = 128, DEPTH = 32, STAGES = 3;
constexpr int A_STRIDE = DEPTH + 8, B_STRIDE = BLOCK + 8, A_SLAB = BLOCK * A_STRIDE, B_SLAB = DEPTH * B_STRIDE;

template <int ROWS, int COLUMNS>
static __device__ __forceinline__ void copy_slab(Half* to, const Half* from, int stride) {
    constexpr int ACROSS = COLUMNS / 8, AT_ONCE = THREADS / ACROSS;
    int row = threadIdx.x / ACROSS, column = threadIdx.x % ACROSS * 8;
    to += row * (COLUMNS + 8) + column, from += row * stride + column;
#pragma unroll
    for (int pass = 0; pass < ROWS; pass += AT_ONCE) copy_async(to + pass * (COLUMNS + 8), from + pass * stride);
}

extern "C" __global__ void __launch_bounds__(128, 2)
tensor_matmul(int n, int k, const Half* __restrict__ a, const Half* __restrict__ b, float* __restrict__ c) {
    extern __shared__ __align__(16) Half near_a[];
    Half* near_b = near_a + STAGES * A_SLAB;
    int top = blockIdx.y * BLOCK, left = blockIdx.x * BLOCK, slabs = k / DEPTH;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, down = warp / 2 * 64, across = warp % 2 * 64;
    auto fetch = [&](int slab, int stage) {
        if (slab < slabs) {
            copy_slab<BLOCK, DEPTH>(near_a + stage * A_SLAB, a + top * k + slab * DEPTH, k);
            copy_slab<DEPTH, BLOCK>(near_b + stage * B_SLAB, b + slab * DEPTH * n + left, n);
        }
        commit_copies();
    };
    for (int slab = 0; slab < STAGES - 1; slab++) fetch(slab, slab);

    float sums[4][8][4] = {};
    for (int slab = 0, stage = 0, spent = STAGES - 1; slab < slabs; slab++) {
        wait_for_copies<STAGES - 2>();
        __syncthreads();
        const Half* own_a = near_a + stage * A_SLAB + (down + lane % 16) * A_STRIDE + lane / 16 * 8;
        const Half* own_b = near_b + stage * B_SLAB + lane % 16 * B_STRIDE + across + lane / 16 * 8;
        unsigned of_a[2][4][4], of_b[2][4][4];
#pragma unroll
        for (int at = 0; at < 8; at++) {
            load_tile<false>(of_a[at / 4][at % 4], own_a + at % 4 * 16 * A_STRIDE + at / 4 * 16);
            load_tile<true>(of_b[at / 4][at % 4], own_b + at / 4 * 16 * B_STRIDE + at % 4 * 16);
        }
        fetch(slab + STAGES - 1, spent);
#pragma unroll
        for (int at = 0; at < 64; at++) {
            int step = at / 32, i = at / 8 % 4, j = at % 8;
            multiply(sums[i][j], of_a[step][i], &of_b[step][j / 2][j % 2 * 2]);
        }
        spent = stage, stage = stage == STAGES - 1 ? 0 : stage + 1;
    }
    c += (top + down + lane / 4) * n + left + across + lane % 4 * 2;
#pragma unroll
    for (int at = 0; at < 64; at++) {
        int i = at / 16, half = at / 8 % 2, j = at % 8;
        *(float2*)(c + (16 * i + 8 * half) * n + 8 * j) = float2{sums[i][j][2 * half], sums[i][j][2 * half + 1]};
    }
}
