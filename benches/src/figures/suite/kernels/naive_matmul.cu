extern "C" __global__ void naive_matmul(int m, int n, int k, const float* __restrict__ a,
                                        const float* __restrict__ b, float* __restrict__ c) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < m && column < n) {
        float sum = 0.0f;
        for (int i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + column];
        c[row * n + column] = sum;
    }
}
