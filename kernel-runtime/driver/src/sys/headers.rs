//! Turns the tables into `static_assert`s, and compiles them against the vendors' real headers.

use std::mem::offset_of;
use std::process::Command;

use super::PerVendor;
use super::comgr::ComgrApi;
use super::compiler::CompilerApi;
use super::driver::*;
use super::nodes::*;
use super::table::SymbolRow;
use crate::Vendor::{self, Cuda, Hip};
use crate::toolchain;

/// Names that a table uses: the Rust type's size, and the C type that it stands for.
macro_rules! c_types {
    ($($rust:ty = $cuda:literal | $hip:literal,)*) => {
        &[$((stringify!($rust), size_of::<$rust>(), PerVendor([$cuda, $hip]))),*]
    };
}

const TYPES: &[(&str, usize, PerVendor<&str>)] = {
    use super::{Status, compiler::RawProgram};
    use std::ffi::{c_char, c_int, c_uint};
    c_types! {
        u8 = "unsigned char" | "unsigned char",
        u16 = "unsigned short" | "unsigned short",
        f32 = "float" | "float",
        FillWord = "unsigned" | "int",
        usize = "size_t" | "size_t",
        c_char = "char" | "char",
        c_int = "int" | "int",
        c_uint = "unsigned" | "unsigned",
        Status = "Status" | "Status",
        RawContext = "CUcontext" | "hipCtx_t",
        RawStream = "CUstream" | "hipStream_t",
        RawEvent = "CUevent" | "hipEvent_t",
        CaptureMode = "CUstreamCaptureMode" | "hipStreamCaptureMode",
        CaptureStatus = "CUstreamCaptureStatus" | "hipStreamCaptureStatus",
        RawPool = "CUmemoryPool" | "",
        PoolAttribute = "CUmemPool_attribute" | "",
        PoolProperties = "CUmemPoolProps" | "",
        RawModule = "CUmodule" | "hipModule_t",
        RawFunction = "CUfunction" | "hipFunction_t",
        RawDevice = "CUdevice" | "hipDevice_t",
        RawGraph = "CUgraph" | "hipGraph_t",
        RawNode = "CUgraphNode" | "hipGraphNode_t",
        RawExecutable = "CUgraphExec" | "hipGraphExec_t",
        GraphFlags = "unsigned long long" | "unsigned long long",
        CopyKind = "" | "hipMemcpyKind",
        CudaKernelNode = "CUDA_KERNEL_NODE_PARAMS_v2" | "",
        CudaFillNode = "CUDA_MEMSET_NODE_PARAMS" | "",
        CudaCopyNode = "CUDA_MEMCPY3D" | "",
        HipKernelNode = "" | "hipKernelNodeParams",
        HipFillNode = "" | "hipMemsetParams",
        RawProgram = "nvrtcProgram" | "hiprtcProgram",
        DeviceAddress = "CUdeviceptr" | "hipDeviceptr_t",
        DeviceAttribute = "CUdevice_attribute" | "hipDeviceAttribute_t",
        FunctionAttribute = "CUfunction_attribute" | "hipFunction_attribute",
        HipProperties = "" | "hipDeviceProp_tR0600",
    }
};

const PREAMBLE: &str = r#"
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#define TEXT(name) #name
#define EXPANDED(name) std::string_view(TEXT(name))

// Older releases of hiprtc.h leave out this `const`.
template <class T> struct Plain { using type = T; };
template <> struct Plain<const char* const*> { using type = const char**; };
template <class R, class... A> auto plain(R (*)(A...)) -> R (*)(typename Plain<A>::type...);
template <class A, class B> constexpr bool same = std::is_same_v<decltype(plain(A{})), decltype(plain(B{}))>;
"#;

/// One header, and the assertions to compile after it.
struct Check {
    vendor: Vendor,
    source: String,
}

impl Check {
    fn new(vendor: Vendor, header: &str, status: &str) -> Self {
        let source = format!("#include <{header}>\n{PREAMBLE}using Status = {status};\n");
        Self { vendor, source }
    }

    fn assert(&mut self, condition: &str) {
        self.source += &format!("static_assert({condition}, {condition:?});\n");
    }

    fn c_type(&mut self, rust: &str) -> String {
        if let Some(target) = rust.strip_prefix("*mut ") {
            return format!("{}*", self.c_type(target));
        }
        if let Some(target) = rust.strip_prefix("*const ") {
            return format!("{} const*", self.c_type(target));
        }
        if rust == "c_void" {
            return "void".into();
        }
        let (_, size, names) = TYPES.iter().find(|(name, ..)| *name == rust).expect(rust);
        self.assert(&format!("sizeof({}) == {size}", names[self.vendor]));
        names[self.vendor].into()
    }

    fn symbols(mut self, rows: &[SymbolRow]) -> Self {
        for row in rows {
            let Some(name) = row.names[self.vendor] else { continue };
            let parameters: Vec<_> = row.parameters.iter().map(|rust| self.c_type(rust)).collect();
            let ours = format!("{} (*)({})", self.c_type(row.returns), parameters.join(", "));
            self.assert(&format!("same<decltype(&{name}), {ours}>"));
            // New headers map it to a version that old drivers lack, with the same signature.
            if name != "cuEventElapsedTime" {
                self.assert(&format!("EXPANDED({name}) == \"{name}\""));
            }
            if let Some(unversioned) = name.strip_suffix("_v2") {
                self.assert(&format!("EXPANDED({unversioned}) == \"{name}\""));
            }
        }
        self
    }

    fn node_fields(mut self) -> Self {
        for &(vendor, c_struct, field, offset) in FIELDS {
            if vendor == self.vendor {
                self.assert(&format!("offsetof({c_struct}, {field}) == {offset}"));
            }
        }
        self
    }

    fn constants(mut self, constants: &[(&str, i64)]) -> Self {
        for (name, value) in constants {
            // Some are pointers, which a `static_assert` cannot compare.
            self.source += &format!(
                "[[gnu::error(\"static assertion failed: {name} == {value}\")]] void wrong_{name}();
                void check_{name}() {{ if ((intptr_t){name} != {value}) wrong_{name}(); }}\n"
            );
        }
        self
    }

    /// The compiler's complaints, if it has any.
    fn against(&self, include: &str) -> Result<(), String> {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("tables.cpp");
        std::fs::write(&file, &self.source).unwrap();
        let mut compiler = Command::new("g++");
        compiler.args(["-std=c++17", "-S", "-o", "-", "-w", "-D__HIP_PLATFORM_AMD__"]);
        compiler.args(["-D__HIP_DISABLE_CPP_FUNCTIONS__", "-I"]).arg(toolchain(include));
        let output = compiler.arg(file).output().expect("g++ on PATH");
        let complaints = String::from_utf8_lossy(&output.stderr);
        if output.status.success() { Ok(()) } else { Err(complaints.into_owned()) }
    }

    fn holds_in(&self, include: &str) {
        self.against(include).unwrap_or_else(|complaints| panic!("{include}:\n{complaints}"));
    }
}

const CUDA_13: &str = "cuda-13/nvidia/cu13/include";

fn cuda_h() -> Check {
    Check::new(Cuda, "cuda.h", "CUresult")
}

#[test]
#[ignore = "needs the toolchains"]
fn the_cuda_driver_table_matches_cuda_12_and_13() {
    let mut check = cuda_h().symbols(DriverApi::ROWS).node_fields();
    let offset = offset_of!(PoolProperties, location);
    check.assert(&format!("offsetof(CUmemPoolProps, location) == {offset}"));
    check.holds_in("cuda-12/nvidia/cuda_runtime/include");
    check.constants(CONSTANTS[Cuda]).holds_in(CUDA_13);
}

#[test]
#[ignore = "needs the toolchains"]
fn the_nvrtc_table_matches_cuda_12_and_13() {
    let check = Check::new(Cuda, "nvrtc.h", "nvrtcResult").symbols(CompilerApi::ROWS);
    check.holds_in("cuda-12.0/nvidia/cuda_nvrtc/include");
    check.holds_in(CUDA_13);
}

#[test]
#[ignore = "needs the toolchains"]
fn the_hip_runtime_table_matches_rocm_7() {
    let check = Check::new(Hip, "hip/hip_runtime_api.h", "hipError_t");
    let mut check = check.symbols(DriverApi::ROWS).node_fields().constants(CONSTANTS[Hip]);
    let offset = offset_of!(HipProperties, gcn_arch_name);
    check.assert(&format!("offsetof(hipDeviceProp_tR0600, gcnArchName) == {offset}"));
    check.assert(&format!("alignof(hipDeviceProp_tR0600) == {}", align_of::<HipProperties>()));
    check.holds_in("rocm-7-headers/include");
}

#[test]
#[ignore = "needs the toolchains"]
fn the_hiprtc_tables_match_their_headers() {
    let hiprtc = Check::new(Hip, "hip/hiprtc.h", "hiprtcResult");
    hiprtc.symbols(CompilerApi::ROWS).holds_in("hiprtc-headers/include");
    let comgr = Check::new(Hip, "amd_comgr/amd_comgr.h", "amd_comgr_status_t");
    comgr.symbols(ComgrApi::ROWS).holds_in("rocm-6/include");
}

#[test]
#[ignore = "needs the toolchains"]
fn rocm_6_exports_every_hip_symbol() {
    for (file, rows) in
        [("libamdhip64.so.6", DriverApi::ROWS), ("libhiprtc.so.6", CompilerApi::ROWS)]
    {
        let mut nm = Command::new("nm");
        nm.args(["--dynamic", "--defined-only"]).arg(toolchain("rocm-6/lib").join(file));
        let listing = String::from_utf8(nm.output().unwrap().stdout).unwrap();
        for name in rows.iter().filter_map(|row| row.names[Hip]) {
            assert!(
                listing.split([' ', '@', '\n']).any(|word| word == name),
                "no {name} in {file}"
            );
        }
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn a_wrong_name_type_or_constant_is_caught() {
    let row = |name, parameters| {
        [SymbolRow { names: PerVendor([Some(name), None]), parameters, returns: "Status" }]
    };
    cuda_h().symbols(&row("cuMemFree_v2", &["DeviceAddress"])).holds_in(CUDA_13);
    for wrong in [
        cuda_h().symbols(&row("cuMemFree", &["DeviceAddress"])),
        cuda_h().symbols(&row("cuMemFree_v2", &["c_uint"])),
        cuda_h().symbols(&row("cuCtxCreate_v2", &["*mut RawContext", "c_uint", "RawDevice"])),
        cuda_h().constants(&[("CU_DEVICE_ATTRIBUTE_WARP_SIZE", 87)]),
        cuda_h().constants(&[("CU_LAUNCH_PARAM_END", 3)]),
    ] {
        let complaints = wrong.against(CUDA_13).expect_err(&wrong.source);
        assert!(complaints.contains("static assertion failed"), "{complaints}");
    }
}
