// Asks NVIDIA's calculator about each case of the test in multiprocessor.rs.
#include <cstdio>
#include <cuda_occupancy.h>

struct Case { int sm, max_threads, whole, reserved, threads, registers, shared, blocks; };
const Case cases[] = {CASES};

int main() {
  for (const Case& c : cases) {
    cudaOccDeviceProp gpu;
    gpu.computeMajor = c.sm / 10, gpu.computeMinor = c.sm % 10;
    gpu.maxThreadsPerBlock = 1024, gpu.maxThreadsPerMultiprocessor = c.max_threads;
    gpu.regsPerBlock = gpu.regsPerMultiprocessor = 65536, gpu.warpSize = 32, gpu.numSms = 1;
    gpu.sharedMemPerBlock = 49152, gpu.sharedMemPerMultiprocessor = c.whole;
    gpu.sharedMemPerBlockOptin = c.whole - c.reserved, gpu.reservedSharedMemPerBlock = c.reserved;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024, kernel.numRegs = c.registers, kernel.numBlockBarriers = 1;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = gpu.sharedMemPerBlockOptin;
    cudaOccDeviceState state;
    cudaOccResult result;
    bool failed = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, c.threads, c.shared);
    int blocks = failed ? 0 : result.activeBlocksPerMultiprocessor;
    if (blocks != c.blocks) {
      std::printf("sm_%d, %d threads, %d registers, %d bytes: %d blocks, not %d\n",
                  c.sm, c.threads, c.registers, c.shared, blocks, c.blocks);
      return 1;
    }
  }
}
