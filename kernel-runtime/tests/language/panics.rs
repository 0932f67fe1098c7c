use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Debug, Clone, Copy)]
enum Reading<'a> {
    Missing,
    Value { level: f32, source: &'a str },
    Raw([i16; 2], &'a u128),
}

#[gpu_device]
fn formats(seed: u64) -> u64 {
    let (width, ratio, letter) = (seed as usize % 9, seed as f64 / 7.0, 'ß');
    let readings = [
        Reading::Missing,
        Reading::Value { level: -0.5, source: "a \"probe\"" },
        Reading::Raw([-1, 2], &u128::MAX),
    ];
    let some: &[u8] = &[1, 2, seed as u8];
    match seed % 20 {
        0 => panic!(),
        1 => panic!("plain {{text}} with a \\ and 100%"),
        2 => panic!("{} and {0:#x} and {1:>+6}", seed, -(width as i8)),
        3 => panic!("{ratio:.2} {letter:?} {:width$}|{named:e}", true, named = ratio as f32),
        4..=6 => panic!("{:#?}", readings[seed as usize % 3]),
        7 => unreachable!(),
        8 => unreachable!("at {:?}", (seed, Some(()), some)),
        9 => todo!("later"),
        10 => unimplemented!(),
        _ => seed,
    }
}

#[gpu_device]
fn assertions(seed: u64) -> u64 {
    assert!(seed % 17 != 1);
    assert!(seed % 17 != 2, "{seed} is out");
    assert_eq!(seed % 17 == 3, false);
    assert_ne!(seed % 17, 4, "after {} tries", 2 + 1);
    debug_assert!(seed % 17 != 5 && [1, 2].len() > 0,);
    debug_assert_eq!(seed % 17 / 6, seed % 17 / 7, "in debug");
    seed
}

#[gpu_device]
#[track_caller]
fn checked(value: u64) -> u64 {
    assert!(value % 5 != 0, "a multiple of five");
    value
}

#[gpu_device]
fn show<T: std::fmt::Debug>(value: T, fail: bool) {
    if fail {
        panic!("generic {value:?}");
    }
}

#[gpu_device]
fn callers(seed: u64) -> u64 {
    let first = checked(seed % 1000);
    let second = checked(seed % 1000 + 1);
    show((first, [second; 2]), seed % 5 == 2);
    first + second
}

agrees_with_rustc!(panics: formats, assertions, callers);

#[gpu_kernel]
fn complain(values: &[u32]) {
    panic!("saw {values:?}");
}

#[test]
fn values_too_large_to_send_leave_the_format_string() {
    let device = Device::best().unwrap();
    let values = device.upload(&[7_u32; 32]).unwrap();
    let error =
        launch!(complain, 1, 1, (&values,)).and_then(|()| device.synchronize()).unwrap_err();
    let expected = match device.backend() {
        Backend::Cpu | Backend::Checked => format!("saw {:?}", [7; 32]),
        _ => "saw {values:?} (the values are too large to send back from the GPU)".into(),
    };
    assert_eq!(error.panic().unwrap().message, expected);
}

#[gpu_kernel]
fn wait_then_store(index: usize, out: &mut [u32]) {
    while index >= out.len() {}
    out[index] = 1;
}

#[test]
fn a_loop_that_may_not_end_is_kept() {
    assert!(kernel!(wait_then_store).source(Backend::Hip).unwrap().contains("asm volatile"));
}
