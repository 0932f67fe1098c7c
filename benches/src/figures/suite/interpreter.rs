//! Makes the do-nothing driver run each launch in the interpreter of machine code.
//!
//! So what is counted is the very cubin that a launch picks, on the arguments that it passes.

use std::collections::HashMap;
use std::ffi::c_void;
use std::slice;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use benches::Result;
use sass::{Global, Kernel, Launch, Trace};

const MEMORY_BYTES: usize = 1 << 28;
const ALIGNMENT: u64 = 256;

pub struct Run {
    pub kernel: Arc<Kernel>,
    pub trace: Trace,
}

/// `struct Hooks` of `null_driver.c`.
#[repr(C)]
struct Hooks {
    allocate: extern "C" fn(u64) -> u64,
    load: unsafe extern "C" fn(*const u8) -> u64,
    launch: unsafe extern "C" fn(u64, &[u32; 7], *const *const u8, *const *const c_void),
}

struct Machine {
    /// The address of its memory, which is never freed or used twice.
    start: u64,
    used: u64,
    cubins: Vec<Vec<u8>>,
    kernels: HashMap<Vec<u8>, Arc<Kernel>>,
    last: Option<sass::Result<Run>>,
}

fn machine() -> MutexGuard<'static, Machine> {
    static MACHINE: LazyLock<Mutex<Machine>> = LazyLock::new(|| {
        let start = vec![0_u8; MEMORY_BYTES].leak().as_mut_ptr().expose_provenance() as u64;
        Mutex::new(Machine {
            start,
            used: 0,
            cubins: Vec::new(),
            kernels: HashMap::new(),
            last: None,
        })
    });
    MACHINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call it before anything uses the driver.
pub fn attach() -> Result {
    static HOOKS: Hooks = Hooks { allocate, load, launch };
    let driver = Box::leak(Box::new(crate::null_driver::open()?));
    // SAFETY: that is the variable's type, and no other thread has reached the driver.
    unsafe { driver.get::<*mut *const Hooks>(b"null_driver_hooks")?.write(&HOOKS) };
    Ok(())
}

/// What the latest launch did.
pub fn take_run() -> Result<Run> {
    Ok(machine().last.take().ok_or("no launch reached the driver")??)
}

extern "C" fn allocate(bytes: u64) -> u64 {
    let mut machine = machine();
    let address = (machine.start + machine.used).next_multiple_of(ALIGNMENT);
    machine.used = address + bytes - machine.start;
    assert!(machine.used <= MEMORY_BYTES as u64, "the interpreter's memory is used up");
    address
}

/// # Safety
/// `image` is a whole ELF file, which ends with one of its two tables of headers.
unsafe extern "C" fn load(image: *const u8) -> u64 {
    // SAFETY: these are `e_phoff` or `e_shoff`, and the size and count of that table's entries.
    let end = |offset: usize, entries: usize| unsafe {
        let [size, count] = image.add(entries).cast::<[u16; 2]>().read_unaligned();
        image.add(offset).cast::<usize>().read_unaligned() + usize::from(size) * usize::from(count)
    };
    let mut machine = machine();
    // SAFETY: the file is that long.
    machine
        .cubins
        .push(unsafe { slice::from_raw_parts(image, end(32, 54).max(end(40, 58))) }.to_vec());
    machine.cubins.len() as u64
}

/// # Safety
/// The parameters are passed in either of `cuLaunchKernel`'s two ways.
unsafe extern "C" fn launch(
    module: u64,
    shape: &[u32; 7],
    each: *const *const u8,
    extra: *const *const c_void,
) {
    let mut machine = machine();
    let run = machine.kernel(module).and_then(|kernel| {
        let mut parameters = Vec::new();
        for (number, range) in kernel.parameters.iter().enumerate() {
            parameters.resize(range.start, 0);
            // SAFETY: `each` has a pointer for each parameter, or the second of `extra` has them all.
            parameters.extend(unsafe {
                let at = if each.is_null() {
                    extra.add(1).read().cast::<u8>().add(range.start)
                } else {
                    each.add(number).read()
                };
                slice::from_raw_parts(at, range.len())
            });
        }
        let [gx, gy, gz, bx, by, bz, shared_bytes] = *shape;
        let launch = Launch {
            grid: [gx, gy, gz],
            block: [bx, by, bz],
            shared_bytes,
            parameters: &parameters,
        };
        let memory = std::ptr::with_exposed_provenance_mut(machine.start as usize);
        // SAFETY: the memory was leaked, and only the driver's calls on this thread touch it.
        let bytes = unsafe { slice::from_raw_parts_mut(memory, machine.used as usize) };
        let trace = sass::run(&kernel, &launch, &mut Global { start: machine.start, bytes })?;
        Ok(Run { kernel, trace })
    });
    machine.last = Some(run);
}

impl Machine {
    /// Disassembling is slow, and variants often have the same code.
    fn kernel(&mut self, module: u64) -> sass::Result<Arc<Kernel>> {
        let cubin = &self.cubins[module as usize - 1];
        if !self.kernels.contains_key(cubin) {
            self.kernels.insert(cubin.clone(), Arc::new(Kernel::disassemble(cubin)?));
        }
        Ok(self.kernels[cubin].clone())
    }
}
