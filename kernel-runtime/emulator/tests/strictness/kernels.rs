use std::os::unix::process::ExitStatusExt;

use kernel_emulator::{Emulator, Setting, Vendor};

use crate::client::*;

#[test]
fn a_packed_buffer_holds_aligned_arguments_of_exactly_the_right_size() {
    #[repr(C)]
    struct Packed(u8, u64, [u16; 4]);
    on_cuda(|| {
        let source = "(char a, unsigned* out, const double b) {
            out[blockIdx.y * blockDim.z + threadIdx.z] = a + __double_as_longlong(b) + gridDim.y;
        }";
        let (function, out) = (kernel(source), allocate(24));
        let packed = Packed(10, out, [100, 0, 0, 0]);
        let launch = |size: usize| {
            let extra = [1, at(&packed), 2, at(&size), 0];
            call("cuLaunchKernel", &[function, 1, 2, 1, 1, 1, 3, 0, 0, 0, at(&extra)])
        };
        assert_eq!([launch(16), launch(32), launch(24)], [1, 1, 0]);
        assert_eq!(read(out), [112; 6]);
    });
}

#[test]
fn hip_runs_on_its_own_built_ins() {
    let source = r#"
        #define __global__ __attribute__((global))
        extern "C" __attribute__((device)) float __ocml_sqrt_f32(float);
        extern "C" __attribute__((device)) unsigned long __ockl_get_num_groups(unsigned);
        struct Pair { float square; unsigned* out; };
        // extern "C" __global__ void commented() {}
        extern "C" __global__ void k(Pair pair) {
            pair.out[__builtin_amdgcn_workgroup_id_x()] = __ocml_sqrt_f32(pair.square)
                + 10 * __builtin_amdgcn_grid_size_x() + 1000 * __ockl_get_num_groups(0);
        }"#;
    Emulator::hip().isolate(|| {
        let image = compile(Vendor::Hip, source, &["--offload-arch=gfx90a"]).unwrap();
        let module = get("hipModuleLoadData", &[at(&*image)]);
        let (function, out) =
            (get("hipModuleGetFunction", &[module, at(c"k")]), get("hipMalloc", &[8]));
        let pair = [u64::from(9_f32.to_bits()), out];
        let extra = [1, at(&pair), 2, at(&16_usize), 3];
        let launch = |grid| {
            call("hipModuleLaunchKernel", &[function, grid, 1, 1, 32, 1, 1, 0, 0, 0, at(&extra)])
        };
        assert_eq!([launch(1 << 27), launch(2)], [1, 0]);
        let mut result = [0_u32; 2];
        ok("hipMemcpyDtoH", &[result.as_mut_ptr() as u64, out, 8]);
        assert_eq!(result, [2643; 2]);
    });
}

#[test]
fn launches_keep_to_the_limits() {
    on(Emulator::cuda().set(Setting::KernelMaxThreads, 384), || {
        let function = kernel("() {}");
        assert_eq!(get("cuFuncGetAttribute", &[0, function]), 384);
        let launch = |shape: [u64; 7]| call("cuLaunchKernel", &[&[function], &shape[..]].concat());
        assert_eq!(launch([1, 1, 1, 384, 1, 1, 49_152]), 0);
        assert_eq!(launch([1, 1, 1, 385, 1, 1, 0]), 701);
        assert_eq!(launch([1, 1, 1, 64, 32, 1, 0]), 1);
        assert_eq!(launch([1, 1, 1, 1, 1, 65, 0]), 1);
        assert_eq!(launch([0, 1, 1, 1, 1, 1, 0]), 1);
        assert_eq!(launch([1, 65_536, 1, 1, 1, 1, 0]), 1);
        assert_eq!(launch([1, 1, 1, 1, 1, 1, 49_153]), 1);
        ok("cuFuncSetAttribute", &[function, 8, 49_153]);
        assert_eq!(launch([1, 1, 1, 1, 1, 1, 49_153]), 0);
    });
}

#[test]
fn a_stray_access_loses_the_context() {
    for (index, freed) in [(3, false), (-1, false), (64, false), (0, true)] {
        let output = on_cuda(|| {
            let (function, memory) = (kernel("(int* out, long i) { out[i] = 1; }"), allocate(12));
            if freed {
                ok("cuMemFree_v2", &[memory]);
            }
            assert_eq!(launch(function, 1, 1, 0, &[memory, index as u64]), 0);
            assert_eq!(call("cuCtxSynchronize", &[]), 700);
            assert_eq!(try_get("cuMemAlloc_v2", &[4]), Err(700));
        });
        assert!(output.is_none_or(|output| stderr(&output).contains("kernel k")));
    }
}

#[test]
fn undefined_behaviour_ends_the_process_and_names_the_line() {
    let findings = [
        ("*out = int(n) + 2147483647;", "signed addition"),
        ("*out = 1 << n;", "shift"),
        ("*out = n * 1e30f;", "float does not fit"),
        ("*out = 1 / (n - 40);", "division"),
        ("*(int*)((char*)out + 1) = 0;", "misaligned"),
    ];
    for (statement, finding) in findings {
        let Some(output) = Emulator::cuda().try_isolate(|| {
            use_device(0);
            let function =
                kernel(&format!("(int* out, long n) {{\n#line 7 \"a.rs\"\n{statement} }}"));
            launch(function, 1, 1, 0, &[allocate(8), 40]);
            call("cuCtxSynchronize", &[]);
        }) else {
            continue;
        };
        let text = stderr(&output);
        assert_eq!(output.status.signal(), Some(libc::SIGABRT), "{text}");
        assert!(text.contains(finding) && text.contains("a.rs:7:"), "{text}");
    }
}
