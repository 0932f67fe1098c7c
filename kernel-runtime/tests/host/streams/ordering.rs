//! Whatever the streams, the result is that of running the calls one after another.

use super::{add_on, counting, step_on, streams};
use crate::common::device;
use std::thread;
use std::time::Duration;

#[test]
fn a_kernel_sees_its_input_though_another_stream_overwrites_or_a_thread_drops_it() {
    let [first, second, writer] = streams();
    let (mut input, mut outputs) = (counting(2), [(); 2].map(|()| counting(2)));
    for overwrites in [true, false] {
        add_on(&first, &input, &mut outputs[0]);
        add_on(&second, &input, &mut outputs[1]);
        if overwrites {
            writer.fill(&mut input, 10).and_then(|()| writer.synchronize()).unwrap();
        }
    }
    thread::spawn(move || drop(input)).join().unwrap();
    writer.synchronize().unwrap();
    assert_eq!(outputs.map(|output| output.to_vec().unwrap()), [[10, 12]; 2]);
}

#[test]
fn threads_and_streams_work_on_parts_of_one_buffer_at_once() {
    let ([shared], ones) = (streams(), device().filled(5, 1).unwrap());
    let mut x = device().zeros(40).unwrap();
    thread::scope(|scope| {
        for (number, part) in (0..).zip(x.split_chunks_mut(5).unwrap()) {
            let (shared, ones) = (&shared, &ones);
            scope.spawn(move || {
                let own = device().stream().unwrap();
                for _ in 0..5 {
                    step_on(&own, 2, number, part);
                    add_on(shared, ones, part);
                    add_on(&device().default_stream(), ones, part);
                }
            });
        }
    });
    assert_eq!(x.to_vec().unwrap(), Vec::from_iter((0..40).map(|at| 31 * (at / 5 + 2))));
}

#[test]
fn events_are_done_once_waited_for_and_their_times_never_run_backwards() {
    let ([stream, other], mut x) = (streams(), counting(4));
    let start = stream.record().unwrap();
    step_on(&stream, 1, 1, &mut x);
    let end = stream.record().unwrap();
    other.wait(&end).and_then(|()| other.synchronize()).unwrap();
    assert!(start.is_done().unwrap() && end.is_done().unwrap() && stream.is_idle().unwrap());
    end.elapsed_since(&start).unwrap();
    assert_eq!(start.elapsed_since(&end).unwrap(), Duration::ZERO);

    stream.time(|| stream.fill(&mut x, 1)).unwrap();
    assert!(stream.is_idle().unwrap());
    step_on(&other, 1, 1, &mut x);
    device().synchronize().unwrap();
    assert!(other.is_idle().unwrap());
}
