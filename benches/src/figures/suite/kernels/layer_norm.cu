extern "C" __global__ void layer_norm(int columns, const float* __restrict__ x, const float* __restrict__ gain,
                                      const float* __restrict__ bias, float* __restrict__ y) {
    x += blockIdx.x * columns, y += blockIdx.x * columns;
    float sum = 0.0f, squares = 0.0f;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += x[c];
    float mean = block_sum(sum) / columns;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) squares += (x[c] - mean) * (x[c] - mean);
    float scale = rsqrtf(block_sum(squares) / columns + 1e-5f);
    for (int c = threadIdx.x; c < columns; c += blockDim.x) y[c] = (x[c] - mean) * scale * gain[c] + bias[c];
}
