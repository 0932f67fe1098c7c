constexpr int HEIGHT = 128, WIDTH = 256, DEPTH = 64, STAGES = 4;

DEVICE int swizzle(int line, int column) { return line * 64 + (column ^ (line & 7) * 8); }

template <int COUNT> DEVICE void copy_lines(Half* to, const Half* from, int stride) {
    int row = threadIdx.x / 8, column = threadIdx.x % 8 * 8;
    to += swizzle(row, column), from += row * stride + column;
#pragma unroll
    for (int line = 0; line < COUNT; line += WIDTH / 8) copy_async(to + line * 64, from + line * stride);
}

extern "C" __global__ void __launch_bounds__(256)
tensor_matmul(int n, int k, const Half* __restrict__ a, const Half* __restrict__ b, float* __restrict__ c) {
    extern __shared__ __align__(128) Half near_a[];
    Half* near_b = near_a + STAGES * HEIGHT * 64;
    int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH, slabs = k / DEPTH;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, down = warp / 4 * 64, across = warp % 4 * 64;
    a += top * k, b += left;

    auto fetch = [&](unsigned slab, int part) {
        if (slab >= slabs) return;
        int stage = slab % STAGES, first = slab * DEPTH;
        if (part == 0) return copy_lines<HEIGHT>(near_a + stage * HEIGHT * 64, a + first, k);
#pragma unroll
        for (int square = 2 * part - 2; square < 2 * part; square++)
            copy_lines<DEPTH>(near_b + (stage * WIDTH + square * 64) * 64, b + first * n + square * 64, n);
    };
    unsigned of_a[2][4][4], of_b[2][4][4];
    auto load = [&](unsigned slab, int step) {
        int stage = slab % STAGES, line = lane % 16, column = lane / 16 * 8;
        const Half* own_a = near_a + (stage * HEIGHT + down) * 64;
        const Half* own_b = near_b + (stage * WIDTH + across + 16 * step) * 64;
#pragma unroll
        for (int i = 0; i < 4; i++) load_tile<false>(of_a[step % 2][i], own_a + 16 * i * 64 + swizzle(line, 16 * step + column));
#pragma unroll
        for (int j = 0; j < 4; j++) load_tile<true>(of_b[step % 2][j], own_b + swizzle(line, 16 * j + column));
    };
#pragma unroll
    for (int slab = 0; slab < STAGES - 1; slab++) {
#pragma unroll
        for (int part = 0; part < 3; part++) fetch(slab, part);
        commit_copies();
    }
    wait_for_copies<STAGES - 2>();
    __syncthreads();
    load(0, 0);

    float sums[4][8][4] = {};
    for (int slab = 0; slab < slabs; slab++) {
#pragma unroll
        for (int step = 0; step < 4; step++) {
            if (step < 3) {
                load(slab, step + 1);
                fetch(slab + STAGES - 1, step);
            } else {
                commit_copies();
                wait_for_copies<STAGES - 2>();
                __syncthreads();
                load(slab + 1, 0);
            }
#pragma unroll
            for (int at = 0; at < 32; at++) {
                int i = at / 8, j = at % 8;
                multiply(sums[i][j], of_a[step % 2][i], &of_b[step % 2][j / 2][j % 2 * 2]);
            }
        }
    }
    c += (top + down + lane / 4) * n + left + across + lane % 4 * 2;
#pragma unroll
    for (int at = 0; at < 64; at++) {
        int i = at / 16, half = at / 8 % 2, j = at % 8;
        *(float2*)(c + (16 * i + 8 * half) * n + 8 * j) = float2{sums[i][j][2 * half], sums[i][j][2 * half + 1]};
    }
}
