//! The structs that describe a graph's nodes. The vendors order their fields differently.

use std::ffi::{c_int, c_uint, c_void};

use super::driver::{DeviceAddress, RawContext, RawFunction};

/// Declares each struct, and lists the C name of each field for `headers` to check.
macro_rules! c_structs {
    ($($name:ident = $vendor:ident $c_name:ident {$($field:ident = $c_field:ident: $type:ty,)*})*) => {
        $(
            #[repr(C)]
            #[derive(Default)]
            pub struct $name {
                $(pub $field: $type,)*
            }
        )*

        /// A vendor, a C struct, one of its fields, and that field's offset.
        #[cfg(test)]
        pub(super) const FIELDS: &[(crate::Vendor, &str, &str, usize)] = &[$($((
            crate::Vendor::$vendor,
            stringify!($c_name),
            stringify!($c_field),
            std::mem::offset_of!($name, $field),
        ),)*)*];
    };
}

c_structs! {
    CudaKernelNode = Cuda CUDA_KERNEL_NODE_PARAMS_v2 {
        function = func: RawFunction,
        grid = gridDimX: [c_uint; 3],
        block = blockDimX: [c_uint; 3],
        shared_bytes = sharedMemBytes: c_uint,
        unpacked = kernelParams: *mut *mut c_void,
        extra = extra: *mut *mut c_void,
        library_kernel = kern: usize,
        context = ctx: RawContext,
    }
    HipKernelNode = Hip hipKernelNodeParams {
        block = blockDim: [c_uint; 3],
        extra = extra: *mut *mut c_void,
        function = func: RawFunction,
        grid = gridDim: [c_uint; 3],
        unpacked = kernelParams: *mut *mut c_void,
        shared_bytes = sharedMemBytes: c_uint,
    }
    CudaFillNode = Cuda CUDA_MEMSET_NODE_PARAMS {
        to = dst: DeviceAddress,
        pitch = pitch: usize,
        value = value: c_uint,
        value_bytes = elementSize: c_uint,
        count = width: usize,
        rows = height: usize,
    }
    HipFillNode = Hip hipMemsetParams {
        to = dst: DeviceAddress,
        value_bytes = elementSize: c_uint,
        rows = height: usize,
        pitch = pitch: usize,
        value = value: c_uint,
        count = width: usize,
    }
    CudaCopyNode = Cuda CUDA_MEMCPY3D {
        from_corner = srcXInBytes: [usize; 4],
        from_kind = srcMemoryType: c_int,
        from_host = srcHost: usize,
        from = srcDevice: DeviceAddress,
        from_layout = srcArray: [usize; 4],
        to_corner = dstXInBytes: [usize; 4],
        to_kind = dstMemoryType: c_int,
        to_host = dstHost: usize,
        to = dstDevice: DeviceAddress,
        to_layout = dstArray: [usize; 4],
        bytes = WidthInBytes: usize,
        rows = Height: usize,
        layers = Depth: usize,
    }
}
