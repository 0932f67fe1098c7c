//! Calls the shared library as a C program would.

use std::ffi::CString;
use std::process::Output;
use std::sync::LazyLock;

use kernel_emulator::{Emulator, Vendor, library_path};
use libloading::Library;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| open(&library_path()));

pub fn open(path: &std::path::Path) -> Library {
    // SAFETY: loading the emulator runs no code of its own.
    unsafe { Library::new(path) }.unwrap()
}

/// Every parameter is an integer or a pointer, and the C ABIs of Linux ignore surplus ones.
pub fn call_in(library: &Library, symbol: &str, arguments: &[u64]) -> i32 {
    type Any = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64) -> i32;
    let [a, b, c, d, e, f, g, h, i, j, k] =
        std::array::from_fn(|at| arguments.get(at).copied().unwrap_or(0));
    // SAFETY: each test passes what the vendor's header asks for.
    unsafe { library.get::<Any>(symbol.as_bytes()).unwrap()(a, b, c, d, e, f, g, h, i, j, k) }
}

pub fn call(symbol: &str, arguments: &[u64]) -> i32 {
    call_in(&LIBRARY, symbol, arguments)
}

#[track_caller]
pub fn ok(symbol: &str, arguments: &[u64]) {
    assert_eq!(call(symbol, arguments), 0, "{symbol}");
}

/// The result of a function whose first parameter receives it.
pub fn try_get(symbol: &str, arguments: &[u64]) -> Result<u64, i32> {
    let mut result = 0_u64;
    match call(symbol, &[&[&raw mut result as u64], arguments].concat()) {
        0 => Ok(result),
        code => Err(code),
    }
}

#[track_caller]
pub fn get(symbol: &str, arguments: &[u64]) -> u64 {
    try_get(symbol, arguments).expect(symbol)
}

pub fn at<T: ?Sized>(value: &T) -> u64 {
    std::ptr::from_ref(value).cast::<u8>() as u64
}

pub fn use_device(ordinal: u64) {
    ok("cuInit", &[0]);
    ok("cuCtxSetCurrent", &[get("cuDevicePrimaryCtxRetain", &[ordinal])]);
}

/// Runs the body in a process of its own, with a current CUDA context.
#[track_caller]
pub fn on_cuda(body: impl FnOnce()) -> Option<Output> {
    on(Emulator::cuda(), body)
}

#[track_caller]
pub fn on(emulator: Emulator, body: impl FnOnce()) -> Option<Output> {
    emulator.isolate(|| {
        use_device(0);
        body();
    })
}

pub fn allocate(bytes: u64) -> u64 {
    get("cuMemAlloc_v2", &[bytes])
}

pub fn read<const N: usize>(address: u64) -> [u32; N] {
    let mut words = [0; N];
    ok("cuMemcpyDtoH_v2", &[words.as_mut_ptr() as u64, address, 4 * N as u64]);
    words
}

/// An image, or the status and the log.
pub fn compile(vendor: Vendor, source: &str, options: &[&str]) -> Result<Vec<u8>, (i32, String)> {
    let (rtc, output) = match vendor {
        Vendor::Cuda if options.iter().any(|option| option.contains("compute_")) => {
            ("nvrtc", "PTX")
        }
        Vendor::Cuda => ("nvrtc", "CUBIN"),
        Vendor::Hip => ("hiprtc", "Code"),
    };
    let source = CString::new(source).unwrap();
    let mut program = get(&format!("{rtc}CreateProgram"), &[at(&*source), at(c"test.cu")]);
    let options: Vec<_> = options.iter().map(|&option| CString::new(option).unwrap()).collect();
    let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    let arguments = [program, pointers.len() as u64, at(&*pointers)];
    let status = call(&format!("{rtc}CompileProgram"), &arguments);
    let part = if status == 0 { output } else { "ProgramLog" };
    let mut size = 0;
    ok(&format!("{rtc}Get{part}Size"), &[program, &raw mut size as u64]);
    let mut bytes = vec![0_u8; size];
    ok(&format!("{rtc}Get{part}"), &[program, bytes.as_mut_ptr() as u64]);
    ok(&format!("{rtc}DestroyProgram"), &[&raw mut program as u64]);
    if status == 0 { Ok(bytes) } else { Err((status, String::from_utf8(bytes).unwrap())) }
}

/// Loads the CUDA kernel `k`, given its parameters and body.
pub fn kernel(rest: &str) -> u64 {
    let source = format!("extern \"C\" __global__ void k{rest}");
    let image = compile(Vendor::Cuda, &source, &["-arch=sm_90"]).unwrap();
    get("cuModuleGetFunction", &[get("cuModuleLoadData", &[at(&*image)]), at(c"k")])
}

/// Launches a kernel whose parameters are all eight bytes wide.
pub fn launch(function: u64, grid: u64, block: u64, stream: u64, arguments: &[u64]) -> i32 {
    let pointers: Vec<_> = arguments.iter().map(at).collect();
    call("cuLaunchKernel", &[function, grid, 1, 1, block, 1, 1, 0, stream, at(&*pointers)])
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
