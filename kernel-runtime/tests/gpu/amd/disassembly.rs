//! AMD's machine code as text, from the code object manager beside hipRTC.

use kernel_runtime::Kernel;
use std::ffi::{CStr, CString, c_char, c_int};
use std::path::Path;

/// One of each family: waves of 32 lanes, and of 64.
const ARCHS: [&str; 2] = ["gfx1100", "gfx942"];

pub struct Instruction {
    pub address: u64,
    pub text: String,
    /// Where it may branch to.
    pub target: Option<u64>,
}

pub struct Listing {
    /// The kernel and the architecture.
    pub name: String,
    pub instructions: Vec<Instruction>,
}

impl Listing {
    pub fn mentions(&self, part: &str) -> bool {
        self.instructions.iter().any(|it| it.text.contains(part))
    }
}

pub fn listings(kernel: Kernel) -> [Listing; 2] {
    ARCHS.map(|arch| {
        let code = kernel.compile(arch).unwrap_or_else(|error| panic!("{error}"));
        let instructions = disassemble(text_section(code.binary()), arch);
        Listing { name: format!("{} on {arch}", kernel.name()), instructions }
    })
}

fn text_section(elf: &[u8]) -> &[u8] {
    const IS_EXECUTABLE: usize = 4;
    let number = |at: usize, len| elf[at..][..len].iter().rfold(0, |n, &b| n << 8 | usize::from(b));
    let mut headers = (0..number(60, 2)).map(|index| number(40, 8) + 64 * index);
    let header = headers.find(|header| number(header + 8, 8) & IS_EXECUTABLE != 0).unwrap();
    &elf[number(header + 24, 8)..][..number(header + 32, 8)]
}

struct Cursor<'a> {
    code: &'a [u8],
    current: Instruction,
}

unsafe extern "C" fn read(from: u64, to: *mut u8, most: u64, cursor: &mut Cursor) -> u64 {
    let rest = &cursor.code[from as usize..];
    let len = rest.len().min(most as usize);
    // SAFETY: the caller has room for `most` bytes.
    unsafe { to.copy_from(rest.as_ptr(), len) };
    len as u64
}

unsafe extern "C" fn note_text(text: *const c_char, cursor: &mut Cursor) {
    // SAFETY: the caller passes a string.
    cursor.current.text = unsafe { CStr::from_ptr(text) }.to_string_lossy().trim().into();
}

extern "C" fn note_target(target: u64, cursor: &mut Cursor) {
    cursor.current.target = Some(target);
}

type Create =
    unsafe extern "C" fn(*const c_char, *const (), *const (), *const (), &mut u64) -> c_int;
type Next = unsafe extern "C" fn(u64, u64, &mut Cursor, &mut u64) -> c_int;
type Destroy = unsafe extern "C" fn(u64) -> c_int;

fn disassemble(code: &[u8], arch: &str) -> Vec<Instruction> {
    let hiprtc = std::env::var("GPU_KERNEL_HIPRTC").expect("run this under scripts/toolchains");
    let isa = CString::new(format!("amdgcn-amd-amdhsa--{arch}")).unwrap();
    let (mut all, mut handle, mut address) = (Vec::new(), 0, 0);
    // SAFETY: the types are those of `amd_comgr.h`, and each callback is given the cursor.
    unsafe {
        let path = Path::new(&hiprtc).with_file_name("libamd_comgr.so.2");
        // It ends the process if it is loaded for a second time.
        let comgr = Box::leak(Box::new(libloading::Library::new(path).unwrap()));
        let create = comgr.get::<Create>(b"amd_comgr_create_disassembly_info").unwrap();
        let next = comgr.get::<Next>(b"amd_comgr_disassemble_instruction").unwrap();
        let destroy = comgr.get::<Destroy>(b"amd_comgr_destroy_disassembly_info").unwrap();
        assert_eq!(
            create(isa.as_ptr(), read as _, note_text as _, note_target as _, &mut handle),
            0
        );
        while address < code.len() as u64 {
            let current = Instruction { address, text: String::new(), target: None };
            let (mut cursor, mut size) = (Cursor { code, current }, 0);
            assert_eq!(next(handle, address, &mut cursor, &mut size), 0, "at {address:#x}");
            all.push(cursor.current);
            address += size;
        }
        assert_eq!(destroy(handle), 0);
    }
    all
}
