extern "C" __global__ void softmax(int rows, int columns, const float* __restrict__ x, float* __restrict__ y) {
    int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (r >= rows) return;
    x += r * columns, y += r * columns;
    float most = -3.402823466e38f, sum = 0.0f;
    for (int c = lane; c < columns; c += 32) most = fmaxf(most, x[c]);
    for (int step = 16; step > 0; step /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, step));
    for (int c = lane; c < columns; c += 32) sum += expf(x[c] - most);
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    float scale = 1.0f / sum;
    for (int c = lane; c < columns; c += 32) y[c] = expf(x[c] - most) * scale;
}
