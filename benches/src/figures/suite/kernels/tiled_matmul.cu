constexpr int SIDE = 16, SUMS = 4, TILE = SIDE * SUMS;

extern "C" __global__ void __launch_bounds__(256)
tiled_matmul(int m, int n, int k, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    __shared__ __align__(16) float near_a[TILE][SIDE], near_b[SIDE][TILE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[SUMS][SUMS] = {};
    for (int first = 0; first < k; first += SIDE) {
        for (int i = 0; i < SUMS; i++) {
            int row = i * SIDE + y, column = i * SIDE + x;
            near_a[row][x] = top + row < m && first + x < k ? a[(top + row) * k + first + x] : 0.0f;
            near_b[y][column] = first + y < k && left + column < n ? b[(first + y) * n + left + column] : 0.0f;
        }
        __syncthreads();
        for (int term = 0; term < SIDE; term++)
            for (int i = 0; i < SUMS; i++)
                for (int j = 0; j < SUMS; j++) sums[i][j] += near_a[i * SIDE + y][term] * near_b[term][j * SIDE + x];
        __syncthreads();
    }
    for (int i = 0; i < SUMS; i++) {
        for (int j = 0; j < SUMS; j++) {
            int row = top + i * SIDE + y, column = left + j * SIDE + x;
            if (row < m && column < n) c[row * n + column] = sums[i][j];
        }
    }
}
