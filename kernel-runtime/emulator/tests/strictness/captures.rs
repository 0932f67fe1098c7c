use crate::client::*;
use kernel_emulator::{Emulator, Setting};

const GLOBAL: u64 = 0;
const THREAD_LOCAL: u64 = 1;
const RELAXED: u64 = 2;
const UNSUPPORTED: i32 = 900;
const INVALIDATED: i32 = 901;

fn end(stream: u64) -> Result<u64, i32> {
    let mut graph = 0;
    match call("cuStreamEndCapture", &[stream, &raw mut graph as u64]) {
        0 => Ok(graph),
        code => Err(code),
    }
}

fn status(stream: u64) -> Result<i32, i32> {
    let mut status = 0;
    match call("cuStreamIsCapturing", &[stream, &raw mut status as u64]) {
        0 => Ok(status),
        code => Err(code),
    }
}

/// Gives the mode that the thread had.
fn exchange(symbol: &str, mut mode: u64) -> u64 {
    ok(symbol, &[&raw mut mode as u64]);
    mode
}

#[test]
fn captured_work_runs_only_as_a_graph() {
    on_cuda(|| {
        let (stream, memory) = (get("cuStreamCreate", &[1]), allocate(4));
        ok("cuStreamBeginCapture_v2", &[stream, GLOBAL]);
        ok("cuMemsetD32Async", &[memory, 7, 1, stream]);
        assert_eq!(status(stream), Ok(1));
        let graph = end(stream).unwrap();
        ok("cuCtxSynchronize", &[]);
        assert_eq!((status(stream), read(memory)), (Ok(0), [0xCDCD_CDCD]));
        ok("cuGraphLaunch", &[get("cuGraphInstantiateWithFlags", &[graph, 0]), 0]);
        assert_eq!(read(memory), [7]);
    });
}

#[test]
fn the_modes_of_a_capture_and_of_a_thread_decide_whether_it_may_wait_or_allocate() {
    on_cuda(|| {
        let [captured, other] = [0; 2].map(|_| get("cuStreamCreate", &[1]));
        let modes = [GLOBAL, THREAD_LOCAL, RELAXED];
        for (began, own) in modes.into_iter().flat_map(|began| modes.map(|own| (began, own))) {
            let calls = || {
                use_device(0);
                let before = exchange("cuThreadExchangeStreamCaptureMode", own);
                let allocated = try_get("cuMemAlloc_v2", &[4]).err().unwrap_or(0);
                let codes = [call("cuStreamSynchronize", &[other]), allocated];
                assert_eq!(exchange("cuThreadExchangeStreamCaptureMode", before), own);
                codes
            };
            let elsewhere = || std::thread::scope(|scope| scope.spawn(calls).join().unwrap());
            let cases: [(&dyn Fn() -> _, _); 2] = [
                (&calls, began != RELAXED && own != RELAXED),
                (&elsewhere, began == GLOBAL && own == GLOBAL),
            ];
            for (calls, is_forbidden) in cases {
                ok("cuStreamBeginCapture_v2", &[captured, began]);
                assert_eq!(calls(), [if is_forbidden { UNSUPPORTED } else { 0 }; 2]);
                assert_eq!(end(captured).err(), is_forbidden.then_some(INVALIDATED));
            }
        }
    });
}

#[test]
fn no_mode_allows_waiting_for_the_captured_stream_or_using_the_legacy_one() {
    on_cuda(|| {
        let (blocking, memory) = (get("cuStreamCreate", &[0]), allocate(4));
        let conflicts: [(_, &[u64], _); 4] = [
            ("cuStreamSynchronize", &[blocking], UNSUPPORTED),
            ("cuStreamQuery", &[blocking], UNSUPPORTED),
            ("cuCtxSynchronize", &[], UNSUPPORTED),
            ("cuMemsetD32Async", &[memory, 7, 1, 0], 906),
        ];
        for (symbol, arguments, code) in conflicts {
            ok("cuStreamBeginCapture_v2", &[blocking, RELAXED]);
            assert_eq!([status(0), status(blocking)], [Err(906), Ok(1)]);
            assert_eq!(call(symbol, arguments), code, "{symbol}");
            assert_eq!((status(blocking), end(blocking)), (Ok(2), Err(INVALIDATED)));
        }
    });
}

#[test]
fn rocm_7_2_forbids_asking_about_an_event_even_in_relaxed_mode() {
    for (version, code) in [("6.3", 0), ("7.2", UNSUPPORTED)] {
        Emulator::hip().set(Setting::DriverVersion, version).isolate(|| {
            let event = get("hipEventCreateWithFlags", &[0]);
            ok("hipStreamBeginCapture", &[get("hipStreamCreateWithFlags", &[1]), GLOBAL]);
            exchange("hipThreadExchangeStreamCaptureMode", RELAXED);
            assert_eq!(call("hipEventQuery", &[event]), code);
        });
    }
}
