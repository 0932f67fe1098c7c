//! The real compilers, with our options.

use std::process::Command;

use super::{Arch, Compiler, Output, program};
use crate::search::Found;
use crate::{Vendor, toolchain};

const NVRTC_13_0: &str = "cuda-13/nvidia/cu13/lib/libnvrtc.so.13";
const NVRTC_12_9: &str = "cuda-12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
const NVRTC_12_0: &str = "cuda-12.0/nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
const HIPRTC_6: &str = "rocm-6/lib/libhiprtc.so.6";

const EM_CUDA: u8 = 190;
const EM_AMDGPU: u8 = 224;

fn open(library: &str) -> Compiler {
    let vendor = if library == HIPRTC_6 { Vendor::Hip } else { Vendor::Cuda };
    let path = toolchain(library);
    // SAFETY: it is one of the pinned compilers.
    let library = unsafe { libloading::Library::new(&path) }.unwrap();
    Compiler::open(vendor, Found { library, path }).unwrap()
}

fn arch(name: &str) -> Arch {
    name.parse().unwrap()
}

fn kernel(body: &str) -> String {
    let head = "extern \"C\" __attribute__((global)) void entry(float* x)";
    format!("{head} {{\n#line 4711 \"src/lookup.rs\"\n{body}\n}}\n")
}

fn machine_code(compiler: &Compiler, name: &str, body: &str) -> Result<Vec<u8>, String> {
    let output = compiler.output_for(&arch(name), None)?;
    program::compile(compiler, &output, &kernel(body), "entry").map(|image| image.code)
}

fn inspect(command: &[&str], code: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, code).unwrap();
    let output = Command::new(command[0]).args(&command[1..]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs the toolchains"]
fn every_compiler_gives_machine_code_with_rust_lines() {
    for (library, name, machine) in [
        (NVRTC_13_0, "sm_90", EM_CUDA),
        (NVRTC_13_0, "sm_90a", EM_CUDA),
        (NVRTC_13_0, "sm_120", EM_CUDA),
        (NVRTC_12_9, "sm_75", EM_CUDA),
        (NVRTC_12_0, "sm_90", EM_CUDA),
        (HIPRTC_6, "gfx90a", EM_AMDGPU),
        (HIPRTC_6, "gfx942", EM_AMDGPU),
        (HIPRTC_6, "gfx1100", EM_AMDGPU),
    ] {
        let body = "x[0] = (float)(long long)((__int128)(long long)x[1] * (long long)x[2] >> 64);";
        let code = machine_code(&open(library), name, body).unwrap();
        assert_eq!((&code[..4], code[18]), (&b"\x7fELF"[..], machine), "{library} for {name}");
        let lines = match machine {
            EM_CUDA => inspect(&["nvdisasm", "--print-line-info"], &code),
            _ => inspect(&["readelf", "--debug-dump=decodedline"], &code),
        };
        let ours = |line: &str| line.contains("lookup.rs") && line.contains("4711");
        assert!(lines.lines().any(ours), "{library} for {name}: {lines}");
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn nvrtc_keeps_floats_exact() {
    let source = kernel("x[0] = x[1] * x[2] + x[3]; x[4] = x[5] / sqrtf(x[6]);");
    for library in [NVRTC_13_0, NVRTC_12_9, NVRTC_12_0] {
        let ptx =
            program::compile(&open(library), &Output::Ptx(80), &source, "entry").unwrap().code;
        assert_eq!(ptx.last(), Some(&0), "the driver reads PTX up to a NUL");
        let ptx = String::from_utf8(ptx).unwrap();
        for exact in ["mul.rn.f32", "add.rn.f32", "div.rn.f32", "sqrt.rn.f32", ".target sm_80"] {
            assert!(ptx.contains(exact), "no {exact} from {library}: {ptx}");
        }
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn hiprtc_does_not_fuse() {
    let hiprtc = open(HIPRTC_6);
    let instructions = |body| {
        inspect(&["readelf", "--hex-dump=.text"], &machine_code(&hiprtc, "gfx90a", body).unwrap())
    };
    let plain = instructions("x[0] = x[1] * x[2] + x[3];");
    let with = |mode| format!("\n#pragma clang fp contract({mode})\nx[0] = x[1] * x[2] + x[3];");
    let (apart, fused) = (with("off"), with("fast"));
    assert_eq!(plain, instructions(&apart));
    assert_ne!(plain, instructions(&fused));
}

#[test]
#[ignore = "needs the toolchains"]
fn each_float_mode_changes_hiprtcs_code() {
    let (hiprtc, body) = (open(HIPRTC_6), kernel("x[0] = (x[1] * x[2] + x[3]) / x[4];"));
    let output = hiprtc.output_for(&arch("gfx90a"), None).unwrap();
    let [strict, fused, fast] =
        [(false, false), (true, false), (false, true)].map(|(fuse, fast_math)| {
            let source = super::Mode { fuse, fast_math, ..Default::default() }.line() + &body;
            let code = program::compile(&hiprtc, &output, &source, "entry").unwrap().code;
            inspect(&["readelf", "--hex-dump=.text"], &code)
        });
    assert!(strict != fused && fused != fast && fast != strict);
}

#[test]
#[ignore = "needs the toolchains"]
fn hiprtc_survives_every_architecture_that_it_lists() {
    let hiprtc = open(HIPRTC_6);
    let super::Release::Hiprtc(listed) = &hiprtc.kind else { unreachable!() };
    assert!(listed.archs.len() > 10);
    for name in &listed.archs {
        machine_code(&hiprtc, name, "x[0] = 1;").unwrap_or_else(|log| panic!("{name}: {log}"));
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn an_unknown_architecture_is_an_error_that_lists_the_known() {
    for (library, unknown, known) in [
        (HIPRTC_6, "gfx950", "gfx942"),
        (HIPRTC_6, "gfx9999", "gfx90a"),
        (HIPRTC_6, "gfx", "gfx90a"),
        (NVRTC_13_0, "sm_50", "sm_75"),
        (NVRTC_13_0, "sm_990", "sm_121"),
    ] {
        let message = machine_code(&open(library), unknown, "").unwrap_err();
        assert!(message.contains(unknown) && message.contains(known), "{message}");
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn a_failure_carries_the_compilers_log() {
    for (library, name) in [(NVRTC_13_0, "sm_90"), (HIPRTC_6, "gfx90a")] {
        let log = machine_code(&open(library), name, "x[0] = nonesuch;").unwrap_err();
        assert!(["nonesuch", "lookup.rs", "4711"].iter().all(|part| log.contains(part)), "{log}");
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn any_text_can_name_a_program() {
    for (library, target) in [(NVRTC_13_0, "sm_90"), (HIPRTC_6, "gfx90a")] {
        let (compiler, output) = (open(library), Output::MachineCode(arch(target)));
        for name in ["", "../größe::<f32> -o \"x\"\0", &"long".repeat(200)] {
            program::compile(&compiler, &output, &kernel(""), name).unwrap();
        }
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn the_driver_and_the_gpu_decide_between_machine_code_and_ptx() {
    let machine_code = |name| Ok(Output::MachineCode(arch(name)));
    let (old, new) = (open(NVRTC_12_0), open(NVRTC_12_9));
    assert_eq!(new.output_for(&arch("sm_90"), Some(12_020)), machine_code("sm_90"));
    assert_eq!(old.output_for(&arch("sm_90"), Some(13_000)), machine_code("sm_90"));
    assert_eq!(old.output_for(&arch("sm_120"), Some(13_000)), Ok(Output::Ptx(90)));
    for (refused, parts) in [
        (open(NVRTC_13_0).output_for(&arch("sm_90"), Some(12_080)), ["NVRTC 13.0", "CUDA 12.8"]),
        (new.output_for(&arch("sm_130"), Some(12_080)), ["PTX", "CUDA 12.8"]),
    ] {
        let message = refused.unwrap_err();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}
