constexpr int THREADS = 256;

extern "C" __global__ void reduction(const float4* __restrict__ x, float* total, int n) {
    __shared__ float sums[THREADS];
    int me = threadIdx.x;
    float own = 0.0f;
    for (int i = blockIdx.x * THREADS + me; i < n; i += gridDim.x * THREADS) {
        float4 four = x[i];
        own += four.x + four.y + four.z + four.w;
    }
    sums[me] = own;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (me < half) sums[me] += sums[me + half];
    }
    if (me == 0) atomicAdd(total, sums[0]);
}
