// A CUDA driver and an NVRTC that do nothing, so that all of a launch's time is the caller's.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// The benchmark reads these, to check that its launches arrive.
uint64_t null_driver_calls, null_driver_launches;

static uint64_t last_handle, current_context;

#define CALL(name, parameters, effect) \
    int name parameters {              \
        null_driver_calls++;           \
        effect;                        \
        return 0;                      \
    }
#define NOTHING(name) CALL(name, (), )
#define GIVES(name, type, value) CALL(name, (type * result), *result = value)
#define CREATES(name) GIVES(name, uint64_t, last_handle += 1 << 20)

// Those of an H100.
static int attribute(int which) {
    switch (which) {
        case 1: case 2: case 3: return 1024;
        case 4: return 64;
        case 5: return INT32_MAX;
        case 6: case 7: return 65535;
        case 8: return 49152;
        case 10: return 32;
        case 16: return 132;
        case 75: return 9;
        default: return 0;
    }
}

CALL(cuLaunchKernel, (), null_driver_launches++)
CALL(cuCtxSetCurrent, (uint64_t context), current_context = context)
CALL(cuDeviceGetAttribute, (int* value, int which), *value = attribute(which))
CALL(cuDeviceGetName, (char* name), strcpy(name, "do-nothing driver"))
CALL(cuMemHostAlloc, (void** host, size_t bytes), *host = calloc(1, bytes))
CALL(cuMemHostGetDevicePointer_v2, (void** device, void* host), *device = host)
GIVES(cuCtxGetCurrent, uint64_t, current_context)
GIVES(cuDevicePrimaryCtxRetain, uint64_t, 1)
GIVES(cuDriverGetVersion, int, 13000)
GIVES(cuDeviceGetCount, int, 1)
GIVES(cuDeviceGet, int, 0)
GIVES(cuFuncGetAttribute, int, 1024)
CREATES(cuMemAlloc_v2)
CREATES(cuStreamCreate)
CREATES(cuEventCreate)
CREATES(cuModuleLoadData)
CREATES(cuModuleGetFunction)
NOTHING(cuInit)
NOTHING(cuCtxSynchronize)
NOTHING(cuDevicePrimaryCtxRelease_v2)
NOTHING(cuMemFree_v2)
NOTHING(cuMemFreeHost)
NOTHING(cuMemsetD8Async)
NOTHING(cuMemcpyHtoDAsync_v2)
NOTHING(cuMemcpyDtoHAsync_v2)
NOTHING(cuStreamSynchronize)
NOTHING(cuStreamQuery)
NOTHING(cuStreamWaitEvent)
NOTHING(cuStreamDestroy_v2)
NOTHING(cuEventRecord)
NOTHING(cuEventSynchronize)
NOTHING(cuEventDestroy_v2)
NOTHING(cuModuleUnload)

CALL(nvrtcVersion, (int* major, int* minor), (*major = 13, *minor = 0))
CALL(nvrtcGetCUBINSize, (void* program, size_t* bytes), *bytes = 1)
GIVES(nvrtcGetNumSupportedArchs, int, 1)
GIVES(nvrtcGetSupportedArchs, int, 90)
CREATES(nvrtcCreateProgram)
NOTHING(nvrtcCompileProgram)
NOTHING(nvrtcGetCUBIN)
NOTHING(nvrtcDestroyProgram)
