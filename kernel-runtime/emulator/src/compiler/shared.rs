//! Shared memory, which is a module's thread-local storage: the dynamic part, then the variables.

use crate::Vendor;

/// More than any GPU has, so that a margin follows the largest request.
pub(crate) const DYNAMIC_ROOM: u32 = 232 * 1024;

/// The most that `__shared__` variables may take.
pub(crate) fn static_limit(vendor: Vendor) -> u32 {
    vendor.pick(48, 64) * 1024
}

/// The source in the host's terms, where Clang's attribute and PTX's register mean nothing.
pub(super) fn respell(source: &str) -> String {
    source.replace("__attribute__((shared))", "thread_local").replace(
        r#"asm("mov.u32 %0, %%dynamic_smem_size;" : "=r""#,
        "(__emulator::read_shared_bytes",
    )
}

/// The arrays of no stated length that are declared `extern`.
pub(super) fn dynamic_names(source: &str) -> Vec<&str> {
    let declarations = source.split("extern ").skip(1);
    let heads = declarations.filter_map(|rest| rest.split([';', '{']).next()?.split_once("[]"));
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let mut names: Vec<_> = heads.filter_map(|(head, _)| head.rsplit(is_gap).next()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Defines the dynamic part under each of its names. It must come before any variable.
pub(super) fn dynamic_definition(names: &[&str]) -> String {
    let labels = names.iter().chain(&["__emulator_shared"]);
    let labels: String =
        labels.map(|name| format!(".globl {name}; .hidden {name}; {name}: ")).collect();
    format!(
        "asm(\".pushsection .tbss, \\\"awT\\\", %nobits; .balign 1024; {labels}.zero {DYNAMIC_ROOM}; \
         .popsection\");\n#define __EMULATOR_USES_DYNAMIC {}\n",
        !names.is_empty()
    )
}

/// The size of the `__shared__` variables of all of a module's kernels.
pub(crate) fn static_bytes(object: &[u8]) -> u32 {
    let number = |at: usize, len: usize| {
        object[at..][..len].iter().rfold(0, |number, &byte| number << 8 | usize::from(byte))
    };
    // The offsets of `e_phoff`, `e_phentsize` and `e_phnum`, then of `p_memsz`.
    let mut headers = (0..number(56, 2)).map(|index| number(32, 8) + index * number(54, 2));
    let storage = headers.find(|&at| number(at, 4) == libc::PT_TLS as usize);
    storage.map_or(0, |at| number(at + 40, 8) as u32 - DYNAMIC_ROOM)
}
