// As much of cuBLAS as the cudarc example needs. It reaches the matrices only through the driver and on
// its handle's stream, so a wrong pointer, context or order shows as it would with the real one.

#include <cstddef>
#include <vector>

extern "C" {
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, void* stream);
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, void* stream);

struct Handle { void* stream; };
enum { SUCCESS = 0, EXECUTION_FAILED = 13, NOT_SUPPORTED = 15 };

int cublasCreate_v2(Handle** handle) { return *handle = new Handle{}, SUCCESS; }
int cublasDestroy_v2(Handle* handle) { return delete handle, SUCCESS; }
int cublasSetStream_v2(Handle* handle, void* stream) { return handle->stream = stream, SUCCESS; }

int cublasSgemm_v2(Handle* handle, int transpose_a, int transpose_b, int m, int n, int k,
                   const float* alpha, const float* on_device_a, int lda, const float* on_device_b,
                   int ldb, const float* beta, float* on_device_c, int ldc) {
    if (transpose_a || transpose_b || *beta != 0 || lda != m || ldb != k || ldc != m) return NOT_SUPPORTED;
    std::vector<float> a(m * k), b(k * n), c(m * n);
    if (cuMemcpyDtoHAsync_v2(a.data(), on_device_a, a.size() * sizeof(float), handle->stream) ||
        cuMemcpyDtoHAsync_v2(b.data(), on_device_b, b.size() * sizeof(float), handle->stream))
        return EXECUTION_FAILED;
    for (int at = 0; at < m * n; at++)
        for (int i = 0; i < k; i++) c[at] += *alpha * a[i * m + at % m] * b[at / m * k + i];
    // This only queues the result, so whoever reads it must wait for the stream.
    bool failed = cuMemcpyHtoDAsync_v2(on_device_c, c.data(), c.size() * sizeof(float), handle->stream);
    return failed ? EXECUTION_FAILED : SUCCESS;
}
}
