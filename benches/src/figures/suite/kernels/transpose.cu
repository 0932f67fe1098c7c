constexpr int TILE = 32, ROWS = 8;

extern "C" __global__ void transpose(int rows, int columns, const float* __restrict__ from, float* __restrict__ to) {
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE, x = threadIdx.x;
    for (int pass = 0; pass < TILE / ROWS; pass++) {
        int y = pass * ROWS + threadIdx.y;
        if (top + y < rows && left + x < columns) tile[y][x] = from[(top + y) * columns + left + x];
    }
    __syncthreads();
    for (int pass = 0; pass < TILE / ROWS; pass++) {
        int y = pass * ROWS + threadIdx.y;
        if (left + y < columns && top + x < rows) to[(left + y) * rows + top + x] = tile[x][y];
    }
}
