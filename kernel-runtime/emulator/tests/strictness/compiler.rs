use kernel_emulator::Vendor::{Cuda, Hip};
use kernel_emulator::{Emulator, Setting};

use crate::client::*;

#[test]
fn each_compiler_has_only_its_vendors_built_ins() {
    let cases = [
        ("threadIdx.x + sqrtf(2)", true, false),
        ("__builtin_amdgcn_workitem_id_x()", false, true),
        ("__builtin_clz(1)", false, true),
        ("__int128(1)", false, true),
        ("__ocml_sin_f32(1)", false, false),
        ("uint32_t(1)", false, false),
    ];
    Emulator::cuda().isolate(|| {
        for (expression, on_cuda, on_hip) in cases {
            let source = format!("int f() {{ return {expression}; }}");
            assert_eq!(compile(Cuda, &source, &["-arch=sm_90"]).is_ok(), on_cuda, "{source}");
            assert_eq!(
                compile(Hip, &source, &["--offload-arch=gfx90a"]).is_ok(),
                on_hip,
                "{source}"
            );
        }
    });
}

#[test]
fn errors_come_with_a_log() {
    Emulator::cuda().isolate(|| {
        let (status, log) = compile(Cuda, "\nint f() { return nothing; }", &[]).unwrap_err();
        assert!(status == 6 && log.contains("test.cu:2:"), "{status}: {log}");
        for option in ["-O3", "-arch=sm_70"] {
            assert_eq!(compile(Cuda, "", &[option]).unwrap_err().0, 5);
        }
    });
}

#[test]
fn an_unknown_architecture_crashes_hiprtc() {
    let output = Emulator::hip().try_isolate(|| drop(compile(Hip, "", &["--offload-arch=gfx950"])));
    assert_eq!(output.unwrap().status.code(), None);
}

#[test]
fn code_loads_only_where_it_would_run() {
    let cases = [
        ("sm_80", "13.0", 0),
        ("sm_89", "13.0", 209),
        ("sm_75", "13.0", 209),
        ("compute_75", "13.0", 0),
        ("compute_90", "13.0", 218),
        ("sm_86", "13.1", 0),
        ("compute_86", "13.1", 222),
        ("sm_86", "14.0", 200),
    ];
    for (target, version, status) in cases {
        let machine = Emulator::cuda().set(Setting::Arch, "sm_86");
        on(machine.set(Setting::CompilerVersion, version), || {
            let image = compile(Cuda, "", &[&format!("-arch={target}")]).unwrap();
            let loaded = try_get("cuModuleLoadData", &[at(&*image)]);
            assert_eq!(loaded.err().unwrap_or(0), status, "{target} from NVRTC {version}");
        });
    }
}
