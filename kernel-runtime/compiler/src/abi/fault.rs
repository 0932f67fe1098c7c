//! How a panic on a GPU reaches the host. `cpp/prelude/common.hpp` declares the same structs.

use super::PrintSink;
use bytemuck::{Pod, Zeroable};

/// The room that a panic has for the values in its message.
pub const PAYLOAD_WORDS: usize = 32;

/// The hidden last parameter of every kernel.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LaunchTag {
    /// The device address of the launch's [`FaultSink`].
    pub sink: u64,
    /// The earlier launches whose panic would leave its atomics spoiled. Bit 0 stands for the sink
    /// just before its own, bit 1 for the one before that, and so on.
    pub suspects: u64,
    /// Copied into the record, so that the host can tell which kernel failed.
    pub kernel: u64,
}

/// Lives in device memory, so that a million panicking threads do not queue on the bus.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FaultSink {
    /// Zero until a thread wins the right to write the record. The upper half tells spinning
    /// threads to stop, even before that. The host resets both.
    pub claimed: u64,
    /// The device address of its [`FaultRecord`].
    pub record: u64,
    /// Only a kernel that prints knows of this part.
    pub print: PrintSink,
}

const _: () = assert!(size_of::<FaultSink>() == 56, "`rs_is_spoiled` steps by this");

impl FaultSink {
    pub fn new(record: u64) -> Self {
        Self { claimed: 0, record, print: PrintSink::default() }
    }
}

/// Lives in mapped host memory, so that success costs no copy.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FaultRecord {
    pub kernel: u64,
    /// Zero while there is no record. The rest is whole once that launch has ended.
    pub is_taken: u64,
    /// Which of the program's checks failed.
    pub site: u32,
    pub block: [u32; 3],
    pub thread: [u32; 3],
    padding: u32,
    pub payload: [u64; PAYLOAD_WORDS],
}

macro_rules! plain_data {
    ($($type:ty),*) => {$(
        // SAFETY: each is a `repr(C)` struct of integers with no padding.
        unsafe impl Zeroable for $type {}
        // SAFETY: as above.
        unsafe impl Pod for $type {}
    )*};
}
plain_data!(LaunchTag, FaultSink, FaultRecord);
