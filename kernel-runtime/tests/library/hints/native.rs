//! `#[gpu_native]`. The forms of one function differ on purpose, to show which of them ran.

use crate::common::{AMD, NVIDIA, assert_compile, assert_mentions, device, disassembly};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Kernel};

#[gpu_native(ptx = "mov.u32 {out}, 1;", cuda = "return 2;", hip = "return 3;")]
unsafe fn form() -> u32 {
    4
}

#[gpu_native(ptx = "mov.u32 {out}, 5;", cuda = "return 6;", min_sm = 9000)]
unsafe fn futuristic() -> u32 {
    7
}

/// It has what must stay text: `%`, `$`, quotes, backslashes, braces, and a comment at the end.
#[gpu_native(
    ptx = r#"{
        .reg .u32 %low; // "100%" of it is text: $1 \n ??/ ok
        .reg .b32 both;
        mov.b32 both, {{pair}};
        add.u32 %low, both, {words.1};
        mov.b64 {out.0}, {%low, {words.0}};
        add.rn.f32 {out.1}, {x}, {x};
        st.u32 [{to}], %low;
    } // the end"#,
    hip = r#"
        static_assert(sizeof("$1 %0 {x}\n") == 11);
        auto [low, high] = words.at;
        *to = (pair.at[0].bits_0 | (u32)pair.at[1].bits_0 << 16) + high;
        return {*to | (u64)low << 32, x + x}; // the end \"#
)]
unsafe fn mixed(pair: [f16; 2], words: [u32; 2], x: f32, to: &mut u32) -> (u64, f32) {
    *to = (u32::from(pair[0].to_bits()) | u32::from(pair[1].to_bits()) << 16) + words[1];
    (u64::from(*to) | u64::from(words[0]) << 32, x + x)
}

#[gpu_kernel]
fn forms(x: f32, y: &mut [u64]) {
    let mut written = 0;
    let pair = [f16::from_bits(0x1234), f16::from_bits(0x5678)];
    // SAFETY: each form touches only what it is given.
    let ((word, twice), form, later) =
        unsafe { (mixed(pair, [9, 1], x, &mut written), form(), futuristic()) };
    y.copy_from_slice(&[word, twice as u64, written.into(), form.into(), later.into()]);
}

#[test]
fn each_device_runs_its_own_form() {
    let mut y = device().zeros::<u64>(5).unwrap();
    launch!(forms, 1, 1, (21.0, &mut y)).unwrap();
    let form = match device().backend() {
        // The emulator cannot run PTX.
        Backend::Cuda if device().name().to_lowercase().contains("emulat") => 2,
        Backend::Cuda => 1,
        Backend::Hip => 3,
        _ => 4,
    };
    assert_eq!(y.to_vec().unwrap(), [0x9_5678_1235, 42, 0x5678_1235, form, 7]);
}

#[gpu_native(cuda = "return __popc(word);")]
unsafe fn on_nvidia<T: Copy>(word: u32, unused: T) -> u32;

#[gpu_native(hip = "words.ptr[words.len - 1] += 2;")]
unsafe fn on_amd(words: &[DeviceCell<u32>]);

#[gpu_native(ptx = "mov.u32 {out}, %smid;", min_sm = 100)]
unsafe fn on_blackwell() -> u32;

#[gpu_native(ptx = "mov.b16 {out}, {byte};")]
unsafe fn narrow(byte: u8) -> u16;

#[gpu_native(ptx = "mov.b32 {out}, {pair.2};")]
unsafe fn beyond(pair: (u32, u32)) -> u32;

#[gpu_native(cuda = "return threadIdx.x;", hip = "return threadIdx.x + __shfl_xor(0, 1);")]
unsafe fn built_ins() -> u32;

/// The kernels are generic to stay out of the registry, all of which must compile everywhere.
macro_rules! callers {
    ($($name:ident: |$y:ident| $call:expr;)*) => {$(
        #[gpu_kernel]
        fn $name<const UNLISTED: bool>($y: &mut [u32]) {
            // SAFETY: each form touches only what it is given.
            unsafe { $call };
        }
    )*};
}
callers! {
    nvidia: |y| y[0] = on_nvidia(y[0], 0.5);
    amd: |y| on_amd(y);
    blackwell: |y| y[0] = on_blackwell();
    bad_type: |y| y[0] = narrow(1).into();
    bad_part: |y| y[0] = beyond((1, 2));
}

/// Much of our own prelude, which must not clash with what raw C++ brings in.
#[gpu_kernel(max_threads = 64, fast_math)]
fn whole_language<const UNLISTED: bool>(x: &[f16], total: &[Atomic<f32>]) {
    for i in grid_stride(x.len()) {
        // SAFETY: it only computes its result.
        let angle = unsafe { built_ins() } as f32 + (x.load_streaming(i) * x[0]).to_f32();
        let wave = angle.sin_cos().0.powf(angle).exp().rsqrt().error_fn().fast_ln();
        total[0].fetch_add(block::sum(wave));
    }
}

#[test]
fn a_device_without_a_form_says_so_beforehand() {
    let mut y = device().upload(&[7_u32]).unwrap();
    let nvidia = (kernel!(nvidia::<true>), launch!(nvidia::<true>, 1, 1, (&mut y,)));
    let amd = (kernel!(amd::<true>), launch!(amd::<true>, 1, 1, (&mut y,)));
    let cases = [(nvidia, Backend::Cuda, "`on_nvidia`"), (amd, Backend::Hip, "`on_amd`")];
    for ((kernel, launched), backend, name) in cases {
        for outcome in [device().supports(kernel), launched] {
            assert_eq!(outcome.is_ok(), device().backend() == backend, "{outcome:?}");
            if let Err(error) = outcome {
                assert_eq!(error.kind(), ErrorKind::Unsupported);
                assert_mentions(&error, &[name, "body in Rust"]);
            }
        }
    }
    let expected = match device().backend() {
        Backend::Cuda => 3,
        Backend::Hip => 9,
        _ => 7,
    };
    assert_eq!(y.to_vec().unwrap(), [expected]);
}

#[test]
fn compiling_says_what_is_lacking() {
    let error = |kernel: Kernel, arch| kernel.compile(arch).unwrap_err();
    assert_mentions(&error(kernel!(blackwell::<true>), "sm_90"), &["needs sm_100 or later"]);
    assert_mentions(&error(kernel!(nvidia::<true>), "gfx90a"), &["no form for AMD"]);
    assert_mentions(&error(kernel!(bad_type::<true>), "sm_90"), &["no register for a `u8`"]);
    assert_mentions(&error(kernel!(bad_part::<true>), "sm_90"), &["2 of `pair`, which has 2"]);
}

#[test]
#[ignore = "needs NVRTC, nvdisasm and hipRTC"]
fn the_real_compilers_take_each_form() {
    assert_compile([kernel!(nvidia::<true>), kernel!(whole_language::<true>)], NVIDIA);
    assert_compile([kernel!(amd::<true>), kernel!(whole_language::<true>)], AMD);
    kernel!(blackwell::<true>).compile("sm_100").unwrap();
    assert_mentions(&disassembly(kernel!(nvidia::<true>)), &["POPC"]);
}
