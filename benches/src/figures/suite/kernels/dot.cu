extern "C" __global__ void dot(const float4* __restrict__ x, const float4* __restrict__ y, float* total, int n) {
    float own = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float4 a = x[i], b = y[i];
        own = own + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }
    float sum = block_sum(own);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}
