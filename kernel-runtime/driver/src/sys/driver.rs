//! The CUDA driver (`cuda.h`) and the HIP runtime (`hip_runtime_api.h`).

use std::ffi::{c_char, c_int, c_uint, c_void};

use super::Status;
use super::nodes::*;

// Handles are opaque and any thread may use them, so they are kept as integers.
pub type RawContext = usize;
pub type RawStream = usize;
pub type RawEvent = usize;
pub type RawPool = usize;
pub type RawModule = usize;
pub type RawFunction = usize;
pub type RawGraph = usize;
pub type RawNode = usize;
pub type RawExecutable = usize;
pub type GraphFlags = u64;
pub type CopyKind = c_int;
pub type RawDevice = c_int;
pub type DeviceAddress = u64;
pub type DeviceAttribute = c_int;
pub type FunctionAttribute = c_int;
pub type PoolAttribute = c_int;
pub type CaptureMode = c_int;
pub type CaptureStatus = c_int;
/// Unsigned for CUDA and signed for HIP, which are passed alike.
pub type FillWord = u32;

/// `CUmemPoolProps`.
#[repr(C)]
pub struct PoolProperties {
    allocation_type: c_int,
    handle_types: c_int,
    pub location: [c_int; 2],
    /// Zero is the default for each, and for those that later versions add.
    rest: [u64; 9],
}

impl PoolProperties {
    pub fn pinned_on(device: RawDevice) -> Self {
        let location = [CU_MEM_LOCATION_TYPE_DEVICE, device];
        Self {
            allocation_type: CU_MEM_ALLOCATION_TYPE_PINNED,
            handle_types: 0,
            location,
            rest: [0; 9],
        }
    }
}

/// `hipDeviceProp_tR0600`, whose layout ROCm 6 and 7 share.
#[repr(C, align(8))]
#[derive(Clone, Copy)]
pub struct HipProperties {
    before: [u8; 1160],
    pub gcn_arch_name: [u8; 256],
    after: [u8; 56],
}

// SAFETY: it holds only bytes.
unsafe impl bytemuck::Zeroable for HipProperties {}

symbols! {
    /// The functions of a driver.
    DriverApi {
        init = cuInit | hipInit (flags: c_uint) -> Status;
        version = cuDriverGetVersion | hipRuntimeGetVersion (version: *mut c_int) -> Status;
        error_name = cuGetErrorName | hipDrvGetErrorName
            (error: Status, name: *mut *const c_char) -> Status;
        error_text = cuGetErrorString | hipDrvGetErrorString
            (error: Status, text: *mut *const c_char) -> Status;

        device_count = cuDeviceGetCount | hipGetDeviceCount (count: *mut c_int) -> Status;
        device = cuDeviceGet | hipDeviceGet (device: *mut RawDevice, ordinal: c_int) -> Status;
        device_name = cuDeviceGetName | hipDeviceGetName
            (name: *mut c_char, room: c_int, device: RawDevice) -> Status;
        device_attribute = cuDeviceGetAttribute | hipDeviceGetAttribute
            (value: *mut c_int, attribute: DeviceAttribute, device: RawDevice) -> Status;
        device_properties = _ | hipGetDevicePropertiesR0600
            (properties: *mut HipProperties, device: RawDevice) -> Status;

        retain_context = cuDevicePrimaryCtxRetain | _
            (context: *mut RawContext, device: RawDevice) -> Status;
        set_context = cuCtxSetCurrent | _ (context: RawContext) -> Status;
        set_device = _ | hipSetDevice (device: RawDevice) -> Status;

        allocate = cuMemAlloc_v2 | hipMalloc (address: *mut DeviceAddress, bytes: usize) -> Status;
        free = cuMemFree_v2 | hipFree (address: DeviceAddress) -> Status;
        allocate_host = cuMemHostAlloc | hipHostMalloc
            (host: *mut *mut c_void, bytes: usize, flags: c_uint) -> Status;
        free_host = cuMemFreeHost | hipHostFree (host: *mut c_void) -> Status;
        mapped_address = cuMemHostGetDevicePointer_v2 | hipHostGetDevicePointer
            (address: *mut DeviceAddress, host: *mut c_void, flags: c_uint) -> Status;
        copy_to_device = cuMemcpyHtoDAsync_v2 | hipMemcpyHtoDAsync
            (to: DeviceAddress, from: *const c_void, bytes: usize, stream: RawStream) -> Status;
        copy_to_host = cuMemcpyDtoHAsync_v2 | hipMemcpyDtoHAsync
            (to: *mut c_void, from: DeviceAddress, bytes: usize, stream: RawStream) -> Status;
        copy_on_device = cuMemcpyDtoDAsync_v2 | hipMemcpyDtoDAsync
            (to: DeviceAddress, from: DeviceAddress, bytes: usize, stream: RawStream) -> Status;
        fill = cuMemsetD8Async | hipMemsetD8Async
            (to: DeviceAddress, byte: u8, bytes: usize, stream: RawStream) -> Status;
        fill_16 = cuMemsetD16Async | hipMemsetD16Async
            (to: DeviceAddress, word: u16, count: usize, stream: RawStream) -> Status;
        fill_32 = cuMemsetD32Async | hipMemsetD32Async
            (to: DeviceAddress, word: FillWord, count: usize, stream: RawStream) -> Status;
        copy_between_contexts = cuMemcpyPeerAsync | _ (
            to: DeviceAddress, target: RawContext, from: DeviceAddress, source: RawContext,
            bytes: usize, stream: RawStream
        ) -> Status;
        copy_between_devices = _ | hipMemcpyPeerAsync (
            to: DeviceAddress, target: RawDevice, from: *const c_void, source: RawDevice,
            bytes: usize, stream: RawStream
        ) -> Status;
        memory = cuMemGetInfo_v2 | hipMemGetInfo (free: *mut usize, total: *mut usize) -> Status;

        create_pool = cuMemPoolCreate | _
            (pool: *mut RawPool, properties: *const PoolProperties) -> Status;
        destroy_pool = cuMemPoolDestroy | _ (pool: RawPool) -> Status;
        set_pool_attribute = cuMemPoolSetAttribute | _
            (pool: RawPool, attribute: PoolAttribute, value: *mut c_void) -> Status;
        trim_pool = cuMemPoolTrimTo | _ (pool: RawPool, keep: usize) -> Status;
        allocate_pooled = cuMemAllocFromPoolAsync | _
            (address: *mut DeviceAddress, bytes: usize, pool: RawPool, stream: RawStream) -> Status;
        free_pooled = cuMemFreeAsync | _
            (address: DeviceAddress, stream: RawStream) -> Status;

        create_stream = cuStreamCreate | hipStreamCreateWithFlags
            (stream: *mut RawStream, flags: c_uint) -> Status;
        destroy_stream = cuStreamDestroy_v2 | hipStreamDestroy (stream: RawStream) -> Status;
        synchronize_stream = cuStreamSynchronize | hipStreamSynchronize
            (stream: RawStream) -> Status;
        query_stream = cuStreamQuery | hipStreamQuery (stream: RawStream) -> Status;
        wait_for_event = cuStreamWaitEvent | hipStreamWaitEvent
            (stream: RawStream, event: RawEvent, flags: c_uint) -> Status;
        capture_status = cuStreamIsCapturing | hipStreamIsCapturing
            (stream: RawStream, status: *mut CaptureStatus) -> Status;
        exchange_capture_mode = cuThreadExchangeStreamCaptureMode
            | hipThreadExchangeStreamCaptureMode (mode: *mut CaptureMode) -> Status;

        create_event = cuEventCreate | hipEventCreateWithFlags
            (event: *mut RawEvent, flags: c_uint) -> Status;
        destroy_event = cuEventDestroy_v2 | hipEventDestroy (event: RawEvent) -> Status;
        record_event = cuEventRecord | hipEventRecord
            (event: RawEvent, stream: RawStream) -> Status;
        synchronize_event = cuEventSynchronize | hipEventSynchronize (event: RawEvent) -> Status;
        query_event = cuEventQuery | hipEventQuery (event: RawEvent) -> Status;
        // Every driver has this one, and only new ones have the `_v2`.
        elapsed_time = cuEventElapsedTime | hipEventElapsedTime
            (milliseconds: *mut f32, start: RawEvent, end: RawEvent) -> Status;

        load_module = cuModuleLoadData | hipModuleLoadData
            (module: *mut RawModule, image: *const c_void) -> Status;
        unload_module = cuModuleUnload | hipModuleUnload (module: RawModule) -> Status;
        function = cuModuleGetFunction | hipModuleGetFunction
            (function: *mut RawFunction, module: RawModule, name: *const c_char) -> Status;
        function_attribute = cuFuncGetAttribute | hipFuncGetAttribute
            (value: *mut c_int, attribute: FunctionAttribute, function: RawFunction) -> Status;
        set_function_attribute = cuFuncSetAttribute | _
            (function: RawFunction, attribute: FunctionAttribute, value: c_int) -> Status;
        resident_blocks = cuOccupancyMaxActiveBlocksPerMultiprocessor
            | hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
            (blocks: *mut c_int, function: RawFunction, threads: c_int, shared_bytes: usize) -> Status;
        launch = cuLaunchKernel | hipModuleLaunchKernel (
            function: RawFunction,
            grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
            block_x: c_uint, block_y: c_uint, block_z: c_uint,
            shared_bytes: c_uint, stream: RawStream,
            parameters: *mut *mut c_void, extra: *mut *mut c_void
        ) -> Status;

        create_graph = cuGraphCreate | hipGraphCreate (graph: *mut RawGraph, flags: c_uint) -> Status;
        destroy_graph = cuGraphDestroy | hipGraphDestroy (graph: RawGraph) -> Status;
        instantiate_graph = cuGraphInstantiateWithFlags | hipGraphInstantiateWithFlags
            (executable: *mut RawExecutable, graph: RawGraph, flags: GraphFlags) -> Status;
        destroy_executable = cuGraphExecDestroy | hipGraphExecDestroy
            (executable: RawExecutable) -> Status;
        launch_graph = cuGraphLaunch | hipGraphLaunch
            (executable: RawExecutable, stream: RawStream) -> Status;
        add_cuda_kernel = cuGraphAddKernelNode_v2 | _ (
            node: *mut RawNode, graph: RawGraph, after: *const RawNode, count: usize,
            kernel: *const CudaKernelNode
        ) -> Status;
        set_cuda_kernel = cuGraphExecKernelNodeSetParams_v2 | _ (
            executable: RawExecutable, node: RawNode,
            kernel: *const CudaKernelNode
        ) -> Status;
        add_hip_kernel = _ | hipGraphAddKernelNode (
            node: *mut RawNode, graph: RawGraph, after: *const RawNode, count: usize,
            kernel: *const HipKernelNode
        ) -> Status;
        set_hip_kernel = _ | hipGraphExecKernelNodeSetParams (
            executable: RawExecutable, node: RawNode,
            kernel: *const HipKernelNode
        ) -> Status;
        add_cuda_fill = cuGraphAddMemsetNode | _ (
            node: *mut RawNode, graph: RawGraph, after: *const RawNode, count: usize,
            fill: *const CudaFillNode, context: RawContext
        ) -> Status;
        set_cuda_fill = cuGraphExecMemsetNodeSetParams | _ (
            executable: RawExecutable, node: RawNode,
            fill: *const CudaFillNode, context: RawContext
        ) -> Status;
        add_hip_fill = _ | hipGraphAddMemsetNode (
            node: *mut RawNode, graph: RawGraph, after: *const RawNode, count: usize,
            fill: *const HipFillNode
        ) -> Status;
        set_hip_fill = _ | hipGraphExecMemsetNodeSetParams (
            executable: RawExecutable, node: RawNode,
            fill: *const HipFillNode
        ) -> Status;
        add_cuda_copy = cuGraphAddMemcpyNode | _ (
            node: *mut RawNode, graph: RawGraph, after: *const RawNode, count: usize,
            copy: *const CudaCopyNode, context: RawContext
        ) -> Status;
        set_cuda_copy = cuGraphExecMemcpyNodeSetParams | _ (
            executable: RawExecutable, node: RawNode,
            copy: *const CudaCopyNode, context: RawContext
        ) -> Status;
        add_hip_copy = _ | hipGraphAddMemcpyNode1D (
            node: *mut RawNode, graph: RawGraph, after: *const RawNode, count: usize,
            to: DeviceAddress, from: *const c_void, bytes: usize, kind: CopyKind
        ) -> Status;
        set_hip_copy = _ | hipGraphExecMemcpyNodeSetParams1D (
            executable: RawExecutable, node: RawNode,
            to: DeviceAddress, from: *const c_void, bytes: usize, kind: CopyKind
        ) -> Status;
    }
}

constants! {
    both {
        INVALID_VALUE: Status = CUDA_ERROR_INVALID_VALUE 1 | hipErrorInvalidValue 1;
        OUT_OF_MEMORY: Status = CUDA_ERROR_OUT_OF_MEMORY 2 | hipErrorOutOfMemory 2;
        NO_DEVICE: Status = CUDA_ERROR_NO_DEVICE 100 | hipErrorNoDevice 100;
        NOT_READY: Status = CUDA_ERROR_NOT_READY 600 | hipErrorNotReady 600;
        NOT_SUPPORTED: Status = CUDA_ERROR_NOT_SUPPORTED 801 | hipErrorNotSupported 801;
        BAD_ECC: Status = CUDA_ERROR_ECC_UNCORRECTABLE 214 | hipErrorECCNotCorrectable 214;
        ILLEGAL_ADDRESS: Status = CUDA_ERROR_ILLEGAL_ADDRESS 700 | hipErrorIllegalAddress 700;
        TIMEOUT: Status = CUDA_ERROR_LAUNCH_TIMEOUT 702 | hipErrorLaunchTimeOut 702;
        DESTROYED: Status = CUDA_ERROR_CONTEXT_IS_DESTROYED 709 | hipErrorContextIsDestroyed 709;
        ASSERT: Status = CUDA_ERROR_ASSERT 710 | hipErrorAssert 710;
        LAUNCH_FAILED: Status = CUDA_ERROR_LAUNCH_FAILED 719 | hipErrorLaunchFailure 719;
        FIRST_CAPTURE_ERROR: Status = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED 900
            | hipErrorStreamCaptureUnsupported 900;
        LAST_CAPTURE_ERROR: Status = CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD 908
            | hipErrorStreamCaptureWrongThread 908;

        THREADS_PER_BLOCK: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK 1 | hipDeviceAttributeMaxThreadsPerBlock 56;
        BLOCK_X: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X 2 | hipDeviceAttributeMaxBlockDimX 26;
        BLOCK_Y: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y 3 | hipDeviceAttributeMaxBlockDimY 27;
        BLOCK_Z: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z 4 | hipDeviceAttributeMaxBlockDimZ 28;
        GRID_X: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X 5 | hipDeviceAttributeMaxGridDimX 29;
        GRID_Y: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y 6 | hipDeviceAttributeMaxGridDimY 30;
        GRID_Z: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z 7 | hipDeviceAttributeMaxGridDimZ 31;
        SHARED_BYTES: DeviceAttribute = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN 97
            | hipDeviceAttributeMaxSharedMemoryPerBlock 74;
        WARP_SIZE: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_WARP_SIZE 10 | hipDeviceAttributeWarpSize 87;
        MULTIPROCESSORS: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT 16 | hipDeviceAttributeMultiprocessorCount 63;
        THREADS_PER_MULTIPROCESSOR: DeviceAttribute =
            CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR 39
            | hipDeviceAttributeMaxThreadsPerMultiProcessor 57;
        FUNCTION_SHARED_BYTES: FunctionAttribute =
            CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES 1 | HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES 1;
        FUNCTION_LOCAL_BYTES: FunctionAttribute =
            CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES 3 | HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES 3;
        FUNCTION_REGISTERS: FunctionAttribute =
            CU_FUNC_ATTRIBUTE_NUM_REGS 4 | HIP_FUNC_ATTRIBUTE_NUM_REGS 4;
        FUNCTION_THREADS_PER_BLOCK: FunctionAttribute =
            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK 0 | HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK 0;

        HOST_MAPPED: c_uint = CU_MEMHOSTALLOC_DEVICEMAP 2 | hipHostMallocMapped 2;
        STREAM_NON_BLOCKING: c_uint = CU_STREAM_NON_BLOCKING 1 | hipStreamNonBlocking 1;
        EVENT_NO_TIMING: c_uint = CU_EVENT_DISABLE_TIMING 2 | hipEventDisableTiming 2;
        CAPTURE_RELAXED: CaptureMode =
            CU_STREAM_CAPTURE_MODE_RELAXED 2 | hipStreamCaptureModeRelaxed 2;
        NOT_CAPTURING: CaptureStatus =
            CU_STREAM_CAPTURE_STATUS_NONE 0 | hipStreamCaptureStatusNone 0;

        COPY_BY_ADDRESS: CopyKind = CU_MEMORYTYPE_UNIFIED 4 | hipMemcpyDefault 4;
        EXTRA_POINTER: usize = CU_LAUNCH_PARAM_BUFFER_POINTER 1 | HIP_LAUNCH_PARAM_BUFFER_POINTER 1;
        EXTRA_SIZE: usize = CU_LAUNCH_PARAM_BUFFER_SIZE 2 | HIP_LAUNCH_PARAM_BUFFER_SIZE 2;
        EXTRA_END: usize = CU_LAUNCH_PARAM_END 0 | HIP_LAUNCH_PARAM_END 3;
    }
    cuda {
        CUDA_ERROR_STUB_LIBRARY: Status = 34;
        CUDA_ERROR_CONTAINED: Status = 226;
        CUDA_ERROR_HARDWARE_STACK_ERROR: Status = 714;
        CUDA_ERROR_ILLEGAL_INSTRUCTION: Status = 715;
        CUDA_ERROR_MISALIGNED_ADDRESS: Status = 716;
        CUDA_ERROR_INVALID_ADDRESS_SPACE: Status = 717;
        CUDA_ERROR_INVALID_PC: Status = 718;
        CUDA_ERROR_TENSOR_MEMORY_LEAK: Status = 721;
        CUDA_ERROR_MPS_CLIENT_TERMINATED: Status = 810;
        CUDA_ERROR_EXTERNAL_DEVICE: Status = 911;

        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: DeviceAttribute = 75;
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: DeviceAttribute = 76;
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: FunctionAttribute = 8;

        CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: DeviceAttribute = 115;
        CU_MEM_ALLOCATION_TYPE_PINNED: c_int = 1;
        CU_MEM_LOCATION_TYPE_DEVICE: c_int = 1;
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: PoolAttribute = 4;
    }
}
