//! `Option`, `Result` and `ControlFlow`.

use crate::digest::Log;
use kernel_runtime::gpu_device;
use std::ops::ControlFlow;

#[gpu_device]
fn maybe(x: u64) -> Option<u32> {
    if x % 3 == 0 { None } else { Some(x as u32) }
}

#[gpu_device]
fn outcome(x: u64) -> Result<u32, u8> {
    if x % 3 == 0 { Err(x as u8) } else { Ok(x as u32) }
}

#[gpu_device]
fn halved(x: u64) -> ControlFlow<u8, u64> {
    let even = if x % 2 == 0 { ControlFlow::Continue(x) } else { ControlFlow::Break(x as u8) }?;
    ControlFlow::Continue(even / 2)
}

#[gpu_device]
#[derive(Debug)]
struct Failure {
    code: u8,
    reason: &'static str,
}

#[gpu_device]
fn options(x: u64) -> u64 {
    let mut log = Log(0);
    let (a, b) = (maybe(x), maybe(x / 3));
    log.add([a.is_some(), a.is_none(), a.is_some_and(|v| v > 9), a.is_none_or(|v| v > 9)]);
    log.add(a.as_ref());
    log.add(a.as_slice());
    log.add([a.unwrap_or(7), a.unwrap_or_else(|| 8), a.unwrap_or_default()]);
    log.add(a.map(|v| v > 4));
    log.add([a.map_or(1, |v| v / 2), a.map_or_else(|| 2, |v| v / 3)]);
    log.add([a.ok_or(1u8), a.ok_or_else(|| 2)]);
    log.add([a.and(b), a.and_then(|v| maybe(v as u64 / 2)), a.filter(|v| v % 2 == 0)]);
    log.add([a.or(b), a.or_else(|| b), a.xor(b)]);
    log.add(a.zip(b).unzip());
    log.add([a.as_ref().copied(), a.as_ref().cloned(), a.as_ref().as_deref().copied()]);
    log.add(a.map(|_| b).flatten());
    log.add(a.map(|_| outcome(x / 5)).transpose());
    log.add(Some(b).map(Option::unwrap_or_default));
    a.inspect(|v| log.add(v));
    log.0
}

#[gpu_device]
fn changing_options(x: u64) -> u64 {
    let mut log = Log(0);
    let mut a = maybe(x);
    log.add(a.as_mut());
    log.add(a.as_mut().copied());
    log.add(a.as_mut().cloned());
    log.add(a.as_mut_slice());
    a.as_mut().as_deref_mut().map(|v| *v /= 2);
    log.add(a.take_if(|v| {
        *v += 1;
        *v % 2 == 0
    }));
    log.add(a);
    log.add(a.get_or_insert(4));
    log.add(a.replace(5));
    log.add(a.take());
    log.add(a.get_or_insert_default());
    a = maybe(x / 3);
    *a.get_or_insert_with(|| 9) /= 3;
    log.add(a);
    *a.insert(11) += 1;
    // SAFETY: it has just been set.
    log.add(unsafe { a.unwrap_unchecked() });
    log.0
}

#[gpu_device]
fn results(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut a, b) = (outcome(x), outcome(x / 3));
    log.add([a.is_ok(), a.is_err(), a.is_ok_and(|v| v > 9), a.is_err_and(|e| e > 9)]);
    log.add((a.ok(), a.err()));
    log.add(a.map(|v| v > 4).map_err(|e| e / 2));
    log.add([a.map_or(1, |v| v / 2), a.map_or_else(|e| e as u32, |v| v / 3)]);
    log.add([a.unwrap_or(7), a.unwrap_or_else(|e| e as u32), a.unwrap_or_default()]);
    log.add([a.and(b), a.and_then(|v| outcome(v as u64 / 2)), a.or(b), a.or_else(|_| b)]);
    log.add([a.as_ref().copied(), a.as_ref().cloned()]);
    log.add(a.as_ref().as_deref());
    log.add(a.as_mut().copied());
    log.add(a.as_mut().cloned());
    log.add(a.as_mut().as_deref_mut());
    log.add(a.map(|_| b).flatten());
    log.add(a.map(|_| maybe(x / 5)).transpose());
    let _ = a.inspect(|v| log.add(v));
    let _ = b.inspect_err(|e| log.add(e));
    // SAFETY: the variant is tested first.
    log.add(unsafe {
        if a.is_ok() { a.unwrap_unchecked() } else { a.unwrap_err_unchecked() as u32 }
    });
    log.0
}

#[gpu_device]
fn unwrapping(x: u64) -> u64 {
    let mut log = Log(0);
    match x % 7 {
        0 => log.add(maybe(x).unwrap()),
        1 => log.add(maybe(x).expect("a number {}")),
        2 => log.add(outcome(x).unwrap()),
        3 => log.add(outcome(x).expect("a number")),
        4 => log.add(outcome(x).unwrap_err()),
        5 => log.add(outcome(x).expect_err("no number")),
        _ => log.add(maybe(x).ok_or(Failure { code: x as u8, reason: "odd" }).unwrap()),
    }
    log.0
}

#[gpu_device]
fn control_flow(x: u64) -> u64 {
    let mut log = Log(0);
    let flow = halved(x);
    log.add([flow.is_break(), flow.is_continue(), flow == halved(x ^ 2)]);
    log.add(flow.map_break(|v| v > 4).break_value());
    log.add(flow.map_continue(|v| v / 3).continue_value());
    log.0
}

agrees_with_rustc!(agree_with_rustc: options, changing_options, results, unwrapping, control_flow);
