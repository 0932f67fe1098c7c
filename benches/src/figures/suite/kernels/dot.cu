extern "C" __global__ void dot(const float* __restrict__ x, const float* __restrict__ y, float* total, int n) {
    float own = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) own += x[i] * y[i];
    float sum = block_sum(own);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}
