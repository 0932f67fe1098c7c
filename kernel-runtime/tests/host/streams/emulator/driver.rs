//! Direct calls to the driver, as another library makes them.

use kernel_emulator::library_path;

pub fn try_call(symbol: &str, arguments: &[u64]) -> i32 {
    type Any = unsafe extern "C" fn(u64, u64, u64, u64) -> i32;
    let [a, b, c, d] = std::array::from_fn(|at| arguments.get(at).copied().unwrap_or(0));
    // SAFETY: the library is loaded already. Each caller passes what the header asks for, which is
    // integers and pointers, and Linux's ABIs ignore surplus ones.
    unsafe {
        let library = libloading::Library::new(library_path()).unwrap();
        library.get::<Any>(symbol.as_bytes()).unwrap()(a, b, c, d)
    }
}

#[track_caller]
pub fn call(symbol: &str, arguments: &[u64]) {
    assert_eq!(try_call(symbol, arguments), 0, "{symbol}");
}

#[track_caller]
pub fn create(symbol: &str, argument: u64) -> u64 {
    let mut created = 0_u64;
    call(symbol, &[&raw mut created as u64, argument]);
    created
}

/// The name of a symbol for the best device's vendor.
pub fn symbol(cuda: &'static str, hip: &'static str) -> &'static str {
    if crate::common::device().backend() == kernel_runtime::Backend::Cuda { cuda } else { hip }
}

/// Another library's stream, with these flags.
pub fn their_stream(flags: u64) -> u64 {
    crate::common::device().make_current().unwrap();
    create(symbol("cuStreamCreate", "hipStreamCreateWithFlags"), flags)
}

/// For a stream that is never destroyed.
pub fn borrow(raw: u64) -> kernel_runtime::Result<kernel_runtime::Stream> {
    let raw = std::ptr::without_provenance_mut(raw as usize);
    // SAFETY: it is the best device's, and stays alive. No test launches on it during a capture.
    unsafe { kernel_runtime::Stream::from_raw(&crate::common::device(), raw) }
}
