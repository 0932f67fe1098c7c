// A CUDA driver and an NVRTC that do nothing, so that all of a launch's time is the caller's.
// Given hooks, the driver has memory and hands each launch on.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// The benchmark reads these, to check that its launches arrive.
uint64_t null_driver_calls, null_driver_launches;

const struct Hooks {
    uint64_t (*allocate)(uint64_t bytes);
    uint64_t (*load)(const void* image);
    void (*launch)(uint64_t module, const unsigned* shape, void** each, void** extra);
}* null_driver_hooks;

static uint64_t last_handle, current_context;

#define CALL(name, parameters, effect) \
    int name parameters {              \
        null_driver_calls++;           \
        effect;                        \
        return 0;                      \
    }
#define NOTHING(name) CALL(name, (), )
#define GIVES(name, type, value) CALL(name, (type * result), *result = value)
#define NEW_HANDLE (last_handle += 1 << 20)
#define CREATES(name) GIVES(name, uint64_t, NEW_HANDLE)
#define HOOKED(hook, given) (null_driver_hooks ? null_driver_hooks->hook(given) : NEW_HANDLE)
#define ALLOCATES(name) CALL(name, (uint64_t * address, size_t bytes), *address = HOOKED(allocate, bytes))
#define COPIES(name) CALL(name, (void* to, void* from, size_t bytes), if (null_driver_hooks) memcpy(to, from, bytes))
#define FILLS(name, type) \
    CALL(name, (type * to, type value, size_t count), while (null_driver_hooks && count--) to[count] = value)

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
        case 39: return 2048;
        case 75: return 9;
        case 97: return 232448;
        case 115: return 1;
        default: return 0;
    }
}

int cuLaunchKernel(uint64_t module, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared_bytes, void* stream, void** each, void** extra) {
    null_driver_calls++, null_driver_launches++;
    if (null_driver_hooks) null_driver_hooks->launch(module, (unsigned[]){gx, gy, gz, bx, by, bz, shared_bytes}, each, extra);
    return 0;
}

CALL(cuModuleLoadData, (uint64_t * module, void* image), *module = HOOKED(load, image))
CALL(cuModuleGetFunction, (uint64_t * function, uint64_t module), *function = module)
CALL(cuCtxSetCurrent, (uint64_t context), current_context = context)
CALL(cuDeviceGetAttribute, (int* value, int which), *value = attribute(which))
CALL(cuDeviceGetName, (char* name), strcpy(name, "do-nothing driver"))
CALL(cuMemHostAlloc, (void** host, size_t bytes), *host = calloc(1, bytes))
CALL(cuMemHostGetDevicePointer_v2, (void** device, void* host), *device = host)
GIVES(cuEventElapsedTime, float, 1)
GIVES(cuCtxGetCurrent, uint64_t, current_context)
GIVES(cuDevicePrimaryCtxRetain, uint64_t, 1)
GIVES(cuDriverGetVersion, int, 13000)
GIVES(cuDeviceGetCount, int, 1)
GIVES(cuDeviceGet, int, 0)
// Attribute 0 is the largest block. A kernel has no locals, nor anything else.
int cuFuncGetAttribute(int *value, int attribute) {
    *value = attribute == 0 ? 1024 : 0;
    return 0;
}
GIVES(cuOccupancyMaxActiveBlocksPerMultiprocessor, int, 2)
ALLOCATES(cuMemAlloc_v2)
ALLOCATES(cuMemAllocAsync)
ALLOCATES(cuMemAllocFromPoolAsync)
CREATES(cuMemPoolCreate)
NOTHING(cuMemPoolSetAttribute)
NOTHING(cuMemFreeAsync)
COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyDtoHAsync_v2)
COPIES(cuMemcpyDtoDAsync_v2)
FILLS(cuMemsetD8Async, uint8_t)
FILLS(cuMemsetD16Async, uint16_t)
FILLS(cuMemsetD32Async, uint32_t)
CREATES(cuStreamCreate)
CREATES(cuEventCreate)
CREATES(cuGraphCreate)
CREATES(cuGraphAddKernelNode_v2)
CREATES(cuGraphInstantiateWithFlags)
NOTHING(cuGraphExecKernelNodeSetParams_v2)
NOTHING(cuGraphLaunch)
NOTHING(cuGraphExecDestroy)
NOTHING(cuGraphDestroy)
NOTHING(cuInit)
NOTHING(cuCtxSynchronize)
NOTHING(cuDevicePrimaryCtxRelease_v2)
NOTHING(cuMemFree_v2)
NOTHING(cuMemFreeHost)
NOTHING(cuFuncSetAttribute)
NOTHING(cuThreadExchangeStreamCaptureMode)
NOTHING(cuStreamIsCapturing)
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
