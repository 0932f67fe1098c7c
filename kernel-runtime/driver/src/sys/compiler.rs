//! NVRTC (`nvrtc.h`) and hipRTC (`hiprtc.h`).

use std::ffi::{c_char, c_int};

use super::Status;

pub type RawProgram = usize;

symbols! {
    /// The functions of a run-time compiler.
    CompilerApi {
        version = nvrtcVersion | _ (major: *mut c_int, minor: *mut c_int) -> Status;
        arch_count = nvrtcGetNumSupportedArchs | _ (count: *mut c_int) -> Status;
        archs = nvrtcGetSupportedArchs | _ (archs: *mut c_int) -> Status;
        error_name = nvrtcGetErrorString | hiprtcGetErrorString (error: Status) -> *const c_char;

        create_program = nvrtcCreateProgram | hiprtcCreateProgram (
            program: *mut RawProgram, source: *const c_char, name: *const c_char,
            header_count: c_int, headers: *const *const c_char, header_names: *const *const c_char
        ) -> Status;
        destroy_program = nvrtcDestroyProgram | hiprtcDestroyProgram
            (program: *mut RawProgram) -> Status;
        compile = nvrtcCompileProgram | hiprtcCompileProgram
            (program: RawProgram, option_count: c_int, options: *const *const c_char) -> Status;

        log_size = nvrtcGetProgramLogSize | hiprtcGetProgramLogSize
            (program: RawProgram, bytes: *mut usize) -> Status;
        log = nvrtcGetProgramLog | hiprtcGetProgramLog
            (program: RawProgram, log: *mut c_char) -> Status;
        code_size = nvrtcGetCUBINSize | hiprtcGetCodeSize
            (program: RawProgram, bytes: *mut usize) -> Status;
        code = nvrtcGetCUBIN | hiprtcGetCode (program: RawProgram, code: *mut c_char) -> Status;
        ptx_size = nvrtcGetPTXSize | _ (program: RawProgram, bytes: *mut usize) -> Status;
        ptx = nvrtcGetPTX | _ (program: RawProgram, ptx: *mut c_char) -> Status;
    }
}
