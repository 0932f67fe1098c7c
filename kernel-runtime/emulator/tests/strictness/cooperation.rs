use std::os::unix::process::ExitStatusExt;

use kernel_emulator::{Emulator, Setting, Vendor};

use crate::client::*;

const POISON: u32 = 0xA5A5_A5A5;

/// Runs a CUDA kernel's body, and returns the start of what it wrote to `out`.
fn run<const N: usize>(grid: u64, block: u64, shared_bytes: u64, body: &str) -> [u32; N] {
    let function = kernel(&format!("(unsigned* out) {{ unsigned me = threadIdx.x; {body} }}"));
    let out = allocate(4 * N as u64);
    ok("cuMemsetD8_v2", &[out, 0, 4 * N as u64]);
    let shape = [function, grid, 1, 1, block, 1, 1, shared_bytes, 0, at(&[at(&out)])];
    ok("cuLaunchKernel", &shape);
    read(out)
}

#[test]
fn shared_memory_starts_as_poison_in_each_block() {
    on_cuda(|| {
        let body = "__shared__ unsigned fixed[2]; extern __shared__ unsigned sized[];
            if (me == 0) out[blockIdx.x] = fixed[0] & sized[1];
            __syncthreads();
            if (me == 2) return;
            fixed[me] = 10 + me, sized[me] = 100 * blockIdx.x;
            unsigned ayes = __syncthreads_count(1);
            if (me == 0) out[2 + blockIdx.x] = fixed[1] + sized[1] + 1000 * ayes;";
        assert_eq!(run(2, 3, 8, body), [POISON, POISON, 2011, 2111]);
    });
}

#[test]
fn static_shared_memory_counts_towards_the_limits() {
    on_cuda(|| {
        let function = kernel("() { __shared__ int a[4]; a[0] = 1; }");
        assert_eq!([1, 8].map(|what| get("cuFuncGetAttribute", &[what, function])), [16, 49_136]);
        assert_eq!(call("cuFuncSetAttribute", &[function, 8, 227 * 1024]), 1);
        let source = "extern \"C\" __global__ void k() { __shared__ char a[49153]; a[0] = 1; }";
        let (_, log) = compile(Vendor::Cuda, source, &["-arch=sm_90"]).unwrap_err();
        assert!(log.contains("too much shared data"), "{log}");
    });
}

#[test]
fn lanes_that_returned_are_absent() {
    on_cuda(|| {
        let body = "if (me == 1) return;
            out[me] = __shfl_down_sync(~0u, me, 1), out[4] = __ballot_sync(~0u, 1);
            out[5] = __reduce_add_sync(~0u, me);";
        assert_eq!(run(1, 4, 0, body), [POISON, 0, 3, POISON, 0b1101, 5]);
    });
}

#[test]
fn a_block_can_wait_for_a_later_one_and_keeps_its_shared_memory() {
    on_cuda(|| {
        let body = "__shared__ unsigned own; own = blockIdx.x;
            while (atomicAdd(out, 0) != 2 - blockIdx.x) {}
            out[1 + blockIdx.x] = own, atomicAdd(out, 1);";
        assert_eq!(run(3, 1, 0, body), [3, 0, 1, 2]);
    });
}

#[test]
fn mistakes_end_the_process() {
    let mistakes = [
        ("if (me) __syncthreads(); else __syncwarp();", "deadlock: it waits"),
        ("while (!atomicAdd(out, 0)) {}", "deadlock: it spins"),
        ("__syncwarp(1);", "lacks the caller's own lane"),
        ("extern __shared__ int sized[]; sized[me] = 0;", "past the end"),
    ];
    for (body, finding) in mistakes {
        let ended = Emulator::cuda().try_isolate(|| {
            use_device(0);
            run::<1>(1, 2, 4, body);
        });
        if let Some(output) = ended {
            assert_eq!(output.status.signal(), Some(libc::SIGABRT), "{}", stderr(&output));
            assert!(stderr(&output).contains(finding), "{}", stderr(&output));
        }
    }
}

#[test]
fn a_wave_has_its_architectures_width_and_converges_after_a_branch() {
    let source = r#"extern "C" __attribute__((global)) void k(unsigned* out) {
        __attribute__((shared)) unsigned odd;
        unsigned lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
        if (lane % 2) odd = __builtin_popcountll(__builtin_amdgcn_ballot_w64(true));
        unsigned all = __builtin_popcountll(__builtin_amdgcn_ballot_w64(true));
        unsigned last = __builtin_amdgcn_ds_bpermute(4 * 63, lane);
        __builtin_amdgcn_s_barrier();
        out[0] = odd, out[1] = all, out[2] = last;
    }"#;
    for (arch, width) in [("gfx90a", 64), ("gfx1100", 32)] {
        Emulator::hip().set(Setting::Arch, arch).isolate(|| {
            let image = compile(Vendor::Hip, source, &[&format!("--offload-arch={arch}")]).unwrap();
            let module = get("hipModuleLoadData", &[at(&*image)]);
            let (function, out) =
                (get("hipModuleGetFunction", &[module, at(c"k")]), get("hipMalloc", &[12]));
            ok("hipModuleLaunchKernel", &[function, 1, 1, 1, 64, 1, 1, 0, 0, at(&[at(&out)]), 0]);
            let mut result = [0_u32; 3];
            ok("hipMemcpyDtoH", &[result.as_mut_ptr() as u64, out, 12]);
            assert_eq!(result, [width / 2, width, width - 1]);
        });
    }
}
