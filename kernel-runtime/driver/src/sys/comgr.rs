//! AMD's code object manager (`amd_comgr.h`), which does hipRTC's compiling.

use std::ffi::c_char;

use super::Status;

symbols! {
    /// The functions that list the architectures that hipRTC knows.
    ComgrApi {
        isa_count = _ | amd_comgr_get_isa_count (count: *mut usize) -> Status;
        isa_name = _ | amd_comgr_get_isa_name (index: usize, name: *mut *const c_char) -> Status;
    }
}
