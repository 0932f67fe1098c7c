constexpr int LANES = 8;

extern "C" __global__ void spmv(const int* __restrict__ starts, const int* __restrict__ columns,
                                const float* __restrict__ values, const float* __restrict__ x,
                                float* __restrict__ y, int rows) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    float sum = 0.0f;
    if (row < rows) {
        for (int at = starts[row] + lane, end = starts[row + 1]; at < end; at += LANES) sum += values[at] * x[columns[at]];
    }
    for (int step = LANES / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (row < rows && lane == 0) y[row] = sum;
}
